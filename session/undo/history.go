// Package undo is a project's one history of tasks, patches and fixes, and the lock under which
// they take turns. It saves what a writer is about to change, and takes a change back when
// the user asks. It never does so by itself, and never over a later edit.
//
// Each entry is a private folder in the project's state, with a record and a pack of contents.
package undo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"pairhelm/session/config"
	"pairhelm/session/storage"
)

const (
	entryVersion = 1
	entryFile    = "entry.json"
	// runningFile is a mark, since removing one is far quicker than saving the record again.
	runningFile = "running"

	// Older entries are forgotten beyond either of these. The latest is always kept.
	maxEntries      = 100
	maxHistoryBytes = 1 << 30
)

// History is the changes that were made in one project.
type History struct {
	root  string
	state string
}

// Open gives the history of the project at root, which need not be a repository.
func Open(root string) History {
	return History{root: config.RealPath(root), state: config.ProjectDir(root)}
}

// List gives the entries, the latest first.
func (h History) List(ctx context.Context) ([]Entry, error) {
	// Taking the turn settles what a killed writer left. A writer at work has done that already.
	turn, err := h.Take(ctx, Wait{Limit: time.Millisecond})
	if err == nil {
		defer turn.End()
	} else if !errors.Is(err, ErrBusy) {
		return nil, err
	}
	return h.entries()
}

func (h History) entries() (entries []Entry, _ error) {
	for _, id := range h.ids() {
		entry, err := h.entry(id)
		if err != nil {
			return nil, err
		}
		if entry.Kind != "" {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// ids lists the entries' folders, the latest first.
func (h History) ids() (ids []int) {
	folders, _ := os.ReadDir(filepath.Join(h.state, "undo"))
	for _, folder := range folders {
		if id, err := strconv.Atoi(folder.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids
}

func (h History) dirOf(id int) string { return filepath.Join(h.state, "undo", strconv.Itoa(id)) }

// entry has no Kind if its record was never written.
func (h History) entry(id int) (Entry, error) {
	entry := Entry{ID: id, dir: h.dirOf(id)}
	_, markErr := os.Stat(entry.file(runningFile))
	entry.Running = markErr == nil
	err := storage.ReadJSON(entry.file(entryFile), entryVersion, &entry)
	return entry, err
}

// newEntry makes the next entry's folder.
func (h History) newEntry(about About) (Entry, error) {
	id := slices.Max(append(h.ids(), 0)) + 1
	entry := Entry{ID: id, About: about, Time: time.Now(), Running: true, dir: h.dirOf(id)}
	if err := os.MkdirAll(entry.dir, 0o700); err != nil {
		return entry, err
	}
	return entry, os.WriteFile(entry.file(runningFile), nil, 0o600)
}

// finish saves an entry as its writer left it. If that changed nothing, it gives the zero Entry.
func (h History) finish(entry Entry) (Entry, error) {
	if len(entry.Changes) == 0 {
		return Entry{}, entry.discard()
	}
	if err := entry.save(); err != nil {
		return entry, err
	}
	return h.keep(entry), nil
}

// keep ends an entry that is saved, and forgets the oldest beyond the bounds.
func (h History) keep(entry Entry) Entry {
	entry.Running = false
	// A point has copies of files that did not change.
	for _, name := range []string{runningFile, pointFile, pointPackFile} {
		_ = os.Remove(entry.file(name))
	}
	var size int64
	for newer, id := range h.ids() {
		if info, err := os.Stat(filepath.Join(h.dirOf(id), packFile)); err == nil {
			size += info.Size()
		}
		if newer >= maxEntries || newer > 0 && size > maxHistoryBytes {
			_ = Entry{dir: h.dirOf(id)}.discard()
		}
	}
	return entry
}

func (e Entry) file(name string) string { return filepath.Join(e.dir, name) }

func (e Entry) save() error {
	var stored Entry
	return storage.UpdateJSON(e.file(entryFile), entryVersion, &stored, func() error {
		stored = e
		return nil
	})
}

// discard removes the record first, so that a kill leaves no record without its contents.
func (e Entry) discard() error {
	if err := os.Remove(e.file(entryFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(e.dir)
}

// notSaved words a failure that comes before anything is written in the project.
func notSaved(err error) error {
	return fmt.Errorf("nothing was changed, since no undo point could be saved: %w", err)
}
