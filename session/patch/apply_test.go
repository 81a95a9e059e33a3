package patch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const fourSteps = "*** Update File: a\n-1\n+2\n*** Delete File: b\n*** Add File: b/new/c\n+3\n*** Update File: d\n-1\n+2\n"

func planFourSteps(t *testing.T) (tree, string, *Plan) {
	before := tree{"a*": "1\n", "b": "1\n", "d": "1\n"}
	root := before.write(t, t.TempDir())
	pl, err := plan(root, envelope(fourSteps))
	must(t, err)
	return before, root, pl
}

// applyFailing makes the renames for which fails is true, counted from 1, meet a full disk.
func applyFailing(t *testing.T, pl *Plan, fails func(n int) bool) error {
	folder, err := os.OpenRoot(pl.root)
	must(t, err)
	defer folder.Close()
	n := 0
	return pl.apply(&transaction{folder: folder, rename: func(from, to string) error {
		if n++; fails(n) {
			return syscall.ENOSPC
		}
		return folder.Rename(from, to)
	}})
}

func TestFailureAtAnyStepChangesNothing(t *testing.T) {
	for step := 1; step <= 4; step++ {
		before, root, pl := planFourSteps(t)
		wantError(t, applyFailing(t, pl, func(n int) bool { return n == step }), syscall.ENOSPC, "nothing was changed")
		wantTree(t, root, before)
	}
}

func TestFailedRollbackListsWhatIsLeftAndKeepsTheOldText(t *testing.T) {
	_, root, pl := planFourSteps(t)
	err := applyFailing(t, pl, func(n int) bool { return n >= 2 })
	wantError(t, err, syscall.ENOSPC, "left changed: a (its old text is in "+tempPrefix)
	backups, _ := filepath.Glob(filepath.Join(root, tempPrefix+"*"))
	if len(backups) != 1 {
		t.Fatalf("backups: %q", backups)
	}
	wantTree(t, root, tree{"a*": "2\n", "b": "1\n", "d": "1\n", filepath.Base(backups[0]) + "*": "1\n"})
}

func TestFileThatChangedSincePlanningIsLeftAlone(t *testing.T) {
	before, root, pl := planFourSteps(t)
	before["d"] = "mine\n"
	before.write(t, root)
	wantError(t, pl.Apply(), ErrNoFit, "d: it changed")
	wantTree(t, root, before)
}

func TestFolderSwappedForASymlinkIsRefused(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	pl, err := plan(root, envelope("*** Add File: d/f\n"))
	must(t, err)
	must(t, os.Symlink(outside, filepath.Join(root, "d")))
	wantError(t, pl.Apply(), ErrUnsafe, "symlink")
	wantTree(t, root, tree{})
	wantTree(t, outside, tree{})
}

func TestPermissionsSurvive(t *testing.T) {
	for text, want := range map[string]os.FileMode{
		head + "@@\n-a\n+b\n": 0o660,
		envelope("*** Delete File: f\n*** Add File: f\n+b\n"):    0o660,
		"diff --git a/f b/f\nold mode 100644\nnew mode 100755\n": 0o770,
	} {
		root := tree{"f": "a\n"}.write(t, t.TempDir())
		must(t, os.Chmod(root+"/f", 0o660))
		pl, err := plan(root, text)
		must(t, err)
		must(t, pl.Apply())
		if info, err := os.Stat(root + "/f"); err != nil || info.Mode() != want {
			t.Errorf("%q: got %v, %v", text, info.Mode(), err)
		}
	}
}

func TestLeftoversOfAKilledProcessAreSwept(t *testing.T) {
	dead, live := tempPrefix+"2000000000-X", fmt.Sprint(tempPrefix, os.Getpid(), "-X")
	root := tree{dead: "", live: ""}.write(t, t.TempDir())
	pl, err := plan(root, envelope("*** Add File: f\n"))
	must(t, err)
	must(t, pl.Apply())
	wantTree(t, root, tree{live: "", "f": ""})
}

func TestDeletionsComeLastUnlessAFolderNeedsTheName(t *testing.T) {
	var order []string
	for _, s := range inSafeOrder([]step{{path: "a"}, {path: "b"}, {path: "b.txt", staged: "1"}, {path: "b/c", staged: "2"}}) {
		order = append(order, s.path)
	}
	if got := strings.Join(order, " "); got != "b b.txt b/c a" {
		t.Errorf("got %s", got)
	}
}
