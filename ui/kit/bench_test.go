package kit

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/bubbles/viewport"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// BenchmarkLibraryParts times the parts that the kit draws itself beside those of Bubbles
// and Lip Gloss, at 160x50.
func BenchmarkLibraryParts(b *testing.B) {
	th, layout := NewTheme(PaletteNamed("dark"), termenv.TrueColor), NewLayout(160, 50, 2)
	line := th.Muted.Render(" 41 ") + th.Keyword.Render("if") + " err := store." + th.Func.Render("Put") + "(ctx, key); err != nil {"
	diff := slices.Repeat([]string{line}, 50_000)
	page := diff[:layout.BodyRows]
	left, right := layout.Split(60)
	port := viewport.New(layout.Inner(), layout.BodyRows)
	port.SetContent(strings.Join(diff, "\n"))
	pane := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).Padding(0, 1)
	keys := Hints("a", "accept", "x", "reject", "d", "defer", "m", "ask", "r", "review", "e", "edit", "ctrl+s", "send", "?", "help")

	for _, part := range []struct {
		name string
		draw func()
	}{
		{name: "frame/kit", draw: func() {
			Frame{Layout: layout, Panes: []Pane{{Width: left, Lines: page}, {Width: right, Lines: page}}}.View(th)
		}},
		{name: "frame/lipgloss", draw: func() {
			text := strings.Join(page, "\n")
			lipgloss.JoinHorizontal(lipgloss.Top, pane.Width(left+2).Render(text), pane.Width(right+2).Render(text))
		}},
		{name: "viewport/content", draw: func() { port.SetContent(strings.Join(diff, "\n")) }},
		{name: "viewport/view", draw: func() { port.View() }},
		{name: "help", draw: func() { keys.Footer(th, layout.Inner()) }},
	} {
		b.Run(part.name, func(b *testing.B) {
			for b.Loop() {
				part.draw()
			}
		})
	}
}
