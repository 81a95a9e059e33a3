package kit

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// Confirm asks a question. Only y agrees, so that a stray Enter loses nothing.
type Confirm struct {
	Title, Text string
	Yes, No     string // The words for the two answers, such as "discard" and "keep".
	OnYes       func() tea.Cmd
}

// Press implements Dialog.
func (c Confirm) Press(key tea.KeyMsg, _ Area) (bool, func() tea.Cmd) {
	switch strings.ToLower(KeyName(key)) {
	case "y":
		return true, c.OnYes
	case "n", "esc":
		return true, nil
	}
	return false, nil
}

// Box implements Dialog.
func (c Confirm) Box(area Area) Box {
	return Box{Title: c.Title, Lines: Wrap(c.Text, area.Width), Hints: Hints("y", c.Yes, "n", cmp.Or(c.No, "cancel"))}
}

// Prompt asks for one line of text.
type Prompt struct {
	Title, Text string
	Input       Input
	Verb        string // What Enter does, such as "save".
	// Check, if set, says what is wrong with an answer, and the prompt stays open.
	Check   func(answer string) error
	OnEnter func(answer string) tea.Cmd
	fault   error
}

// Press implements Dialog.
func (p *Prompt) Press(key tea.KeyMsg, _ Area) (bool, func() tea.Cmd) {
	p.fault = nil
	switch KeyName(key) {
	case "esc":
		return true, nil
	case "enter":
		answer := strings.TrimSpace(p.Input.Value())
		if p.Check != nil {
			p.fault = p.Check(answer)
		}
		if p.fault != nil {
			return false, nil
		}
		return true, func() tea.Cmd { return p.OnEnter(answer) }
	}
	p.Input.Update(key)
	return false, nil
}

// Box implements Dialog. The text gives way to the input when there is little room.
func (p *Prompt) Box(area Area) Box {
	lines := []string{area.Accent.Render("› ") + p.Input.View(area.Theme, area.Width-2)}
	if p.fault != nil {
		lines = append(lines, Styled(area.Bad, "✗ "+p.fault.Error(), area.Width)...)
	}
	if p.Text != "" {
		text := append(Wrap(p.Text, area.Width), "")
		lines = append(Window(text, 0, area.Rows-len(lines)), lines...)
	}
	return Box{Title: p.Title, Lines: lines, Hints: Hints("enter", cmp.Or(p.Verb, "ok"), "esc", "cancel")}
}

// Menu offers a list to choose from.
type Menu struct {
	Title       string
	Remark      string // A warning below the choices, if there is room.
	items       []menuItem
	cursor, top int
}

type menuItem struct {
	label, detail string
	choose        func() tea.Cmd
}

// Add appends a choice. Both texts may come from outside.
func (m *Menu) Add(label, detail string, choose func() tea.Cmd) {
	m.items = append(m.items, menuItem{label: label, detail: detail, choose: choose})
}

// Preselect puts the cursor on the choice with a label, if there is one.
func (m *Menu) Preselect(label string) {
	m.cursor = max(slices.IndexFunc(m.items, func(item menuItem) bool { return item.label == label }), 0)
}

// Press implements Dialog.
func (m *Menu) Press(key tea.KeyMsg, area Area) (bool, func() tea.Cmd) {
	if rows, ok := Motion(key, area.Rows, len(m.items)); ok {
		m.cursor = max(min(m.cursor+rows, len(m.items)-1), 0)
		m.top = Reveal(m.top, m.cursor, area.Rows, len(m.items))
	}
	if KeyName(key) == "enter" && len(m.items) > 0 {
		return true, m.items[m.cursor].choose
	}
	return KeyName(key) == "esc", nil
}

// point puts the cursor on the choice in a line of the box, if there is one.
func (m *Menu) point(line int, area Area) bool {
	if line < 0 || line >= min(area.Rows, len(m.items)) {
		return false
	}
	m.cursor = Reveal(m.top, m.cursor, area.Rows, len(m.items)) + line
	return true
}

// Box implements Dialog.
func (m *Menu) Box(area Area) Box {
	top := Reveal(m.top, m.cursor, area.Rows, len(m.items))
	var lines []string
	column := 0
	for _, item := range m.items {
		column = max(column, min(Width(Line(item.label)), area.Width*2/3))
	}
	for i, item := range Window(m.items, top, area.Rows) {
		lines = append(lines, Row(area.Theme, Fit(Line(item.label), column)+"  "+area.Muted.Render(Line(item.detail)), area.Width, top+i == m.cursor))
	}
	if m.Remark != "" {
		lines = append(append(lines, ""), Styled(area.Warn, "! "+m.Remark, area.Width)...)
	}
	return Box{Title: m.Title, Note: Position(top, area.Rows, len(m.items)), Lines: lines, Hints: Hints("enter", "choose", "esc", "cancel")}
}

// Row draws a line of a list, width cells wide, behind two cells for the cursor.
func Row(th *Theme, line string, width int, selected bool) string {
	if !selected {
		return Fit("  "+line, width)
	}
	return th.SelectedRow.Fill(Fit(th.Accent.Render("› ")+line, width))
}
