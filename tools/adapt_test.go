package tools

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

const movesPort = "--- a/db.yml\n+++ b/db.yml\n@@ -2 +2 @@\n-port: 5432\n+port: 6000\n"

// edits is the step that changes a file of the copy with sed.
func edits(path, script string) string {
	return "sed '" + script + "' " + path + ` > "$TMPDIR/edited"; cat "$TMPDIR/edited" > ` + path
}

func TestAnAdaptedPatchNeverWritesAMask(t *testing.T) {
	const before = "password: hunter2x\nport: 5433\n"
	u := newUser(t, "db.yml", before, "a.txt", "a\n")
	u.codex.Will("echo b > a.txt", edits("db.yml", "s/^password/db_password/"), adapts(true, nil, nil))
	u.calls("apply_patch_codex", args{"patch": movesPort}).fails("mask", "nothing was changed")
	lacks(t, u.codex.Prompt(1), "hunter2x")
	u.finds("db.yml", before)
	u.finds("a.txt", "a\n")

	// A line with a secret survives beside an edit, and in a file that moves.
	u.codex.Will(edits("db.yml", "s/5433/6000/"), "echo '# Edited.' >> a.txt", adapts(true, nil, nil)).Will("mv db.yml moved.yml", adapts(true, nil, nil))
	u.calls("apply_patch_codex", args{"patch": movesPort}).works()
	u.calls("apply_patch_codex", args{"patch": movesPort, "engine": "codex"}).works()
	u.finds("moved.yml", "password: hunter2x\nport: 6000\n")
}

func TestASecretThatThePatchItselfAddsIsWrittenAndNotSent(t *testing.T) {
	u := newUser(t, "db.yml", "port: 5433\n")
	u.codex.Will(`sed -n 's/^+password/  password/p' "$here/call$n/prompt" >> db.yml`, adapts(true, nil, nil))
	u.calls("apply_patch_codex", args{"patch": movesPort + "+password: hunter2x\n"}).works("sent a mask")
	lacks(t, u.codex.Prompt(1), "hunter2x")
	u.finds("db.yml", "port: 5433\n  password: hunter2x\n")
}

func TestGuardsAreAskedAboutEachPathThatCodexChanged(t *testing.T) {
	u := newUser(t, "sub/db.yml", "port: 5433\n", ".gitignore", "*.log\n")
	u.codex.Will(edits("db.yml", "s/5433/6000/"), "touch ../guarded.txt test.log", adapts(true, nil, nil))
	var asked []string
	guard := func(paths []string) (string, error) {
		asked = append(asked, paths...)
		if slices.Contains(paths, u.project.Path("guarded.txt")) {
			return "", errors.New("that file is guarded")
		}
		return "", nil
	}
	u.callsWith(t.Context(), Call{Name: "apply_patch_codex", MayWrite: guard}, args{"patch": movesPort, "cwd": "sub"}).fails("is guarded")
	if want := []string{u.project.Path("sub/db.yml"), u.project.Path("guarded.txt")}; !slices.Equal(asked, want) {
		t.Errorf("the guards were asked about %q", asked)
	}
	u.finds("sub/db.yml", "port: 5433\n")
}

func TestAWithheldFileIsNeitherAdaptedNorOverwritten(t *testing.T) {
	u := newUser(t, "db.yml", "port: 5433\n")
	u.project.Write(".env", "PORT=1\n")
	u.calls("apply_patch_codex", args{"patch": strings.ReplaceAll(movesPort, "db.yml", ".env")}).fails(".env is not shown to Codex")
	u.neverRanCodex()
	u.codex.Will("echo PORT=2 > .env", adapts(true, nil, nil)).Will(adapts(true, "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-PORT=1\n+PORT=2\n", nil))
	for range 2 {
		u.calls("apply_patch_codex", args{"patch": movesPort}).fails("nothing was changed")
	}
	u.finds(".env", "PORT=1\n")
}

func TestAnEditMadeWhileCodexAdaptsIsKept(t *testing.T) {
	u := newUser(t, "db.yml", "port: 5433\n1\n2\n3\n4\n")
	u.codex.Will(edits("db.yml", "s/5433/6000/"), "echo mine >> '"+u.project.Path("db.yml")+"'", adapts(true, nil, nil))
	u.calls("apply_patch_codex", args{"patch": movesPort}).works()
	u.finds("db.yml", "port: 6000\n1\n2\n3\n4\nmine\n")
}
