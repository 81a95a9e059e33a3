package diffview

import (
	"cmp"
	"slices"

	"pairhelm/ui/kit"
)

const (
	// This many unchanged lines show on each side of a change or a card.
	contextLines = 3
	// A gap of fewer lines would take as much room as it saves.
	smallestGap = 2
)

// File is a document with what to set into it.
type File struct {
	Document *Document
	Cards    []Card
	Whole    bool  // Leave no gaps.
	Quote    Range // The lines that get a bar beside their numbers.
}

// Card is something that stands under a line, such as a finding or a thread.
type Card struct {
	ID string
	At Place // Line 0 puts it above the file's first line.
	// Lines, if more than 1, is how many lines it is about, of which At is the last.
	Lines int
	// Draw gives rows that are styled and safe to draw. It runs when the card comes into view.
	Draw func(th *kit.Theme, width int) []string

	rows []string
}

type itemKind uint8

const (
	codeItem itemKind = iota
	gapItem
	cardItem
)

// item is what the cursor can be on. It takes one row or more.
type item struct {
	kind itemKind
	doc  *Document
	// For code, the lines on each side, which are one for an unchanged line. A gap hides
	// the lines from old to new. A card follows the line new.
	old, new int
	card     *Card
}

// line is the index of the item's last line, or none above the first.
func (it item) line() int { return max(it.old, it.new) }

// holds reports whether the item shows or hides a line.
func (it item) holds(index int) bool {
	if it.kind == gapItem {
		return it.old <= index && index <= it.new
	}
	return it.kind == codeItem && (it.old == index || it.new == index)
}

// layout makes the items of one file.
type layout struct {
	doc    *Document
	cards  map[int][]*Card // By the line that they follow.
	carded []bool          // By line, as is shown.
	shown  []bool
	items  []item
}

func layOut(items []item, file *File, sideBySide bool) []item {
	doc := file.Document
	doc.pairLines()
	l := layout{
		doc:    doc,
		cards:  map[int][]*Card{},
		carded: make([]bool, len(doc.lines)),
		shown:  make([]bool, len(doc.lines)),
		items:  items,
	}
	l.showChanges(file.Whole)
	l.placeCards(file.Cards)
	for _, note := range doc.notes() {
		draw := func(th *kit.Theme, width int) []string { return kit.Styled(th.Warn, note, width) }
		l.items = append(l.items, item{kind: cardItem, doc: doc, old: none, new: none, card: &Card{Draw: draw}})
	}
	l.addCards(none)
	for i := 0; i < len(doc.lines); {
		switch {
		case doc.lines[i].Mark == unknown:
			l.items = append(l.items, item{kind: gapItem, doc: doc, old: i, new: i})
			i++
		case !l.shown[i]:
			i = l.addGap(i)
		case sideBySide && doc.lines[i].changed():
			i = l.addRun(doc.runAt(i))
		default:
			l.addLine(i)
			i++
		}
	}
	return l.items
}

func (l *layout) showChanges(whole bool) {
	for i := range l.doc.lines {
		line := &l.doc.lines[i]
		if whole || line.opened {
			l.shown[i] = true
		}
		if !whole && line.changed() {
			l.show(i, i)
		}
	}
}

// show takes some lines out of any gap, with their context.
func (l *layout) show(first, last int) {
	for i := max(first-contextLines, 0); i <= min(last+contextLines, len(l.shown)-1); i++ {
		l.shown[i] = true
	}
}

// placeCards finds the cards' lines in one pass over each side.
func (l *layout) placeCards(cards []Card) {
	sorted := make([]*Card, len(cards))
	for i := range cards {
		sorted[i] = &cards[i]
	}
	slices.SortStableFunc(sorted, func(a, b *Card) int { return cmp.Compare(a.At.Line, b.At.Line) })
	for _, oldSide := range [...]bool{true, false} {
		next, found := 0, none
		for _, card := range sorted {
			if card.At.OldSide != oldSide {
				continue
			}
			for ; next < len(l.doc.lines) && l.doc.lines[next].number(oldSide) <= card.At.Line; next++ {
				if l.doc.lines[next].number(oldSide) > 0 {
					found = next
				}
			}
			l.cards[found] = append(l.cards[found], card)
			if found != none {
				l.carded[found] = true
				l.show(found-max(card.Lines-1, 0), found)
			}
		}
	}
}

func (l *layout) addCards(after int) {
	// A look in the map for every line would be most of a long file's cost.
	if after != none && !l.carded[after] {
		return
	}
	for _, card := range l.cards[after] {
		l.items = append(l.items, item{kind: cardItem, doc: l.doc, old: none, new: after, card: card})
	}
}

func (l *layout) addLine(i int) {
	switch l.doc.lines[i].Mark {
	case removed:
		l.addRow(i, none)
	case added:
		l.addRow(none, i)
	default:
		l.addRow(i, i)
	}
}

func (l *layout) addRow(before, after int) {
	l.items = append(l.items, item{kind: codeItem, doc: l.doc, old: before, new: after})
	if before != none && before != after {
		l.addCards(before)
	}
	if after != none {
		l.addCards(after)
	}
}

// addRun sets partners side by side, and gives the line after the run.
func (l *layout) addRun(r run) (next int) {
	after := r.middle
	for before := r.start; before < r.middle; before++ {
		partner := l.doc.lines[before].partner
		for ; after < partner; after++ {
			l.addRow(none, after)
		}
		l.addRow(before, partner)
		after = max(after, partner+1)
	}
	for ; after < r.end; after++ {
		l.addRow(none, after)
	}
	return r.end
}

// addGap gives the line after the gap.
func (l *layout) addGap(first int) (next int) {
	next = first
	for next < len(l.shown) && !l.shown[next] && l.doc.lines[next].Mark != unknown {
		next++
	}
	if next-first < smallestGap {
		l.addLine(first)
		return first + 1
	}
	l.items = append(l.items, item{kind: gapItem, doc: l.doc, old: first, new: next - 1})
	return next
}
