package finding

import (
	"slices"
	"strings"
)

// Evidence is what came of looking for a finding's quote in the source.
type Evidence string

// The kinds of evidence.
const (
	Verified Evidence = "verified"
	Moved    Evidence = "moved"   // Found on other lines, which are corrected.
	Removed  Evidence = "removed" // The change took it out. The lines are those of the old side.
	Changed  Evidence = "changed" // It has been edited since, or has come back after its removal.
	NotFound Evidence = "not_found"
)

// Version is a file as it is after the change, and as it was before.
type Version struct {
	After  string
	Before []string // The earliest first.
	// WasRemoved reports whether the change removed a line of the earliest version.
	WasRemoved func(line int) bool
}

// Ground looks for a new finding's quote, sets its evidence and corrects its lines.
// A quote that is found is kept without the marks around it.
func (f *Finding) Ground(file Version) {
	after := newSource(file.After)
	f.Evidence = NotFound
	for i, quote := range readings(f.Quote) {
		places, gapped := after.find(quote.text)
		loose := gapped || i > 0
		onItsLines := slices.ContainsFunc(places, f.overlaps) && !quote.removed
		if !onItsLines && f.groundInRemoved(file, quote.text, len(places), loose) {
			return
		}
		if len(places) > 0 {
			f.settle(quote.text, places, loose)
			return
		}
	}
}

// groundInRemoved reports whether the change took the quote out. The file may still have
// the same words elsewhere, as it often has a permission check.
func (f *Finding) groundInRemoved(file Version, quote string, remaining int, loose bool) bool {
	for i, before := range file.Before {
		places, gapped := newSource(before).find(quote)
		if len(places) <= remaining {
			continue
		}
		removed := slices.DeleteFunc(slices.Clone(places), func(p place) bool { return !file.removes(p) })
		if i == 0 && len(removed) > 0 {
			places = removed
		}
		f.settle(quote, places, loose || gapped)
		if f.Evidence != NotFound {
			f.Evidence = Removed
			f.Remaining = remaining
			// The reviewer sees removed lines without numbers, so its own are a guess.
			f.moveToNearest(places)
		}
		return true
	}
	return false
}

func (v Version) removes(p place) bool {
	for line := p.first; line <= p.last && v.WasRemoved != nil; line++ {
		if v.WasRemoved(line) {
			return true
		}
	}
	return false
}

// settle chooses among the places that a quote fits. With several and no word from the
// reviewer, an exact quote takes the nearest and says so; a loose one takes none.
func (f *Finding) settle(quote string, places []place, loose bool) {
	if slices.ContainsFunc(places, f.overlaps) {
		f.Evidence = Verified
		f.Quote = quote
		return
	}
	if len(places) > 1 {
		f.Places = len(places)
		if loose {
			return
		}
	}
	f.Evidence = Moved
	f.Quote = quote
	f.moveToNearest(places)
}

func (f *Finding) overlaps(p place) bool { return p.first <= f.LineEnd && p.last >= f.LineStart }

func (f *Finding) moveToNearest(places []place) {
	distance := func(p place) int { return max(p.first-f.LineStart, f.LineStart-p.first) }
	nearest := slices.MinFunc(places, func(a, b place) int { return distance(a) - distance(b) })
	f.LineStart, f.LineEnd = nearest.first, nearest.last
}

// Check follows each finding's quote to where it is in the files now.
func Check(findings []Finding, files map[string]string) {
	sources := map[string]*source{}
	for i := range findings {
		f := &findings[i]
		if sources[f.File] == nil {
			sources[f.File] = newSource(files[f.File])
		}
		f.follow(sources[f.File])
	}
}

func (f *Finding) follow(now *source) {
	if f.Comment && strings.TrimSpace(f.Quote) == "" {
		// A comment on an empty line has nothing to be followed by.
		return
	}
	places, loose := now.find(f.Quote)
	if len(places) == 0 {
		// Version 1 stored a quote with its diff marks.
		places, loose = now.find(withoutPlus(f.Quote))
	}
	switch {
	case f.Evidence == Removed:
		if len(places) > f.Remaining {
			f.Evidence = Changed
		}
	case f.Evidence == NotFound || f.Evidence == "":
		f.Evidence = NotFound
		if len(places) > 0 {
			f.settle(f.Quote, places, loose)
		}
	case len(places) == 0:
		f.Evidence = Changed
	case !slices.ContainsFunc(places, f.overlaps):
		f.Evidence = Moved
		f.moveToNearest(places)
	case f.Evidence != Moved:
		f.Evidence = Verified
	}
}

// MarkRemoved says that the quote is a line which the change took out of a file.
func (f *Finding) MarkRemoved(after string) {
	places, _ := newSource(after).find(f.Quote)
	f.Evidence = Removed
	f.Remaining = len(places)
}
