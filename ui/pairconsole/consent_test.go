package pairconsole

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/tasks"
)

func TestTheFirstReview(t *testing.T) {
	s := newScene(t)
	wait, release := s.gate()
	s.codex.Will(ct.Ran("rg Cents", 0), wait, ct.Answers(pt.Review(pt.Float())))
	d := s.open(80, 24).Sees("Reading the project…").Inspect("pair-loading")
	d.Sees("shop · main · 1 file changed", "idle", "[Changes 1]").Press("[").Sees("uncommitted work in 1 file").Inspect("welcome")
	d.Press("a").Sees("Select a finding first").Press("W").Sees("needs an open pairing").Press("y").Sees("nothing to copy").Press("e", "f", "u", "m", "tab", "ctrl+s", "{")
	d.Press("[").Sees("Nothing has been reviewed here yet").Press("]")
	d.Press("r").Sees("Which model reviews?", "› gpt-6").Lacks("unlisted").Inspect("models")
	d.Press("down", "enter").Sees("How much effort from gpt-5.5?").Lacks("medium").Press("down", "enter")
	d.Sees("Send 1 file to gpt-5.5", "effort high, read-only", "your Codex account pays", "git history", "later reviews", "[x] cart/total.go  change, ")
	files, terms, _ := strings.Cut(d.Screen(), "Reviewer ")
	s.has(files, "KB in 1 request", "cart/total.go")
	s.has(terms, "!transport", "!thread", "!checkpoint")
	d.Press("d").Sees("host pairhelm, provider codex", "keeps the conversation").Press("esc")
	d.Press("enter", "n").Sees("Cancelled; nothing was sent")
	s.made(0)

	d.Press("r").Sees("› gpt-5.5").Press("enter").Sees("› high").Press("enter").Sees("Send 1 file").Press("y")
	d.Sees("reviewing ", "rg Cents", "esc cancel").Lacks("No open").Inspect("running").Press("r").Sees("still at work")
	release()
	d.Sees("completed · checkpoint 1 · gpt-5.5 high", "1 open finding", "HIGH · verified", "5▌+     var sum float64", "Fix: Sum in Cents")
	s.has(s.codex.Args(1), "--model gpt-5.5", `effort="high"`)
}

func TestAModelCanBeTyped(t *testing.T) {
	s := newScene(t)
	d := s.open(80, 24).Press("r").Click("Another…").Type("two words").Press("enter").Sees("is not a model id").Inspect("model-id")
	d.Press("ctrl+u").Type("o9-q1").Press("enter").Click("xhigh").Sees("o9-q1, effort xhigh")
	d.Press("m").Sees("› o9-q1", "not in Codex's catalogue").Press("home", "enter", "enter").Sees("gpt-6, effort low")
}

func TestWithoutCodex(t *testing.T) {
	s := newScene(t)
	s.Runner.Program = "no-such-codex"
	d := s.open(80, 24).Sees("[Changes").Press("[").Sees("✗ Codex was not found", "npm").Inspect("no-codex")
	d.Press("r").Sees("Asking Codex", "Codex was not found").Lacks("Which model").Press("]").Sees("var sum float64")

	s.Runner.Program = filepath.Join(t.TempDir(), "no-catalogue")
	s.check(os.WriteFile(s.Runner.Program, []byte("#!/bin/sh\ncase \"$*\" in *models*) exit 1;; esac\nexec '"+s.codex.Program()+"' \"$@\"\n"), 0o700))
	s.open(80, 24).Press("r").Sees("Which model reviews?", "Another…", "! ").Inspect("no-catalogue")
}

func TestTheSheetDecidesWhatIsSent(t *testing.T) {
	s := checkout(t)
	s.Write("big.go", strings.Repeat("// A long line of code.\n", 200))
	s.codex.Will(ct.Answers(pt.Review()))
	d := s.consent(80, 24).Sees("Send 5 files").Press("end").Sees("⊘  .env", "credential", "lock file", "ignored by git").Inspect("consent-files")
	d.Press("space").Sees("is never sent").Click("[x] notes/prices.md").Sees("[ ] notes/prices.md", "Send 4 files")
	d.Press("home").Click("api/order.go").Press("space").Sees("Send 3 files").Press("space").Sees("Send 4 files", "› [x] api/order.go")
	d.Press("home").Sees("Reviewer", "› [x] AGENTS.md").Press("t").Type("Retry payments").Press("enter").Sees("Note      Retry payments")
	d.Press("i").Type("../up").Press("enter").Sees("This review cannot start", "must be relative").Inspect("consent-error").Press("y").Sees("Nothing can be sent")
	d.Press("i", "ctrl+u").Type("api, cart").Press("enter").Sees("Includes  api, cart")
	d.Press("?").Sees("Name include directories").Press("esc", "v").Sees("The exact prompt", "independent code reviewer").Inspect("prompt").Press("y", "esc")
	s.made(0)
	d.Press("y").Sees("✓ No open findings", "exempt").Inspect("clean")
	s.has(s.codex.Prompt(1), "Retry payments", "gateway.Charge", "!Next year", "!GATEWAY_KEY")
}

func TestChoosingAScope(t *testing.T) {
	s := checkout(t)
	d := s.consent(120, 30).Sees("Send 4 files").Press("s").Inspect("scopes").Click("Staged work").Sees("There is nothing to send", "no change in staged work").Inspect("consent-empty")
	d.Press("y").Sees("There is nothing to send; s").Press("s").Click("This branch").Type("-gone").Press("enter").Sees("cannot start", "main-gone")
	d.Press("s").Click("One commit").Press("enter").Sees("Scope     commit HEAD", "Send 2 files").Lacks("order.go")
	s.codex.Will(ct.Answers(pt.Review()))
	d.Press("y").Sees("✓ No open findings.", "Changes 2")
	s.has(s.codex.Prompt(1), "func TestTotal", "!gateway")
}

func TestStandingConsent(t *testing.T) {
	s := newScene(t)
	s.OfferMarker = true
	d := s.open(80, 24).Sees("Set up automatic reviews?").Inspect("marker").Press("y").Sees("Which model").Press("enter", "enter")
	d.Sees("Let gpt-6 review this project automatically?", "without asking").Lacks("leave out  ").Inspect("standing").Press("space", "v", "s", "t")
	if _, err := s.Project.Consent.Allowed(); err == nil {
		t.Fatal("allowed before y")
	}
	d.Press("y").Sees("Automatic reviews are allowed", "automatic │").Press("[").Sees("now allowed with gpt-6 low")
	d.Press("p").Sees("paused │").Press("j").Sees("you paused them. p resumes").Press("p").Sees("automatic │")

	s.Write(".codex-pair/context.md", "---\nmodel: gpt-5.5\n---\n")
	d.Press("j").Send(reloadNow).Sees("need consent again").Lacks("automatic │")
	d.Press("A").Sees("› gpt-5.5").Press("enter", "enter").Sees("without asking").Press("y").Sees("automatic │")
	d.Press("A").Sees("Revoke consent?").Press("y").Sees("Consent is revoked").Lacks("automatic │")
	if _, err := s.Project.Consent.Allowed(); err == nil {
		t.Error("still allowed")
	}
	s.made(0)
}

func TestAModelOnItsWayOutIsMarked(t *testing.T) {
	s := newScene(t)
	d := s.open(80, 24).Sees("1 file changed")
	d.Send(tasks.Then(func() tea.Cmd {
		picker.Reviewer{Dialogs: s.console.env.Dialogs}.Ask("Which?", []codex.Model{{ID: "gpt-5.5", Upgrade: "gpt-6.2-sol"}}, nil)
		return nil
	}))
	d.Sees("gpt-5.5   on its way out; try gpt-6.2-sol").Press("enter").Sees("! gpt-5.5 is on its way out").Inspect("retiring")
}

func TestTheModelsDoNotReplaceWhatIsBeingTyped(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	listModels := s.console.flows.review.StartAfresh()
	d.Press("x").Type("not so").Send(listModels()).Sees("Why reject it?", "not so")
}
