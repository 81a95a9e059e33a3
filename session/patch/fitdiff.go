package patch

import (
	"fmt"
	"slices"
	"strings"
)

// fitDiff places each hunk of a unified diff by its heading and its line number. It overlooks
// only trailing space: where indentation differs, the added lines' would be wrong.
func fitDiff(lines []line, hunks []hunk, work *budget) (fitted, error) {
	if !slices.ContainsFunc(hunks, func(h hunk) bool { return h.start < 0 }) {
		hunks = slices.SortedStableFunc(slices.Values(hunks), func(a, b hunk) int { return a.start - b.start })
	}
	f := &finder{lines: lines, work: work}
	var changes []splice
	cursor, drift := 0, 0
	for _, h := range hunks {
		at, err := f.place(h, cursor, h.start+drift)
		// A miscounted hunk takes in the blank line that follows it.
		if last := len(h.lines) - 1; err != nil && h.lines[last] == (hunkLine{op: ' ', text: "\n"}) {
			h.lines = h.lines[:last]
			if h.without('+') != nil {
				at, err = f.place(h, cursor, h.start+drift)
			}
		}
		if err != nil {
			return fitted{}, err
		}
		f.noteIfLoose(h, "it", h.without('+'), at)
		if h.start >= 0 {
			drift = at - h.start
		}
		changes = append(changes, h.splices(at, h.endingAt(lines, at))...)
		// The next hunk may share context with this one, but not changes.
		if len(changes) > 0 {
			latest := changes[len(changes)-1]
			cursor = latest.at + latest.drop
		}
	}
	out := spliced(lines, changes)
	for i := range len(out) - 1 {
		if !strings.HasSuffix(out[i].text, "\n") {
			out[i].text = chomp(out[i].text) + strings.TrimSuffix(usualEnding(lines), "\n") + "\n"
		}
	}
	return fitted{lines: out, notes: f.notes}, nil
}

// place finds where a hunk starts, from cursor on. Near is where its line number points.
func (f *finder) place(h hunk, cursor, near int) (int, error) {
	old := h.without('+')
	from := h.earliest(cursor, len(f.lines))
	if len(old) == 0 {
		return f.placeWithoutContext(h, from, near)
	}
	if h.start < 0 {
		near = from
	}
	at := f.find(old, from, near, trailingSpace)
	if at < 0 {
		return 0, f.explain(h)
	}
	at, err := f.choose(h, from, near, at)
	if err == nil && f.alreadyAdded(h, at) {
		err = h.misfit(alreadyApplied)
	}
	return at, err
}

func (f *finder) placeWithoutContext(h hunk, from, near int) (int, error) {
	if len(f.lines) == 0 {
		return 0, nil
	}
	if h.start < 0 || near < from || near > len(f.lines) {
		return 0, h.misfit("it has no context, and no line number that is in the file")
	}
	if sections := f.headed(h.heading); len(sections) > 0 && !anyMayHold(sections, near) {
		return 0, h.misfit("it has no context, and its line number is not under its heading")
	}
	return near, nil
}

// choose settles which match a hunk means, given the one that is nearest to its line number.
func (f *finder) choose(h hunk, from, near, nearest int) (int, error) {
	old := h.without('+')
	onItsLine := h.start >= 0 && nearest == near
	sections := f.headed(h.heading)
	if onItsLine && (len(sections) == 0 || anyMayHold(sections, nearest)) {
		return nearest, nil
	}
	if h.heading == "" && h.start >= 0 {
		return f.byLineNumber(h, f.around(old, from, near, nearest), near)
	}
	matches := f.matches(old, from, trailingSpace)
	if meant := under(sections, matches); len(meant) > 0 {
		return f.byLineNumber(h, meant, near)
	}
	switch {
	case onItsLine:
		// Git can be taught other headings than those we know, so an exact number still counts.
		return nearest, nil
	case len(matches) > 1:
		return 0, h.ambiguous(matches[0], matches[1])
	case len(sections) > 0 && !h.namesItsOwnPlace(f.lines[sections[0].heading].text):
		return 0, h.misfit(fmt.Sprintf("it matches only at line %d, which is not under its heading at line %d", nearest+1, sections[0].heading+1))
	}
	return nearest, nil
}

// around gives, in order, the nearest match and enough others to tell whether it is alone
// or tied. Listing them all would take long for many hunks in a repetitive file.
func (f *finder) around(old []string, from, near, nearest int) []int {
	s := f.strictnessAt(old, nearest)
	matches := []int{nearest, f.find(old, from, from, s), f.find(old, nearest+1, 0, s)}
	if mirror := 2*near - nearest; mirror >= from && f.matchesAt(old, mirror, s) {
		matches = append(matches, mirror)
	}
	matches = slices.DeleteFunc(matches, func(at int) bool { return at < 0 })
	slices.Sort(matches)
	return slices.Compact(matches)
}

// byLineNumber takes the match that is nearest to the hunk's line number, and says so if
// that was a choice.
func (f *finder) byLineNumber(h hunk, matches []int, near int) (int, error) {
	if len(matches) == 1 {
		return matches[0], nil
	}
	if h.start < 0 {
		return 0, h.ambiguous(matches[0], matches[1])
	}
	distance := func(at int) int { return max(at-near, near-at) }
	slices.SortStableFunc(matches, func(a, b int) int { return distance(a) - distance(b) })
	if distance(matches[0]) == distance(matches[1]) {
		return 0, h.ambiguous(matches[0], matches[1])
	}
	if matches[0] != near {
		f.notes = append(f.notes, fmt.Sprintf("%s: it fits in several places, and went to line %d, the nearest to its line number", h.name(), matches[0]+1))
	}
	return matches[0], nil
}

// alreadyAdded spots an addition to the start or end of a file that was made before. Its
// context, being all on one side, still matches.
func (f *finder) alreadyAdded(h hunk, at int) bool {
	result := h.without('-')
	first, last := h.lines[0].op, h.lines[len(h.lines)-1].op
	if len(result) < len(h.lines) || first == last {
		return false
	}
	if first == '+' {
		at -= len(result) - len(h.without('+'))
	}
	return f.matchesAt(result, at, exact)
}

// endingAt picks the ending of the lines that a diff adds. A diff that agrees with the file
// on every ending is taken at its word, so it can change them; any other follows the file.
func (h hunk) endingAt(lines []line, at int) string {
	agrees := false
	for i, text := range h.without('+') {
		theirs, ours := ending(text), ending(lines[at+i].text)
		if strings.HasSuffix(ours, "\n") && strings.HasSuffix(theirs, "\n") {
			if theirs != ours {
				return ours
			}
			agrees = true
		}
	}
	if agrees || usualEnding(lines) != "\r\n" {
		return ""
	}
	return "\r\n"
}
