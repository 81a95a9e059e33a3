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

// Panel is the Tools screen. It routes keys and messages to its parts.
type Panel struct {
	Options
	theme   *kit.Theme
	work    *kit.Work
	dialogs kit.Dialogs
	notice  kit.Notice

	link    link
	catalog selection.Catalog
	stage   stage.Stage
	panes   panes
	presets presetsDialog
	trial   *trytool.Trial
}

// New makes the panel. It reads nothing until it is shown.
func New(options Options) *Panel {
	p := &Panel{Options: options, work: kit.NewWork()}
	p.panes.list = newList(&p.stage)
	p.presets = presetsDialog{root: options.Root, work: p.work, dialogs: &p.dialogs, stage: &p.stage, staged: p.afterDialog}
	return p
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
func (p *Panel) Modal() bool { return p.dialogs.Open() || p.panes.focus == onFilter || p.trial != nil }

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
		p.panes.layout = kit.NewLayout(msg.Width, msg.Height, 2)
		p.dialogs.Resize(msg.Width, msg.Height)
	case kit.Notice:
		p.notice = msg
	case targetsMsg:
		p.presets.take(msg.presets)
		cmd = p.offer(msg)
	case catalogMsg:
		cmd = p.receive(msg)
	case presetsMsg:
		p.presets.take(msg)
	case savedMsg:
		p.notice = msg.notice
		p.presets.take(msg.presets)
		cmd = p.link.load(false)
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
	case p.panes.focus == onFilter && kit.KeyName(key) == p.ApplyKey:
		p.panes.focus = onList
	case p.panes.focus == onFilter:
		p.panes.editFilter(key)
		return nil
	}
	if p.panes.moveBy(key) {
		return nil
	}
	cmd, refusal := p.keymap().Press(key)
	if refusal.Text != "" {
		p.notice = refusal
	}
	return cmd
}

func (p *Panel) point(mouse tea.MouseMsg) tea.Cmd {
	if p.dialogs.Open() {
		return p.dialogs.Mouse(p.theme, mouse)
	}
	if kit.Clicked(mouse) {
		p.notice = kit.Notice{}
	}
	if onMark := p.panes.point(mouse); onMark {
		p.afterStaging(p.stager().toggle())
	}
	return nil
}

func (p *Panel) stager() stager { return stager{stage: &p.stage, list: &p.panes.list} }

// afterStaging must follow each change to the stage.
func (p *Panel) afterStaging(notice kit.Notice) {
	p.notice = notice
	p.panes.list.recount()
}

// afterDialog adds what applying costs, which the dialog's own notice would hide.
func (p *Panel) afterDialog(notice kit.Notice) {
	p.afterStaging(notice)
	if cost := p.cacheNotice(); cost != "" && notice.Text != "" {
		p.notice.Text += ". " + cost
	}
}

// settle works out what View needs, so that drawing changes nothing.
func (p *Panel) settle() {
	if p.theme == nil {
		return
	}
	p.panes.layout = p.panes.layout.With(p.standingNotice())
	p.panes.settle(describer{theme: p.theme, stage: &p.stage, list: &p.panes.list, applyKey: p.ApplyKey, live: p.catalog.Branch != ""})
}
