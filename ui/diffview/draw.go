package diffview

import (
	"strconv"
	"strings"

	"pairhelm/ui/kit"
)

const (
	// In a narrower view, cards do not leave the gutter free.
	roomyWidth = 60
	// A gutter has the cursor, the bar, the sign and a space, beside its numbers.
	gutterSigns = 4
	noNewline   = "No newline at end of file"
)

// columns is how a view's width is shared out.
type columns struct {
	split     bool
	twoNumber bool // A gutter numbers both sides.
	digits    int
	gutter    int
	half      int // The width of one side, gutter and text.
	text      int
}

func measureColumns(look Look, files []File) columns {
	twoSided := false
	lines := 10
	for _, file := range files {
		twoSided = twoSided || file.Document.twoSided()
		lines = max(lines, len(file.Document.old.lines), len(file.Document.new.lines))
	}
	c := columns{split: twoSided && look.SideBySide, digits: len(strconv.Itoa(lines)), half: look.Width}
	c.twoNumber = twoSided && !c.split
	c.gutter = gutterSigns + c.digits
	if c.twoNumber {
		c.gutter += 1 + c.digits
	}
	if c.split {
		c.half = (look.Width - 1) / 2
	}
	c.text = max(c.half-c.gutter, 1)
	return c
}

// cardIndent sets a card under the text of its line, on its own side if that has the room.
func (v *View) cardIndent(card *Card) int {
	switch c := v.columns; {
	case v.look.Width < roomyWidth:
		return 1
	case c.split && c.half >= roomyWidth && card.At.Line > 0 && !card.At.OldSide:
		return c.half + 1 + c.gutter - 2
	default:
		return c.gutter - 2
	}
}

// rowsOf measures an item.
func (v *View) rowsOf(index int) int {
	it := v.items[index]
	switch it.kind {
	case gapItem:
		return 1
	case cardItem:
		if it.card.rows == nil {
			it.card.rows = it.card.Draw(v.look.Theme, max(v.look.Width-v.cardIndent(it.card), 1))
		}
		return max(len(it.card.rows), 1)
	default:
		p := painter{view: v, doc: it.doc}
		return max(p.rows(it.old), p.rows(it.new))
	}
}

// Draw gives the rows in view.
func (v *View) Draw(withCursor bool) []string {
	var selection Range
	if v.anchor != nil {
		selection, _ = v.Cursor().selected()
	}
	rows := make([]string, 0, v.height)
	for at := v.top; at.item < len(v.items) && len(rows) < v.height; at = (spot{item: at.item + 1}) {
		p := painter{view: v, doc: v.items[at.item].doc, selection: selection, onCursor: withCursor && at.item == v.cursor}
		p.pointer = p.onCursor
		for count := v.rowsOf(at.item); at.row < count && len(rows) < v.height; at.row++ {
			rows = append(rows, p.item(at))
			p.pointer = false
		}
	}
	return rows
}

// painter draws the rows of one item.
type painter struct {
	view      *View
	doc       *Document
	selection Range
	onCursor  bool
	pointer   bool // The row is the item's first in view, and gets the cursor's mark.
}

func (p painter) item(at spot) string {
	v := p.view
	it := v.items[at.item]
	switch {
	case it.kind == gapItem:
		return p.gap(at.item)
	case it.kind == cardItem:
		indent := v.cardIndent(it.card)
		margin := min(indent, v.columns.gutter-2)
		row := strings.Repeat(" ", indent-margin) + kit.Fit(p.mark(), margin)
		if at.row < len(it.card.rows) {
			row += it.card.rows[at.row]
		}
		return row
	case !v.columns.split:
		return p.line(it.line(), at.row, it.new == none)
	}
	before, after := p, p
	if it.new == none || v.onOld && it.old != none {
		after.onCursor, after.pointer = false, false
	} else {
		before.onCursor, before.pointer = false, false
	}
	return before.line(it.old, at.row, true) + v.look.Theme.Border.Render("│") + after.line(it.new, at.row, false)
}

func (p painter) mark() string {
	if p.pointer {
		return p.view.look.Theme.Title.Render("›")
	}
	return " "
}

func (p painter) gap(index int) string {
	v := p.view
	th := v.look.Theme
	it := v.items[index]
	first := &p.doc.lines[it.old]
	heading, known := v.headings[index]
	if !known && first.Mark == unknown {
		heading = first.Text
	} else if !known && it.new+1 < len(p.doc.lines) {
		heading = p.doc.heading(it.new + 1)
	}
	v.headings[index] = heading
	text := th.Muted.Render("⋯ " + kit.Count(max(first.missing, it.new-it.old+1), "line"))
	if heading != "" {
		text += th.Muted.Render(" · ") + th.Accent.Render(kit.Line(heading))
	}
	row := kit.Fit(kit.Fit(p.mark(), v.columns.gutter-2)+text, v.look.Width)
	if p.onCursor {
		return th.SelectedRow.Fill(row)
	}
	return row
}

// textRows is how many rows a line's text takes.
func (p painter) textRows(index int) int {
	if p.view.look.NoWrap {
		return 1
	}
	drawn := p.doc.drawn(index)
	drawn.wrap(p.view.columns.text)
	return len(drawn.starts)
}

// rows also counts the remark under a last line that has lost or gained its newline.
func (p painter) rows(index int) int {
	if index == none {
		return 0
	}
	if l := &p.doc.lines[index]; l.NoNewline && l.changed() && !p.doc.change.Link {
		return p.textRows(index) + 1
	}
	return p.textRows(index)
}

// line draws one row of a line, as wide as one side.
func (p painter) line(index, row int, oldSide bool) string {
	th := p.view.look.Theme
	c := p.view.columns
	if row >= p.rows(index) {
		return kit.Fit(p.mark(), c.half)
	}
	l := &p.doc.lines[index]
	ink := p.ink(l)
	text := ink.row.Fill(kit.Fit(th.Warn.Render(noNewline), c.text))
	sign := th.Warn.Render(`\`)
	if row < p.textRows(index) {
		text = p.text(index, row, ink)
		sign = ink.sign.Render(string(l.Mark))
		if row > 0 {
			sign = ink.sign.Render("↪")
		}
	}
	numbers := strings.Repeat(" ", c.gutter-gutterSigns)
	if row == 0 {
		numbers = ink.sign.Render(c.numbers(l, oldSide))
	}
	gutter := p.mark() + numbers + p.bar(l) + sign + " "
	if p.onCursor || p.selection.has(l) {
		return th.SelectedRow.Fill(gutter) + text
	}
	return ink.row.Fill(gutter) + text
}

func (c columns) numbers(l *line, oldSide bool) string {
	if c.twoNumber {
		return c.number(l.Old) + " " + c.number(l.New)
	}
	return c.number(l.number(oldSide))
}

func (c columns) number(n int) string {
	text := ""
	if n > 0 {
		text = strconv.Itoa(n)
	}
	return strings.Repeat(" ", c.digits-len(text)) + text
}

// bar marks the lines that are selected or quoted.
func (p painter) bar(l *line) string {
	th := p.view.look.Theme
	switch {
	case p.selection.has(l):
		return th.Pending.Render("█")
	case p.view.files[0].Quote.has(l):
		return th.Title.Render("▌")
	}
	return " "
}

func (r Range) has(l *line) bool {
	number := l.number(r.OldSide)
	return number > 0 && r.First <= number && number <= r.Last
}
