package lists

import (
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/report"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/state"
)

const (
	ageColumn     = 15
	outcomeColumn = 22
)

// History is the cursor of the pairings.
type History struct{ Cursor }

// Follow keeps the cursor on its pairing as the order changes. At the top it stays at the top.
func (l *History) Follow(before, after []report.Listing) {
	if l.Index == 0 || l.Index >= len(before) {
		return
	}
	id := before[l.Index].ID
	l.Index = max(slices.IndexFunc(after, func(listing report.Listing) bool { return listing.ID == id }), 0)
}

// Pane draws the pairings in view.
func (l *History) Pane(th *kit.Theme, project *state.Project, width, page int) kit.Pane {
	pane := kit.Pane{Title: "History", Note: kit.Position(l.Top, page, len(project.History)), Width: width, Focused: true}
	for i, listing := range kit.Window(project.History, l.Top, page) {
		line := historyLine(th, listing, project.Shows(listing.ID), width-2)
		pane.Lines = append(pane.Lines, kit.Row(th, line, width, l.Top+i == l.Index))
	}
	return pane
}

func historyLine(th *kit.Theme, l report.Listing, shown bool, width int) string {
	sign := "  "
	if shown {
		sign = th.Accent.Render("● ")
	}
	start := sign + kit.Fit(kit.Ago(l.At), ageColumn) + kit.Fit(historyOutcome(th, l), outcomeColumn)
	if l.Branch != "" {
		start += th.Accent.Render(kit.Line(l.Branch)) + " · "
	}
	start += kit.Line(l.Scope)
	var about []string
	if l.Automatic {
		about = append(about, "automatic")
	}
	if l.Closed {
		about = append(about, "finished")
	}
	about = append(about, l.Model+" "+l.Effort, l.ID)
	for kit.Width(start)+2+kit.Width(strings.Join(about, " · ")) > width && len(about) > 0 {
		about = about[:len(about)-1]
	}
	return kit.Spread(start, th.Muted.Render(kit.Line(strings.Join(about, " · "))), width)
}

func historyOutcome(th *kit.Theme, l report.Listing) string {
	open := fmt.Sprint(l.Open, " open")
	switch {
	case l.Status == journal.Active:
		return th.Title.Render("reviewing")
	case l.Outcome == report.NotReviewed:
		return th.Bad.Render("not reviewed" + kit.When(l.Open > 0, ", "+open))
	case l.OpenHigh > 0:
		return th.Bad.Render(fmt.Sprintf("%s, %d high", open, l.OpenHigh))
	case l.Open > 0:
		return th.Warn.Render(open)
	}
	return th.Good.Render(kit.Line(l.Outcome))
}
