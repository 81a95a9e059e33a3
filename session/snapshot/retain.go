package snapshot

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pairhelm/session/git"
)

const (
	// MaxStoreBytes is what Retain holds a store to, unless its first two trees alone need more.
	MaxStoreBytes = 1 << 30
	// The latest trees stay for a while, since a review in another process may be using them.
	recentTrees = 8
	recentFor   = time.Hour
	maxPacks    = 16
)

// Retain removes from the store all that is not needed by the given trees or commits,
// by pinned ones, or by the latest few of the past hour. The trees come in order of importance: the last
// are given up while the store is over MaxStoreBytes. It only saves room, so it reports
// no failure, and does nothing while somebody is writing to the store.
func (s Store) Retain(ctx context.Context, trees []string) {
	s.retainWithin(ctx, trees, MaxStoreBytes)
}

// Crowded reports that enough snapshots have been taken since the last Retain to call it again.
func (s Store) Crowded() bool { return len(s.marked(recentMarks, forever)) > 2*recentTrees }

func (s Store) retainWithin(ctx context.Context, trees []string, maxBytes int64) {
	const essential = 2
	lock := s.storeLock()
	if locked, _ := lock.TryLock(); !locked {
		return
	}
	defer func() { _ = lock.Close() }()
	s.removeLeftovers()
	trees, err := s.resolve(ctx, trees)
	if err != nil {
		return
	}
	recent := s.marked(recentMarks, recentFor)
	recent = recent[:min(len(recent), recentTrees)]
	if err := s.unmarkAllBut(recentMarks, recent); err != nil {
		return
	}
	recent = slices.Concat(s.allPinned(), recent)
	first := min(len(trees), essential)
	roots := slices.Concat(trees[:first], without(recent, trees[:first]), without(trees[first:], recent))
	for {
		size, err := s.pruneTo(ctx, roots)
		if err != nil || size <= maxBytes || len(roots) <= essential {
			return
		}
		roots = roots[:max(essential, len(roots)*3/4)]
	}
}

// removeLeftovers removes what killed processes left.
func (s Store) removeLeftovers() {
	for pattern, age := range map[string]time.Duration{
		git.IndexPrefix + "*": time.Hour,
		temporaryPrefix + "*": time.Hour,
		"sizes":               0,
		"objects/pins/*":      pinnedFor,
		"objects/*/tmp_*":     time.Hour,
	} {
		for _, path := range namesIn(s.dir, pattern) {
			if olderThan(path, age) {
				_ = os.RemoveAll(path)
			}
		}
	}
}

// namesIn is filepath.Glob for a folder whose own name may look like a pattern.
func namesIn(dir, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(dir, path)
	}
	return paths
}

func olderThan(path string, age time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > age
}

// pruneTo leaves only what the roots need, and gives the size of that.
func (s Store) pruneTo(ctx context.Context, roots []string) (int64, error) {
	needed, err := s.neededBy(ctx, roots)
	if err != nil {
		return 0, err
	}
	// The marks go first, so that a kill leaves no tree marked as whole that is not.
	if err := s.unmarkAllBut(keptMarks, roots); err != nil {
		return 0, err
	}
	var size int64
	for _, dir := range namesIn(s.objects(), "??") {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !needed[filepath.Base(dir)+entry.Name()] {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			} else if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
	}
	if err := s.prunePacks(ctx, needed); err != nil {
		return 0, err
	}
	for _, pack := range namesIn(s.objects(), "pack/*") {
		if info, err := os.Stat(pack); err == nil {
			size += info.Size()
		}
	}
	return size, nil
}

func (s Store) neededBy(ctx context.Context, roots []string) (map[string]bool, error) {
	args := []string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing"}
	if !s.history.Exists {
		// The next snapshot starts from our own index.
		args = append(args, "--indexed-objects")
	}
	out, err := s.trees.Git.Run(ctx, git.Terminated(roots, "^{tree}\n"), append(args, "--stdin")...)
	needed := map[string]bool{}
	for _, id := range slices.Concat(roots, strings.Fields(out)) {
		needed[id] = true
	}
	return needed, err
}

// packUse is how much of a pack is still needed.
type packUse struct {
	path         string // Without an extension.
	needed       []string
	size, wasted int64
}

// prunePacks rewrites the packs of which over a fifth is waste, and the smallest if there are many.
func (s Store) prunePacks(ctx context.Context, needed map[string]bool) error {
	var packs []packUse
	for _, index := range namesIn(s.objects(), "pack/*.idx") {
		// Only the one who fetched a pack knows which commit in it will be kept.
		if !strings.HasPrefix(filepath.Base(index), keptPackPrefix) && !olderThan(index, recentFor) {
			continue
		}
		pack, err := s.useOf(ctx, strings.TrimSuffix(index, ".idx"), needed)
		// A pack that cannot be read is left alone, and must not stop the others from being pruned.
		if err == nil {
			packs = append(packs, pack)
		}
	}
	slices.SortFunc(packs, func(a, b packUse) int { return cmp.Compare(b.size, a.size) })
	var stale, ids []string
	for i, pack := range packs {
		if pack.wasted > pack.size/5 || len(packs) > maxPacks && i >= maxPacks/4 {
			stale = append(stale, pack.path)
			ids = append(ids, pack.needed...)
		}
	}
	written, err := s.pack(ctx, ids)
	if err != nil {
		return err
	}
	for _, path := range without(stale, []string{written}) {
		for _, extension := range []string{".idx", ".pack", ".rev", ".keep", ".promisor"} {
			_ = os.Remove(path + extension)
		}
	}
	return nil
}

func (s Store) useOf(ctx context.Context, path string, needed map[string]bool) (packUse, error) {
	pack := packUse{path: path}
	index, err := os.ReadFile(path + ".idx")
	if err != nil {
		return pack, err
	}
	info, err := os.Stat(path + ".pack")
	if err != nil {
		return pack, err
	}
	pack.size = info.Size()
	out, err := s.trees.Git.Run(ctx, string(index), "show-index")
	if err != nil {
		return pack, err
	}
	idAt := map[int64]string{}
	for line := range strings.Lines(out) {
		// The line is "offset id (checksum)".
		fields := strings.Fields(line)
		offset, _ := strconv.ParseInt(fields[0], 10, 64)
		idAt[offset] = fields[1]
	}
	offsets := append(slices.Sorted(maps.Keys(idAt)), pack.size)
	for i, offset := range offsets[:len(idAt)] {
		if id := idAt[offset]; needed[id] {
			pack.needed = append(pack.needed, id)
		} else {
			pack.wasted += offsets[i+1] - offset
		}
	}
	return pack, nil
}
