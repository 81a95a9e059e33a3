package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"pairhelm/codex"
	"pairhelm/codex/redact"
	"pairhelm/session/sandbox"
	"pairhelm/session/undo"
)

// takeTurn waits for the project's other writers, so that each diff is its writer's own.
func (w *workspace) takeTurn(ctx context.Context, patience time.Duration) (done func(), err error) {
	w.turn, err = undo.Open(w.root).Take(ctx, undo.Wait{Limit: patience, Notify: func() {
		w.job.progress("waiting for another task or patch in this project")
	}})
	switch {
	case errors.Is(err, undo.ErrBusy):
		return nil, codex.Errorf(codex.KindTimeout, "another task or patch kept this project busy for %s, so nothing ran; try again when it has ended", patience)
	case errors.Is(err, context.Canceled):
		return nil, codex.Describe(err)
	case err != nil:
		return nil, err
	}
	if w.turn.Killed != nil {
		w.job.warn("%s", aboutKilled(w.turn.Killed))
	}
	return w.turn.End, nil
}

func aboutKilled(killed *undo.Killed) string {
	started := killed.Entry.Time.Local().Format(time.DateTime)
	files := listed(killed.Changed)
	if killed.Unknown != nil {
		files = "not known, as " + killed.Unknown.Error()
	}
	text := fmt.Sprintf("an earlier Codex run, begun at %s, was killed before it could report. Files changed between then and this call: %s.", started, files)
	if killed.Entry.Kind != undo.Task {
		text = fmt.Sprintf("an earlier %s, begun at %s, was killed before it could report. Files that had its change before this call: %s. Files that did not: %s.",
			killed.Entry.Kind, started, files, listed(killed.Missed))
	}
	if killed.Entry.ID != 0 && len(killed.Changed) > 0 {
		text += " " + undoHint(killed.Entry.ID)
	}
	return text
}

// undoHint is for a model, which cannot undo but can tell the user how.
func undoHint(id int) string {
	return fmt.Sprintf("The user can take it back with `pairhelm undo %d`.", id)
}

// watch saves an undo point, has run carry out a task that writes, and records what changed.
// What could not be saved is read-only in the task that run is given.
func (w workspace) watch(ctx context.Context, task sandbox.Task, prompt string, o *outcome, run func(sandbox.Task)) error {
	w.job.progress("saving an undo point")
	unconfined := task.Mode == codex.FullAccess
	summary := fmt.Sprintf("%.200s", redact.Text(firstLine(strings.TrimSpace(strings.TrimPrefix(prompt, taskPrompt)))))
	point, err := w.turn.Save(ctx, summary, unconfined)
	if err != nil {
		return err
	}
	for _, path := range point.Unsaved {
		task.ReadOnly = append(task.ReadOnly, filepath.Join(w.root, path))
	}
	switch {
	case len(point.Unsaved) == 0:
	case unconfined:
		o.note("These could not be saved for an undo, and a task with full access can write them: %s.", listed(point.Unsaved))
	default:
		o.note("Kept read-only, since they could not be saved for an undo: %s.", listed(point.Unsaved))
	}
	run(task)

	// A cancelled task has changed files too.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	done, err := point.Finish(ctx)
	if err != nil {
		return err
	}
	return o.recordTask(done)
}

func (o *outcome) recordTask(done undo.Outcome) error {
	diff, err := done.Entry.Diff()
	o.record(done.Entry.Files(), diff)
	o.IgnoredChanged = done.Entry.IgnoredFiles()
	o.UndoID = done.Entry.ID
	if lost := done.Entry.LostFiles(); len(lost) > 0 {
		o.note("An undo cannot restore these, which were not saved: %s.", listed(lost))
	}
	if len(done.Removed) > 0 {
		o.note("These folders are gone, and an undo does not restore them: %s. Install or build them again.", listed(done.Removed))
	}
	if len(done.Unwatched) > 0 {
		o.note("Changes in untracked dependency and build folders are not listed: %s. Add them to .gitignore.", listed(done.Unwatched))
	}
	return err
}

// askGuards puts the paths that a task changed to the host's guards, which could not be asked
// beforehand. If one objects, nothing is rolled back: the user may have edited meanwhile.
func (w workspace) askGuards(ctx context.Context, o *outcome) error {
	ask := w.job.call.AskGuards
	if ask == nil || len(o.FilesChanged) == 0 || ctx.Err() != nil {
		return nil
	}
	warning, err := ask(o.changed())
	if warning != "" {
		w.job.warn("%s", warning)
	}
	if err != nil {
		return fmt.Errorf("the task has changed %s, but %.600s. Nothing was rolled back. %s",
			count(len(o.FilesChanged), "file"), strings.TrimRight(strings.Join(strings.Fields(err.Error()), " "), "."), undoHint(o.UndoID))
	}
	return nil
}
