package kit

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
)

const (
	// Below this height a frame gives up its top and bottom edges and most of its header.
	roomyHeight = 11
	// A pane's text is set in by an edge and a space on each side.
	paneMargin    = 4
	maxNoticeRows = 4
)

// Layout is the geometry of a frame. Screens compute it on resize.
type Layout struct {
	Width, Height int
	HeaderTop     int // The row of the first header line.
	HeaderRows    int
	BodyTop       int // The row of each pane's first line.
	BodyRows      int
	noticeRows    int // Taken from the body.
}

// NewLayout fits a frame with up to headerRows header lines into an area.
func NewLayout(width, height, headerRows int) Layout {
	l := Layout{Width: width, Height: height, HeaderTop: 1, HeaderRows: headerRows}
	footRows := 3 // A rule, the footer and the bottom edge.
	if height < roomyHeight {
		l.HeaderTop = 0
		l.HeaderRows = min(headerRows, 1)
		footRows = 1
	}
	l.BodyTop = l.HeaderTop + l.HeaderRows + 1
	l.BodyRows = max(height-l.BodyTop-footRows, 1)
	return l
}

// With makes room for a notice. A short one sits in the rule above the footer, and a long
// one takes rows from the body, so that it hides nothing that a screen thinks is in view.
func (l Layout) With(notice Notice) Layout {
	l.BodyRows += l.noticeRows
	l.noticeRows = 0
	if text := notice.line(); l.Height >= roomyHeight && Width(text) > l.Inner()-2 {
		l.noticeRows = min(len(Wrap(text, l.Inner())), maxNoticeRows, l.BodyRows-1)
		l.BodyRows -= l.noticeRows
	}
	return l
}

// Inner is the width for text in the header, the footer or a lone pane. Text starts in
// column 2.
func (l Layout) Inner() int { return max(l.Width-paneMargin, 1) }

// Split gives the text widths of two panes, the first as near to left as fits. The
// second pane's text starts in column first+5.
func (l Layout) Split(left int) (first, second int) {
	both := max(l.Inner()-3, 2)
	first = min(max(left, 1), both-1)
	return first, both - first
}

// InSecondPane reports whether column x is right of the line between two panes, the first
// of which has the given text width.
func InSecondPane(x, first int) bool { return x > first+3 }

// OnTabs reports whether row y is the header's second line, where screens have their tabs.
func (l Layout) OnTabs(y int) bool { return l.HeaderRows == 2 && y == l.HeaderTop+1 }

// BodyRow gives the line of the panes that is drawn in row y, if there is one.
func (l Layout) BodyRow(y int) (line int, ok bool) {
	return y - l.BodyTop, y >= l.BodyTop && y < l.BodyTop+l.BodyRows
}

// Pane is one column of a frame's body. Its lines are styled and already safe to draw.
type Pane struct {
	Title   string // Plain text.
	Note    string // Plain text at the right of the title, such as a scroll position.
	Width   int    // From Layout.Inner or Layout.Split.
	Lines   []string
	Focused bool
}

// Frame is the box that every screen draws itself in. Lip Gloss's borders would take
// 1.8 ms for two panes at 160x50, against 0.14 ms here (BenchmarkLibraryParts), and
// the Tools screen has 1 ms for a whole key.
type Frame struct {
	Layout
	Header []string
	Panes  []Pane
	Notice Notice
	Footer string
}

// View draws the frame at exactly its layout's size.
func (f Frame) View(th *Theme) string {
	f.Layout = f.With(f.Notice)
	roomy := f.Height >= roomyHeight
	lines := make([]string, 0, f.Height)
	if roomy {
		lines = append(lines, f.rule(th, "╭", "╮"))
	}
	for row := range f.HeaderRows {
		lines = append(lines, boxed(th, lineAt(f.Header, row), f.Inner()))
	}
	lines = append(lines, f.titles(th))
	lines = f.appendBody(lines, th)
	lines = f.appendFoot(lines, th, roomy)
	return strings.Join(lines[:min(len(lines), max(f.Height, 0))], "\n")
}

func (f Frame) rule(th *Theme, left, right string) string {
	return th.Border.Render(left + dashes(f.Width-2) + right)
}

func (f Frame) titles(th *Theme) string {
	line := ""
	joint := "├"
	for _, pane := range f.Panes {
		style := th.Muted
		if pane.Focused {
			style = th.Title
		}
		line += th.Border.Render(joint) + labelledRule(th, style.Render(Line(pane.Title)), th.Muted.Render(Line(pane.Note)), pane.Width+2)
		joint = "┬"
	}
	return line + th.Border.Render("┤")
}

func (f Frame) appendBody(lines []string, th *Theme) []string {
	edge := th.Border.Render("│")
	var line []byte
	for row := range f.BodyRows {
		line = append(line[:0], edge...)
		for _, pane := range f.Panes {
			line = append(line, ' ')
			line = append(line, Fit(lineAt(pane.Lines, row), pane.Width)...)
			line = append(line, ' ')
			line = append(line, edge...)
		}
		lines = append(lines, string(line))
	}
	return lines
}

func (f Frame) appendFoot(lines []string, th *Theme, roomy bool) []string {
	style := f.Notice.Tone.style(th)
	notice := f.Notice.line()
	switch {
	case !roomy && f.Notice.Text != "":
		return append(lines, boxed(th, style.Render(notice), f.Inner()))
	case !roomy:
		return append(lines, boxed(th, f.Footer, f.Inner()))
	case f.Notice.Text == "":
		lines = append(lines, f.paneFeet(th))
	case f.noticeRows == 0:
		lines = append(lines, th.Border.Render("├")+labelledRule(th, style.Render(notice), "", f.Width-2)+th.Border.Render("┤"))
	default:
		rows := Wrap(notice, f.Inner())
		if most := f.noticeRows; len(rows) > most {
			rows = append(rows[:most-1], strings.Join(rows[most-1:], " "))
		}
		lines = append(lines, f.paneFeet(th))
		for _, row := range rows {
			lines = append(lines, boxed(th, style.Render(row), f.Inner()))
		}
	}
	return append(lines, boxed(th, f.Footer, f.Inner()), f.rule(th, "╰", "╯"))
}

func (f Frame) paneFeet(th *Theme) string {
	feet := make([]string, len(f.Panes))
	for i, pane := range f.Panes {
		feet[i] = dashes(pane.Width + 2)
	}
	return th.Border.Render("├" + strings.Join(feet, "┴") + "┤")
}

// labelledRule draws "─ label ──── note ─" in width cells.
func labelledRule(th *Theme, label, note string, width int) string {
	if label == "" || width < 6 {
		return th.Border.Render(dashes(width))
	}
	label = " " + ansi.Truncate(label, width-4, "…") + " "
	rest := width - 2 - Width(label)
	if note != "" && Width(note)+3 <= rest {
		note = " " + note + " "
	} else {
		note = ""
	}
	dash := th.Border.Render("─")
	return dash + label + th.Border.Render(dashes(rest-Width(note))) + note + dash
}

// Card draws a rounded box with a heading in its top edge. The heading is plain text,
// the lines are styled and safe to draw, and inner is the width that they get.
func Card(edge Style, heading, note string, lines []string, inner int) []string {
	th := &Theme{Border: edge}
	return roundedBox(th, edge.Render(Line(heading)), edge.Render(Line(note)), lines, inner)
}

// roundedBox draws its own top edge, since a Lip Gloss border cannot hold a title.
func roundedBox(th *Theme, title, note string, lines []string, inner int) []string {
	border := lipgloss.RoundedBorder()
	rows := []string{th.Border.Render(border.TopLeft) + labelledRule(th, title, note, inner+2) + th.Border.Render(border.TopRight)}
	for _, line := range lines {
		rows = append(rows, boxed(th, line, inner))
	}
	return append(rows, th.Border.Render(border.BottomLeft+dashes(inner+2)+border.BottomRight))
}

func boxed(th *Theme, line string, width int) string {
	edge := th.Border.Render("│")
	return edge + " " + Fit(line, width) + " " + edge
}

func dashes(n int) string { return strings.Repeat("─", max(n, 0)) }

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}
