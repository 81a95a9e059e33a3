package kit

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"
)

// tabStandIn keeps a tab through Bubbles' text area, which would make spaces of it. It is a
// noncharacter, so no text has it.
const tabStandIn = "\uFDD0"

// TextArea is several lines of text. As for Input, Bubbles does the editing and we draw.
type TextArea struct {
	placeholder string
	edit        textarea.Model
}

// NewTextArea starts with the cursor after value.
func NewTextArea(value, placeholder string) *TextArea {
	edit := textarea.New()
	edit.Cursor.SetMode(cursor.CursorStatic)
	edit.KeyMap.Paste.SetEnabled(false)
	edit.KeyMap.InsertNewline.SetKeys("ctrl+j", "alt+enter")
	edit.MaxHeight = 0
	edit.Focus()
	edit.SetValue(forEditing(value))
	return &TextArea{placeholder: placeholder, edit: edit}
}

// forEditing also takes a lone CR for a line break, as terminals paste one.
func forEditing(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", tabStandIn).Replace(text)
}

// Update applies a key or a paste.
func (a *TextArea) Update(key tea.KeyMsg) {
	switch key.Type {
	case tea.KeySpace:
		key.Runes = []rune{' '}
	case tea.KeyRunes:
		key.Runes = []rune(forEditing(string(key.Runes)))
	default:
	}
	a.edit, _ = a.edit.Update(key)
}

// Value is the text so far.
func (a *TextArea) Value() string { return strings.ReplaceAll(a.edit.Value(), tabStandIn, "\t") }

// Rows draws the rows around the cursor, in at most width cells and height rows.
func (a *TextArea) Rows(th *Theme, width, height int) (rows []string) {
	if a.edit.Value() == "" {
		return []string{th.Cursor.Render(" ") + th.Muted.Render(Fit(a.placeholder, width-1))}
	}
	info := a.edit.LineInfo()
	cursorRow := 0
	for number, line := range strings.Split(a.Value(), "\n") {
		at := -1
		if number == a.edit.Line() {
			runes := []rune(line)
			at = len(Line(string(runes[:min(info.StartColumn+info.ColumnOffset, len(runes))])))
		}
		// The space is where the cursor stands after the last character.
		for rest := Line(line) + " "; rest != ""; {
			end := Fitting(rest, width)
			if space := strings.LastIndexByte(rest[:end], ' '); end < len(rest) && space > 0 {
				end = space + 1
			}
			row := rest[:end]
			if at >= 0 && at < end {
				size, _ := FirstCharacter(row[at:])
				row = row[:at] + th.Cursor.Render(row[at:at+size]) + row[at+size:]
				cursorRow = len(rows)
			}
			rows = append(rows, row)
			rest = rest[end:]
			at -= end
		}
	}
	return Window(rows, cursorRow-height+1, height)
}
