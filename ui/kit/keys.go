package kit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// Binding is one action. Dispatch, the footer, the guide and the manual all read it.
type Binding struct {
	Keys []string // Bubble Tea's names, but "space" for the space bar.
	Help string   // The line in the guide and the manual.

	Hint    string // The word in the footer; without one, or while blocked, the action is left out there.
	HintKey string // What the footer shows as the key, if not Keys[0].
	Pinned  bool   // Stays in the footer while blocked, and when that is too narrow for every hint.

	Do func() tea.Cmd // Nil for a key that is handled elsewhere, and only explained here.
	// Blocked, if set, says why the action cannot run now, or nothing when it can.
	Blocked func() string
}

// Keymap is a screen's actions, in the order in which they are shown.
type Keymap []Binding

// KeyName is the name that a Binding uses for a key. A paste has none of those names.
func KeyName(pressed tea.KeyMsg) string {
	if name := pressed.String(); name != " " {
		return name
	}
	return "space"
}

// KeyNamed is the reverse of KeyName. What names no special key is text.
func KeyNamed(name string) tea.KeyMsg {
	name, alt := strings.CutPrefix(name, "alt+")
	if name == "space" || name == " " {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}, Alt: alt}
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && name != "" && kind.String() == name {
			return tea.KeyMsg{Type: kind, Alt: alt}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name), Alt: alt}
}

// Press runs the first action bound to the key. A blocked one gives its reason instead.
func (k Keymap) Press(pressed tea.KeyMsg) (cmd tea.Cmd, refusal Notice) {
	name := keyName(KeyName(pressed))
	for _, b := range k {
		if b.Do == nil || !key.Matches(name, key.NewBinding(key.WithKeys(b.Keys...))) {
			continue
		}
		if why := b.whyNot(); why != "" {
			return nil, Notice{Text: why, Tone: Warning}
		}
		return b.Do(), Notice{}
	}
	return nil, Notice{}
}

// keyName lets Bubbles match a key by the name that a Binding uses.
type keyName string

func (n keyName) String() string { return string(n) }

func (b Binding) whyNot() string {
	if b.Blocked == nil {
		return ""
	}
	return b.Blocked()
}

// Footer draws the hints that fit. It drops the last unpinned ones first, and then
// the first pinned ones.
func (k Keymap) Footer(th *Theme, width int) string {
	shown := k.hintsThatFit(width)
	hints := make([]key.Binding, len(shown))
	for i, b := range shown {
		style := th.Accent
		if b.whyNot() != "" {
			style = th.Muted
		}
		hints[i] = key.NewBinding(key.WithKeys(b.Keys...), key.WithHelp(style.Render(b.hintKey()), th.Muted.Render(b.Hint)))
	}
	return help.Model{ShortSeparator: "  "}.ShortHelpView(hints)
}

// hintsThatFit chooses for Bubbles' help, which would cut the last hints, pinned or not.
func (k Keymap) hintsThatFit(width int) (shown Keymap) {
	for _, b := range k {
		if b.Hint != "" && (b.Pinned || b.whyNot() == "") {
			shown = append(shown, b)
		}
	}
	for len(shown) > 1 && shown.hintsWidth() > width {
		drop := 0
		for i, b := range shown {
			if !b.Pinned {
				drop = i
			}
		}
		shown = slices.Delete(shown, drop, drop+1)
	}
	return shown
}

func (k Keymap) hintsWidth() int {
	width := -2
	for _, b := range k {
		width += Width(b.hintKey()) + 1 + Width(b.Hint) + 2
	}
	return width
}

func (b Binding) hintKey() string {
	if b.HintKey != "" {
		return b.HintKey
	}
	return b.Keys[0]
}

// Guide lists every action that has a Help, wrapped to width. Bubbles' full help does
// not wrap: it drops a column that is too wide, which at 80 cells is the whole guide.
func (k Keymap) Guide(th *Theme, width int) []string {
	column := 0
	for _, b := range k {
		column = max(column, Width(strings.Join(b.Keys, " "))+2)
	}
	column = min(column, width/2)
	var lines []string
	for _, b := range k {
		if b.Help == "" {
			continue
		}
		label := th.Accent.Render(strings.Join(b.Keys, " "))
		for _, line := range Wrap(b.Help, width-column) {
			lines = append(lines, Fit(label, column)+line)
			label = ""
		}
	}
	return lines
}

// Markdown is the key table for the manual, which tests compare with the page.
func (k Keymap) Markdown() string {
	var table strings.Builder
	table.WriteString("| Key | Does |\n|---|---|\n")
	for _, b := range k {
		if b.Help != "" {
			keys := strings.ReplaceAll(strings.Join(b.Keys, "` `"), "|", `\|`)
			fmt.Fprintf(&table, "| `%s` | %s |\n", keys, b.Help)
		}
	}
	return table.String()
}

// Keys splits key names at spaces, for a Binding.
func Keys(names string) []string { return strings.Fields(names) }

// When gives a hint only while it is of use.
func When(useful bool, hint string) string {
	if !useful {
		return ""
	}
	return hint
}

// Just makes an action that needs no command.
func Just(action func()) func() tea.Cmd {
	return func() tea.Cmd {
		action()
		return nil
	}
}
