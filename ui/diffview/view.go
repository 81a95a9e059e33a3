package diffview

import (
	"fmt"
	"slices"

	"pairhelm/ui/kit"
)

// Look is how a view is drawn.
type Look struct {
	Theme         *kit.Theme
	Width, Height int
	NoWrap        bool
	SideBySide    bool
	Query         Query // Its matches are marked.
}

// View is a window on some files and their cards, with a cursor. Show and Fit come before
// all else.
type View struct {
	window

	look     Look
	files    []File
	items    []item
	columns  columns
	left     int    // How many cells are panned out of sight.
	onOld    bool   // Side by side, the cursor is in the left column.
	anchor   *Place // Where a selection began.
	match    int    // The number of the one that the cursor was last taken to, from 1.
	headings map[int]string
}

// Show sets what is drawn. The view stays at the same lines, if it has them still.
func (v *View) Show(look Look, files ...File) {
	top, cursor := v.bookmark(v.top.item), v.bookmark(v.cursor)
	if look.Query != v.look.Query {
		v.match = 0
	}
	v.look = look
	v.files = files
	v.columns = measureColumns(look, files)
	v.headings = map[int]string{}
	v.items = v.items[:0]
	for i := range files {
		for j := range files[i].Cards {
			files[i].Cards[j].rows = nil
		}
		v.items = layOut(v.items, &files[i], v.columns.split)
	}
	if !look.NoWrap {
		v.left = 0
	}
	v.window = window{count: len(v.items), measure: v.rowsOf, height: look.Height, top: v.top}
	v.top.item = v.find(top)
	v.top.row = min(v.top.row, v.rowsOf(v.top.item)-1)
	v.place(v.top, 0)
	v.cursor = v.find(cursor)
	if v.cursor < v.top.item || v.cursor > v.bottom().item {
		v.reveal(v.cursor)
	}
}

// Fit changes how the same files are drawn.
func (v *View) Fit(look Look) {
	if look != v.look {
		v.Show(look, v.files...)
	}
}

// Rewind forgets where the view was, before it shows other files.
func (v *View) Rewind() { *v = View{items: v.items[:0]} }

// bookmark finds an item again after the items have changed.
type bookmark struct {
	path  string
	place Place
	card  string
}

func (v *View) bookmark(index int) bookmark {
	if index >= len(v.items) {
		return bookmark{}
	}
	it := v.items[index]
	mark := bookmark{path: it.doc.change.Path}
	switch {
	case it.kind == gapItem, v.onOld && it.old != none:
		mark.place = it.doc.lines[it.old].place()
	case it.line() != none:
		mark.place = it.doc.lines[it.line()].place()
	}
	if it.card != nil {
		mark.card = it.card.ID
	}
	return mark
}

func (v *View) find(mark bookmark) int {
	if at := v.cardItem(mark.card); at != none {
		return at
	}
	file := slices.IndexFunc(v.files, func(f File) bool { return f.Document.change.Path == mark.path })
	if file < 0 {
		return 0
	}
	doc := v.files[file].Document
	index := doc.indexOf(mark.place)
	return max(slices.IndexFunc(v.items, func(it item) bool { return it.doc == doc && (index == none || it.holds(index)) }), 0)
}

func (v *View) cardItem(id string) int {
	if id == "" {
		return none
	}
	return slices.IndexFunc(v.items, func(it item) bool { return it.card != nil && it.card.ID == id })
}

// Move moves the cursor. A step of more than one row turns the page with it.
func (v *View) Move(rows int) { v.move(rows) }

// Scroll moves the view, which takes the cursor along at its edge.
func (v *View) Scroll(rows int) {
	if rows <= -kit.AllRows || rows >= kit.AllRows {
		v.move(rows)
		return
	}
	v.place(v.top, -rows)
}

// AtEnd reports whether the last row is in view.
func (v *View) AtEnd() bool { return v.bottom() == v.lastRow(v.count-1) }

// Point puts the cursor on a cell of the view.
func (v *View) Point(column, row int) {
	v.cursor = v.advance(v.top, row).item
	v.onOld = v.columns.split && column < v.columns.half
}

// Sideways pans, or changes side, and reports whether there was anywhere to go.
func (v *View) Sideways(step int) bool {
	const cells = 8
	it := v.items[v.cursor]
	isPair := it.kind == codeItem && it.old != it.new && it.old != none && it.new != none
	switch {
	case step < 0 && v.left > 0:
		v.left = max(v.left-cells, 0)
	case isPair && v.onOld != (step < 0):
		v.onOld = step < 0
	case step > 0 && v.look.NoWrap:
		v.left += cells
	default:
		return false
	}
	return true
}

// ShowCard puts the cursor on a card, with as much of the code above it as fits.
func (v *View) ShowCard(id string) {
	if at := v.cardItem(id); at != none {
		v.cursor = at
		v.place(spot{item: at}, max((v.height-v.rowsOf(at))*2/3, min(2, v.height-1)))
	}
}

// RevealCard scrolls as little as it takes to show a card, and of a long one its end.
func (v *View) RevealCard(id string) {
	at := v.cardItem(id)
	if at == none {
		return
	}
	if start := (spot{item: at}); start.before(v.top) {
		v.place(start, 0)
	}
	if end := v.lastRow(at); v.bottom().before(end) {
		v.place(end, v.height-1)
	}
}

// OpenGap shows the lines of the gap that is nearest to the cursor, if there is one.
func (v *View) OpenGap() bool {
	for distance := range len(v.items) {
		for _, at := range [...]int{v.cursor + distance, v.cursor - distance} {
			if at < 0 || at >= len(v.items) {
				continue
			}
			if it := v.items[at]; it.kind == gapItem && it.doc.lines[it.old].Mark != unknown {
				v.open(it.doc, it.old, it.new)
				return true
			}
		}
	}
	return false
}

func (v *View) open(doc *Document, first, last int) {
	for i := max(first, 0); i <= min(last, len(doc.lines)-1); i++ {
		doc.lines[i].opened = true
	}
	v.Show(v.look, v.files...)
}

// Position words which match or change the cursor is at.
func (v *View) Position() string {
	it := v.items[v.cursor]
	if v.onMatch() {
		return fmt.Sprintf("match %d of %d", v.match, len(it.doc.matches))
	}
	if it.doc.changes == 0 {
		return ""
	}
	number := 1
	if it.line() != none {
		number = max(it.doc.lines[it.line()].change, 1)
	}
	return fmt.Sprintf("change %d of %d", number, it.doc.changes)
}
