// Package ui is the root Bubble Tea model: the title line, moving between screens, and
// leaving. It runs in a terminal of its own and, without a renderer, inside Pi.
package ui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"pairhelm/ui/kit"
)

const (
	brand = " pairhelm  "
	// A shorter terminal gives the title line's row to the screen.
	titleMinHeight = 8
)

// App shows one of its screens at a time. It ends with tea.Quit, after which the
// caller calls Close.
type App struct {
	theme          *kit.Theme
	screens        []kit.Screen
	started        []bool
	current        int
	dialogs        kit.Dialogs
	width, height  int
	start, suspend tea.Cmd // Nil where the terminal is not ours.
}

// New opens on screens[first]. It draws nothing until it is told its size.
func New(theme *kit.Theme, first int, screens ...kit.Screen) *App {
	return &App{theme: theme, screens: screens, started: make([]bool, len(screens)), current: first}
}

// Init implements tea.Model. The first screen starts when the size is known.
func (a *App) Init() tea.Cmd { return a.start }

// Close stops whatever the screens started.
func (a *App) Close() {
	for i, screen := range a.screens {
		if a.started[i] {
			screen.Close()
		}
	}
}

// Update implements tea.Model.
func (a *App) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	return a, a.route(msg)
}

func (a *App) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
		a.dialogs.Resize(a.width, a.height)
		return tea.Batch(a.broadcast(a.screenSize()), a.show(a.current))
	case kit.ThemeMsg:
		a.theme = msg.Theme
	case tea.ResumeMsg:
		// Bubble Tea does not take the mouse back by itself.
		return tea.EnableMouseCellMotion
	case kit.CloseMsg:
		return a.leave()
	case tea.KeyMsg:
		return a.pressEach(msg)
	case tea.MouseMsg:
		return a.point(msg)
	case kit.Notice:
		return a.toScreen(msg)
	}
	return a.broadcast(msg)
}

// pressEach takes apart letters that arrived together, as they do over a slow link.
func (a *App) pressEach(key tea.KeyMsg) tea.Cmd {
	if key.Type != tea.KeyRunes || key.Paste || len(key.Runes) == 1 {
		return a.press(key)
	}
	var cmds []tea.Cmd
	for _, r := range key.Runes {
		cmds = append(cmds, a.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}))
	}
	return tea.Batch(cmds...)
}

func (a *App) press(key tea.KeyMsg) tea.Cmd {
	name := kit.KeyName(key)
	switch {
	case name == "ctrl+z":
		return a.suspend
	case name == "ctrl+c" && a.dialogs.Open():
		return tea.Quit
	case name == "ctrl+c":
		return a.leave()
	case a.dialogs.Open():
		return a.dialogs.Press(a.theme, key)
	case a.started[a.current] && a.screens[a.current].Modal():
		return a.toScreen(key)
	case name == "q":
		return a.leave()
	}
	for i := range a.screens {
		if name == fmt.Sprint(i+1) {
			return a.show(i)
		}
	}
	return a.toScreen(key)
}

func (a *App) point(mouse tea.MouseMsg) tea.Cmd {
	if a.dialogs.Open() {
		return nil
	}
	mouse.Y -= a.titleRows()
	if mouse.Y >= 0 {
		return a.toScreen(mouse)
	}
	if tab := a.tabs().At(mouse.X-len(brand), a.width); tab >= 0 && kit.Clicked(mouse) {
		return a.show(tab)
	}
	return nil
}

// show starts a screen on its first use, so that an unvisited one costs nothing.
func (a *App) show(i int) tea.Cmd {
	a.current = i
	if a.started[i] || a.width == 0 {
		return nil
	}
	a.started[i] = true
	screen := a.screens[i]
	return tea.Batch(screen.Update(kit.ThemeMsg{Theme: a.theme}), screen.Update(a.screenSize()), screen.Init())
}

func (a *App) leave() tea.Cmd {
	var unsaved []string
	for i, screen := range a.screens {
		if !a.started[i] {
			continue
		}
		if saving, ok := screen.(kit.Lingerer); ok && saving.Linger() {
			return a.show(i)
		}
		if screen.Unsaved() != "" {
			unsaved = append(unsaved, screen.Unsaved())
		}
	}
	if len(unsaved) == 0 {
		return tea.Quit
	}
	a.dialogs.Show(kit.Confirm{
		Title: "Discard and close?",
		Text:  "Closing now discards " + strings.Join(unsaved, " and ") + ".",
		Yes:   "discard", No: "go back",
		OnYes: func() tea.Cmd { return tea.Quit },
	})
	return nil
}

func (a *App) toScreen(msg tea.Msg) tea.Cmd {
	if !a.started[a.current] {
		return nil
	}
	return a.screens[a.current].Update(msg)
}

func (a *App) broadcast(msg tea.Msg) tea.Cmd {
	var cmds []tea.Cmd
	for i, screen := range a.screens {
		if a.started[i] {
			cmds = append(cmds, screen.Update(msg))
		}
	}
	return tea.Batch(cmds...)
}

func (a *App) titleRows() int {
	if a.height < titleMinHeight {
		return 0
	}
	return 1
}

func (a *App) screenSize() tea.WindowSizeMsg {
	return tea.WindowSizeMsg{Width: a.width, Height: a.height - a.titleRows()}
}

// View implements tea.Model.
func (a *App) View() string {
	if !a.started[a.current] {
		return ""
	}
	view := a.screens[a.current].View()
	if a.titleRows() > 0 {
		view = a.title() + "\n" + view
	}
	return a.dialogs.Over(a.theme, view)
}

// title keeps the context before the brand when both do not fit, because the context
// says what the apply key will change.
func (a *App) title() string {
	left := a.theme.Bold.Render(brand) + a.tabs().View(a.theme, a.width)
	context := kit.Line(a.screens[a.current].Context())
	room := a.width - kit.Width(left) - 3
	if room < min(kit.Width(context), 24) {
		return kit.Fit(" "+a.theme.Muted.Render(context), a.width)
	}
	return kit.Spread(left, a.theme.Muted.Render(ansi.Truncate(context, room, "…"))+" ", a.width)
}

func (a *App) tabs() kit.Tabs {
	tabs := kit.Tabs{Current: a.current}
	for i, screen := range a.screens {
		label := screen.Name()
		if len(a.screens) > 1 {
			label = fmt.Sprint(i+1, " ", label)
		}
		tabs.Labels = append(tabs.Labels, label)
	}
	return tabs
}
