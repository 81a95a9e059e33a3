package pair

import (
	"errors"
	"testing"

	ct "pairhelm/codex/codextest"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/worktree/repotest"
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
	s.Commit().Git("checkout", "-qb", "topic")
	_, err := s.next()
	if !errors.Is(err, ErrNothingNew) {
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

	// Work committed on another branch is out of reach, and the user hears of that.
	s.Git("checkout", "-qb", "topic")
	s.Write("new.go", "mended\n").Commit()
	auto.Gate(t.Context())
	has(t, heard.await(t, ""), "reset after a branch switch")
}
