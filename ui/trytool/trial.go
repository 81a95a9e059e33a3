// Package trytool lets a person run one of pairhelm's tools: a form from its schema,
// progress, and the result as people and as the model would read it.
package trytool

import (
	"context"
	"encoding/json"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/tools"
	"pairhelm/ui/kit"
)

// Trial takes over its screen's area and messages until it is Done.
type Trial struct {
	registry *tools.Registry
	tool     tools.Tool
	dir      string
	work     *kit.Work

	theme   *kit.Theme
	layout  kit.Layout
	dialogs kit.Dialogs
	form    form
	run     *run
	results []*result // A page opened from search results lies on top of them.
	done    bool
}

type run struct {
	name, status string
	progress     chan string
	cancel       context.CancelFunc
}

type (
	progressMsg struct {
		run  *run
		text string
	}
	resultMsg struct {
		run    *run
		result tools.Result
	}
)

// New opens on the form. Its first messages must be a theme and a size.
func New(registry *tools.Registry, tool tools.Tool, dir string, work *kit.Work) *Trial {
	return &Trial{registry: registry, tool: tool, dir: dir, work: work, form: newForm(tool.Input)}
}

// Done reports that the user has left.
func (t *Trial) Done() bool { return t.done }

// Update takes every message of the screen.
func (t *Trial) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case kit.ThemeMsg:
		t.theme = msg.Theme
		t.reflow()
	case tea.WindowSizeMsg:
		t.layout = kit.NewLayout(msg.Width, msg.Height, 2)
		t.dialogs.Resize(msg.Width, msg.Height)
		t.reflow()
	case tea.KeyMsg:
		return t.press(msg)
	case tea.MouseMsg:
		if shown := t.shown(); shown != nil {
			shown.move(kit.Wheel(msg), t.layout.BodyRows)
		}
	case progressMsg:
		msg.run.status = msg.text
		return msg.run.listen
	case resultMsg:
		if msg.run == t.run {
			t.run, t.results = nil, append(t.results, newResult(msg.run.name, msg.result))
			t.reflow()
		}
	}
	return nil
}

func (t *Trial) shown() *result {
	if len(t.results) == 0 || t.run != nil {
		return nil
	}
	return t.results[len(t.results)-1]
}

func (t *Trial) reflow() {
	for _, r := range t.results {
		r.reflow(t.theme, t.layout.Inner())
	}
}

func (t *Trial) press(key tea.KeyMsg) tea.Cmd {
	switch name := kit.KeyName(key); {
	case t.dialogs.Open():
		return t.dialogs.Press(t.theme, key)
	case t.run != nil:
		// The result still comes, since a cancelled task may have changed files.
		if name == "esc" {
			t.run.cancel()
		}
	case t.shown() != nil:
		return t.read(key)
	case name == "esc":
		t.done = true
	case name == "enter" && t.tool.ReadOnly:
		return t.start(t.tool.Name, t.form.arguments())
	case name == "enter":
		t.dialogs.Show(kit.Confirm{Title: "Run " + t.tool.Name + "?", Yes: "run",
			Text:  "This is a real call, in " + t.dir + ". It can change things there and spend Codex quota.",
			OnYes: func() tea.Cmd { return t.start(t.tool.Name, t.form.arguments()) }})
	default:
		t.form.press(key)
	}
	return nil
}

func (t *Trial) read(key tea.KeyMsg) tea.Cmd {
	shown := t.shown()
	rows, _ := kit.Motion(key, t.layout.BodyRows, len(shown.lines))
	switch kit.KeyName(key) {
	case "esc":
		t.results = t.results[:len(t.results)-1]
	case "]", "tab":
		shown.stepTab(1)
		t.reflow()
	case "[", "shift+tab":
		shown.stepTab(-1)
		t.reflow()
	case "enter":
		if shown.browsing() {
			args, _ := json.Marshal(map[string]string{"url": shown.hits[shown.cursor].URL})
			return t.start("web_fetch", args)
		}
	default:
		shown.move(rows, t.layout.BodyRows)
	}
	return nil
}

func (t *Trial) start(name string, args json.RawMessage) tea.Cmd {
	r := &run{name: name, status: "starting", progress: make(chan string, 16)}
	registry, call := t.registry, tools.Call{Name: name, Args: args, Dir: t.dir, Host: "pairhelm", Progress: func(text string) {
		select {
		case r.progress <- text:
		default:
		}
	}}
	var cmd tea.Cmd
	cmd, r.cancel = t.work.Cancellable(func(ctx context.Context) tea.Msg {
		defer close(r.progress)
		return resultMsg{r, registry.Call(ctx, call)}
	})
	t.run = r
	return tea.Batch(cmd, r.listen)
}

func (r *run) listen() tea.Msg {
	if text, open := <-r.progress; open {
		return progressMsg{r, text}
	}
	return nil
}

// View draws the trial at its screen's size.
func (t *Trial) View() string {
	th, width, rows := t.theme, t.layout.Inner(), t.layout.BodyRows
	header := []string{th.Title.Render("Try "+t.tool.Name) + "  " + t.tool.Title, th.Muted.Render("It runs for real, just as a model would call it.")}
	pane, hints := kit.Pane{Width: width, Focused: true}, kit.Hints("enter", "run", "↑↓", "field", "←→", "choice", "esc", "back")
	switch shown := t.shown(); {
	case t.run != nil:
		pane.Title, pane.Lines, hints = "Running "+t.run.name, kit.Wrap(t.run.status[:min(len(t.run.status), 8000)], width), kit.Hints("esc", "cancel")
	case shown != nil:
		header = []string{shown.headline(th), shown.tabs().View(th, width)}
		pane.Title, pane.Note, pane.Lines = shown.name, kit.Position(shown.top, rows, len(shown.lines)), shown.window(th, width, rows)
		if hints = kit.Hints("↑↓", "scroll", "[ ]", "views", "esc", "back"); shown.browsing() {
			hints = kit.Hints("enter", "open the page", "↑↓", "result", "[ ]", "views", "esc", "back")
		}
	default:
		lines := append(t.form.lines(th, width), append([]string{""}, kit.Wrap(t.tool.Description, width)...)...)
		pane.Title, pane.Lines = "Arguments", kit.Window(lines, kit.Reveal(0, t.form.cursor, rows, len(lines)), rows)
	}
	hints[len(hints)-1].Pinned = true
	return t.dialogs.Over(th, kit.Frame{Layout: t.layout, Header: header, Panes: []kit.Pane{pane}, Footer: hints.Footer(th, width)}.View(th))
}
