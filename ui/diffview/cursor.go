package diffview

import "strings"

// Cursor tells what a view's cursor is on, and selects lines with it.
type Cursor struct{ view *View }

// Cursor is valid for as long as the view is.
func (v *View) Cursor() Cursor { return Cursor{view: v} }

// Card gives the id of the card under the cursor, if it is on one.
func (c Cursor) Card() string {
	if c.view.cursor >= len(c.view.items) || c.view.items[c.view.cursor].card == nil {
		return ""
	}
	return c.view.items[c.view.cursor].card.ID
}

// line gives the line under the cursor, or the one above the card that it is on, or none.
func (c Cursor) line() (doc *Document, index int) {
	v := c.view
	if v.cursor >= len(v.items) {
		return nil, none
	}
	it := v.items[v.cursor]
	switch {
	case it.kind == gapItem:
		return it.doc, none
	case v.onOld && it.old != none:
		return it.doc, it.old
	}
	return it.doc, it.line()
}

// Selecting reports whether a selection has begun.
func (c Cursor) Selecting() bool { return c.view.anchor != nil }

// ToggleSelection begins a selection at the cursor's line, or drops the one that has begun.
func (c Cursor) ToggleSelection() {
	doc, index := c.line()
	if c.Selecting() || index == none {
		c.view.anchor = nil
		return
	}
	c.view.anchor = new(doc.lines[index].place())
}

// Lines gives the selected lines, or else the one under the cursor, with their code. A
// selection that spans both sides of a change means the new side.
func (c Cursor) Lines() (lines Range, code string) {
	doc, _ := c.line()
	lines, found := c.selected()
	if !found {
		return Range{}, ""
	}
	s := doc.new
	if lines.OldSide {
		s = doc.old
	}
	return lines, strings.Join(s.lines[lines.First-1:lines.Last], "\n")
}

// OnLines reports whether Lines has any to give.
func (c Cursor) OnLines() bool {
	_, found := c.selected()
	return found
}

func (c Cursor) selected() (lines Range, found bool) {
	v := c.view
	doc, index := c.line()
	if v.anchor == nil && index == none {
		return Range{}, false
	}
	if v.anchor == nil {
		place := doc.lines[index].place()
		return Range{First: place.Line, Last: place.Line, OldSide: place.OldSide}, true
	}
	start := v.find(bookmark{path: doc.change.Path, place: *v.anchor})
	items := v.items[min(start, v.cursor) : max(start, v.cursor)+1]
	if lines, found = numbered(items, false); found && !(v.columns.split && v.onOld) {
		return lines, true
	}
	return numbered(items, true)
}

// numbered gives the range of the lines that some items show of one side.
func numbered(items []item, oldSide bool) (lines Range, found bool) {
	lines.OldSide = oldSide
	for _, it := range items {
		index := it.new
		if oldSide {
			index = it.old
		}
		if it.kind != codeItem || index == none || it.doc.lines[index].number(oldSide) == 0 {
			continue
		}
		lines.Last = it.doc.lines[index].number(oldSide)
		if lines.First == 0 {
			lines.First = lines.Last
		}
	}
	return lines, lines.First > 0
}

// LineToEdit is the cursor's line in the file as it is now, or the one that has taken its place.
func (c Cursor) LineToEdit() int {
	it := c.view.items[c.view.cursor]
	index := max(it.line(), 0)
	if index < len(it.doc.lines) {
		index = max(index, it.doc.lines[index].partner)
	}
	for i := index; i < len(it.doc.lines); i++ {
		if number := it.doc.lines[i].New; number > 0 {
			return number
		}
	}
	return max(len(it.doc.new.lines), 1)
}
