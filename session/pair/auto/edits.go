package auto

import (
	"context"
	"path/filepath"
	"sync"

	"pairhelm/session/git"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
)

// Edited notes files that the agent changed, and reviews them once edits rest.
func (a *Auto) Edited(paths []string) {
	var inside []string
	for _, path := range paths {
		if name, ok := a.project.Viewer.Checkout.Relative(path); ok {
			inside = append(inside, name)
		}
	}
	if len(inside) == 0 {
		return
	}
	a.requests.edited(inside)
	a.project.Consent.Markers.LookNear(filepath.Dir(inside[0]))
	if m, enabled := a.enabled(); enabled {
		// Without this the findings go to whichever session ran the round.
		_ = a.project.Journal.Append(journal.Record{Edited: &journal.Edited{Session: a.session, Paths: inside}})
		a.schedule(m)
	}
	a.Refresh()
}

// RunStarted remembers the project as the agent found it.
func (a *Auto) RunStarted() {
	if !a.consented() {
		a.run.stop()
		return
	}
	began, err := a.run.start(a.ctx, a.project.Viewer.Checkout)
	if err != nil {
		a.warn(err)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.editsBegan == nil || a.waitingSince.IsZero() && a.running == nil {
		a.editsBegan = &began
	}
}

// RunEnded looks for edits that no tool reported, such as those made through the shell.
func (a *Auto) RunEnded() {
	changes, err := a.run.changes(a.ctx)
	if err != nil {
		// Nobody can tell what was edited, so a review must look for itself.
		a.Resumed()
		return
	}
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = filepath.Join(a.project.Viewer.Checkout.Root, change.Path)
	}
	a.Edited(paths)
}

// runWatcher compares the project with how it was when an agent's run began. Its snapshots
// last only until the next run.
type runWatcher struct {
	mu      sync.Mutex
	repo    *snapshot.Repo // Nil when no run is watched.
	discard func()
	tree    string
}

func (w *runWatcher) start(ctx context.Context, checkout *scope.Checkout) (scope.HeadPosition, error) {
	w.stop()
	repo, discard, err := checkout.Glance(ctx)
	if err != nil {
		return scope.HeadPosition{}, err
	}
	tree, err := repo.Snapshot(ctx)
	if err != nil {
		discard()
		return scope.HeadPosition{}, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.repo = repo
	w.discard = discard
	w.tree = tree
	head, err := repo.History.Head(ctx)
	return scope.HeadPosition{Head: head, Mark: repo.History.Reflog(ctx).Mark()}, err
}

// changes gives what has changed since the run began, or since the last call.
func (w *runWatcher) changes(ctx context.Context) ([]git.Change, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.repo == nil {
		return nil, nil
	}
	now, err := w.repo.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	before := w.tree
	w.tree = now
	return w.repo.Trees.Diff(ctx, before, now)
}

func (w *runWatcher) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.repo != nil {
		w.discard()
		w.repo = nil
	}
}
