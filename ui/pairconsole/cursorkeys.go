package pairconsole

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/pairconsole/flow"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

// atCursor has the keys that act on the lines at the cursor, or on the card that it is on.
type atCursor struct {
	env      *flow.Env
	flows    *flows
	body     *body
	reading  *reading
	selected *finding.Finding // Nil if nothing is.
}

func (a atCursor) keys() kit.Keymap {
	f := a.selected
	inReach := a.reading.inReach()
	commentHint := kit.When(inReach, "comment")
	if a.editsComment() {
		commentHint = "edit"
	}
	settle := func() tea.Cmd { return a.flows.triage.Decide(f.ID, finding.Fixed, "") }
	isOutdated := f != nil && card.Outdated(f)
	return kit.Keymap{
		{Keys: kit.Keys("H"), Help: "Settle the comment, or mark the finding as fixed by hand",
			Hint: kit.When(isOutdated, "settle"), Pinned: true, Do: settle, Blocked: func() string { return needFinding(f) }},
		{Keys: kit.Keys("c"), Help: "Comment on the line or the selection, or edit your comment",
			Hint: commentHint, Do: kit.Just(a.comment), Blocked: a.whyNotComment},
		{Keys: kit.Keys("V"), Help: "Select lines, from here to where you move",
			Hint: kit.When(a.body.inCode() && !a.selecting(), "select"), Do: kit.Just(a.toggleSelection), Blocked: a.needLine},
		{Keys: kit.Keys("C"), Help: "Comment on the whole file", Do: kit.Just(a.commentOnFile), Blocked: a.reading.needCode},
		{Keys: kit.Keys("D"), Help: "Delete your comment",
			Hint: "delete", Do: kit.Just(func() { a.flows.comments.Delete(*f) }), Blocked: a.needComment},
		{Keys: kit.Keys("m"), Help: "Ask the reviewer about the line, the selection or the finding",
			Hint: "ask", Do: kit.Just(a.ask), Blocked: a.whyNotAsk},
	}
}

func (a atCursor) selecting() bool { return a.body.inCode() && a.body.view().Cursor().Selecting() }

// onCard reports whether a key means the selected finding, and not a line beside it.
func (a atCursor) onCard() bool {
	return a.selected != nil && !a.selecting() && (!a.body.inCode() || a.body.view().Cursor().Card() != "")
}

func (a atCursor) editsComment() bool {
	return a.onCard() && a.selected.Comment && !a.selected.Question
}

func (a atCursor) needComment() string {
	return kit.When(a.selected == nil || !a.selected.Comment, "Select one of your comments first")
}

func (a atCursor) needLine() string {
	if a.body.current() == nil {
		return "Go to a line of code first, on the Changes tab"
	}
	return kit.When(!a.body.view().Cursor().OnLines(), "Move the cursor to a line of code first; C comments on the whole file")
}

func (a atCursor) whyNotComment() string {
	if a.editsComment() {
		return ""
	}
	return a.needLine()
}

// showCursor gives the code the focus, so that the user sees which line a key has meant.
func (a atCursor) showCursor() {
	if a.reading.inReach() && a.body.focus == onList {
		a.body.focus = onCode
	}
}

func (a atCursor) toggleSelection() {
	if a.body.focus == onList {
		a.body.focus = onCode
	}
	a.body.view().Cursor().ToggleSelection()
}

// takeLines gives the selection, which it ends, or else the cursor's line.
func (a atCursor) takeLines() (place view.Comment, code string) {
	a.showCursor()
	cursor := a.body.view().Cursor()
	lines, code := cursor.Lines()
	if cursor.Selecting() {
		cursor.ToggleSelection()
	}
	return view.Comment{File: a.body.current().code().Path(), Line: lines.First, LastLine: lines.Last, OldSide: lines.OldSide}, code
}

func (a atCursor) comment() {
	if a.editsComment() {
		a.flows.comments.Edit(*a.selected)
		return
	}
	place, code := a.takeLines()
	a.flows.comments.Add(place, code)
}

func (a atCursor) commentOnFile() {
	a.flows.comments.Add(view.Comment{File: a.body.current().code().Path()}, "")
}

// asksAboutFinding reports whether m goes on with a finding's thread. Otherwise it is about lines.
func (a atCursor) asksAboutFinding() bool {
	return a.onCard() && !a.selected.Comment && a.env.State.Open()
}

func (a atCursor) whyNotAsk() string {
	switch {
	case a.env.State.NoCodex != nil:
		return a.env.State.NoCodex.Error()
	case a.onCard():
		return a.env.Jobs.NeedIdle()
	}
	return cmp.Or(a.needLine(), a.env.Jobs.NeedIdle())
}

func (a atCursor) ask() {
	switch f := a.selected; {
	case a.asksAboutFinding():
		a.flows.ask.About(*f)
	case a.onCard():
		lines := view.Comment{File: f.File, Line: f.LineStart, LastLine: f.LineEnd, OldSide: card.OnOldSide(f)}
		lines.Text = kit.When(!f.Comment, "On the finding “"+f.Title+"”: ")
		a.flows.ask.AboutLines(lines, f.Quote)
	default:
		a.flows.ask.AboutLines(a.takeLines())
	}
}
