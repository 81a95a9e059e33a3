package pairconsole

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const panColumns = 8

func (c *Console) keymap() kit.Keymap {
	keys, do := kit.Keys, kit.Just
	decide := func(decision pair.Decision) func() tea.Cmd {
		return do(func() { c.decide(c.selected().ID, decision, "") })
	}
	return kit.Keymap{
		{Keys: keys("up down k j"), Help: "Move, or scroll the code"},
		{Keys: keys("pgup pgdown home end"), Help: "Move by a page, or to either end"},
		{Keys: keys("a"), Help: "Accept the finding", Hint: "accept", Do: decide(pair.Accepted), Blocked: c.needFinding},
		{Keys: keys("x"), Help: "Reject it with a reason; it stays rejected in later pairings", Hint: "reject", Do: do(c.reject), Blocked: c.needFinding},
		{Keys: keys("d"), Help: "Defer it", Hint: "defer", Do: decide(pair.Deferred), Blocked: c.needFinding},
		{Keys: keys("u"), Help: "Undo your last decision", Hint: "undo", Do: do(c.undoDecision)},
		{Keys: keys("m"), Help: "Ask the reviewer about it", Hint: "ask", Do: do(c.ask), Blocked: func() string { return cmp.Or(c.needFinding(), c.needThread()) }},
		{Keys: keys("r"), Help: "Review: start a pairing, or run its next checkpoint", Hint: "review", Pinned: true, Do: c.review, Blocked: c.whyBusy},
		{Keys: keys("e"), Help: "Open the editor at the line", Hint: "edit", Do: c.edit},
		{Keys: keys("y"), Help: "Copy the finding as Markdown; on other tabs, the report", Hint: "copy", Do: c.copy},
		{Keys: keys("w"), Help: "Watch the project, and review when edits settle", Hint: "watch", Do: c.toggleWatch, Blocked: c.whyNotWatch},
		{Keys: keys("f"), Help: "Finish: close the thread and show the report", Hint: "finish", Do: do(c.finish), Blocked: c.needThread},
		{Keys: keys("n"), Help: "Start a new pairing, with another model or scope", Do: c.startAfresh, Blocked: c.whyBusy},
		{Keys: keys("A"), Help: "Allow automatic reviews in Pi, or revoke that", Do: c.allow},
		{Keys: keys("p"), Help: "Pause or resume automatic reviews", Do: c.togglePause},
		{Keys: keys("/"), Help: "Filter findings by file, title, severity or decision", Do: do(func() { c.setTab(findingsTab); c.focus = onFilter })},
		{Keys: keys("["), Help: "Previous tab", Do: do(func() { c.setTab(c.tab - 1) })},
		{Keys: keys("]"), Help: "Next tab", Do: do(func() { c.setTab(c.tab + 1) })},
		{Keys: keys("{"), Help: "Previous file", Do: do(func() { c.stepFile(-1) })},
		{Keys: keys("}"), Help: "Next file", Do: do(func() { c.stepFile(1) })},
		{Keys: keys("tab shift+tab enter"), Help: "Switch between the list and the code", Do: do(func() { c.focus = onCode - c.focus })},
		{Keys: keys("right l"), Help: "Go to the code, then pan along long lines", Do: do(func() { c.pan(panColumns) })},
		{Keys: keys("left h"), Help: "Pan back, then go to the list", Do: do(func() { c.pan(-panColumns) })},
		{Keys: keys(c.ApplyKey), Help: "Send accepted findings to Pi's model; with no Pi here, copy them", Hint: "send", Pinned: true, Do: c.send, Blocked: c.whyNotSend},
		{Keys: keys("?"), Help: "This guide", Hint: "help", Pinned: true, Do: do(func() { c.dialogs.Show(&kit.Pager{Title: "Guide", Lines: c.guide}) })},
		{Keys: keys("esc"), Help: "Cancel a review started here, leave the code, clear the filter, or close", Do: c.escape},
		{Keys: keys("q ctrl+c"), Help: "Close; an automatic review goes on"},
	}
}

func (c *Console) whyNotWatch() string {
	if c.watch == nil && !c.open() {
		return "Watching needs an open pairing; r starts one"
	}
	return ""
}

func (c *Console) stepFile(step int) {
	if c.tab == changesTab {
		c.files.move(step, len(c.changes.Changes))
	} else {
		c.findings.stepFile(step)
	}
}

func (c *Console) pan(columns int) {
	switch {
	case c.focus == onList && columns > 0:
		c.focus = onCode
	case c.code.left == 0 && columns < 0:
		c.focus = onList
	default:
		c.code.left = min(c.code.left+columns, maxLineBytes)
	}
}

func (c *Console) escape() tea.Cmd {
	switch {
	case c.job != nil:
		c.job.doing = "cancelling"
		c.job.cancel()
	case c.focus == onCode:
		c.focus = onList
	case c.filter.Value() != "":
		c.filter = kit.NewInput("", "")
		c.redraw()
	default:
		return kit.RequestClose
	}
	return nil
}

func (c *Console) guide(th *kit.Theme, width int) []string {
	return slices.Concat(kit.Wrap("✓ accepted   ✗ rejected   … deferred   = resolved, the reviewer says\n"+
		"Each quote is checked against the source: verified, moved to other lines, changed since, or not found.\n", width), c.keys.Guide(th, width))
}
