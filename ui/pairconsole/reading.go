package pairconsole

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
)

// reading has the keys that move through code and change how it is drawn, and the line in
// which a search or a filter is typed.
type reading struct {
	body   *body
	status *kit.Status

	input  *kit.Input // What is being typed, if anything is.
	search kit.Input
}

func (r *reading) typing() bool { return r.input != nil }

// inReach reports whether the keys for reading act: in any code, and on all of the Changes
// tab, whose list only picks what to read.
func (r *reading) inReach() bool {
	b := r.body
	return b.preview != nil || b.inCode() || b.tab == changesTab && b.current() != nil
}

// page takes a pager's key. Its plain letters count only in code: elsewhere they decide.
func (r *reading) page(key tea.KeyMsg) (taken bool) {
	b := r.body
	rows, pages := kit.Paging(key, b.layout.BodyRows)
	switch {
	case !pages, !r.inReach() && key.Type == tea.KeyRunes:
		return false
	case !r.inReach() || b.preview != nil:
		b.move(rows)
	case key.Type == tea.KeySpace && b.tab == changesTab && b.view().AtEnd() && b.changes.files.Index()+1 < b.changes.count():
		b.changes.stepFile(1)
	default:
		b.view().Move(rows)
	}
	return true
}

func (r *reading) keys() kit.Keymap {
	b := r.body
	hint := func(word string) string { return kit.When(r.inReach(), word) }
	return kit.Keymap{
		{Keys: kit.Keys("n N"), Help: "Next or previous change, across files; after a search, match"},
		{Keys: kit.Keys("n"), Hint: hint(r.stepHint()), Do: r.stepper(1), Blocked: r.needFiles},
		{Keys: kit.Keys("N"), Do: r.stepper(-1), Blocked: r.needFiles},
		{Keys: kit.Keys("/"), Help: "Search the code of every file; in the list of findings, filter it",
			Hint: hint("search"), Do: kit.Just(r.startTyping)},
		{Keys: kit.Keys("{ }"), Help: "Previous or next file"},
		{Keys: kit.Keys("{"), Do: kit.Just(func() { b.current().stepFile(-1) }), Blocked: r.needCode},
		{Keys: kit.Keys("}"), Do: kit.Just(func() { b.current().stepFile(1) }), Blocked: r.needCode},
		{Keys: kit.Keys("up down k j"), Help: "Move"},
		{Keys: kit.Keys("g G home end"), Help: "Go to the start or the end"},
		{Keys: kit.Keys("ctrl+d ctrl+u"), Help: "Half a page down or up; in code, also d and u"},
		{Keys: kit.Keys("space pgdown pgup"), Help: "A page down or up; in code, also f and b. Space goes on to the next file"},
	}
}

// lookKeys change how code is drawn. They also work in a fix's preview.
func (r *reading) lookKeys() kit.Keymap {
	b := r.body
	shelf := b.shelf
	hint := func(word string) string { return kit.When(r.inReach(), word) }
	wrapHint, sidesHint := "no wrap", "split"
	if shelf.NoWrap {
		wrapHint = "wrap"
	}
	if shelf.SideBySide(b.layout.Width) {
		sidesHint = "unsplit"
	}
	return kit.Keymap{
		{Keys: kit.Keys("z"), Help: "Open the nearest gap", Hint: hint("expand"), Do: r.openGap, Blocked: r.needCode},
		{Keys: kit.Keys("w"), Help: "Wrap long lines, or not", Hint: hint(wrapHint),
			Do: kit.Just(func() { shelf.NoWrap = !shelf.NoWrap })},
		{Keys: kit.Keys("|"), Help: "Old and new side by side, or in one column", Hint: hint(sidesHint),
			Do: kit.Just(func() { shelf.SwitchSides(b.layout.Width) })},
		{Keys: kit.Keys("left right h l"), Help: "Change pane or side; without wrap, pan"},
		{Keys: kit.Keys("right l"), Do: kit.Just(r.goRight)},
		{Keys: kit.Keys("left h"), Do: kit.Just(r.goLeft)},
	}
}

func (r *reading) spaceKey() kit.Binding {
	shelf := r.body.shelf
	return kit.Binding{Keys: kit.Keys("I"), Help: "Hide changes of white space alone, or show them",
		Do: kit.Just(func() { shelf.HideSpace = !shelf.HideSpace })}
}

func (r *reading) needCode() string { return kit.When(r.body.view() == nil, "There is no code here") }

func (r *reading) needFiles() string {
	return kit.When(r.body.changes.count() == 0, "There are no changes to read; ctrl+n starts a pairing")
}

func (r *reading) searching() bool { return r.body.shelf.Query != (diffview.Query{}) }

func (r *reading) stepHint() string {
	if r.searching() {
		return "next match"
	}
	return "next"
}

// enterChanges gives the focus to the code on the Changes tab, at the file that was in sight.
func (r *reading) enterChanges() {
	b := r.body
	path := ""
	if b.current() != nil {
		path = b.current().code().Path()
	}
	if b.tab != changesTab {
		b.setTab(changesTab)
		b.changes.files.Select(path)
	}
	if b.focus == onList {
		b.focus = onCode
	}
	b.settleCurrent()
}

func (r *reading) stepper(step int) func() tea.Cmd {
	return func() tea.Cmd {
		b := r.body
		onChanges := b.tab == changesTab
		if !onChanges && !r.searching() && b.inCode() && b.view().StepChange(step, diffview.FromCursor) {
			return nil
		}
		r.enterChanges()
		switch {
		case r.searching() && !b.changes.stepMatch(step):
			return r.status.Say(kit.Warning, "No file has “"+r.search.Value()+"”")
		case r.searching(), !onChanges, b.changes.stepChange(step):
			return nil
		case step > 0:
			return r.status.Say(kit.Info, "This is the last change")
		}
		return r.status.Say(kit.Info, "This is the first change")
	}
}

func (r *reading) openGap() tea.Cmd {
	if !r.body.view().OpenGap() {
		return r.status.Say(kit.Info, "This file has no gap to open")
	}
	return nil
}

func (r *reading) goRight() {
	b := r.body
	if b.inCode() || b.preview != nil {
		b.view().Sideways(1)
	} else {
		b.focus = onCode
	}
}

func (r *reading) goLeft() {
	b := r.body
	if b.view() != nil && !b.view().Sideways(-1) {
		b.focus = onList
	}
}

// startTyping filters the findings while their list has the focus, and searches otherwise.
func (r *reading) startTyping() {
	b := r.body
	if b.changes.count() == 0 || b.tab == findingsTab && !b.inCode() && len(b.findings.items.All) > 0 {
		b.setTab(findingsTab)
		r.input = &b.findings.filter
		return
	}
	r.endSearch()
	r.input = &r.search
}

func (r *reading) endSearch() {
	r.search = kit.NewInput("", "")
	r.body.shelf.Query = diffview.Query{}
}

func (r *reading) endFilter() {
	r.body.findings.filter = kit.NewInput("", "")
	r.body.redraw()
}

// typeKey marks a search's matches as it is typed, and goes to the first on Enter.
func (r *reading) typeKey(key tea.KeyMsg) tea.Cmd {
	b := r.body
	isSearch := r.input == &r.search
	switch name := kit.KeyName(key); {
	case name == "esc" && isSearch:
		r.input = nil
		r.endSearch()
	case name == "esc":
		r.input = nil
		r.endFilter()
	case name == "enter":
		r.input = nil
		if isSearch && r.searching() && b.changes.count() > 0 {
			return r.stepper(1)()
		}
	case key.Type == tea.KeyUp, key.Type == tea.KeyDown, key.Type == tea.KeyPgUp, key.Type == tea.KeyPgDown:
		rows, _ := kit.Motion(key, b.layout.BodyRows, 0)
		b.move(rows)
	case isSearch:
		r.input.Update(key)
		b.shelf.Query = diffview.NewQuery(strings.TrimSpace(r.input.Value()))
	default:
		r.input.Update(key)
		b.redraw()
	}
	return nil
}

func (r *reading) inputBar() string {
	hints := kit.Hints("enter", "keep", "esc", "clear")
	if r.input == &r.search {
		hints = kit.Hints("enter", "search", "esc", "cancel")
	}
	return r.input.FilterBar(r.body.theme, hints, r.body.layout.Inner())
}
