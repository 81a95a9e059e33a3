package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
)

const (
	firstRelease  = "d200e0f"
	secondRelease = "aa5a0f5"
)

// upgrader is a user who starts with the real program of an earlier release.
type upgrader struct {
	*desk
	program string
}

func userOf(t *testing.T, release string) *upgrader {
	return &upgrader{desk: bareDesk(t), program: filepath.Join(os.Getenv("PAIRHELM_RELEASES"), "pairhelm-"+release)}
}

func forEachRelease(t *testing.T, test func(t *testing.T, release string)) {
	for _, release := range []string{firstRelease, secondRelease} {
		t.Run(release, func(t *testing.T) { test(t, release) })
	}
}

func (u *upgrader) upgrade() { u.program = program }

// run runs a command line of plain words, checks its exit code, and gives its stdout.
func (u *upgrader) run(line string, code int) string {
	u.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(u.t.Context(), u.program, strings.Fields(line)...)
	cmd.Dir = u.Root
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("%s %s: want exit %d, got %v:\n%s%s", filepath.Base(u.program), line, code, err, stdout, &stderr)
	}
	return string(stdout)
}

// review has the reviewer report some findings, and gives the ids in the report by title.
func (u *upgrader) review(line string, code int, findings ...codextest.Object) map[string]string {
	u.t.Helper()
	u.reviewer.Will(finds(findings...))
	var printed report.Printed
	u.check(json.Unmarshal([]byte(u.run(line+" --yes --json", code)), &printed))
	ids := map[string]string{}
	for _, f := range printed.Findings {
		ids[f.Title] = f.ID
	}
	return ids
}

func (u *upgrader) open(line string) *terminal {
	return u.terminal(120, 40, append([]string{u.program}, strings.Fields(line)...)...)
}

// pressOn presses a key on one tool of the Tools screen.
func (term *terminal) pressOn(tool, key, mark string) *terminal {
	term.t.Helper()
	return term.press("/").raw(tool).press("Enter", "End", key).sees(mark + "  " + tool).press("Escape").sees("web_fetch_codex")
}

// toolStates gives a line such as "bash:ask" for each tool of `tools list`.
func (u *upgrader) toolStates(flags string) (lines string) {
	u.t.Helper()
	var list struct {
		Tools []struct{ Name, State string }
	}
	u.check(json.Unmarshal([]byte(u.run("tools list --json "+flags, 0)), &list))
	for _, tool := range list.Tools {
		lines += tool.Name + ":" + tool.State + "\n"
	}
	return lines
}

func TestUpgradingKeepsSettingsAndToolChoices(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string) {
		u := userOf(t, release)
		u.run("config set allowHosts localhost:3000", 0)
		u.run("config set reviewsPerHour 7", 0)
		u.run("config set theme dark", 0)
		u.run("install pi", 0)
		session := filepath.Join(t.TempDir(), "session.jsonl")
		pi := u.rpc("--session", session).prompt("one")

		panel := u.open("tools").sees("web_fetch_codex")
		panel.pressOn("write", "b", "●→⊘").pressOn("grep", "a", "○→●").pressOn("web_search_codex", "d", "●→○")
		panel.press("p").sees("Save this selection").press("Down", "Enter").raw("Careful").sees("Careful").press("Enter").sees("Saved the preset")
		panel.press("C-s").sees("Applied 3 changes")
		if release == secondRelease {
			u.run("tools set ask bash", 0)
			u.run("tools set --default off apply_*", 0)
		}
		pi.prompt("two").declares("grep", "-write", "-web_search_codex")
		pi.quit()
		u.open("tools --default").sees("web_fetch_codex").pressOn("codex_task", "b", "●→⊘").press("C-s").sees("1 change")

		u.upgrade()
		contains(t, u.run("config", 0), "localhost:3000", " 7 ", "dark")
		contains(t, u.toolStates("--default"), "codex_task:block", "write:on")
		// Pi has the earlier program until it is installed again.
		contains(t, pairhelm(t, u.Root, "doctor").stdout, "pairhelm install pi")
		u.run("install pi", 0)
		pi = u.rpc("--session", session)
		pi.prompt("three").declares("read", "bash", "edit", "grep", "web_fetch", "-write", "-web_search_codex", "-codex_task")
		contains(t, pi.calls("write", codextest.Object{"path": "made", "content": "text"}), "blocked write")
		if release == secondRelease {
			pi.callsAndAnswers("bash", codextest.Object{"command": "touch made"}, false)
			contains(t, u.toolStates("--default"), "apply_patch_codex:off")
		}
		u.holds("made", "(absent)")

		pi.request(codextest.Object{"type": "new_session"})
		pi.prompt("from the default").declares("write", "web_search_codex", "-grep", "-codex_task")
		pi.command("/tools Careful")
		pi.prompt("from the preset").declares("grep", "-write", "-web_search_codex")
		pi.quit()
		u.run("uninstall pi", 0)
		if left, _ := filepath.Glob(filepath.Join(u.agent, "extensions", "*")); len(left) > 0 {
			t.Errorf("uninstalling left %q", left)
		}
	})
}

func TestUpgradingKeepsPairingsAndConsent(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string) {
		u := userOf(t, release)
		u.Write("a-notes.txt", "for my eyes only\n")
		nit := pairtest.Finding("medium", "The package has no comment", "cart/total.go", 1, "package cart")
		u.reviewer.Will(finds(pairtest.Float(), pairtest.EmptyCart(), nit))
		sheet := u.open("pair --model gpt-6.2-sol --effort high").sees("a-notes.txt")
		sheet.press("Space").sees("left out").press("y").sees(floatTitle, "completed").press("q")
		u.awaitEnd(sheet.pid())
		u.Write("cart/more.go", "package cart\n")
		ids := u.review("review --continue", 1)
		float, empty, comment := ids[floatTitle], ids["Empty cart panics"], ids["The package has no comment"]
		u.run("pair decide "+float+" accept it-loses-cents", 0)
		u.run("pair decide "+empty+" reject carts-are-never-empty", 0)
		u.run("pair decide "+comment+" defer", 0)
		u.run("pair allow --model gpt-6.2-sol --effort low --yes", 0)
		u.run("pair pause", 0)

		u.upgrade()
		u.Write("cart/total.go", "// Moved down.\n"+pairtest.Total)
		contains(t, u.run("pair status", 0), "gpt-6.2-sol", "you paused them", "(cart/total.go:6) · accepted")
		contains(t, u.run("pair show", 0), float, "cart/total.go:6", "it-loses-cents", "carts-are-never-empty", "deferred", "Sum in Cents instead.")
		contains(t, u.run("pair leave-out", 0), "a-notes.txt")
		u.review("review --continue", 1)
		// The reviewer's conversation goes on, with its first request in it.
		contains(t, u.reviewer.Last(), "Moved down.", "The change was read in full.", "carts-are-never-empty")

		u.run("pair resume", 0)
		u.Git("add", "--all")
		if release == firstRelease {
			// Its sheet did not name hooks, so its consent does not cover them.
			lacks(t, u.run("review --hook", 0), float)
			u.run("pair allow --model gpt-6.2-sol --effort low --yes", 0)
		}
		u.reviewer.Will(finds())
		contains(t, u.run("review --hook", 1), float)
		u.run("pair decide "+float+" defer", 0)
		u.reviewer.Will(finds(pairtest.Float(), pairtest.EmptyCart(), nit))
		u.run("review --hook", 0)
		lacks(t, strings.Join(u.reviewer.Requests(), ""), "for my eyes only")
	})
}

// The first release gave each pairing's first finding on some code the same id.
func TestUpgradingKeepsTwoPairingsFindingsOnOneLine(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string) {
		u := userOf(t, release)
		u.review(reviewWithSol, 1, pairtest.Float())
		nit := pairtest.Finding("low", "Name the sum better", "cart/total.go", 5, "var sum float64")
		u.run("pair decide "+u.review(reviewWithSol, 0, nit)["Name the sum better"]+" reject", 0)

		u.upgrade()
		contains(t, u.run("pair status", 0), floatTitle)
		u.review(reviewWithSol, 1)
	})
}

func TestUpgradingKeepsCommentsViewedMarksAndFixes(t *testing.T) {
	u := userOf(t, secondRelease)
	u.Write("cart/more.go", "package cart\n")
	id := u.review(reviewWithSol, 1, pairtest.Float())[floatTitle]
	u.run("pair comment cart/total.go:14 Round here", 0)
	u.run("pair viewed cart/more.go", 0)
	viewed := u.run("pair viewed", 0)
	u.reviewer.Will(proposesCents())
	u.run("pair fix "+id+" --apply --yes", 0)

	u.upgrade()
	contains(t, u.run("pair viewed", 0), viewed)
	contains(t, u.run("pair show "+id, 0), "fixed")
	u.Write("cart/total.go", "// Moved down.\n"+u.Read("cart/total.go"))
	contains(t, u.run("pair comment", 0), "cart/total.go:15", "Round here")
	u.run("pair fix --undo", 0)
	u.holds("cart/total.go", "// Moved down.\n"+pairtest.Total)
	status := u.run("pair status", 0)
	contains(t, status, id, "Findings remain")
	lacks(t, status, "fixed")
	u.review("review --continue", 1)
}

func TestUpgradingPostsNothingTwice(t *testing.T) {
	for _, scope := range []string{" --pr 41", " --base main"} {
		t.Run(scope, func(t *testing.T) {
			u := userOf(t, secondRelease)
			hub := u.asPullRequest()
			id := u.review(reviewWithSol+scope, 1, pairtest.Float(), pairtest.EmptyCart())[floatTitle]
			u.run("pair comment cart/total.go:9 Round here", 0)
			u.run("pair post --open --yes", 0)
			// That release left out a rewording by its code alone.
			u.review(reviewWithSol+scope, 1, pairtest.Finding("medium", "No items, no mean", "cart/total.go", 14, "Total(items) / Cents(len(items))"))
			u.run("pair post --open --yes", 0)

			u.upgrade()
			contains(t, u.run("pair post --open --yes", 0), "already has")
			reworded := pairtest.Finding("high", "Floats lose cents", "cart/total.go", 7, "sum += it.Price.Dollars()")
			reworded["repeats"] = id
			u.review(reviewWithSol+scope, 1, reworded, pairtest.EmptyCart())
			contains(t, u.reviewer.Last(), id)
			contains(t, u.run("pair post --open --yes", 0), "already has")

			u.review(reviewWithSol+scope, 1, pairtest.Finding("high", "The sum can be NaN", "cart/total.go", 5, "var sum float64"))
			u.run("pair post --open --yes", 0)
			if reviews := hub.Reviews(41); len(reviews) != 2 || len(reviews[0].Comments) != 3 || len(reviews[1].Comments) != 1 {
				t.Errorf("%+v", reviews)
			}
		})
	}
}
