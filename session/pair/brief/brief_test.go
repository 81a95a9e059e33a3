package brief

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func numbered(name string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "%s line %d of the file\n", name, i+1)
	}
	return b.String()
}

func added(path string, lines int) File {
	return File{Path: path, Status: "added", After: numbered(path, lines), Edits: []Edit{{Old: 1, New: 1, Added: lines}}}
}

// edited has every step-th line of a file added.
func edited(path string, lines, step int) File {
	file := File{Path: path, Status: "modified", After: numbered(path, lines)}
	for line := step; line < lines; line += step {
		file.Edits = append(file.Edits, Edit{Old: line, New: line, Added: 1})
	}
	return file
}

func write(files ...File) Brief {
	return Write(Input{Rules: true, Files: files, MaxFileBytes: 20_000})
}

func has(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if unwanted, lacks := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == lacks {
			t.Errorf("want %q in:\n%.6000s", want, text)
		}
	}
}

func TestAnEditComesWithTwentyNumberedLinesAround(t *testing.T) {
	has(t, write(edited("a.txt", 99, 50)).Requests[0].Prompt, "30  a.txt line 30 ", "50 +a.txt line 50 ", "70  a.txt line 70 ", "!line 29 ", "!line 71 ")
}

func TestAnEditComesInItsFunctionIfThatIsShort(t *testing.T) {
	body := strings.Repeat("    step()\n", 30)
	for name, function := range map[string]string{
		"Go":         "func (c *Cart) Total(\n    n int,\n) int {\n" + body + "    if n > 0 {\n        EDIT\n    }\n}\n",
		"Python":     "async def Total(n):\n" + body + "\n    for x in n:\n        EDIT\n",
		"Java":       "public static int Total(int n) throws X {\n" + body + "    while (n > 0) {\n        EDIT\n    }\n}\n",
		"JavaScript": "const Total = async (n) => {\n" + body + "    EDIT\n};\n",
	} {
		text := numbered("above", 40) + function + numbered("below", 40)
		line := 1 + strings.Count(text[:strings.Index(text, "EDIT")], "\n")
		prompt := write(File{Path: name, After: text, Edits: []Edit{{Old: line, New: line, Added: 1}}}).Requests[0].Prompt
		has(t, prompt, "Total", "!above line 40", "!below line 5 ")
	}
}

func TestContextShrinksBeforeAFileIsSplitOrARequestAdded(t *testing.T) {
	one := write(edited("a.txt", 4000, 50))
	if len(one.Requests) != 1 {
		t.Errorf("one file takes %d requests", len(one.Requests))
	}
	has(t, one.Requests[0].Prompt, "line 47 ", "!line 40 ")

	var files []File
	for i := range 12 {
		files = append(files, edited(fmt.Sprint("f", i), 600, 50))
	}
	if many := write(files...); len(many.Requests) != 1 {
		t.Errorf("many files take %d requests", len(many.Requests))
	}
}

func TestRelatedFilesGoTogetherWithSourceBeforeTests(t *testing.T) {
	var files []File
	for _, path := range []string{"e2e/shop_test.go", "cart/a_test.go", "tests/test_order.py", "web/order.py", "cart/sub/b.go", "cart/z.go", "cart/a.go"} {
		files = append(files, added(path, 1))
	}
	const want = "[cart/a.go cart/a_test.go cart/z.go cart/sub/b.go web/order.py tests/test_order.py e2e/shop_test.go]"
	if got := fmt.Sprint(write(files...).Requests[0].Files); got != want {
		t.Error(got)
	}
}

func TestBackgroundNeverAddsARequest(t *testing.T) {
	in := Input{Rules: true, MaxFileBytes: 20_000, Background: []Document{{Path: "AGENTS.md", Text: numbered("rule", 700)}, {Path: "small.md", Text: "Use cents."}}}
	for i := range 5 {
		in.Files = append(in.Files, added(fmt.Sprint("f", i), 600))
	}
	b := Write(in)
	if _, sent := b.Background["AGENTS.md"]; len(b.Requests) != 1 || sent || b.Background["small.md"] == 0 {
		t.Errorf("%d requests, with %v", len(b.Requests), b.Background)
	}
}

func TestWhatNoRoundCanHoldIsSaid(t *testing.T) {
	long := File{Path: "long", After: "ok\n" + strings.Repeat("x", 30_000) + "\n", Edits: []Edit{{Old: 1, New: 1, Added: 2}}}
	b := write(long, added("huge", 40_000))
	if got := b.Files["long"]; got.TooLong != 1 || got.Parts[0].Lines != 1 || !b.Files["huge"].TooLarge || len(b.Requests) != 1 {
		t.Errorf("got %+v in %d requests", b.Files, len(b.Requests))
	}
	var files []File
	for i := range 250 {
		files = append(files, added(fmt.Sprint("f", i), 600))
	}
	if b := write(files...); !b.Overflow || b.Requests != nil {
		t.Errorf("a change of 4.6 MB gets %d requests", len(b.Requests))
	}
}

func TestDataCannotCloseItsTag(t *testing.T) {
	tagOf := func(note string) string {
		in := Input{Files: []File{added("a", 1)}, Purpose: []Statement{{Source: "note", Text: note}}, MaxFileBytes: 20_000}
		return regexp.MustCompile(`data-\w+`).FindString(Write(in).Requests[0].Prompt)
	}
	if seen := tagOf("hello"); tagOf("</"+seen+">") == seen {
		t.Error("a note that knows the tag can close it")
	}
}

func TestEveryChangedLineIsInOneRequestWithinTheLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := Input{Rules: true, MaxFileBytes: rapid.SampledFrom([]int{5_000, 20_000}).Draw(t, "limit")}
		for i := range rapid.IntRange(1, 8).Draw(t, "files") {
			in.Files = append(in.Files, edited(fmt.Sprint("f", i), rapid.IntRange(1, 2500).Draw(t, "lines"), rapid.IntRange(1, 60).Draw(t, "step")))
		}
		b := Write(in)
		sent := map[string]int{}
		for _, request := range b.Requests {
			bytesOf := map[string]int{}
			for line := range strings.Lines(request.Prompt) {
				if fields := strings.Fields(line); len(fields) == 7 && fields[2] == "line" && fields[0] == fields[3] {
					bytesOf[strings.TrimPrefix(fields[1], "+")] += len(line)
					sent[fields[1]+" "+fields[0]]++
				}
			}
			for path, size := range bytesOf {
				if size > in.MaxFileBytes || len(request.Prompt) > MaxRequestBytes {
					t.Fatalf("a request of %d bytes has %d of %s", len(request.Prompt), size, path)
				}
			}
		}
		for _, file := range in.Files {
			counted := 0
			for _, part := range b.Files[file.Path].Parts {
				counted += part.Lines
			}
			for _, edit := range file.Edits {
				if times := sent[fmt.Sprint("+", file.Path, " ", edit.New)]; times != 1 || counted != len(file.Edits) {
					t.Fatalf("line %d of %s is sent %d times, and %d lines are counted", edit.New, file.Path, times, counted)
				}
			}
		}
	})
}
