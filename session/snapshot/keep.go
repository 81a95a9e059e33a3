package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"pairhelm/session/git"
)

// A mark is an empty file named after a tree or commit. Marks lie among the objects, so
// that whoever removes the objects removes the marks too.
const (
	keptMarks   = "kept"   // All of its objects are in our store.
	recentMarks = "recent" // Somebody may be about to use it.
)

// What else the store holds.
const (
	temporaryPrefix = "temporary-"
	keptPackPrefix  = "pack-kept"
)

const forever = time.Duration(1<<63 - 1)

// Store is the folder in which a project's snapshots are kept.
type Store struct {
	dir      string
	gitDir   string   // The user's, or outside git the store itself.
	pins     string   // The folder of pins.
	borrowed []string // The object folders that are read but never written.
	history  git.History
	trees    git.Trees
}

func (s Store) objects() string { return filepath.Join(s.dir, "objects") }

// add lets build make a tree, and shields that from Retain for a while.
func (s Store) add(ctx context.Context, build func() (string, error)) (string, error) {
	unlock, err := s.lockForWriting(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	tree, err := build()
	if err != nil {
		return "", err
	}
	return tree, s.mark(recentMarks, tree)
}

// Keep copies into our store all that the trees or commits need, so that they can be read
// and compared whatever git drops from the user's repository. It copies only what the
// trees kept last do not share. Of a commit it keeps the tree, but not the history.
func (s Store) Keep(ctx context.Context, trees ...string) error {
	unlock, err := s.lockForWriting(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	ids, err := s.resolve(ctx, trees)
	if err != nil {
		return err
	}
	kept := s.marked(keptMarks, forever)
	if fresh := without(ids, kept); len(fresh) > 0 && s.history.Exists {
		if err := s.keepBeside(ctx, fresh, kept); err != nil {
			return err
		}
	}
	for _, id := range ids {
		if err := errors.Join(s.mark(keptMarks, id), s.mark(recentMarks, id)); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) keepBeside(ctx context.Context, fresh, kept []string) error {
	const compared = 3
	needed, missing, err := s.trees.Objects(ctx, fresh, kept[:min(len(kept), compared)])
	if err != nil && len(kept) > 0 {
		// Damage to an earlier tree must not stop a new one from being kept.
		needed, missing, err = s.trees.Objects(ctx, fresh, nil)
	}
	if err != nil {
		return err
	}
	if len(missing) > 0 && !s.trees.Partial {
		return fmt.Errorf("git has dropped a part of %s; start a new review", strings.Join(fresh, " or "))
	}
	return s.takeOver(ctx, slices.Concat(fresh, needed))
}

// resolve gives the full ids of names, less the empty tree.
func (s Store) resolve(ctx context.Context, names []string) (ids []string, err error) {
	for _, name := range names {
		if name == "" {
			continue
		}
		if !git.IsID(name) {
			name, err = s.trees.Git.Line(ctx, "rev-parse", "--verify", "--end-of-options", name)
			if err != nil {
				return nil, err
			}
		}
		ids = append(ids, name)
	}
	return ids, nil
}

// takeOver puts objects in our store. A loose one is linked, which costs neither time nor
// room. The rest go into a pack.
func (s Store) takeOver(ctx context.Context, ids []string) error {
	var packed []string
	for _, id := range ids {
		if !s.linkLoose(id) {
			packed = append(packed, id)
		}
	}
	_, err := s.pack(ctx, packed)
	return err
}

func (s Store) linkLoose(id string) bool {
	ours := filepath.Join(s.objects(), id[:2], id[2:])
	if isFile(ours) {
		return true
	}
	for _, objects := range s.borrowed {
		theirs := filepath.Join(objects, id[:2], id[2:])
		if isFile(theirs) {
			return os.MkdirAll(filepath.Dir(ours), 0o700) == nil && os.Link(theirs, ours) == nil
		}
	}
	return false
}

// pack writes objects to one new pack, and gives its path without an extension.
func (s Store) pack(ctx context.Context, ids []string) (string, error) {
	if len(ids) == 0 {
		return "", nil
	}
	base := filepath.Join(s.objects(), "pack", keptPackPrefix)
	if err := os.MkdirAll(filepath.Dir(base), 0o700); err != nil {
		return "", git.StoreError(err)
	}
	// Looking for deltas would take longer than all else in a review.
	name, err := s.trees.Git.Run(ctx, git.Terminated(ids, "\n"), "pack-objects", "--quiet", "--window=0", "--compression=1", "--delta-base-offset", base)
	return base + "-" + strings.TrimSpace(name), err
}

func (s Store) mark(marks, id string) error {
	file := filepath.Join(s.objects(), marks, id)
	now := time.Now()
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600), os.Chtimes(file, now, now))
	if err != nil {
		return git.StoreError(err)
	}
	return nil
}

func (s Store) unmarkAllBut(marks string, ids []string) error {
	for _, id := range without(s.marked(marks, forever), ids) {
		if err := os.Remove(filepath.Join(s.objects(), marks, id)); err != nil {
			return err
		}
	}
	return nil
}

// marked lists the ids that were marked within the given time, the latest first.
func (s Store) marked(marks string, within time.Duration) []string {
	entries, _ := os.ReadDir(filepath.Join(s.objects(), marks))
	var ids []string
	times := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && git.IsID(entry.Name()) && time.Since(info.ModTime()) <= within {
			ids = append(ids, entry.Name())
			times[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return times[b].Compare(times[a]) })
	return ids
}

func (s Store) storeLock() *flock.Flock { return flock.New(filepath.Join(s.dir, "prune.lock")) }

// lockForWriting keeps Retain away. Writers do not wait for each other.
func (s Store) lockForWriting(ctx context.Context) (unlock func(), err error) {
	const patience = time.Minute
	if err := os.MkdirAll(s.objects(), 0o700); err != nil {
		return nil, git.StoreError(err)
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := s.storeLock()
	_, err = lock.TryRLockContext(waiting, 10*time.Millisecond)
	switch {
	case err == nil:
		return func() { _ = lock.Close() }, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case waiting.Err() != nil:
		return nil, errors.New("another pairhelm has been pruning this project's snapshots for a minute; if it is suspended, resume or end it")
	}
	return nil, git.StoreError(err)
}
