package patch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tree maps paths to their text. A path that ends in * is executable.
type tree map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files tree) write(t testing.TB, root string) string {
	t.Helper()
	for name, text := range files {
		name, executable := strings.CutSuffix(name, "*")
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
		if executable {
			must(t, os.Chmod(path, 0o755))
		}
	}
	return root
}

func readTree(t testing.TB, root string) tree {
	t.Helper()
	files := tree{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if info.Mode()&0o100 != 0 {
			path += "*"
		}
		files[path[len(root)+1:]] = string(data)
		return err
	}))
	return files
}

func wantTree(t testing.TB, root string, want tree) {
	t.Helper()
	if got := readTree(t, root); !maps.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func plan(root, text string) (*Plan, error) {
	p, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return p.Plan(root, root)
}

// applies also makes sure that planning writes nothing.
func applies(t *testing.T, before tree, text string, after tree) {
	t.Helper()
	root := before.write(t, t.TempDir())
	pl, err := plan(root, text)
	must(t, err)
	wantTree(t, root, before)
	must(t, pl.Apply())
	wantTree(t, root, after)
}

func wantError(t *testing.T, err, kind error, part string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want %v with %q", err, kind, part)
	}
}

func envelope(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }

const (
	head      = "--- a/f\n+++ b/f\n"
	body      = " one\n-two\n+2\n three\n"
	plainDiff = head + "@@ -1,3 +1,3 @@\n" + body
	updateF   = "*** Update File: f\n"
)

func pastes() map[string]string {
	wrapped := envelope(updateF + "@@\n" + body)
	return map[string]string{
		"plain":              plainDiff,
		"git":                "diff --git a/f b/f\nindex 1..2 100644\n" + plainDiff,
		"fence and prose":    "Try this:\n- a point\n\n```diff\n" + plainDiff + "```\n+1 from me\n",
		"prose":              "Here:\n" + plainDiff + "\nThat is all.\n- one point\n---\n",
		"bullets":            plainDiff + "\n- one point\n  wrapped\n- another\n",
		"mail":               "From 1 Mon Sep 17 00:00:00 2001\n\n---\n f | 2 +-\n\n" + plainDiff + "-- \n2.39.5\n",
		"CRLF":               strings.ReplaceAll(plainDiff, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(plainDiff, "\n", "\r"),
		"spaces after it":    plainDiff + "   \n",
		"BOM":                bom + plainDiff,
		"indented":           "1. Apply:\n\n    " + strings.ReplaceAll(plainDiff, "\n", "\n    "),
		"no final newline":   strings.TrimSuffix(plainDiff, "\n"),
		"counts too low":     head + "@@ -1 +1 @@\n" + body,
		"counts too high":    head + "@@ -1,9 +1,12 @@\n" + body + "\n\n",
		"count takes blank":  head + "@@ -1,4 +1,4 @@\n" + body + "\n",
		"wrong line":         head + "@@ -90,3 +90,3 @@ func\n" + body,
		"no numbers":         head + "@@ ... @@\n" + body,
		"trailing space":     head + "@@\n one \n-two\t\n+2\n",
		"no prefixes":        "--- f\n+++ f\n@@\n" + body,
		"same prefix":        "--- a/f\n+++ a/f\n@@\n" + body,
		"other prefixes":     "diff --git i/f w/f\n--- i/f\n+++ w/f\n@@\n" + body,
		"git line alone":     "diff --git a/f b/f\n@@\n" + body,
		"backup name":        "--- f.orig\t2024-01-01 10:00:00\n+++ ./f\t2024-01-01 10:00:01\n@@\n" + body,
		"prefixed backup":    "--- a/f.orig\n+++ b/f\n@@\n" + body,
		"spaced timestamps":  "--- old/f   2024-01-01 10:00:00.0 +0100\n+++ new/f   2024-01-01 10:00:00\n@@\n" + body,
		"envelope":           wrapped,
		"envelope in fence":  "So:\n```\n" + wrapped + "```\nDone.",
		"envelope heredoc":   "apply_patch <<'EOF'\n" + wrapped + "EOF\n",
		"envelope in quotes": `apply_patch "` + strings.TrimSpace(wrapped) + `"`,
		"envelope CRLF":      strings.ReplaceAll(wrapped, "\n", "\r\n"),
		"envelope padded":    " " + wrapped,
		"both formats":       envelope(updateF+"-two\n+x\n") + head + "@@\n-x\n+2\n",
	}
}

func TestPatchesApplyAsTheyArePasted(t *testing.T) {
	for name, text := range pastes() {
		t.Run(name, func(t *testing.T) {
			applies(t, tree{"f": "one\ntwo\nthree\n"}, text, tree{"f": "one\n2\nthree\n"})
			applies(t, tree{"f*": bom + "one\r\ntwo\r\nthree\r\n"}, text, tree{"f*": bom + "one\r\n2\r\nthree\r\n"})
		})
	}
}

func TestHunksOfADiffLandInTheRightPlace(t *testing.T) {
	const noEOL = "\\ No newline at end of file\n"
	for name, c := range map[string][3]string{
		"nearest match":       {"x\na\nb\nx\nc\n", "@@ -5 +5 @@\n-x\n+y\n", "x\na\nb\ny\nc\n"},
		"drift carries":       {"0\n0\na\nx\nx\nx\n", "@@ -1 +1 @@\n-a\n+b\n@@ -4 +4 @@\n-x\n+y\n", "0\n0\nb\nx\nx\ny\n"},
		"out of order":        {"a\nb\nc\n", "@@ -3 +3 @@\n-c\n+3\n@@ -1 +1 @@\n-a\n+1\n", "1\nb\n3\n"},
		"shared context":      {"a\nb\nc\n", "@@\n-a\n+1\n b\n@@\n b\n-c\n+3\n", "1\nb\n3\n"},
		"no context":          {"a\nb\n", "@@ -0,0 +1 @@\n+0\n@@ -1,0 +3 @@\n+1\n", "0\na\n1\nb\n"},
		"stripped spaces":     {"a\n\n\tb\nc\n", "@@ -1,4 +1,3 @@\n a\n\n\tb\n-c\n", "a\n\n\tb\n"},
		"count ends early":    {"a\n\nb\n", "@@ -1 +1 @@\n-a\n+1\n\n-b\n+2\n", "1\n\n2\n"},
		"header look-alikes":  {"-- a\n```\n", "@@ -1,2 +1,2 @@\n--- a\n+++ b\n ```\n", "++ b\n```\n"},
		"signature lookalike": {"a\n- \n", "@@ -1,2 +1 @@\n a\n-- \n", "a\n"},
		"envelope as text":    {"*** Begin Patch\na\n", "@@\n *** Begin Patch\n-a\n", "*** Begin Patch\n"},
		"add final newline":   {"a\na", "@@ -1 +1 @@\n-a\n" + noEOL + "+a\n", "a\na\n"},
		"drop final newline":  {"a\n", "@@ -1 +1 @@\n-a\n+a\n" + noEOL, "a"},
		"keep no newline":     {"a\nb", "@@\n-a\n+1\n b\n", "1\nb"},
		"append to open end":  {"a\r\nb", "@@\n b\n+c\n", "a\r\nb\r\nc\r\n"},
		"CRLF to LF":          {"a\r\n", "@@ -1 +1 @@\n-a\r\n+a\n", "a\n"},
		"CRLF diff, LF file":  {"a\n", "@@ -1 +1 @@\n-a\r\n+b\r\n", "b\n"},
		"mixed endings":       {"a\nb\r\n", "@@\n b\n+c\n", "a\nb\r\nc\r\n"},
		"BOM stays first":     {bom + "a\n", "@@\n+0\n a\n", bom + "0\na\n"},
		"BOM spelled out":     {bom + "a\n", "@@\n-" + bom + "a\n+" + bom + "b\n", bom + "b\n"},
		"BOM removed":         {bom + "a\n", "@@\n-" + bom + "a\n+a\n", "a\n"},
		"Latin-1":             {"\xe9\na\n", "@@\n-a\n+b\n", "\xe9\nb\n"},
	} {
		t.Run(name, func(t *testing.T) { applies(t, tree{"f": c[0]}, head+c[1], tree{"f": c[2]}) })
	}
}

// Each result here is what Codex 0.177.3 makes of the same file and hunks.
func TestEnvelopeMatchesAsCodexDoes(t *testing.T) {
	for name, c := range map[string][3]string{
		"exact before loose":  {" a\na \na\n", "@@\n-a\n+x\n", " a\na \nx\n"},
		"trailing then outer": {" a\na \n", "@@\n-a\n+x\n", " a\nx\n"},
		"typography":          {"“a”\u00a0– b’s\n", "@@\n-\"a\" - b's\n+x\n", "x\n"},
		"context is kept":     {"  a\nb\n", "@@\n a\n-b\n+x\n", "  a\nx\n"},
		"anchor":              {"a\n  b\na\n", "@@ b\n-a\n+x\n", "a\n  b\nx\n"},
		"addition goes last":  {"a\nb\n", "@@\n+x\n@@\n-b\n+y\n", "a\ny\nx\n"},
		"end of file":         {"b\nb\n", "@@\n-b\n+x\n*** End of File\n\n", "b\nx\n"},
		"blank between hunks": {"a\nb\n", "@@\n-a\n+x\n\n@@\n-b\n+y\n", "x\ny\n"},
		"blank then addition": {"a\nb\n", "@@\n-a\n\n+x\n", "\nx\nb\n"},
		"addition then blank": {"a\n", "@@\n+x\n\n", "x\na\n"},
		"first ending rules":  {"a\nb\r\nc\r\n", "@@\n-c\n+x\n", "a\nb\r\nx\n"},
		"lone CR":             {"a\rb\rc\r", "@@\n-b\n+x\n", "a\rx\rc\r"},
		"markers as context":  {"*** End Patch\n@@\nb\n", "@@\n *** End Patch\n @@\n-b\n", "*** End Patch\n@@\n"},
		"same file twice":     {"a\n", "-a\n+x\n" + updateF + "-x\n+y\n", "y\n"},
	} {
		t.Run(name, func(t *testing.T) { applies(t, tree{"f": c[0]}, envelope(updateF+c[1]), tree{"f": c[2]}) })
	}
}

func TestFilesAreCreatedDeletedRenamedAndCopied(t *testing.T) {
	const (
		change = "@@ -1 +1 @@\n-a\n+b\n"
		copyF  = "diff --git a/f b/g\ncopy from f\ncopy to g\n"
		mail   = "From 1 Mon Sep 17 00:00:00 2001\n"
	)
	for text, after := range map[string]tree{
		"--- /dev/null\n+++ b/x/y/g\n@@ -0,0 +1 @@\n+n\n":                                    {"f": "a\n", "x/y/g": "n\n"},
		"--- a/g\n+++ b/g\n@@ -0,0 +1 @@\n+n\r\n":                                            {"f": "a\n", "g": "n\r\n"},
		"diff --git a/g h b/g h\nnew file mode 100755\n":                                     {"f": "a\n", "g h*": ""},
		"diff --git b/g b/g\nnew file mode 100644\n--- /dev/null\n+++ b/g\n@@\n+n\n":         {"f": "a\n", "b/g": "n\n"},
		`diff --git "a/\303\251\t" "b/\303\251\t"` + "\nnew file mode 100644\n":              {"f": "a\n", "é\t": ""},
		"--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n":                                        {},
		"--- a/f\t2024-01-01\n+++ b/f\t1970-01-01 01:00:00\n@@ -1 +0,0 @@\n-a\n":             {},
		"diff --git a/f b/f\nold mode 100644\nnew mode 100755\n":                             {"f*": "a\n"},
		"diff --git a/f b/d/g\nsimilarity index 100%\nrename from f\nrename to d/g\n":        {"d/g": "a\n"},
		"diff --git a/f b/g\nrename from f\nrename to g\n--- a/f\n+++ b/g\n" + change:        {"g": "b\n"},
		"diff --git a/f b/g\nrename from f\nrename to g\n--- /dev/null\n+++ b/h\n@@\n+n\n":   {"g": "a\n", "h": "n\n"},
		"--- a/f\n+++ b/g\n" + change:                                                        {"g": "b\n"},
		head + change + copyF:                                                                {"f": "b\n", "g": "a\n"},
		mail + head + change + mail + copyF:                                                  {"f": "b\n", "g": "b\n"},
		head + "@@ -1,2 +1,2 @@\n-a\n+b\n--- /dev/null\n+++ b/g\n@@\n+n\n":                   {"f": "b\n", "g": "n\n"},
		envelope("*** Add File: g\n+n\n+\n\n*** Add File: h\n*** Delete File: f\n"):          {"g": "n\n\n", "h": ""},
		envelope(updateF + "*** Move to: d/g\n@@\n-a\n+b\n"):                                 {"d/g": "b\n"},
		envelope(updateF + "*** Move to: f\n@@\n-a\n+b\n"):                                   {"f": "b\n"},
		envelope("*** Delete File: f\n*** Add File: f\n+n\n"):                                {"f": "n\n"},
		envelope("*** Add File: f/g\n+n\n*** Delete File: f\n*** Add File: f.txt\n+other\n"): {"f/g": "n\n", "f.txt": "other\n"},
	} {
		t.Run(text, func(t *testing.T) { applies(t, tree{"f": "a\n"}, text, after) })
	}
}

func TestMisfitsNameTheFileAndTheReason(t *testing.T) {
	root := tree{"f": "a\n  b\nc\nc\n", "d/g": ""}.write(t, t.TempDir())
	for text, want := range map[string]string{
		head + "@@\n-a\n+1\n@@ -9 +9 @@\n-z\n":                  `f: hunk 2 (@@ -9 +9 @@): the file has no line "z"`,
		head + "@@\n-b\n+2\n":                                   `no line "b"`,
		head + "@@\n a\n-c\n":                                   "not together",
		head + "@@\n-c\n+3\n":                                   "several places",
		head + "@@\n+x\n":                                       "no context",
		head + "@@ -9,0 +9 @@\n+x\n":                            "no context",
		head + "@@\n-z\n+a\n   b\n":                             "applied before",
		head + "@@ -1 +1,2 @@\n a\n+  b\n":                      "applied before",
		head + "@@ -1 +1,2 @@\n+a\n   b\n":                      "applied before",
		head + "@@\n-a\n+1\n...\n-c\n":                          `line 7 of the patch, "-c", is a change outside any hunk`,
		head:                                                    "no hunks",
		"--- a/g\n+++ b/g\n@@\n-a\n":                            "g: there is no such file",
		"--- /dev/null\n+++ b/f\n@@\n+a\n":                      "already exists",
		"--- a/f\n+++ /dev/null\n@@\n-a\n":                      "does not list",
		envelope(updateF + "@@ z\n-a\n"):                        "hunk 1 (@@ z)",
		envelope(updateF + "@@ a\n-a\n"):                        "only before",
		envelope(updateF + "-a\n*** End of File\n"):             "where the file ends",
		envelope(updateF + "-c\n*** End of File\n+x\n"):         "follows *** End of File",
		envelope(updateF + "-a\n@@ b\n"):                        "no lines",
		envelope(updateF + "@@\na\n-b\n"):                       "does not start with a space",
		envelope(updateF + "*** Move to: d/g\n"):                "d/g: it already exists",
		envelope("*** Add File: f\n+a\n"):                       "already exists",
		envelope("*** Add File: n\n+a\n\n+b\n"):                 "does not start with +",
		envelope("*** Add File: f/n\n"):                         "f is a file",
		envelope("*** Add File: n\n*** Add File: n/m\n"):        "n is a file",
		envelope("*** Delete File: d\n"):                        "folder",
		envelope("*** Delete File: f\n-a\n"):                    "takes no lines",
		envelope("*** Delete File: f\n" + updateF + "-a\n+b\n"): "no such file",
	} {
		_, err := plan(root, text)
		wantError(t, err, ErrNoFit, want)
	}
}

func TestParseSaysWhatItCannotRead(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "no patch found",
		"Just words.\n- and a list":            "no patch found",
		envelope(""):                           "no patch found",
		"Look:\n@@ -1 +1 @@\n-a\n":             "line 2 of the patch: this hunk names no file",
		"*** Begin Patch\n" + updateF + "-a\n": "cut off",
		envelope("-a\n"):                       "expected *** Add File",
		"diff --git a/f b/f\nBinary files a/f and b/f differ\n": "binary",
		"diff --git a/f b/f\nGIT binary patch\n":                "binary",
		"diff --git a/f b/f\nindex 1..2 160000\n" + plainDiff:   "submodule",
		"diff --cc f\n" + plainDiff:                             "merge",
		strings.Repeat(" ", maxPatchBytes+1):                    "16 MB",
	} {
		_, err := Parse(text)
		wantError(t, err, nil, want)
	}
}

func FuzzPlan(f *testing.F) {
	for _, text := range pastes() {
		f.Add(text)
	}
	f.Add("diff --git \"a/f\" b/g h\nold mode 100644\nnew mode 100755\nrename from f\nrename to \"g\\th\"\n")
	f.Add(envelope("*** Add File: g\n+a\n*** Delete File: e\n" + updateF + "*** Move to: h\n@@ one\n-two\n\n*** End of File\n"))
	root := tree{"f": bom + "one\ntwo\r\nthree\n\na\rb", "e": ""}.write(f, f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		pl, err := plan(root, text)
		if err != nil {
			return
		}
		for _, path := range pl.Files() {
			if !filepath.IsLocal(path) || strings.Contains("/"+strings.ToLower(path)+"/", "/.git/") {
				t.Errorf("plans to write %q", path)
			}
		}
		if diff := pl.Diff(); (diff == "") != (len(pl.Files()) == 0) {
			t.Errorf("files %q but diff %q", pl.Files(), diff)
		}
	})
}
