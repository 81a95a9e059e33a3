package pairconsole

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/internal/card"
)

// keymap is made afresh for each use, since its hints follow what can be done now. When
// the footer is too narrow, the later hints go first.
func (c *Console) keymap() kit.Keymap {
	return slices.Concat(c.findingKeys(), c.reviewKeys(), c.movingKeys(), c.lastKeys())
}

func (c *Console) findingKeys() kit.Keymap {
	keys, do := kit.Keys, kit.Just
	f, onChanges := c.selected(), c.tab == changesTab
	isWanted := f != nil && card.Wanted(f)
	hasPost := isWanted || !onChanges && slices.ContainsFunc(c.findings.All, card.Wanted)
	needsWork := f != nil && !card.Settled(f) && f.Decision != pair.Fixed
	return kit.Keymap{
		{Keys: keys("a"), Help: "Accept the finding", Hint: kit.When(needsWork && !isWanted, "accept"), Do: c.decider(pair.Accepted), Blocked: c.needReviewersFinding},
		{Keys: keys("x"), Help: "Reject it with a reason, for later pairings too", Hint: kit.When(needsWork, "reject"), Do: do(c.reject), Blocked: c.needReviewersFinding},
		{Keys: keys("F"), Help: "Have Codex fix it, or all accepted ones", Hint: kit.When(needsWork, "fix"), Do: c.chooseWhatToFix, Blocked: c.whyNotFix},
		{Keys: keys("c"), Help: "Comment on the line, or edit your comment", Hint: c.commentHint(), Do: do(c.comment), Blocked: c.whyNotComment},
		{Keys: keys("D"), Help: "Delete your comment", Hint: "delete", Do: do(c.deleteComment), Blocked: c.needComment},
		{Keys: keys("v"), Help: "Mark the file as viewed, until it changes", Hint: "viewed", Do: c.toggleViewed, Blocked: c.needFile},
		{Keys: keys("P"), Help: "Post accepted findings and comments on the pull request", Hint: kit.When(hasPost, "post"),
			Do: func() tea.Cmd { return c.afterSaves(c.planPost) }, Blocked: c.whyNotPost},
		{Keys: keys("d"), Help: "Defer the finding", Hint: kit.When(needsWork && !isWanted, "defer"), Do: c.decider(pair.Deferred), Blocked: c.needReviewersFinding},
		{Keys: keys("H"), Help: "Mark it as fixed by hand", Do: c.decider(pair.Fixed), Blocked: c.needFinding},
		{Keys: keys("R"), Help: "Reopen it", Hint: kit.When(!needsWork, "reopen"), Do: c.decider(pair.Undecided), Blocked: c.needFinding},
		{Keys: keys("u"), Help: "Undo your last decision", Hint: kit.When(!onChanges, "undo"), Do: c.undoDecision, Blocked: c.whyNotUndo},
		{Keys: keys("U"), Help: "Take the last fix back", Hint: kit.When(f != nil && f.Decision == pair.Fixed, "undo fix"), Do: c.undoFix},
		{Keys: keys("m"), Help: "Ask the reviewer about the finding", Hint: "ask", Do: do(c.ask), Blocked: func() string { return cmp.Or(c.needReviewersFinding(), c.needThread()) }},
	}
}

func (c *Console) commentHint() string {
	if c.editsComment() {
		return "edit"
	}
	return kit.When(c.tab == changesTab || c.focus == onCode, "comment")
}

func (c *Console) reviewKeys() kit.Keymap {
	keys, do := kit.Keys, kit.Just
	return kit.Keymap{
		{Keys: keys("r"), Help: "Review: start a pairing, or run its next checkpoint", Hint: "review", Pinned: !c.running(), Do: c.review, Blocked: c.whyNotReview},
		{Keys: keys("t"), Help: "Type a note, then run the checkpoint", Hint: kit.When(c.state.Unreviewed, "note"), Do: do(c.noteThenCheckpoint), Blocked: c.needThread},
		{Keys: keys("n"), Help: "Start a new pairing", Do: c.startAfresh, Blocked: c.whyNotReview},
		{Keys: keys("s"), Help: "Read another scope's changes, sending nothing", Hint: kit.When(c.tab == changesTab && c.focus == onList, "scope"), Do: do(c.pickWhatToBrowse), Blocked: c.needNoJob},
		{Keys: keys("o"), Help: "Switch between the latest pairing and the automatic one", Do: c.switchPairing, Blocked: c.whyNotSwitch},
		{Keys: keys("A"), Help: "Allow automatic reviews in Pi, or revoke that", Do: c.allow},
		{Keys: keys("p"), Help: "Pause or resume automatic reviews", Do: c.togglePause},
	}
}

func (c *Console) movingKeys() kit.Keymap {
	keys, do := kit.Keys, kit.Just
	codeIsNear := c.hasList() && c.focus == onList && (c.layout.Width < zoomWidth || c.tab == changesTab)
	enter := kit.Binding{Keys: keys("tab shift+tab enter"), Help: "Change pane; in History, open the pairing",
		Hint: kit.When(codeIsNear, "code"), Pinned: c.layout.Width < zoomWidth, Do: do(c.switchPane)}
	if c.onHistory() {
		enter = kit.Binding{Keys: keys("enter"), Help: enter.Help, Hint: "open", Pinned: true, Do: c.openFromHistory, Blocked: c.needNoJob}
	}
	return kit.Keymap{
		{Keys: keys("up down k j"), Help: "Move"},
		{Keys: keys("pgup pgdown home end"), Help: "Move further"},
		enter,
		{Keys: keys("[ ]"), Help: "Previous or next tab", Hint: "tabs", HintKey: "[ ]"},
		{Keys: keys("["), Do: do(func() { c.setTab(c.tab - 1) })},
		{Keys: keys("]"), Do: do(func() { c.setTab(c.tab + 1) })},
		{Keys: keys("{ }"), Help: "Previous or next file", Hint: kit.When(c.hasList() && c.tab == changesTab, "files"), HintKey: "{ }"},
		{Keys: keys("{"), Do: do(func() { c.stepFile(-1) })},
		{Keys: keys("}"), Do: do(func() { c.stepFile(1) })},
		{Keys: keys("left right h l"), Help: "Change pane, or pan"},
		{Keys: keys("right l"), Do: do(c.panRight)},
		{Keys: keys("left h"), Do: do(c.panLeft)},
	}
}

func (c *Console) lastKeys() kit.Keymap {
	keys, do := kit.Keys, kit.Just
	watchHint := "watch"
	if c.watch != nil {
		watchHint = "unwatch"
	}
	return kit.Keymap{
		{Keys: keys("e"), Help: "Open the editor at the line", Hint: kit.When(!c.onComment(), "edit"), Do: c.edit, Blocked: c.whyNotEdit},
		{Keys: keys("y"), Help: "Copy the finding, or else the report, as Markdown", Hint: kit.When(!c.running(), "copy"), Do: c.copy, Blocked: c.whyNotCopy},
		{Keys: keys("w"), Help: "Watch, and review when edits settle", Hint: watchHint, Do: c.toggleWatch, Blocked: c.whyNotWatch},
		{Keys: keys("f"), Help: "Finish: close the thread and show the report", Hint: "finish", Do: do(c.finish), Blocked: c.needThread},
		{Keys: keys("/"), Help: "Filter findings by file, text, severity or decision", Hint: kit.When(c.selected() != nil, "filter"), Do: do(c.startFilter)},
		c.escape(),
		{Keys: keys(c.ApplyKey), Help: "Send accepted findings and comments to Pi; with no Pi, copy them", Hint: kit.When(c.selected() != nil, "send"), Pinned: true,
			Do: func() tea.Cmd { return c.afterSaves(c.send) }, Blocked: c.whyNotSend},
		{Keys: keys("?"), Help: "Show the guide", Hint: "help", Pinned: true, Do: do(func() { c.showGuide(c.guide) })},
		{Keys: keys("q ctrl+c"), Help: "Close; an automatic review goes on"},
		{Keys: keys("ctrl+z"), Help: "Suspend"},
	}
}

func (c *Console) showGuide(lines func(th *kit.Theme, width int) []string) {
	c.dialogs.Show(&kit.Pager{Title: "Guide", Lines: lines})
}

func (c *Console) guide(th *kit.Theme, width int) []string {
	lines := append(c.keymap().Guide(th, width), "")
	explain := func(sign, text string) { lines = append(lines, kit.Field(th, sign, text, 3, width)...) }
	explain(card.DecisionMark(th, pair.Accepted), "Accepted: "+c.ApplyKey+" sends it. On the Changes tab, viewed.")
	explain(card.DecisionMark(th, pair.Rejected), "Rejected: it stays so if the reviewer raises it again.")
	explain(card.DecisionMark(th, pair.Deferred), "Deferred.")
	explain(card.DecisionMark(th, pair.Fixed), "Fixed: the next checkpoint confirms or reopens it.")
	explain(card.Mark(th, &pair.Finding{Resolved: true}), "Resolved, the reviewer says.")
	explain(card.SavingMark(th), "Being saved.")
	explain(th.Title.Render("▌"), "The quoted lines. Each quote is looked for in the source, and is verified, moved, removed, changed since, or not found.")
	return lines
}
