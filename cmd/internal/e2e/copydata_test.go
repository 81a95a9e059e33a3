package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

func TestCodexTakesNoSettingsFromTheCopy(t *testing.T) {
	model, codexHome := ct.NewModel(t)
	access := confinedToCopy(t, filepath.Join(t.TempDir(), "copy"))
	repotest.At(t, access.Dir).Write(
		".codex/config.toml", `developer_instructions = "planted-in-settings"`,
		"AGENTS.md", "planted-in-agents",
		".agents/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: planted-in-a-skill\n---\nplanted-in-a-skill\n")
	user := repotest.At(t, codexHome)
	user.Write("config.toml", fmt.Sprintf("%s[projects.%q]\ntrust_level = \"trusted\"\n", user.Read("config.toml"), access.Dir))
	req := codex.Request{Prompt: "Review $tidy.", Model: ct.CodeModeModel}

	// Codex does obey all three when it is not the reviewer.
	model.Will(ct.Say("Done."))
	succeeds(t, access.Dir, "codex", "exec", "--skip-git-repo-check", "--model", req.Model, req.Prompt)
	contains(t, model.Last(), "planted-in-settings", "planted-in-agents", "planted-in-a-skill")

	model.Will(ct.Say("Done."))
	takeTurn(t, realCodex(), access, req)
	lacks(t, model.Last(), "planted-in")
}
