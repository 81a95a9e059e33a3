package mcp

import (
	"testing"

	"pairhelm/session/selection"
)

func TestTheDefaultsRulesHoldFromTheNextCall(t *testing.T) {
	_, repo := project(t)
	c := connect(t, repo.Root)
	var edit selection.Edit
	must(t, edit.Add(selection.Ask, "edit(db/**)"))
	must(t, selection.ProjectDefault(repo.Root).Change(edit))
	adding := func(path string) args {
		return args{"patch": "*** Begin Patch\n*** Add File: " + path + "\n+text\n*** End Patch"}
	}
	c.refuses("apply_patch_codex", adding("db/1.sql"), "`ask edit(db/**)`", "no UI")
	if result, text := c.call("apply_patch_codex", adding("notes.txt")); result.IsError {
		t.Errorf("a patch that no rule covers failed: %s", text)
	}
}
