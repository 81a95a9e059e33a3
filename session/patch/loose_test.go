package patch

import (
	"strings"
	"testing"
)

func TestLinesAddedUnderAnAnchorGoAfterIt(t *testing.T) {
	const (
		functions = "def first():\n    a\n\ndef second():\n    b\n"
		class     = "class A:\n    def m(self):\n        a\n"
	)
	for name, c := range map[string][3]string{
		"one":              {functions, "@@ def first():\n+    x\n", "def first():\n    x\n    a\n\ndef second():\n    b\n"},
		"two":              {functions, "@@ def first():\n+    x\n@@ def second():\n+    y\n", "def first():\n    x\n    a\n\ndef second():\n    y\n    b\n"},
		"parted by a gap":  {functions, "@@ def first():\n+    x\n\n\n@@\n-    b\n", "def first():\n    x\n    a\n\ndef second():\n"},
		"blank as context": {functions, "@@ def first():\n+    x\n \n", "def first():\n    a\n    x\n\ndef second():\n    b\n"},
		"then a change":    {"a\nb\n", "@@ a\n+x\n@@\n-b\n+y\n", "a\nx\ny\n"},
		"last line":        {"a\r\nb", "@@ b\n+x\n", "a\r\nb\r\nx\r\n"},
		"end of file":      {"a\nb\n", "@@ a\n+x\n*** End of File\n", "a\nb\nx\n"},
		"bare anchor":      {class, "@@ def m(self):\n+        x\n", "class A:\n    def m(self):\n        x\n        a\n"},
		"all moved left":   {class, "@@ def m(self):\n+    x\n", "class A:\n    def m(self):\n        x\n        a\n"},
		"after a block":    {class, "@@ a\n+\n+class B: ...\n", class + "\nclass B: ...\n"},
	} {
		t.Run(name, func(t *testing.T) { applies(t, tree{"f": c[0]}, envelope(updateF+c[1]), tree{"f": c[2]}) })
	}
}

func TestAddedLinesAreIndentedAsTheFileIs(t *testing.T) {
	for name, c := range map[string][3]string{
		"moved right":      {"    if a:\n        b\n", " if a:\n-    b\n+    if c:\n+\n+        d\n", "    if a:\n        if c:\n\n            d\n"},
		"moved left":       {"if a:\n  b\n", "     if a:\n+      c\n       b\n", "if a:\n  c\n  b\n"},
		"tabs":             {"\tx\n\ty\n", " x\n-y\n+z\n+\tw\n+ * v\n", "\tx\n\tz\n\t\tw\n\t * v\n"},
		"spaces for tabs":  {"f {\n\ta\n}\n", " f {\n     a\n+    b\n }\n", "f {\n\ta\n\tb\n}\n"},
		"another width":    {"a\n    b\n        c\n", " a\n   b\n     c\n+    d\n+  e\n", "a\n    b\n        c\n        d\n    e\n"},
		"with typography":  {"  “a”\n", "-\"a\"\n+b\n", "  b\n"},
		"unmarked context": {"    a\n    b\n", "    a\n+    x\n    b\n", "    a\n    x\n    b\n"},
		"CRLF":             {"  a\r\n", " a\n+b\n", "  a\r\n  b\r\n"},
	} {
		t.Run(name, func(t *testing.T) { applies(t, tree{"f": c[0]}, envelope(updateF+c[1]), tree{"f": c[2]}) })
	}
}

func TestIndentationThatCannotBeWorkedOutDoesNotFit(t *testing.T) {
	for _, c := range [][2]string{
		{"if a:\n    b\n", " if a:\n+x\n b\n"},
		{"a\n", "     a\n+  x\n"},
		{"\ta\n", " a\n+    x\n"},
		{"\ta\n", "     a\n+        x\n"},
	} {
		_, err := plan(tree{"f": c[0]}.write(t, t.TempDir()), envelope(updateF+c[1]))
		wantError(t, err, ErrNoFit, "indentation differs")
	}
}

func TestEveryLooseMatchEarnsANote(t *testing.T) {
	root := tree{"f": "a\nb \n  c\n“d”\n"}.write(t, t.TempDir())
	for text, want := range map[string]string{
		envelope(updateF + "-a\n+x\n"):   "",
		head + "@@\n-a\n+x\n":            "",
		head + "@@\n-b\n":                "f: hunk 1 (@@): it matches at line 2 only if trailing space is ignored.",
		envelope(updateF + "-b\n"):       "f: hunk 1 (@@): it matches at line 2 only if trailing space is ignored.",
		envelope(updateF + "-\"d\"\n"):   "f: hunk 1 (@@): it matches at line 4 only if typographic dashes, quotes and spaces are ignored.",
		envelope(updateF + "@@ c\n+x\n"): "f: hunk 1 (@@ c): the line that it names matches at line 3 only if indentation is ignored.",
		envelope(updateF + "-c\n+x\n"): "f: hunk 1 (@@): it matches at line 3 only if indentation is ignored.\n" +
			"f: hunk 1 (@@): its + lines were indented to match the file.",
	} {
		pl, err := plan(root, text)
		must(t, err)
		if got := strings.Join(pl.Notes(), "\n"); got != want {
			t.Errorf("%q has the notes %q, want %q", text, got, want)
		}
	}
}

func TestTheEndMarkerMayHaveSpacesAroundIt(t *testing.T) {
	const start = beginPatch + "\n" + updateF + "@@\n-a\n+b\n"
	for _, end := range []string{
		" *** End Patch", "  *** End Patch  \n", "\t*** End Patch\r\n\n", " *** End Patch\nEOF\n", " *** End Patch\n\n- a point\n",
		" *** End Patch\n" + envelope(updateF+"-b\n+b\n"), " *** End Patch\n" + head + "@@\n-b\n+b\n",
	} {
		t.Run(end, func(t *testing.T) { applies(t, tree{"f": "a\n"}, start+end, tree{"f": "b\n"}) })
	}
	applies(t, tree{"f": "a\n*** End Patch\n"}, start+" *** End Patch\n *** End Patch\n", tree{"f": "b\n*** End Patch\n"})
	_, err := Parse(start + " *** End Patch\n-c\n")
	wantError(t, err, nil, "cut off")
}
