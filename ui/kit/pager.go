package kit

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"
)

// Pager shows a text that may need scrolling, such as the guide.
type Pager struct {
	Title string
	Lines func(th *Theme, width int) []string
	// With OnYes the pager asks for agreement to what it shows. Only y agrees, and Yes
	// is the word for that, such as "post".
	Yes   string
	OnYes func() tea.Cmd
	// More are other ways on. Each closes the pager.
	More Keymap

	port viewport.Model
	area Area // What the text was wrapped for. Wrapping it for every key would be felt.
}

func (p *Pager) fit(area Area) {
	if area == p.area {
		return
	}
	p.area = area
	lines := p.Lines(area.Theme, area.Width)
	// With no width the viewport leaves the lines as they were wrapped.
	p.port.Height = min(len(lines), area.Rows)
	p.port.SetContent(strings.Join(lines, "\n"))
	p.port.SetYOffset(p.port.YOffset)
}

// Press implements Dialog.
func (p *Pager) Press(key tea.KeyMsg, area Area) (bool, func() tea.Cmd) {
	asks := p.OnYes != nil
	name := KeyName(key)
	for _, b := range p.More {
		if slices.Contains(b.Keys, name) {
			return true, b.Do
		}
	}
	switch {
	case asks && name == "y":
		return true, p.OnYes
	case name == "esc", name == "q", asks && name == "n":
		return true, nil
	case name == "enter", name == "?":
		return !asks, nil
	}
	p.fit(area)
	rows, moves := Motion(key, area.Rows, p.port.TotalLineCount())
	if !moves {
		rows, _ = Paging(key, area.Rows)
	}
	p.port.SetYOffset(p.port.YOffset + rows)
	return false, nil
}

// Box implements Dialog.
func (p *Pager) Box(area Area) Box {
	p.fit(area)
	hints := Hints("esc", "close")
	if p.OnYes != nil {
		hints = Hints("y", p.Yes, "n", "cancel")
	}
	hints = append(hints, p.More...)
	total := p.port.TotalLineCount()
	if total > area.Rows {
		hints = append(hints, Hints("↑↓", "scroll")...)
	}
	return Box{Title: p.Title, Note: Position(p.port.YOffset, area.Rows, total), Lines: p.rows(), Hints: hints}
}

func (p *Pager) rows() []string {
	rows := strings.Split(p.port.View(), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return rows
}
