package pairconsole

import (
	"errors"
	"os"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/ui/pairconsole/flow"
)

func TestReadingAndCommentingNeedNoCodex(t *testing.T) {
	s := newScene(t)
	s.Runner.Program = "no-such-codex"
	pi := newPi("Pi")
	s.agents = []flow.Agent{pi}
	d := s.open(100, 24).Sees("1 file changed").Press("c").Sees("Comment on cart/total.go:5, as it was", "var sum Cents").Type("Keep `Cents`").Press("enter")
	d.Sees("Your comment is saved", "╭─ you", "Keep Cents").Press("j", "j", "c").Sees("Comment on cart/total.go:5 ").Type("Why a float?").Inspect("comment").Press("enter")
	d.Sees("Findings 2", "Why a float?").Press("j", "a").Sees("your own comment").Inspect("comments").Press("c").Sees("Edit your comment").Type(" Really?").Press("enter").Sees("Why a float? Really?")

	s.Write("cart/total.go", "// Package cart prices carts.\n"+pt.Total)
	d.Press("[").Send(reloadNow).Click("you  Why a float").Sees("6▌+     var sum float64").Inspect("comments-listed").Press("ctrl+s").Sees("Sent 2 comments to Pi")
	s.has(<-pi.got, "wrote these comments", "Keep `Cents`", "Really?", "cart/total.go:6")
	d.Press("D").Sees("Delete this comment?").Press("y").Sees("Findings 1").Lacks("Really?")
	s.open(100, 24).Sees("[Changes").Press("[").Sees("you  Keep Cents")
	s.made(0)
}

func TestACommentCanBeFixedWithNoPairing(t *testing.T) {
	s := newScene(t)
	s.codex.Will(fixes("Renamed.", "var total float64"))
	d := s.open(100, 24).Sees("1 file changed").Click("var sum float64").Press("c").Type("Call it total").Press("enter").Sees("Findings 1")
	d.Press("[", "F").Sees("Which model writes the fix?").Press("enter", "enter").Sees("y agree").Press("y").Sees("not applied").Press("y").Sees("Applied", "F you")
	s.has(s.codex.Prompt(1), "Call it total")
	s.has(s.Read("cart/total.go"), "var total float64")
	d.Press("ctrl+s").Sees("Nothing to send")
}

func TestAFileIsViewedUntilItChanges(t *testing.T) {
	s := newScene(t)
	s.Write("a.go", "package a\n")
	d := s.open(80, 24).Sees("2 files changed").Press("[", "v").Sees("Select a file first").Press("]", "v", "j", "v", "v").Sees("✓ a.go", "›   M total.go").Lacks("saving")
	d.Sees("Changes 1/2 viewed").Inspect("viewed")
	s.open(80, 24).Sees("Changes 1/2 viewed")
	s.Write("a.go", "package a // Again.\n")
	d.Send(reloadNow).Sees("[Changes 2]", "A a.go")
}

func TestAnIdleConsoleStoresNothing(t *testing.T) {
	s := newScene(t).review(pt.Review())
	stored := func() map[string]int64 {
		sizes := map[string]int64{}
		s.eachFile(os.Getenv("HOME"), func(path string, size int64) { sizes[path] = size })
		return sizes
	}
	before := stored()
	d := s.open(100, 24).Sees("[Changes")
	for _, line := range []string{"first", "second", "third"} {
		s.Write("a.out.txt", strings.Repeat(line+" write\n", 2000))
		d.Send(reloadNow).Click("a.out.txt").Sees(line+" write", "new edits")
	}
	s.console.Close()
	for path, size := range stored() {
		if size > before[path] && !strings.HasPrefix(path, s.Root) {
			t.Errorf("%s grew from %d to %d bytes", path, before[path], size)
		}
	}
}

func TestACommentFindsItsLineAfterAnEditMeanwhile(t *testing.T) {
	s := newScene(t)
	d := s.open(100, 30).Sees("1 file changed").Click("var sum float64").Press("c").Type("Why?")
	s.Write("cart/total.go", "// One.\n// Two.\n"+pt.Total, "z.go", "package z\n")
	d.Send(reloadNow).Sees("2 files changed").Press("enter").Sees("Findings 1").Press("[").Sees("7▌+     var sum float64")

	d.Click("func Total").Press("c").Type("Too vague")
	s.Write("cart/total.go", strings.Replace(pt.Total, "func Total", "func Sum", 1))
	d.Send(reloadNow).Until("the edit", func() bool { return strings.Contains(s.console.env.State.Changes.Sources["cart/total.go"], "func Sum") })
	d.Press("enter").Sees("that line has changed meanwhile").Click("func Sum").Press("c").Sees("› Too vague")
}

func TestACommentHasSeveralLinesAndTakesAPasteWhole(t *testing.T) {
	s := newScene(t)
	d := s.open(100, 30).Sees("1 file changed").Press("j", "V", "j", "j", "j").Sees("█", "esc unselect").Inspect("selection")
	d.Press("c").Sees("Comment on cart/total.go:5-7", "ctrl+j new line").Type("One.").Press("ctrl+j").Paste("if a {\r\n\tb()\r}").Inspect("long-comment")
	d.Press("esc").Sees("Discard what you typed?").Press("enter", "n", "ctrl+c").Sees("discards what you have typed").Press("n", "enter").Sees("you · lines 5-7").Lacks("█")
	if got := s.console.env.State.Comments[0]; got.Body != "One.\nif a {\n\tb()\n}" || got.Place() != "cart/total.go:5-7" {
		t.Errorf("%s: %q", got.Place(), got.Body)
	}
	d.Press("C").Sees("Comment on cart/total.go ").Type("Dropped").Press("esc", "y", "C").Lacks("Dropped").Type("Split it").Press("enter").Sees("you · whole file", "Split it")
}

func TestEachCommentIsSentOnce(t *testing.T) {
	s := newScene(t)
	pi := newPi("Pi")
	s.agents = []flow.Agent{pi}
	d := s.open(100, 30).Sees("1 file changed").Press("j", "c").Type("First").Press("enter", "ctrl+s", "ctrl+s").Sees("you · sent", "1 sent")
	s.has(<-pi.got, "First", "var sum float64")
	d.Press("G", "c").Type("Second").Press("enter", "ctrl+s").Sees("2 sent")
	s.has(<-pi.got, "Second", "!First")
	d = s.open(100, 30).Sees("2 sent").Press("ctrl+s").Sees("sent already")

	pi.err = errors.New("that Pi has ended")
	d.Click("First").Press("c").Type(" again").Press("enter", "ctrl+s").Sees("that Pi has ended", "1 sent")
	<-pi.got
	pi.err = nil
	d.Press("ctrl+s").Sees("2 sent")
	s.has(<-pi.got, "First again", "!Second")
}

func TestACommentOnChangedLinesShowsBothAndIsSettled(t *testing.T) {
	s := newScene(t)
	d := s.open(100, 30).Sees("1 file changed").Press("j", "c").Type("Not a float").Press("enter").Sees("Findings 1")
	s.Write("cart/total.go", strings.Replace(pt.Total, "var sum float64", "var sum int64", 1))
	d.Send(reloadNow).Click("code changed since").Sees("Before: var sum float64", "After:  var sum int64", "H settle").Inspect("outdated")
	d.Press("[").Sees("H settle").Press("H").Sees("F you").Lacks("H settle")
}

func TestAskingAboutAnyLines(t *testing.T) {
	s := newScene(t)
	s.codex.Will(ct.Answers("It holds dollars."))
	d := s.open(100, 30).Sees("1 file changed").Press("j", "V", "j", "m").Sees("about cart/total.go:5-6").Type("What is sum?").Press("enter")
	d.Sees("Which model answers?").Press("enter", "enter").Sees("Send this question", "y agree").Inspect("ask-consent").Press("n")
	s.made(0)
	d.Press("m").Sees("What is sum?").Press("enter").Sees("Which model answers?").Press("enter", "enter").Sees("y agree").Press("y")
	d.Sees("The reviewer has answered", "You: What is sum?", "It holds dollars.").Inspect("question").Press("ctrl+s").Sees("Nothing to send")
	s.has(s.codex.Prompt(1), "What is sum?", "for _, it := range items")

	s.review(pt.Review()).codex.Will(ct.Answers("A cart."))
	d.Sees("completed").Press("g", "m").Type("What is this?").Press("enter").Sees("A cart.")
	s.has(s.codex.Args(3), "--model gpt-5.5")
}
