package pairconsole

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/diffview"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/pairconsole/lists"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

const (
	// Narrower than this, the console shows one pane at a time.
	twoPaneWidth = 78
	// From this width the list stays beside code that has the focus, which has room enough.
	roomForBoth = 220
)

type tab int

const (
	findingsTab tab = iota
	changesTab
	activityTab
	reportTab
	historyTab
	tabCount
)

func (t tab) String() string {
	return [...]string{"Findings", "Changes", "Activity", "Report", "History"}[t]
}

type focus int

const (
	onList focus = iota
	onCode
	// onClickedCode leaves the list in sight, so that nothing moves under the mouse.
	onClickedCode
)

// listAndCode is a tab that is a list, beside the code of what is selected in it.
type listAndCode interface {
	count() int
	move(rows int)
	click(row int)
	stepFile(step int)

	selected(focus) *finding.Finding
	inOrder() []*finding.Finding
	goTo(*finding.Finding)

	listWidth(screen int) int
	settle(codepane.Room, focus)
	list(width int) kit.Pane
	code() *codepane.Pane
	// title gives what follows the file's name, and what stands at the right. Alone means
	// that the list is out of sight.
	title(alone bool) (about, position string)
}

// body is the tabs, and where the user is in them.
type body struct {
	env     *flow.Env
	theme   *kit.Theme
	layout  kit.Layout
	preview *codepane.Preview

	tab      tab
	focus    focus
	shelf    *codepane.Shelf
	findings *findingsPanes
	changes  *changesPanes
	history  lists.History
	page     page

	version   int // Counts the changes to the findings.
	colouring bool
}

func newBody(env *flow.Env) *body {
	shelf := codepane.NewShelf()
	findings := &findingsPanes{env: env, shelf: shelf, filter: kit.NewInput("", ""), pane: codepane.NewPane(shelf)}
	changes := &changesPanes{findings: &findings.items, shelf: shelf, pane: codepane.NewPane(shelf)}
	return &body{env: env, shelf: shelf, findings: findings, changes: changes}
}

// current is nil for a tab that is a page of text, as one with an empty list is.
func (b *body) current() listAndCode {
	switch {
	case b.tab == findingsTab && b.findings.count() > 0:
		return b.findings
	case b.tab == changesTab && b.changes.count() > 0:
		return b.changes
	}
	return nil
}

// view is the code in sight, or nil.
func (b *body) view() *diffview.View {
	if b.preview != nil {
		return &b.preview.View
	}
	if current := b.current(); current != nil {
		return &current.code().View
	}
	return nil
}

func (b *body) onHistory() bool { return b.tab == historyTab && len(b.env.State.History) > 0 }

// onlyCode reports a change of one file, which needs no list.
func (b *body) onlyCode() bool {
	return b.tab == changesTab && b.changes.count() == 1 && !b.env.State.Glimpsed
}

// inCode reports whether the moving keys go to the code.
func (b *body) inCode() bool { return b.current() != nil && (b.focus != onList || b.onlyCode()) }

// selected is the finding that keys act on, or nil.
func (b *body) selected() *finding.Finding {
	switch {
	case b.current() == nil:
		return nil
	case b.inCode():
		return b.current().selected(onCode)
	}
	return b.current().selected(onList)
}

func (b *body) setTab(to tab) {
	b.tab = (to + tabCount) % tabCount
	b.focus = onList
	b.page = page{}
}

// follow takes a new reading of the project.
func (b *body) follow(last state.Project) {
	now := b.env.State
	b.history.Follow(last.History, now.History)
	if now.Changes.Version != last.Changes.Version || now.Glimpsed {
		b.shelf.Stock(now.Changes)
		b.findings.pane.Redraw()
	}
	if !slices.Equal(now.Files, last.Files) {
		b.changes.files.Load(now.Files)
		b.changes.pane.Redraw()
	}
}

// redraw follows a change to the findings, or to the room for them.
func (b *body) redraw() {
	width := b.layout.Inner()
	if b.layout.Width >= twoPaneWidth {
		width = b.findings.listWidth(b.layout.Width)
	}
	b.findings.items.Load(b.theme, b.env.State.Findings(), b.findings.filter.Value(), width)
	b.findings.pane.Redraw()
	b.changes.pane.Redraw()
	b.version++
}

// widths gives 0 for a pane that is out of sight.
func (b *body) widths() (list, code int) {
	screen := b.layout.Width
	zoomed := screen < roomForBoth && (b.focus == onCode || b.preview != nil)
	switch {
	case b.current() == nil, b.onlyCode(), zoomed, screen < twoPaneWidth && b.inCode():
		return 0, b.layout.Inner()
	case screen < twoPaneWidth:
		return b.layout.Inner(), 0
	}
	return b.layout.Split(b.current().listWidth(screen))
}

// settle works out what panes draws. Its command finds the colours that the code in view lacks.
func (b *body) settle(th *kit.Theme, layout kit.Layout, pages pages, preview *codepane.Preview) tea.Cmd {
	restyled := th != b.theme || layout.Width != b.layout.Width
	b.theme = th
	b.layout = layout
	b.preview = preview
	if restyled {
		b.redraw()
	}
	if preview != nil {
		preview.Settle(b.shelf, b.codeRoom())
	}
	switch {
	case b.current() != nil:
		b.settleCurrent()
	case b.onHistory():
		b.history.KeepInView(layout.BodyRows, len(b.env.State.History))
	default:
		b.focus = onList
		b.page.settle(pages, layout.BodyRows)
	}
	return b.colour()
}

func (b *body) codeRoom() codepane.Room {
	_, width := b.widths()
	return codepane.Room{Theme: b.theme, Width: cmp.Or(width, b.layout.Inner()), Height: b.layout.BodyRows, Screen: b.layout.Width}
}

func (b *body) settleCurrent() { b.current().settle(b.codeRoom(), b.focus) }

// colour lexes one part of a file at a time.
func (b *body) colour() tea.Cmd {
	if b.colouring || b.view() == nil {
		return nil
	}
	part, found := b.view().Uncoloured()
	if !found {
		return nil
	}
	b.colouring = true
	return tasks.Do(b.env.Work, func(context.Context) tasks.Then {
		keep := part.Lex()
		return kit.Just(func() {
			keep()
			b.colouring = false
		})
	})
}

func (b *body) panes() (panes []kit.Pane) {
	listWidth, codeWidth := b.widths()
	current := b.current()
	if listWidth > 0 {
		list := current.list(listWidth)
		list.Width = listWidth
		list.Focused = !b.inCode() && b.preview == nil
		panes = append(panes, list)
	}
	switch {
	case codeWidth == 0:
		return panes
	case b.preview != nil:
		return append(panes, b.preview.Draw(codeWidth))
	case b.onHistory():
		return append(panes, b.history.Pane(b.theme, b.env.State, codeWidth, b.layout.BodyRows))
	case current == nil:
		return append(panes, b.page.pane(codeWidth, b.layout.BodyRows))
	}
	about, position := current.title(listWidth == 0)
	// The name gives way to the rest, down to half of the rule.
	room := max(codeWidth-kit.Width(about+position)-6, codeWidth/2)
	return append(panes, kit.Pane{
		Title:   strings.TrimSpace(kit.Tail(current.code().Path(), room) + about),
		Note:    position,
		Width:   codeWidth,
		Lines:   b.view().Draw(b.inCode()),
		Focused: b.inCode(),
	})
}

func (b *body) move(rows int) {
	switch {
	case b.preview != nil:
		b.view().Scroll(rows)
	case b.inCode():
		b.view().Move(rows)
	case b.current() != nil:
		b.current().move(rows)
	case b.onHistory():
		b.history.Move(rows, len(b.env.State.History))
	default:
		b.page.move(rows, b.layout.BodyRows)
	}
}

func (b *body) point(mouse tea.MouseMsg) {
	listWidth, codeWidth := b.widths()
	overCode := b.current() != nil && codeWidth > 0 && (listWidth == 0 || kit.InSecondPane(mouse.X, listWidth))
	rows := kit.Wheel(mouse)
	row, inBody := b.layout.BodyRow(mouse.Y)
	switch {
	case rows != 0 && overCode:
		b.view().Scroll(rows)
	case rows != 0 && b.current() != nil:
		b.current().move(rows)
	case rows != 0:
		b.move(rows)
	case !kit.Clicked(mouse) || !inBody:
	case overCode:
		if listWidth > 0 {
			b.focus = onClickedCode
		}
		// The code ends an edge and a space before the screen does.
		b.view().Point(mouse.X-(b.layout.Width-2-codeWidth), row)
	case b.current() != nil:
		b.focus = onList
		b.current().click(row)
	case b.onHistory():
		b.history.Click(row, len(b.env.State.History))
	}
}

// leaveDecided goes on from a finding that has just been decided to the next that waits
// for a decision, if there is one.
func (b *body) leaveDecided(id string) {
	if b.current() == nil {
		return
	}
	findings := b.current().inOrder()
	at := slices.IndexFunc(findings, func(f *finding.Finding) bool { return f.ID == id })
	for _, f := range slices.Concat(findings[at+1:], findings[:max(at, 0)]) {
		if card.Undecided(f) && !b.env.Saves.Changing(f.ID) {
			b.current().goTo(f)
			return
		}
	}
}

// showFinding selects a finding on the Findings tab.
func (b *body) showFinding(id string) {
	b.setTab(findingsTab)
	b.findings.items.Select(id)
}

func (b *body) showFirstFinding() {
	b.setTab(findingsTab)
	b.findings.move(-kit.AllRows)
}

// leaveComment goes to the first finding from a comment, where the cursor is while there
// are no findings.
func (b *body) leaveComment() {
	if f := b.selected(); f != nil && f.Comment && !b.inCode() {
		b.findings.move(-kit.AllRows)
	}
}

// revealCard scrolls to a card that is new or has grown, if that is in the code in sight.
func (b *body) revealCard(id string) {
	if b.current() != nil && b.preview == nil {
		if b.tab == findingsTab && b.focus != onList {
			// This tab shows only the selected card.
			b.findings.items.Select(id)
		}
		b.settleCurrent()
		b.view().RevealCard(id)
	}
}
