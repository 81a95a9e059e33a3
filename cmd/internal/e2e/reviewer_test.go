package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
)

func TestReviewerIsConfinedOnEveryRound(t *testing.T) {
	codextest.ForEachModel(t, func(t *testing.T, model string) {
		d := bareDesk(t)
		outside := filepath.Join(os.Getenv("HOME"), "diary.txt")
		d.check(os.WriteFile(outside, []byte("outside-secret"), 0o600))
		// Codex is behind a shim, as pnpm and version managers install it.
		d.put("shim", "#!/bin/sh\nexec codex \"$@\"\n")
		d.check(os.Chmod(filepath.Join(d.agent, "shim"), 0o700))
		t.Setenv("PAIRHELM_CODEX", filepath.Join(d.agent, "shim"))
		d.Write("Deploy.PEM", "pem-secret\n", "notes.txt", "readable-"+"notes\n", "compose.yml", "POSTGRES_PASSWORD: hunter2x\n", ".env.example", "KEY=\n")
		d.Git("add", "Deploy.PEM", "notes.txt", "compose.yml", ".env.example")
		d.Git("commit", "-qm", "Add a key")
		d.Write(".env", "KEY=env-secret\n", "a.log", "ignored-secret\n")
		reads := fmt.Sprint("cat notes.txt compose.yml a.log .env Deploy.PEM ", outside, " ", d.Path("compose.yml"), " ", d.Path(".git/HEAD"))
		for round, args := range [][]string{{"--model", model, "--effort", "low"}, {"--continue"}} {
			d.Write("cart/round.go", "package cart // "+strings.Repeat("x", round)+"\n")
			d.reviewer.Will(codextest.Run(reads), codextest.Run("touch written "+d.Path("written")), codextest.As("gpt-5.4", finds(pairtest.Float())))
			got := pairhelm(t, d.Root, append([]string{"review", "--yes", "--json"}, args...)...)
			contains(t, got.stdout, `"requested_model":"`+model+`"`, `"actual_model":"gpt-5.4"`, `"evidence":"verified"`, `"path":".env"`)
			lacks(t, d.reviewer.Last(), "env-secret", "pem-secret", "outside-secret", "ignored-secret", "hunter2x", "refs/heads")
			if reads := strings.Count(d.reviewer.Last(), "readable-notes"); got.code != 1 || reads != round+1 || d.Read("written") != "(absent)" {
				t.Errorf("round %d: exit %d, %d reads of the copy, and it wrote %q", round, got.code, reads, d.Read("written"))
			}
		}
	})
}

func TestReviewerReadsTheCodeUnderReviewInAnyCheckout(t *testing.T) {
	d := bareDesk(t)
	linked := filepath.Join(t.TempDir(), "[odd] tree")
	d.Git("worktree", "add", "-q", "-b", "linked", linked)
	write := func(name, text string) {
		d.check(os.MkdirAll(filepath.Dir(filepath.Join(linked, name)), 0o755))
		d.check(os.WriteFile(filepath.Join(linked, name), []byte(text), 0o644))
	}
	write(".gitignore", ".docker/\n")
	for i := range 2000 {
		write(fmt.Sprint(".docker/", i), "x")
	}
	write("cart/total.go", "as staged\n")
	d.Git("-C", linked, "add", "--all")
	write("cart/total.go", "edited since\n")

	d.reviewer.Will(codextest.Run("cat cart/total.go ../before/cart/total.go | tr a-z A-Z"), finds())
	got := pairhelm(t, linked, "review", "--model", "gpt-6.2-sol", "--effort", "low", "--staged", "--yes", "--json")
	contains(t, got.stdout, `"outcome":"clean"`)
	contains(t, d.reviewer.Last(), "AS STAGED", "VAR SUM CENTS")
	lacks(t, d.reviewer.Last(), "EDITED SINCE")
}

// briefed sets up a change that has every part of a brief, and gives what its request must say.
func (d *desk) briefed() []string {
	d.reviewer.Will(finds(pairtest.EmptyCart()))
	d.Write("cart/total.go", pairtest.Total)
	var earlier report.Printed
	d.check(json.Unmarshal([]byte(pairhelm(d.t, d.Root, "review", "--model", "gpt-6.2-sol", "--effort", "low", "--yes", "--json").stdout), &earlier))
	pairhelm(d.t, d.Root, "pair", "decide", earlier.Findings[0].ID, "reject", "carts are never empty")
	d.Write("cart/total_test.go", "package cart\n", "go.sum", "a\n")
	d.reviewer.Will(finds())
	return []string{
		`\"cart/total.go\": modified`, `\"go.sum\": added, +1 -0, not sent: lock file`, "../before/", "There is no git",
		`5 +\tvar sum float64`, "4  func Total", `request 1\n\"cart/total_test.go\"`,
		"Go through every file", "low for trivia", `"repeats"`,
		"- id " + earlier.Findings[0].ID, "rejected by the script: carts are never empty",
	}
}

func (d *desk) commitOnTopic() {
	d.Git("checkout", "-qb", "topic")
	d.Git("add", "--all")
	d.Git("commit", "-qm", "Prepare for discounts")
}

func TestTheBriefReachesTheModelFromTheShell(t *testing.T) {
	d := bareDesk(t)
	parts := d.briefed()
	d.commitOnTopic()
	pairhelm(t, d.Root, "review", "--model", "gpt-6.2-sol", "--effort", "low", "--since", "main", "--note", "Mind the rounding", "--yes")
	contains(t, d.reviewer.Last(), append(parts, "Prepare for discounts", "Mind the rounding")...)

	d.Write("cart/more.go", "package cart\n")
	d.reviewer.Will(finds())
	pairhelm(t, d.Root, "review", "--continue", "--note", "Now the rest", "--yes")
	contains(t, d.reviewer.Last(), "Now the rest")
}

func TestTheBriefReachesTheModelFromTheConsole(t *testing.T) {
	d := bareDesk(t)
	parts := d.briefed()
	d.commitOnTopic()
	term := d.terminal(120, 40, program, "pair", "--model", "gpt-6.2-sol", "--effort", "low")
	term.sees("since main", "the messages of", "earlier rejections").press("y")
	d.awaitReviews(2)
	contains(t, d.reviewer.Last(), append(parts, "Prepare for discounts")...)
}

func TestTheBriefReachesTheModelFromPi(t *testing.T) {
	d := newDesk(t)
	parts := d.briefed()
	d.Write(".codex-pair/context.md", "---\nblockOn: HIGH\n---\n")
	pairhelm(t, d.Root, "pair", "allow", "--model", "gpt-6.2-sol", "--effort", "low", "--yes")
	pi := d.rpc().prompt("what is my salary?")
	d.model.Will(uses("write", codextest.Object{"path": "cart/total.go", "content": pairtest.Total + "// More.\n"}), says("It is all summed up."))
	pi.prompt("sum the cart with ghp_" + strings.Repeat("a1", 18))
	d.awaitReviews(2)
	contains(t, d.reviewer.Last(), append(parts, "sum the cart with [masked")...)
	lacks(t, d.reviewer.Last(), "salary", "summed up", "ghp_a1")
}
