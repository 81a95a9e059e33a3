package paircmd

import (
	"github.com/spf13/cobra"

	"pairhelm/session/pair/scope"
)

// scopeFlags choose the work to review. At most one of them is given.
type scopeFlags struct {
	staged              bool
	base, since, commit string
	pr                  pullRequestNumber
}

func (f *scopeFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.staged, "staged", false, "review the staged work")
	flags.StringVar(&f.base, "base", "", "review this branch's commits since it left `REF`")
	flags.StringVar(&f.since, "since", "", "review this branch since it left `REF`, with uncommitted work")
	flags.StringVar(&f.commit, "commit", "", "review the one commit `SHA`, or the range A..B")
	flags.Var(&f.pr, "pr", "review pull request `N`, through gh, with no checkout")
}

func (f *scopeFlags) chosen() scope.Scope {
	switch {
	case f.staged:
		return scope.Scope{Kind: scope.Staged}
	case f.base != "":
		return scope.Scope{Kind: scope.BranchCommits, Ref: f.base}
	case f.since != "":
		return scope.Scope{Kind: scope.Branch, Ref: f.since}
	case f.commit != "":
		return scope.OfCommits(f.commit)
	case f.pr != 0:
		return scope.Scope{Kind: scope.PullRequest, PR: int(f.pr)}
	}
	return scope.Scope{}
}
