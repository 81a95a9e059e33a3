package diffview

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/ui/kit"
)

// Card is rows that are set between a document's lines.
type Card struct {
	ID    string
	After int      // How many of the document's lines come before it.
	Rows  []string // Styled and safe to draw.
	start int      // Its first row in the pane.
}

// Quote is the lines that get a bar beside their numbers.
type Quote struct {
	First, Last int
	OldSide     bool
}

// Pane is a window on a document and its cards.
type Pane struct {
	Quote      Quote
	OldNumbers bool // Number every removed line, as on the old side.

	doc       *Document
	cards     []Card
	rows      int
	page      int
	cursor    int
	top, left int
}

// Show sets what is drawn, and keeps the view where it was.
func (p *Pane) Show(doc *Document, cards []Card) {
	slices.SortStableFunc(cards, func(a, b Card) int { return a.After - b.After })
	cardRows := 0
	for i := range cards {
		cards[i].start = cards[i].After + cardRows
		cardRows += len(cards[i].Rows)
	}
	p.doc, p.cards = doc, cards
	p.rows = doc.Len() + cardRows
}

// Fit sets how many rows are in view, and keeps the cursor among them.
func (p *Pane) Fit(page int) {
	p.page = page
	p.Move(0)
}

// Rewind goes to the start.
func (p *Pane) Rewind() {
	p.top, p.left = 0, 0
	p.cursor = 0
}

// Scroll moves the view, which takes the cursor along at its edge.
func (p *Pane) Scroll(rows int) {
	p.top = kit.ClampTop(p.top+rows, p.page, p.rows)
	p.cursor = max(min(p.cursor, p.top+p.page-1, p.rows-1), p.top)
}

// Move moves the cursor. A step of more than one row turns the page with it.
func (p *Pane) Move(rows int) {
	p.cursor = max(min(p.cursor+rows, p.rows-1), 0)
	if rows > 1 || rows < -1 {
		p.top += rows
	}
	p.top = kit.Reveal(p.top, p.cursor, p.page, p.rows)
}

// MoveToChange puts the cursor on the next line that was added or removed, if there is one.
func (p *Pane) MoveToChange() {
	for row := p.cursor; row < p.rows; row++ {
		if card, index := p.at(row); card == nil && (p.doc.lines[index].Mark == '+' || p.doc.lines[index].Mark == '-') {
			p.cursor = row
			p.Move(0)
			return
		}
	}
}

// Point puts the cursor on a row of the view.
func (p *Pane) Point(row int) { p.cursor = max(min(p.top+row, p.rows-1), 0) }

// Pan moves sideways, and reports whether there was anywhere to go.
func (p *Pane) Pan(columns int) bool {
	before := p.left
	p.left = max(min(p.left+columns, maxLineBytes), 0)
	return p.left != before
}

// CentreCard shows the first card with as much of the code above it as fits, and puts
// the cursor on it.
func (p *Pane) CentreCard(page int) {
	card := p.cards[0]
	p.top = card.start - max((page-len(card.Rows))*2/3, min(2, page-1))
	p.cursor = card.start
}

// ShowCardEnd scrolls down to the end of the first card.
func (p *Pane) ShowCardEnd() {
	card := p.cards[0]
	p.Scroll(max(card.start+len(card.Rows)-p.page-p.top, 0))
}

// Position words where the view is.
func (p *Pane) Position() string { return kit.Position(p.top, p.page, p.rows) }

// at gives the card in a row, or else the row's index in the document.
func (p *Pane) at(row int) (card *Card, index int) {
	i := sort.Search(len(p.cards), func(i int) bool { return p.cards[i].start > row }) - 1
	if i < 0 {
		return nil, row
	}
	card = &p.cards[i]
	if past := row - card.start - len(card.Rows); past >= 0 {
		return nil, card.After + past
	}
	return card, card.After
}

// CardAtCursor gives the id of the card under the cursor, if it is on one.
func (p *Pane) CardAtCursor() string {
	if card, _ := p.at(p.cursor); card != nil {
		return card.ID
	}
	return ""
}

// LineAtCursor gives the line under the cursor, or the one above the card that it is on.
func (p *Pane) LineAtCursor() (place Place, text string, found bool) {
	card, index := p.at(p.cursor)
	if card != nil {
		index--
	}
	if p.rows == 0 || index < 0 || p.doc.lines[index].Mark == '@' {
		return Place{}, "", false
	}
	l := p.doc.lines[index]
	if l.Mark == '-' {
		return Place{Line: l.Old, OldSide: true}, l.plain(maxLineBytes), true
	}
	return Place{Line: l.New}, l.plain(maxLineBytes), true
}

// LineToEdit is the cursor's line in the file as it is now. With preferAdded it is the
// first added line from there, if one is near.
func (p *Pane) LineToEdit(preferAdded bool) int {
	if p.rows == 0 || p.doc.Len() == 0 {
		return 1
	}
	card, index := p.at(p.cursor)
	if card != nil {
		index = max(index-1, 0)
	}
	for _, l := range p.doc.lines[index:min(index+20, p.doc.Len())] {
		if l.Mark == '+' || l.New > 0 && !preferAdded {
			return l.New
		}
	}
	return p.doc.reach[index]
}

// Uncoloured gives a part that is in view, or on the next page, and has not been lexed.
func (p *Pane) Uncoloured() (part Part, found bool) {
	for row := p.top; row < min(p.top+2*p.page, p.rows) && !found; row++ {
		if card, index := p.at(row); card == nil {
			part, found = p.doc.lines[index].source.unlexed(p.doc.lines[index].New)
		}
	}
	return part, found
}

// View draws the rows in view.
func (p *Pane) View(th *kit.Theme, width int, withCursor bool) (rows []string) {
	for row := p.top; row < min(p.top+p.page, p.rows); row++ {
		var text string
		if card, index := p.at(row); card != nil {
			text = card.Rows[row-card.start]
		} else {
			text = p.drawLine(th, p.doc.lines[index], width)
		}
		if withCursor && row == p.cursor {
			text = th.SelectedRow.Fill(kit.Fit(pointAt(th, text), width))
		}
		rows = append(rows, text)
	}
	if p.doc.Len() == 0 {
		rows = append(rows, kit.Styled(th.Muted, "No lines to show: the file is binary, empty, absent or only renamed.", width)...)
	}
	return rows
}

// pointAt puts the cursor in a row's first cell, unless a digit of a line number is there.
func pointAt(th *kit.Theme, row string) string {
	if bare := ansi.Strip(row); bare != "" && bare[0] >= '0' && bare[0] <= '9' {
		return th.Accent.Render("›") + row
	}
	return th.Accent.Render("›") + ansi.TruncateLeft(row, 1, "")
}

func (p *Pane) drawLine(th *kit.Theme, l line, width int) string {
	// A cell takes at most four bytes of the text that matters here.
	limit := (p.left + width) * 4
	switch l.Mark {
	case '@':
		return th.Border.Render(strings.Repeat(" ", p.doc.digits-1)+"⋯ ") + th.Muted.Render(l.plain(limit))
	case '-':
		return th.RemovedLine.Fill(kit.Fit(p.number(th, l)+th.Bad.Render("- "+p.panned(l.plain(limit))), width))
	case '+':
		return th.AddedLine.Fill(kit.Fit(p.number(th, l)+th.Good.Render("+ ")+p.panned(l.coloured(th, limit)), width))
	}
	return p.number(th, l) + "  " + p.panned(l.coloured(th, limit))
}

func (p *Pane) panned(text string) string {
	if p.left == 0 {
		return text
	}
	return ansi.TruncateLeft(text, p.left, "")
}

func (p *Pane) number(th *kit.Theme, l line) string {
	shown, compared := l.New, l.New
	if p.Quote.OldSide {
		compared = l.Old
	}
	if l.Mark == '-' {
		shown = l.Old
	}
	switch {
	case compared > 0 && compared >= p.Quote.First && compared <= p.Quote.Last:
		return th.Title.Render(fmt.Sprintf("%*d▌", p.doc.digits, shown))
	case l.Mark == '-' && !p.OldNumbers:
		return strings.Repeat(" ", p.doc.digits+1)
	}
	return th.Muted.Render(fmt.Sprintf("%*d ", p.doc.digits, shown))
}
