package overlay

import (
	"cmp"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"pairhelm/ui/kit"
)

// piView is the overlay's width, the terminal's height and Pi's theme.
type piView struct {
	Width, Rows int
	ColorMode   string
	Colors      map[string]string
}

func (v piView) messages() []tea.Msg {
	profile := termenv.ANSI256
	if os.Getenv("NO_COLOR") != "" {
		profile = termenv.Ascii
	} else if v.ColorMode == "truecolor" {
		profile = termenv.TrueColor
	}
	c := v.Colors
	palette := kit.Palette{
		Accent: c["accent"], Muted: c["muted"], Border: c["border"],
		Good: c["success"], Warn: c["warning"], Bad: c["error"], Pending: c["warning"],
		Keyword: c["syntaxKeyword"], String: c["syntaxString"], Number: c["syntaxNumber"], Func: c["syntaxFunction"],
		SelectedBg: c["selectedBg"], AddedBg: c["toolSuccessBg"], RemovedBg: c["toolErrorBg"],
	}
	// Pi shows above and below the overlay once there are rows to spare.
	height := max(min(v.Rows, 24), v.Rows-6)
	return []tea.Msg{kit.ThemeMsg{Theme: kit.NewTheme(palette, profile)}, tea.WindowSizeMsg{Width: v.Width, Height: height}}
}

// piKey is a key as Pi's parser names it, and the text that it types, if any.
type piKey struct {
	Name, Text string
	Paste      bool
}

func (k piKey) messages() []tea.Msg {
	if k.Paste || k.Text != "" && k.Text != " " {
		return []tea.Msg{tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(k.Text), Paste: k.Paste}}
	}
	name := strings.NewReplacer("escape", "esc", "pageUp", "pgup", "pageDown", "pgdown", "shift+enter", "ctrl+j", "shift+ctrl+", "ctrl+shift+").Replace(cmp.Or(k.Text, k.Name))
	// A chord that Bubble Tea has no name for must not be typed out.
	if key := kit.KeyNamed(name); key.Type != tea.KeyRunes || len(key.Runes) == 1 {
		return []tea.Msg{key}
	}
	return nil
}

// piMouse is a mouse event, from the overlay's top left corner.
type piMouse struct {
	Type, Button string
	X, Y         int
	WheelDelta   float64
}

func (m piMouse) messages() []tea.Msg {
	mouse := tea.MouseMsg{X: m.X, Y: m.Y, Action: tea.MouseActionPress}
	switch {
	case m.Type == "wheel" && m.WheelDelta < 0:
		mouse.Button = tea.MouseButtonWheelUp
	case m.Type == "wheel":
		mouse.Button = tea.MouseButtonWheelDown
	case m.Type == "press" && m.Button == "left":
		mouse.Button = tea.MouseButtonLeft
	default:
		return nil
	}
	return []tea.Msg{mouse}
}
