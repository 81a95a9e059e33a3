package worktree

import (
	"context"
	"time"
)

// IgnoredOnDisk lists what Unseen gives as AbsentIgnored.
func (r *Repo) IgnoredOnDisk(ctx context.Context) ([]string, error) {
	return r.ignoredBeside(ctx, nil)
}

// Nested lists what Unseen gives as AbsentNested.
func (r *Repo) Nested(ctx context.Context) ([]string, error) {
	s, err := r.survey(ctx)
	if err != nil {
		return nil, err
	}
	return s.nested, nil
}

// Prune retains the trees that were made or kept within the given time.
func (r *Repo) Prune(ctx context.Context, age time.Duration) {
	r.Retain(ctx, append(r.marked(keptMarks, age), r.marked(recentMarks, age)...))
}

// Jump says what moved HEAD between two readings, such as "pull". It is empty when
// nothing did but commits.
func (r *Repo) Jump(ctx context.Context, from, to Head) string {
	if from == to {
		return ""
	}
	if from.Branch != to.Branch {
		return "branch switch"
	}
	moves := r.Reflog(ctx).Since(from.Commit, "")
	if moves.Jump == "" && len(moves.Made) == 0 {
		return "move of HEAD"
	}
	return moves.Jump
}

// BeforeCommits is where the commits start that have been made here since a reading: at
// that reading, or where a later jump landed.
func (r *Repo) BeforeCommits(ctx context.Context, from, to Head) string {
	moves := r.Reflog(ctx).Since(from.Commit, "")
	if moves.Jump == "" && len(moves.Made) > 0 {
		return from.Commit
	}
	commit, _ := r.Below(ctx, to.Commit, moves.Made)
	return commit
}

// Commit resolves a name that the user gave, and gives its first parent too, if any.
func (r *Repo) Commit(ctx context.Context, name string) (commit, parent string, err error) {
	commit, err = r.Resolve(ctx, name)
	if err != nil {
		return "", "", err
	}
	parent, err = r.Parent(ctx, commit)
	return commit, parent, err
}

// MergeBase is the commit at which HEAD left the named branch.
func (r *Repo) MergeBase(ctx context.Context, name string) (string, error) {
	return r.ForkPoint(ctx, name, "HEAD")
}
