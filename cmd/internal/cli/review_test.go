package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git/repotest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/report"
)

const firstReview = "review --model gpt-5.5 --effort high"

// shop is a project with a change, and a Codex to review it.
type shop struct {
	*repotest.Repo
	t     *testing.T
	codex *ct.Fake
}

func newShop(t *testing.T) shop {
	fake := ct.NewFake(t)
	return shop{pt.Shop(t), t, fake}
}

func (s shop) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = s.Root
	return cmd
}

// run checks the exit code and the output of pairhelm with no terminal, and gives its stdout.
func (s shop) run(args string, code int, says ...string) string {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command("exec pairhelm " + args)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run()
	all := stdout.String() + stderr.String()
	for _, want := range append(says, "") {
		if !strings.Contains(all, want) || cmd.ProcessState.ExitCode() != code || strings.Contains(all, "\x1b") {
			s.t.Fatalf("pairhelm %s: want exit %d, %q and no escapes; got %v:\n%s", args, code, want, cmd.ProcessState, all)
		}
	}
	return stdout.String()
}

func (s shop) report(args string, code int) (report report.Printed) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.run(args+" --json", code)), &report); err != nil {
		s.t.Fatal(err)
	}
	return report
}

// typed runs pairhelm on a terminal at which someone types a line.
func (s shop) typed(args, answer string) string {
	cmd := s.command("exec pairhelm " + args)
	terminal, err := pty.Start(cmd)
	if err != nil {
		s.t.Fatal(err)
	}
	defer terminal.Close()
	fmt.Fprintln(terminal, answer)
	out, _ := io.ReadAll(terminal)
	_ = cmd.Wait()
	return string(out)
}

func (s shop) wantCalls(n int) {
	s.t.Helper()
	if got := s.codex.Calls(); got != n {
		s.t.Fatalf("Codex was called %d times, want %d", got, n)
	}
}

func TestNothingIsSentWithoutConsent(t *testing.T) {
	s := newShop(t)
	s.Write(".env", "KEY=1\n")
	s.run("review --yes", 2, "exact model and an effort")
	s.run(firstReview+" --yes --include ../up", 2, "../up")
	s.run(firstReview+" --yes --staged --base main", 2, "staged")
	s.run(firstReview+" --yes --base ''", 2, "--base is empty")
	s.run(firstReview+" --dry-run --include cart", 0, "gpt-5.5, effort high", "Send       cart/total.go", "Withhold   .env", "independent code reviewer", "nothing was sent")
	s.run(firstReview+" --dry-run --json", 0, `"dry_run":true`, `"files":["cart/total.go"]`, "var sum float64")
	if summary := s.report(firstReview, 3); summary.Error.Kind != codex.KindConsent || summary.Outcome != report.NotReviewed {
		t.Errorf("with no terminal: %+v", summary)
	}
	s.run("pair allow --model gpt-5.5 --effort high", 1, "pass --yes")
	s.run("pair status", 0, "there is no consent", "no pairing yet")
	if out := s.typed(firstReview, ""); !strings.Contains(out, "you did not agree") {
		t.Error(out)
	}
	s.wantCalls(0)
	s.codex.Will(ct.Answers(pt.Review()))
	if out := s.typed(firstReview, "Y"); !strings.Contains(out, "No open findings") {
		t.Error(out)
	}
}

func TestReviewDecideAndContinue(t *testing.T) {
	s := newShop(t)
	s.run("review --continue --yes", 3, "no open pairing")
	escaping := pt.Finding("low", "Title \x1b]0;x\x07", "cart/total.go", 1, "package cart")
	s.codex.Will(ct.Answers(pt.Review(pt.Float(), escaping)))
	id := s.report(firstReview+" --yes", 1).Findings[0].ID
	s.run("review --continue --yes", 1, "No call was made", "Money summed as float", "␛]0;x")
	s.run("review --continue --yes --model other", 2, "gpt-5.5 high")
	s.run("review --continue --yes --include cart", 2, "first call only")
	s.run("pair decide nothing accept", 1, "pair status")
	s.run("pair decide "+id+" maybe", 2, "accept, reject or defer")
	s.run("pair decide "+id+" Reject we round later", 0, "rejected by the script: we round later")
	s.wantCalls(1)

	// Only a low finding is open, which is under the threshold.
	s.Write("cart/more.go", "package cart\n")
	s.codex.Will(ct.Answers(pt.Review(pt.Float())))
	if report := s.report("review --continue --yes", 0); report.SessionReuseCount != 1 || !strings.Contains(s.codex.Prompt(2), "we round later") {
		t.Errorf("the checkpoint gave %+v", report)
	}
	if out := s.typed("pair decide "+id+" accept", ""); !strings.Contains(out, "accepted by the user") {
		t.Error(out)
	}
	s.run("pair decide "+id+" reject", 1, "that stands")

	s.Write("cart/more.go", "package cart // more\n")
	s.codex.Will(ct.Fails("You’ve hit your usage limit"))
	if report := s.report("review --continue --yes", 3); !report.Partial || report.Error.Kind != codex.KindQuota || len(report.Findings) != 2 {
		t.Errorf("the failure gave %+v", report)
	}
}

func TestAReviewThatCannotRunIsNotClean(t *testing.T) {
	s := newShop(t)
	s.run(firstReview+" --yes --staged", 3, "no change in staged work")
	s.run(firstReview+" --yes --base nowhere", 3, "nowhere")
	t.Setenv("PAIRHELM_CODEX", "absent")
	if summary := s.report(firstReview+" --yes", 3); summary.Error.Kind != codex.KindMissing || summary.Outcome != report.NotReviewed {
		t.Errorf("without Codex: %+v", summary)
	}
}

func TestACheckpointWithOnlyWithheldChangesListsThem(t *testing.T) {
	s := newShop(t)
	s.codex.Will(ct.Answers(pt.Review()))
	s.run(firstReview+" --yes", 0)
	s.Write("logo.png", "\x00")
	if report := s.report("review --continue --yes", 0); len(report.Withheld) != 1 {
		t.Errorf("the report claims to cover it: %+v", report)
	}
}

func TestStandingConsentFromTheCommandLine(t *testing.T) {
	s := newShop(t)
	s.run("pair allow --model gpt-5.5 --effort HIGH --include cart --yes", 0, "until you revoke this", "are allowed")
	s.run("pair status", 0, "gpt-5.5 high, with cart", "there is no .codex-pair/context.md")
	s.Write(".codex-pair/context.md", "A shop.\n")
	s.run("pair pause", 0)
	s.run("pair status", 0, "you paused them")
	s.run("pair resume", 0)
	s.run("pair status --json", 0, `"why_not":""`)
	s.run("pair revoke", 0)
	s.run(`call codex_pair '{"action":"checkpoint"}'`, 1, "not allowed")
	s.run("pair alow", 2, "alow")
	s.wantCalls(0)
}

func TestKilledAtAnyPointNothingSavedIsLost(t *testing.T) {
	s := newShop(t)
	for range 14 {
		s.codex.Will("sleep 0.02", ct.Answers(pt.Review(pt.Float())))
	}
	began := time.Now()
	id := s.report(firstReview+" --yes", 1).Findings[0].ID
	random, round := rand.New(rand.NewPCG(1, 2)), time.Since(began)
	for i := range 12 {
		reason := fmt.Sprint("reason-", i)
		s.run("pair decide "+id+" defer "+reason, 0)
		s.Write("cart/more.go", "package cart // "+reason+"\n")
		cmd := s.command("exec pairhelm review --continue --yes")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(round))))
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if out := s.run("pair status", 0, reason); strings.Contains(out, "active") {
			t.Fatalf("a dead review looks alive:\n%s", out)
		}
	}
	s.run("review --continue --yes", 0, "completed")
}

func TestAFullDiskOrAnUnwritableHomeLosesNothing(t *testing.T) {
	s := newShop(t)
	s.codex.Will(ct.Answers(pt.Review(pt.Float())))
	id := s.report(firstReview+" --yes", 1).Findings[0].ID
	journal := filepath.Join(config.ProjectDir(s.Root), "journal.jsonl")
	before, _ := os.ReadFile(journal)
	// The limit leaves room for a part of the line. Shells count it in blocks of 512 or 1024 bytes.
	out, err := s.command(fmt.Sprintf("ulimit -f %d; pairhelm pair decide %s reject %s", len(before)/512+1, id, strings.Repeat("x", 8000))).CombinedOutput()
	if after, _ := os.ReadFile(journal); err == nil || !strings.Contains(string(out), "this was not saved") || !bytes.Equal(before, after) {
		t.Errorf("on a full disk: %v, %.300s", err, out)
	}
	s.run("pair status", 0, "· open")

	t.Setenv("XDG_STATE_HOME", s.Path("cart/total.go"))
	s.run(firstReview+" --yes", 3, "not reviewed", "make the folder writable")
	s.wantCalls(1)
}
