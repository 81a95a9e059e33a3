package patch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestARenameMayChangeOnlyTheCase(t *testing.T) {
	for _, text := range []string{
		envelope(updateF + "*** Move to: F\n-a\n+b\n"),
		envelope("*** Delete File: f\n*** Add File: F\n+b\n"),
	} {
		root := tree{"f": "a\n"}.write(t, t.TempDir())
		pl, err := plan(root, text)
		must(t, err)
		must(t, pl.Apply())
		entries, _ := os.ReadDir(root)
		if got, err := os.ReadFile(filepath.Join(root, "F")); string(got) != "b\n" || len(entries) != 1 || len(pl.Files()) != 2 {
			t.Errorf("%q left %v with %q (%v), and names %q", text, entries, got, err, pl.Files())
		}
	}
}

func TestTwoSpellingsAreOneFileOnlyIfTheDiskSaysSo(t *testing.T) {
	root := tree{"f": "a\nb\n"}.write(t, t.TempDir())
	_, err := os.Stat(filepath.Join(root, "F"))
	ignoresCase := err == nil
	tree{"F": "a\nb\n"}.write(t, root)

	pl, err := plan(root, envelope(updateF+"-a\n+1\n*** Update File: F\n-b\n+2\n"))
	must(t, err)
	must(t, pl.Apply())
	pl, err = plan(root, envelope("*** Add File: g\n+1\n*** Add File: G\n+2\n"))
	must(t, err)
	if ignoresCase {
		wantError(t, pl.Apply(), nil, "nothing was changed")
		wantTree(t, root, tree{"f": "1\n2\n"})
	} else {
		must(t, pl.Apply())
		wantTree(t, root, tree{"f": "1\nb\n", "F": "a\n2\n", "g": "1\n", "G": "2\n"})
	}
}

func TestAnAbsolutePathMaySpellTheRootThroughASymlink(t *testing.T) {
	root := tree{"f": "a\n"}.write(t, t.TempDir())
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(root, link))
	pl, err := plan(root, envelope("*** Update File: "+link+"/f\n-a\n+b\n"))
	must(t, err)
	must(t, pl.Apply())
	wantTree(t, root, tree{"f": "b\n"})
	_, err = plan(root, envelope("*** Add File: "+link+"/../g\n+b\n"))
	wantError(t, err, ErrUnsafe, "outside the project")
}
