package codex

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzUnwrapUndoesQuoting(f *testing.F) {
	f.Add(`sh test.sh "it's" '$x' \ ` + "`a`\n")
	f.Fuzz(func(t *testing.T, script string) {
		single := "'" + strings.ReplaceAll(script, "'", `'\''`) + "'"
		double := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(script) + `"`
		for _, quoted := range []string{single, double} {
			if got := unwrap("/bin/bash -lc " + quoted); got != script {
				t.Errorf("%s became %q", quoted, got)
			}
		}
		if got := unwrap(script); len(got) > len(script) {
			t.Errorf("%q grew to %q", script, got)
		}
	})
}

// A TOML string with no escapes but \u is JSON too.
func FuzzTOMLKeepsAStringWhole(f *testing.F) {
	f.Add("a\"},x={\\\x7f\n")
	f.Fuzz(func(t *testing.T, text string) {
		var got string
		if err := json.Unmarshal([]byte(toml(text)), &got); err != nil || got != string([]rune(text)) {
			t.Errorf("%s reads as %q, %v", toml(text), got, err)
		}
	})
}

func FuzzExplanationIsOneShortLine(f *testing.F) {
	f.Add("WARNING x\nunexpected status 401\n\xff\nStack backtrace:\n 0: <unknown>")
	f.Fuzz(func(t *testing.T, stderr string) {
		if got := Describe(explain(complaint(stderr))); got.Kind == "" || len(got.Message) > 800 || strings.Contains(got.Message, "\n") || !utf8.ValidString(got.Message) {
			t.Errorf("got %+v", got)
		}
	})
}

func FuzzIncludeDirsStayInside(f *testing.F) {
	f.Add(` a\./b/ `)
	f.Fuzz(func(t *testing.T, dir string) {
		if clean, err := CleanIncludeDirs([]string{dir}); err == nil && (!filepath.IsLocal(clean[0]) || clean[0][0] == '~') {
			t.Errorf("%q passed as %q", dir, clean[0])
		}
	})
}
