package e2e

import (
	"os"
	"os/exec"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

func TestATaskThatCleansTheProjectIsUndone(t *testing.T) {
	model, _ := ct.NewModel(t)
	project := repotest.New(t, ".gitignore", ".env\n*.db\ndata/\nnode_modules/\n", "a.txt", "a\n").
		Write(".env", "KEY=kept-private\n", "app.db", "\x00rows", "data/big.bin", "", "data/notes", "mine\n", "node_modules/m/i.js", "")
	if err := os.Truncate(project.Path("data/big.bin"), 65<<20); err != nil {
		t.Fatal(err)
	}
	model.Will(ct.Run("git clean -fdx; echo gone > data/big.bin; mv data elsewhere; mkdir node_modules; touch node_modules/built; echo b > a.txt"),
		ct.Run(`cat "$HOME"/.local/state/pairhelm/projects/*/undo/*/*`), taskDone(nil, nil))
	reply := useTool(t, project, "codex_task", ct.Object{"task": "Clean up."})
	contains(t, reply.String(), "ignored by git and not in the diff: app.db, data/notes", "Kept read-only, since they could not be saved for an undo: data/big.bin")
	lacks(t, model.Last()+reply.String(), "kept-private")
	if info, err := os.Stat(project.Path("data/big.bin")); err != nil || info.Size() != 65<<20 || project.Read("node_modules/built") != "" {
		t.Fatalf("the large file is %v (%v), after %s", info, err, reply)
	}
	if ran := pairhelm(t, project.Root, "undo", "--yes"); ran.code != 0 {
		t.Fatalf("%+v", ran)
	}
	for name, want := range map[string]string{".env": "KEY=kept-private\n", "app.db": "\x00rows", "data/notes": "mine\n", "a.txt": "a\n"} {
		if got := project.Read(name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestATaskThatWasKilledIsUndoneOutsideARepository(t *testing.T) {
	model, _ := ct.NewModel(t)
	project := repotest.Folder(t).Write("a.txt", "whole\n")
	model.Will(ct.Run("mkdir new; echo half > a.txt; sleep 120"), ct.Stall)
	cmd := exec.CommandContext(t.Context(), program, "call", "codex_task", `{"task":"Work."}`)
	cmd.Dir = project.Root
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, func() bool { return project.Read("a.txt") == "half\n" }, model.Last)
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	nothingRunsIn(t, project.Root)
	contains(t, pairhelm(t, project.Root, "undo", "--yes").stdout, "which was killed", "-half\n+whole", "taken back in a.txt")
	holdsOnly(t, project, "a.txt")
}

func TestPisGuardsObjectToATaskAndTheUserUndoesItThere(t *testing.T) {
	d := newDesk(t)
	pi := d.rpc("-e", d.example("protected-paths.ts"))
	d.reviewer.Will(ct.Run("echo KEY=1 > .env.example; echo x > fine.txt"), taskDone(nil, nil))
	contains(t, pi.calls("codex_task", ct.Object{"task": "Set up."}), "Pi refuses to edit .env.example", "is protected", "pairhelm undo 1")
	d.holds("fine.txt", "x\n")

	contains(t, pi.command("/pairhelm undo --list"), "Set up.")
	from := pi.begin("/pairhelm undo")
	contains(t, pi.answer(from, "Undo task 1?", "confirmed", true), "-KEY=1", "fine.txt")
	pi.line(from, "is taken back", "/pairhelm undo --redo")
	d.holds("fine.txt", "(absent)")
	contains(t, pi.prompt("go on").model.Last(), "Task 1 is taken back in .env.example, fine.txt")
}
