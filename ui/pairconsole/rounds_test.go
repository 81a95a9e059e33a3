package pairconsole

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/kit"
)

// reloadNow spares a test the wait for the timer that notices edits.
var reloadNow = kit.Notice{}

func TestAFailureNeverLooksClean(t *testing.T) {
	for name, c := range map[string]struct{ turn, want string }{
		"quota":     {ct.Fails("You've hit your usage limit"), "usage limit"},
		"malformed": {ct.Answers("Looks good to me"), "not in the shape"},
		"silent":    {"exit 0", "Codex"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.codex.Will(c.turn)
			d := s.consent(100, 24).Sees("Send 1 file").Press("y").Sees("failed · ", "✗ Not reviewed", c.want, "Try again").Inspect("failed-" + name)
			s.has(d.Screen(), "!✓", "!No open")
			d.Press("[", "[").Sees("Codex review: failed", "Not reviewed").Press("[").Sees("Debug log")
			s.open(100, 24).Sees("✗ Not reviewed", c.want)
		})
	}
}

func TestALaterFailureKeepsTheFindings(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	s.Write("more.go", "package shop\n")
	s.codex.Will(ct.Fails("stream disconnected"))
	d.Press("r").Sees("failed (partial)", "✗ Not reviewed: ").Press("j").Sees("✗ Not reviewed: ", "Money summed").Inspect("partial")
	d.Resize(60, 13).Sees("✗ Not reviewed: ", "›   MED").Resize(100, 24)
	s.codex.Will(ct.Answers(pt.Review()))
	d.Press("r").Sees("Checkpoint 3 is reviewed").Press("j").Lacks("Not reviewed")
}

func TestARoundThatCannotStartDoesNotLookClean(t *testing.T) {
	s := newScene(t).review(pt.Review())
	d := s.open(100, 24).Sees("[Changes").Press("[").Sees("✓ No open findings")
	s.Write("more.go", "package shop\n", ".codex-pair/context.md", "---\n: [\n---\n")
	d.Press("r").Sees("not reviewed · ", "✗ Not reviewed").Press("j").Lacks("No open").Press("[", "[").Sees("Codex review: failed (partial)")
	s.made(1)
}

func TestAVerdictDoesNotCoverLaterEdits(t *testing.T) {
	s := newScene(t).review(pt.Review())
	d := s.open(80, 24).Sees("[Changes").Press("[").Sees("✓ No open findings").Lacks("new edits")
	s.Write("more.go", "package shop\n").Commit()
	s.codex.Will(ct.Answers(pt.Review()))
	d.Send(reloadNow).Sees("new edits", "those edits are not reviewed").Inspect("new-edits")
	d.Press("r").Sees("Checkpoint 2 is reviewed").Lacks("edits are not").Lacks("new edits")
}

func TestCancellingAndLeaving(t *testing.T) {
	s := newScene(t)
	s.codex.Will(ct.Ran("ls", 0), ct.Hangs).Will(ct.Ran("pwd", 0), ct.Hangs)
	d := s.consent(80, 24).Sees("Send 1 file").Press("y").Sees("ran  ")
	d.Press("]", "V").Sees("esc unselect").Press("esc").Sees("reviewing", "esc cancel")
	d.Press("esc").Sees("cancelled · ", "✗ Not reviewed").Press("[").Inspect("cancelled")
	d.Press("r").Sees("pwd").Press("q").Sees("discards the review that is running").Press("y").Closes()
}

func TestEscapeLeavesAnotherProcessItsReview(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	wait, release := s.gate()
	s.codex.Will(ct.Ran("cat more.go", 0), wait, ct.Answers(pt.Review()))
	s.Write("more.go", "package shop\n")
	done := make(chan error)
	go func() { done <- s.Project.Checkpoint(t.Context(), "", pair.Trigger{}) }()
	d.Sees("reviewing ", "ran: cat more.go").Lacks("esc cancel").Press("a").Sees("✓ HIGH").Press("esc").Closes()
	release()
	s.check(<-done)
}

func TestACheckpointFollowsTheCode(t *testing.T) {
	s := newScene(t)
	d := s.triage(120, 30).Press("r").Sees("Nothing sent: no change")
	s.Write("cart/total.go", "// Package cart prices carts.\n\n"+strings.Replace(pt.Total, "var sum float64", "var sum Cents", 1))
	d.Sees("code changed since", "Quoted: var sum float64").Lacks("▌").Inspect("changed")
	d.Press("j").Sees("MED · moved", "16▌+").Press("x").Type("never empty").Press("enter")
	answer := pt.Review(pt.EmptyCart())
	answer["resolved"] = []string{s.saved().Findings[0].ID}
	s.codex.Will(ct.Answers(answer))
	d.Press("r").Sees("checkpoint 2", "0 open findings", "= HIGH", "resolved, the reviewer says", "✗ MED").Inspect("resolved")
	s.has(s.codex.Args(2), "resume "+ct.Thread)
	s.has(s.codex.Prompt(2), "never empty", "Package cart prices")
}

func TestARerouteIsShown(t *testing.T) {
	s := newScene(t)
	s.codex.Will(ct.Prints(ct.Object{"type": "item.completed", "item": ct.Object{"type": "error", "message": "model rerouted: gpt-5.5 -> gpt-5.2 (HighRiskCyberActivity)"}}), ct.Answers(pt.Review()))
	s.consent(80, 24).Sees("Send 1 file").Press("y").Sees("gpt-5.5 → gpt-5.2 high", "0 open │")
}

func TestWatching(t *testing.T) {
	s := newScene(t)
	s.Write(".codex-pair/context.md", "---\ndebounceMs: 1\n---\n")
	d := s.triage(100, 24).Press("W").Sees("Watching: ", "watching │")
	s.codex.Will(ct.Answers(pt.Review(pt.Finding("low", "Unused constant", "more.go", 1, "const spare = 1"))))
	s.Write("more.go", "const spare = 1\n")
	d.Sees("Unused constant", "Checkpoint 2 is reviewed", "watching │").Inspect("watching")
	s.check(s.Project.Pause())
	s.Write("more.go", "const spare = 2\n")
	d.Sees("Watching has stopped").Lacks("watching").Press("W").Sees("watching").Press("W").Sees("No longer watching")
	s.made(2)
}

func TestFinishingAndStartingAfresh(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 40).Press("x").Type("it is only a preview").Press("enter", "a", "f").Sees("Finish this pairing?").Press("y")
	d.Sees("[Report]", "finished", "Codex review: completed", "gpt-5.5 requested", "Thread: "+ct.Thread, "1 accepted, 1 rejected, 0 deferred", "│ var sum float64")
	d.Press("y").Sees("Copied").Press("]", "]", "t").Sees("There is no open pairing")
	s.has(s.copied, "# Codex review: completed", "Empty cart panics")

	s.codex.Will(ct.Answers(pt.Review(pt.Float())))
	d.Press("r").Sees("Which model").Press("enter", "enter").Sees("Send 1 file").Press("y")
	d.Sees("1 open finding", "[Findings 2]").Press("home").Sees("rejected by the user: it is only a preview").Press("u").Sees("Nothing to undo")
	s.has(s.codex.Args(2), "!resume")
}

func TestTheHeaderCountsTheLinesReviewedSoFar(t *testing.T) {
	s := newScene(t)
	s.Write("long.go", strings.Repeat("// A line of code, of which a request holds only so many.\n", 500))
	wait, release := s.gate()
	s.codex.Will(ct.Answers(pt.Review())).Will(wait, ct.Answers(pt.Review()))
	d := s.consent(140, 24).Sees("in 2 requests").Press("y").Sees("reviewing ", "request 2 of 2", " of 511 lines").Lacks(" 0 of 511")
	s.has(d.Screen(), " of 511 lines", "!511 of 511")
	release()
	d.Sees("511 of 511 lines")
}
