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
	return r >= '─' && r <= '◌' || strings.ContainsRune("·…›→×–✓✗⊘•", r)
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
		s, have = s[len(cluster):], have-Width(cluster)
	}
	return "…" + s
}

// Wrap makes outside text safe and breaks it into lines of at most width cells. What is
// carried over keeps its line's indent, so that code and lists stay readable.
func Wrap(s string, width int) (lines []string) {
	for line := range strings.SplitSeq(Text(s), "\n") {
		text := strings.TrimPrefix(strings.TrimLeft(line, " "), "- ")
		margin, indent := len(line)-len(text), ""
		for {
			end := fitting(line, width-len(indent))
			if end == len(line) {
				lines = append(lines, indent+line)
				break
			}
			if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 && len(line)-space < len(text) {
				end = space
			}
			lines = append(lines, indent+line[:end])
			if line = strings.TrimLeft(line[end:], " "); line == "" {
				break
			}
			indent = strings.Repeat(" ", max(min(margin, width/2), 0))
		}
	}
	return lines
}

// fitting is the length of the longest start of s that fits width, or of its first character.
func fitting(s string, width int) (end int) {
	for end < len(s) {
		size, cells := 1, 1
		if s[end] >= utf8.RuneSelf || end+1 < len(s) && s[end+1] >= utf8.RuneSelf {
			var cluster string
			cluster, cells = ansi.FirstGraphemeCluster(s[end:], ansi.GraphemeWidth)
			size = len(cluster)
		}
		if width -= cells; width < 0 && end > 0 {
			break
		}
		end += size
	}
	return end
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
		lines[i], label = Fit(th.Muted.Render(label), column)+line, ""
	}
	return lines
}

// Markdown wraps outside text, and sets off its headings, code and diffs. Prose, if
// given, rewrites the other lines.
func Markdown(th *Theme, text string, width int, prose func(string) string) (lines []string) {
	fence, inDiff := "", false
	for line := range strings.SplitSeq(text, "\n") {
		var style Style
		bare := strings.TrimSpace(line)
		ticks := bare[:len(bare)-len(strings.TrimLeft(bare, "`"))]
		inDiff = inDiff || fence == "" && strings.HasPrefix(line, "diff --git ")
		switch {
		case inDiff && strings.HasPrefix(line, "+"):
			style = th.Good
		case inDiff && strings.HasPrefix(line, "-"):
			style = th.Bad
		case inDiff:
		case fence == "" && len(ticks) >= 3 && !strings.Contains(bare[len(ticks):], "`"):
			fence = ticks
			continue
		case fence != "" && bare == ticks && len(ticks) >= len(fence):
			fence = ""
			continue
		case fence != "":
			for _, code := range Styled(th.String, line, width-2) {
				lines = append(lines, th.Border.Render("│ ")+code)
			}
			continue
		default:
			if title, isHeading := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); isHeading && line[0] == '#' {
				style, line = th.Title, title
			}
			if prose != nil {
				line = prose(line)
			}
		}
		lines = append(lines, Styled(style, line, width)...)
	}
	return lines
}
