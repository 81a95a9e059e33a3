package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestCommonLanguagesAreKnown(t *testing.T) {
	for _, c := range []struct {
		path, source string
		want         Token // In the last line.
	}{
		{"cart/total.go", "/* one\ntwo */ x", Token{Comment, "two */"}},
		{"a.go", "s := `raw\nif` + f(1)", Token{String, "if`"}},
		{"a.go", "for range 1e+3 {", Token{Number, "1e+3"}},
		{"a.go", "format := store.Put(x)", Token{Function, "Put"}},
		{"a.py", "'''doc\nreturn'''", Token{String, "return'''"}},
		{"a.ts", "const a = 1", Token{Keyword, "const"}},
		{"a.tsx", "return <b>1</b>", Token{Keyword, "return"}},
		{"a.mjs", "x // note", Token{Comment, "// note"}},
		{"src/lib.rs", "fn f<'a>(x: &'a str) { let y = 2; }", Token{Keyword, "let"}},
		{"A.java", `String s = "x";`, Token{String, `"x"`}},
		{"a.cpp", "return 0;", Token{Number, "0"}},
		{"a.cs", "return 0;", Token{Keyword, "return"}},
		{"a.php", "<?php\nreturn 'x';", Token{String, "'x'"}},
		{"deploy/Dockerfile", "RUN echo 'x'", Token{String, "'x'"}},
		{"a.html", "<script>var a</script>", Token{Keyword, "var"}},
		{"a.yml", "a: 1 # note", Token{Comment, "# note"}},
		{"a.sql", "select 1", Token{Keyword, "select"}},
	} {
		lines := Tokens(c.path, strings.Split(c.source, "\n"))
		if last := lines[len(lines)-1]; !slices.Contains(last, c.want) {
			t.Errorf("%s: %v lacks %v", c.path, last, c.want)
		}
	}
	if got := Tokens("notes.unknown", []string{"if 1"}); got[0] != nil {
		t.Errorf("plain text got %v", got)
	}
}

func TestTokensAddUpToTheText(t *testing.T) {
	lines := []string{`if (a < 1) { b = "漢字 \" x"; } # c`, "", "  /* 'open", "<style>a{}</style> $(x) `y` <<EOF", "\tend"}
	for _, path := range strings.Fields("a.go a.py a.rb a.sh a.ts a.rs a.html a.yml a.md Makefile") {
		coloured := 0
		for i, tokens := range Tokens(path, lines) {
			var text strings.Builder
			for _, token := range tokens {
				text.WriteString(token.Text)
			}
			if tokens != nil && text.String() != lines[i] {
				t.Errorf("%s: %q became %q", path, lines[i], text.String())
			}
			coloured += len(tokens)
		}
		if coloured == 0 {
			t.Errorf("%s gave no tokens", path)
		}
	}
}
