package pair

import (
	"fmt"
	"testing"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	pt "pairhelm/session/pair/pairtest"
)

func (s scene) decide(f finding.Finding, decision finding.Decision, by finding.Actor) {
	must(s.project.Journal.Decide(f.ID, finding.Label{Decision: decision, Reason: "a reason", By: by}))
}

func TestARejectionHoldsWhenTheQuoteHasADiffMark(t *testing.T) {
	s := newScene(t)
	s.decide(s.start(terms(), pt.Float()).Findings[0], finding.Rejected, finding.User)
	has(t, s.start(terms(), pt.Finding("high", "Money summed as float", "b/cart/total.go", 5, "+\tvar sum float64")).Findings[0].Line(), "rejected")
}

func TestOnlyItsOwnFindingLiftsARejection(t *testing.T) {
	s := newScene(t)
	both := s.start(terms(), pt.Float(), pt.Finding("low", "Another fault", "cart/total.go", 5, "var sum float64")).Findings
	s.decide(both[0], finding.Rejected, finding.User)
	s.decide(both[1], finding.Accepted, finding.Script)
	again := s.start(terms(), pt.Float()).Findings[0]
	has(t, again.Line(), "rejected by the user")
	s.decide(again, finding.Undecided, finding.User)
	has(t, s.start(terms(), pt.Float()).Findings[0].Line(), "· open")
}

func TestADecisionReachesEveryOpenPairing(t *testing.T) {
	s := newScene(t)
	first := s.start(terms(), pt.Float())
	s.decide(s.start(terms(), pt.Float()).Findings[0], finding.Rejected, finding.User)
	has(t, must(s.project.Pairings.Get(t.Context(), first.ID)).Findings[0].Line(), "rejected")
}

func TestPruningKeepsARejectionThatFollowedAnotherDecision(t *testing.T) {
	s := newScene(t)
	kept := s.start(terms(), pt.Float())
	s.decide(kept.Findings[0], finding.Accepted, finding.User)
	must(0, s.project.Pairings.Finish(kept.ID))
	s.decide(s.start(terms(), pt.Float()).Findings[0], finding.Rejected, finding.User)
	for i := range journal.KeepPairings {
		must(0, s.project.Journal.Append(journal.Record{Pairing: fmt.Sprint(i), Begun: &consent.Terms{}}))
	}
	must(0, s.project.Journal.Append(journal.Record{Pairing: kept.ID, Started: &journal.Started{}}))
	has(t, s.start(terms(), pt.Float()).Findings[0].Line(), "rejected")
}

func TestACheckoutInWhichRemovedCodeIsBackDoesNotHoldTheFinding(t *testing.T) {
	s := newScene(t)
	s.Commit().Git("rm", "-q", "cart/total.go")
	pairing := s.start(terms(), pt.Float())
	if err := s.project.Viewer.CheckoutHolds(t.Context(), pairing, pairing.Findings); err != nil {
		t.Fatal(err)
	}
	s.Git("reset", "-q", "--hard")
	pairing = s.current()
	has(t, fmt.Sprint(s.project.Viewer.CheckoutHolds(t.Context(), pairing, pairing.Findings)), "does not hold")
}
