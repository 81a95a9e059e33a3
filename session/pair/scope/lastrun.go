package scope

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"pairhelm/session/git"
	"pairhelm/session/snapshot"
)

const lastRunPin = "last-run"

// ErrNoRun means that the scope LastRun has nothing to show.
var ErrNoRun = errors.New("no run of Pi's has changed anything here yet; one is kept in a git repository, for 30 days")

// lastRun gives the trees before and after the agent's latest run that changed anything.
func lastRun(repo *snapshot.Repo) (before, after string, err error) {
	trees := repo.Store.Pinned(lastRunPin)
	if len(trees) != 2 {
		return "", "", ErrNoRun
	}
	return trees[0], trees[1], nil
}

// HasLastRun reports whether the scope LastRun has anything to show.
func (c *Checkout) HasLastRun(ctx context.Context) bool {
	repo, err := c.Repo(ctx)
	if err == nil {
		_, _, err = lastRun(repo)
	}
	return err == nil
}

// Run watches the agent of this process, from its first tool that can write until it is done.
// It is safe for parallel use.
type Run struct {
	checkout *Checkout
	failed   atomic.Bool

	mu   sync.Mutex
	repo *snapshot.Repo // Nil between runs.
	// The project when the run began, and at the last look.
	began, latest string
}

func runningPin() string { return fmt.Sprint("run-", os.Getpid()) }

// Start remembers the project as the agent finds it.
func (r *Run) Start(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.repo = nil
	repo, err := r.checkout.Repo(ctx)
	if err != nil {
		return err
	}
	tree, err := repo.Snapshot(ctx)
	if err != nil {
		return err
	}
	r.repo = repo
	r.began = tree
	r.latest = tree
	return repo.Store.Pin(runningPin(), tree)
}

// StartInGit is Start for when only the scope LastRun needs it. The user has not asked for
// that, so a failure is not theirs to hear of, and is not repeated.
func (r *Run) StartInGit(ctx context.Context) {
	if git.IsTop(r.checkout.Root) && !r.failed.Load() {
		r.failed.Store(r.Start(ctx) != nil)
	}
}

// Changes gives what has changed since the run began, or since the last call.
func (r *Run) Changes(ctx context.Context) ([]git.Change, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.repo == nil {
		return nil, nil
	}
	now, err := r.repo.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	before := r.latest
	r.latest = now
	if err := r.repo.Store.Pin(runningPin(), r.began, now); err != nil {
		return nil, err
	}
	return r.repo.Trees.Changes(ctx, before, now)
}

// Before reads files as they were when the run began.
func (r *Run) Before(ctx context.Context, paths []string) (map[string]string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.repo == nil {
		return nil, nil
	}
	return r.repo.Trees.Read(ctx, r.began, paths)
}

// End makes the run the last one, if it has changed anything in a git repository.
func (r *Run) End(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	repo := r.repo
	if repo == nil {
		return nil
	}
	r.repo = nil
	defer func() { _ = repo.Store.Pin(runningPin()) }()
	if !repo.History.Exists {
		return nil
	}
	now, err := repo.Snapshot(ctx)
	if err != nil || now == r.began {
		return err
	}
	return repo.Store.Pin(lastRunPin, r.began, now)
}
