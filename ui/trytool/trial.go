// Package trytool lets a person run one of pairhelm's tools: a form from its schema,
// progress, and the result as people and as the model would read it.
package trytool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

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
	notice  kit.Notice
	form    form
	run     *run
	results []*result // A page opened from search results lies on top of them.
	done    bool
}

type run struct {
	name, status string
	started      time.Time
	progress     chan string
	cancel       context.CancelFunc
	cancelled    bool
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

// Running reports that a call is under way.
func (t *Trial) Running() bool { return t.run != nil }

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
		t.point(msg)
	case progressMsg:
		if msg.run == t.run {
			t.run.status = cmp.Or(msg.text, t.run.status)
			return t.listen()
		}
	case resultMsg:
		if msg.run == t.run {
			t.run = nil
			t.results = append(t.results, newResult(msg.run.name, msg.result))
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
	t.notice = kit.Notice{}
	switch name := kit.KeyName(key); {
	case t.dialogs.Open():
		return t.dialogs.Press(t.theme, key)
	case t.run != nil:
		// The result still comes, since a cancelled task may have changed files.
		if name == "esc" {
			t.run.cancel()
			t.run.cancelled = true
		}
	case t.shown() != nil:
		return t.read(key)
	case name == "esc":
		t.done = true
	case name == "enter":
		return t.submit()
	default:
		t.form.press(key)
	}
	return nil
}

func (t *Trial) submit() tea.Cmd {
	call := func() tea.Cmd { return t.start(t.tool.Name, t.form.arguments()) }
	switch missing := t.form.missing(); {
	case missing != "":
		t.notice = kit.Notice{Text: missing + " is required", Tone: kit.Warning}
	case t.tool.ReadOnly:
		return call()
	default:
		t.dialogs.Show(kit.Confirm{Title: "Run " + t.tool.Name + "?", Yes: "run", OnYes: call,
			Text: "This is a real call. It can change files and spend Codex quota.\n\nIt starts in " + t.dir})
	}
	return nil
}

func (t *Trial) point(mouse tea.MouseMsg) {
	line, inBody := t.layout.BodyRow(mouse.Y)
	switch shown := t.shown(); {
	case t.dialogs.Open() || t.run != nil:
	case shown != nil && kit.Wheel(mouse) != 0:
		shown.top = kit.ClampTop(shown.top+kit.Wheel(mouse), t.layout.BodyRows, len(shown.lines))
	case !kit.Clicked(mouse):
	case shown == nil:
		line += t.formTop()
		if inBody && line < len(t.form.fields) {
			t.form.cursor = line
		}
	case inBody && shown.browsing():
		shown.cursor = shown.hitAt(line)
	case t.layout.OnTabs(mouse.Y):
		if tab := shown.tabs().At(mouse.X-2, t.layout.Inner()); tab >= 0 {
			shown.setTab(tab)
			t.reflow()
		}
	}
}

func (t *Trial) formTop() int { return max(t.form.cursor-t.layout.BodyRows+1, 0) }

func (t *Trial) read(key tea.KeyMsg) tea.Cmd {
	shown := t.shown()
	rows, _ := kit.Motion(key, t.layout.BodyRows, len(shown.lines))
	switch kit.KeyName(key) {
	case "esc":
		t.results = t.results[:len(t.results)-1]
	case "]", "tab":
		shown.setTab(shown.tab + 1)
		t.reflow()
	case "[", "shift+tab":
		shown.setTab(shown.tab - 1)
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
	r := &run{name: name, status: "starting", started: time.Now(), progress: make(chan string, 16)}
	registry := t.registry
	call := tools.Call{Name: name, Args: args, Dir: t.dir, Host: "pairhelm", Progress: func(text string) {
		select {
		case r.progress <- text:
		default:
		}
	}}
	var cmd tea.Cmd
	cmd, r.cancel = t.work.Cancellable(func(ctx context.Context) tea.Msg {
		return resultMsg{run: r, result: registry.Call(ctx, call)}
	})
	t.run = r
	return tea.Batch(cmd, t.listen())
}

// listen waits for progress, but only until the clock on the screen must move.
func (t *Trial) listen() tea.Cmd {
	r := t.run
	return t.work.Do(func(ctx context.Context) tea.Msg {
		select {
		case text := <-r.progress:
			return progressMsg{run: r, text: text}
		case <-time.After(time.Second - time.Since(r.started)%time.Second):
		case <-ctx.Done():
		}
		return progressMsg{run: r}
	})
}

// View draws the trial at its screen's size.
func (t *Trial) View() string {
	th := t.theme
	width, rows := t.layout.Inner(), t.layout.BodyRows
	header := []string{th.Title.Render("Try "+t.tool.Name) + "  " + t.tool.Title, th.Muted.Render("It runs for real, just as a model would call it.")}
	pane := kit.Pane{Width: width, Focused: true}
	hints := kit.Hints("enter", "run", "↑↓", "field", "←→", "choice", "esc", "back")
	switch shown := t.shown(); {
	case t.run != nil:
		doing := "Running"
		if t.run.cancelled {
			doing = "Cancelling"
		}
		pane.Title = fmt.Sprint(doing, " ", t.run.name, " ", time.Since(t.run.started).Truncate(time.Second))
		pane.Lines = kit.Wrap(t.run.status[:min(len(t.run.status), 4*width*rows)], width)
		hints = kit.Hints("esc", "cancel")
	case shown != nil:
		header = []string{shown.headline(th), shown.tabs().View(th, width)}
		pane.Title = shown.name
		pane.Note = kit.Position(shown.top, rows, len(shown.lines))
		pane.Lines = shown.window(th, width, rows)
		hints = kit.Hints("↑↓", "scroll", "[ ]", "views", "esc", "back")
		if shown.browsing() {
			hints = kit.Hints("enter", "open the page", "↑↓", "result", "[ ]", "views", "esc", "back")
		}
	default:
		lines := append(t.form.lines(th, width), append([]string{"", th.Bold.Render("What the model is told")}, kit.Styled(th.Muted, t.tool.Description, width)...)...)
		pane.Title = "Arguments"
		pane.Lines = lines[t.formTop():]
	}
	hints[len(hints)-1].Pinned = true
	return t.dialogs.Over(th, kit.Frame{Layout: t.layout, Header: header, Panes: []kit.Pane{pane}, Notice: t.notice, Footer: hints.Footer(th, width)}.View(th))
}
