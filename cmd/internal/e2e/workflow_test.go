package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"pairhelm/codex/codextest"
	"pairhelm/session/pair/pairtest"
)

// workflowStep gives the script of a step in the manual's workflow.
func workflowStep(d *desk, name string) string {
	page, err := os.ReadFile("../../../docs/github.md")
	d.check(err)
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ Name, Run string }
		}
	}
	d.check(yaml.Unmarshal(regexp.MustCompile("(?s)```yaml\n(on: .*?)```").FindSubmatch(page)[1], &workflow))
	for _, step := range workflow.Jobs["review"].Steps {
		if step.Name == name {
			return step.Run
		}
	}
	d.t.Fatalf("the workflow has no step %q", name)
	return ""
}

func TestTheManualsWorkflowReviewsAPrivateRepository(t *testing.T) {
	d := bareDesk(t)
	hub := d.asPullRequest()
	hub.SignIn("github-actions[bot]")
	t.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("PR", "41")
	job := func() (sarif string) {
		base := hub.Clone()
		hub.MakePrivate(base)
		cmd := exec.Command("bash", "-e", "-c", workflowStep(d, "Review and post"))
		cmd.Dir = base.Root
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 {
			t.Fatalf("exit %d: %s", cmd.ProcessState.ExitCode(), out)
		}
		log, err := os.ReadFile(filepath.Join(base.Root, "..", "review.sarif"))
		d.check(err)
		return string(log)
	}

	d.reviewer.Will(finds(pairtest.Float()))
	contains(t, job(), `"executionSuccessful":true`, floatTitle)

	// A job that finds nothing shows what its reviewer is told, and the next names the repeat.
	d.reviewer.Will(finds())
	typeIn(t, hub.Clone(), reviewWithSol+" --pr 41 --yes", 0)
	told := regexp.MustCompile(`- id (\w+), high, .{0,30}` + floatTitle).FindStringSubmatch(d.reviewer.Last())
	if told == nil {
		t.Fatal("the reviewer is not told what was posted")
	}
	reworded := pairtest.Finding("high", "Floats lose cents", "cart/total.go", 5, "var sum float64")
	reworded["repeats"] = told[1]
	d.reviewer.Will(finds(reworded, pairtest.Finding("medium", "Sum can be NaN", "cart/total.go", 5, "var sum float64")))
	contains(t, job(), "Floats lose cents", "Sum can be NaN")

	reviews := hub.Reviews(41)
	if len(reviews) != 2 || len(reviews[1].Comments) != 1 || !strings.Contains(reviews[1].Comments[0].Body, "Sum can be NaN") {
		t.Error(codextest.JSON(reviews))
	}
}

func TestAnApprovalWithCommentsThroughTheRealGh(t *testing.T) {
	d := bareDesk(t)
	hub := d.asPullRequest()
	typeIn(t, d.Repo, "pair comment cart/total.go:5-7 Why a float?", 0)
	typeIn(t, d.Repo, "pair comment cart/total.go Split this file", 0)
	if got := pairhelm(t, d.Root, "pair", "post", "--pr", "41", "--approve", "--body", "Looks right to me.", "--yes"); got.code != 0 {
		t.Fatalf("%+v", got)
	}
	review, threads := hub.Reviews(41)[0], hub.Threads(41)
	if review.Event != "APPROVE" || !strings.HasPrefix(review.Body, "Looks right to me.") || len(threads) != 2 || threads[0].StartLine != 5 || threads[1].Line != 0 {
		t.Error(codextest.JSON(review), threads)
	}
}
