package finding

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// key is a finding's file and quote, which other code may share.
func (f *Finding) key() string {
	return f.File + "\x00" + cmp.Or(squeeze(withoutPlus(f.Quote)), squeeze(f.Title))
}

// withoutPlus takes off the + that a diff puts before each line.
func withoutPlus(quote string) string { return strings.ReplaceAll("\n"+quote, "\n+", "\n")[1:] }

// plainTitle ignores letter case, spacing and a full stop.
func (f *Finding) plainTitle() string {
	return strings.ToLower(strings.TrimSuffix(squeeze(f.Title), "."))
}

// HasTitleOf reports whether two findings are worded alike.
func (f *Finding) HasTitleOf(other *Finding) bool { return f.plainTitle() == other.plainTitle() }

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
	Repeats string // The id of the earlier finding that this is, if any.
	// IsPosted says that Repeats is the id of a finding on the pull request, which it takes.
	IsPosted bool
}

// Merge gives each reported finding its id. It is one with a known finding if the reviewer
// says so, or if it has the same title on the same code. The known ones have been followed
// into the reviewed code. The result has each id once.
func Merge(reported []Reported, known []Finding, taken func(id string) bool) []Finding {
	x := newIndex(known)
	var merged []Finding
	places := map[string]int{}
	for _, r := range reported {
		f := x.identify(r, taken)
		place, isTwice := places[f.ID]
		switch {
		case !isTwice:
			places[f.ID] = len(merged)
			merged = append(merged, f)
		case f.Severity.Rank() > merged[place].Severity.Rank():
			merged[place] = f
		default:
			continue
		}
		x.put(f)
	}
	return merged
}

func (x index) identify(r Reported, taken func(id string) bool) Finding {
	f := r.Finding
	f.Label = Label{Decision: Undecided}
	same, isRepeat := x.sameAs(r)
	// A decision to let a fault pass was made on that severity, and covers no graver one.
	outgrown := isRepeat && same.Decision.SetsAside() && f.Severity.Rank() > same.judgedAs().Rank()
	if isRepeat && !outgrown {
		return same.repeatedBy(f)
	}
	f.ID = x.newID(&f, taken)
	if r.IsPosted && x.byID[r.Repeats] == nil && !taken(r.Repeats) {
		f.ID = r.Repeats
	}
	f.Earlier = x.decisionBeside(&f)
	if outgrown {
		f.Earlier = same.asEarlier()
	}
	return f
}

// newID depends on the code alone where it can, so that another checkout gives the same.
func (x index) newID(f *Finding, taken func(id string) bool) string {
	isTaken := func(id string) bool { return x.byID[id] != nil || taken(id) }
	if id := NewID(f.key(), func(string) bool { return false }); !isTaken(id) {
		return id
	}
	return NewID(f.key()+f.Title+f.Place(), isTaken)
}

// sameAs gives the gravest known finding that a reported one repeats.
func (x index) sameAs(r Reported) (same *Finding, found bool) {
	matches := x.withTitleOf(&r.Finding)
	if named := x.byID[strings.TrimSpace(r.Repeats)]; named != nil && named.mayBeRepeatedBy(&r.Finding) {
		matches = slices.Insert(matches, 0, named)
	}
	if len(matches) == 0 {
		return nil, false
	}
	return slices.MaxFunc(matches, func(a, b *Finding) int { return a.Severity.Rank() - b.Severity.Rank() }), true
}

// mayBeRepeatedBy checks the reviewer's word that one finding repeats another. A decision is
// about one piece of code, and must not pass to another that reads the same.
func (f *Finding) mayBeRepeatedBy(again *Finding) bool {
	bothInPlace := f.isInPlace() && again.isInPlace()
	sameFile := f.File == again.File
	sameQuote := squeeze(f.Quote) == squeeze(again.Quote)
	sameBlock := f.Trail.Anchor.Within != 0 && f.Trail.Anchor.Within == again.Trail.Anchor.Within
	switch {
	case bothInPlace && sameQuote:
		return sameFile && f.Now.Code.Overlaps(again.Now.Code)
	case !f.Decision.SetsAside():
		return true
	case !sameFile:
		return f.Evidence == Changed && sameQuote && sameBlock
	case !f.Trail.Anchor.IsSet(), f.Evidence == NotFound, f.Evidence == Removed, !again.isInPlace():
		return true
	case sameQuote && f.Trail.Anchor.Within != again.Trail.Anchor.Within:
		// Its function is gone, and the next one may now stand on its lines.
		return false
	}
	return sameBlock || f.lines().Overlaps(again.Now.Code) || f.Now.Code.Overlaps(again.lines())
}

// isInPlace reports a finding whose quote stands on its lines.
func (f *Finding) isInPlace() bool {
	return f.Trail.Anchor.IsSet() && (f.Evidence == Verified || f.Evidence == Moved)
}

// judgedAs is the severity that a decision was made on. Version 1 kept old rejections
// without theirs, and those must not hide a high finding.
func (f *Finding) judgedAs() Severity { return cmp.Or(f.Severity, Medium) }

// repeatedBy is the finding once it has been reported again. Its severity never falls, and
// a decision stays on the code that it was made on.
func (f *Finding) repeatedBy(again Finding) Finding {
	if f.Decision.SetsAside() && f.isInPlace() && !f.Now.Code.Overlaps(again.Now.Code) {
		return *f
	}
	again.ID = f.ID
	again.Label = f.Label
	again.Earlier = f.Earlier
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
