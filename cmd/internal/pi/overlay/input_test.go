package overlay

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

func TestPisKeysGetBubbleTeasNames(t *testing.T) {
	for key, want := range map[piKey]string{
		{Name: "escape"}: "esc", {Name: "pageDown"}: "pgdown", {Name: "home"}: "home", {Name: "shift+tab"}: "shift+tab",
		{Name: "space", Text: " "}: "space", {Name: "ctrl+s"}: "ctrl+s", {Name: "alt+s"}: "alt+s", {Name: "shift+ctrl+up"}: "ctrl+shift+up",
		{Name: "shift+f", Text: "F"}: "F", {Text: "日"}: "日", {Text: "q", Paste: true}: "[q]",
		{Name: "super+q"}: "", {}: "",
	} {
		got := ""
		for _, msg := range key.messages() {
			got += kit.KeyName(msg.(tea.KeyMsg))
		}
		if got != want {
			t.Errorf("%+v became %q, want %q", key, got, want)
		}
	}
}

func TestOnlyTheWheelAndALeftPressAreForwarded(t *testing.T) {
	for mouse, want := range map[piMouse]tea.MouseButton{
		{Type: "wheel", WheelDelta: -1}: tea.MouseButtonWheelUp, {Type: "wheel", WheelDelta: 1}: tea.MouseButtonWheelDown,
		{Type: "press", Button: "left"}: tea.MouseButtonLeft, {Type: "release", Button: "left"}: tea.MouseButtonNone, {Type: "press", Button: "right"}: tea.MouseButtonNone,
	} {
		got := tea.MouseButtonNone
		for _, msg := range mouse.messages() {
			got = msg.(tea.MouseMsg).Button
		}
		if got != want {
			t.Errorf("%+v became %v", mouse, got)
		}
	}
}

func TestTheOverlayTakesPisSizeAndColours(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	for rows, want := range map[int]int{12: 12, 24: 24, 28: 24, 50: 44} {
		if size := (piView{Width: 90, Rows: rows}).messages()[1]; size != (tea.WindowSizeMsg{Width: 90, Height: want}) {
			t.Errorf("%d rows give %v", rows, size)
		}
	}
	view := piView{ColorMode: "truecolor", Colors: map[string]string{"accent": "#ff0000"}}
	accent := func() string { return view.messages()[0].(kit.ThemeMsg).Theme.Accent.Render("x") }
	if !strings.Contains(accent(), "38;2;255;0;0") {
		t.Errorf("the accent is %q", accent())
	}
	t.Setenv("NO_COLOR", "1")
	if accent() != "x" {
		t.Errorf("under NO_COLOR the accent is %q", accent())
	}
}
