package pairconsole

import (
	"cmp"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

// commentKeys act on the lines at the cursor, or on the card that it is on.
func (k keys) commentKeys() kit.Keymap {
	f := k.selected
	inReach := k.reading.inReach()
	commentHint := kit.When(inReach, "comment")
	if k.editsComment() {
		commentHint = "edit"
	}
	isOutdated := f != nil && card.Outdated(f)
	return kit.Keymap{
		{Keys: kit.Keys("H"), Help: "Settle the comment, or mark the finding as fixed by hand",
			Hint: kit.When(isOutdated, "settle"), Pinned: true, Do: k.decider(finding.Fixed), Blocked: k.needFinding},
		{Keys: kit.Keys("c"), Help: "Comment on the line or the selection, or edit your comment",
			Hint: commentHint, Do: kit.Just(k.comment), Blocked: k.whyNotComment},
		{Keys: kit.Keys("V"), Help: "Select lines, from here to where you move",
			Hint: kit.When(k.body.inCode() && !k.selecting(), "select"), Do: kit.Just(k.toggleSelection), Blocked: k.needLine},
		{Keys: kit.Keys("C"), Help: "Comment on the whole file", Do: kit.Just(k.commentOnFile), Blocked: k.reading.needCode},
		{Keys: kit.Keys("D"), Help: "Delete your comment",
			Hint: "delete", Do: kit.Just(func() { k.flows.comments.Delete(*f) }), Blocked: k.needComment},
		{Keys: kit.Keys("m"), Help: "Ask the reviewer about the line, the selection or the finding",
			Hint: "ask", Do: kit.Just(k.ask), Blocked: k.whyNotAsk},
	}
}

func (k keys) selecting() bool { return k.body.inCode() && k.body.view().Cursor().Selecting() }

// onCard reports whether a key means the selected finding, and not a line beside it.
func (k keys) onCard() bool {
	return k.selected != nil && !k.selecting() && (!k.body.inCode() || k.body.view().Cursor().Card() != "")
}

func (k keys) editsComment() bool { return k.onCard() && k.selected.Comment && !k.selected.Question }

func (k keys) needComment() string {
	return kit.When(k.selected == nil || !k.selected.Comment, "Select one of your comments first")
}

func (k keys) needLine() string {
	if k.body.current() == nil {
		return "Go to a line of code first, on the Changes tab"
	}
	return kit.When(!k.body.view().Cursor().OnLines(), "Move the cursor to a line of code first; C comments on the whole file")
}

func (k keys) whyNotComment() string {
	if k.editsComment() {
		return ""
	}
	return k.needLine()
}

// showCursor gives the code the focus, so that the user sees which line a key has meant.
func (k keys) showCursor() {
	if k.reading.inReach() && k.body.focus == onList {
		k.body.focus = onCode
	}
}

func (k keys) toggleSelection() {
	if k.body.focus == onList {
		k.body.focus = onCode
	}
	k.body.view().Cursor().ToggleSelection()
}

// takeLines gives the selection, which it ends, or else the cursor's line.
func (k keys) takeLines() (place view.Comment, code string) {
	k.showCursor()
	cursor := k.body.view().Cursor()
	lines, code := cursor.Lines()
	if cursor.Selecting() {
		cursor.ToggleSelection()
	}
	return view.Comment{File: k.body.current().code().Path(), Line: lines.First, LastLine: lines.Last, OldSide: lines.OldSide}, code
}

func (k keys) comment() {
	if k.editsComment() {
		k.flows.comments.Edit(*k.selected)
		return
	}
	place, code := k.takeLines()
	k.flows.comments.Add(place, code)
}

func (k keys) commentOnFile() {
	k.flows.comments.Add(view.Comment{File: k.body.current().code().Path()}, "")
}

// asksAboutFinding reports whether m goes on with a finding's thread. Otherwise it is about lines.
func (k keys) asksAboutFinding() bool { return k.onCard() && !k.selected.Comment && k.env.State.Open() }

func (k keys) whyNotAsk() string {
	switch {
	case k.env.State.NoCodex != nil:
		return k.env.State.NoCodex.Error()
	case k.onCard():
		return k.env.Jobs.NeedIdle()
	}
	return cmp.Or(k.needLine(), k.env.Jobs.NeedIdle())
}

func (k keys) ask() {
	switch f := k.selected; {
	case k.asksAboutFinding():
		k.flows.ask.About(*f)
	case k.onCard():
		lines := view.Comment{File: f.File, Line: f.LineStart, LastLine: f.LineEnd, OldSide: card.OnOldSide(f)}
		lines.Text = kit.When(!f.Comment, "On the finding “"+f.Title+"”: ")
		k.flows.ask.AboutLines(lines, f.Quote)
	default:
		k.flows.ask.AboutLines(k.takeLines())
	}
}
