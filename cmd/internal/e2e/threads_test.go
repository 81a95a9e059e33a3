package e2e

import (
	"fmt"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/pair/githubtest"
)

func TestSomeoneElsesPullRequestThroughTheRealGh(t *testing.T) {
	d := bareDesk(t)
	hub := d.asPullRequest()
	for range 2 {
		hub.AddThread(41, githubtest.Thread{Path: "cart/total.go", Line: 14, Resolved: true, Messages: []githubtest.Message{{Author: "cy", Body: "Settled."}}})
	}
	long := githubtest.Thread{Path: "cart/total.go", Line: 5}
	for i := range 3 {
		long.Messages = append(long.Messages, githubtest.Message{Author: "bo", Body: fmt.Sprint("Remark ", i+1)})
	}
	hub.AddThread(41, long)
	d.Repo = hub.Clone()
	t.Setenv("PAIRHELM_CODEX", "no-codex-here")

	d.terminal(100, 20, program, "pair", "--pr", "7").sees("no such pull request")
	term := d.terminal(100, 44, program, "pair", "--pr", "41").sees("Add averages", "For the basket page.", "Remark 3", "1 open thread")
	term.press("T", "c").sees("Reply on GitHub").enter("Agreed.").sees("Your reply is posted")
	term.press("H").sees("The thread is resolved").loses("Remark 3")
	term.press("k", "c").sees("Comment on").enter("Use Cents.").sees("Your comment is saved")
	typeIn(t, d.Repo, "pair post --pr 41 --request-changes --yes", 0)

	thread, review := hub.Threads(41)[2], hub.Reviews(41)[0]
	if !thread.Resolved || thread.Messages[3].Body != "Agreed." || review.Event != "REQUEST_CHANGES" || review.Comments[0].Line != 5 {
		t.Error(thread, codextest.JSON(review))
	}
	if status := d.Git("status", "--porcelain", "--branch"); status != "## main" || len(d.reviewer.Requests()) > 0 {
		t.Errorf("the checkout has changed, or Codex was called: %s", status)
	}
}
