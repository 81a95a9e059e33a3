package e2e

import (
	"strings"
	"testing"

	"pairhelm/codex/codextest"
)

func TestAnUntrustedProjectSaysOnceWhyNothingIsReviewed(t *testing.T) {
	d := newDesk(t).pairing("")
	pi := d.rpc("--no-approve")
	for _, command := range []string{"echo one >one.txt", "echo two >two.txt"} {
		d.model.Will(uses("bash", codextest.Object{"command": command}))
		pi.prompt("write a file")
	}
	pi.line(0, "automatic reviews are off", "does not trust")
	contains(t, pi.command("/codex-pair status"), "off: Pi does not trust this project")
	if said := strings.Count(pi.output(), "automatic reviews are off"); said != 1 {
		t.Errorf("it was said %d times", said)
	}
	d.terminal(120, 30, "pi", "--no-approve").sees("model").enter("/codex-pair").sees("automatic off: Pi does not trust")
}
