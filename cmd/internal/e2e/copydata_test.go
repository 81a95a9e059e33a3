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
	req := confinedToCopy(t, filepath.Join(t.TempDir(), "copy"), ct.CodeModeModel)
	repotest.At(t, req.Dir).Write(
		".codex/config.toml", `developer_instructions = "planted-in-settings"`,
		"AGENTS.md", "planted-in-agents",
		".agents/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: planted-in-a-skill\n---\nplanted-in-a-skill\n")
	user := repotest.At(t, codexHome)
	user.Write("config.toml", fmt.Sprintf("%s[projects.%q]\ntrust_level = \"trusted\"\n", user.Read("config.toml"), req.Dir))
	req.Prompt = "Review $tidy."

	// Codex does obey all three when it is not the reviewer.
	model.Will(ct.Say("Done."))
	takeTurn(t, realCodex(), codex.Request{Prompt: req.Prompt, Dir: req.Dir, Model: req.Model})
	contains(t, model.Last(), "planted-in-settings", "planted-in-agents", "planted-in-a-skill")

	model.Will(ct.Say("Done."))
	takeTurn(t, realCodex(), req)
	lacks(t, model.Last(), "planted-in")
}
