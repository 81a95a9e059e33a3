package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheManualsToolCommandsRun(t *testing.T) {
	page, err := os.ReadFile("../../../docs/panel.md")
	d := newDesk(t)
	d.check(err)
	_, example, _ := strings.Cut(string(page), "```sh\n")
	example, _, _ = strings.Cut(example, "```")
	t.Setenv("PATH", filepath.Dir(program)+":"+os.Getenv("PATH"))
	d.rpc()
	d.live()
	contains(t, succeeds(t, d.Root, "sh", "-ec", example), "ask: bash", "block mcp__tracker__delete_*", "Saved for project default", "on: bash")
}
