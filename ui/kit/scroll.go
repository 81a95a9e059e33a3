package kit

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	wheelRows = 3
	// AllRows is more rows than anything has, for going to either end.
	AllRows = 1 << 30
)

// Motion turns the usual moving keys into a number of rows, for a pane that shows page
// rows of total.
func Motion(key tea.KeyMsg, page, total int) (rows int, ok bool) {
	switch KeyName(key) {
	case "up", "k":
		return -1, true
	case "down", "j":
		return 1, true
	case "pgup":
		return -max(page-1, 1), true
	case "pgdown":
		return max(page-1, 1), true
	case "home", "g":
		return -total, true
	case "end", "G":
		return total, true
	}
	return 0, false
}

// Paging turns a pager's keys into a number of rows, for a pane that shows page rows.
func Paging(key tea.KeyMsg, page int) (rows int, ok bool) {
	half, whole := max(page/2, 1), max(page-1, 1)
	switch KeyName(key) {
	case "ctrl+d", "d":
		return half, true
	case "ctrl+u", "u":
		return -half, true
	case "space", "ctrl+f", "f":
		return whole, true
	case "ctrl+b", "b":
		return -whole, true
	}
	return 0, false
}

// Wheel is the number of rows that a mouse event scrolls by, or 0.
func Wheel(mouse tea.MouseMsg) int {
	switch mouse.Button {
	case tea.MouseButtonWheelUp:
		return -wheelRows
	case tea.MouseButtonWheelDown:
		return wheelRows
	default:
		return 0
	}
}

// Clicked reports a press of the left button.
func Clicked(mouse tea.MouseMsg) bool {
	return mouse.Button == tea.MouseButtonLeft && mouse.Action == tea.MouseActionPress
}

// ClampTop keeps a window of page rows inside total rows.
func ClampTop(top, page, total int) int { return max(min(top, total-page), 0) }

// Reveal moves a window of page rows as little as it takes to show the cursor.
func Reveal(top, cursor, page, total int) int {
	return ClampTop(min(max(top, cursor-page+1), cursor), page, total)
}

// Window is the page of lines that starts at top. The screens scroll with it, so that
// they style only the rows in view. Bubbles' viewport must be given every row, which for
// a diff of 50,000 lines takes 59 ms on each change, and then 0.8 ms a frame
// (BenchmarkLibraryParts).
func Window[T any](lines []T, top, page int) []T {
	top = ClampTop(top, page, len(lines))
	return lines[top:min(top+max(page, 0), len(lines))]
}

// Position words where a window is, for Pane.Note. It is empty when everything shows.
func Position(top, page, total int) string {
	if total <= page {
		return ""
	}
	top = ClampTop(top, page, total)
	return fmt.Sprintf("%d–%d of %d", top+1, top+page, total)
}
