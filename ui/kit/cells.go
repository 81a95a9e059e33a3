package kit

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Width is the number of cells that a line takes, styled or not. Nearly every line is
// ASCII and our own glyphs, and splitting those into graphemes would be most of a frame's cost.
func Width(s string) (cells int) {
	styling := false
	for _, r := range s {
		switch {
		case styling:
			styling = r != 'm'
		case r == ansi.ESC:
			styling = true
		case r < utf8.RuneSelf || isGlyph(r):
			cells++
		default:
			return ansi.StringWidth(s)
		}
	}
	return cells
}

func isGlyph(r rune) bool {
	return r >= '─' && r <= '◌' || strings.ContainsRune("·…›→×–✓✗⊘•⋯↪", r)
}

// Fit cuts or pads a line, styled or not, to exactly width cells.
func Fit(s string, width int) string {
	if width <= 0 {
		return ""
	}
	have := Width(s)
	if have > width {
		s = ansi.Truncate(s, width, "…")
		have = Width(s)
	}
	return s + strings.Repeat(" ", max(width-have, 0))
}

// Spread sets left and right at the two ends of a line. Right is dropped when the two
// do not fit.
func Spread(left, right string, width int) string {
	gap := width - Width(left) - Width(right)
	if gap < 2 {
		return Fit(left, width)
	}
	return left + strings.Repeat(" ", gap) + right
}

// Tail makes outside text safe and keeps its last width cells, which of a path say the most.
func Tail(s string, width int) string {
	s = Line(s)
	if Width(s) <= width {
		return s
	}
	for have := Width(s); have >= width && s != ""; {
		cluster, _ := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
		s = s[len(cluster):]
		have -= Width(cluster)
	}
	return "…" + s
}

// Wrap makes outside text safe and breaks it into lines of at most width cells. What is
// carried over keeps its line's indent, so that code and lists stay readable.
func Wrap(s string, width int) (lines []string) {
	for line := range strings.SplitSeq(Text(s), "\n") {
		text := strings.TrimPrefix(strings.TrimLeft(line, " "), "- ")
		for _, row := range breakLine(line, len(line)-len(text), width) {
			lines = append(lines, strings.Repeat(" ", row.indent)+line[row.start:row.end])
		}
	}
	return lines
}

// wrappedRow is the part of a line that goes in one row.
type wrappedRow struct{ start, end, indent int }

// breakLine breaks at spaces where it can. The first margin bytes are an indent or a
// bullet: they are not broken off, and later rows are set in as far.
func breakLine(line string, margin, width int) (rows []wrappedRow) {
	start, indent := 0, 0
	for {
		end := start + Fitting(line[start:], width-indent)
		if end < len(line) {
			space := start + strings.LastIndexByte(line[start:end+1], ' ')
			if space > start && space > margin {
				end = space
			}
		}
		rows = append(rows, wrappedRow{start: start, end: end, indent: indent})
		rest := strings.TrimLeft(line[end:], " ")
		if rest == "" {
			return rows
		}
		start = len(line) - len(rest)
		indent = max(min(Width(line[:margin]), width/2), 0)
	}
}

// Fitting is the length of the longest start of s that fits width, or of its first character.
func Fitting(s string, width int) (end int) {
	for end < len(s) {
		size, cells := FirstCharacter(s[end:])
		width -= cells
		if width < 0 && end > 0 {
			break
		}
		end += size
	}
	return end
}

// FirstCharacter measures the first thing in s that a terminal draws as one.
func FirstCharacter(s string) (size, cells int) {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return 1, 1
	}
	cluster, cells := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return len(cluster), cells
}

// Styled is Wrap with a style on each line.
func Styled(style Style, s string, width int) []string {
	lines := Wrap(s, width)
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// Field sets a label in a column of its own, with outside text wrapped beside it. The
// label is muted unless it has a style, and must be safe to draw.
func Field(th *Theme, label, text string, column, width int) []string {
	column = min(column, width/2)
	lines := Wrap(text, width-column)
	for i, line := range lines {
		lines[i] = Fit(th.Muted.Render(label), column) + line
		label = ""
	}
	return lines
}
