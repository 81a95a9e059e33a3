package pihost

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/config"
	"pairhelm/ui/kit"
)

// configureSearch is /web-search-config. The key goes from the overlay to the settings
// file, and never through Pi's editor, history or session.
func (s *session) configureSearch(ctx context.Context, args string) error {
	const inTerminal = "run `pairhelm config set " + config.BraveKey + "` in a terminal"
	switch {
	case strings.EqualFold(args, "--show"):
		return s.sayKey("")
	case args != "":
		return errors.New("/web-search-config takes only --show; run it alone to type a key unseen")
	case !s.hasTUI():
		return errors.New("only Pi's TUI can take a key unseen; " + inTerminal)
	}
	prompt := &keyPrompt{input: kit.NewInput("", "")}
	if err := s.overlay.show(ctx, prompt, 64); err != nil || !prompt.saved {
		return err
	}
	return s.sayKey("Saved. ")
}

func (s *session) sayKey(lead string) error {
	key, err := config.Get(config.BraveKey)
	if key.Value == "" {
		return s.did("There is no Brave key, so search uses SearXNG if that is set up, and else DuckDuckGo.", err)
	}
	text := fmt.Sprintf("%sThe Brave key in use is %s, from %s.", lead, key.Value, key.Source)
	if key.Source != key.Env {
		text += " " + key.Env + " is not set."
	}
	return s.did(text, err)
}

// keyPrompt takes a key without showing it.
type keyPrompt struct {
	theme  *kit.Theme
	layout kit.Layout
	input  kit.Input
	notice kit.Notice
	saved  bool
}

func (p *keyPrompt) Init() tea.Cmd { return nil }

func (p *keyPrompt) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case kit.ThemeMsg:
		p.theme = msg.Theme
	case tea.WindowSizeMsg:
		p.layout = kit.NewLayout(msg.Width, min(msg.Height, 11), 1)
	case tea.KeyMsg:
		return p, p.press(msg)
	}
	return p, nil
}

func (p *keyPrompt) press(key tea.KeyMsg) tea.Cmd {
	p.notice = kit.Notice{}
	switch kit.KeyName(key) {
	case "esc", "ctrl+c":
		return tea.Quit
	case "enter":
		err := config.Set(config.BraveKey, p.input.Value())
		if p.saved = err == nil; p.saved {
			return tea.Quit
		}
		p.notice = kit.Failed(err)
	default:
		p.input.Update(key)
	}
	return nil
}

func (p *keyPrompt) View() string {
	if p.layout.Width == 0 {
		return ""
	}
	th, width := p.theme, p.layout.Inner()
	dots := strings.Repeat("•", max(min(utf8.RuneCountInString(p.input.Value()), width-3), 0))
	lines := append([]string{th.Accent.Render("› ") + dots + th.Cursor.Render(" "), ""},
		kit.Styled(th.Muted, "Type or paste it. It is saved in pairhelm's settings, which only you can read.", width)...)
	return kit.Frame{
		Layout: p.layout, Header: []string{th.Title.Render("Web search")}, Notice: p.notice,
		Panes:  []kit.Pane{{Title: "Brave Search key", Width: width, Lines: lines, Focused: true}},
		Footer: kit.Hints("enter", "save", "esc", "cancel").Footer(th, width),
	}.View(th)
}
