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

// Narrower than this, the console shows one pane at a time.
const twoPaneWidth = 78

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
	keys    kit.Keymap
	dialogs kit.Dialogs
	notice  kit.Notice
	layout  kit.Layout

	state
	feed  feed
	job   *job   // What this screen has asked of the reviewer.
	watch *watch // Set in watch mode.
	sheet *sheet // Set while consent is asked.
	undo  []undoStep

	tab      tab
	focus    focus
	filter   kit.Input
	findings findingList
	files    scroller
	code     codePane
	page     page
}

// New makes the console. It reads nothing until it is shown.
func New(options Options) *Console {
	c := &Console{Options: options, work: kit.NewWork(), filter: kit.NewInput("", "")}
	c.keys = c.keymap()
	return c
}

// Name implements kit.Screen.
func (c *Console) Name() string { return "Pair" }

// Context implements kit.Screen.
func (c *Console) Context() string {
	context := filepath.Base(c.Project.Root)
	if c.changes.Branch != "" {
		context += " · " + c.changes.Branch
	}
	return fmt.Sprintf("%s · %s changed", context, kit.Count(len(c.changes.Changes), "file"))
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
		c.point(msg)
	}
	c.settle()
	return cmd
}

func (c *Console) press(key tea.KeyMsg) tea.Cmd {
	c.notice = kit.Notice{}
	keys := c.keys
	switch {
	case c.dialogs.Open():
		return c.dialogs.Press(c.theme, key)
	case c.focus == onFilter:
		c.editFilter(key)
		return nil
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

func (c *Console) editFilter(key tea.KeyMsg) {
	switch kit.KeyName(key) {
	case "enter":
		c.focus = onList
	case "esc":
		c.focus, c.filter = onList, kit.NewInput("", "")
	default:
		c.filter.Update(key)
	}
	c.redraw()
}

func (c *Console) move(pane focus, rows int) {
	switch {
	case c.sheet != nil:
		c.sheet.move(rows, c.layout.BodyRows)
	case c.tab >= activityTab || !c.hasList():
		c.page.move(rows, c.layout.BodyRows)
	case pane == onCode:
		c.code.top += rows
	case c.tab == changesTab:
		c.files.move(rows, len(c.changes.Changes))
	default:
		c.findings.move(rows, len(c.findings.shown))
	}
}

func (c *Console) point(mouse tea.MouseMsg) {
	if c.dialogs.Open() {
		c.dialogs.Mouse(c.theme, mouse)
		return
	}
	pane, row := onList, mouse.Y-c.layout.BodyTop
	if left, _ := c.paneWidths(); c.wide() && mouse.X > left+3 || !c.wide() && c.focus == onCode {
		pane = onCode
	}
	switch clicked, rows := c.tabs().At(mouse.X-2, c.layout.Inner()), kit.Wheel(mouse); {
	case rows != 0:
		c.move(pane, rows)
	case !kit.Clicked(mouse) || c.sheet != nil:
	case c.layout.HeaderRows == 2 && mouse.Y == c.layout.HeaderTop+1 && clicked >= 0:
		c.setTab(tab(clicked))
	case row < 0 || row >= c.layout.BodyRows:
	case pane == onCode:
		c.focus = onCode
	case c.tab == changesTab:
		c.focus = onList
		c.move(onList, c.files.top+row-c.files.cursor)
	default:
		c.focus = onList
		c.findings.click(row)
	}
}

func (c *Console) setTab(to tab) {
	c.tab, c.focus, c.page = (to+tabCount)%tabCount, onList, page{}
	c.redraw()
}

func (c *Console) wide() bool { return c.layout.Width >= twoPaneWidth }

func (c *Console) paneWidths() (list, code int) {
	if !c.wide() {
		return c.layout.Inner(), c.layout.Inner()
	}
	return c.layout.Split(min(max(c.layout.Width*36/100, 29), 56))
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
