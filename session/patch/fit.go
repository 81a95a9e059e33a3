package patch

import (
	"cmp"
	"fmt"
	"slices"
)

// fitted is a file with hunks applied.
type fitted struct {
	lines []line
	notes []string // One for each match that was not exact.
}

// noteIfLoose records what had to be overlooked for run to match at an index.
func (f *finder) noteIfLoose(h hunk, subject string, run []string, at int) {
	for s := exact; s <= typography; s++ {
		if !f.matchesAt(run, at, s) {
			continue
		}
		if s != exact {
			f.notes = append(f.notes, fmt.Sprintf("%s: %s matches at line %d only if %s ignored", h.name(), subject, at+1, s.overlooks()))
		}
		return
	}
}

// earliest is the first index at which the hunk may start.
func (h hunk) earliest(cursor, fileLines int) int {
	if h.atEnd {
		return max(cursor, fileLines-len(h.without('+')))
	}
	return cursor
}

const alreadyApplied = "the file already has its result, so it may have been applied before"

// explain says why a hunk's old lines were not found.
func (f *finder) explain(h hunk) error {
	old := h.without('+')
	missing := slices.IndexFunc(old, func(text string) bool { return f.find([]string{text}, 0, 0, trailingSpace) < 0 })
	added := slices.ContainsFunc(h.lines, func(l hunkLine) bool { return l.op == '+' })
	reason := "its lines are in the file, but not together in that order"
	switch {
	case f.find(old, 0, 0, trailingSpace) >= 0 && h.atEnd:
		reason = "it must end where the file ends, and matches only earlier"
	case f.find(old, 0, 0, trailingSpace) >= 0:
		reason = "it matches only before its anchor or the hunk before it"
	case added && f.find(h.without('-'), 0, 0, exact) >= 0:
		reason = alreadyApplied
	case missing >= 0:
		reason = "the file has no line " + excerpt(old[missing])
	}
	return h.misfit(reason)
}

func (h hunk) misfit(reason string) error {
	return fmt.Errorf("%s: %s", h.name(), reason)
}

// ambiguous refuses to choose between the places at two indexes.
func (h hunk) ambiguous(first, second int) error {
	return h.misfit(fmt.Sprintf("it fits in several places, at line %d and at line %d; add context, or name the function after @@", first+1, second+1))
}

func (h hunk) name() string { return fmt.Sprintf("hunk %d (%.100s)", h.number, cmp.Or(h.header, "@@")) }
