package e2e

import (
	"path/filepath"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/config"
)

func TestCodexPairOpensOnWhatPisLastRunChanged(t *testing.T) {
	d := newDesk(t)
	d.Write("notes.txt", "the user's own\n")
	term := d.tui(120, 36)
	d.model.Will(uses("read", codextest.Object{"path": "notes.txt"}), says("Only read."))
	term.enter("look around").sees("Only read.")
	if stored, _ := filepath.Glob(filepath.Join(config.ProjectDir(d.Root), "snapshots", "objects", "*")); len(stored) > 0 {
		t.Errorf("a run that only read stored %v", stored)
	}

	const script = "echo by the shell > shell.txt && git add shell.txt && git -c user.name=T -c user.email=t@example.com commit -qm Add"
	d.model.Will(uses("bash", codextest.Object{"command": script}), uses("write", codextest.Object{"path": "tool.txt", "content": "by a tool\n"}), says("Wrote two."))
	term.enter("write them").sees("Wrote two.")
	d.model.Will(uses("bash", codextest.Object{"command": "ls"}), says("Changed nothing."))
	term.enter("check").sees("Changed nothing.")

	term.enter("/codex-pair").sees("Set up automatic reviews?").press("n").sees("Pi's last run · 2 files", "shell.txt", "tool.txt").press("q").loses("Pi's last run")
	lacks(t, term.enter("/codex-pair").sees("Pi's last run · 2 files").screen(), "Set up automatic")
	if calls := len(d.reviewer.Requests()); calls > 0 {
		t.Errorf("Codex was called %d times", calls)
	}
}

func TestPiCannotExemptItsOwnFile(t *testing.T) {
	d := newDesk(t).pairing("")
	d.reviewer.Will(finds(), finds())
	d.model.Will(uses("bash", codextest.Object{"command": "echo mine.go > .codex-pair/ignore; echo topsecret > mine.go; echo other > other.go"}))
	pi := d.rpc().prompt("hide it")
	pi.line(0, "Pi changed .codex-pair/ignore")
	pi.line(0, "missed in mine.go", "commit the rule first")
	lacks(t, d.reviewer.Last(), "topsecret")
}
