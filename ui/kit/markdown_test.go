package kit

import (
	"strings"
	"testing"
)

func TestMarkdownIsDrawn(t *testing.T) {
	th := &Theme{Code: Style{"<", ">"}, Bold: Style{"{", "}"}}
	for text, want := range map[string]string{
		"Call `Sum()` **once**.":             "Call <Sum()> {once}.",
		"a `b c d e f g h i j k l` m":        "a <b c d e f g h i j>|<k l> m",
		"`` a`b `` and `open":                "<a`b> and `open",
		"**Use `x`** *now*":                  "{Use }<x> {now}",
		"*T and *U, a*b*c":                   "*T and *U, a*b*c",
		"f(**a, **b) **/*.go":                "f(**a, **b) **/*.go",
		"`**x**` __init__":                   "<**x**> __init__",
		"- one two three four five\n  * six": "• one two three four|  five|  • six",
		"12. one two three four":             "12. one two three|    four",
		"1. a\n   ~~~go\n   `x`\n   ~~~\nb":  "1. a|   │ `x`|b",
		"```\r\n- a\r\n```\r\n-1 is no list": "│ - a|-1 is no list",
		"`\x1b[2J`":                          "<␛[2J>",
	} {
		if got := strings.Join(Markdown(th, text, 20, nil), "|"); got != want {
			t.Errorf("%q is drawn as %q, want %q", text, got, want)
		}
	}
}
