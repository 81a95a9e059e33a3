package pairconsole

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// keymap is made afresh for each use, since its hints follow what can be done now.
func (c *Console) keymap() kit.Keymap {
	keys, do, when := kit.Keys, kit.Just, kit.When
	return kit.Keymap{
		{Keys: keys("up down k j"), Help: "Move, or scroll the code"},
		{Keys: keys("pgup pgdown home end"), Help: "Move by a page, or to either end"},
		{Keys: keys("a"), Help: "Accept the finding", Hint: "accept", Do: c.decider(pair.Accepted), Blocked: c.needFinding},
		{Keys: keys("x"), Help: "Reject it with a reason; it stays rejected in later pairings", Hint: "reject", Do: do(c.reject), Blocked: c.needFinding},
		{Keys: keys("d"), Help: "Defer it", Hint: "defer", Do: c.decider(pair.Deferred), Blocked: c.needFinding},
		{Keys: keys("u"), Help: "Undo your last decision", Hint: "undo", Do: c.undoDecision, Blocked: c.whyNotUndo},
		{Keys: keys("m"), Help: "Ask the reviewer about it", Hint: "ask", Do: do(c.ask), Blocked: func() string { return cmp.Or(c.needFinding(), c.needThread()) }},
		{Keys: keys("r"), Help: "Review: start a pairing, or run its next checkpoint", Hint: "review", Pinned: !c.running(), Do: c.review, Blocked: c.whyBusy},
		{Keys: keys("tab shift+tab enter"), Help: "Switch between the list and the code", Hint: when(c.hasList() && c.focus == onList && (c.layout.Width < zoomWidth || c.tab == changesTab), "code"), Pinned: !c.wide(),
			Do: do(c.switchPane)},
		{Keys: keys("["), Help: "Previous tab", Hint: "tabs", HintKey: "[ ]", Do: do(func() { c.setTab(c.tab - 1) })},
		{Keys: keys("]"), Help: "Next tab", Do: do(func() { c.setTab(c.tab + 1) })},
		{Keys: keys("{"), Help: "Previous file", Hint: when(c.hasList() && c.tab == changesTab, "files"), HintKey: "{ }", Do: do(func() { c.stepFile(-1) })},
		{Keys: keys("}"), Help: "Next file", Do: do(func() { c.stepFile(1) })},
		{Keys: keys("e"), Help: "Open the editor at the line", Hint: "edit", Do: c.edit, Blocked: c.whyNotEdit},
		{Keys: keys("y"), Help: "Copy the finding as Markdown; on other tabs, the report", Hint: when(!c.running(), "copy"), Do: c.copy, Blocked: c.whyNotCopy},
		{Keys: keys("w"), Help: "Watch the project, and review when edits settle", Hint: when(c.watch == nil, "watch") + when(c.watch != nil, "unwatch"), Do: c.toggleWatch, Blocked: c.whyNotWatch},
		{Keys: keys("f"), Help: "Finish: close the thread and show the report", Hint: "finish", Do: do(c.finish), Blocked: c.needThread},
		{Keys: keys("n"), Help: "Start a new pairing, with another model or scope", Do: c.startAfresh, Blocked: c.whyBusy},
		{Keys: keys("o"), Help: "Switch between the latest pairing and that of automatic reviews", Do: c.switchPairing, Blocked: c.whyNotSwitch},
		{Keys: keys("A"), Help: "Allow automatic reviews in Pi, or revoke that", Do: c.allow},
		{Keys: keys("p"), Help: "Pause or resume automatic reviews", Do: c.togglePause},
		{Keys: keys("/"), Help: "Filter findings by file, text, severity or decision", Hint: when(c.selected() != nil, "filter"), Do: do(c.startFilter)},
		{Keys: keys("right l"), Help: "Go to the code, then pan along long lines", Do: do(c.panRight)},
		{Keys: keys("left h"), Help: "Pan back, then go to the list", Do: do(c.panLeft)},
		c.escape(),
		{Keys: keys(c.ApplyKey), Help: "Send accepted findings to Pi's model; with no Pi here, copy them", Hint: when(c.selected() != nil, "send"), Pinned: true, Do: func() tea.Cmd { return c.afterSaves(c.send) }, Blocked: c.whyNotSend},
		{Keys: keys("?"), Help: "Show the guide", Hint: "help", Pinned: true, Do: do(func() { c.dialogs.Show(&kit.Pager{Title: "Guide", Lines: c.guide}) })},
		{Keys: keys("q ctrl+c"), Help: "Close; an automatic review goes on"},
	}
}

func (c *Console) guide(th *kit.Theme, width int) (lines []string) {
	for _, row := range [][2]string{
		{decisionMark(th, pair.Accepted), "Accepted: " + c.ApplyKey + " sends it."},
		{decisionMark(th, pair.Rejected), "Rejected: it stays so if the reviewer raises it again."},
		{decisionMark(th, pair.Deferred), "Deferred."},
		{mark(th, &pair.Finding{Resolved: true}), "Resolved, the reviewer says."},
		{th.Title.Render("▌"), "The quoted lines. Each quote is looked for in the source, and is verified, moved, changed since, or not found."},
	} {
		lines = append(lines, kit.Field(th, row[0], row[1], 3, width)...)
	}
	return slices.Concat(lines, []string{""}, c.keymap().Guide(th, width))
}
