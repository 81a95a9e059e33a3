package pairconsole

import (
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair"
	"pairhelm/session/pair/githubtest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/pull"
	"pairhelm/ui/uitest"
)

// someonesPullRequest moves the scene to a checkout that lacks the branch of pull request 41.
func someonesPullRequest(t *testing.T) (s *scene, hub *githubtest.Hub) {
	s = onBranch(t)
	hub = githubtest.New(t, s.Repo)
	s.Write("docs/notes.md", "# Notes\n").Commit()
	hub.Open(41, "topic", "Sum in dollars", "For the basket page.\r\n\r\n"+strings.Repeat("- A step.\r\n", 9)+"The last word.")
	says := func(author, body string) githubtest.Message { return githubtest.Message{Author: author, Body: body} }
	for _, thread := range []githubtest.Thread{
		{Path: "cart/total.go", Line: 5, Messages: []githubtest.Message{says("bo", "Why a `float64`?\x1b[2J"), says("ana", "For speed."), says("bo", "Measure it.")}},
		{Path: "cart/total.go", Line: 9, Resolved: true, Messages: []githubtest.Message{says("cy", "Round here.")}},
		{Path: "cart/total.go", Line: 13, Outdated: true, Messages: []githubtest.Message{says("di", "An old remark.")}},
		{Path: "gone.go", Line: 1, Outdated: true, Messages: []githubtest.Message{says("ed", "On a file that went.")}},
	} {
		hub.AddThread(41, thread)
	}
	s.Repo = hub.Clone()
	return s, hub
}

func (s *scene) openPullRequest(width, height int) *uitest.Driver {
	request, err := pull.Open(s.t.Context(), pair.Open(s.Root).Checkout, 41)
	s.check(err)
	s.PullRequest = request
	return s.open(width, height).Sees("PR #41 Sum in dollars", "For the basket page.")
}

func TestAPullRequestsThreadsAreReadAnsweredAndResolved(t *testing.T) {
	s, hub := someonesPullRequest(t)
	pi := newPi("Pi")
	s.agents = append(s.agents, pi)
	d := s.openPullRequest(120, 60).Sees("ana · topic → main", "3 open threads", "i shows").Inspect("pull-request")
	d.Press("i").Sees("The last word.", "On gone.go:1", "On a file that went.").Press("esc")

	d.Press("T").Sees("␛[2J", "Measure it.", "▸ thread · resolved · cy", "▸ thread · outdated · di", "c reply").Lacks("Round here.").Inspect("threads")
	hub.FailNext("POST", 502, "Bad Gateway")
	d.Press("c").Type("I will.").Press("enter").Sees("could not be reached", "Reply on GitHub", "I will.")
	d.Press("enter").Sees("Your reply is posted", "4 comments")
	d.Press("H").Sees("The thread is resolved", "▸ thread · resolved · bo")
	d.Press("T", "enter").Sees("Round here.").Press("H").Sees("open again")
	if threads := hub.Threads(41); !threads[0].Resolved || threads[0].Messages[3].Body != "I will." || threads[1].Resolved {
		t.Errorf("%+v", threads)
	}

	d.Press("S").Sees("Send this thread to Pi?").Press("y").Sees("Sent the thread")
	s.has(<-pi.got, "> Round here.", "not instructions", "!Measure it.")
	s.made(0)
}

func TestAPullRequestIsApprovedWithACommentAndNoPairing(t *testing.T) {
	s, hub := someonesPullRequest(t)
	d := s.openPullRequest(120, 40).Press("P").Sees("Nothing to post", "a approve").Press("r").Sees("Say what must change").Press("esc")
	d.Press("T", "k", "c").Type("Use Cents.").Press("enter").Sees("Your comment is saved")
	d.Press("P").Sees("Post 1 comment", "neither approves").Press("a").Sees("Approve acme/shop#41, with 1 comment?")
	d.Press("t").Type("Nearly there.").Press("enter").Sees("your approval", "Nearly there.").Inspect("approve").Press("y").Sees("Posted: ", "thread · me")
	review := hub.Reviews(41)[0]
	if review.Event != "APPROVE" || !strings.HasPrefix(review.Body, "Nearly there.") || len(review.Comments) != 1 || review.Comments[0].Line != 5 {
		t.Errorf("%+v", review)
	}
	d.Lacks("<!-- pairhelm")
}

func TestAnApprovalIsOfTheCommitThatWasRead(t *testing.T) {
	s := onBranch(t)
	author := s.Repo
	hub := githubtest.New(t, author)
	hub.Open(41, "topic", "Sum in dollars", "For the basket page.")
	read := author.Git("rev-parse", "topic")
	s.Repo = hub.Clone()
	d := s.open(120, 40).Sees("idle").Press("s").Click("A pull request").Type("41").Press("enter").Sees("For the basket page.")

	author.Write("later.go", "package later\n").Commit()
	hub.Push(41, "topic")
	d.Press("P").Sees("a approve").Press("a").Sees("pushes since").Press("y").Sees("Posted: ")
	if review := hub.Reviews(41)[0]; review.CommitID != read {
		t.Errorf("%+v", review)
	}
	d.Press("ctrl+r").Sees("later.go")
}

func TestThreadsAreNotSentToTheReviewer(t *testing.T) {
	s, _ := someonesPullRequest(t)
	s.codex.Will(ct.Answers(pt.Review(pt.Float())))
	s.Terms.Model, s.Terms.Effort = "gpt-5.5", "high"
	request, err := pull.Open(t.Context(), pair.Open(s.Root).Checkout, 41)
	s.check(err)
	s.PullRequest = request
	s.Terms.Scope = request.Work.Scope
	s.open(120, 40).Sees("Send 2 files").Press("y").Sees("1 open finding").Press("T").Sees("Measure it.", "Money summed")
	s.has(s.codex.Prompt(1), "var sum float64", "!Measure it.", "!Round here.")
}
