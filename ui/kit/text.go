// Package kit is what the screens share: the theme, the key table, the frame, dialogs,
// and the rules that keep outside text from acting on the terminal.
package kit

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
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

// Source is Text that keeps its tabs, for code that someone may search for or paste.
func Source(s string) string {
	pieces := strings.Split(s, "\t")
	for i, piece := range pieces {
		pieces[i] = Text(piece)
	}
	return strings.Join(pieces, "\t")
}

// Line is Text for one line: line breaks become spaces.
func Line(s string) string { return strings.ReplaceAll(Text(s), "\n", " ") }

// Count words a number of things: "1 file", "3 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Sentence starts a text with a capital.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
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

// Elapsed words how long something has been running.
func Elapsed(since time.Time) string { return time.Since(since).Truncate(time.Second).String() }
