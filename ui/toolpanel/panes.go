package toolpanel

import (
	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

// Narrower than this, the panel shows one pane at a time.
const twoPaneWidth = 92

type focus int

const (
	onList focus = iota
	onDetails
	onFilter
)

// panes are the list and the details, and which of them has the keys.
type panes struct {
	layout  kit.Layout
	list    list
	details details
	focus   focus
	filter  kit.Input
}

func (p *panes) wide() bool { return p.layout.Width >= twoPaneWidth }

func (p *panes) widths() (list, details int) {
	if !p.wide() {
		return p.layout.Inner(), p.layout.Inner()
	}
	return p.layout.Split(min(p.layout.Width/2, 66))
}

// settle brings the cursor into view, and has the details follow it.
func (p *panes) settle(d describer) {
	p.list.reveal(p.layout.BodyRows)
	_, d.width = p.widths()
	selected := p.list.selected()
	p.details.show(selected, d.describe(selected), p.layout.BodyRows)
}

// moveBy reports whether the key is one that moves.
func (p *panes) moveBy(key tea.KeyMsg) bool {
	rows, moves := kit.Motion(key, p.layout.BodyRows, len(p.list.rows)+len(p.details.lines))
	if moves {
		p.move(p.focus, rows)
	}
	return moves
}

func (p *panes) move(pane focus, rows int) {
	if pane == onDetails {
		p.details.top += rows
		return
	}
	p.list.moveTo(p.list.cursor + rows)
}

func (p *panes) startFilter() {
	p.focus = onFilter
	p.filter = kit.NewInput(p.list.filter, "")
}

func (p *panes) editFilter(key tea.KeyMsg) {
	switch kit.KeyName(key) {
	case "enter":
		p.focus = onList
	case "esc":
		p.focus = onList
		p.list.setFilter("", false)
	case "tab":
		p.list.setFilter(p.filter.Value(), !p.list.deep)
	case "up", "down", "pgup", "pgdown":
		rows, _ := kit.Motion(key, p.layout.BodyRows, 0)
		p.move(onList, rows)
	default:
		p.filter.Update(key)
		p.list.setFilter(p.filter.Value(), p.list.deep)
	}
}

func (p *panes) filterBar(th *kit.Theme) string {
	scope := "search descriptions too"
	if p.list.deep {
		scope = "names only"
	}
	return p.filter.FilterBar(th, kit.Hints("enter", "keep", "esc", "clear", "tab", scope), p.layout.Inner())
}

// point takes the mouse, and reports whether it clicked the mark of a tool.
func (p *panes) point(mouse tea.MouseMsg) (onMark bool) {
	pane := onList
	if left, _ := p.widths(); p.wide() && kit.InSecondPane(mouse.X, left) || !p.wide() && p.focus == onDetails {
		pane = onDetails
	}
	line, inBody := p.layout.BodyRow(mouse.Y)
	switch tab := p.list.tabs().At(mouse.X-2, p.layout.Inner()); {
	case kit.Wheel(mouse) != 0:
		p.move(pane, kit.Wheel(mouse))
	case !kit.Clicked(mouse):
	case p.layout.OnTabs(mouse.Y) && tab >= 0:
		p.list.setTab(tab)
	case inBody:
		p.focus = pane
		if pane == onList && p.list.top+line < len(p.list.rows) {
			return p.click(p.list.rowAt(line), mouse.X)
		}
	}
	return false
}

// click selects a row. On a group's mark it also folds the group.
func (p *panes) click(row, x int) (onToolsMark bool) {
	p.list.moveTo(row)
	selected := p.list.selected()
	onMark := x < 2+markColumn+2
	if onMark && selected.isHeading() {
		p.list.fold(!p.list.isFolded(selected.group))
	}
	return onMark && selected.tool != nil
}

func (p *panes) switchPane() {
	if p.focus == onList {
		p.focus = onDetails
	} else {
		p.focus = onList
	}
}

func (p *panes) sideways(left bool) {
	switch r := p.list.selected(); {
	case p.focus == onList && r.isHeading():
		p.list.fold(left)
	case left:
		p.focus = onList
	default:
		p.focus = onDetails
	}
}

func (p *panes) enter() {
	r := p.list.selected()
	p.sideways(r.isHeading() && !p.list.isFolded(r.group))
}

// escapeAction is what Escape does now, in the footer's word for it.
type escapeAction string

const (
	escapeGoesBack escapeAction = "back"
	escapeClears   escapeAction = "clear"
	escapeCloses   escapeAction = "close"
)

func (p *panes) escapeAction() escapeAction {
	switch {
	case p.focus == onDetails && !p.wide():
		return escapeGoesBack
	case p.list.filter != "":
		return escapeClears
	}
	return escapeCloses
}

func (p *panes) escape() tea.Cmd {
	switch p.escapeAction() {
	case escapeGoesBack:
		p.focus = onList
	case escapeClears:
		p.list.setFilter("", false)
	case escapeCloses:
		return kit.RequestClose
	}
	return nil
}

func (p *panes) needRow() string { return kit.When(len(p.list.rows) == 0, "No tool is selected") }

func (p *panes) needRule() string {
	return kit.When(p.list.selected().rule == nil, "No rule is selected; r adds one")
}
