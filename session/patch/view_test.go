package patch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPatchAgainstAViewKeepsTheRealLinesAndCanBeRewrittenBack(t *testing.T) {
	const original = "key = real\r\nold\r\n"
	root := t.TempDir()
	path := filepath.Join(root, "a")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	holds := func(want string) {
		t.Helper()
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("the file holds %q, want %q", got, want)
		}
	}
	must(os.WriteFile(path, []byte(original), 0o600))
	parsed, err := Parse("--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n key = hidden\n-old\n+new\n")
	must(err)
	plan, err := parsed.PlanThrough(root, ".", func(_, text string) string { return strings.ReplaceAll(text, "real", "hidden") })
	must(err)
	must(plan.Apply())
	holds("key = real\r\nnew\r\n")
}
