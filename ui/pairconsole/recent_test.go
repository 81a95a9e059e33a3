package pairconsole

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	pt "pairhelm/session/pair/pairtest"
)

// agentRuns does some work as a run of Pi's, in another process.
func (s *scene) agentRuns(work func()) {
	s.t.Helper()
	run := &pair.Open(s.Root).Checkout.Run
	s.check(run.Start(s.t.Context()))
	work()
	s.check(run.End(s.t.Context()))
}

func TestPisLastRunIsTheLatestThatChangedAnything(t *testing.T) {
	s := newScene(t)
	d := s.open(110, 30).Sees("total.go").Press("s").Sees("none yet").Click("Pi's last run").Sees("No run of Pi's has changed anything")
	s.agentRuns(func() { s.Write("first.go", "of the first run\n") })
	s.agentRuns(func() { s.Write("committed.go", "by the agent\n").Commit().Write("loose.go", "loose\n") })
	s.agentRuns(func() {})
	s.Write("users.go", "by the user\n")
	d.Sees("users.go").Press("s").Inspect("recent-menu").Click("Pi's last run").Sees("Pi's last run · 2 files", "committed.go", "loose.go").Lacks("first.go").Lacks("users.go").Lacks("total.go")

	s.codex.Will(ct.Answers(pt.Review()))
	d.Press("r").Sees("gpt-6").Press("enter").Sees("low").Press("enter").Sees("Send 3 files", "Pi's last run, with later", "committed.go").Lacks("first.go")
	d.Press("y").Sees("Checkpoint 1 is reviewed")
}

func TestInPiTheScreenOpensOnTheLastRunUnlessAFindingWaits(t *testing.T) {
	s := newScene(t)
	s.OnLastRun = true
	s.review(pt.Review(pt.Float())).agentRuns(func() { s.Write("agent.go", "by the agent\n") })
	s.open(110, 30).Sees("[Findings 1]", "2 files changed").Press("a").Sees("accepted")
	s.open(110, 30).Sees("Pi's last run · 1 file", "by the agent", "checkpoint 1").Inspect("last-run")
}

func TestSinceTheLastCheckpointIsWhatTheReviewerHasNotSeen(t *testing.T) {
	s := newScene(t).review(pt.Review())
	s.Write("cart/total.go", pt.Total+"// Added later.\n")
	d := s.open(110, 30).Sees("var sum float64").Press("s").Click("Since the last checkpoint").Sees("since the last checkpoint", "Added later", "total.go  +1 ").Lacks("var sum float64")
	s.codex.Will(ct.Answers(pt.Review()))
	d.Press("r").Sees("checkpoint 2", "Nothing has changed")
}

func TestSinceViewedIsOnlyWhatIsNewInAViewedFile(t *testing.T) {
	s := newScene(t)
	s.Write("z_unviewed.go", "never looked at\n")
	d := s.open(110, 30).Sees("var sum float64", "z_unviewed.go").Press("v").Sees("1/2 viewed")
	d.Press("s").Click("Since viewed").Sees("since viewed · 1 file", "never looked at").Lacks("total.go")
	s.Write("cart/total.go", strings.Replace(pt.Total, "mean price", "average price", 1)).Git("commit", "-qam", "Reword")
	d.Sees("since viewed · 2 files").Click("total.go").Sees("average price", "mean price").Lacks("var sum float64")
}

func TestAutomaticReviewsAreOfferedOnce(t *testing.T) {
	s := newScene(t)
	s.OfferMarker = true
	s.open(110, 30).Sees("Set up automatic reviews?").Press("n").Until("the offer is noted", s.Project.Consent.WasOffered)
	s.open(110, 30).Sees("[Changes 1]").Lacks("Set up automatic").Press("A").Sees("Set up automatic reviews?")
}
