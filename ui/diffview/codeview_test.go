package diffview

import (
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"pairhelm/session/git"
	"pairhelm/ui/kit"
)

func sample(cards func(*Document) []Card) *Pane {
	change := git.Change{Patch: "diff --git a/a.go b/a.go\n@@ -2,4 +2,3 @@\n two\n-check\n-old\n+new\n four\n"}
	doc := Whole(change.Lines(), NewSource("a.go", "one\r\ntwo\nnew\nfour\nfive\n"))
	p := &Pane{}
	p.Show(doc, cards(doc))
	p.Fit(20)
	return p
}

func drawn(p *Pane) string {
	rows := p.View(&kit.Theme{}, 20, true)
	for i, row := range rows {
		rows[i] = strings.Join(strings.Fields(row), " ")
	}
	return strings.Join(rows, "|")
}

func TestCardsFollowTheirLinesOnEitherSide(t *testing.T) {
	p := sample(func(doc *Document) []Card {
		return []Card{
			{ID: "new", After: doc.Through(Place{Line: 3}), Rows: []string{"(new)"}},
			{ID: "old", After: doc.Through(Place{Line: 3, OldSide: true}), Rows: []string{"(old)"}},
		}
	})
	p.Quote = Quote{First: 3, Last: 3, OldSide: true}
	if got := drawn(p); got != "› 1 one|2 two|3▌- check|(old)|- old|3 + new|(new)|4 four|5 five" {
		t.Errorf("got %s", got)
	}
	for row, want := range []Place{{Line: 1}, {Line: 2}, {Line: 3, OldSide: true}, {Line: 3, OldSide: true}, {Line: 4, OldSide: true}, {Line: 3}, {Line: 3}} {
		p.Point(row)
		if got, _, _ := p.LineAtCursor(); got != want || (p.CardAtCursor() != "") != (row == 3 || row == 6) {
			t.Errorf("row %d is %v, on the card %q", row, got, p.CardAtCursor())
		}
	}
}

func TestTheCursorAndTheViewKeepEachOtherCompany(t *testing.T) {
	p := sample(func(*Document) []Card { return nil })
	p.Fit(2)
	p.MoveToChange()
	if got := drawn(p); got != "2 two|› - check" || p.LineToEdit(false) != 3 {
		t.Errorf("at the first change: %s, and the editor goes to %d", got, p.LineToEdit(false))
	}
	p.Scroll(99)
	if got := drawn(p); got != "› 4 four|5 five" || p.Position() != "6–7 of 7" {
		t.Errorf("at the end: %s, %s", got, p.Position())
	}
}

func TestALongFileIsColouredOnlyWhereItIsSeen(t *testing.T) {
	source := NewSource("a.go", strings.Repeat("func f() {\n\treturn\n}\n\n", 1000))
	p, th := &Pane{}, kit.NewTheme(kit.PaletteNamed("dark"), termenv.TrueColor)
	p.Show(Whole(nil, source), nil)
	p.Fit(10)
	p.Move(4000)
	lexed := 0
	for part, found := p.Uncoloured(); found; part, found = p.Uncoloured() {
		part.Lex()()
		lexed++
	}
	if view := strings.Join(p.View(th, 40, false), "\n"); lexed != 1 || !strings.Contains(view, th.Keyword.Render("return")) {
		t.Errorf("after %d parts: %q", lexed, view)
	}
}
