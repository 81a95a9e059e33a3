// Package toolpanel is the Tools screen: it shows what the model may use, stages changes
// to that, and applies them to a Pi session or to the project default.
package toolpanel

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/selection"
	"pairhelm/tools"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
	"pairhelm/ui/trytool"
)

// Narrower than this, the panel shows one pane at a time.
const twoPaneWidth = 92

// Options are what the panel needs from its host.
type Options struct {
	// Targets lists what can be edited. The last is the fallback, and of several others
	// the user chooses.
	Targets  func(context.Context) []Target
	Dir      string // Where a tried tool runs.
	Root     string
	Registry *tools.Registry
	ApplyKey string
	Remarks  []string // What is missing on this machine, and how to get it.
}

type focus int

const (
	onList focus = iota
	onDetails
	onFilter
)

// Panel is the Tools screen.
type Panel struct {
	Options
	theme   *kit.Theme
	work    *kit.Work
	dialogs kit.Dialogs
	notice  kit.Notice
	layout  kit.Layout

	link    link
	catalog selection.Catalog
	stage   stage.Stage
	list    list
	focus   focus
	filter  kit.Input

	presets    presetsMsg
	presetMenu kit.Menu

	described  row // What the details are about.
	details    []string
	detailsTop int
	trial      *trytool.Trial
}

// New makes the panel. It reads nothing until it is shown.
func New(options Options) *Panel {
	return &Panel{Options: options, work: kit.NewWork(), list: newList()}
}

// Name implements kit.Screen.
func (p *Panel) Name() string { return "Tools" }

// Context implements kit.Screen. It names what apply will change.
func (p *Panel) Context() string {
	switch {
	case p.link.target == nil:
		return ""
	case p.link.gone:
		return p.link.target.Title() + " · ended"
	case !p.catalog.Seen.IsZero():
		return p.link.target.Title() + " · Pi seen " + kit.Ago(p.catalog.Seen)
	}
	return p.link.target.Title()
}

// Loading reports whether the first answer of the target is still to come.
func (p *Panel) Loading() bool { return !p.link.loaded }

// Modal implements kit.Screen.
func (p *Panel) Modal() bool { return p.dialogs.Open() || p.focus == onFilter || p.trial != nil }

// Unsaved implements kit.Screen.
func (p *Panel) Unsaved() string {
	var lost []string
	if p.stage.Len() > 0 {
		lost = append(lost, p.staged())
	}
	if p.trial != nil && p.trial.Running() {
		lost = append(lost, "the call that is running")
	}
	return strings.Join(lost, " and ")
}

func (p *Panel) staged() string { return kit.Count(p.stage.Len(), "staged change") }

// Init implements kit.Screen.
func (p *Panel) Init() tea.Cmd { return p.findTargets(false) }

// Close implements kit.Screen.
func (p *Panel) Close() { p.work.Close() }

// Update implements kit.Screen.
func (p *Panel) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case kit.ThemeMsg:
		p.theme = msg.Theme
	case tea.WindowSizeMsg:
		p.layout = kit.NewLayout(msg.Width, msg.Height, 2)
		p.dialogs.Resize(msg.Width, msg.Height)
	case kit.Notice:
		p.notice = msg
	case targetsMsg:
		p.presets = msg.presets
		cmd = p.offer(msg)
	case catalogMsg:
		cmd = p.receive(msg)
	case presetsMsg:
		p.takePresets(msg)
	case savedMsg:
		p.notice = msg.notice
		p.takePresets(msg.presets)
		cmd = p.load(false)
	case tea.KeyMsg:
		if p.trial == nil {
			cmd = p.press(msg)
			p.settle()
			return cmd
		}
	case tea.MouseMsg:
		if p.trial == nil {
			cmd = p.point(msg)
			p.settle()
			return cmd
		}
	}
	if p.trial != nil {
		cmd = tea.Batch(cmd, p.trial.Update(msg))
		if p.trial.Done() {
			p.trial = nil
		}
	}
	p.settle()
	return cmd
}

func (p *Panel) press(key tea.KeyMsg) (cmd tea.Cmd) {
	p.notice = kit.Notice{}
	switch {
	case p.dialogs.Open():
		return p.dialogs.Press(p.theme, key)
	case p.focus == onFilter:
		return p.editFilter(key)
	}
	if rows, ok := kit.Motion(key, p.layout.BodyRows, len(p.list.rows)+len(p.details)); ok {
		p.move(p.focus, rows)
		return nil
	}
	cmd, refusal := p.keymap().Press(key)
	if refusal.Text != "" {
		p.notice = refusal
	}
	return cmd
}

func (p *Panel) editFilter(key tea.KeyMsg) tea.Cmd {
	switch name := kit.KeyName(key); name {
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
	case p.ApplyKey:
		p.focus = onList
		return p.press(key)
	default:
		p.filter.Update(key)
		p.list.setFilter(p.filter.Value(), p.list.deep)
	}
	return nil
}

func (p *Panel) move(pane focus, rows int) {
	if pane == onDetails {
		p.detailsTop += rows
		return
	}
	p.list.moveTo(p.list.cursor + rows)
}

func (p *Panel) point(mouse tea.MouseMsg) tea.Cmd {
	if p.dialogs.Open() {
		return p.dialogs.Mouse(p.theme, mouse)
	}
	pane := onList
	if left, _ := p.paneWidths(); p.wide() && kit.InSecondPane(mouse.X, left) || !p.wide() && p.focus == onDetails {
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
		p.notice = kit.Notice{}
		if pane == onList && p.list.top+line < len(p.list.rows) {
			p.click(p.list.rowAt(line), mouse.X)
		}
	}
	return nil
}

// click selects a row. On its mark it also toggles the tool, or folds the group.
func (p *Panel) click(row, x int) {
	p.move(onList, row-p.list.cursor)
	if onMark := x < 2+markColumn+2; onMark && p.list.selected().tool != nil {
		p.toggle()
	} else if onMark {
		p.list.fold(!p.list.isFolded(p.list.selected().group))
	}
}

// settle works out what View needs, so that drawing changes nothing.
func (p *Panel) settle() {
	if p.theme == nil {
		return
	}
	p.layout = p.layout.With(p.standingNotice())
	p.list.reveal(p.layout.BodyRows)
	if selected := p.list.selected(); !selected.same(p.described) {
		p.described = selected
		p.detailsTop = 0
	}
	_, width := p.paneWidths()
	p.details = p.describe(width)
	p.detailsTop = kit.ClampTop(p.detailsTop, p.layout.BodyRows, len(p.details))
}

func (p *Panel) wide() bool { return p.layout.Width >= twoPaneWidth }

func (p *Panel) paneWidths() (list, details int) {
	if !p.wide() {
		return p.layout.Inner(), p.layout.Inner()
	}
	return p.layout.Split(min(p.layout.Width/2, 66))
}
