package pairconsole

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const (
	ageColumn     = 15
	outcomeColumn = 22
)

func (c *Console) onHistory() bool { return c.tab == historyTab && len(c.history) > 0 }

// openFromHistory shows the pairing under the cursor.
func (c *Console) openFromHistory() tea.Cmd {
	c.choose(choice{pairing: c.history[c.historyList.cursor].ID})
	c.opening = true
	return c.reloadAfterChange()
}

// highElsewhere counts the open high findings of the pairings that the header does not
// speak of otherwise.
func (s *state) highElsewhere() (count int) {
	for _, listing := range s.history {
		if !s.shows(listing.ID) && (s.automatic == nil || listing.ID != s.automatic.ID) {
			count += listing.OpenHigh
		}
	}
	return count
}

func (s *state) shows(id string) bool { return s.pairing != nil && s.pairing.ID == id }

// followPairing keeps the cursor on its pairing as the order changes.
func (s *scroller) followPairing(before, after []pair.Listing) {
	if s.cursor > 0 && s.cursor < len(before) {
		s.cursor = max(slices.IndexFunc(after, func(l pair.Listing) bool { return l.ID == before[s.cursor].ID }), 0)
	}
}

func (c *Console) historyPane() kit.Pane {
	width, rows := c.layout.Inner(), c.layout.BodyRows
	pane := kit.Pane{Title: "History", Note: kit.Position(c.historyList.top, rows, len(c.history)), Width: width, Focused: true}
	for i, listing := range kit.Window(c.history, c.historyList.top, rows) {
		line := historyLine(c.theme, listing, c.shows(listing.ID), width-2)
		pane.Lines = append(pane.Lines, kit.Row(c.theme, line, width, c.historyList.top+i == c.historyList.cursor))
	}
	return pane
}

func historyLine(th *kit.Theme, l pair.Listing, shown bool, width int) string {
	sign := "  "
	if shown {
		sign = th.Accent.Render("● ")
	}
	start := sign + kit.Fit(kit.Ago(l.At), ageColumn) + kit.Fit(historyOutcome(th, l), outcomeColumn) + kit.Line(l.Scope)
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

func historyOutcome(th *kit.Theme, l pair.Listing) string {
	open := fmt.Sprint(l.Open, " open")
	switch {
	case l.Status == pair.Active:
		return th.Title.Render("reviewing")
	case l.Outcome == pair.OutcomeNotReviewed:
		return th.Bad.Render("not reviewed" + kit.When(l.Open > 0, ", "+open))
	case l.OpenHigh > 0:
		return th.Bad.Render(fmt.Sprintf("%s, %d high", open, l.OpenHigh))
	case l.Open > 0:
		return th.Warn.Render(open)
	}
	return th.Good.Render(kit.Line(l.Outcome))
}
