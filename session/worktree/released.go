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
