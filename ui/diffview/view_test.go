package diffview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"github.com/rogpeppe/go-internal/diff"
	"pgregory.net/rapid"

	"pairhelm/session/git"
	"pairhelm/ui/kit"
)

var dark = kit.NewTheme(kit.PaletteNamed("dark"), termenv.TrueColor)

func edited(before, after string) git.Change {
	return git.Change{Path: "a.go", Status: "modified", Patch: string(diff.Diff("a", []byte(before), "b", []byte(after)))}
}

func show(look Look, before, after string, cards ...Card) *View {
	v := &View{}
	v.Show(look, File{Document: NewDocument(edited(before, after), after, false), Cards: cards})
	return v
}

func room(width, height int) Look { return Look{Theme: dark, Width: width, Height: height} }

// read gives the rows in view with single spaces, and a bar between them.
func read(v *View) string {
	rows := v.Draw(true)
	for i, row := range rows {
		rows[i] = strings.Join(strings.Fields(ansi.Strip(row)), " ")
	}
	return strings.Join(rows, "|")
}

func want(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func note(id string, at Place) Card {
	return Card{ID: id, At: at, Draw: func(*kit.Theme, int) []string { return []string{"(" + id + ")"} }}
}

func numberedLines(format string, count int) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestCardsFollowTheirLinesOnEitherSide(t *testing.T) {
	v := show(room(40, 20), "one\ncheck\nold\nfour\n", "one\nnew\nfour\n",
		note("new", Place{Line: 2}), note("old", Place{Line: 2, OldSide: true}), note("file", Place{}))
	want(t, read(v), "›(file)|1 1 one|2 - check|(old)|3 - old|2 + new|(new)|4 3 four")
	for row, place := range []Place{{}, {Line: 1}, {Line: 2, OldSide: true}, {Line: 2, OldSide: true}, {Line: 3, OldSide: true}, {Line: 2}, {Line: 2}} {
		v.Point(0, row)
		if got, _ := v.Cursor().Lines(); got != (Range{First: place.Line, Last: place.Line, OldSide: place.OldSide}) {
			t.Errorf("row %d is %v", row, got)
		}
	}
}

func TestSideBySideSetsLikeLinesLevel(t *testing.T) {
	look := room(80, 20)
	look.SideBySide = true
	v := show(look, "a\nreturn total(items)\nz\n", "a\nlog(1)\nreturn total(items, tax)\nz\n")
	want(t, read(v), "1 a │› 1 a|│ 2 + log(1)|2 - return total(items) │ 3 + return total(items, tax)|3 z │ 4 z")
	v.Move(2)
	v.Sideways(-1)
	if lines, code := v.Cursor().Lines(); !lines.OldSide || code != "return total(items)" {
		t.Errorf("on the left: %v, %q", lines, code)
	}
}

func TestChangedWords(t *testing.T) {
	mark := func(text string, spans []span) string {
		for _, s := range slices.Backward(spans) {
			text = text[:s.start] + "«" + text[s.start:s.end] + "»" + text[s.end:]
		}
		return text
	}
	for _, pair := range [][2]string{
		{"var sum «Cents»", "var sum «float64»"},
		{"f(«count», b, «1»)", "f(«counts», b, «22»)"},
		{"f(a, c)", "f(a, «b,» c)"},
		{"if a < b {", "if a <«=» b {"},
		{"say(«hello big» world, twice)", "say(«bye now» world, twice)"},
		{"価格を計«算»する", "価格を計«上»する"},
		{"name := «café»", "name := «cafè»"},
		{"return nil", "panic(everything, else)"},
	} {
		bare := strings.NewReplacer("«", "", "»", "")
		before, after := bare.Replace(pair[0]), bare.Replace(pair[1])
		gone, come := changedWords(before, after)
		want(t, mark(before, gone)+" → "+mark(after, come), pair[0]+" → "+pair[1])
	}
}

func TestBothSidesAreTintedColouredAndEmphasised(t *testing.T) {
	v := show(room(60, 5), "var sum Cents\n", "var sum Dollars\n")
	for part, found := v.Uncoloured(); found; part, found = v.Uncoloured() {
		part.Lex()()
	}
	plain := kit.NewTheme(kit.PaletteNamed("dark"), termenv.Ascii)
	for _, th := range []*kit.Theme{dark, plain} {
		v.Fit(Look{Theme: th, Width: 60, Height: 5})
		drawn := strings.Join(v.Draw(false), "\n")
		for _, piece := range []string{
			th.Keyword.Over(th.RemovedLine).Render("var"), th.Keyword.Over(th.AddedLine).Render("var"),
			th.RemovedWord.Render("Cents"), th.AddedWord.Render("Dollars"),
		} {
			if !strings.Contains(drawn, piece) {
				t.Errorf("%q lacks %q", drawn, piece)
			}
		}
	}
	if plain.AddedWord.Render("x") == "x" {
		t.Error("without colour, a changed word looks like any other")
	}
}

func TestAGapNamesWhatFollowsAndOpens(t *testing.T) {
	for _, c := range []struct{ head, indent, want string }{
		{"func Total(items []Item) Cents {", "\t", "func Total(items []Item) Cents"},
		{"class Cart:\n    def total(self):", "        ", "def total(self):"},
		{"class Cart {\n  public int total(int tax) {\n    if (tax > 0) {", "      ", "public int total(int tax)"},
	} {
		before := c.head + "\n" + numberedLines(c.indent+"step%d", 20)
		v := show(room(80, 40), before, strings.Replace(before, "step20", "last", 1))
		hidden := strings.Count(before, "\n") - 4
		if got := read(v); !strings.HasPrefix(got, fmt.Sprintf("› ⋯ %d lines · %s|", hidden, c.want)) {
			t.Errorf("got %s", got)
		}
		if !v.OpenGap() || !strings.Contains(read(v), "step1|") || v.OpenGap() {
			t.Errorf("after z: %s", read(v))
		}
	}
}

func TestWhatNoLineShows(t *testing.T) {
	for _, c := range []struct {
		change     git.Change
		text, want string
	}{
		{git.Change{OldPath: "old.go"}, "", "›Renamed from old.go"},
		{git.Change{Before: git.Side{Mode: "100644"}, After: git.Side{Mode: "100755"}}, "", "›Mode 100644 → 100755: now executable"},
		{git.Change{Before: git.Side{Mode: "100644"}, After: git.Side{Mode: "120000"}}, "", "›Mode 100644 → 120000: now a link"},
		{edited("a\n", "a"), "a", `› 1 - a|1 + a|\ No newline at end of file`},
		{edited("a\r\n", "a\n"), "a\n", "› 1 - a␍|1 + a"},
		{git.Change{Status: "added"}, "", "›An empty file, added"},
		{git.Change{Patch: "@@ -9 +9 @@ func f()\n-a\n+b\n"}, "", "› ⋯ 8 lines · func f()|9 - a|9 + b"},
	} {
		v := &View{}
		v.Show(room(50, 9), File{Document: NewDocument(c.change, c.text, false)})
		want(t, read(v), c.want)
	}
}

func TestWhiteSpaceCanBeHidden(t *testing.T) {
	hidden := func(before, after string) *View {
		v := &View{}
		v.Show(room(60, 20), File{Document: NewDocument(edited(before, after), after, true)})
		return v
	}
	want(t, read(hidden("a()\nb()\n", "if x {\n\ta()\n\tb( )\n}\n")), "› 1 + if x {|1 2 a()|2 3 b( )|4 + }")
	want(t, read(hidden("a\nb\n", "a \n\nb\r\n")), "› Only white space has changed; I shows it|⋯ 3 lines")

	// A whole file is indented anew, and every third line is edited.
	var before, after strings.Builder
	for i := range 900 {
		fmt.Fprintf(&before, "line %d\n", i)
		fmt.Fprintf(&after, "\tline %d%s\n", i, kit.When(i%3 == 0, "!"))
	}
	want(t, hidden(before.String(), after.String()).Position(), "change 1 of 300")
}

func TestSearchLooksInGapsAndRemovedLines(t *testing.T) {
	before := "Needle\n" + numberedLines("%d", 30) + "old needle\n"
	look := room(40, 9)
	look.Query = NewQuery("needle")
	v := show(look, before, strings.Replace(before, "old needle", "needle, needle", 1))
	var visited []string
	for v.StepMatch(1, FromCursor) {
		_, code := v.Cursor().Lines()
		visited = append(visited, code+" "+v.Position())
	}
	want(t, strings.Join(visited, "|"), "Needle match 1 of 4|old needle match 2 of 4|needle, needle match 3 of 4|needle, needle match 4 of 4")
	if !strings.Contains(strings.Join(v.Draw(true), ""), dark.Found.Render("needle")) || NewQuery("NEEDLE").In(before) {
		t.Error("a match is not marked, or capitals are ignored")
	}
}

func TestTheEditInAMinifiedLineIsBroughtIntoView(t *testing.T) {
	half := strings.Repeat("f(a,b);", 75_000)
	for _, noWrap := range []bool{false, true} {
		look := room(100, 20)
		look.NoWrap = noWrap
		v := show(look, half+"before;"+half+"\n", half+"after;"+half+"\n")
		v.StepChange(1, FromOutside)
		if !strings.Contains(strings.Join(v.Draw(true), ""), dark.RemovedWord.Render("before")) {
			t.Errorf("got %s", read(v))
		}
		// With only an insertion, the old line has no changed word to go to.
		v = show(look, half+"here;"+half+"\n", half+"here;more;"+half+"\n")
		v.StepChange(1, FromOutside)
		if !strings.Contains(read(v), "here") {
			t.Errorf("got %s", read(v))
		}
	}
}

func TestALongFileIsColouredOnlyWhereItIsSeen(t *testing.T) {
	v := show(room(40, 10), "", strings.Repeat("func f() {\n\treturn\n}\n\n", 1000))
	v.Move(kit.AllRows)
	lexed := 0
	for part, found := v.Uncoloured(); found; part, found = v.Uncoloured() {
		part.Lex()()
		lexed++
	}
	if drawn := strings.Join(v.Draw(false), "\n"); lexed != 1 || !strings.Contains(drawn, dark.Keyword.Render("return")) {
		t.Errorf("after %d parts: %q", lexed, drawn)
	}
}

func TestWrappingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "word", " ", "    ", ",", "漢", "é", "👩‍💻"})).Draw(t, "text"), "")
		width := rapid.IntRange(3, 30).Draw(t, "width")
		line := drawnLine{text: text}
		line.wrap(width)
		var joined string
		for row := range line.starts {
			part := text[line.row(row).start:line.row(row).end]
			joined += part
			if kit.Width(part)+min(row, 1)*line.indent > width {
				t.Fatalf("%q is too wide", part)
			}
		}
		if joined != text {
			t.Fatalf("got %q", joined)
		}
	})
}

func TestAnyMoveKeepsTheCursorInViewAndOnItsLine(t *testing.T) {
	texts := rapid.SliceOf(rapid.SampledFrom([]string{"a\n", "b\n", " b\n", "\n", "c\r\n", "a", strings.Repeat("long 漢 ", 20) + "\n", strings.Repeat("=\n", 9)}))
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(texts.Draw(t, "before"), ""), strings.Join(texts.Draw(t, "after"), "")
		look := room(40, 6)
		v := &View{}
		doc := NewDocument(edited(before, after), after, rapid.Bool().Draw(t, "hide"))
		v.Show(look, File{Document: doc, Cards: []Card{note("a", Place{Line: 2}), note("b", Place{Line: 3, OldSide: true})}})
		step := rapid.SampledFrom([]int{-1, 1})
		t.Repeat(map[string]func(*rapid.T){
			"move": func(t *rapid.T) {
				v.Move(rapid.SampledFrom([]int{1, -1, 5, -5, kit.AllRows, -kit.AllRows}).Draw(t, "rows"))
			},
			"scroll":   func(t *rapid.T) { v.Scroll(3 * step.Draw(t, "step")) },
			"change":   func(t *rapid.T) { v.StepChange(step.Draw(t, "step"), FromCursor) },
			"match":    func(t *rapid.T) { v.StepMatch(step.Draw(t, "step"), FromCursor) },
			"sideways": func(t *rapid.T) { v.Sideways(step.Draw(t, "step")) },
			"open":     func(*rapid.T) { v.OpenGap() },
			"select":   func(*rapid.T) { v.Cursor().ToggleSelection() },
			"look": func(t *rapid.T) {
				look = room(rapid.IntRange(24, 90).Draw(t, "width"), rapid.IntRange(1, 12).Draw(t, "height"))
				look.NoWrap = rapid.Bool().Draw(t, "noWrap")
				look.SideBySide = rapid.Bool().Draw(t, "sides")
				look.Query = NewQuery("b")
				v.Fit(look)
			},
			"": func(t *rapid.T) {
				rows := v.Draw(true)
				if len(rows) > look.Height || strings.Count(read(v), "›") != 1 {
					t.Fatalf("got %s", read(v))
				}
				if i := slices.IndexFunc(rows, func(row string) bool { return kit.Width(row) > look.Width }); i >= 0 {
					t.Fatalf("%q is too wide", rows[i])
				}
				lines, code := v.Cursor().Lines()
				text := map[bool]string{true: before, false: after}[lines.OldSide]
				if v.Cursor().OnLines() && code != strings.Join(splitLines(text)[lines.First-1:lines.Last], "\n") {
					t.Fatalf("%v is not %q", lines, code)
				}
			},
		})
	})
}
