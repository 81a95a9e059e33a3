package scope

import (
	"fmt"
	"testing"

	"pairhelm/session/git"
)

func TestWhereEachScopeEnds(t *testing.T) {
	for _, c := range []struct {
		scope                             Scope
		words                             string
		inCheckout, inCommit, followsHead bool
	}{
		{Scope{}, "uncommitted work", true, false, true},
		{Scope{Kind: Staged}, "staged work", false, false, true},
		{Scope{Kind: BranchCommits, Ref: "main"}, "this branch against main", false, true, true},
		{Scope{Kind: Branch, Ref: "main"}, "this branch since main, with uncommitted work", true, false, true},
		{OfCommits("abc"), "commit abc", false, true, false},
		{OfCommits("a..b"), "commits a..b", false, true, false},
		{Scope{Kind: PullRequest, PR: 4}, "pull request #4", false, true, false},
		{Scope{Kind: PullRequest, PR: 4, Widened: true}, "pull request #4, with later commits and uncommitted work", true, false, true},
	} {
		got := fmt.Sprintln(c.scope, c.scope.EndsInCheckout(), c.scope.EndsInCommit(), c.scope.FollowsHead())
		if want := fmt.Sprintln(c.words, c.inCheckout, c.inCommit, c.followsHead); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARangeIsReadAsGitLogReadsIt(t *testing.T) {
	for typed, want := range map[string]string{"a..b": "a b", "a...b": "a b", "a..": "a HEAD", "..b": "HEAD b"} {
		from, to := OfCommits(typed).ends()
		isRange := OfCommits(typed).Kind == Range
		if got := from + " " + to; got != want || !isRange {
			t.Errorf("%s is %q", typed, got)
		}
	}
}

func TestPathsNarrowByWholeNamesAndFollowARenameOut(t *testing.T) {
	changes := []git.Change{{Path: "api/a.go"}, {Path: "apiary/b.go"}, {Path: "lib/c.go", OldPath: "api/c.go"}}
	kept := Narrow(changes, []string{"api"})
	if len(kept) != 2 || kept[0].Path != "api/a.go" || kept[1].Path != "lib/c.go" {
		t.Errorf("kept %+v", kept)
	}
}
