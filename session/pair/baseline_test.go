package pair

import (
	"errors"
	"fmt"
	"os"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/session/pair/finding"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/view"
)

func TestWhatKeepsTheBaseline(t *testing.T) {
	for name, move := range map[string]func(scene){
		"commit": func(s scene) { s.Commit() },
		"amend":  func(s scene) { s.Git("add", "--all"); s.Git("commit", "--amend", "-m", "Again") },
		"stash": func(s scene) {
			s.Commit().Write("cart/total.go", "later\n").Git("stash")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.start(terms())
			s.Write("new.go", "package news\n")
			move(s)
			has(t, s.round(), "+package news", "!float64", "!reset")
		})
	}
}

func TestAFailedChangeIsSentAgainAfterACommit(t *testing.T) {
	for name, repo := range map[string]*repotest.Repo{"a later commit": pt.Shop(t), "the first": repotest.New(t).Write("cart/total.go", pt.Total)} {
		t.Run(name, func(t *testing.T) {
			s := scene{t, repo, ct.NewFake(t), Open(repo.Root)}
			s.fake.Will("exit 1")
			_, _ = s.project.Start(t.Context(), s.plan(), Trigger{})
			s.Commit()
			has(t, s.round(), "independent code reviewer", "var sum float64")
		})
	}
}

func TestAResetWithNothingToSendStillGivesABaseline(t *testing.T) {
	s := newScene(t)
	s.start(terms())
	s.Commit()
	if _, err := s.next(); !errors.Is(err, plan.ErrNothingNew) {
		t.Fatal(err)
	}
	s.Git("checkout", "-qb", "topic", "HEAD~")
	_, err := s.next()
	if !errors.Is(err, plan.ErrNothingNew) {
		t.Fatal(err)
	}
	has(t, err.Error(), "reset after a branch switch")
	s.Write("new.go", "package news\n").Commit()
	has(t, s.round(), "+package news", "!float64")
}

func TestAnAgentThatCommitsItsFirstEditsIsReviewed(t *testing.T) {
	s := allowedScene(t, "blockOn: HIGH")
	s.Commit()
	auto, heard := s.auto("a", "")
	auto.RunStarted()
	s.Write("new.go", "faulty\n").Commit()
	s.fake.Will(ct.Answers(pt.Review(pt.Finding("high", "A fault", "new.go", 1, "faulty"))))
	has(t, auto.Gate(t.Context()), "A fault")

	// So is one that first moves to a branch, whose earlier commits are not its own.
	s.Git("checkout", "-qb", "topic")
	s.Write("theirs.go", "package theirs\n").Commit().Git("checkout", "-q", "main")
	auto.Prompted()
	auto.RunStarted()
	s.Git("checkout", "-q", "topic")
	s.Write("new.go", "mended\n").Commit()
	s.fake.Will(ct.Answers(pt.Review()))
	auto.Gate(t.Context())
	has(t, s.fake.Prompt(2), "reset after a branch switch", "+mended", "!package theirs")

	s.Git("checkout", "-q", "main")
	auto.Gate(t.Context())
	has(t, heard.await(t, ""), "nothing to review", "reset after a branch switch")
}

func TestStagedFindingsOutliveARefusedCommit(t *testing.T) {
	s := newScene(t)
	s.Git("add", "--all")
	s.start(s.hookTerms(), pt.Float())
	s.Git("reset", "--quiet")
	pairing := s.current()
	if work := must(s.project.Viewer.Work(t.Context(), pairing, view.Work{})); pairing.Findings[0].Evidence != finding.Verified || len(work.Changes) != 1 {
		t.Errorf("the finding is %s, beside %d changes", pairing.Findings[0].Evidence, len(work.Changes))
	}
}

func TestTheReportSaysWhatLeftAndWhatWasNotSeen(t *testing.T) {
	s := newScene(t)
	s.Write("inner/a.go", "package inner\n").Git("init", "--quiet", "inner")
	s.fake.Will(ct.Fails("Quota exceeded"))
	_, _ = s.project.Start(t.Context(), s.plan(), Trigger{})
	has(t, report.Of(s.current()).Markdown(), "Files sent: cart/total.go", "Exempt: inner/ (another git repository)")

	_, err := Open(os.Getenv("HOME")).Plan(t.Context(), terms())
	has(t, fmt.Sprint(err), "is not a project")
}
