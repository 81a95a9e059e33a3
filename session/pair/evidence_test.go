package pair

import (
	"fmt"
	"testing"

	"pairhelm/session/pair/internal/journal"
	pt "pairhelm/session/pair/pairtest"
)

func (s scene) decide(f Finding, decision Decision, by Actor) {
	must(s.project.Decide(f.ID, Label{Decision: decision, Reason: "a reason", By: by}))
}

func TestARejectionHoldsWhenTheQuoteHasADiffMark(t *testing.T) {
	s := newScene(t)
	s.decide(s.start(terms(), pt.Float()).Findings[0], Rejected, User)
	has(t, s.start(terms(), pt.Finding("high", "Money summed as float", "b/cart/total.go", 5, "+\tvar sum float64")).Findings[0].Line(), "rejected")
}

func TestOnlyItsOwnFindingLiftsARejection(t *testing.T) {
	s := newScene(t)
	both := s.start(terms(), pt.Float(), pt.Finding("low", "Another fault", "cart/total.go", 5, "var sum float64")).Findings
	s.decide(both[0], Rejected, User)
	s.decide(both[1], Accepted, Agent)
	again := s.start(terms(), pt.Float()).Findings[0]
	has(t, again.Line(), "rejected by the user")
	s.decide(again, Undecided, User)
	has(t, s.start(terms(), pt.Float()).Findings[0].Line(), "· open")
}

func TestADecisionReachesEveryOpenPairing(t *testing.T) {
	s := newScene(t)
	first := s.start(terms(), pt.Float())
	s.decide(s.start(terms(), pt.Float()).Findings[0], Rejected, User)
	has(t, must(s.project.Pairing(t.Context(), first.ID)).Findings[0].Line(), "rejected")
}

func TestPruningKeepsARejectionThatFollowedAnotherDecision(t *testing.T) {
	s := newScene(t)
	kept := s.start(terms(), pt.Float())
	s.decide(kept.Findings[0], Accepted, User)
	must(0, s.project.Finish(kept.ID))
	s.decide(s.start(terms(), pt.Float()).Findings[0], Rejected, User)
	for i := range journal.KeepPairings {
		must(0, s.project.journal.Append(journal.Record{Pairing: fmt.Sprint(i), Begun: &Terms{}}))
	}
	must(0, s.project.journal.Append(journal.Record{Pairing: kept.ID, Started: &journal.Started{}}))
	has(t, s.start(terms(), pt.Float()).Findings[0].Line(), "rejected")
}

func TestACheckoutInWhichRemovedCodeIsBackDoesNotHoldTheFinding(t *testing.T) {
	s := newScene(t)
	s.Commit().Git("rm", "-q", "cart/total.go")
	pairing := s.start(terms(), pt.Float())
	if err := s.project.CheckoutHolds(t.Context(), pairing, pairing.Findings); err != nil {
		t.Fatal(err)
	}
	s.Git("reset", "-q", "--hard")
	pairing = s.current()
	has(t, fmt.Sprint(s.project.CheckoutHolds(t.Context(), pairing, pairing.Findings)), "does not hold")
}
