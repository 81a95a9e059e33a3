package pairconsole

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/uitest"
)

func TestDecisionsAreSavedAndUndone(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24).Press("a", "k", "a", "d").Sees("✓ HIGH", "› … MED", "1 open · ✓ 1 · ✗ 0 · … 1")
	d.Press("x").Type("q1").Press("esc", "y").Sees("… MED").Press("x").Type("carts are never empty").Press("enter").Sees("rejected by the user: carts are never empty")
	s.open(100, 24).Sees("✓ HIGH", "✗ MED", "completed")
	d.Press("u").Sees("› … MED").Press("u").Sees("›   MED").Press("u").Sees("›   HIGH", "2 open").Press("u").Sees("Nothing to undo")
	if open := finding.Count(s.saved().Findings, finding.Undecided); open != 2 {
		t.Errorf("%d findings are open in the journal", open)
	}
}

func TestUndoGivesAnAgentItsLabelBack(t *testing.T) {
	s := newScene(t)
	s.check(s.Project.Allow(consent.Terms{Model: "gpt-5.5", Effort: "high"}, finding.User))
	s.codex.Will(ct.Answers(pt.Review(pt.Float(), pt.EmptyCart())))
	_, err := s.Project.CheckpointStanding(t.Context(), "Pi", pair.Trigger{})
	s.check(err)
	d := s.open(100, 24).Sees("2 open")
	label := finding.Label{Decision: finding.Rejected, Reason: "floats are fine", By: finding.Agent}
	_, err = s.Project.Journal.Decide(s.saved().Findings[0].ID, label)
	s.check(err)
	d.Sees("rejected by the agent: floats are fine").Press("a", "k").Sees("accepted by the user").Press("u").Sees("rejected by the agent")
	if got := s.saved().Findings[0].Label; got != label {
		t.Errorf("the journal has %v", got)
	}
}

func TestAskingTheReviewer(t *testing.T) {
	s := newScene(t)
	s.codex.Will(ct.Answers(pt.Review(pt.Float()))).Will(ct.Answers(strings.Repeat("Take $0.29.\n", 12) + "It totals 28 cents.")).Will(ct.Fails("stream disconnected"))
	d := s.consent(80, 24).Sees("Send 1 file").Press("y").Sees("1 open finding").Press("m", "enter").Sees("type something")
	d.Type("Which cart shows it?").Press("enter").Sees("The reviewer has answered", "You: Which cart shows it?", "It totals 28 cents.").Inspect("answer")
	s.has(s.codex.Prompt(2), "Which cart shows it?", "Money summed as float")
	d.Press("m").Type("Sure?").Press("enter").Sees("✗ ", "stream disconnected", "completed")
}

func TestEditingAndCopying(t *testing.T) {
	s := newScene(t)
	d := s.review(pt.Review(pt.Float(), pt.EmptyCart(), pt.Finding("low", "Elsewhere", "../outside", 1, "x"))).open(100, 24).Sees("3 open")
	d.Press("j", "tab", "e")
	s.has(s.edited, "/cart/total.go:14")
	d.Press("y").Sees("Copied")
	s.has(s.copied, "## MEDIUM: Empty cart panics", "cart/total.go:14", "!Money")
	d.Press("}").Sees("quote not found").Press("e").Sees("There is no text file here").Press("{", "]", "e")
	s.has(s.edited, "/cart/total.go:5")
}

func TestSendingAcceptedFindings(t *testing.T) {
	s := newScene(t)
	s.ApplyKey = "alt+s"
	d := s.triage(100, 24).Sees("alt+s send").Press("alt+s").Sees("Nothing to send")
	d.Press("a", "alt+s").Sees("No Pi runs here to take 1 finding. Copied")
	s.has(s.copied, "The user has accepted", "Money summed", "!Empty cart")

	one, two := newPi("Pi · cart"), newPi("Pi · checkout")
	s.agents = []flow.Agent{one}
	d.Press("alt+s").Sees("sent already").Press("k", "R", "a", "alt+s").Sees("Sent 1 finding to Pi")
	s.has(<-one.got, "Money summed", "!Empty cart")

	s.agents, two.err = []flow.Agent{one, two}, errors.New("that Pi has ended")
	d.Press("a", "alt+s").Sees("Send 1 finding to which Pi?").Inspect("agents").Press("down", "enter").Sees("✗ that Pi has ended")
	if s.has(<-two.got, "!Money summed", "Empty cart"); len(one.got) > 0 {
		t.Error("both were sent the findings")
	}
}

func TestFilteringFindings(t *testing.T) {
	d := newScene(t).triage(100, 24)
	d.Type("/CART zero").Sees("/CART zero (1/2)", "›   MED").Lacks("HIGH").Inspect("pair-filter").Press("enter", "a", "esc").Sees("HIGH", "› ✓ MED")
	d.Type("/accepted").Sees("(1/2)").Type("q").Sees("No finding matches").Press("enter", "a").Sees("Select a finding first").Press("esc").Sees("HIGH")
}

func TestBrowsingTheChanges(t *testing.T) {
	s := checkout(t)
	s.check(os.Remove(s.Path("AGENTS.md")))
	s.Write("api/order.go", order+"// "+strings.Repeat("long ", 14)+"far right\n")
	d := s.review(pt.Review(pt.Float())).open(100, 24).Sees("1 open").Click("Changes 7").Sees("A .env", "credential", "A order.go", "+13", "●1 +8 -3")
	d.Click("AGENTS.md").Sees("› D AGENTS.md", "- Money is always in Cents.").Click("go.sum").Sees("+ sums")
	s.Write("added.go", "package shop\n")
	d.Send(reloadNow).Sees("A added.go", "› A go.sum").Click("added.go")
	d.Press("}").Sees("far right").Press("w").Lacks("far right").Press("l", "l", "l").Sees("far right").Press("h", "h", "h", "j")
	d.Sees("›   M total.go", "-     var sum Cents", "Money summed as float").Mouse(tea.MouseButtonWheelDown, "var sum Cents").Lacks("Total adds up")
	d.Press("end").Sees("A binary file, added")
	d.Press("]").Sees("sending", "300 in (30 cached), 15 out, over 1 call", "Debug log")
}

func TestOnePaneAtATimeWhenNarrow(t *testing.T) {
	d := newScene(t).triage(60, 20).Sees("tab code").Lacks("var sum")
	d.Click("Empty cart").Press("enter").Sees("divides by zero", "esc back").Lacks("Money summed").Press("esc").Sees("›   MED").Press("esc").Closes()
}

func TestTheCodeTakesTheWholeWidthAtEightyColumns(t *testing.T) {
	d := newScene(t).triage(80, 24).Press("j").Sees("tab code")
	d.Press("tab").Sees("Cents(len(items))", "divides by zero", "finding 2 of 2").Lacks("Money summed").Inspect("zoomed").Press("tab").Sees("›   MED")
}

func TestOutsideTextIsDrawnAsText(t *testing.T) {
	s, h := newScene(t), uitest.Hostile
	name := "漢字" + strings.Repeat("かな", 20) + "\x1b[2J.go"
	s.Write(name, "package x // "+h+"\nvar s = \""+strings.Repeat(h, 20)+"\"\n")
	answer := pt.Review(f("high", strings.Repeat(h, 5), name, 1, "package x", h, h), f("low", h, h, 1, h, h, h))
	answer["summary"] = h
	s.codex.Will(ct.Ran(h, 0), ct.Answers(answer))
	d := s.consent(120, 30).Sees("␛[2J.go").Inspect("hostile-sheet").Press("v", "end").Inspect("hostile-prompt").Press("esc", "y")
	d.Sees("2 open findings", "x␛[2J␛]0;title␇").Inspect("hostile-finding").Press("y").Sees("Copied")
	s.has(s.copied, "!\x1b")
	d.Press("l", "l", "l").Inspect("hostile-panned").Press("}", "x").Inspect("hostile-reject").Press("esc")
	for tab := range 4 {
		d.Press("]", "end").Inspect(fmt.Sprint("hostile-tab", tab))
	}
}

func TestAnyKeysAtAnySize(t *testing.T) {
	d := checkout(t).triage(100, 30)
	keys := kit.Keys("up down down j pgdown pgup home end a x d u e y c v H R D / tab enter enter esc esc esc [ ] { } h l ? backspace n n N z w | I V V C g G space ctrl+d ctrl+u ctrl+j")
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		switch random.IntN(12) {
		case 0:
			d.Resize(20+random.IntN(110), 6+random.IntN(24))
		case 1:
			d.Send(tea.MouseMsg{X: random.IntN(60), Y: 1 + random.IntN(20), Button: tea.MouseButton(1 + random.IntN(5))})
		default:
			d.Press(keys[random.IntN(len(keys))])
		}
		d.Fits()
	}
}

func TestPisPairingStaysInReachBehindALaterOne(t *testing.T) {
	s := newScene(t)
	s.check(s.Project.Allow(consent.Terms{Model: "gpt-5.5", Effort: "high"}, finding.User))
	s.codex.Will(ct.Answers(pt.Review(pt.Float())))
	_, err := s.Project.CheckpointStanding(t.Context(), "Pi", pair.Trigger{})
	s.check(err)
	s.review(pt.Review()).open(110, 30).Sees("Money summed", "1 open")
}

func TestALeftOutFileStaysOutOnTheNextSheet(t *testing.T) {
	s := newScene(t)
	s.Write("a-diary.txt", "dear diary\n")
	s.codex.Will(ct.Answers(pt.Review()))
	s.consent(110, 30).Sees("[x] a-diary.txt").Press("space").Sees("[ ] a-diary.txt").Press("y").Sees("completed")
	s.consent(110, 30).Sees("[ ] a-diary.txt").Press("space").Sees("[x] a-diary.txt")
}
