package tools

import (
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/pairtest"
)

func TestAgentPairsOnlyUnderStandingConsent(t *testing.T) {
	u := newUser(t)
	u.project = pairtest.Shop(t)
	checkpoint := args{"action": "checkpoint"}
	u.calls("codex_pair", checkpoint).fails("pairhelm pair allow").has("outcome", "not_reviewed", "error.kind", "consent")
	u.neverRanCodex()
	if err := pair.Open(u.project.Root).Allow(pair.Terms{Model: "gpt-5.5", Effort: "high"}, pair.Agent); err != nil {
		t.Fatal(err)
	}
	u.calls("codex_pair", args{"action": "list"}).works().has("outcome", "not_reviewed")

	u.codex.Will(ct.Answers(pairtest.Review(pairtest.Float()))).Will(ct.Fails("Quota exceeded"))
	found := u.calls("codex_pair", checkpoint).works("Money summed as float").has("outcome", "findings").Details.(pair.Report).Findings[0]
	u.calls("codex_pair", checkpoint).works("No call was made", found.ID)
	u.calls("codex_pair", args{"action": "label", "id": found.ID, "decision": "reject"}).fails("a reason")
	u.calls("codex_pair", args{"action": "label", "id": found.ID, "decision": "reject", "reason": "Intended."}).works("is rejected")

	u.project.Write("cart/more.go", "package cart\n")
	u.calls("codex_pair", checkpoint).fails("quota").has("error.kind", "quota", "partial", "true")
}
