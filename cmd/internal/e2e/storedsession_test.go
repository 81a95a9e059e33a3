package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
)

func TestAPiSessionOfTheSecondReleaseGoesOn(t *testing.T) {
	d := newDesk(t).withOther().withTracker("deferred", 3)
	saved, err := os.ReadFile("testdata/aa5a0f5/pi-session.jsonl")
	d.check(err)
	session := filepath.Join(t.TempDir(), "session.jsonl")
	d.check(os.WriteFile(session, []byte(strings.ReplaceAll(string(saved), "/home/me/shop", d.Root)), 0o600))

	pi := d.rpc("--session", session)
	d.live(listIssues)
	pi.prompt("three").declares("read", "bash", "grep", "ls", "web_fetch", "load_tools", listIssues,
		"-edit", "-write", "-mcp_search", "-codex_task", "-web_fetch_codex", "-"+deleteIssue)
	pi.line(0, "setStatus", "tools: Careful (edited)")
	contains(t, pi.calls("write", codextest.Object{"path": "made", "content": "text"}), "The user has blocked write")
	d.model.Will(uses("bash", codextest.Object{"command": "touch ran"}))
	from := pi.begin("run it")
	pi.answer(from, "touch ran", "cancelled", true)
	pi.line(from, "agent_settled")
	d.holds("ran", "(absent)")
}
