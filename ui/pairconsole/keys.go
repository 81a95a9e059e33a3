package pairconsole

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

// keymap is made afresh for each use, since its hints follow what can be done now. When
// the footer is too narrow, the later hints go first.
func (c *Console) keymap() kit.Keymap {
	return slices.Concat(c.findingKeys(), c.reviewKeys(), c.movingKeys(), c.lastKeys())
}

func (c *Console) findingKeys() kit.Keymap {
	f := c.selected()
	onChanges := c.tab == changesTab
	isWanted := f != nil && card.Wanted(f)
	hasPost := isWanted || !onChanges && slices.ContainsFunc(c.findings.All, card.Wanted)
	needsWork := f != nil && !card.Settled(f) && f.Decision != finding.Fixed
	return kit.Keymap{
		{Keys: kit.Keys("a"), Help: "Accept the finding",
			Hint: kit.When(needsWork && !isWanted, "accept"), Do: c.decider(finding.Accepted), Blocked: c.needReviewersFinding},
		{Keys: kit.Keys("x"), Help: "Reject it with a reason, for later pairings too",
			Hint: kit.When(needsWork, "reject"), Do: kit.Just(c.reject), Blocked: c.needReviewersFinding},
		{Keys: kit.Keys("F"), Help: "Have Codex fix it, or all accepted ones",
			Hint: kit.When(needsWork, "fix"), Do: c.chooseWhatToFix, Blocked: c.whyNotFix},
		{Keys: kit.Keys("c"), Help: "Comment on the line, or edit your comment",
			Hint: c.commentHint(), Do: kit.Just(c.comment), Blocked: c.whyNotComment},
		{Keys: kit.Keys("D"), Help: "Delete your comment", Hint: "delete", Do: kit.Just(c.deleteComment), Blocked: c.needComment},
		{Keys: kit.Keys("v"), Help: "Mark the file as viewed, until it changes",
			Hint: "viewed", Do: c.toggleViewed, Blocked: c.needFile},
		{Keys: kit.Keys("P"), Help: "Post accepted findings and comments on the pull request",
			Hint: kit.When(hasPost, "post"), Do: func() tea.Cmd { return c.afterSaves(c.planPost) }, Blocked: c.whyNotPost},
		{Keys: kit.Keys("d"), Help: "Defer the finding",
			Hint: kit.When(needsWork && !isWanted, "defer"), Do: c.decider(finding.Deferred), Blocked: c.needReviewersFinding},
		{Keys: kit.Keys("H"), Help: "Mark it as fixed by hand", Do: c.decider(finding.Fixed), Blocked: c.needFinding},
		{Keys: kit.Keys("R"), Help: "Reopen it",
			Hint: kit.When(!needsWork, "reopen"), Do: c.decider(finding.Undecided), Blocked: c.needFinding},
		{Keys: kit.Keys("u"), Help: "Undo your last decision",
			Hint: kit.When(!onChanges, "undo"), Do: c.undoDecision, Blocked: c.whyNotUndo},
		{Keys: kit.Keys("U"), Help: "Take the last fix back",
			Hint: kit.When(f != nil && f.Decision == finding.Fixed, "undo fix"), Do: c.undoFix},
		{Keys: kit.Keys("m"), Help: "Ask the reviewer about the finding",
			Hint: "ask", Do: kit.Just(c.ask), Blocked: c.whyNotAsk},
	}
}

func (c *Console) commentHint() string {
	if c.editsComment() {
		return "edit"
	}
	return kit.When(c.tab == changesTab || c.focus == onCode, "comment")
}

func (c *Console) reviewKeys() kit.Keymap {
	return kit.Keymap{
		{Keys: kit.Keys("r"), Help: "Review: start a pairing, or run its next checkpoint",
			Hint: "review", Pinned: !c.running(), Do: c.review, Blocked: c.whyNotReview},
		{Keys: kit.Keys("t"), Help: "Type a note, then run the checkpoint",
			Hint: kit.When(c.state.Unreviewed, "note"), Do: kit.Just(c.noteThenCheckpoint), Blocked: c.needThread},
		{Keys: kit.Keys("n"), Help: "Start a new pairing", Do: c.startAfresh, Blocked: c.whyNotReview},
		{Keys: kit.Keys("s"), Help: "Read another scope's changes, sending nothing",
			Hint: kit.When(c.tab == changesTab && c.focus == onList, "scope"), Do: kit.Just(c.pickWhatToBrowse), Blocked: c.needNoJob},
		{Keys: kit.Keys("o"), Help: "Switch between the latest pairing and the automatic one",
			Do: c.switchPairing, Blocked: c.whyNotSwitch},
		{Keys: kit.Keys("A"), Help: "Allow automatic reviews in Pi, or revoke that", Do: c.allow},
		{Keys: kit.Keys("p"), Help: "Pause or resume automatic reviews", Do: c.togglePause},
	}
}

func (c *Console) movingKeys() kit.Keymap {
	codeIsNear := c.hasList() && c.focus == onList && (c.layout.Width < zoomWidth || c.tab == changesTab)
	enter := kit.Binding{Keys: kit.Keys("tab shift+tab enter"), Help: "Change pane; in History, open the pairing",
		Hint: kit.When(codeIsNear, "code"), Pinned: c.layout.Width < zoomWidth, Do: kit.Just(c.switchPane)}
	if c.onHistory() {
		enter = kit.Binding{Keys: kit.Keys("enter"), Help: enter.Help,
			Hint: "open", Pinned: true, Do: c.openFromHistory, Blocked: c.needNoJob}
	}
	return kit.Keymap{
		{Keys: kit.Keys("up down k j"), Help: "Move"},
		{Keys: kit.Keys("pgup pgdown home end"), Help: "Move further"},
		enter,
		{Keys: kit.Keys("[ ]"), Help: "Previous or next tab", Hint: "tabs", HintKey: "[ ]"},
		{Keys: kit.Keys("["), Do: kit.Just(func() { c.setTab(c.tab - 1) })},
		{Keys: kit.Keys("]"), Do: kit.Just(func() { c.setTab(c.tab + 1) })},
		{Keys: kit.Keys("{ }"), Help: "Previous or next file",
			Hint: kit.When(c.hasList() && c.tab == changesTab, "files"), HintKey: "{ }"},
		{Keys: kit.Keys("{"), Do: kit.Just(func() { c.stepFile(-1) })},
		{Keys: kit.Keys("}"), Do: kit.Just(func() { c.stepFile(1) })},
		{Keys: kit.Keys("left right h l"), Help: "Change pane, or pan"},
		{Keys: kit.Keys("right l"), Do: kit.Just(c.panRight)},
		{Keys: kit.Keys("left h"), Do: kit.Just(c.panLeft)},
	}
}

func (c *Console) lastKeys() kit.Keymap {
	watchHint := "watch"
	if c.watch != nil {
		watchHint = "unwatch"
	}
	return kit.Keymap{
		{Keys: kit.Keys("e"), Help: "Open the editor at the line",
			Hint: kit.When(!c.onComment(), "edit"), Do: c.edit, Blocked: c.whyNotEdit},
		{Keys: kit.Keys("y"), Help: "Copy the finding, or else the report, as Markdown",
			Hint: kit.When(!c.running(), "copy"), Do: c.copy, Blocked: c.whyNotCopy},
		{Keys: kit.Keys("w"), Help: "Watch, and review when edits settle",
			Hint: watchHint, Do: c.toggleWatch, Blocked: c.whyNotWatch},
		{Keys: kit.Keys("f"), Help: "Finish: close the thread and show the report",
			Hint: "finish", Do: kit.Just(c.finish), Blocked: c.needThread},
		{Keys: kit.Keys("/"), Help: "Filter findings by file, text, severity or decision",
			Hint: kit.When(c.selected() != nil, "filter"), Do: kit.Just(c.startFilter)},
		c.escape(),
		{Keys: kit.Keys(c.ApplyKey), Help: "Send accepted findings and comments to Pi; with no Pi, copy them",
			Hint: kit.When(c.selected() != nil, "send"), Pinned: true, Do: func() tea.Cmd { return c.afterSaves(c.send) }, Blocked: c.whyNotSend},
		{Keys: kit.Keys("?"), Help: "Show the guide", Hint: "help", Pinned: true, Do: kit.Just(func() { c.showGuide(c.guide) })},
		{Keys: kit.Keys("q ctrl+c"), Help: "Close; an automatic review goes on"},
		{Keys: kit.Keys("ctrl+z"), Help: "Suspend"},
	}
}

func (c *Console) showGuide(lines func(th *kit.Theme, width int) []string) {
	c.dialogs.Show(&kit.Pager{Title: "Guide", Lines: lines})
}

func (c *Console) guide(th *kit.Theme, width int) []string {
	lines := append(c.keymap().Guide(th, width), "")
	explain := func(sign, text string) { lines = append(lines, kit.Field(th, sign, text, 3, width)...) }
	explain(card.DecisionMark(th, finding.Accepted), "Accepted: "+c.ApplyKey+" sends it. On the Changes tab, viewed.")
	explain(card.DecisionMark(th, finding.Rejected), "Rejected: it stays so if the reviewer raises it again.")
	explain(card.DecisionMark(th, finding.Deferred), "Deferred.")
	explain(card.DecisionMark(th, finding.Fixed), "Fixed: the next checkpoint confirms or reopens it.")
	explain(card.Mark(th, &finding.Finding{Resolved: true}), "Resolved, the reviewer says.")
	explain(card.SavingMark(th), "Being saved.")
	explain(th.Title.Render("▌"), "The quoted lines. Each quote is looked for in the source, and is verified, moved, removed, changed since, or not found.")
	return lines
}
