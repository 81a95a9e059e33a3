package cli

import (
	"strings"
	"testing"
)

func TestALeftOutFileStaysOutUntilItIsTakenBackIn(t *testing.T) {
	s := newShop(t)
	s.Write("diary.txt", "dear diary\n")
	s.run("pair leave-out", 0, "No file is left out")
	s.run("pair leave-out cart", 2, "is a folder", ".codex-pair/ignore")
	s.run("pair take-in diary.txt", 2, "is not left out")
	s.run("pair leave-out ./diary.txt", 0, "Left out: diary.txt")
	s.run("pair leave-out", 0, "diary.txt")
	s.run("pair revoke", 0)

	s.findingIDs(newReview, 0)
	if prompt := s.codex.Prompt(1); strings.Contains(prompt, "dear diary") || !strings.Contains(prompt, "var sum float64") {
		t.Error(prompt)
	}

	s.run("pair take-in diary.txt", 0, "Taken back in")
	s.findingIDs("review --continue", 0)
	if prompt := s.codex.Prompt(2); !strings.Contains(prompt, "dear diary") {
		t.Error(prompt)
	}
}

func TestAValueFromDotEnvIsMaskedWhereItWasPasted(t *testing.T) {
	s := newShop(t)
	s.Write(".env", "THING=q8Zt3LmW9x\nMODE=development\n", "cart/more.go", "package cart\n\nvar a, b = \"q8Zt3LmW9x\", \"development\"\n")
	s.findingIDs(newReview+" --note 'the log said q8Zt3LmW9x'", 0)
	if prompt := s.codex.Prompt(1); strings.Contains(prompt, "q8Zt3LmW9x") || !strings.Contains(prompt, `]", "development"`) {
		t.Error(prompt)
	}
}
