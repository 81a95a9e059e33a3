package pairconsole

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/pairconsole/tasks"
)

// keys is the table of the screen's keys: it gives each flow what is selected.
type keys struct {
	env      *flow.Env
	flows    *flows
	body     *body
	applyKey string
}

// all is made afresh for each use, since its hints follow what can be done now. When
// the footer is too narrow, the later hints go first.
func (k keys) all() kit.Keymap {
	return slices.Concat(k.findingKeys(), k.reviewKeys(), k.movingKeys(), k.lastKeys())
}

func (k keys) findingKeys() kit.Keymap {
	f := k.body.selected()
	id := ""
	if f != nil {
		id = f.ID
	}
	onChanges := k.body.tab == changesTab
	isWanted := f != nil && card.Wanted(f)
	hasPost := isWanted || !onChanges && slices.ContainsFunc(k.body.findings.All, card.Wanted)
	needsWork := f != nil && !card.Settled(f) && f.Decision != finding.Fixed
	return kit.Keymap{
		{Keys: kit.Keys("a"), Help: "Accept the finding",
			Hint: kit.When(needsWork && !isWanted, "accept"), Do: k.decider(finding.Accepted), Blocked: k.needReviewersFinding},
		{Keys: kit.Keys("x"), Help: "Reject it with a reason, for later pairings too",
			Hint: kit.When(needsWork, "reject"), Do: kit.Just(func() { k.flows.triage.Reject(*f, func() {}) }), Blocked: k.needReviewersFinding},
		{Keys: kit.Keys("F"), Help: "Have Codex fix it, or all accepted ones",
			Hint: kit.When(needsWork, "fix"), Do: func() tea.Cmd { return k.flows.fix.Start(id) }, Blocked: func() string { return k.flows.fix.WhyNot(id) }},
		{Keys: kit.Keys("c"), Help: "Comment on the line, or edit your comment",
			Hint: k.commentHint(), Do: kit.Just(k.comment), Blocked: k.whyNotComment},
		{Keys: kit.Keys("D"), Help: "Delete your comment", Hint: "delete", Do: kit.Just(func() { k.flows.comments.Delete(*f) }), Blocked: k.needComment},
		{Keys: kit.Keys("v"), Help: "Mark the file as viewed, until it changes",
			Hint: "viewed", Do: func() tea.Cmd { return k.flows.triage.ToggleViewed(k.body.code.Path()) }, Blocked: k.needFile},
		{Keys: kit.Keys("P"), Help: "Post accepted findings and comments on the pull request",
			Hint: kit.When(hasPost, "post"), Do: k.flows.post.Start, Blocked: k.flows.post.WhyNot},
		{Keys: kit.Keys("d"), Help: "Defer the finding",
			Hint: kit.When(needsWork && !isWanted, "defer"), Do: k.decider(finding.Deferred), Blocked: k.needReviewersFinding},
		{Keys: kit.Keys("H"), Help: "Mark it as fixed by hand", Do: k.decider(finding.Fixed), Blocked: k.needFinding},
		{Keys: kit.Keys("R"), Help: "Reopen it",
			Hint: kit.When(!needsWork, "reopen"), Do: k.decider(finding.Undecided), Blocked: k.needFinding},
		{Keys: kit.Keys("u"), Help: "Undo your last decision",
			Hint: kit.When(!onChanges, "undo"), Do: k.flows.triage.Undo, Blocked: k.flows.triage.WhyNotUndo},
		{Keys: kit.Keys("U"), Help: "Take the last fix back",
			Hint: kit.When(f != nil && f.Decision == finding.Fixed, "undo fix"), Do: k.flows.fix.Undo},
		{Keys: kit.Keys("m"), Help: "Ask the reviewer about the finding",
			Hint: "ask", Do: kit.Just(func() { k.flows.ask.About(*f) }), Blocked: k.whyNotAsk},
	}
}

func (k keys) commentHint() string {
	if k.editsComment() {
		return "edit"
	}
	return kit.When(k.body.tab == changesTab || k.body.focus == onCode, "comment")
}

func (k keys) reviewKeys() kit.Keymap {
	return kit.Keymap{
		{Keys: kit.Keys("r"), Help: "Review: start a pairing, or run its next checkpoint",
			Hint: "review", Pinned: !k.env.Jobs.ReviewerAtWork(), Do: k.flows.review.Next, Blocked: k.env.NeedTurn},
		{Keys: kit.Keys("t"), Help: "Type a note, then run the checkpoint",
			Hint: kit.When(k.env.State.Unreviewed, "note"), Do: kit.Just(k.flows.review.NoteThenCheckpoint), Blocked: k.env.NeedThread},
		{Keys: kit.Keys("n"), Help: "Start a new pairing", Do: k.flows.review.StartAfresh, Blocked: k.env.NeedTurn},
		{Keys: kit.Keys("s"), Help: "Read another scope's changes, sending nothing",
			Hint: kit.When(k.body.tab == changesTab && k.body.focus == onList, "scope"), Do: kit.Just(k.flows.history.PickScope), Blocked: k.env.Jobs.NeedNone},
		{Keys: kit.Keys("A"), Help: "Allow automatic reviews in Pi, or revoke that", Do: k.flows.standing.Toggle},
		{Keys: kit.Keys("p"), Help: "Pause or resume automatic reviews", Do: k.flows.standing.TogglePause},
	}
}

func (k keys) movingKeys() kit.Keymap {
	codeIsNear := k.body.hasList() && k.body.focus == onList && (k.body.layout.Width < zoomWidth || k.body.tab == changesTab)
	enter := kit.Binding{Keys: kit.Keys("tab shift+tab enter"), Help: "Change pane; in History, open the pairing",
		Hint: kit.When(codeIsNear, "code"), Pinned: k.body.layout.Width < zoomWidth, Do: kit.Just(k.body.switchPane)}
	if k.body.onHistory() {
		enter = kit.Binding{Keys: kit.Keys("enter"), Help: enter.Help,
			Hint: "open", Pinned: true, Do: k.openFromHistory, Blocked: k.env.Jobs.NeedNone}
	}
	return kit.Keymap{
		{Keys: kit.Keys("up down k j"), Help: "Move"},
		{Keys: kit.Keys("pgup pgdown home end"), Help: "Move further"},
		enter,
		{Keys: kit.Keys("[ ]"), Help: "Previous or next tab", Hint: "tabs", HintKey: "[ ]"},
		{Keys: kit.Keys("["), Do: kit.Just(func() { k.body.setTab(k.body.tab - 1) })},
		{Keys: kit.Keys("]"), Do: kit.Just(func() { k.body.setTab(k.body.tab + 1) })},
		{Keys: kit.Keys("{ }"), Help: "Previous or next file",
			Hint: kit.When(k.body.hasList() && k.body.tab == changesTab, "files"), HintKey: "{ }"},
		{Keys: kit.Keys("{"), Do: kit.Just(func() { k.body.stepFile(-1) })},
		{Keys: kit.Keys("}"), Do: kit.Just(func() { k.body.stepFile(1) })},
		{Keys: kit.Keys("left right h l"), Help: "Change pane, or pan"},
		{Keys: kit.Keys("right l"), Do: kit.Just(k.body.panRight)},
		{Keys: kit.Keys("left h"), Do: kit.Just(k.body.panLeft)},
	}
}

func (k keys) lastKeys() kit.Keymap {
	watchHint := "watch"
	if k.flows.watch.On() {
		watchHint = "unwatch"
	}
	return kit.Keymap{
		{Keys: kit.Keys("e"), Help: "Open the editor at the line",
			Hint: kit.When(!k.body.onComment(), "edit"), Do: k.edit, Blocked: func() string { return k.flows.edit.WhyNot(kit.When(k.body.hasList(), k.body.code.Path())) }},
		{Keys: kit.Keys("y"), Help: "Copy the finding, or else the report, as Markdown",
			Hint: kit.When(!k.env.Jobs.ReviewerAtWork(), "copy"), Do: k.copy, Blocked: k.whyNotCopy},
		{Keys: kit.Keys("w"), Help: "Watch, and review when edits settle",
			Hint: watchHint, Do: k.flows.watch.Toggle, Blocked: k.flows.watch.WhyNot},
		{Keys: kit.Keys("f"), Help: "Finish: close the thread and show the report",
			Hint: "finish", Do: kit.Just(k.flows.review.Finish), Blocked: k.env.NeedThread},
		{Keys: kit.Keys("/"), Help: "Filter findings by file, text, severity or decision",
			Hint: kit.When(k.body.selected() != nil, "filter"), Do: kit.Just(k.body.startFilter)},
		k.escape(),
		{Keys: kit.Keys(k.applyKey), Help: "Send accepted findings and comments to Pi; with no Pi, copy them",
			Hint: kit.When(k.body.selected() != nil, "send"), Pinned: true, Do: k.flows.send.Start, Blocked: k.flows.send.WhyNot},
		{Keys: kit.Keys("?"), Help: "Show the guide", Hint: "help", Pinned: true, Do: kit.Just(func() { k.env.Dialogs.Show(&kit.Pager{Title: "Guide", Lines: k.guide}) })},
		{Keys: kit.Keys("q ctrl+c"), Help: "Close; an automatic review goes on"},
		{Keys: kit.Keys("ctrl+z"), Help: "Suspend"},
	}
}

func (k keys) guide(th *kit.Theme, width int) []string {
	lines := append(k.all().Guide(th, width), "")
	explain := func(sign, text string) { lines = append(lines, kit.Field(th, sign, text, 3, width)...) }
	explain(card.DecisionMark(th, finding.Accepted), "Accepted: "+k.applyKey+" sends it. On the Changes tab, viewed.")
	explain(card.DecisionMark(th, finding.Rejected), "Rejected: it stays so if the reviewer raises it again.")
	explain(card.DecisionMark(th, finding.Deferred), "Deferred.")
	explain(card.DecisionMark(th, finding.Fixed), "Fixed: the next checkpoint confirms or reopens it.")
	explain(card.Mark(th, &finding.Finding{Resolved: true}), "Resolved, the reviewer says.")
	explain(card.SavingMark(th), "Being saved.")
	explain(th.Title.Render("▌"), "The quoted lines. Each quote is looked for in the source, and is verified, moved, removed, changed since, or not found.")
	return lines
}

func (k keys) needFinding() string {
	return kit.When(k.body.selected() == nil, "Select a finding first, on the Findings tab")
}

// needReviewersFinding is for what makes no sense on the user's own comment.
func (k keys) needReviewersFinding() string {
	if k.body.onComment() {
		return "This is your own comment: c edits it, and D deletes it"
	}
	return k.needFinding()
}

func (k keys) needComment() string {
	return kit.When(!k.body.onComment(), "Select one of your comments first")
}

func (k keys) needFile() string {
	return kit.When(k.body.tab != changesTab || !k.body.hasList(), "Select a file first, on the Changes tab")
}

// editsComment reports whether c is about the selected comment, and not a line beside it.
func (k keys) editsComment() bool {
	return k.body.onComment() && (k.body.focus != onCode || k.body.code.CardAtCursor() != "")
}

func (k keys) whyNotComment() string {
	_, _, onLine := k.body.code.LineAtCursor()
	switch {
	case k.editsComment():
		return ""
	case !k.body.hasList():
		return "A comment goes on a line of the Changes tab"
	case k.body.tab == changesTab && k.body.focus == onList:
		return ""
	case !onLine:
		return "Move the cursor to a line of code first"
	}
	return ""
}

// escape is the next step back. Cancelling comes last but one, so that stepping back
// never loses a review.
func (k keys) escape() kit.Binding {
	b := kit.Binding{Keys: kit.Keys("esc"), Help: "Leave the code, clear the filter, cancel, or close", Pinned: true}
	switch {
	case k.body.focus == onCode:
		b.Hint = "back"
		b.Do = kit.Just(k.body.switchPane)
	case k.body.filter.Value() != "":
		b.Hint = "clear"
		b.Do = kit.Just(func() { k.body.typeKey(kit.KeyNamed("esc")) })
	case k.env.Jobs.Current != nil:
		b.Hint = "cancel"
		b.Do = kit.Just(k.env.Jobs.Current.Stop)
	default:
		b.Hint = "close"
		b.Pinned = false
		b.Do = func() tea.Cmd { return kit.RequestClose }
	}
	return b
}

func (k keys) whyNotAsk() string { return cmp.Or(k.needReviewersFinding(), k.env.NeedThread()) }

// decider is the action of a key that labels the selected finding.
func (k keys) decider(decision finding.Decision) func() tea.Cmd {
	return func() tea.Cmd { return k.flows.triage.Decide(k.body.selected().ID, decision, "") }
}

// comment edits the selected comment, or adds one at the cursor.
func (k keys) comment() {
	if k.editsComment() {
		k.flows.comments.Edit(*k.body.selected())
		return
	}
	if k.body.tab == changesTab && k.body.focus == onList {
		// No cursor was in sight, so it is shown on the line that gets the comment.
		k.body.focus = onCode
		k.body.code.MoveToChange()
	}
	place, code, found := k.body.code.LineAtCursor()
	if !found {
		k.env.Status.Say(kit.Warning, "There is no line here to comment on")
		return
	}
	k.flows.comments.Add(view.Comment{File: k.body.code.Path(), Line: place.Line, OldSide: place.OldSide}, code)
}

func (k keys) edit() tea.Cmd {
	line := k.body.code.LineToEdit(k.body.focus == onList)
	if f := k.body.findings.ByID(k.body.code.CardAtCursor()); f != nil && f == k.body.selected() && !card.OnOldSide(f) {
		line = f.LineStart
	}
	return k.flows.edit.Open(k.body.code.Path(), line)
}

func (k keys) openFromHistory() tea.Cmd {
	return k.flows.history.Open(k.env.State.History[k.body.historyList.Index].ID)
}

func (k keys) whyNotCopy() string {
	if k.env.Jobs.Is(tasks.Fixing) {
		// The same key applies the fix, which may come at any moment.
		return k.env.Jobs.NeedNone()
	}
	return kit.When(k.env.State.Pairing == nil && k.body.selected() == nil, "There is nothing to copy yet")
}

func (k keys) copy() tea.Cmd {
	if f := k.body.selected(); f != nil {
		return k.flows.send.Host.Copy(kit.Source(finding.Markdown([]finding.Finding{*f})))
	}
	return k.flows.send.Host.Copy(kit.Source(k.flows.review.Report().Markdown()))
}
