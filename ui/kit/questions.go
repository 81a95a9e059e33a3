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

// Prompt asks for a text.
type Prompt struct {
	Title, Text string
	Input       Input
	Lines       *TextArea // If set, it takes the place of Input.
	Verb        string    // What Enter does, such as "save".
	Precious    bool      // Escape asks before it drops what was typed.
	// Check, if set, says what is wrong with an answer, and the prompt stays open.
	Check   func(answer string) error
	OnEnter func(answer string) tea.Cmd

	fault    error
	edited   bool
	dropping bool // Escape has asked.
}

func (p *Prompt) value() string {
	if p.Lines != nil {
		return p.Lines.Value()
	}
	return p.Input.Value()
}

func (p *Prompt) hasTyping() bool {
	return p.Precious && p.edited && strings.TrimSpace(p.value()) != ""
}

// Press implements Dialog.
func (p *Prompt) Press(key tea.KeyMsg, area Area) (bool, func() tea.Cmd) {
	p.fault = nil
	name := KeyName(key)
	switch {
	case p.dropping:
		answered, _ := Confirm{}.Press(key, area)
		p.dropping = !answered
		return strings.EqualFold(name, "y"), nil
	case name == "esc":
		p.dropping = p.hasTyping()
		return !p.dropping, nil
	case name == "enter":
		return p.submit()
	}
	before := p.value()
	if p.Lines != nil {
		p.Lines.Update(key)
	} else {
		p.Input.Update(key)
	}
	p.edited = p.edited || p.value() != before
	return false, nil
}

func (p *Prompt) submit() (bool, func() tea.Cmd) {
	answer := strings.TrimSpace(p.value())
	if p.Check != nil {
		p.fault = p.Check(answer)
	}
	if p.fault != nil {
		return false, nil
	}
	return true, func() tea.Cmd { return p.OnEnter(answer) }
}

// Box implements Dialog. The text gives way to the input when there is little room.
func (p *Prompt) Box(area Area) Box {
	const mostTextRows = 8
	var below []string
	hints := Hints("enter", cmp.Or(p.Verb, "ok"), "ctrl+j", When(p.Lines != nil, "new line"), "esc", "cancel")
	if p.fault != nil {
		below = Styled(area.Bad, "✗ "+p.fault.Error(), area.Width)
	}
	if p.dropping {
		below = Styled(area.Warn, "! Discard what you typed?", area.Width)
		hints = Hints("y", "discard", "n", "keep typing")
	}
	lines := append(p.inputRows(area, max(area.Rows-len(below), 1)), below...)
	if room := min(area.Rows-len(lines)-1, mostTextRows); p.Text != "" && room > 0 {
		// No more of a long text is wrapped than can show.
		text := Wrap(p.Text[:min(len(p.Text), 4*area.Width*room)], area.Width)
		if len(text) > room {
			text = append(text[:room-1], "…")
		}
		lines = slices.Concat(text, []string{""}, lines)
	}
	return Box{Title: p.Title, Lines: lines, Hints: hints}
}

func (p *Prompt) inputRows(area Area, height int) []string {
	var rows []string
	if p.Lines != nil {
		rows = p.Lines.Rows(area.Theme, max(area.Width-2, 1), height)
	} else {
		rows = []string{p.Input.View(area.Theme, area.Width-2)}
	}
	margin := area.Accent.Render("› ")
	for i, row := range rows {
		rows[i] = margin + row
		margin = "  "
	}
	return rows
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
