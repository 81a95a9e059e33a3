package patch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestUnsafePathsAreRefusedInEveryFormat(t *testing.T) {
	outer := tree{"project/f": "a\n", "project/sub/g": "a\n", "project-b/f": "a\n"}.write(t, t.TempDir())
	root := filepath.Join(outer, "project")
	for link, target := range map[string]string{"out": "../project-b", "in": "sub", "alias": "f", "dangling": "nowhere"} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	for reason, paths := range map[string][]string{
		"outside":   {"../x", "sub/../../x", "../project-b/f", outer + "/project-b/f", root + "/../x"},
		"symlink":   {"out/f", "in/g", "alias", "dangling", "out/../f", root + "/out/new/x"},
		".git":      {".git/config", ".GIT/hooks/x", "sub/.Git", ".g\u200cit/x", ".git./x", "GIT~1/x", "sub/../.git/x"},
		"file name": {".", "sub/..", "a\x00b", strings.Repeat("a/", 3000)},
	} {
		for _, path := range paths {
			for _, text := range []string{
				envelope("*** Add File: " + path + "\n+x\n"),
				envelope("*** Delete File: " + path + "\n"),
				envelope(updateF + "*** Move to: " + path + "\ngarbled\n"),
				"--- /dev/null\n+++ b/" + path + "\n@@\n+x\n",
				plainDiff + "--- " + path + "\n+++ " + path + "\n@@\n-a\n",
				"diff --git a/x b/y\ncopy from " + path + "\ncopy to y\n",
				"diff --git a/f b/y\nrename from f\nrename to " + quote(path) + "\n",
			} {
				p, err := Parse(text)
				must(t, err)
				_, err = p.Plan(root, root)
				wantError(t, err, ErrUnsafe, reason)
			}
		}
	}
	_, err := plan(root, "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@\n+..\n")
	wantError(t, err, ErrUnsafe, "would be a symlink")

	p, _ := Parse(plainDiff)
	for _, dir := range []string{outer, "out"} {
		_, err = p.Plan(root, dir)
		wantError(t, err, ErrUnsafe, "outside")
	}
}

func TestPathsAreRelativeToDirAndReportedFromTheRoot(t *testing.T) {
	outer := tree{"real/sub/f": "a\n"}.write(t, t.TempDir())
	root := filepath.Join(outer, "link")
	must(t, os.Symlink("real", root))
	p, err := Parse(envelope(updateF + "*** Move to: ../.github/g\n*** Add File: " + root + "/.gitignore\n"))
	must(t, err)
	for _, dir := range []string{"sub", root + "/sub", outer + "/real/sub"} {
		pl, err := p.Plan(root, dir)
		must(t, err)
		if got := pl.Files(); !slices.Equal(got, []string{".github/g", ".gitignore", "sub/f"}) {
			t.Errorf("%s: got %q", dir, got)
		}
	}
}
