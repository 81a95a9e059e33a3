package kit

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const (
	dialogWidth = 66
	pagerWidth  = 100
	// A narrower margin beside a dialog would show only scraps of words.
	narrowestMargin = 8
)

// Dialog is a box over a screen that takes every key until it is done.
type Dialog interface {
	// Press takes a key. When the dialog is done, it may name what to do next.
	Press(key tea.KeyMsg, area Area) (done bool, next func() tea.Cmd)
	// Box gives the contents, which should fit the area.
	Box(area Area) Box
}

// Area is the room for a dialog's lines, and the theme to draw them in.
type Area struct {
	*Theme
	Width, Rows int
}

// Box is what a dialog shows.
type Box struct {
	Title, Note string   // Plain text.
	Lines       []string // Styled and safe to draw.
	Hints       Keymap   // Only the keys and hints are used.
}

// Dialogs holds a screen's open dialog, if there is one.
type Dialogs struct {
	open          Dialog
	width, height int
}

// Show opens a dialog in place of any other; nil closes it.
func (d *Dialogs) Show(dialog Dialog) { d.open = dialog }

// Open reports whether a dialog has the keys.
func (d *Dialogs) Open() bool { return d.open != nil }

// HasTyping reports whether closing the dialog would lose text that the user has written.
func (d *Dialogs) HasTyping() bool {
	prompt, isPrompt := d.open.(*Prompt)
	return isPrompt && prompt.hasTyping()
}

// Resize sets the size of the screen that dialogs lie over.
func (d *Dialogs) Resize(width, height int) { d.width, d.height = width, height }

// Press gives a key to the open dialog. What follows may open another.
func (d *Dialogs) Press(th *Theme, key tea.KeyMsg) tea.Cmd {
	done, next := d.open.Press(key, d.area(th))
	if done {
		d.open = nil
	}
	if next == nil {
		return nil
	}
	return next()
}

// Mouse turns the wheel into arrow keys for the open dialog, and a click on a menu's
// choice into Enter.
func (d *Dialogs) Mouse(th *Theme, mouse tea.MouseMsg) tea.Cmd {
	menu, isMenu := d.open.(*Menu)
	switch {
	case Wheel(mouse) < 0:
		return d.Press(th, tea.KeyMsg{Type: tea.KeyUp})
	case Wheel(mouse) > 0:
		return d.Press(th, tea.KeyMsg{Type: tea.KeyDown})
	case isMenu && Clicked(mouse):
		area := d.area(th)
		left, top := d.corner(area, d.draw(area, menu.Box(area)))
		if mouse.X > left && mouse.X < left+area.Width+paneMargin && menu.point(mouse.Y-top-1, area) {
			return d.Press(th, tea.KeyMsg{Type: tea.KeyEnter})
		}
	}
	return nil
}

// spacious dialogs set their hints apart.
func (d *Dialogs) spacious() bool { return d.height >= 14 }

func (d *Dialogs) area(th *Theme) Area {
	width, rows := dialogWidth, d.height-3
	if d.spacious() {
		rows--
	}
	if _, isPager := d.open.(*Pager); isPager {
		width = pagerWidth
	}
	return Area{Theme: th, Width: max(min(width, d.width-paneMargin), 1), Rows: max(rows, 1)}
}

func (d *Dialogs) corner(area Area, box []string) (left, top int) {
	return max((d.width-area.Width-paneMargin)/2, 0), max((d.height-len(box))/2, 0)
}

// Over draws the open dialog in the middle of a screen's view, which fades.
func (d *Dialogs) Over(th *Theme, view string) string {
	if d.open == nil {
		return view
	}
	area := d.area(th)
	box := d.draw(area, d.open.Box(area))
	left, top := d.corner(area, box)
	right := max(d.width-left-area.Width-paneMargin, 0)
	lines := strings.Split(ansi.Strip(view), "\n")
	for i, line := range lines {
		if i < top || i >= top+len(box) {
			lines[i] = th.Faded.Render(line)
			continue
		}
		before, after := beside(line, left, right, d.width)
		lines[i] = Fit(th.Faded.Render(before), left) + box[i-top] + strings.Repeat(" ", right-Width(after)) + th.Faded.Render(after)
	}
	return strings.Join(lines, "\n")
}

// beside gives what shows of a line in the margins to the left and right of a dialog.
func beside(line string, left, right, width int) (before, after string) {
	if left < narrowestMargin {
		isFramed := strings.HasPrefix(line, "│") || strings.HasPrefix(line, "├")
		edge := When(isFramed && left > 1, "│")
		return edge, edge
	}
	// A clear cell on each side also takes up a wide character that the box's edge cuts.
	after = line[Fitting(line, width-right+1):]
	for Width(after) > right {
		after = after[Fitting(after, 1):]
	}
	return line[:Fitting(line, left-1)], after
}

func (d *Dialogs) draw(area Area, box Box) []string {
	th := *area.Theme
	th.Border = th.Accent
	lines := slices.Clone(Window(box.Lines, 0, area.Rows))
	if d.spacious() {
		lines = append(lines, "")
	}
	lines = append(lines, box.Hints.Footer(&th, area.Width))
	return roundedBox(&th, th.Title.Render(Line(box.Title)), th.Muted.Render(Line(box.Note)), lines, area.Width)
}

// Hints makes a Keymap that is only for show, from pairs of a key and a word.
func Hints(pairs ...string) Keymap {
	var hints Keymap
	for i := 0; i+1 < len(pairs); i += 2 {
		hints = append(hints, Binding{Keys: []string{pairs[i]}, Hint: pairs[i+1]})
	}
	return hints
}
