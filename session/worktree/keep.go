package worktree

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
)

// A mark is an empty file named after a tree or commit. Marks lie among the objects, so
// that whoever removes the objects removes the marks too.
const (
	keptMarks   = "kept"   // All of its objects are in our store.
	recentMarks = "recent" // Somebody may be about to use it.
)

// What else the store holds.
const (
	indexPrefix     = "index-"
	temporaryPrefix = "temporary-"
	keptPackPrefix  = "pack-kept"
)

const forever = time.Duration(1<<63 - 1)

// Keep copies into our store all that the trees or commits need, so that they can be read
// and compared whatever git drops from the user's repository. It copies only what the
// trees kept last do not share. Of a commit it keeps the tree, but not the history.
func (r *Repo) Keep(ctx context.Context, trees ...string) error {
	unlock, err := r.lockForWriting(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	ids, err := r.resolve(ctx, trees)
	if err != nil {
		return err
	}
	kept := r.marked(keptMarks, forever)
	if fresh := without(ids, kept); len(fresh) > 0 && r.inGit {
		if err := r.keepBeside(ctx, fresh, kept); err != nil {
			return err
		}
	}
	for _, id := range ids {
		if err := errors.Join(r.mark(keptMarks, id), r.mark(recentMarks, id)); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) keepBeside(ctx context.Context, fresh, kept []string) error {
	const compared = 3
	needed, missing, err := r.objectsOf(ctx, fresh, kept[:min(len(kept), compared)])
	if err != nil && len(kept) > 0 {
		// Damage to an earlier tree must not stop a new one from being kept.
		needed, missing, err = r.objectsOf(ctx, fresh, nil)
	}
	if err != nil {
		return err
	}
	if len(missing) > 0 && !r.isPartialClone() {
		return fmt.Errorf("git has dropped a part of %s; start a new review", strings.Join(fresh, " or "))
	}
	return r.takeOver(ctx, slices.Concat(fresh, needed))
}

// resolve gives the full ids of names, less the empty tree.
func (r *Repo) resolve(ctx context.Context, names []string) (ids []string, err error) {
	for _, name := range names {
		if name == "" {
			continue
		}
		if !isID(name) {
			name, err = r.line(ctx, "rev-parse", "--verify", "--end-of-options", name)
			if err != nil {
				return nil, err
			}
		}
		ids = append(ids, name)
	}
	return ids, nil
}

func isID(name string) bool {
	return (len(name) == 40 || len(name) == 64) && strings.Trim(name, "0123456789abcdef") == ""
}

// objectsOf lists the trees and blobs that make up the wanted trees, but not the others.
// Those that git lacks are given apart.
func (r *Repo) objectsOf(ctx context.Context, wanted, others []string) (present []string, missing map[string]bool, err error) {
	var input strings.Builder
	for _, tree := range wanted {
		input.WriteString(tree + "^{tree}\n")
	}
	for _, tree := range others {
		input.WriteString("^" + tree + "^{tree}\n")
	}
	out, err := r.git(ctx, input.String(), "rev-list", "--objects", "--no-object-names", "--missing=print", "--stdin")
	missing = map[string]bool{}
	for id := range strings.FieldsSeq(out) {
		if id, isMissing := strings.CutPrefix(id, "?"); isMissing {
			missing[id] = true
		} else {
			present = append(present, id)
		}
	}
	return present, missing, err
}

func (r *Repo) isPartialClone() bool {
	return slices.ContainsFunc(r.borrowed, func(objects string) bool {
		return len(namesIn(objects, "pack/*.promisor")) > 0
	})
}

// takeOver puts objects in our store. A loose one is linked, which costs neither time nor
// room. The rest go into a pack.
func (r *Repo) takeOver(ctx context.Context, ids []string) error {
	var packed []string
	for _, id := range ids {
		if !r.linkLoose(id) {
			packed = append(packed, id)
		}
	}
	_, err := r.pack(ctx, packed)
	return err
}

func (r *Repo) linkLoose(id string) bool {
	ours := filepath.Join(r.objects(), id[:2], id[2:])
	if isFile(ours) {
		return true
	}
	for _, objects := range r.borrowed {
		theirs := filepath.Join(objects, id[:2], id[2:])
		if isFile(theirs) {
			return os.MkdirAll(filepath.Dir(ours), 0o700) == nil && os.Link(theirs, ours) == nil
		}
	}
	return false
}

// pack writes objects to one new pack, and gives its path without an extension.
func (r *Repo) pack(ctx context.Context, ids []string) (string, error) {
	if len(ids) == 0 {
		return "", nil
	}
	base := filepath.Join(r.objects(), "pack", keptPackPrefix)
	if err := os.MkdirAll(filepath.Dir(base), 0o700); err != nil {
		return "", storeError(err)
	}
	// Looking for deltas would take longer than all else in a review.
	name, err := r.git(ctx, terminated(ids, "\n"), "pack-objects", "--quiet", "--window=0", "--compression=1", "--delta-base-offset", base)
	return base + "-" + strings.TrimSpace(name), err
}

func (r *Repo) mark(marks, id string) error {
	file := filepath.Join(r.objects(), marks, id)
	now := time.Now()
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600), os.Chtimes(file, now, now))
	if err != nil {
		return storeError(err)
	}
	return nil
}

func (r *Repo) unmarkAllBut(marks string, ids []string) error {
	for _, id := range without(r.marked(marks, forever), ids) {
		if err := os.Remove(filepath.Join(r.objects(), marks, id)); err != nil {
			return err
		}
	}
	return nil
}

// marked lists the ids that were marked within the given time, the latest first.
func (r *Repo) marked(marks string, within time.Duration) []string {
	entries, _ := os.ReadDir(filepath.Join(r.objects(), marks))
	var ids []string
	times := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isID(entry.Name()) && time.Since(info.ModTime()) <= within {
			ids = append(ids, entry.Name())
			times[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return times[b].Compare(times[a]) })
	return ids
}

func (r *Repo) storeLock() *flock.Flock { return flock.New(filepath.Join(r.store, "prune.lock")) }

// lockForWriting keeps Retain away. Writers do not wait for each other.
func (r *Repo) lockForWriting(ctx context.Context) (unlock func(), err error) {
	const patience = time.Minute
	if err := os.MkdirAll(r.objects(), 0o700); err != nil {
		return nil, storeError(err)
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := r.storeLock()
	_, err = lock.TryRLockContext(waiting, 10*time.Millisecond)
	switch {
	case err == nil:
		return func() { _ = lock.Close() }, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case waiting.Err() != nil:
		return nil, errors.New("another pairhelm has been pruning this project's snapshots for a minute; if it is suspended, resume or end it")
	}
	return nil, storeError(err)
}
