package tools

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/patch"
	"pairhelm/session/snapshot"
	"pairhelm/session/storage"
)

const intentVersion = 1

// intent is what a writer saves before it changes files, and removes when its turn ends.
// One that the next writer finds is from a process that was killed before it could report.
type intent struct {
	Started  time.Time  `json:"started"`
	Patch    patch.Goal `json:"patch,omitempty"`    // What code was about to write.
	Snapshot string     `json:"snapshot,omitempty"` // The project before Codex started.
}

func (w workspace) state(name string) string { return filepath.Join(config.ProjectDir(w.root), name) }

// takeTurn waits for the project's other writers, so that each diff is its writer's own.
func (w workspace) takeTurn(ctx context.Context, patience time.Duration) (done func(), err error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	unlock, err := storage.Lock(waiting, w.state("write.lock"), storage.Wait{Notify: func(storage.Holder) {
		w.job.progress("waiting for another task or patch in this project")
	}})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, codex.Errorf(codex.KindTimeout, "another task or patch kept this project busy for %s, so nothing ran; try again when it has ended", patience)
	case errors.Is(err, context.Canceled):
		return nil, codex.Describe(err)
	case err != nil:
		return nil, err
	}
	if err := w.reportKilledWriter(ctx); err != nil {
		unlock()
		return nil, err
	}
	w.forget()
	return func() { w.forget(); unlock() }, nil
}

func (w workspace) intend(next intent) error {
	next.Started = time.Now()
	return storage.UpdateJSON(w.state("intent.json"), intentVersion, &next, func() error { return nil })
}

// snapshots opens the store that belongs to whoever has the turn.
func (w workspace) snapshots(ctx context.Context) (*snapshot.Repo, error) {
	return snapshot.Open(ctx, w.root, w.state("task"))
}

func (w workspace) forget() {
	_ = os.Remove(w.state("intent.json"))
	_ = os.RemoveAll(w.state("task"))
}

// reportKilledWriter only reports: by now the user may have built on what was left.
func (w workspace) reportKilledWriter(ctx context.Context) error {
	var last intent
	if err := storage.ReadJSON(w.state("intent.json"), intentVersion, &last); err != nil {
		return err
	}
	started := last.Started.Local().Format(time.DateTime)
	switch {
	case last.Patch != nil:
		reached, missed, err := last.Patch.Settle(w.root)
		w.job.warn("an earlier patch, begun at %s, was killed before it could report. Files that had its change before this call: %s. Files that did not: %s.",
			started, listed(reached), listed(missed))
		return err
	case last.Snapshot != "":
		var changes []git.Change
		repo, err := w.snapshots(ctx)
		if err == nil {
			changes, err = w.changesSince(ctx, repo, last.Snapshot)
		}
		files := listed(filesOf(changes))
		if err != nil {
			files = "not known, as " + err.Error()
		}
		w.job.warn("an earlier Codex run, begun at %s, was killed before it could report. Files changed between then and this call: %s.", started, files)
	}
	return ctx.Err()
}
