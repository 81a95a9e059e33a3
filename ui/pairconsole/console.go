// Package pairconsole is the Pair screen: consent, a review's progress, and its findings
// beside the code, to triage by keyboard.
package pairconsole

import (
	"context"
	"fmt"
	"path/filepath"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const (
	// Narrower than this, the console shows one pane at a time.
	twoPaneWidth = 78
	// Narrower than this, the code takes the whole width while it has the focus.
	zoomWidth = 100
)

// Options are what the console needs from its host.
type Options struct {
	Project *pair.Project
	Runner  codex.Runner
	Host    kit.Host
	// Terms has the host's name. With a model and an effort too, the console opens on
	// the consent sheet.
	Terms    pair.Terms
	ApplyKey string
	// Agents lists the Pi sessions that could take findings.
	Agents      func(context.Context) []Agent
	OfferMarker bool
}

// Agent is a running Pi session.
type Agent interface {
	Title() string
	Send(ctx context.Context, text string) error
}

type tab int

const (
	findingsTab tab = iota
	changesTab
	activityTab
	reportTab
	tabCount
)

type focus int

const (
	onList focus = iota
	onCode
	onFilter
)

// Console is the Pair screen.
type Console struct {
	Options
	theme   *kit.Theme
	work    *kit.Work
	dialogs kit.Dialogs
	notice  kit.Notice
	layout  kit.Layout

	state
	pinned string // The pairing to show, if not the most recently active.
	feed   feed
	job    *job   // What this screen has asked of the reviewer.
	watch  *watch // Set in watch mode.
	sheet  *sheet // Set while consent is asked.
	undo   []undoStep
	// unstarted is why the latest round never began, which no journal records.
	unstarted error

	tab      tab
	focus    focus
	filter   kit.Input
	findings findingList
	fileList scroller
	code     codePane
	page     page
}

// New makes the console. It reads nothing until it is shown.
func New(options Options) *Console {
	return &Console{Options: options, work: kit.NewWork(), filter: kit.NewInput("", "")}
}

// Name implements kit.Screen.
func (c *Console) Name() string { return "Pair" }

// Context implements kit.Screen.
func (c *Console) Context() string {
	context := filepath.Base(c.Project.Root)
	if c.changes.Version == "" {
		return context
	}
	if c.changes.Branch != "" {
		context += " · " + c.changes.Branch
	}
	if c.sheet != nil && c.pairing != nil {
		// The count is the last pairing's.
		return context
	}
	return fmt.Sprintf("%s · %s changed", context, kit.Count(len(c.files), "file"))
}

// Modal implements kit.Screen.
func (c *Console) Modal() bool { return c.dialogs.Open() || c.focus == onFilter }

// Unsaved implements kit.Screen. Decisions are saved as they are made.
func (c *Console) Unsaved() string {
	if c.job == nil {
		return ""
	}
	return "the review that is running"
}

// Init implements kit.Screen.
func (c *Console) Init() tea.Cmd {
	cmds := []tea.Cmd{c.subscribe(), c.reload()}
	if c.Terms.Model != "" && c.Terms.Effort != "" {
		cmds = append(cmds, c.askConsent(c.Terms))
	}
	return tea.Batch(cmds...)
}

// Close implements kit.Screen.
func (c *Console) Close() { c.work.Close() }

// then is a command's way back to the console: what to do with its result.
type then func(*Console) tea.Cmd

// do runs slow work in the background. The work must leave the console to its then.
func (c *Console) do(work func(context.Context) then) tea.Cmd {
	return c.work.Do(func(ctx context.Context) tea.Msg { return work(ctx) })
}

// Update implements kit.Screen.
func (c *Console) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case kit.ThemeMsg:
		c.theme = msg.Theme
		c.redraw()
	case tea.WindowSizeMsg:
		c.layout = kit.NewLayout(msg.Width, msg.Height, 2)
		c.dialogs.Resize(msg.Width, msg.Height)
		c.redraw()
	case kit.Notice:
		// One may come from the editor, which has perhaps changed the code.
		c.notice, cmd = msg, c.reload()
	case then:
		if msg != nil {
			cmd = msg(c)
		}
	case tea.KeyMsg:
		cmd = c.press(msg)
	case tea.MouseMsg:
		cmd = c.point(msg)
	}
	c.settle()
	return cmd
}

func (c *Console) press(key tea.KeyMsg) tea.Cmd {
	c.notice = kit.Notice{}
	keys := c.keymap()
	switch {
	case c.dialogs.Open():
		return c.dialogs.Press(c.theme, key)
	case c.focus == onFilter:
		return c.editFilter(key)
	case c.sheet != nil:
		keys = c.sheetKeys()
	}
	if rows, ok := kit.Motion(key, c.layout.BodyRows, 1<<30); ok {
		c.move(c.focus, rows)
		return nil
	}
	cmd, refusal := keys.Press(key)
	if refusal.Text != "" {
		c.notice = refusal
	}
	return cmd
}

func (c *Console) editFilter(key tea.KeyMsg) tea.Cmd {
	switch kit.KeyName(key) {
	case "enter":
		c.focus = onList
	case "esc":
		c.focus, c.filter = onList, kit.NewInput("", "")
	case "up", "down", "pgup", "pgdown":
		rows, _ := kit.Motion(key, c.layout.BodyRows, 0)
		c.move(onList, rows)
	case c.ApplyKey:
		c.focus = onList
		return c.press(key)
	default:
		c.filter.Update(key)
	}
	c.redraw()
	return nil
}

func (c *Console) move(pane focus, rows int) {
	switch {
	case c.sheet != nil:
		c.sheet.move(rows, c.layout.BodyRows)
	case !c.hasList():
		c.page.move(rows, c.layout.BodyRows)
	case pane == onCode:
		c.code.top += rows
	case c.tab == changesTab:
		c.fileList.move(rows, len(c.files))
	default:
		c.findings.move(rows, len(c.findings.shown))
	}
}

func (c *Console) point(mouse tea.MouseMsg) tea.Cmd {
	if c.dialogs.Open() {
		return c.dialogs.Mouse(c.theme, mouse)
	}
	pane := onList
	if left, _ := c.paneWidths(); c.sideBySide() && kit.InSecondPane(mouse.X, left) || !c.sideBySide() && c.focus == onCode {
		pane = onCode
	}
	line, inBody := c.layout.BodyRow(mouse.Y)
	switch clicked, rows := c.tabs().At(mouse.X-2, c.layout.Inner()), kit.Wheel(mouse); {
	case rows != 0:
		c.move(pane, rows)
	case !kit.Clicked(mouse):
	case c.sheet != nil:
		if inBody && c.sheet.click(mouse.X, line, c.layout) {
			return c.leaveOut()
		}
	case c.layout.OnTabs(mouse.Y) && clicked >= 0:
		c.setTab(tab(clicked))
	case !inBody || !c.hasList():
	case pane == onCode:
		c.focus = onCode
	case c.tab == changesTab:
		c.focus = onList
		c.move(onList, c.fileList.top+line-c.fileList.cursor)
	default:
		c.focus = onList
		c.findings.click(line)
	}
	return nil
}

func (c *Console) setTab(to tab) {
	c.tab, c.focus, c.page = (to+tabCount)%tabCount, onList, page{}
	c.redraw()
}

func (c *Console) wide() bool { return c.layout.Width >= twoPaneWidth }

func (c *Console) sideBySide() bool {
	return c.wide() && (c.focus != onCode || c.layout.Width >= zoomWidth)
}

func (c *Console) paneWidths() (list, code int) {
	list, code = c.layout.Split(min(max(c.layout.Width*35/100, 26), 52))
	if !c.wide() {
		list = c.layout.Inner()
	}
	if !c.sideBySide() {
		code = c.layout.Inner()
	}
	return list, code
}

func (c *Console) fail(err error) tea.Cmd {
	if err != nil {
		c.notice = kit.Failed(err)
	}
	return nil
}

// scroller is a cursor in a list of which a window is shown.
type scroller struct{ cursor, top int }

func (s *scroller) move(rows, total int) { s.cursor = max(min(s.cursor+rows, total-1), 0) }
