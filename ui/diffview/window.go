package diffview

import "pairhelm/ui/kit"

// spot is one row of an item.
type spot struct{ item, row int }

func (s spot) before(other spot) bool {
	return s.item < other.item || s.item == other.item && s.row < other.row
}

// window scrolls over items that take one row or more. It measures only those that it
// passes, so nothing depends on the height of the whole.
type window struct {
	count   int
	measure func(item int) (rows int)
	height  int
	top     spot
	cursor  int // An item, of which some row is in view.
}

// advance goes some rows down or up, and stops at either end.
func (w *window) advance(from spot, rows int) spot {
	at := spot{item: from.item, row: from.row + rows}
	for at.row < 0 && at.item > 0 {
		at.item--
		at.row += w.measure(at.item)
	}
	for at.item+1 < w.count && at.row >= w.measure(at.item) {
		at.row -= w.measure(at.item)
		at.item++
	}
	at.row = max(min(at.row, w.measure(at.item)-1), 0)
	return at
}

func (w *window) lastRow(item int) spot { return spot{item: item, row: w.measure(item) - 1} }

func (w *window) bottom() spot { return w.advance(w.top, w.height-1) }

// place scrolls so that a spot is in a row of the view, as far as the ends allow.
func (w *window) place(s spot, row int) {
	w.top = w.advance(s, -row)
	w.top = w.advance(w.bottom(), 1-w.height)
	w.cursor = max(min(w.cursor, w.bottom().item), w.top.item)
}

// reveal puts the cursor on an item, and scrolls as little as it takes to show all of that,
// or else its start.
func (w *window) reveal(item int) {
	w.cursor = item
	first := spot{item: item}
	last := spot{item: item, row: min(w.measure(item), w.height) - 1}
	switch {
	case first.before(w.top):
		w.place(first, 0)
	case w.bottom().before(last):
		w.place(last, w.height-1)
	}
}

// jump puts the cursor on a spot's item. Unless the spot is well in view, it goes near the
// top, so that what follows can be read.
func (w *window) jump(to spot) {
	w.cursor = to.item
	if to.before(w.top) || w.advance(w.top, w.height*2/3).before(to) {
		w.place(to, w.height/4)
	}
}

// move goes by one item, or by some rows and with the page.
func (w *window) move(rows int) {
	switch {
	case rows <= -kit.AllRows:
		w.reveal(0)
	case rows >= kit.AllRows:
		w.cursor = w.count - 1
		w.place(w.lastRow(w.cursor), w.height-1)
	case rows == 1 && w.bottom().before(w.lastRow(w.cursor)), rows == -1 && w.top.item == w.cursor && w.top.row > 0:
		// The rest of the item comes first.
		w.place(w.top, -rows)
	case rows == 1 || rows == -1:
		w.reveal(max(min(w.cursor+rows, w.count-1), 0))
	default:
		w.cursor = w.advance(spot{item: w.cursor}, rows).item
		w.place(w.top, -rows)
	}
}
