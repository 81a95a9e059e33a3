package scope

import (
	"context"
	"slices"
)

// start is the commit that the work started from, if the scope names one.
func (r *resolver) start(ctx context.Context) (commit string, named bool, err error) {
	commit, named, err = r.scope.start(ctx, r.repo)
	if err == nil && (r.scope.Kind == Branch || r.scope.Kind == BranchCommits) {
		commit = r.latestFork(ctx, commit)
	}
	return commit, named, err
}

// latestFork moves on from the fork point of a local base branch that lags behind its
// remote, since the commits in between are other people's.
func (r *resolver) latestFork(ctx context.Context, fork string) string {
	history := r.repo.History
	for _, remote := range history.RemoteCopies(ctx, r.scope.Ref) {
		later, err := history.ForkPoint(ctx, remote, "HEAD")
		if err != nil || later == fork || !history.IsAncestor(ctx, fork, later) {
			continue
		}
		isOursPushed := later == r.span.Head.Commit && slices.Contains(r.reflog.Since("", "").Made, later)
		if !isOursPushed {
			fork = later
			r.span.Base = remote
		}
	}
	return fork
}
