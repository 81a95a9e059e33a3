package pairconsole

import (
	"fmt"
	"os"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/githubtest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/view"
)

func TestMain(m *testing.M) {
	githubtest.PlayGH()
	m.Run()
}

// onBranch commits the change to the cart on a branch of its own.
func onBranch(t *testing.T) *scene {
	s := newScene(t)
	s.Git("switch", "--quiet", "--create", "topic")
	s.Commit()
	return s
}

func TestOnACleanTreeTheBranchIsShownAndOffered(t *testing.T) {
	s := onBranch(t)
	s.open(100, 24).Sees("topic since main · 1 file changed").Inspect("welcome-branch").Sees("var sum float64")
	d := s.consent(100, 24).Sees("Send 1 file", "since main").Press("s").Click("Uncommitted work").Sees("There is nothing to send")
	d.Press("s").Click("A range").Type("main").Press("enter").Sees("two commits with ..").Type("..HEAD").Press("enter").Sees("Send 1 file", "main..HEAD")
	d.Press("s").Click("Only some paths").Type("api, web").Press("enter").Sees("There is nothing to send", "only api, web")
	s.made(0)
}

func TestWideningShowsWhatItAdds(t *testing.T) {
	s := onBranch(t)
	s.codex.Will(ct.Answers(pt.Review(pt.Float()))).Will(ct.Answers(pt.Review()))
	d := s.consent(100, 24).Sees("Send 1 file").Press("s").Click("Its commits alone").Press("enter").Sees("against main").Press("y").Sees("1 open finding")
	s.Write("cart/more.go", "package cart // Later.\n")
	d.Press("r").Sees("Widen the review to later work in 1 file?", "[+] cart/more.go", "added by widening").Inspect("widen")
	d.Press("w").Sees("There is nothing to send", "w widens").Press("n").Sees("nothing was sent").Lacks("not reviewed")
	s.made(1)
	d.Press("r").Sees("[+] cart/more.go").Press("y").Sees("Checkpoint 2 is reviewed", "Changes 2")
	s.has(s.codex.Prompt(2), "// Later.")
}

func TestAFullThreadOffersANewOne(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24)
	s.Write("more.go", "package shop\n")
	s.codex.Will(ct.Fails("Codex ran out of room in the model's context window. Start a new thread or clear earlier history before retrying.")).Will(ct.Answers(pt.Review()))
	d.Press("r").Sees("✗ Not reviewed").Press("r").Sees("The thread is full").Inspect("thread-full")
	s.made(2)
	d.Press("y").Sees("is reviewed: 2 open findings")
	s.has(s.codex.Args(3), "!resume")
	s.has(s.codex.Prompt(3), "Money summed as float")
}

func TestAGapIsLoudAndAnExemptFileIsQuiet(t *testing.T) {
	s := newScene(t)
	s.Write("go.sum", "sums\n")
	d := s.review(pt.Review()).open(120, 24).Sees("completed", "11 of 12 lines reviewed", "1 file exempt").Lacks("not covered").Press("[").Sees("✓ No open findings")
	d.Resize(80, 24).Sees("11/11 lines").Press("]", "j").Sees("Exempt: ", "lock file").Inspect("exempt")

	s.Write("wide.go", "const a = \""+strings.Repeat("abc ", 40_000)+"\"\n")
	s.codex.Will(ct.Answers(pt.Review()))
	d = s.consent(100, 30).Sees("1 file not covered").Press("end").Inspect("consent-gap").Press("y")
	d.Sees("incomplete · ", "11 of 13 lines reviewed", "1 file not covered", "✗ Not reviewed", "wide.go").Inspect("incomplete")
	s.has(d.Screen(), "!No open findings", "!is reviewed")
	d.Press("]").Click("A wide.go").Sees("✗ Not covered: ").Inspect("gap")
}

func TestRemovedCodeAndAnEarlierDecisionAreShown(t *testing.T) {
	s := newScene(t)
	d := s.review(pt.Review(pt.Finding("low", "A vague name", "cart/total.go", 5, "var sum float64"))).open(100, 24).Sees("1 open")
	d.Press("x").Type("it is clear").Press("enter").Sees("✗ LOW")
	s.Write("more.go", "package shop\n")
	s.codex.Will(ct.Answers(pt.Review(pt.Float(), pt.Finding("medium", "The exact sum is gone", "cart/total.go", 7, "sum += it.Price * Cents(it.Count)"))))
	d.Press("r").Sees("2 open findings").Press("home").Sees("same code rejected", "Earlier: ", "it is clear").Inspect("earlier")
	d.Press("j").Sees("MED · removed", "7   ▌-         sum += it.Price * Cents").Inspect("removed")
}

func TestHistoryKeepsEarlierFindingsInReach(t *testing.T) {
	s := newScene(t).review(pt.Review(pt.Float(), pt.EmptyCart()))
	s.Git("add", "--all")
	s.codex.Will(ct.Answers(pt.Review()))
	d := s.consent(110, 24).Sees("Send 1 file").Press("s").Click("Staged work").Sees("staged work").Press("y").Sees("2 open findings", "Money summed")
	d.Resize(80, 24).Press("[").Sees("› ● just now", "staged work", "2 open, 1 high", "uncommitted work").Inspect("history")
	d.Press("j", "enter").Sees("[Findings 2]", "Money summed").Press("d").Sees("… HIGH")
	s.Write("more.go", "package shop\n")
	s.codex.Will(ct.Answers(pt.Review()))
	d.Press("r").Sees("Checkpoint 2 is reviewed", "Money summed")
	d.Press("s").Inspect("browse-menu").Click("One commit").Press("enter").Sees("[Changes 2]", "reading commit HEAD", "Findings 2").Inspect("browse")
	s.made(3)
}

func TestPostingShowsWhatItPostsAndNeverRepeats(t *testing.T) {
	s := onBranch(t)
	hub := githubtest.New(t, s.Repo)
	s.codex.Will(ct.Answers(pt.Review(pt.Float(), pt.EmptyCart())))
	hub.Open(41, "topic", "Sum in dollars", "As asked.")
	d := s.consent(100, 30).Sees("Send 1 file").Press("s").Click("A pull request").Type("x").Press("enter").Sees("such as 41").Press("ctrl+u").Type("#41").Press("enter")
	d.Sees("PR #41", "Send 1 file").Press("y").Sees("2 open findings").Press("W").Sees("cannot be watched").Press("P", "c").Sees("Wait for this preview", "Nothing to post").Press("esc")
	d.Press("j", "tab", "k", "c").Type("Add a test").Press("enter", "esc", "home", "a", "P").Sees("y post", "Money summed as float", "Add a test").Inspect("post").Press("enter", "n").Lacks("y post")
	hub.FailNext("POST", 403, "API rate limit exceeded")
	d.Press("P").Sees("y post").Press("y").Sees("✗ ", "rate limit")
	if reviews := hub.Reviews(41); len(reviews) != 0 {
		t.Fatalf("posted %v", reviews)
	}
	d.Press("P").Sees("y post").Press("y").Sees("✓ Posted: http").Press("P").Sees("already")
	if reviews := hub.Reviews(41); len(reviews) != 1 || len(reviews[0].Comments) != 2 {
		t.Errorf("posted %v", reviews)
	}
}

func TestAPairingOfAnotherBranchSaysSo(t *testing.T) {
	s := newScene(t)
	s.Git("switch", "--quiet", "--create", "topic")
	s.review(pt.Review(pt.Float())).Commit()
	s.Git("switch", "--quiet", "main")
	s.open(80, 24).Sees("This pairing last reviewed the branch topic").Press("[").Sees("topic · uncommitted work")
}

func TestAReviewWaitsForAnotherProcessAndNamesIt(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24).Press("a").Sees("✓ HIGH")
	wait, release := s.gate()
	s.codex.Will(wait, ct.Answers(pt.Review()))
	s.Write("more.go", "package shop\n")
	ended := make(chan error)
	go func() { ended <- s.Project.Checkpoint(t.Context(), "", pair.Trigger{}) }()
	d.Sees("reviewing ").Press("r").Sees(fmt.Sprint("process ", os.Getpid()))
	d.Press("esc").Sees("! Cancelled", "reviewing ").Press("r").Sees("waiting for another review")
	release()
	s.check(<-ended)
	d.Sees("Nothing sent", "checkpoint 2")
	s.made(2)
}

func TestUndoEndsWithItsPairing(t *testing.T) {
	s := newScene(t)
	d := s.triage(100, 24).Press("a").Sees("✓ HIGH", "u undo")
	s.review(pt.Review(pt.EmptyCart()))
	d.Sees("Findings 2").Lacks("u undo").Press("u").Sees("Nothing to undo")
}

func TestACardOutsideTheDiffStandsUnderItsLine(t *testing.T) {
	s := newScene(t)
	long := "package far // The first line.\n" + strings.Repeat("\n", 30)
	s.Write("far.go", long).Commit().Write("far.go", long+"var last int\n")
	s.review(pt.Review(pt.Finding("low", "A vague name", "far.go", 1, "package far"), pt.Finding("low", "Unused", "far.go", 32, "var last int")))
	d := s.open(120, 40).Sees("2 open")
	d.Press("]").Sees("1  1   package far", "A vague name", "⋯ 24 lines", "Unused").Inspect("outside-diff")
}

func TestTheListHasTheOpenFindingsOfOtherReviews(t *testing.T) {
	s := newScene(t).review(pt.Review(pt.Float()))
	s.Commit().Write("more.go", "package shop\n")
	s.review(pt.Review())
	s.open(80, 24).Sees("HIGH Money summed", "1 open").Press("d").Sees("… HIGH", "0 open").Press("u").Sees("1 open")
}

func TestTheFirstFindingsTakeTheCursorFromAComment(t *testing.T) {
	s := newScene(t)
	_, err := s.Project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "cart/total.go", Line: 1, Text: "Rename it"})
	s.check(err)
	s.open(100, 24).Sees("[Changes").Press("[").Sees("›   you")
	s.codex.Will(ct.Answers(pt.Review(pt.Float())))
	s.consent(100, 24).Sees("Send 1 file").Press("y").Sees("1 open finding", "›   HIGH")
}
