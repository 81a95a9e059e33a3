// Package anchor ties a finding or a comment to its code, and carries that through later
// edits. It never looks for a line by its text alone, since many lines read the same.
package anchor

import "slices"

// Range is a run of lines, counted from 1. The zero value stands for a whole file.
type Range struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// Overlaps reports whether two ranges share a line.
func (r Range) Overlaps(other Range) bool { return r.First <= other.Last && other.First <= r.Last }

// Anchor is some lines of one version of a file.
type Anchor struct {
	// Tree says which files there were, so that a later one can be known for a rename.
	Tree string `json:"tree,omitempty"`
	Path string `json:"path"`
	// Renamed is the name under which the file was last found, where Path was gone.
	Renamed string `json:"renamed,omitempty"`
	// Version is the id of the version that has the lines, and Other that of the version on
	// the other side of the change.
	Version string `json:"version,omitempty"`
	Other   string `json:"other,omitempty"`
	// OldSide marks lines that the change removed.
	OldSide bool `json:"old_side,omitempty"`
	// Lines are shown. Code is the part of them that must not change, such as a quote.
	Lines Range `json:"lines,omitzero"`
	Code  Range `json:"code,omitzero"`
	// Within stands for the headings that enclose the code, such as its function's.
	Within uint64 `json:"within,omitempty"`
}

// IsSet reports an anchor that has a version to be carried from.
func (a Anchor) IsSet() bool { return a.Version != "" }

// After is the id of the version that the change led to.
func (a Anchor) After() string {
	if a.OldSide {
		return a.Other
	}
	return a.Version
}

// Place is where an anchor's lines are in another version.
type Place struct {
	Lines, Code Range
	// Intact is false if the code has changed. The lines are then those that took its place.
	Intact bool
}

// Carry gives the place of an anchor of the older version in the newer.
func (d *Diff) Carry(a Anchor) Place {
	if a.Code == (Range{}) {
		return Place{Intact: true}
	}
	place := Place{Lines: d.around(a.Lines), Code: d.around(a.Code), Intact: true}
	for line := a.Code.First; line <= a.Code.Last; line++ {
		carried, found := d.line(line - 1)
		if !found || carried+1 != place.Code.First+line-a.Code.First {
			place.Intact = false
		}
	}
	return place
}

// around gives the lines that stand where a range stood. There is always at least one.
func (d *Diff) around(r Range) Range {
	start, end := d.between(r)
	first := max(min(start+1, len(d.newer.lines)), 1)
	// An edit must not turn a line or two into a screenful.
	last := min(end, first+2*(r.Last-r.First)+1)
	return Range{First: first, Last: max(first, last)}
}

// between gives, as indexes, the newer lines from the place of a range's first line up to and
// with that of its last.
func (d *Diff) between(r Range) (start, end int) {
	start, found := d.line(r.First - 1)
	if !found {
		start = d.keptBefore(r.First-1) + 1
	}
	end, found = d.line(r.Last - 1)
	if !found {
		return start, d.keptAfter(r.Last - 1)
	}
	return start, end + 1
}

// Rewrote reports whether an anchor's code has given way to lines that an earlier version
// lacks. If not, the newer version may never have had that code.
func (d *Diff) Rewrote(a Anchor, earlier *Version) bool {
	start, end := d.between(a.Code)
	had := earlier.counts()
	isNew := func(l line) bool { return had[l.text] == 0 }
	return start < end && slices.ContainsFunc(d.newer.lines[start:end], isNew)
}
