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

func TestAMissingLoginOrCodexIsSaidBeforeAnyQuestion(t *testing.T) {
	s := newShop(t)
	s.codex.SignOut()
	for _, command := range []string{"review", firstReview, "pair --model gpt-5.5 --effort high", "pair fix"} {
		if out := s.typed(command, ""); !strings.Contains(out, "codex login") || strings.Contains(out, "?") {
			t.Errorf("%s:\n%s", command, out)
		}
	}
	s.run(firstReview+" --dry-run", 0, "nothing was sent")
	t.Setenv("PAIRHELM_CODEX", "codex-is-not-installed")
	s.run(firstReview+" --json", 3, `"kind":"codex_missing"`, "npm install")
}
