package tools

import (
	"os"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
)

const recolour = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-red\n+blue\n"

func adapts(applied bool, diff, failure any) string {
	return ct.Answers(args{"applied": applied, "summary": "Adapted.", "diff": diff, "error": failure})
}

func (u *user) finds(path, want string) {
	u.t.Helper()
	if got := u.project.Read(path); got != want {
		u.t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func (u *user) neverRanCodex() {
	u.t.Helper()
	if u.codex.Calls() > 0 {
		u.t.Error("Codex ran")
	}
}

func TestPatchThatFitsNeedsNoModel(t *testing.T) {
	u := newUser(t, "sub/a.txt", "red\n")
	pasted := strings.ReplaceAll("Try this:\n```diff\n"+recolour+"```\nThanks!", "\n", "\r\n")
	dry := u.calls("apply_patch_codex", args{"patch": pasted, "cwd": "sub", "dry_run": true}).works("would change: sub/a.txt", "-red\n+blue").
		has("applied", "false", "dry_run", "true", "engine", "exact", "files_changed", `["sub/a.txt"]`, "error", "null")
	u.finds("sub/a.txt", "red\n")
	done := u.calls("apply_patch_codex", args{"patch": pasted, "cwd": "sub"}).works("no model call", "Engine: exact").
		has("applied", "true", "dry_run", "false", "files_changed", `["sub/a.txt"]`, "diff", dry.field("diff"), "error", "null")
	u.finds("sub/a.txt", "blue\n")
	if dry.Changed() != nil || len(done.Changed()) != 1 {
		t.Errorf("changed %v, then %v", dry.Changed(), done.Changed())
	}
	u.neverRanCodex()
}

func TestExactEngineChangesAllOrNothing(t *testing.T) {
	u := newUser(t, "a.txt", "red\n", "b.txt", "green\n")
	u.calls("apply_patch_codex", args{"patch": recolour + strings.ReplaceAll(recolour, "a.txt", "b.txt"), "engine": "exact"}).
		fails("does not fit b.txt", `no line "red"`).has("applied", "false", "files_changed", "[]", "diff", "null")
	u.calls("apply_patch_codex", args{"patch": "Make it blue."}).fails("no patch found")
	u.finds("a.txt", "red\n")
	u.neverRanCodex()
}

func TestUnsafePathIsRefusedBeforeAnythingIsWrittenOrSent(t *testing.T) {
	u := newUser(t, "a.txt", "red\n")
	_ = os.Symlink(t.TempDir(), u.project.Path("link"))
	for _, engine := range []string{"auto", "exact", "codex"} {
		for path, says := range map[string]string{"../x": "outside the project", "link/x": "symlink", ".git/hooks/x": "inside .git"} {
			misfit := "*** Begin Patch\n*** Delete File: missing.txt\n*** Add File: " + path + "\n+x\n*** End Patch\n"
			u.calls("apply_patch_codex", args{"patch": recolour + misfit, "engine": engine}).fails(says).has("applied", "false")
		}
	}
	u.finds("a.txt", "red\n")
	u.neverRanCodex()
}

func TestCodexAdaptsAPatchAndIsChecked(t *testing.T) {
	u := newUser(t, "a.txt", "RED\n")
	u.codex.Will(adapts(true, nil, nil))
	u.calls("apply_patch_codex", args{"patch": recolour}).fails("no file changed, although Codex says").has("applied", "false", "engine", "codex")
	contains(t, u.codex.Prompt(1), recolour, `no line "red"`)

	u.codex.Will("echo junk > left.txt", ct.Fails("stream disconnected"))
	u.calls("apply_patch_codex", args{"patch": recolour}).fails("Files changed: none", "Debug log: ").has("error_kind", "unavailable")

	u.codex.Will(adapts(false, nil, "It has no colour."))
	u.calls("apply_patch_codex", args{"patch": recolour}).fails("could not be adapted: It has no colour.")

	u.codex.Will("echo BLUE > a.txt; touch extra.txt", adapts(true, "a diff of its own", nil))
	u.calls("apply_patch_codex", args{"patch": recolour}).works("Engine: codex", "-RED\n+BLUE", "changed extra.txt, which the patch does not name").
		has("applied", "true", "summary", "Adapted.", "files_changed", `["a.txt","extra.txt"]`)
}

func TestCodexEngineRunsEvenWhenThePatchFits(t *testing.T) {
	u := newUser(t, "a.txt", "red\n")
	u.codex.Will("echo navy > a.txt", adapts(true, nil, nil))
	u.calls("apply_patch_codex", args{"patch": recolour, "engine": "codex"}).works("+navy").has("engine", "codex")
}

func TestDryRunByCodexIsReadOnlyAndItsDiffIsTried(t *testing.T) {
	u := newUser(t, "a.txt", "RED\n")
	u.codex.Will(adapts(false, strings.Replace(recolour, "red", "RED", 1), nil)).Will(adapts(false, recolour, nil)).Will(adapts(true, nil, nil))
	dry := args{"patch": recolour, "dry_run": true}
	u.calls("apply_patch_codex", dry).works("-RED\n+blue").has("applied", "false", "engine", "codex", "files_changed", `["a.txt"]`)
	contains(t, u.codex.Args(1), `{"."="read"}`)
	u.calls("apply_patch_codex", dry).fails("does not apply either")
	u.calls("apply_patch_codex", dry).fails("does not apply either")
	u.finds("a.txt", "RED\n")
}

func TestPatchThatLostItsLineBreaksRenamesNothing(t *testing.T) {
	u := newUser(t, "a.txt", "red\n")
	flat := strings.ReplaceAll("diff --git a/a.txt b/a.txt\n"+recolour, "\n", " ")
	u.calls("apply_patch_codex", args{"patch": flat, "engine": "exact"}).fails("no hunks")
	u.finds("a.txt", "red\n")
}
