package kit

import (
	"cmp"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Palette gives each meaning a colour: "#rrggbb", a terminal index such as "5", or
// nothing for the terminal's own.
type Palette struct {
	Accent, Muted, Border          string
	Good, Warn, Bad, Pending       string
	Keyword, String, Number, Func  string
	SelectedBg, AddedBg, RemovedBg string
}

// PaletteNamed gives the palette for the theme setting. The default one has mid-tones
// and no backgrounds, so it can be read on any terminal until that says what it shows.
func PaletteNamed(name string) Palette {
	switch name {
	case "dark":
		return Palette{
			Accent: "#7aa2f7", Muted: "#98a1b3", Border: "#4b5368",
			Good: "#8fcf7a", Warn: "#e5b567", Bad: "#f7768e", Pending: "#c79bf2",
			Keyword: "#c79bf2", String: "#8fcf7a", Number: "#f0a070", Func: "#7dcfff",
			SelectedBg: "#2c3550", AddedBg: "#1c3326", RemovedBg: "#3d2229",
		}
	case "light":
		return Palette{
			Accent: "#0b5cc4", Muted: "#5f6773", Border: "#b4bcc8",
			Good: "#17702f", Warn: "#8a5a00", Bad: "#c01f2b", Pending: "#7a3fd0",
			Keyword: "#7a3fd0", String: "#17702f", Number: "#a84700", Func: "#0b5cc4",
			SelectedBg: "#dde8fa", AddedBg: "#e2f7e6", RemovedBg: "#ffe9e7",
		}
	}
	return Palette{
		Accent: "32", Muted: "244", Border: "243",
		Good: "29", Warn: "166", Bad: "167", Pending: "133",
		Keyword: "133", String: "29", Number: "166", Func: "32",
	}
}

// PaletteOn gives the palette for a terminal's background, with tints that are mixed from that.
func PaletteOn(background string) Palette {
	p := PaletteNamed("light")
	strength := 0.13
	if isDark(background) {
		p = PaletteNamed("dark")
		strength = 0.17
	}
	p.SelectedBg = mix(background, p.Accent, strength)
	p.AddedBg = mix(background, green, strength)
	p.RemovedBg = mix(background, red, strength)
	return p
}

// What tints are mixed with.
const (
	green = "#2ea043"
	red   = "#f85149"
)

func isDark(colour string) bool {
	lightness, _, _ := termenv.ConvertToRGB(termenv.TrueColor.Color(colour)).Lab()
	return lightness < 0.5
}

func mix(base, with string, share float64) string {
	from := termenv.ConvertToRGB(termenv.TrueColor.Color(base))
	return from.BlendRgb(termenv.ConvertToRGB(termenv.TrueColor.Color(with)), share).Hex()
}

// tints are the backgrounds of changed lines, and of their changed words.
type tints struct{ addedLine, addedWord, removedLine, removedWord string }

func (p Palette) tints(profile termenv.Profile) tints {
	const wordStrength = 0.28
	switch {
	case p.AddedBg == "" || p.RemovedBg == "" || profile == termenv.ANSI:
		return tints{}
	case profile == termenv.TrueColor:
		return tints{
			addedLine: p.AddedBg, addedWord: mix(p.AddedBg, green, wordStrength),
			removedLine: p.RemovedBg, removedWord: mix(p.RemovedBg, red, wordStrength),
		}
	case isDark(p.AddedBg):
		// Of 256 colours, the nearest to either tint is the same grey.
		return tints{addedLine: "22", addedWord: "28", removedLine: "52", removedWord: "88"}
	}
	return tints{addedLine: "194", addedWord: "157", removedLine: "224", removedWord: "217"}
}

// Theme holds a style for each meaning. It never changes; a ThemeMsg brings a new one.
type Theme struct {
	Title, Accent, Bold, Muted, Border  Style
	Good, Warn, Bad, Pending            Style
	Faded                               Style // What lies behind a dialog.
	Match, Cursor                       Style // A filter's hits; the text cursor.
	Keyword, String, Number, Func       Style // Code. Comments are Muted.
	Code                                Style // A code span in prose.
	SelectedRow, AddedLine, RemovedLine Style // Laid under a whole line with Fill.
	AddedWord, RemovedWord              Style // Laid under the words that have changed.
	Found                               Style // What a search has found in code.
}

// NewTheme builds the styles for a terminal. Without colour, as under NO_COLOR, bold,
// underline and reverse remain.
func NewTheme(p Palette, profile termenv.Profile) *Theme {
	if profile == termenv.Ascii {
		p = Palette{}
		profile = termenv.ANSI
	}
	r := lipgloss.NewRenderer(io.Discard)
	r.SetColorProfile(profile)
	fg := func(color string) lipgloss.Style { return r.NewStyle().Foreground(lipgloss.Color(color)) }
	bg := func(color string) lipgloss.Style {
		// Sixteen colours have no tints, and the nearest colour would hide the text.
		if profile == termenv.ANSI {
			color = ""
		}
		return r.NewStyle().Background(lipgloss.Color(color))
	}
	word := func(tint string) lipgloss.Style { return bg(tint).Bold(true).Underline(tint == "") }
	t := p.tints(profile)
	return &Theme{
		Title: compile(fg(p.Accent).Bold(true)), Accent: compile(fg(p.Accent)), Bold: compile(fg("").Bold(true)),
		Muted: compile(fg(p.Muted)), Border: compile(fg(p.Border)), Faded: compile(fg(p.Muted).Faint(true)),
		Good: compile(fg(p.Good)), Warn: compile(fg(p.Warn)), Bad: compile(fg(p.Bad)), Pending: compile(fg(p.Pending)),
		Match: compile(fg(p.Accent).Bold(true).Underline(true)), Cursor: compile(fg("").Reverse(true)),
		Keyword: compile(fg(p.Keyword)), String: compile(fg(p.String)), Number: compile(fg(p.Number)), Func: compile(fg(p.Func)),
		Code:        compile(fg(p.Func).Underline(p.Func == "")),
		SelectedRow: compile(bg(p.SelectedBg).Bold(true)), AddedLine: compile(bg(t.addedLine)), RemovedLine: compile(bg(t.removedLine)),
		AddedWord: compile(word(t.addedWord)), RemovedWord: compile(word(t.removedWord)),
		Found: compile(fg(p.Warn).Reverse(true)),
	}
}

// Style is a Lip Gloss style reduced to its escape sequences. A frame styles hundreds of
// pieces, and going through Lip Gloss for each would take milliseconds.
type Style struct{ on, off string }

func compile(style lipgloss.Style) Style {
	on, off, _ := strings.Cut(style.Render("x"), "x")
	if on == "\x1b[m" {
		return Style{}
	}
	return Style{on: on, off: off}
}

// Render styles one line of text that is already safe to draw.
func (s Style) Render(text string) string {
	if text == "" {
		return ""
	}
	return s.on + text + s.off
}

// Over gives the style with another one, such as a background, under it.
func (s Style) Over(under Style) Style {
	return Style{on: under.on + s.on, off: cmp.Or(s.off, under.off)}
}

// Fill lays the style under a line that has styled pieces of its own.
func (s Style) Fill(line string) string {
	if s.on == "" {
		return line
	}
	return s.on + strings.ReplaceAll(line, s.off, s.off+s.on) + s.off
}
