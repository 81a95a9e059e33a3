package pair

import (
	"fmt"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/pair/finding"
	pt "pairhelm/session/pair/pairtest"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
)

func TestWideningTakesInWhatLiesOutside(t *testing.T) {
	for name, scope := range map[string]scope.Scope{"a branch": {Kind: scope.BranchCommits, Ref: "main"}, "a commit": scope.OfCommits("reviewed"), "a range": scope.OfCommits("main..reviewed")} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.Git("checkout", "-qb", "topic")
			s.Commit().Git("tag", "reviewed")
			chosen := terms()
			chosen.Scope = scope
			s.start(chosen)
			s.Write("fix.go", "package fix\n")
			has(t, s.checkpoint(plan.Next{})+fmt.Sprint(s.current().Remarks), "!package fix", "fix.go lie outside", "--widen")
			if !must(s.project.Unreviewed(t.Context(), s.current())) {
				t.Error("the fix is not noticed")
			}
			has(t, s.checkpoint(plan.Next{Widen: true}), "+package fix", "!float64")
			s.Write("later.go", "package later\n").Commit()
			has(t, s.checkpoint(plan.Next{})+report.Of(s.current()).Scope, "+package later", "with later commits")
		})
	}
}

func TestPathsNarrowAScopeAndHideNoMoveIntoIt(t *testing.T) {
	s := newScene(t)
	s.Write("api/order.go", lines("order", 30), "carton.go", "package carton\n")
	chosen := terms()
	chosen.Paths = []string{must(s.project.PathFromRoot(s.Path("cart/")))}
	has(t, s.run(must(s.project.Plan(t.Context(), chosen)))+s.verdict(), "float64", "!order", "!carton", "clean, 11 of 11")
	s.Git("add", "--all")
	s.Git("mv", "api/order.go", "cart/order.go")
	has(t, s.checkpoint(plan.Next{}), "+order has its line number 1\n")
}

func TestACleanTreeOffersTheBranch(t *testing.T) {
	s := newScene(t)
	s.Git("checkout", "-qb", "topic")
	dirty := s.project.DefaultScope(t.Context())
	must(0, s.project.Markers.Create())
	s.Git("commit", "-qam", "Add averages")
	if clean := s.project.DefaultScope(t.Context()); dirty != (scope.Scope{}) || clean != (scope.Scope{Kind: scope.Branch, Ref: "main"}) {
		t.Errorf("got %s, and then %s", dirty, clean)
	}
}

func TestAFixCountsUntilTheReviewerConfirmsIt(t *testing.T) {
	s := newScene(t)
	f := s.start(terms(), pt.Float()).Findings[0]
	s.decide(f, finding.Fixed, finding.User)
	if !report.Of(s.current()).Blocks(finding.High) {
		t.Error("an unconfirmed fix does not count")
	}
	still := pt.Finding("high", "Still a float", "cart/total.go", 5, "var sum float64")
	still["repeats"] = f.ID
	s.fake.Will(ct.Answers(pt.Review(still)))
	has(t, must(s.next()).Findings[0].Line(), f.ID, "· open")
	has(t, s.fake.Prompt(2), f.ID, "fixed by the user")

	s.Write("cart/total.go", strings.Replace(pt.Total, "var sum float64", "var sum Cents", 1))
	s.decide(f, finding.Fixed, finding.User)
	confirmed := pt.Review()
	confirmed["resolved"] = []string{f.ID}
	s.fake.Will(ct.Answers(confirmed))
	must(s.next())
	has(t, s.verdict(), "clean")
	s.decide(f, finding.Undecided, finding.User)
	has(t, s.verdict(), "findings")
}

func TestACommentFollowsItsCodeAndNeverCounts(t *testing.T) {
	s := newScene(t)
	comment := must(s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "cart/total.go", Line: 5, Text: "Name this"}))
	gone := must(s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "cart/total.go", Line: 9, OldSide: true, Text: "Why did this go?"}))
	_, err := s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: "cart/total.go", Line: 99, Text: "x"})
	has(t, fmt.Sprint(err), "has 15 lines")

	s.Write("cart/total.go", "\n\n"+pt.Total)
	must(0, s.project.Viewer.EditComment(comment.ID, "Name this better"))
	report := must(s.project.Pairings.Report(t.Context(), s.start(terms())))
	has(t, finding.Instruction(report.Comments), "wrote these comments", "Name this better", "cart/total.go:7 ", "· removed", "!accepted")
	has(t, s.fake.Prompt(1)+s.verdict(), "!Name this", "clean")
	must(0, s.project.Viewer.DeleteComment(gone.ID))
	if left := must(s.project.Viewer.Comments(t.Context(), nil)); len(left) != 1 || left[0].Counts(finding.Low) {
		t.Errorf("got %+v", left)
	}
}

func TestAFileIsViewedUntilItChanges(t *testing.T) {
	s := newScene(t)
	s.Write("new.go", "package news\n")
	work := must(s.project.Viewer.Work(t.Context(), nil, view.Work{}))
	for _, path := range []string{"new.go", "cart/total.go"} {
		must(0, s.project.Viewer.MarkViewed(work, path, true))
	}
	s.Write("new.go", "package newer\n")
	has(t, fmt.Sprint(must(s.project.Viewer.Work(t.Context(), nil, work)).Viewed), "map[cart/total.go:true]")
}

func TestAnEarlierPairingIsListedAndFound(t *testing.T) {
	s := newScene(t)
	first := s.start(terms(), pt.Float())
	s.Commit().Write("other.go", "package other\n")
	s.start(terms())
	listed := must(s.project.Pairings.List(t.Context()))
	if len(listed) != 2 || listed[0].Outcome != "clean" || listed[1].ID != first.ID || listed[1].OpenHigh != 1 {
		t.Errorf("got %+v", listed)
	}
	pairing, f, err := s.project.Pairings.Find(t.Context(), first.Findings[0].ID)
	if err != nil || pairing.ID != first.ID || f.Title != "Money summed as float" {
		t.Errorf("got %v, %v", f, err)
	}
}
