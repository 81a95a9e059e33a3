package pairconsole

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/github"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/pairconsole/state"
)

// threads sets a pull request's description and threads into the Changes tab.
type threads struct {
	pull *flow.Pull
	body *body
}

// cards gives those of a file.
func (t threads) cards(path string) (cards []diffview.Card) {
	if request := t.pull.Shown(); request != nil && path == t.body.changes.files.All[0].Path {
		cards = append(cards, card.Description(request))
	}
	for _, thread := range t.pull.Threads() {
		if thread.Path == path {
			cards = append(cards, card.Thread(thread, t.pull.Folded(thread)))
		}
	}
	return cards
}

// showStart opens a pull request on its description.
func (t threads) showStart() {
	t.body.setTab(changesTab)
	if t.body.changes.count() > 0 {
		t.goTo(t.body.changes.files.All[0].Path, card.DescriptionID)
	}
}

func (t threads) goTo(path, id string) {
	t.body.settleCurrent()
	if t.body.changes.turnTo(path) {
		t.body.view().ShowCard(id)
	}
}

// selected is the thread that the cursor is on.
func (t threads) selected() (github.Thread, bool) {
	if t.body.tab != changesTab || !t.body.inCode() {
		return github.Thread{}, false
	}
	for _, thread := range t.pull.Threads() {
		if thread.ID == t.body.view().Cursor().Card() {
			return thread, true
		}
	}
	return github.Thread{}, false
}

// inOrder gives the threads on the changed files, as a reader meets them.
func (t threads) inOrder() []github.Thread {
	place := func(thread github.Thread) int {
		return slices.IndexFunc(t.body.changes.files.All, func(file state.File) bool { return file.Path == thread.Path })
	}
	shown := slices.DeleteFunc(t.pull.Threads(), func(thread github.Thread) bool { return place(thread) < 0 })
	slices.SortStableFunc(shown, func(a, b github.Thread) int { return cmp.Or(place(a)-place(b), a.Last-b.Last) })
	return shown
}

// next goes to the thread after the selected one, and around from the last to the first.
func (t threads) next() tea.Cmd {
	shown := t.inOrder()
	if len(shown) == 0 {
		return t.body.env.Status.Say(kit.Info, "There is no thread on these changes")
	}
	selected, _ := t.selected()
	at := slices.IndexFunc(shown, func(thread github.Thread) bool { return thread.ID == selected.ID })
	next := shown[(at+1)%len(shown)]
	t.body.setTab(changesTab)
	t.body.focus = onCode
	t.goTo(next.Path, next.ID)
	return nil
}

// unresolved counts the threads that wait for someone.
func (t threads) unresolved() int {
	return len(slices.DeleteFunc(t.pull.Threads(), func(thread github.Thread) bool { return thread.Resolved }))
}

// keys hold wherever the work is a pull request's.
func (t threads) keys() kit.Keymap {
	pull := t.pull
	onceRead := func(action func() tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd { return pull.OnceRead(action) }
	}
	return kit.Keymap{
		{Keys: kit.Keys("T"), Help: "Go to the next review thread",
			Hint: kit.When(pull.Shown() == nil || len(pull.Shown().Threads) > 0, "threads"), Do: onceRead(t.next), Blocked: pull.WhyNot},
		{Keys: kit.Keys("i"), Help: "Show the whole description", Hint: "about", Do: onceRead(pull.Describe), Blocked: pull.WhyNot},
		{Keys: kit.Keys("ctrl+r"), Help: "Fetch new pushes and threads", Do: pull.Refresh, Blocked: pull.WhyNot},
	}
}

// keysOn take the place of other keys while the cursor is on a thread.
func (t threads) keysOn(thread github.Thread) kit.Keymap {
	pull := t.pull
	foldHint, resolveHint := "fold", "resolve"
	if pull.Folded(thread) {
		foldHint = "unfold"
	}
	if thread.Resolved {
		resolveHint = "reopen"
	}
	return kit.Keymap{
		{Keys: kit.Keys("enter"), Help: "On a thread: unfold or fold it", Hint: foldHint, Do: kit.Just(func() { pull.ToggleFold(thread) })},
		{Keys: kit.Keys("c"), Help: "On a thread: reply on GitHub",
			Hint: "reply", Do: kit.Just(func() { pull.Reply(thread) }), Blocked: t.body.env.Jobs.NeedNone},
		{Keys: kit.Keys("H"), Help: "On a thread: resolve it on GitHub, or open it again", Hint: resolveHint,
			Do: func() tea.Cmd { return pull.ToggleResolved(thread) }, Blocked: func() string { return pull.WhyNotResolve(thread) }},
		{Keys: kit.Keys("S"), Help: "On a thread: send it to Pi; with no Pi, copy it", Hint: "to Pi", Do: kit.Just(func() { pull.Pick(thread) })},
	}
}
