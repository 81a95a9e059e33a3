package undo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pairhelm/codex/redact"
	"pairhelm/session/patch"
	"pairhelm/session/storage"
)

// ErrBusy means that another writer kept its turn for too long.
var ErrBusy = errors.New("a task or a patch is at work in this project, so nothing was changed; try again when it has ended")

// Wait says how to wait for the other writers.
type Wait struct {
	Limit  time.Duration // The zero value is a few seconds, for a person who is watching.
	Notify func()        // If set, it is called when there is someone to wait for.
}

// Turn is the right to change a project's files. It keeps each entry its writer's own.
type Turn struct {
	// Killed is the writer before, if that never finished.
	Killed *Killed

	history History
	unlock  func()
}

// Killed is a writer that was killed before it could report.
type Killed struct {
	Entry   Entry    // Its ID is 0 if there is nothing to undo.
	Changed []string // The files that have its change.
	Missed  []string // The files that a patch did not get to.
	Unknown error    // Why Changed could not be worked out, if so.
}

// Take waits for the project's other writers. The caller must End the turn.
func (h History) Take(ctx context.Context, wait Wait) (*Turn, error) {
	waiting, cancel := context.WithTimeout(ctx, cmp.Or(wait.Limit, 10*time.Second))
	defer cancel()
	unlock, err := storage.Lock(waiting, filepath.Join(h.state, "write.lock"), storage.Wait{Notify: func(storage.Holder) {
		if wait.Notify != nil {
			wait.Notify()
		}
	}})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrBusy
	}
	if err != nil {
		return nil, err
	}
	turn := &Turn{history: h, unlock: unlock}
	if err := turn.settle(ctx); err != nil {
		unlock()
		return nil, err
	}
	return turn, nil
}

// End lets the next writer in.
func (t *Turn) End() { t.unlock() }

// settle completes the entry of a killed writer. It takes nothing back, since the user may
// have built on what was left.
func (t *Turn) settle(ctx context.Context) (err error) {
	h := t.history
	t.Killed, err = h.readIntent(ctx)
	if err := cmp.Or(err, h.importFixes()); err != nil {
		return err
	}
	ids := h.ids()
	if len(ids) == 0 {
		return nil
	}
	last, err := h.entry(ids[0])
	switch {
	case err != nil:
		// A record that cannot be read is for an undo to report. It must not stop new work.
		return nil //nolint:nilerr // See above.
	case last.Kind == "":
		return last.discard()
	case !last.Running:
		return nil
	}
	last.Killed = true
	killed := &Killed{}
	if last.Kind == Task {
		last.Changes, err = h.changesOfKilledTask(ctx, last)
		killed.Changed = last.Files()
	} else {
		patch.Sweep(h.root, last.Files())
		killed.Changed = Entry{Changes: h.written(last)}.Files()
		killed.Missed = slices.DeleteFunc(last.Files(), func(path string) bool {
			_, found := slices.BinarySearch(killed.Changed, path)
			return found
		})
	}
	if err != nil {
		return fmt.Errorf("%s was killed, and what it changed could not be worked out: %w; if that lasts, delete %s", last, err, last.dir)
	}
	t.Killed = killed
	killed.Entry, err = h.finish(last)
	killed.Entry.About = last.About
	killed.Entry.Time = last.Time
	return err
}

// Apply writes a patch or a fix, all or nothing. It is recorded first, so that even one that
// is killed half way can be taken back. The entry's ID is 0 if nothing changed.
func (t *Turn) Apply(ctx context.Context, plan *patch.Plan, about About) (Entry, error) {
	h := t.history
	if len(plan.Files()) == 0 {
		return Entry{}, nil
	}
	entry, err := h.newEntry(about)
	if err == nil {
		entry.Checkout = checkoutOf(ctx, h.root)
		rewrites := plan.Rewrites()
		err = entry.record(rewrites, h.newFolders(rewrites))
	}
	if err != nil {
		_ = entry.discard()
		return Entry{}, notSaved(err)
	}
	if err := plan.Apply(); err != nil {
		// Anything is left only if rolling back failed too.
		entry.Changes = h.written(entry)
		entry, _ = h.finish(entry)
		return entry, err
	}
	if h.readNewModes(entry) {
		// The record from before is enough for an undo, so a failure here loses nothing.
		_ = entry.save()
	}
	return h.keep(entry), nil
}

// readNewModes takes in what the umask made of new files, and reports whether that differs.
func (h History) readNewModes(entry Entry) (differs bool) {
	for _, c := range entry.Changes {
		now, err := statusOf(filepath.Join(h.root, c.Path))
		if err == nil && c.After != nil && c.After.Mode != now.Mode {
			c.After.Mode = now.Mode
			differs = true
		}
	}
	return differs
}

// record saves the entry, with both sides of the files that it changes.
func (e *Entry) record(rewrites []patch.Rewrite, newFolders map[string]bool) error {
	contents, err := createPack(e.file(packFile))
	if err != nil {
		return err
	}
	save := func(content *patch.Content) *Version {
		if content == nil {
			return nil
		}
		return contents.add(content.Mode, content.Text)
	}
	for _, rewrite := range rewrites {
		change := Change{Path: rewrite.Path, Before: save(rewrite.Before), After: save(rewrite.After), Secret: redact.IsCredentialFile(rewrite.Path)}
		// A patch can put a folder in the place of a file that it deletes.
		if newFolders[rewrite.Path] {
			change.After = &Version{Mode: fs.ModeDir | 0o755}
			delete(newFolders, rewrite.Path)
		}
		e.Changes = append(e.Changes, change)
	}
	for path := range newFolders {
		e.Changes = append(e.Changes, Change{Path: path, After: &Version{Mode: fs.ModeDir | 0o755}})
	}
	slices.SortFunc(e.Changes, byPath)
	if err := contents.close(); err != nil {
		return err
	}
	return e.save()
}

func byPath(a, b Change) int { return strings.Compare(a.Path, b.Path) }

// newFolders gives the folders that writing some files will make.
func (h History) newFolders(rewrites []patch.Rewrite) map[string]bool {
	folders := map[string]bool{}
	seen := map[string]bool{".": true}
	for _, rewrite := range rewrites {
		for dir := filepath.Dir(rewrite.Path); rewrite.After != nil && !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			if now, err := statusOf(filepath.Join(h.root, dir)); err != nil || !now.Mode.IsDir() {
				folders[dir] = true
			}
		}
	}
	return folders
}

// written picks the changes of a patch that are on the disk.
func (h History) written(entry Entry) []Change {
	files, diskErr := openDisk(h.root)
	contents, packErr := openPack(entry.file(packFile))
	if diskErr != nil || packErr != nil {
		return nil
	}
	defer files.Close()
	defer contents.Close()
	return slices.DeleteFunc(slices.Clone(entry.Changes), func(c Change) bool {
		now, err := files.look(c.Path)
		if err != nil || now == nil || c.After == nil {
			return err != nil || (now == nil) != (c.After == nil)
		}
		has, readErr := files.content(c.Path, now.Mode)
		wanted, packErr := contents.content(c.After)
		return readErr != nil || packErr != nil || !bytes.Equal(has, wanted) || now.Mode&0o100 != c.After.Mode&0o100
	})
}
