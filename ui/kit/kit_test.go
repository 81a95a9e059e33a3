package kit

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"
)

// contrast is the ratio that WCAG 2 defines.
func contrast(a, b string) float64 {
	luminance := func(name string) float64 {
		var c color.Color = termenv.ConvertToRGB(termenv.TrueColor.Color(name))
		r, g, b, _ := c.RGBA()
		linear := func(channel uint32) float64 {
			v := float64(channel) / 0xffff
			if v <= 0.04045 {
				return v / 12.92
			}
			return math.Pow((v+0.055)/1.055, 2.4)
		}
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

func TestEveryColourCanBeRead(t *testing.T) {
	dark, light := []string{"#000000", "#1e1e1e", "#282c34", "#002b36"}, []string{"#ffffff", "#fdf6e3", "#eff1f5"}
	for _, c := range []struct {
		name   string
		papers []string
		least  float64
	}{
		{"dark", dark, 4.5},
		{"light", light, 4.5},
		// No colour reaches 4.5 on all of these.
		{"auto", slices.Concat(dark, light), 3},
	} {
		p := PaletteNamed(c.name)
		for _, paper := range append(c.papers, p.SelectedBg, p.AddedBg, p.RemovedBg) {
			for _, ink := range []string{p.Accent, p.Muted, p.Good, p.Warn, p.Bad, p.Pending, p.Keyword, p.String, p.Number, p.Func} {
				if paper != "" && contrast(ink, paper) < c.least {
					t.Errorf("%s: %s on %s has a contrast of %.2f, under %v", c.name, ink, paper, contrast(ink, paper), c.least)
				}
			}
		}
	}
}

func TestPlainTerminalsKeepTheCursorAndLoseTheTints(t *testing.T) {
	for _, profile := range []termenv.Profile{termenv.Ascii, termenv.ANSI} {
		th := NewTheme(PaletteNamed("dark"), profile)
		if got := th.AddedLine.Fill("x") + th.SelectedRow.Fill("y") + th.Cursor.Render("z"); got != "x\x1b[1my\x1b[0m\x1b[7mz\x1b[0m" {
			t.Errorf("profile %v: got %q", profile, got)
		}
	}
}

func TestControlCharactersBecomeText(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[31mb\x07": "a␛[31mb␇", "a\r\nb\rc": "a\nb␍c", "\ta": "    a", "\u009b2J\x7f": "<U+009B>2J<U+007F>",
		"a\u202eb": "a<U+202E>b", "\xff漢👩‍💻": "�漢👩‍💻",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{
		"one two three":         "one two|three",
		"exactly 10":            "exactly 10",
		"read-only re-entrant":  "read-only|re-entrant",
		"abcdefghijklm":         "abcdefghij|klm",
		"  ab cd ef gh":         "  ab cd ef|  gh",
		"- abcdefghijk l":       "- abcdefgh|  ijk l",
		"a漢字かな漢字":               "a漢字かな|漢字",
		"a\n\nb":                "a||b",
		"abcdefghij         \n": "abcdefghij|",
	} {
		if got := strings.Join(Wrap(text, 10), "|"); got != want {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTextFitsItsCells(t *testing.T) {
	pieces := []string{"a", "word", " ", "  ", "- ", "\n", "\t", "\x1b[2J", "漢", "👩‍💻", "e\u0301", "🇯🇵", "1️⃣", "●", "─", "✓", "◽", "…"}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	rapid.Check(t, func(t *rapid.T) {
		text, width := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), ""), rapid.IntRange(4, 30).Draw(t, "width")
		lines := Wrap(text, width)
		if squeeze(strings.Join(lines, "")) != squeeze(Text(text)) {
			t.Fatalf("wrapping lost text: %q", lines)
		}
		for _, line := range append(lines, Tail(text, width)) {
			if Width(line) != ansi.StringWidth(line) || Width(line) > width {
				t.Fatalf("%q measures %d, and takes %d", line, Width(line), ansi.StringWidth(line))
			}
		}
		if fitted := Fit("\x1b[1m"+Line(text)+"\x1b[0m", width); ansi.StringWidth(fitted) != width {
			t.Fatalf("%q does not fill its cells", fitted)
		}
	})
}

func TestMarkdownKeepsCodeAsWritten(t *testing.T) {
	text := "## Title\n#1 is no heading\n````\n```\n# code\n````\nprose\ndiff --git a b\n+# added"
	if got := strings.Join(Markdown(&Theme{}, text, 40, strings.ToUpper), "|"); got != "TITLE|#1 IS NO HEADING|│ ```|│ # code|PROSE|diff --git a b|+# added" {
		t.Errorf("got %q", got)
	}
}

func TestAFooterKeepsWhatMattersMost(t *testing.T) {
	never := func() string { return "not now" }
	keys := Keymap{{Keys: Keys("a"), Hint: "first"}, {Keys: Keys("b"), Hint: "blocked", Blocked: never}, {Keys: Keys("c"), Hint: "second"},
		{Keys: Keys("d"), Hint: "apply", Pinned: true, Blocked: never}, {Keys: Keys("?"), Hint: "help", Pinned: true}}
	for width, want := range map[int]string{40: "a first  c second  d apply  ? help", 30: "a first  d apply  ? help", 15: "d apply  ? help", 14: "? help"} {
		if got := keys.Footer(&Theme{}, width); got != want {
			t.Errorf("at %d: got %q, want %q", width, got, want)
		}
	}
}

func TestKeyNamesGoBothWays(t *testing.T) {
	for _, name := range Keys("a A ? 字 space enter esc tab shift+tab backspace pgdown home ctrl+s ctrl+g alt+s f2 f12") {
		if got := KeyName(KeyNamed(name)); got != name {
			t.Errorf("%s came back as %s", name, got)
		}
	}
}

func TestAnInputShowsItsCursor(t *testing.T) {
	th, in := &Theme{Cursor: Style{"\x1b[7m", "\x1b[0m"}}, NewInput(strings.Repeat("漢字", 10)+"end", "")
	if got := in.View(th, 12); !strings.HasSuffix(got, "end\x1b[7m \x1b[0m") || Width(got) > 12 {
		t.Errorf("at the end: %q", got)
	}
	in.Update(KeyNamed("home"))
	if got := in.View(th, 5); got != "\x1b[7m漢\x1b[0m字" {
		t.Errorf("at the start: %q", got)
	}
}
