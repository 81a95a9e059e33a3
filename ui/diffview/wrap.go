package diffview

import (
	"slices"
	"strings"

	"pairhelm/ui/kit"
)

// A row breaks at a space or after punctuation if there is any in this many last bytes.
const breakReach = 24

// drawnLine is what has been worked out for a line that has come into view.
type drawnLine struct {
	text     string // Safe to draw.
	words    []span // Those that its partner lacks.
	compared bool

	width  int   // What it was wrapped for.
	starts []int // The first byte of each row.
	indent int   // Of the rows after the first.
}

func (d *Document) drawn(index int) *drawnLine {
	l := &d.lines[index]
	if l.drawn == nil {
		l.drawn = &drawnLine{text: kit.Line(l.Text)}
		if l.CR && l.partner != none && !d.lines[l.partner].CR && !d.lines[l.partner].NoNewline {
			// Or else the two could look the same.
			l.drawn.text += "␍"
		}
	}
	return l.drawn
}

func (d *Document) changedWords(index int) []span {
	this := d.drawn(index)
	partner := d.lines[index].partner
	if !this.compared && partner != none {
		before, after := d.drawn(min(index, partner)), d.drawn(max(index, partner))
		before.words, after.words = changedWords(before.text, after.text)
		before.compared, after.compared = true, true
	}
	return this.words
}

// firstDifference is the byte at which a line and its partner part ways.
func (d *Document) firstDifference(index int) int {
	partner := d.lines[index].partner
	if partner == none {
		return 0
	}
	head, _ := sharedEnds(d.drawn(index).text, d.drawn(partner).text)
	return head
}

// wrap breaks the line into rows, and drops none of it.
func (l *drawnLine) wrap(width int) {
	if width == l.width {
		return
	}
	l.width = width
	l.indent = min(len(l.text)-len(strings.TrimLeft(l.text, " ")), width/3)
	l.starts = append(l.starts[:0], 0)
	for start, room := 0, width; ; room = width - l.indent {
		end := start + kit.Fitting(l.text[start:], room)
		if end == len(l.text) {
			return
		}
		start = breakBefore(l.text, max(end-breakReach, (start+end+1)/2), end)
		l.starts = append(l.starts, start)
	}
}

func breakBefore(text string, earliest, end int) int {
	for _, marks := range [...]string{" ", ",;.({[/"} {
		if at := strings.LastIndexAny(text[earliest:end], marks); at >= 0 {
			return earliest + at + 1
		}
	}
	return end
}

// row gives the bytes of one row of the wrapped line.
func (l *drawnLine) row(row int) span {
	if row+1 < len(l.starts) {
		return span{start: l.starts[row], end: l.starts[row+1]}
	}
	return span{start: l.starts[row], end: len(l.text)}
}

// rowOf gives the row that holds a byte.
func (l *drawnLine) rowOf(offset int) int {
	next, _ := slices.BinarySearch(l.starts, offset+1)
	return next - 1
}
