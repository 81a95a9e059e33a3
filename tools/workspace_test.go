package tools

import (
	"testing"
)

func TestATaskRunsDuringAMergeWithARenameConflict(t *testing.T) {
	u := newUser(t, "a.txt", "a text that is long enough\n")
	u.project.RenameConflict("a.txt")
	u.codex.Will("rm theirs.txt", claims(nil))
	u.calls("codex_task", args{"task": "Settle the conflict."}).works().has("files_changed", `["theirs.txt"]`)
}

func TestATaskSaysThatDependencyFoldersAreNotListed(t *testing.T) {
	u := newUser(t, "a.txt", "a\n")
	u.codex.Will("mkdir node_modules; touch node_modules/x.js b.txt", claims(nil))
	u.calls("codex_task", args{"task": "Install."}).works("not listed: node_modules/").has("files_changed", `["b.txt"]`)
}
