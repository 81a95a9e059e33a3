package undo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/session/patch"
	"pairhelm/session/snapshot"
	"pairhelm/session/storage"
)

// This file opens what earlier releases stored, before there was one history.

// importFixes moves the fixes of fixes.json into the history. Their labels become their memos.
func (h History) importFixes() error {
	file := filepath.Join(h.state, "fixes.json")
	info, err := os.Stat(file)
	if err != nil {
		return nil //nolint:nilerr // There is none.
	}
	var stored struct {
		Fixes []struct {
			Summary  string
			Labels   json.RawMessage
			Rewrites []patch.Rewrite
		}
	}
	if err := storage.ReadJSON(file, 1, &stored); err != nil {
		return err
	}
	for _, fix := range stored.Fixes {
		for _, rewrite := range fix.Rewrites {
			// A new file's mode was stored before the umask had narrowed it.
			if rewrite.Before == nil && rewrite.After != nil {
				rewrite.After.Mode &^= 0o022
			}
		}
		entry, err := h.newEntry(About{Kind: Fix, Summary: fix.Summary, Memo: fix.Labels})
		if err != nil {
			return err
		}
		entry.Time = info.ModTime()
		if err := entry.record(fix.Rewrites, nil); err != nil {
			return err
		}
		h.keep(entry)
	}
	return os.Remove(file)
}

// readIntent reports the writer that left intent.json when it was killed. It saved no
// contents, so it cannot be undone.
func (h History) readIntent(ctx context.Context) (*Killed, error) {
	file := filepath.Join(h.state, "intent.json")
	store := filepath.Join(h.state, "task")
	var intent struct {
		Started  time.Time
		Patch    map[string]string // A digest of what each file was to become.
		Snapshot string            // The project before a task, in store.
	}
	if err := storage.ReadJSON(file, 1, &intent); err != nil || intent.Started.IsZero() {
		return nil, err
	}
	killed := &Killed{Entry: Entry{About: About{Kind: Patch}, Time: intent.Started}}
	paths := slices.Sorted(maps.Keys(intent.Patch))
	patch.Sweep(h.root, paths)
	for _, path := range paths {
		if digest(filepath.Join(h.root, path)) == intent.Patch[path] {
			killed.Changed = append(killed.Changed, path)
		} else {
			killed.Missed = append(killed.Missed, path)
		}
	}
	if intent.Snapshot != "" {
		killed.Entry.Kind = Task
		killed.Changed, killed.Unknown = h.changedSince(ctx, store, intent.Snapshot)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return killed, cmp.Or(os.Remove(file), os.RemoveAll(store))
}

func digest(file string) string {
	info, statErr := os.Stat(file)
	text, err := os.ReadFile(file)
	if statErr != nil || err != nil {
		return "absent"
	}
	return fmt.Sprintf("%x %t", sha256.Sum256(text), info.Mode()&0o100 != 0)
}

func (h History) changedSince(ctx context.Context, store, before string) (paths []string, _ error) {
	repo, err := snapshot.Open(ctx, h.root, store)
	if err != nil {
		return nil, err
	}
	after, err := repo.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := repo.Trees.Diff(ctx, before, after)
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths, err
}
