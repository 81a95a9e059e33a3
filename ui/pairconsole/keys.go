package pairconsole

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/github"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/pairconsole/tasks"
)

// keys is the table of the screen's keys, which gives each flow what is selected. It is made
// afresh for each use, since its hints follow what can be done now.
type keys struct {
	env      *flow.Env
	flows    *flows
	body     *body
	reading  *reading
	applyKey string
	selected *finding.Finding // Nil if nothing is.
}

// section is some keys under one heading of the guide and the manual.
type section struct {
	title string
	keys  kit.Keymap
}

func (k keys) sections() []section {
	return []section{
		{title: "Read", keys: slices.Concat(k.reading.keys(), k.reading.lookKeys(), k.fileKeys())},
		{title: "Comment", keys: k.cursor().keys()},
		{title: "Decide", keys: k.findingKeys()},
		{title: "A pull request", keys: slices.Concat(k.threads().keys(), k.threads().keysOn(github.Thread{}))},
		{title: "Review", keys: k.reviewKeys()},
		{title: "Everywhere", keys: k.lastKeys()},
	}
}

// all has the keys in the order of the footer, which drops the later hints first.
func (k keys) all() kit.Keymap {
	if thread, onThread := k.threads().selected(); onThread {
		return slices.Concat(k.threads().keysOn(thread), k.threads().keys(), k.reading.keys(), withoutHints(k.others()))
	}
	return k.others()
}

// withoutHints keeps the footer for the keys that come before these.
func withoutHints(keys kit.Keymap) kit.Keymap {
	for i, b := range keys {
		keys[i].Hint = kit.When(b.Pinned, b.Hint)
	}
	return keys
}

func (k keys) cursor() atCursor {
	return atCursor{env: k.env, flows: k.flows, body: k.body, reading: k.reading, selected: k.selected}
}

func (k keys) threads() threads { return threads{pull: k.flows.pull, body: k.body} }

// others are the keys in force away from a thread.
func (k keys) others() kit.Keymap {
	reading := slices.Concat(k.reading.keys(), k.cursor().keys(), k.threads().keys(), k.fileKeys(), k.reading.lookKeys())
	if k.cursor().onCard() {
		reading = slices.Concat(k.cursor().keys(), k.reading.keys(), k.threads().keys(), k.fileKeys(), k.reading.lookKeys())
	}
	if k.selected != nil && !k.selected.Comment {
		return slices.Concat(k.findingKeys(), reading, k.reviewKeys(), k.lastKeys())
	}
	return slices.Concat(reading, k.findingKeys(), k.reviewKeys(), k.lastKeys())
}

func (k keys) fileKeys() kit.Keymap {
	onChanges := k.body.tab == changesTab
	viewed := func() tea.Cmd { return k.flows.triage.ToggleViewed(k.body.changes.files.Selected().Path) }
	needFile := func() string {
		return kit.When(!onChanges || k.body.current() == nil, "Select a file first, on the Changes tab")
	}
	return kit.Keymap{
		k.reading.spaceKey(),
		{Keys: kit.Keys("v"), Help: "Mark the file as viewed, until it changes", Hint: "viewed", Do: viewed, Blocked: needFile},
		{Keys: kit.Keys("s"), Help: "Read another scope's changes, sending nothing",
			Hint: kit.When(onChanges && (!k.body.inCode() || k.body.onlyCode()), "scope"), Do: kit.Just(k.flows.history.PickScope), Blocked: k.env.Jobs.NeedNone},
		{Keys: kit.Keys("e"), Help: "Open the editor at the line", Do: k.edit, Blocked: k.whyNotEdit},
	}
}

func (k keys) findingKeys() kit.Keymap {
	f := k.selected
	id := ""
	if f != nil {
		id = f.ID
	}
	// In code, d and u turn pages.
	deciding := !k.reading.inReach()
	isWanted := f != nil && card.Wanted(f)
	hasPost := isWanted || deciding && slices.ContainsFunc(k.body.findings.items.All, card.Wanted)
	needsWork := f != nil && !card.Settled(f) && f.Decision != finding.Fixed
	return kit.Keymap{
		{Keys: kit.Keys("a"), Help: "Accept the finding",
			Hint: kit.When(needsWork && !isWanted, "accept"), Do: k.decider(finding.Accepted), Blocked: k.needReviewersFinding},
		{Keys: kit.Keys("x"), Help: "Reject it with a reason, for later pairings too",
			Hint: kit.When(needsWork, "reject"), Do: kit.Just(k.reject), Blocked: k.needReviewersFinding},
		{Keys: kit.Keys("d"), Help: "Defer it (in the list)",
			Hint: kit.When(deciding && needsWork && !isWanted, "defer"), Do: k.decider(finding.Deferred), Blocked: k.needReviewersFinding},
		{Keys: kit.Keys("F"), Help: "Have Codex fix all accepted ones, or this one", Hint: kit.When(needsWork, "fix"),
			Do: func() tea.Cmd { return k.flows.fix.Start(id) }, Blocked: func() string { return k.flows.fix.WhyNot(id) }},
		{Keys: kit.Keys("P"), Help: "Post accepted findings and comments on the pull request, or approve it",
			Pinned: k.env.State.Scope.PR != 0, Hint: kit.When(hasPost || k.env.State.Scope.PR != 0, "post"), Do: k.flows.post.Start, Blocked: k.env.Jobs.NeedIdle},
		{Keys: kit.Keys("R"), Help: "Reopen the finding",
			Hint: kit.When(!needsWork, "reopen"), Do: k.decider(finding.Undecided), Blocked: func() string { return needFinding(f) }},
		{Keys: kit.Keys("u"), Help: "Undo your last decision (in the list)",
			Hint: kit.When(deciding, "undo"), Do: k.flows.triage.Undo, Blocked: k.flows.triage.WhyNotUndo},
		{Keys: kit.Keys("U"), Help: "Take the last fix back",
			Hint: kit.When(f != nil && f.Decision == finding.Fixed, "undo fix"), Do: k.flows.fix.Undo},
	}
}

func (k keys) reviewKeys() kit.Keymap {
	review := k.flows.review
	deciding := !k.reading.inReach()
	watchHint := kit.When(deciding, "watch")
	if k.flows.watch.On() {
		watchHint = "unwatch"
	}
	return kit.Keymap{
		{Keys: kit.Keys("r"), Help: "Review: start a pairing, or run its next checkpoint",
			Hint: "review", Pinned: !k.env.Jobs.ReviewerAtWork(), Do: review.Next, Blocked: k.env.NeedTurn},
		{Keys: kit.Keys("t"), Help: "Type a note, then run the checkpoint",
			Hint: kit.When(k.env.State.Unreviewed, "note"), Do: kit.Just(review.NoteThenCheckpoint), Blocked: k.env.NeedThread},
		{Keys: kit.Keys("ctrl+n"), Help: "Start a new pairing", Do: review.StartAfresh, Blocked: k.env.NeedTurn},
		{Keys: kit.Keys("W"), Help: "Watch, and review when edits settle",
			Hint: watchHint, Do: k.flows.watch.Toggle, Blocked: k.flows.watch.WhyNot},
		{Keys: kit.Keys("f"), Help: "Finish: close the thread and show the report (not in code)",
			Hint: kit.When(deciding, "finish"), Do: kit.Just(review.Finish), Blocked: k.env.NeedThread},
		{Keys: kit.Keys("A"), Help: "Allow automatic reviews in Pi, or revoke that", Do: k.flows.standing.Toggle},
		{Keys: kit.Keys("p"), Help: "Pause or resume automatic reviews", Do: k.flows.standing.TogglePause},
	}
}

func (k keys) lastKeys() kit.Keymap {
	b := k.body
	hasWanted := k.flows.send.WhyNot() == ""
	return kit.Keymap{
		k.enter(),
		{Keys: kit.Keys("[ ]"), Help: "Previous or next tab", Hint: "tabs", HintKey: "[ ]"},
		{Keys: kit.Keys("["), Do: kit.Just(func() { b.setTab(b.tab - 1) })},
		{Keys: kit.Keys("]"), Do: kit.Just(func() { b.setTab(b.tab + 1) })},
		{Keys: kit.Keys("e"), Hint: kit.When(k.selected == nil || !k.selected.Comment, "edit"), Blocked: k.whyNotEdit},
		{Keys: kit.Keys("/"), Hint: kit.When(k.selected != nil && !k.reading.inReach(), "filter")},
		{Keys: kit.Keys("y"), Help: "Copy the selected lines, the finding, or else the report",
			Hint: kit.When(!k.env.Jobs.ReviewerAtWork(), "copy"), Do: k.copy, Blocked: k.whyNotCopy},
		k.escape(),
		{Keys: kit.Keys(k.applyKey), Help: "Send accepted findings and comments to Pi; with no Pi, copy them",
			Hint: kit.When(hasWanted || k.selected != nil, "send"), Pinned: true, Do: k.flows.send.Start, Blocked: k.flows.send.WhyNot},
		{Keys: kit.Keys("?"), Help: "Show the guide", Hint: "help", Pinned: true,
			Do: kit.Just(func() { k.env.Dialogs.Show(&kit.Pager{Title: "Guide", Lines: k.guide}) })},
		{Keys: kit.Keys("q ctrl+c"), Help: "Close; an automatic review goes on"},
		{Keys: kit.Keys("ctrl+z"), Help: "Suspend"},
	}
}

func (k keys) enter() kit.Binding {
	const help = "Go between the list and the code; in History, open the pairing"
	b := k.body
	if b.onHistory() {
		open := func() tea.Cmd { return k.flows.history.Open(k.env.State.History[b.history.Index].ID) }
		return kit.Binding{Keys: kit.Keys("enter"), Help: help, Hint: "open", Pinned: true, Do: open, Blocked: k.env.Jobs.NeedNone}
	}
	next := onCode
	if b.inCode() {
		next = onList
	}
	return kit.Binding{Keys: kit.Keys("tab shift+tab enter"), Help: help,
		Hint: kit.When(b.current() != nil && !b.inCode(), "code"), Pinned: true, Do: kit.Just(func() { b.focus = next })}
}

// escape is the next step back. Cancelling comes last but one, so that stepping back
// never loses a review.
func (k keys) escape() kit.Binding {
	b := k.body
	binding := kit.Binding{Keys: kit.Keys("esc"), Help: "Step back: drop a selection or a search, leave the code, cancel, or close", Pinned: true}
	switch {
	case b.inCode() && b.view().Cursor().Selecting():
		binding.Hint = "unselect"
		binding.Do = kit.Just(b.view().Cursor().ToggleSelection)
	case k.reading.searching():
		binding.Hint = "end search"
		binding.Do = kit.Just(k.reading.endSearch)
	case b.inCode() && !b.onlyCode():
		binding.Hint = "back"
		binding.Do = kit.Just(func() { b.focus = onList })
	case b.findings.filter.Value() != "":
		binding.Hint = "clear"
		binding.Do = kit.Just(k.reading.endFilter)
	case k.env.Jobs.Current != nil:
		binding.Hint = "cancel"
		binding.Do = kit.Just(k.env.Jobs.Current.Stop)
	default:
		binding.Hint = "close"
		binding.Pinned = false
		binding.Do = func() tea.Cmd { return kit.RequestClose }
	}
	return binding
}

func (k keys) guide(th *kit.Theme, width int) (lines []string) {
	for _, section := range k.sections() {
		lines = slices.Concat(lines, []string{th.Bold.Render(section.title)}, section.keys.Guide(th, width), []string{""})
	}
	lines = append(lines, th.Bold.Render("Marks"))
	explain := func(sign, text string) { lines = append(lines, kit.Field(th, sign, text, 3, width)...) }
	explain(card.DecisionMark(th, finding.Accepted), "Accepted: "+k.applyKey+" sends it. On the Changes tab, viewed.")
	explain(card.DecisionMark(th, finding.Rejected), "Rejected: it stays so if the reviewer raises it again.")
	explain(card.DecisionMark(th, finding.Deferred), "Deferred.")
	explain(card.DecisionMark(th, finding.Fixed), "Fixed: the next checkpoint confirms or reopens it.")
	explain(card.Mark(th, &finding.Finding{Resolved: true}), "Resolved, the reviewer says.")
	explain(card.Mark(th, &finding.Finding{Sent: true, Label: finding.Label{Decision: finding.Undecided}}), "A comment that has been sent.")
	explain(card.SavingMark(th), "Being saved.")
	explain(th.Title.Render("▌"), "The lines that a finding quotes.")
	return lines
}

func needFinding(selected *finding.Finding) string {
	return kit.When(selected == nil, "Select a finding first, on the Findings tab")
}

// needReviewersFinding is for what makes no sense on the user's own comment.
func (k keys) needReviewersFinding() string {
	if k.selected != nil && k.selected.Comment {
		return "This is your own comment: c edits it, and D deletes it"
	}
	return needFinding(k.selected)
}

// decider is the action of a key that labels the selected finding.
func (k keys) decider(decision finding.Decision) func() tea.Cmd {
	return func() tea.Cmd {
		if decision == finding.Accepted || decision == finding.Deferred {
			k.body.leaveDecided(k.selected.ID)
		}
		return k.flows.triage.Decide(k.selected.ID, decision, "")
	}
}

func (k keys) reject() {
	k.flows.triage.Reject(*k.selected, func() { k.body.leaveDecided(k.selected.ID) })
}

func (k keys) whyNotEdit() string {
	if k.body.current() == nil {
		return k.reading.needCode()
	}
	return k.flows.edit.WhyNot(k.body.current().code().Path())
}

func (k keys) edit() tea.Cmd {
	cursor := k.body.view().Cursor()
	line := cursor.LineToEdit()
	if f := k.selected; f != nil && f.ID == cursor.Card() && !card.OnOldSide(f) {
		line = max(f.LineStart, 1)
	}
	return k.flows.edit.Open(k.body.current().code().Path(), line)
}

func (k keys) whyNotCopy() string {
	if k.env.Jobs.Is(tasks.Fixing) {
		// The same key applies the fix, which may come at any moment.
		return k.env.Jobs.NeedNone()
	}
	return kit.When(k.env.State.Pairing == nil && k.selected == nil && !k.cursor().selecting(), "There is nothing to copy yet")
}

func (k keys) copy() tea.Cmd {
	var text string
	switch {
	case k.cursor().selecting():
		_, text = k.cursor().takeLines()
	case k.selected != nil:
		text = finding.Markdown([]finding.Finding{*k.selected})
	default:
		text = k.flows.review.Report().Markdown()
	}
	return k.flows.send.Host.Copy(kit.Source(text))
}
