package pairconsole

import (
	"fmt"
	"slices"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/pairconsole/lists"
)

// findingsPanes is the Findings tab: the findings and comments, and the selected one in its file.
type findingsPanes struct {
	env    *flow.Env
	items  lists.Findings
	filter kit.Input
	shelf  *codepane.Shelf
	pane   *codepane.Pane
	room   codepane.Room
	framed framing
}

// framing is what the selected card was last brought into view for.
type framing struct {
	width  int
	line   int
	foldTo int
}

func (t *findingsPanes) code() *codepane.Pane { return t.pane }

func (t *findingsPanes) count() int { return len(t.items.Shown) }

func (t *findingsPanes) move(rows int) { t.items.Move(rows) }

func (t *findingsPanes) click(row int) { t.items.Click(row) }

func (t *findingsPanes) stepFile(step int) { t.items.StepFile(step) }

func (t *findingsPanes) listWidth(screen int) int { return min(max(screen*32/100, 26), 52) }

func (t *findingsPanes) selected(focus) *finding.Finding { return t.items.Selected() }

func (t *findingsPanes) inOrder() []*finding.Finding { return t.items.Shown }

func (t *findingsPanes) goTo(f *finding.Finding) { t.items.Select(f.ID) }

func (t *findingsPanes) settle(room codepane.Room, focus focus) {
	t.room = room
	t.items.Reveal(room.Height)
	f := t.items.Selected()
	framed := framing{width: room.Width, line: f.LineEnd}
	if focus == onList && len(f.Replies) == 0 {
		framed.foldTo = room.Height
	}
	if framed != t.framed {
		t.pane.Redraw()
	}
	isNew := t.pane.Show(codepane.Subject{Path: f.File, Finding: f.ID}, room, func(shown *diffview.File) {
		shown.Whole = true
		shown.Quote = card.Quote(f)
		shown.Cards = []diffview.Card{card.Of(f, t.shelf.Source(f.File), framed.foldTo)}
	})
	// While the list has the focus, the user is not reading the code further on.
	if isNew || framed != t.framed && (framed.foldTo > 0 || t.pane.View.Cursor().Card() == f.ID && len(f.Replies) == 0) {
		t.pane.View.ShowCard(f.ID)
	}
	t.framed = framed
}

func (t *findingsPanes) list(width int) kit.Pane {
	rows := t.room.Height
	pane := kit.Pane{Title: "Findings", Note: t.items.Position(rows)}
	pane.Lines = t.withSummary(t.items.Lines(t.room.Theme, t.env.Saves.Changing, width, rows), width)
	if t.filter.Value() != "" {
		pane.Title += fmt.Sprintf(" /%s (%d/%d)", t.filter.Value(), len(t.items.Shown), len(t.items.All))
	}
	return pane
}

func (t *findingsPanes) title(alone bool) (about, position string) {
	if !alone {
		return "", ""
	}
	return "", fmt.Sprint("finding ", slices.Index(t.items.Shown, t.items.Selected())+1, " of ", t.count())
}

// withSummary puts the reviewer's summary at the foot of the list, if there is room for it.
func (t *findingsPanes) withSummary(lines []string, width int) []string {
	th := t.room.Theme
	p := t.env.State.Pairing
	room := t.room.Height - len(lines) - 1
	if p == nil || p.Summary == "" || p.Status != journal.Completed || len(p.Summary) > room*width {
		return lines
	}
	foot := []string{th.Bold.Render("Summary")}
	for _, line := range kit.Markdown(th, p.Summary, width, nil) {
		foot = append(foot, th.Muted.Fill(line))
	}
	if len(foot) >= room {
		return lines
	}
	return slices.Concat(lines, make([]string, room-len(foot)), foot)
}
