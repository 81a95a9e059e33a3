package pair

import (
	"context"
	"time"
)

const (
	watchInterval = 500 * time.Millisecond
	// Without a marker to set it, this is how long edits must rest.
	watchRest = 5 * time.Second
)

// Settled waits until the work in scope differs from the tree seen and has stopped
// changing, then gives the new tree. It compares snapshots, not file events, so it sees
// just what a review would, on any file system.
func (p *Project) Settled(ctx context.Context, scope Scope, seen string) (string, error) {
	marker, err := p.Marker()
	if err != nil {
		return "", err
	}
	if marker.Path == "" {
		marker.debounce = watchRest
	}
	repo, err := p.worktree(ctx)
	if err != nil {
		return "", err
	}
	var first, latest time.Time
	for last := seen; ; {
		began := time.Now()
		tree, err := scope.after(ctx, repo)
		switch {
		case err != nil:
			return "", err
		case tree == seen:
			first = time.Time{}
		case first.IsZero():
			first, latest = began, began
		case tree != last:
			latest = began
		}
		if !first.IsZero() && (began.Sub(latest) >= marker.debounce || began.Sub(first) >= marker.debounceMax) {
			return tree, nil
		}
		last = tree
		// A large project is looked at less often, so that watching takes a tenth of a core.
		select {
		case <-time.After(max(watchInterval, 9*time.Since(began))):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
