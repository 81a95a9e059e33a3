package finding

import (
	"slices"
	"strings"

	"pairhelm/session/pair/anchor"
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

// Sides are a file as it is after a change, and as it was before.
type Sides struct {
	After  *Source
	Before []*Source // The earliest first.
	// WasRemoved reports whether the change removed a line of the earliest side.
	WasRemoved func(line int) bool
}

// Ground checks a new finding's quote, sets its evidence, corrects its lines and anchors it.
// A quote that is found is kept without the marks around it.
func (f *Finding) Ground(file Sides) {
	f.Evidence = NotFound
	f.Now.Code = f.lines()
	side := f.findQuote(file)
	other := file.After
	if side == file.After && len(file.Before) > 0 {
		other = file.Before[0]
	}
	f.AnchorIn(side.Version, other.Version)
}

// findQuote gives the side that the finding's lines are of.
func (f *Finding) findQuote(file Sides) *Source {
	for i, quote := range readings(f.Quote) {
		places, gapped := file.After.find(quote.text)
		loose := gapped || i > 0
		onItsLines := slices.ContainsFunc(places, f.lines().Overlaps) && !quote.removed
		if !onItsLines {
			if side := f.findInRemoved(file, quote.text, len(places), loose); side != nil {
				return side
			}
		}
		if len(places) > 0 {
			f.settle(quote.text, places, loose)
			break
		}
	}
	return file.After
}

// findInRemoved is findQuote for code that the change took out, or nil. The file may still
// have the same words elsewhere, as it often has a permission check.
func (f *Finding) findInRemoved(file Sides, quote string, remaining int, loose bool) *Source {
	for i, before := range file.Before {
		places, gapped := before.find(quote)
		if len(places) <= remaining {
			continue
		}
		removed := slices.DeleteFunc(slices.Clone(places), func(p anchor.Range) bool { return !file.removes(p) })
		if i == 0 && len(removed) > 0 {
			places = removed
		}
		f.settle(quote, places, loose || gapped)
		if f.Evidence == NotFound {
			return file.After
		}
		f.Evidence = Removed
		f.Trail.Remaining = remaining
		// The reviewer sees removed lines without numbers, so its own are a guess.
		f.moveTo(f.nearest(places))
		return before
	}
	return nil
}

func (s Sides) removes(lines anchor.Range) bool {
	for line := lines.First; line <= lines.Last && s.WasRemoved != nil; line++ {
		if s.WasRemoved(line) {
			return true
		}
	}
	return false
}

// settle chooses among the places that a quote fits. With several and no word from the
// reviewer, an exact quote takes the nearest and says so; a loose one takes none.
func (f *Finding) settle(quote string, places []anchor.Range, loose bool) {
	if named := f.onItsLines(places); len(named) > 0 {
		f.Evidence = Verified
		f.Quote = quote
		f.Now.Code = f.nearest(named)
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
	f.moveTo(f.nearest(places))
}

func (f *Finding) lines() anchor.Range { return anchor.Range{First: f.LineStart, Last: f.LineEnd} }

func (f *Finding) onItsLines(places []anchor.Range) []anchor.Range {
	var named []anchor.Range
	for _, place := range places {
		if place.Overlaps(f.lines()) {
			named = append(named, place)
		}
	}
	return named
}

func (f *Finding) nearest(places []anchor.Range) anchor.Range {
	distance := func(p anchor.Range) int { return max(p.First-f.LineStart, f.LineStart-p.First) }
	return slices.MinFunc(places, func(a, b anchor.Range) int { return distance(a) - distance(b) })
}

func (f *Finding) moveTo(place anchor.Range) {
	f.LineStart = place.First
	f.LineEnd = place.Last
	f.Now.Code = place
}

// AnchorIn ties a finding to its lines in a version. Other is the change's other side.
func (f *Finding) AnchorIn(version, other *anchor.Version) {
	// A model may name lines that the file lacks.
	inFile := func(r anchor.Range) anchor.Range {
		return anchor.Range{First: min(r.First, version.Lines()), Last: min(r.Last, version.Lines())}
	}
	f.Now.Code = inFile(f.Now.Code)
	f.Trail.Anchor = anchor.Anchor{
		Tree:    f.Trail.Anchor.Tree,
		Path:    f.File,
		Version: version.ID,
		Other:   other.ID,
		OldSide: f.Evidence == Removed,
		Lines:   inFile(f.lines()),
		Code:    f.Now.Code,
		Within:  version.Within(f.Now.Code.First),
	}
}

// AnchorByQuote anchors a stored finding that has no anchor to go by. It reports false
// unless the quote is on the finding's lines, or in only one place.
func (f *Finding) AnchorByQuote(file *Source) bool {
	places := f.placesIn(file)
	named := f.onItsLines(places)
	switch {
	case f.Evidence == NotFound, f.Comment && strings.TrimSpace(f.Quote) == "":
		f.Now.Code = f.lines()
	case len(named) > 0:
		f.Now.Code = f.nearest(named)
	case len(places) == 1:
		f.moveTo(places[0])
	default:
		return false
	}
	f.AnchorIn(file.Version, file.Version)
	return true
}

// HoldsByQuote guesses whether a finding with no anchor is still about a file's code.
func (f *Finding) HoldsByQuote(file *Source) bool {
	copies := len(f.placesIn(file))
	if f.Evidence == Removed {
		return copies <= f.Trail.Remaining
	}
	return copies > 0 || f.Evidence == NotFound
}

func (f *Finding) placesIn(file *Source) []anchor.Range {
	places, _ := file.find(f.Quote)
	if len(places) == 0 {
		// Version 1 stored a quote with its diff marks.
		places, _ = file.find(withoutPlus(f.Quote))
	}
	return places
}
