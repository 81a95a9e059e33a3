package finding

import "slices"

// index finds the known findings on a new one's code, at a cost that does not grow with
// their number.
type index struct {
	byID    map[string]*Finding
	byTitle map[titledSpot][]string
	decided map[spot]string // The latest finding there that has a decision.
}

// spot is one way to name some code: by its line, by its quote in its file, or by its quote
// under its headings.
type spot struct {
	file   string
	line   int
	quote  string
	within uint64
}

type titledSpot struct {
	spot
	title string
}

func newIndex(known []Finding) index {
	x := index{byID: map[string]*Finding{}, byTitle: map[titledSpot][]string{}, decided: map[spot]string{}}
	for _, f := range known {
		x.put(f)
	}
	return x
}

func (x index) put(f Finding) {
	x.byID[f.ID] = &f
	for _, s := range f.spotsKnownBy() {
		titled := titledSpot{spot: s, title: f.plainTitle()}
		if !slices.Contains(x.byTitle[titled], f.ID) {
			x.byTitle[titled] = append(x.byTitle[titled], f.ID)
		}
		if f.Decision != Undecided {
			x.decided[s] = f.ID
		}
	}
}

// spotsKnownBy says where a new finding must be to be on a known one's code.
func (f *Finding) spotsKnownBy() []spot {
	switch {
	case f.isInPlace():
		return f.lineSpots()
	case f.Evidence == Changed && f.Decision.SetsAside() && f.Trail.Anchor.IsSet():
		// Only its whole block can have taken it elsewhere, such as to another file.
		return f.blockSpots()
	}
	return f.allSpots()
}

func (f *Finding) allSpots() []spot {
	return slices.Concat(f.lineSpots(), f.blockSpots(), []spot{{quote: f.key()}})
}

func (f *Finding) lineSpots() []spot {
	var spots []spot
	for line := f.Now.Code.First; line <= f.Now.Code.Last && line > 0 && f.Evidence != Removed; line++ {
		spots = append(spots, spot{file: f.File, line: line})
	}
	return spots
}

func (f *Finding) blockSpots() []spot {
	if f.Trail.Anchor.Within == 0 {
		return nil
	}
	return []spot{{quote: squeeze(f.Quote), within: f.Trail.Anchor.Within}}
}

// withTitleOf lists the known findings with the code and the title of a new one.
func (x index) withTitleOf(f *Finding) []*Finding {
	var found []*Finding
	for _, s := range f.allSpots() {
		// Version 1 kept old rejections with no title.
		for _, title := range []string{f.plainTitle(), ""} {
			for _, id := range x.byTitle[titledSpot{spot: s, title: title}] {
				found = append(found, x.byID[id])
			}
		}
	}
	return found
}

// decisionBeside gives a decision on another finding on the same code, or nil.
func (x index) decisionBeside(f *Finding) *Earlier {
	for _, s := range f.allSpots() {
		if id, found := x.decided[s]; found {
			return x.byID[id].asEarlier()
		}
	}
	return nil
}
