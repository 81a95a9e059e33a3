// Package diffview draws a file with its diff, with cards between the lines and a cursor.
// It draws only the rows in view, so a long file costs no more than a short one.
package diffview

import (
	"slices"

	"pairhelm/session/git"
)

// Place is a line of a file, before or after the change.
type Place struct {
	Line    int
	OldSide bool
}

// Document is the lines to show: a file's hunks, the whole file with its hunks laid in,
// or several such files.
type Document struct {
	lines []line
	reach []int // For each line, the latest line number of the new side so far.
	// digits is the width of the line numbers.
	digits int
}

type line struct {
	git.Line
	source *Source
}

// Hunks is a document of a diff alone.
func Hunks(hunks []git.Line, source *Source) *Document {
	d := &Document{}
	d.Append(hunks, source)
	return d
}

// Append adds a file's diff.
func (d *Document) Append(hunks []git.Line, source *Source) {
	if len(hunks) > 1 && max(hunks[1].Old, hunks[1].New) == 1 {
		// Nothing is hidden above the first line.
		hunks = hunks[1:]
	}
	for _, l := range hunks {
		d.add(l, source)
	}
}

// Whole is a document of a whole file, with its diff laid in.
func Whole(hunks []git.Line, source *Source) *Document {
	if len(source.lines) == 0 {
		return Hunks(hunks, source)
	}
	d := &Document{}
	next := 1
	copyUpTo := func(number int) {
		for ; next < number && next <= len(source.lines); next++ {
			d.add(git.Line{Mark: ' ', New: next, Text: source.lines[next-1]}, source)
		}
	}
	for _, l := range hunks {
		copyUpTo(l.New)
		if l.Mark != '@' {
			d.add(l, source)
			next = max(next, l.New+1)
		}
	}
	copyUpTo(len(source.lines) + 1)
	return d
}

func (d *Document) add(l git.Line, source *Source) {
	reach := l.New
	if len(d.reach) > 0 {
		reach = max(reach, d.reach[len(d.reach)-1])
	}
	d.lines = append(d.lines, line{Line: l, source: source})
	d.reach = append(d.reach, reach)
	digits := 3
	for n := max(l.Old, l.New); n >= 1000; n /= 10 {
		digits++
	}
	d.digits = max(d.digits, digits)
}

// Len is the number of lines.
func (d *Document) Len() int { return len(d.lines) }

// Has reports whether a place is one of the lines.
func (d *Document) Has(place Place) bool {
	count := d.Through(place)
	if count == 0 {
		return false
	}
	if place.OldSide {
		return d.lines[count-1].Old == place.Line
	}
	return d.lines[count-1].New == place.Line
}

// Through counts the lines up to and with a place, or up to the gap that hides it.
func (d *Document) Through(place Place) int {
	if place.OldSide {
		after := slices.IndexFunc(d.lines, func(l line) bool { return l.Old > place.Line })
		if after < 0 {
			after = len(d.lines)
		}
		for after > 0 && d.lines[after-1].Old == 0 {
			after--
		}
		return after
	}
	i, found := slices.BinarySearch(d.reach, place.Line)
	if found {
		i++
	}
	return i
}
