package anchor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// marked takes a text with | for line ends, in which > starts the line that matters.
func marked(text string) (*Version, int) {
	lines := strings.Split(text, "|")
	at := slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, ">") })
	if at >= 0 {
		lines[at] = lines[at][1:]
	}
	return NewVersion(strings.Join(lines, "\n") + "\n"), at + 1
}

func on(line int) Anchor {
	return Anchor{Lines: Range{First: line, Last: line}, Code: Range{First: line, Last: line}}
}

func TestALineIsCarriedToItselfOrIsChanged(t *testing.T) {
	const a, b, c = "func a() {| return nil|}||", "func b() {| return nil|}||", "func c() {| return nil|}||"
	mark := func(function string) string { return strings.Replace(function, "| return", "|> return", 1) }
	const check = " if err != nil {|  return err| }|"
	for name, edit := range map[string][2]string{
		"added lines bring the first of two nearer": {a + mark(b), "1|2|3|4|" + a + mark(b)},
		"a twin is added above":                     {a + mark(b), a + c + mark(b)},
		"a twin is added below":                     {mark(a) + b, mark(a) + c + b},
		"a twin is removed above":                   {a + c + mark(b), a + mark(b)},
		"a twin is removed below":                   {mark(a) + c + b, mark(a) + b},
		"its function is removed":                   {a + mark(c) + b, a + b},
		"its function is moved":                     {mark(a) + b + c, b + c + mark(a)},
		"its function is renamed":                   {mark(a) + b, "func z() {|> return nil|}||" + b},
		"it is edited":                              {mark(a) + b, "func a() {| return err|}||" + b},
		"it goes from one function to the next":     {mark(a) + "func b() {| y|}", "func a() {| z|}||func b() {| return nil| y|}"},
		"it is indented anew":                       {mark(a), "func a() {\r|>\t\treturn   nil\r|}\r|"},
		"a guard has the same line":                 {mark(a), "func a() {| if x {|  return nil| }|> return nil|}||"},
		"another error check follows":               {"f {| x()| if err != nil {|>  return err| }| z|}", "f {| x()| if err != nil {|>  return err| }| y()|" + check + " z|}"},
		"an equal line is put beside it":            {"a|>same|b", "a|same|same|b"},
	} {
		older, from := marked(edit[0])
		newer, want := marked(edit[1])
		got := NewDiff(older, newer).Carry(on(from))
		if got.Intact != (want > 0) || got.Intact && got.Code.First != want {
			t.Errorf("%s: got %+v, want line %d", name, got, want)
		}
	}
}

func TestChangedCodeIsShownWhereItStood(t *testing.T) {
	older, from := marked("a|b|>c|d|e")
	newer, want := marked("0|a|b|>other|d|e")
	if got := NewDiff(older, newer).Carry(on(from)); got.Intact || got.Lines != (Range{First: want, Last: want}) {
		t.Errorf("got %+v", got)
	}
}

// Every third line reads the same, and the test knows which is which. It never replaces such
// a line by an equal one between the same neighbours, which no comparison could tell.
func TestAnAnchorIsNeverOnAnotherLine(t *testing.T) {
	type known struct {
		text string
		was  int // Its line at first, or 0.
	}
	version := func(lines []known) *Version {
		var text strings.Builder
		for _, l := range lines {
			text.WriteString(l.text + "\n")
		}
		return NewVersion(text.String())
	}
	carried, survivors := 0, 0
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		newLine := func() string {
			if random.IntN(3) == 0 {
				return "\treturn nil"
			}
			return fmt.Sprint("\tstep ", random.Uint64())
		}
		var lines []known
		for i := range 40 {
			lines = append(lines, known{text: newLine(), was: i + 1})
		}
		older := version(lines)
		// One part of the file only loses lines, and the other only gains them.
		for range random.IntN(8) {
			lines = slices.Insert(lines, 25+random.IntN(len(lines)-24), known{text: newLine()})
		}
		for range random.IntN(8) {
			at := random.IntN(10)
			lines = slices.Delete(lines, at, at+1)
		}
		diff := NewDiff(older, version(lines))
		for line := 1; line <= 40; line++ {
			place := diff.Carry(on(line))
			if place.Intact && lines[place.Code.First-1].was != line {
				t.Fatalf("seed %d: line %d went to %d, which is another", seed, line, place.Code.First)
			}
			if place.Intact {
				carried++
			}
			if slices.ContainsFunc(lines, func(l known) bool { return l.was == line }) {
				survivors++
			}
		}
	}
	if carried < survivors*9/10 {
		t.Errorf("only %d of %d lines were carried", carried, survivors)
	}
}

func TestAStoredVersionComesBackUnlessItIsDamaged(t *testing.T) {
	store := Store{Folder: t.TempDir()}
	v := NewVersion("func a() {\n\treturn nil\n}\n")
	if err := store.Save(v); err != nil {
		t.Fatal(err)
	}
	if got := store.Load(v.ID); got == nil || !slices.Equal(got.lines, v.lines) || store.Load("0123") != nil {
		t.Errorf("got %+v", got)
	}
}
