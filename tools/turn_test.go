package tools

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git/repotest"
	"pairhelm/session/undo"
)

func adds(path string) args {
	return args{"patch": "*** Begin Patch\n*** Add File: " + path + "\n+x\n*** End Patch"}
}

func TestWritersTakeTurnsAndReadersDoNotWait(t *testing.T) {
	u := newUser(t)
	gate := filepath.Join(t.TempDir(), "gate")
	u.codex.Will(ct.Ran("started", 0), "until test -e "+gate+"; do sleep 0.01; done; touch by-task", claims(nil)).Will(claims(nil))
	var others sync.WaitGroup
	meanwhile := func() {
		u.calls("codex_task", args{"task": "Look.", "sandbox": "read-only"}).works()
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		u.callsWith(ctx, Call{Name: "apply_patch_codex"}, adds("never")).fails("kept this project busy").has("error_kind", "timeout")
		u.callsWith(t.Context(), Call{Name: "apply_patch_codex", Progress: func(text string) {
			contains(t, text, "waiting for another task or patch")
			_ = os.WriteFile(gate, nil, 0o600)
		}}, adds("by-patch")).works().has("files_changed", `["by-patch"]`, "warnings", "[]")
	}
	u.callsWith(t.Context(), Call{Name: "codex_task", Progress: func(text string) {
		if text == "ran: started (exit 0)" {
			others.Go(meanwhile)
		}
	}}, args{"task": "Write."}).works().has("files_changed", `["by-task"]`)
	others.Wait()
}

func TestPatchKilledAtAnyPointIsReportedByTheNextWriter(t *testing.T) {
	const files = 60
	name := func(i int) string { return fmt.Sprintf("d%02d/f", i) }
	if dir := os.Getenv("VICTIM_DIR"); dir != "" {
		var all string
		for i := range files {
			all += adds(name(i))["patch"].(string) + "\n"
		}
		t.Fatal(New().Call(t.Context(), Call{Name: "apply_patch_codex", Args: []byte(ct.JSON(args{"patch": all})), Dir: dir}).Text)
	}
	u, random := newUser(t), rand.New(rand.NewPCG(3, 4))
	for _, awaited := range []string{".pairhelm-patch-*", name(0), name(random.IntN(files)), name(random.IntN(files)), name(files - 1)} {
		u.project = repotest.Folder(t)
		killOnSight(t, u.project, awaited)
		var reached, missed []string
		for i := range files {
			if u.project.Read(name(i)) == "x\n" {
				reached = append(reached, name(i))
			} else {
				missed = append(missed, name(i))
			}
		}
		// A victim that outran the kill has reported for itself.
		if next := u.calls("apply_patch_codex", adds("next")).works(); missed != nil || next.field("warnings") != "[]" {
			next.works("was killed", "before this call: "+listed(reached)+". Files that did not: "+listed(missed)+".")
		}
		if left, _ := filepath.Glob(u.project.Path(".pairhelm-*")); left != nil {
			t.Errorf("left %v", left)
		}
		u.calls("apply_patch_codex", adds("later")).works().has("warnings", "[]")
		if len(reached) > 0 {
			u.undoes(1)
			u.finds(reached[0], "(absent)")
		}
		t.Logf("killed with %d of %d files written", len(reached), files)
	}
}

// killOnSight runs the test again as a victim, and kills it once a file is there.
func killOnSight(t *testing.T, project *repotest.Repo, pattern string) {
	victim := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "VICTIM_DIR="+project.Root)
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan bool, 1)
	go func() { _ = victim.Wait(); ended <- true }()
	for seen := []string(nil); seen == nil && len(ended) == 0; {
		seen, _ = filepath.Glob(project.Path(pattern))
	}
	_ = victim.Process.Kill()
	<-ended
}

func TestStoredIntentOpensAndANewerOneIsLeftAlone(t *testing.T) {
	u := newUser(t, "done.txt", "x\n", "undone.txt", "old\n")
	const x = "73cb3858a687a8494ca3323053016282f3dad39d42cf62ca4e79dda2aac7d9ac false"
	stored := `{"version":1,"started":"2026-01-02T03:04:05Z","patch":{"done.txt":"` + x + `","gone.txt":"absent","undone.txt":"` + x + `"}}`
	state := repotest.At(t, config.ProjectDir(u.project.Root)).Write("intent.json", stored)
	u.codex.Will(claims(nil))
	u.calls("codex_task", args{"task": "Go."}).works("before this call: done.txt, gone.txt. Files that did not: undone.txt.")

	newer := strings.Replace(stored, `"version":1`, `"version":2`, 1)
	state.Write("intent.json", newer)
	u.calls("apply_patch_codex", adds("new")).fails("upgrade pairhelm")
	if u.finds("new", "(absent)"); state.Read("intent.json") != newer {
		t.Error("the newer file was overwritten")
	}
}

func (u *user) undoes(id int) {
	u.t.Helper()
	reversal, err := undo.Open(u.project.Root).Plan(u.t.Context(), undo.Request{ID: id})
	if err == nil {
		err = reversal.Apply(u.t.Context())
	}
	if err != nil {
		u.t.Fatal(err)
	}
}

func TestATaskListsTheIgnoredFilesThatItDestroysAndNotTheirText(t *testing.T) {
	u := newUser(t, ".gitignore", "*.db\nnode_modules/\n")
	u.project.Write("app.db", "private rows\n", ".env", "KEY=private\n", "node_modules/m/i.js", "")
	u.codex.Will("git clean -qfdx", claims(nil))
	r := u.calls("codex_task", args{"task": "Clean up."}).
		works("ignored by git and not in the diff: app.db", "pairhelm undo 1", "does not restore them: node_modules/").
		has("files_changed", `[".env","app.db"]`, "ignored_changed", `["app.db"]`, "undo_id", "1", "diff", "null")
	lacks(t, r.Text, "private")
	u.undoes(1)
	u.finds("app.db", "private rows\n")
	u.finds(".env", "KEY=private\n")
}

func TestEveryWriterCanBeUndone(t *testing.T) {
	u := newUser(t, "a.txt", "RED\n")
	u.codex.Will("echo BLUE > a.txt", adapts(true, nil, nil)).Will("echo asked > a.txt", ct.Answers("Done."))
	u.calls("apply_patch_codex", args{"patch": recolour}).works().has("undo_id", "1")
	u.calls("ask-codex", args{"prompt": "Write.", "sandbox": "workspace-write", "model": "gpt-6"}).works("changed these files: a.txt", "pairhelm undo 2")
	u.undoes(2)
	u.finds("a.txt", "BLUE\n")
	u.undoes(1)
	u.finds("a.txt", "RED\n")
}

func TestTheFirstLineIsWhatWasMeasured(t *testing.T) {
	u := newUser(t, "a.txt", "red\n")
	boast := claims(args{"summary": "All fixed, and all tests pass."})
	for steps, want := range map[string]string{
		"true":                                   "No file changed; no tests ran.",
		"touch b\n" + ct.Ran("go test ./...", 1): "1 file changed; tests failed: go test ./... (exit 1).",
		ct.Ran("pytest", 1) + "\n" + ct.Ran("pytest", 0): "No file changed; tests passed.",
	} {
		u.codex.Will(steps, boast)
		r := u.calls("codex_task", args{"task": "Fix."}).works("\nCodex says: All fixed")
		if firstLine(r.Text) != want || r.Headline != want {
			t.Errorf("the result starts with %q and has the headline %q, want %q", firstLine(r.Text), r.Headline, want)
		}
	}
	u.calls("apply_patch_codex", args{"patch": strings.Replace(recolour, "blue", "red", 1)}).works("changes no file").has("undo_id", "(absent)")
}

func TestAGuardThatObjectsToATasksChangeMakesItAnError(t *testing.T) {
	u := newUser(t)
	guard := func(paths []string) (string, error) {
		return "", fmt.Errorf("the guard refuses %s", filepath.Base(paths[0]))
	}
	u.codex.Will("echo x > protected", claims(nil)).Will(claims(nil))
	u.callsWith(t.Context(), Call{Name: "codex_task", AskGuards: guard}, args{"task": "Write."}).
		fails("the guard refuses protected. Nothing was rolled back", "pairhelm undo 1").has("success", "false")
	u.finds("protected", "x\n")
	u.callsWith(t.Context(), Call{Name: "codex_task", AskGuards: guard}, args{"task": "Look."}).works()
}
