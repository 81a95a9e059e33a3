package tools

import (
	"errors"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
)

func TestAgentPairsOnlyUnderStandingConsent(t *testing.T) {
	u := newUser(t)
	u.project = pairtest.Shop(t)
	checkpoint := args{"action": "checkpoint"}
	u.calls("codex_pair", checkpoint).fails("pairhelm pair allow").has("outcome", "not_reviewed", "error.kind", "consent")
	u.neverRanCodex()
	if err := pair.Open(u.project.Root).Allow(consent.Terms{Model: "gpt-5.5", Effort: "high"}, finding.Agent); err != nil {
		t.Fatal(err)
	}
	u.calls("codex_pair", args{"action": "list"}).works().has("outcome", "not_reviewed")

	u.codex.Will(ct.Answers(pairtest.Review(pairtest.Float()))).Will(ct.Fails("Quota exceeded"))
	found := u.calls("codex_pair", checkpoint).works("Money summed as float").has("outcome", "findings").Details.(report.Printed).Findings[0]
	u.calls("codex_pair", checkpoint).works("No call was made", found.ID)
	u.calls("codex_pair", args{"action": "label", "id": found.ID, "decision": "reject"}).fails("a reason")
	u.calls("codex_pair", args{"action": "label", "id": found.ID, "decision": "reject", "reason": "Intended."}).works("is rejected")

	u.project.Write("cart/more.go", "package cart\n")
	u.calls("codex_pair", checkpoint).fails("quota").has("error.kind", "quota", "partial", "true")
}

func TestAgentCannotLabelWhatTheUsersOwnReviewFound(t *testing.T) {
	u := newUser(t)
	u.project = pairtest.Shop(t)
	project := pair.Open(u.project.Root)
	terms := consent.Terms{Model: "gpt-5.5", Effort: "high"}
	plan, err := project.Plan(t.Context(), terms)
	if err := errors.Join(err, project.Allow(terms, finding.User)); err != nil {
		t.Fatal(err)
	}
	u.codex.Will(ct.Answers(pairtest.Review(pairtest.Float())))
	if _, err := project.Start(t.Context(), plan, pair.Trigger{}); err != nil {
		t.Fatal(err)
	}
	own, _ := project.Pairings.Current(t.Context())
	reject := args{"action": "label", "id": own.Findings[0].ID, "decision": "reject", "reason": "Intended."}
	u.calls("codex_pair", args{"action": "list"}).works().has("outcome", "not_reviewed", "thread_id", "")
	u.calls("codex_pair", reject).fails("the user's own review")

	// Its own review finds the same fault, which does not make it the agent's.
	u.codex.Will(ct.Answers(pairtest.Review(pairtest.Float())))
	u.calls("codex_pair", args{"action": "checkpoint"}).works("Money summed as float")
	u.calls("codex_pair", reject).fails("the user's own review")
	if after, _ := project.Pairings.Get(t.Context(), own.ID); finding.Count(after.Findings, finding.Undecided) != 1 {
		t.Errorf("the user's finding is %s", after.Findings[0].Label)
	}
}
