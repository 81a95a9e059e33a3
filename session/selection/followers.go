package selection

import "slices"

// askCodexTool is offered only over MCP, and writes only if a call asks for that.
const askCodexTool = "ask-codex"

// leaders names the tools whose job this one of ours can do too. It takes their blocks and
// asks, or it would be a way around them. The Pi extension has the same table.
func (t *Tool) leaders() []string {
	switch t.Name {
	case "apply_patch_codex", "codex_task", askCodexTool:
		return []string{"edit", "write"}
	case "web_fetch_codex":
		return []string{"web_fetch"}
	case "web_search_codex":
		return []string{"web_search"}
	}
	return nil
}

// IsFollower reports whether a choice for another tool can change this one's state.
func (t *Tool) IsFollower() bool { return t.leaders() != nil }

func (t *Tool) isWriter() bool { return slices.Contains(t.leaders(), "edit") }
