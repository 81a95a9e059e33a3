package kit

import "strings"

// Tabs is a row of labels, of which the current one is in brackets.
type Tabs struct {
	Labels  []string
	Current int
	Dimmed  func(i int) bool // Optional: tabs that are shown but have nothing in them.
}

// View draws the row. When it is too wide, the first tabs give way to the current one.
func (t Tabs) View(th *Theme, width int) string {
	var row strings.Builder
	for i := t.first(width); i < len(t.Labels); i++ {
		switch label := t.Labels[i]; {
		case i == t.Current:
			row.WriteString(th.Title.Render("[" + label + "]"))
		case t.Dimmed != nil && t.Dimmed(i):
			row.WriteString(" " + th.Muted.Render(label) + " ")
		default:
			row.WriteString(" " + label + " ")
		}
	}
	return row.String()
}

// At gives the tab drawn in column x of the row, or -1.
func (t Tabs) At(x, width int) int {
	for i := t.first(width); i < len(t.Labels) && x >= 0; i++ {
		x -= Width(t.Labels[i]) + 2
		if x < 0 {
			return i
		}
	}
	return -1
}

func (t Tabs) first(width int) int {
	for i := t.Current; i >= 0; i-- {
		width -= Width(t.Labels[i]) + 2
		if width < 0 {
			return min(i+1, t.Current)
		}
	}
	return 0
}
