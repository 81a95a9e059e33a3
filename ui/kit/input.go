package kit

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// Input is one line of text with the usual editing keys. Bubbles does the editing; the
// drawing is ours, because its cursor needs a terminal and inside Pi we have a pipe.
type Input struct {
	Placeholder string
	edit        textinput.Model
}

// NewInput starts with the cursor after value.
func NewInput(value, placeholder string) Input {
	edit := textinput.New()
	edit.Cursor.SetMode(cursor.CursorStatic)
	edit.KeyMap.Paste.SetEnabled(false)
	edit.Focus()
	edit.SetValue(value)
	return Input{Placeholder: placeholder, edit: edit}
}

// Update applies a key or a paste.
func (in *Input) Update(key tea.KeyMsg) {
	if key.Type == tea.KeySpace {
		key.Runes = []rune{' '}
	}
	in.edit, _ = in.edit.Update(key)
}

// Value is the text so far.
func (in *Input) Value() string { return in.edit.Value() }

// View draws the part of the text around the cursor, in at most width cells.
func (in *Input) View(th *Theme, width int) string {
	text := []rune(in.edit.Value() + " ")
	if len(text) == 1 {
		return th.Cursor.Render(" ") + th.Muted.Render(ansi.Truncate(in.Placeholder, max(width-1, 0), "…"))
	}
	at := in.edit.Position()
	before := Line(string(text[max(at-width, 0):at]))
	under := Line(string(text[at]))
	after := Line(strings.TrimSuffix(string(text[at+1:min(at+1+width, len(text))]), " "))
	if over := Width(before+under) - width; over > 0 {
		before = ansi.TruncateLeft(before, over+2, "…")
	}
	return ansi.Truncate(before+th.Cursor.Render(under)+after, width, "")
}

// FilterBar draws the input as a screen's footer, with as many of the hints as fit.
func (in *Input) FilterBar(th *Theme, hints Keymap, width int) string {
	bar := th.Accent.Render("/") + in.View(th, width-1)
	return Spread(bar, hints.Footer(th, width-Width(bar)-2), width)
}
