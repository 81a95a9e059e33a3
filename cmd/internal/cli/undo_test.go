package cli

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	pt "pairhelm/session/pair/pairtest"
)

func taskEnds() string {
	return ct.Answers(ct.Object{"success": true, "summary": "Done.", "files_changed": []string{}, "tests_run": []string{}, "notes": []string{}})
}

func (s shop) wantFile(name, want string) {
	s.t.Helper()
	if got := s.Read(name); got != want {
		s.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func TestUndoAsTheManualShowsIt(t *testing.T) {
	s := newShop(t)
	s.Write("a.txt", "red\n", "app.log", "kept\n")
	s.run("undo", 1, "nothing to undo")
	s.run("undo --list", 0, "No task, patch or fix")
	s.run(`call apply_patch_codex '{"patch":"--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-red\n+blue\n"}'`, 0, `"undo_id":1`)
	s.codex.Will("rm app.log; printf 'a\\033[2J' > 'odd\033name'", taskEnds())
	s.run(`call codex_task '{"task":"Delete the files that nothing uses."}'`, 0, `"ignored_changed":["app.log"]`)
	s.codex.Will(taskEnds())
	s.run(`call codex_task '{"task":"Which package manager does this use?","sandbox":"read-only"}'`, 0, "No file changed")

	s.run("undo", 1, "restore  app.log", "+kept", "pass --yes")
	if out := s.typed("undo", "n"); !strings.Contains(out, "Undo task 2? [y/N]") || !strings.Contains(out, "Nothing was changed") {
		t.Fatal(out)
	}
	s.wantFile("app.log", "(absent)")
	s.typed("undo", "y")
	s.wantFile("app.log", "kept\n")
	s.run("undo --list", 0, "task   undone", "Delete the files", "patch  applied", "a.txt")
	s.run("undo 1 --yes", 0, "-blue\n+red", "Patch 1 is taken back in a.txt")
	s.typed("undo --redo", "y")
	s.wantFile("a.txt", "blue\n")

	s.run("undo latest", 2, "--list")
	s.run("undo 7 --yes", 1, "no change 7")
	s.run("undo --list --redo", 2)
}

func TestAFixLabelsOnlyWhatItDealtWithAndItsLabelsFollowAnUndo(t *testing.T) {
	s := newShop(t)
	s.Write("tax.go", "package cart\n\nconst tax = 0.2\n")
	ids := s.findingIDs(newReview, 1, pt.Float(), pt.Finding("medium", "Fixed rate", "tax.go", 3, "const tax = 0.2"))
	s.codex.Will(proposes(totalPatch + "--- /dev/null\n+++ b/notes.md\n@@ -0,0 +1 @@\n+Cents.\n"))
	s.run("pair fix "+ids[0]+" "+ids[1]+" --apply --yes", 0, "Labelled fixed: "+ids[0], "does not touch "+ids[1])
	s.run("pair show "+ids[0], 0, "fixed by the script")
	if out := s.run("pair show "+ids[1], 0); strings.Contains(out, "fixed by") {
		t.Error(out)
	}
	s.run("undo --yes", 0, "the fix for "+ids[0])
	if out := s.run("pair show "+ids[0], 0); strings.Contains(out, "fixed by") {
		t.Error(out)
	}
	s.run("undo --redo --yes", 0)
	s.run("pair show "+ids[0], 0, "fixed by the script")

	// A later patch is not a fix, and a conflict needs a yes.
	s.run(`call apply_patch_codex '{"patch":"*** Begin Patch\n*** Add File: later\n+x\n*** End Patch"}'`, 0)
	s.Write("notes.md", "Mine.\n")
	s.run("pair fix --undo", 1, "conflict notes.md", "pass --yes")
	s.run("pair fix --undo --yes", 0, "Left as they are: notes.md")
	s.wantFile("cart/total.go", pt.Total)
	s.wantFile("notes.md", "Mine.\n")
	s.wantFile("later", "x\n")
}
