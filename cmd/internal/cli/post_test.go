package cli

import (
	"regexp"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/githubtest"
	pt "pairhelm/session/pair/pairtest"
)

// postedID is the id under which a review of pull request 41 is told of a posted finding.
func (s shop) postedID(title string) string {
	s.t.Helper()
	s.codex.Will(ct.Answers(pt.Review()))
	s.run(newReview+" --pr 41 --yes", 0, "that your account has posted")
	prompt := s.codex.Prompt(s.codex.Calls())
	match := regexp.MustCompile(`- id (\w+), .*` + title).FindStringSubmatch(prompt)
	if match == nil {
		s.t.Fatalf("%q is not in: %s", title, prompt)
	}
	return match[1]
}

func TestOnlyOurOwnAccountsMarksCount(t *testing.T) {
	s := newShop(t)
	hub := s.withPullRequest()
	s.findingIDs(newReview+" --pr 41", 1, pt.Float())
	hub.SignIn("mallory")
	s.run("pair post --open --yes", 0, "Posted")

	hub.SignIn("github-actions[bot]")
	job := shop{Repo: hub.Clone(), t: t, codex: s.codex}
	job.findingIDs(newReview+" --pr 41", 1, pt.Float())
	if prompt := s.codex.Prompt(2); strings.Contains(prompt, "Money summed") {
		t.Errorf("the reviewer was told another account's text: %s", prompt)
	}
	job.run("pair post --open --yes", 0, "Posted")
	job.run("pair post --open --yes", 0, "already has")
}

func TestAnotherFindingOnAPostedLineIsPosted(t *testing.T) {
	s := newShop(t)
	hub := s.withPullRequest()
	s.findingIDs(newReview+" --pr 41", 1, pt.Float())
	s.run("pair post --open --yes", 0, "Posted")
	for _, title := range []string{"Sum can be NaN", "Sum is shadowed"} {
		job := shop{Repo: hub.Clone(), t: t, codex: s.codex}
		job.findingIDs(newReview+" --pr 41", 1, pt.Finding("medium", title, "cart/total.go", 5, "var sum float64"))
		job.run("pair post --open --yes", 0, "Posted", title)
	}
}

func TestAPullRequestThatIsOverMustBeNamed(t *testing.T) {
	s := newShop(t)
	hub := s.withPullRequest()
	s.run("pair comment cart/total.go:5 Why a float?", 0)
	for _, state := range []string{"MERGED", "CLOSED"} {
		hub.SetState(41, state)
		s.run("pair post --yes", 1, "is "+strings.ToLower(state), "--pr 41")
	}
	s.run("pair post --yes --pr 41", 0, "Posted")
}

func TestVerdictsAndTheReviewsOwnText(t *testing.T) {
	s := newShop(t)
	hub := s.withPullRequest()
	s.run("pair post --approve --request-changes", 2, "disagree")
	s.run("pair post --request-changes --yes", 1, "--body")
	s.run("pair post --approve", 1, "pass --yes")
	s.run("pair post --body 'A first look.' --yes", 0, "neither approves", "Posted")
	s.run("pair post --body 'A first look.' --yes", 0, "already has")
	s.run("pair comment cart/total.go:5 Why a float?", 0)
	s.run("pair post --request-changes --body 'See below.' --yes", 0, "your request for changes", "Posted")
	s.run("pair post --approve --yes", 0, "your approval", "Posted")
	s.run("pair post --approve --yes", 0, "already has")

	var got []string
	for _, review := range hub.Reviews(41) {
		first, _, _ := strings.Cut(review.Body, "\n")
		got = append(got, review.Event+" "+first+strings.Repeat("+", len(review.Comments)))
	}
	if got := strings.Join(got, ", "); got != "COMMENT A first look., REQUEST_CHANGES See below.+, APPROVE " {
		t.Error(got)
	}

	hub.SignIn(githubtest.Author)
	s.run("pair post --approve --yes", 1, "your own pull request")
}

func TestFindingsOnOtherWorkStayOffSomeoneElsesPullRequest(t *testing.T) {
	s := newShop(t)
	hub := s.withPullRequest()
	mine := shop{Repo: hub.Clone().Write("mine.go", "package mine\n"), t: t, codex: s.codex}
	id := mine.findingIDs(newReview, 1, pt.Finding("high", "My own fault", "mine.go", 1, "package mine"))[0]
	mine.run("pair decide "+id+" accept", 0)
	mine.run("pair post --pr 41 --approve --yes", 0, "Left out   "+id, "Posted")
	if review := hub.Reviews(41)[0]; review.Body != "" || review.CommitID != s.Git("rev-parse", "topic") {
		t.Errorf("%+v", review)
	}
}

func TestCommentsOnRangesFilesAndEqualLines(t *testing.T) {
	s := newShop(t)
	s.Write("twice.go", "package a\nreturn nil\nfunc b()\nreturn nil\n")
	hub := s.withPullRequest()
	s.run("pair comment twice.go:4 The second", 0)
	s.run("pair comment twice.go:1-3 A range", 0)
	s.run("pair comment twice.go The file", 0)
	s.run("pair comment .gitignore Not in the diff", 0)
	s.Write("twice.go", "// 1\n// 2\npackage a\nreturn nil\nfunc b()\nreturn nil\n").Commit()
	hub.Push(41, "topic")
	s.run("pair post --yes", 0, "on twice.go:6 ────\nThe second", "on twice.go:3-5 ────\nA range", "on the file twice.go ────\nThe file", "`.gitignore`\n\nNot in the diff")
	s.run("pair post --yes", 0, "already has")
	if threads := hub.Threads(41); len(threads) != 3 || threads[2].Line != 0 || len(hub.Reviews(41)) != 1 {
		t.Errorf("%+v", threads)
	}
}

func TestAMissedFileIsAResultOfItsOwnInSARIF(t *testing.T) {
	s := newShop(t)
	s.Write("long.js", "var a = '"+strings.Repeat("x ", 30_000)+"'\n")
	s.codex.Will(ct.Answers(pt.Review(pt.Float())))
	s.run(newReview+" --yes --format sarif", 1, `"executionSuccessful":true`, "Money summed", `"ruleId":"codex/not-reviewed"`, `"uri":"long.js"`)
}
