// Package pairconsole is the Pair screen: the changes and their findings, to read, triage,
// fix and post by keyboard.
//
// The console only routes. Package flow has what the keys do, tasks runs that in the
// background, and state reads the project. Update does no I/O: after every message, settle
// works out what View draws.
package pairconsole

import (
	"context"
	"reflect"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/pull"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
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
	Agents      func(context.Context) []flow.Agent
	OfferMarker bool
	// Untrusted says that Pi does not trust the project, and so reviews nothing by itself.
	Untrusted bool
	// OnLastRun opens the console on Pi's last run, when nothing waits for a decision.
	OnLastRun bool
	// PullRequest, if set, is what the console opens on.
	PullRequest *pull.Request
}

// Console is the Pair screen.
type Console struct {
	options Options
	env     *flow.Env
	flows   *flows
	body    *body
	reading *reading
	theme   *kit.Theme
	layout  kit.Layout
	early   []tea.KeyMsg // Keys that came while only the first file was known.
}

// New makes the console. It reads nothing until it is shown.
func New(options Options) *Console {
	env := flow.NewEnv(options.Project, options.Runner, options.Terms)
	c := &Console{options: options, env: env, body: newBody(env)}
	c.reading = &reading{body: c.body, status: env.Status}
	c.flows = newFlows(env, options, c.body)
	c.flows.standing.OffersMarker = options.OfferMarker
	c.flows.standing.Untrusted = options.Untrusted
	env.Feed.Chosen.OrLastRun = options.OnLastRun
	env.Feed.OnChange = c.follow
	return c
}

// Name implements kit.Screen.
func (c *Console) Name() string { return "Pair" }

// Context implements kit.Screen.
func (c *Console) Context() string { return c.header().context() }

// Modal implements kit.Screen.
func (c *Console) Modal() bool { return c.env.Dialogs.Open() || c.reading.typing() || len(c.early) > 0 }

// Unsaved implements kit.Screen.
func (c *Console) Unsaved() string {
	var lost []string
	if job := c.env.Jobs.Current; job != nil && job.Kind != tasks.Preparing && job.Kind != tasks.Fetching {
		lost = append(lost, "the "+job.Kind.Noun()+" that is running")
	}
	if preview := c.flows.fix.Preview; preview != nil && !preview.Applying {
		lost = append(lost, "a fix that is not applied")
	}
	if pending := c.env.Saves.Pending(); pending > 0 {
		lost = append(lost, kit.Count(pending, "unsaved change"))
	}
	if c.env.Dialogs.HasTyping() {
		lost = append(lost, "what you have typed")
	}
	return strings.Join(lost, " and ")
}

// Linger implements kit.Lingerer.
func (c *Console) Linger() bool { return c.env.Saves.CloseWhenDone() }

// Init implements kit.Screen.
func (c *Console) Init() tea.Cmd {
	var cmds []tea.Cmd
	if c.options.PullRequest != nil {
		cmds = append(cmds, c.flows.pull.Show(c.options.PullRequest))
	}
	cmds = append(cmds, c.env.Feed.Start())
	switch terms := c.options.Terms; {
	case terms.Model == "" || terms.Effort == "":
	case terms.Standing:
		cmds = append(cmds, c.flows.standing.Propose(terms))
	default:
		cmds = append(cmds, c.flows.review.Propose(terms))
	}
	return tea.Batch(append(cmds, c.settle())...)
}

// Close implements kit.Screen.
func (c *Console) Close() { c.env.Work.Close() }

// Update implements kit.Screen.
func (c *Console) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case kit.ThemeMsg:
		c.theme = msg.Theme
	case tea.WindowSizeMsg:
		c.layout = kit.NewLayout(msg.Width, msg.Height, 2)
		c.env.Dialogs.Resize(msg.Width, msg.Height)
	case kit.Notice:
		c.env.Status.Show(msg)
		// It may come from the editor, which has perhaps changed the code.
		cmd = c.env.Feed.Reload()
	case tasks.Then:
		if msg != nil {
			cmd = msg()
		}
	case tea.KeyMsg:
		if c.mustWait(msg) {
			c.early = append(c.early, msg)
		} else {
			cmd = c.press(msg)
		}
	case tea.MouseMsg:
		cmd = c.point(msg)
	}
	if c.options.OfferMarker && c.env.State.Loaded {
		c.options.OfferMarker = false
		cmd = tea.Batch(cmd, c.flows.standing.Offer())
	}
	cmds := []tea.Cmd{cmd, c.settle()}
	for len(c.early) > 0 && !c.env.State.Glimpsed {
		key := c.early[0]
		c.early = c.early[1:]
		if kit.KeyName(key) == "q" && !c.env.Dialogs.Open() && !c.reading.typing() {
			cmds = append(cmds, kit.RequestClose)
		}
		cmds = append(cmds, c.press(key), c.settle())
	}
	return tea.Batch(cmds...)
}

// mustWait reports a key that needs more than the first file. It is kept until the rest has
// been read, so that what it does never depends on how long that took.
func (c *Console) mustWait(key tea.KeyMsg) bool {
	_, scrolls := kit.Paging(key, c.layout.BodyRows)
	staysInFile := scrolls && key.Type != tea.KeySpace && len(c.early) == 0
	return c.env.State.Glimpsed && !staysInFile
}

// follow brings the screen up to a new reading of the project.
func (c *Console) follow(last state.Project) {
	now := c.env.State
	if now.Pairing != nil && last.Pairing != nil && !now.Pairing.Started.Equal(last.Pairing.Started) {
		// A new round, perhaps another process's, overtakes what was said of the last.
		c.flows.review.Unstarted = nil
		c.env.Status.Clear()
	}
	if last.Pairing != nil && !now.Shows(last.Pairing.ID) {
		c.flows.triage.Forget()
	}
	c.body.follow(last)
	if !reflect.DeepEqual(now.Pairing, last.Pairing) || !reflect.DeepEqual(now.Findings(), last.Findings()) {
		c.body.redraw()
	}
	if !last.Loaded && c.body.tab == findingsTab && c.onlyReading() {
		c.body.setTab(changesTab)
	}
}

// onlyReading reports that there is work to read, and nothing to decide or to put right.
func (c *Console) onlyReading() bool {
	now := c.env.State
	isSettled := now.Scope.IsRecent() || !slices.ContainsFunc(now.Findings(), card.Unsettled)
	return len(now.Files) > 0 && isSettled && c.flows.review.Failure() == nil && c.env.Jobs.Current == nil
}

// press gives a key to a dialog, then a text input, then whatever is in front.
func (c *Console) press(key tea.KeyMsg) tea.Cmd {
	c.env.Status.Clear()
	if c.env.Dialogs.Open() {
		return c.env.Dialogs.Press(c.theme, key)
	}
	if c.reading.typing() {
		if kit.KeyName(key) != c.options.ApplyKey {
			return c.reading.typeKey(key)
		}
		c.reading.typeKey(kit.KeyNamed("enter"))
	}
	if rows, ok := kit.Motion(key, c.layout.BodyRows, kit.AllRows); ok {
		c.move(rows)
		return nil
	}
	if c.flows.consent.Sheet == nil && c.reading.page(key) {
		return nil
	}
	if c.env.Jobs.Is(tasks.Preparing) && kit.KeyName(key) != "esc" {
		// A question is about to open, and a y meant for something else would answer it.
		return c.env.Status.Say(kit.Warning, c.env.Jobs.NeedNone())
	}
	cmd, refusal := c.keysInForce().Press(key)
	if refusal.Text != "" {
		c.env.Status.Show(refusal)
	}
	return cmd
}

func (c *Console) keysInForce() kit.Keymap {
	switch {
	case c.flows.consent.Sheet != nil:
		return c.flows.consent.Keys()
	case c.flows.fix.Preview != nil:
		return append(c.flows.fix.Keys(), c.reading.lookKeys()...)
	}
	return c.keys().all()
}

func (c *Console) move(rows int) {
	if sheet := c.flows.consent.Sheet; sheet != nil {
		sheet.Move(rows)
	} else {
		c.body.move(rows)
	}
}

func (c *Console) point(mouse tea.MouseMsg) tea.Cmd {
	sheet := c.flows.consent.Sheet
	covered := sheet != nil || c.flows.fix.Preview != nil
	row, inBody := c.layout.BodyRow(mouse.Y)
	switch {
	case c.env.Dialogs.Open():
		return c.env.Dialogs.Mouse(c.theme, mouse)
	case sheet != nil && kit.Clicked(mouse) && inBody && sheet.Click(mouse.X, row):
		return c.flows.consent.LeaveOut()
	case covered:
		c.move(kit.Wheel(mouse))
	case kit.Clicked(mouse) && c.layout.OnTabs(mouse.Y):
		if clicked := c.header().tabs().At(mouse.X-2, c.layout.Inner()); clicked >= 0 {
			c.body.setTab(tab(clicked))
		}
	default:
		c.body.point(mouse)
	}
	return nil
}

// settle works out what View needs, so that drawing changes nothing. Its command finds the
// colours that the code in view still lacks.
func (c *Console) settle() tea.Cmd {
	if c.theme == nil {
		return nil
	}
	c.layout = c.layout.With(c.header().notice())
	if sheet := c.flows.consent.Sheet; sheet != nil {
		sheet.Settle(c.theme, c.layout)
	}
	return c.body.settle(c.theme, c.layout, c.pages(), c.flows.fix.Preview)
}

// View implements kit.Screen.
func (c *Console) View() string {
	th := c.theme
	header := c.header()
	frame := kit.Frame{Layout: c.layout}
	if sheet := c.flows.consent.Sheet; sheet != nil {
		frame = sheet.Frame()
	} else {
		frame.Header = header.lines()
		frame.Panes = c.body.panes()
	}
	frame.Notice = header.notice()
	if c.reading.typing() {
		frame.Footer = c.reading.inputBar()
	} else {
		frame.Footer = c.keysInForce().Footer(th, c.layout.Inner())
	}
	return c.env.Dialogs.Over(th, frame.View(th))
}

func (c *Console) header() header {
	return header{theme: c.theme, layout: c.layout, env: c.env, flows: c.flows, body: c.body}
}

func (c *Console) pages() pages {
	return pages{theme: c.theme, width: c.layout.Inner(), env: c.env, review: c.flows.review, body: c.body}
}

func (c *Console) keys() keys {
	return keys{env: c.env, flows: c.flows, body: c.body, reading: c.reading, applyKey: c.options.ApplyKey, selected: c.body.selected()}
}
