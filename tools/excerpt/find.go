package excerpt

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Query says what Find looks for, and how much it may return.
type Query struct {
	Words       string
	FromLine    int     // Sections that end before this line are passed over.
	MaxSections int     // To return.
	MaxBytes    int     // Of all those sections together.
	MinShare    float64 // Of the best score, which a section needs in order to be returned.
}

// Found is what matched, the best first.
type Found struct {
	Best, More []Section
	Missing    []string // The words that no section has.
}

// match is a section with its hits, one for each term.
type match struct {
	Section
	body, title []hits
	hasPhrase   bool
	score       float64
}

// Find ranks the sections that have any of the words, in any letter case.
func (t *Text) Find(q Query) (found Found) {
	terms := termsOf(q.Words)
	sections := slices.DeleteFunc(t.sections(q.MaxBytes), func(s Section) bool { return s.Last < q.FromLine })
	matches := t.matches(sections, terms, q.Words)
	weights := rarities(matches, len(terms), len(sections))
	for i, term := range terms {
		if weights[i] == 0 {
			found.Missing = append(found.Missing, term.word)
		}
	}
	for i := range matches {
		matches[i].rate(weights)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })

	bytes, lines := 0, 0
	for _, m := range matches {
		if slices.ContainsFunc(found.Best, m.overlaps) {
			continue
		}
		if len(found.More) > 0 || len(found.Best) == q.MaxSections || m.score < q.MinShare*matches[0].score {
			found.More = append(found.More, m.Section)
			continue
		}
		section := t.widened(m, found.Best, q.MaxBytes-bytes)
		bytes += section.End - section.Start
		lines += section.Last - section.First + 1
		if bytes > q.MaxBytes || lines > 2*maxSectionLines {
			found.More = append(found.More, m.Section)
		} else {
			found.Best = append(found.Best, section)
		}
	}
	return found
}

func (s Section) overlaps(other Section) bool { return s.Start < other.End && other.Start < s.End }

// widened adds its subsections to a section whose heading has all the words, if they fit. The
// title of the whole text is no such heading.
func (t *Text) widened(m match, chosen []Section, room int) Section {
	if m.IsPart || m.heading < 0 || slices.ContainsFunc(m.title, func(h hits) bool { return !h.found() }) {
		return m.Section
	}
	wide := Section{Range: t.withSubsections(m.Section), heading: m.heading}
	isTitle := m.heading == 0 && wide.End == len(t.Text)
	if isTitle || !wide.fits(room) || slices.ContainsFunc(chosen, wide.overlaps) {
		return m.Section
	}
	return wide
}

func (t *Text) matches(sections []Section, terms []term, query string) (matches []match) {
	phrase := strings.Join(strings.Fields(normalise(query)), " ")
	for _, s := range sections {
		words := normalise(t.words(s.Range))
		body := hitsOf(terms, words)
		if !slices.ContainsFunc(body, hits.found) {
			continue
		}
		title := ""
		if s.heading >= 0 && s.Start == t.headingStart(s.heading) {
			title = normalise(t.headings[s.heading].Text)
		}
		hasPhrase := strings.Contains(phrase, " ") && strings.Contains(words, phrase)
		matches = append(matches, match{Section: s, body: body, title: hitsOf(terms, title), hasPhrase: hasPhrase})
	}
	return matches
}

func hitsOf(terms []term, text string) []hits {
	all := make([]hits, len(terms))
	for i, term := range terms {
		all[i] = term.in(text)
	}
	return all
}

// words gives a range without the addresses of its links, which a reader does not see.
func (t *Text) words(r Range) string {
	part := t.Slice(r.Start, r.End)
	words := []byte(part.Text)
	for _, link := range part.Links {
		_, end := link.Words()
		copy(words[end:link.End], strings.Repeat(" ", link.End-end))
	}
	return string(words)
}

// rarities weighs each term by how few sections have it. One that none has weighs nothing.
func rarities(matches []match, terms, sections int) []float64 {
	weights := make([]float64, terms)
	for i := range weights {
		having := 0
		for _, m := range matches {
			if m.body[i].found() {
				having++
			}
		}
		if having > 0 {
			weights[i] = math.Log(1 + float64(sections)/float64(having))
		}
	}
	return weights
}

// rate favours a section that has all the words over one that repeats a few, and one that is
// about a word over one that mentions it.
func (m *match) rate(weights []float64) {
	var covered, total float64
	for i, weight := range weights {
		total += weight
		if !m.body[i].found() {
			continue
		}
		covered += weight
		m.score += weight * (m.body[i].strength() + 2*m.title[i].strength())
		if m.body[i].defined {
			m.score += weight / 2
		}
	}
	m.score *= math.Pow(covered/total, 2)
	if m.hasPhrase {
		m.score *= 1.5
	}
}

// strength is 1 for one hit, and rises to 1.5 for very many.
func (h hits) strength() float64 {
	count := float64(h.whole) + min(float64(h.partial)/4, 0.5)
	return 1.5 * count / (count + 0.5)
}
