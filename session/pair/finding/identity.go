package finding

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Key names the code that a finding is about: its file and its quote.
func (f *Finding) Key() string {
	return f.File + "\x00" + cmp.Or(squeeze(withoutPlus(f.Quote)), squeeze(f.Title))
}

// withoutPlus takes off the + that a diff puts before each line.
func withoutPlus(quote string) string { return strings.ReplaceAll("\n"+quote, "\n+", "\n")[1:] }

// sameTitle ignores letter case, spacing and a full stop.
func sameTitle(a, b string) bool {
	plain := func(title string) string { return strings.TrimSuffix(squeeze(title), ".") }
	return strings.EqualFold(plain(a), plain(b))
}

// NewID makes an id from the given words that is not taken yet.
func NewID(words string, taken func(id string) bool) string {
	for attempt := 0; ; attempt++ {
		id := fmt.Sprintf("%.3x", sha256.Sum256(fmt.Append(nil, words, attempt)))
		if !taken(id) {
			return id
		}
	}
}

// Reported is a finding in the reviewer's answer.
type Reported struct {
	Finding
	Repeats string `json:"repeats"` // The id of the earlier finding that this is, if any.
}

// Known is what a project has on record when an answer comes in.
type Known struct {
	Own        []Finding // The pairing's findings.
	Rejections []Finding // Those of any pairing that bind this one.
	Others     []Finding // The findings of other pairings, which lend their ids.
}

// Merge gives each reported finding its id and label. It is one with an earlier finding if
// the reviewer says so, or if file, quote and title agree. The result has each id once.
func Merge(reported []Reported, known Known) []Finding {
	earlier := newIndex(slices.Concat(known.Own, known.Rejections))
	others := newIndex(known.Others)
	var merged []Finding
	for _, r := range reported {
		f := earlier.merge(r, others)
		twin := slices.IndexFunc(merged, func(other Finding) bool { return other.ID == f.ID })
		if twin < 0 {
			merged = append(merged, f)
		} else {
			f = merged[twin].alsoAs(f)
			merged[twin] = f
		}
		earlier.put(f)
	}
	return merged
}

// alsoAs is a finding that one answer gives twice. It keeps the graver or else the
// first, and names the other place.
func (f *Finding) alsoAs(again Finding) Finding {
	joined := *f
	if again.Severity.Rank() > f.Severity.Rank() {
		joined, again = again, joined
	}
	if again.Place() != joined.Place() {
		joined.Body += "\n\nAlso reported at " + again.Place() + "."
	}
	return joined
}

// index finds findings by id and by key.
type index struct {
	byID  map[string]Finding
	byKey map[string][]string
}

// newIndex keeps the first of the findings that share an id.
func newIndex(findings []Finding) index {
	x := index{byID: map[string]Finding{}, byKey: map[string][]string{}}
	for _, f := range findings {
		if !x.has(f.ID) {
			x.put(f)
		}
	}
	return x
}

func (x index) has(id string) bool {
	_, found := x.byID[id]
	return found
}

func (x index) put(f Finding) {
	x.byID[f.ID] = f
	key := f.Key()
	if !slices.Contains(x.byKey[key], f.ID) {
		x.byKey[key] = append(x.byKey[key], f.ID)
	}
}

// onSameCode lists the findings with the file and quote of f, the oldest first.
func (x index) onSameCode(f *Finding) []Finding {
	var found []Finding
	for _, id := range x.byKey[f.Key()] {
		found = append(found, x.byID[id])
	}
	return found
}

func (x index) merge(r Reported, others index) Finding {
	f := r.Finding
	f.Label = Label{Decision: Undecided}
	same, isRepeat := x.sameAs(r)
	// A decision to let a fault pass was made on that severity, and covers no graver one.
	outgrown := isRepeat && same.Decision.SetsAside() && f.Severity.Rank() > same.judgedAs().Rank()
	if isRepeat && !outgrown {
		return same.repeatedBy(f)
	}
	f.ID = x.idFor(&f, others)
	if outgrown {
		f.Earlier = same.asEarlier()
		return f
	}
	for _, neighbour := range x.onSameCode(&f) {
		if neighbour.Decision != Undecided {
			f.Earlier = neighbour.asEarlier()
		}
	}
	return f
}

// sameAs gives the gravest earlier finding that a reported one repeats.
func (x index) sameAs(r Reported) (same Finding, found bool) {
	var matches []Finding
	named, isNamed := x.byID[strings.TrimSpace(r.Repeats)]
	if isNamed {
		matches = append(matches, named)
	}
	for _, neighbour := range x.onSameCode(&r.Finding) {
		// Version 1 kept old rejections by their quote alone.
		if neighbour.Title == "" || sameTitle(neighbour.Title, r.Title) {
			matches = append(matches, neighbour)
		}
	}
	if len(matches) == 0 {
		return Finding{}, false
	}
	return slices.MaxFunc(matches, func(a, b Finding) int { return a.Severity.Rank() - b.Severity.Rank() }), true
}

// judgedAs is the severity that a decision was made on. Version 1 kept old rejections
// without theirs, and those must not hide a high finding.
func (f *Finding) judgedAs() Severity { return cmp.Or(f.Severity, Medium) }

// repeatedBy is the finding once it has been reported again. Its severity never falls.
func (f *Finding) repeatedBy(again Finding) Finding {
	again.ID = f.ID
	again.Label = f.Label
	again.Replies = f.Replies
	again.Earlier = f.Earlier
	if f.Decision == Fixed {
		again.Label = Label{Decision: Undecided}
	}
	if f.Severity.Rank() > again.Severity.Rank() {
		again.Severity = f.Severity
		again.Title = f.Title
		again.Body = f.Body
		again.Recommendation = f.Recommendation
	}
	return again
}

func (f *Finding) asEarlier() *Earlier {
	return &Earlier{ID: f.ID, Title: f.Title, Severity: f.Severity, Label: f.Label}
}

// idFor gives the id that the same finding has in another pairing, or else one that is
// new to the project, since a decision reaches every open pairing by id.
func (x index) idFor(f *Finding, others index) string {
	for _, twin := range others.onSameCode(f) {
		if sameTitle(twin.Title, f.Title) && !x.has(twin.ID) {
			return twin.ID
		}
	}
	return NewID(f.Key(), func(id string) bool { return x.has(id) || others.has(id) })
}
