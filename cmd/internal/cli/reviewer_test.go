package cli

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/marker"
	pt "pairhelm/session/pair/pairtest"
)

func TestAReviewUsesTheReviewerThatWasChosenLast(t *testing.T) {
	s := newShop(t)
	s.Write(marker.File, "---\nmodel: gpt-costly\nreasoningEffort: max\n---\n")
	s.run("review --yes", 2, "--model ID", "Your account's models are gpt-")
	s.codex.Will(ct.Answers(pt.Review())).Will(ct.Answers(pt.Review())).Will(ct.Answers(pt.Review()))
	s.run("review --model gpt-6.2-sol --effort low --yes", 0)
	s.run("review --yes", 0, "gpt-6.2-sol, effort low")
	s.run("review --effort high --yes", 0, "gpt-6.2-sol, effort high")
	if args := s.codex.Args(2); !strings.Contains(args, "--model gpt-6.2-sol") || !strings.Contains(args, `effort="low"`) {
		t.Error(args)
	}
}

func TestATerminalOffersTheAccountsModelsAndTheMarkersFirst(t *testing.T) {
	s := newShop(t)
	s.Write(marker.File, "---\nmodel: gpt-wished\n---\n")
	s.codex.Will(ct.Answers(pt.Review()))
	out := s.typed("review", "9\n\nlow\ny")
	for _, want := range []string{"1  gpt-wished", "2  gpt-", "gpt-wished, effort low", "No open findings"} {
		if !strings.Contains(out, want) {
			t.Errorf("want %q in:\n%s", want, out)
		}
	}
}
