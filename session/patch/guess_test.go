package patch

import (
	"errors"
	"strings"
	"testing"
)

const (
	twins = "def first():\n    x = 1\n    return x\n\ndef second_helper():\n    x = 1\n    return x\n\ndef second():\n    x = 1\n    return x\n"
	// classes has the same method in A and in B, and none in Bare.
	classes = "class A:\n    def run(self):\n        go()\n\nclass Bare:\n    pass\n\n" +
		"class B:\n    def run_all(self):\n        go()\n    def run(self):\n        go()\n"
	toTwo  = "-    x = 1\n+    x = 2\n     return x\n"
	toStop = "-        go()\n+        stop()\n"
)

// changedLines applies a patch to the file f, which keeps its length, and gives the numbers of
// the lines that changed.
func changedLines(t *testing.T, file, text string) (numbers []int) {
	t.Helper()
	pl, err := plan(tree{"f": file}.write(t, t.TempDir()), text)
	must(t, err)
	after := strings.Split(string(pl.Rewrites()[0].After.Text), "\n")
	for i, line := range strings.Split(file, "\n") {
		if after[i] != line {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func TestTheHeadingTheAnchorsOrTheOtherHunksPlaceAHunk(t *testing.T) {
	long := "def f(" + strings.Repeat("argument, ", 9)
	for name, c := range map[string]struct {
		file, patch string
		last        int // The last line that changes.
	}{
		"heading over a stale number":    {twins, head + "@@ -3,2 +3,2 @@ def second\n" + toTwo, 10},
		"heading over an exact number":   {twins, head + "@@ -2,2 +2,2 @@ def second():\n" + toTwo, 10},
		"heading above the number":       {twins, head + "@@ -11,2 +11,2 @@ def first():\n" + toTwo, 2},
		"heading with no number":         {twins, head + "@@ def second_helper\n" + toTwo, 6},
		"heading of a method":            {classes, head + "@@ -3 +3 @@ def run_all(self):\n" + toStop, 10},
		"number within the heading":      {classes, head + "@@ -12 +12 @@ class B:\n" + toStop, 12},
		"heading that git cut":           {"def g():\n  a\n" + long + "):\n  a\n", head + "@@ -1 +1 @@ " + long[:80] + "\n-  a\n+  b\n", 4},
		"heading in Markdown":            {"## A\ntext\nsame\n## B\ntext\nsame\n", head + "@@ -2 +2 @@ ## B\n-same\n+new\n", 6},
		"heading in C":                   {"int f()\n{\n\ta;\n}\nvoid g()\n{\n\ta;\n}\n", head + "@@ -6 +6 @@ int f()\n-\ta;\n+\tb;\n", 3},
		"heading that is the first line": {twins, head + "@@ -1,2 +1,2 @@ def second():\n def second():\n" + toTwo, 10},
		"heading that is gone":           {"def f():\n  a\n", head + "@@ -7 +7 @@ def old():\n-  a\n+  b\n", 2},
		"number in an envelope":          {twins, envelope(updateF + "@@ -6,2 +6,2 @@\n" + toTwo), 6},
		"anchor":                         {twins, envelope(updateF + "@@ def first():\n" + toTwo), 2},
		"start of an anchor":             {twins, envelope(updateF + "@@ def second\n" + toTwo), 10},
		"stacked anchors":                {classes, envelope(updateF + "@@ class B\n@@ def run\n" + toStop), 12},
		"stacked whole lines":            {classes, envelope(updateF + "@@ class A:\n@@     def run(self):\n" + toStop), 3},
		"stacked over a label":           {"class A {\n int n;\npublic:\n void f() {\n  a;\n }\n};\n", envelope(updateF + "@@ class A\n@@ void f\n-  a;\n+  b;\n"), 5},
		"a class named twice":            {classes, envelope(updateF + "@@ class B\n@@ def run_all\n" + toStop + "@@ class B\n@@ def run\n" + toStop), 12},
		"a landmark":                     {"import (\n\ta\n)\nfunc f() {\n\tb\n}\n", envelope(updateF + "@@ import (\n-\tb\n+\tc\n"), 5},
		"the hunk before":                {"a\nb\na\n", envelope(updateF + "@@\n-b\n+B\n@@\n-a\n+A\n"), 3},
		"the hunk after":                 {"a\nb\na\n", envelope(updateF + "@@\n-a\n+A\n@@\n-b\n+B\n"), 2},
		"a hunk for each place":          {twins, envelope(updateF + strings.Repeat("@@\n"+toTwo, 3)), 10},
	} {
		t.Run(name, func(t *testing.T) {
			if got := changedLines(t, c.file, c.patch); got[len(got)-1] != c.last {
				t.Errorf("lines %v changed, want %d last", got, c.last)
			}
		})
	}
}

func TestAHunkThatNothingPlacesIsRefused(t *testing.T) {
	changed := strings.Replace(twins, "def second():\n    x = 1", "def second():\n    x = 3", 1)
	for name, c := range map[string][3]string{
		"no anchor":               {twins, envelope(updateF + toTwo), "at line 2 and at line 6"},
		"too few hunks":           {twins, envelope(updateF + "@@\n" + toTwo + "@@\n" + toTwo), "at line 6 and at line 10"},
		"anchor in two classes":   {classes, envelope(updateF + "@@ def run(self):\n" + toStop), "at line 3 and at line 12"},
		"addition under either":   {classes, envelope(updateF + "@@ def run(self):\n+        x()\n"), "at line 3 and at line 12"},
		"twice under the anchor":  {classes, envelope(updateF + "@@ class B:\n" + toStop), "at line 10 and at line 12"},
		"method of another class": {classes, envelope(updateF + "@@ class Bare\n@@ def run\n" + toStop), `no line under "class Bare" starts with "def run"`},
		"past the anchor's body":  {classes, envelope(updateF + "@@ class Bare:\n" + toStop), "line 10, which is not under its anchor at line 5"},
		"not under the heading":   {changed, head + "@@ -9,2 +9,2 @@ def second():\n" + toTwo, "at line 2 and at line 6"},
		"one match, elsewhere":    {"def f():\n  a\ndef g():\n  b\n", head + "@@ -4 +4 @@ def g():\n-  a\n+  c\n", "not under its heading at line 3"},
		"heading that is gone":    {twins, head + "@@ -4,2 +4,2 @@ def third():\n" + toTwo, "several places"},
		"as near to either":       {twins, head + "@@ -4,2 +4,2 @@\n" + toTwo, "at line 2 and at line 6"},
		"addition with no lines":  {twins, head + "@@ -2,0 +3 @@ def second():\n+    y\n", "not under its heading"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := plan(tree{"f": c[0]}.write(t, t.TempDir()), c[1])
			wantError(t, err, ErrNoFit, c[2])
		})
	}
}

func TestAStaleNumberThatChoosesEarnsANote(t *testing.T) {
	pl, err := plan(tree{"f": twins}.write(t, t.TempDir()), head+"@@ -7,2 +7,2 @@\n"+toTwo)
	must(t, err)
	if notes := strings.Join(pl.Notes(), ""); !strings.Contains(notes, "several places, and went to line 6") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAnEnvelopeLeavesAnOpenLastLineOpen(t *testing.T) {
	for _, c := range [][3]string{
		{"a\nb\nc", "-b\n+B\n", "a\nB\nc"},
		{"a\r\nb\r\nc", "-b\n+B\n c\n", "a\r\nB\r\nc"},
		{"a\nb", "@@ a\n+x\n", "a\nx\nb"},
		{"a\nb", " b\n+c\n", "a\nb\nc\n"},
	} {
		applies(t, tree{"f": c[0]}, envelope(updateF+c[1]), tree{"f": c[2]})
	}
}

func TestAPatchDoesNotMixEncodings(t *testing.T) {
	const latin = "caf\xe9\nb\n"
	for _, c := range [][3]string{
		{latin, head + "@@ -2 +2 @@\n-b\n+é\n", "line 1 of the file is not UTF-8"},
		{latin, envelope(updateF + "+日本\n"), "line 1 of the file is not UTF-8"},
		{"\xff\xfea\x00\n\x00", envelope(updateF + "+b\n"), "UTF-16"},
	} {
		_, err := plan(tree{"f": c[0]}.write(t, t.TempDir()), c[1])
		wantError(t, err, errMixedEncodings, c[2])
		if errors.Is(err, ErrNoFit) {
			t.Errorf("%v would be given to Codex to adapt", err)
		}
	}
	applies(t, tree{"f": latin}, envelope(updateF+"-b\n+c\n"), tree{"f": "caf\xe9\nc\n"})
	applies(t, tree{"f": latin}, head+"@@ -1 +1 @@\n-caf\xe9\n+café\n", tree{"f": "café\nb\n"})
}
