// Package pairconsole is the Pair screen: consent, a review's progress, and its findings
// beside the code, to triage, fix and post by keyboard.
//
// Update does no I/O. It starts three kinds of background work, each of which comes back
// as a then: reads of the project (feed.go), saves (saves.go), and jobs for Codex or
// GitHub (job.go). After every message, settle works out what View draws. The packages
// under internal read the project and draw the panes, and know nothing of the console.
package pairconsole

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/lists"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/pairconsole/state"
)

// Options are what the console needs from its host.
type Options struct {
	Project *pair.Project
	Runner  codex.Runner
	Host    kit.Host
	// Terms has the host's name. With a model and an effort too, the console opens on
	// the consent sheet.
	Terms    consent.Terms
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

	state     state.Project
	chosen    state.Choice
	opening   bool // A pairing from History is being read.
	feed      feed
	saves     saves
	colourist colourist
	job       *job              // What this screen has asked of Codex or GitHub.
	watch     *watch            // Set in watch mode.
	sheet     *sheet.Sheet      // Set while consent is asked.
	preview   *codepane.Preview // Set while a fix waits for the user's word.
	progress  progress
	note      string // For the next checkpoint.
	draft     string // A comment that could not be saved.
	undo      []undoStep
	// unstarted is why the latest round never began, which no journal records.
	unstarted error

	tab         tab
	focus       focus
	filter      kit.Input
	findings    lists.Findings
	fileList    lists.Files
	historyList lists.History
	code        *codepane.Pane
	page        page
}

// New makes the console. It reads nothing until it is shown.
func New(options Options) *Console {
	return &Console{Options: options, work: kit.NewWork(), filter: kit.NewInput("", ""), code: codepane.New()}
}

// Name implements kit.Screen.
func (c *Console) Name() string { return "Pair" }

// Context implements kit.Screen.
func (c *Console) Context() string {
	context := filepath.Base(c.Project.Root)
	if c.state.Changes.Version == "" {
		return context
	}
	scope := c.state.Scope
	if c.sheet != nil {
		scope = c.sheet.Terms.Scope
	}
	if work := scopeContext(c.state.Changes.Branch, scope); work != "" {
		context += " · " + work
	}
	if c.sheet != nil && (c.state.Pairing != nil || scope != c.state.Scope) {
		// The count is not that of the sheet's files.
		return context
	}
	return fmt.Sprintf("%s · %s changed", context, kit.Count(len(c.state.Files), "file"))
}

// Modal implements kit.Screen.
func (c *Console) Modal() bool { return c.dialogs.Open() || c.focus == onFilter }

// Unsaved implements kit.Screen.
func (c *Console) Unsaved() string {
	var lost []string
	if c.job != nil && c.job.kind != preparing {
		lost = append(lost, "the "+c.job.kind.noun()+" that is running")
	}
	if c.preview != nil && !c.preview.Applying {
		lost = append(lost, "a fix that is not applied")
	}
	if c.saves.pending() {
		lost = append(lost, kit.Count(len(c.saves.queue), "unsaved change"))
	}
	return strings.Join(lost, " and ")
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
		c.notice = msg
		// It may come from the editor, which has perhaps changed the code.
		cmd = c.reload()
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
	return tea.Batch(cmd, c.colour())
}

// say puts a remark on the status line. It gives no command, so that an action can end with it.
func (c *Console) say(tone kit.Tone, text string) tea.Cmd {
	c.notice = kit.Notice{Text: text, Tone: tone}
	return nil
}

func (c *Console) fail(err error) tea.Cmd { return c.say(kit.Failure, err.Error()) }
