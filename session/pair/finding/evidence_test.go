package finding

import (
	"fmt"
	"strings"
	"testing"
)

const (
	before = "package shop\n\nfunc Delete(u User) {\n\tif !u.Admin {\n\t\treturn\n\t}\n\tdrop(u)\n}\n\nfunc Edit(u User) {\n\tif !u.Admin {\n\t\treturn\n\t}\n\tcheckQuota(u)\n\tsave(u)\n}\n"
	after  = "package shop\n\nfunc Delete(u User) {\n\tdrop(u)\n}\n\nfunc Edit(u User) {\n\tif !u.Admin {\n\t\treturn\n\t}\n\tsum := 41 + price(u)\n\tlog(args...)\n\tkey := \"hunter2x\"\n\tsave(u)\n}\n"
)

func only(text string) Sides { return Sides{After: NewSource(text)} }

func change() Sides {
	return Sides{After: NewSource(after), Before: []*Source{NewSource(before)}, WasRemoved: func(line int) bool { return line >= 4 && line <= 6 || line == 14 }}
}

func grounded(file Sides, quote string, line int) Finding {
	f := Finding{File: "a.go", Quote: quote, LineStart: line, LineEnd: line}
	f.Ground(file)
	return f
}

func where(f Finding) string { return fmt.Sprintf("%s %d-%d", f.Evidence, f.LineStart, f.LineEnd) }

func TestQuotesAsModelsWriteThem(t *testing.T) {
	for _, quote := range []string{
		"sum := 41 + price(u)", "`sum := 41 + price(u)`", "``sum := 41 + price(u)``", "```go\nsum := 41 + price(u)\n```", "```\r\n\tsum := 41 + price(u)\r\n```\n",
		"~~~\nsum := 41 + price(u)\n~~~", "11: sum := 41 + price(u)", "11 |\tsum := 41 + price(u)", "L11: sum := 41 + price(u)", "a.go:11: sum := 41 + price(u)",
		"11 +\tsum := 41 + price(u)", "11: `sum := 41 + price(u)`", "```diff\n-\tcheckQuota(u)\n+\tsum := 41 + price(u)\n```", "41 + price(u)",
		"sum := ... price(u)", "sum := 41…(u)", "11: sum := 41 + price(u)\n12: log(args...)", "`sum := 41 + price(u)`\n`log(args...)`",
		"sum := 41 + price(u)\n// ...\nsave(u)", "`sum := 41` ... `save(u)`", `"sum := 41 + price(u)"`, "“sum := 41 + price(u)”",
	} {
		f := grounded(change(), quote, 11)
		if where(f) != "verified 11-11" {
			t.Errorf("%q is %s", quote, where(f))
		}
	}
}

func TestAMaskStandsForItsSecret(t *testing.T) {
	if got := where(grounded(change(), `key := "[masked:3fa9c1]"`, 1)); got != "moved 13-13" {
		t.Error(got)
	}
}

func TestAnInventedQuoteIsNotFound(t *testing.T) {
	for _, quote := range []string{"", "...", "} ... }", "`launch(u)`", "11: launch(u)", "sum := ... launch(u)", "save(u) ... package shop", "[masked]", "-launch(u)", "11:", `"sum"`} {
		if f := grounded(change(), quote, 11); f.Evidence != NotFound {
			t.Errorf("%q is %s", quote, where(f))
		}
	}
}

func TestSeveralPlacesAreNeverChosenAmongInSilence(t *testing.T) {
	file := only("a()\nclose(f)\nb()\nc()\nclose(f)\nd()\ne()\n")
	for quote, want := range map[string]string{"`close(f)`": "not_found 7-7", "7: close(f)": "not_found 7-7", "close(...)": "not_found 7-7", "close(f)": "moved 5-5"} {
		if f := grounded(file, quote, 7); where(f) != want || !strings.Contains(f.Doubt(), "fits 2 places") {
			t.Errorf("%q is %s: %s", quote, where(f), f.Doubt())
		}
	}
	if f := grounded(file, "`close(f)`", 2); where(f) != "verified 2-2" || f.Doubt() != "" {
		t.Errorf("on its own line it is %s: %s", where(f), f.Doubt())
	}
}

func TestAnAccentInALatin1File(t *testing.T) {
	file := only("x = 1\nname = \"caf\xe9 cr\xe8me\"\n")
	for _, quote := range []string{`name = "café crème"`, "name = \"caf\ufffd cr\ufffdme\"", `"caf\xe9 cr\xe8me"`} {
		if got := where(grounded(file, quote, 2)); got != "verified 2-2" {
			t.Errorf("%q is %s", quote, got)
		}
	}
	if f := grounded(file, `name = "thé"`, 2); f.Evidence != NotFound {
		t.Errorf("another word is %s", f.Evidence)
	}
}

func TestRemovedCodeIsFoundOnTheOldSide(t *testing.T) {
	for quote, want := range map[string]string{"checkQuota(u)": "removed 14-14", "-\tcheckQuota(u)": "removed 14-14", "if !u.Admin {\n\treturn": "removed 4-5"} {
		if f := grounded(change(), quote, 3); where(f) != want || !f.Trail.Anchor.OldSide {
			t.Errorf("%q is %s", quote, where(f))
		}
	}
	if got := where(grounded(Sides{After: NewSource(""), Before: []*Source{NewSource(before)}}, "drop(u)", 1)); got != "removed 7-7" {
		t.Errorf("a line of a deleted file is %s", got)
	}
	if got := where(grounded(change(), "if !u.Admin {\n\treturn", 5)); got != "removed 4-5" {
		t.Errorf("lines that are one off are %s", got)
	}
	if got := where(grounded(change(), "if !u.Admin {", 8)); got != "verified 8-8" {
		t.Errorf("the copy that stays is %s", got)
	}
}

func TestFileNamesAsModelsWriteThem(t *testing.T) {
	changed := []string{"cart/total.go", "api/util.go", "web/util.go"}
	files := map[string]Sides{"total.go": only("other")}
	for _, name := range changed {
		files[name] = only(after)
	}
	for name, want := range map[string]string{
		"total.go": "cart/total.go", "a/cart/total.go": "cart/total.go", "b/cart/total.go": "cart/total.go", "./cart/total.go:4": "cart/total.go",
		"/state/copy/project/cart/total.go": "cart/total.go", "../before/cart/total.go": "cart/total.go", "util.go": "util.go", `cart\total.go`: "cart/total.go",
	} {
		f := Finding{Quote: "drop(u)", LineStart: 4, LineEnd: 4}
		f.GroundAmong(Candidates(name, changed, []string{"/state/copy/project"}), files)
		if f.File != want || (f.Evidence == NotFound) != (want == "util.go") {
			t.Errorf("%s is %s, %s", name, f.File, f.Evidence)
		}
	}
}

func FuzzAQuoteIsFoundOnItsLine(f *testing.F) {
	f.Add(after, 4)
	f.Add("a\r\n\n\ta  a\n+a", 2)
	f.Fuzz(func(t *testing.T, text string, index int) {
		lines := strings.Split(text, "\n")
		if index < 0 || index >= len(lines) || strings.Trim(squeeze(lines[index]), ".") == "" || len(text) > maxPlaces {
			return
		}
		if got := grounded(only(text), lines[index], index+1); got.Evidence != Verified {
			t.Errorf("line %d is %s", index+1, where(got))
		}
	})
}
