// Package kit is what the screens share: the theme, the key table, the frame, dialogs,
// and the rules that keep outside text from acting on the terminal.
package kit

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const tab = "    "

// Text makes outside text safe to draw. Line breaks stay and tabs become spaces. Any
// other control character is shown as a symbol, such as ␛, so that nothing is hidden.
func Text(s string) string {
	s = strings.ToValidUTF8(s, "�")
	if !strings.ContainsFunc(s, acts) {
		return s
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case !acts(r):
			b.WriteRune(r)
		case r == '\t':
			b.WriteString(tab)
		case r < ' ':
			b.WriteRune('␀' + r)
		default:
			fmt.Fprintf(&b, "<U+%04X>", r)
		}
	}
	return b.String()
}

// acts reports whether a terminal would obey r. Direction overrides count, because
// they can make code read differently from how it runs.
func acts(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n'
	}
	return r <= 0x9f || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// Line is Text for one line: line breaks become spaces.
func Line(s string) string { return strings.ReplaceAll(Text(s), "\n", " ") }

// Fit cuts or pads a line, styled or not, to exactly width cells.
func Fit(s string, width int) string {
	if width <= 0 {
		return ""
	}
	have := ansi.StringWidth(s)
	if have > width {
		s = ansi.Truncate(s, width, "…")
		have = ansi.StringWidth(s)
	}
	return s + strings.Repeat(" ", max(width-have, 0))
}

// Spread sets left and right at the two ends of a line. Right is dropped when the two
// do not fit.
func Spread(left, right string, width int) string {
	gap := width - ansi.StringWidth(left) - ansi.StringWidth(right)
	if gap < 2 {
		return Fit(left, width)
	}
	return left + strings.Repeat(" ", gap) + right
}

// Wrap makes outside text safe and breaks it into lines of at most width cells.
func Wrap(s string, width int) []string {
	return strings.Split(ansi.Wrap(Text(s), max(width, 1), ""), "\n")
}

// Count words a number of things: "1 file", "3 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Styled is Wrap with a style on each line.
func Styled(style Style, s string, width int) []string {
	lines := Wrap(s, width)
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// Field sets a label in a column of its own, with outside text wrapped beside it.
func Field(th *Theme, label, text string, column, width int) []string {
	column = min(column, width/2)
	lines := Wrap(text, width-column)
	for i, line := range lines {
		lines[i], label = Fit(th.Muted.Render(label), column)+line, ""
	}
	return lines
}

// Thousands words a large number briefly: 950, 4.1k, 360k.
func Thousands(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 99_950:
		return fmt.Sprintf("%.1fk", float64(n)/1000)
	}
	return fmt.Sprintf("%.0fk", float64(n)/1000)
}

// Ago words the age of something.
func Ago(then time.Time) string {
	switch age := time.Since(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return Count(int(age.Hours()), "hour") + " ago"
	default:
		return Count(int(age.Hours()/24), "day") + " ago"
	}
}
