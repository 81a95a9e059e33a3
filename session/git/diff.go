package git

import (
	"bufio"
	"cmp"
	"context"
	"math"
	"slices"
)

// Limits for DiffWithin. Any number between them is a limit too.
const (
	Skip  = 0           // The file is not looked at.
	Count = 1           // Its lines are counted, and never held.
	Whole = math.MaxInt // It gets its patch, however large.
)

// CountOnly has DiffWithin count the lines of every file.
func CountOnly(Change) int { return Count }

// Git needs up to 40 times a file's size to compare it, so a larger one is counted by us.
const maxComparedBytes = 2 << 20

// Changes lists what differs between two trees or commits, with no patches.
func (t Trees) Changes(ctx context.Context, from, to string) ([]Change, error) {
	changes, known := t.memory.changes(from, to)
	if known {
		return changes, nil
	}
	err := t.diffTree(ctx, from, to, nil, func(out *bufio.Reader) { changes = readChanges(out) })
	if err == nil {
		t.memory.keepChanges(from, to, changes)
	}
	return changes, err
}

// Diff compares two trees or commits, and holds every patch in memory.
func (t Trees) Diff(ctx context.Context, from, to string) ([]Change, error) {
	jobs, err := t.patches(ctx, from, to, nil, func(Change) int { return Whole })
	if err == nil {
		err = t.judge(ctx, from, jobs)
	}
	var changes []Change
	for _, j := range jobs {
		changes = append(changes, j.Change)
	}
	return changes, err
}

// DiffWithin is Diff in little memory. A change gets its patch only if its changed lines
// have no more bytes than limit allows it.
func (t Trees) DiffWithin(ctx context.Context, from, to string, limit func(Change) int) ([]Change, error) {
	changes, err := t.Changes(ctx, from, to)
	if err != nil {
		return nil, err
	}
	var jobs []*job
	at := map[string]int{}
	for i, change := range changes {
		j := &job{Change: change, limit: limit(change)}
		patched, known := t.memory.patch(from, to, change.Path)
		switch {
		case known && j.limit == Whole:
			changes[i] = patched
		case j.limit != Skip:
			jobs = append(jobs, j)
			at[change.Path] = i
		}
	}
	small, err := t.countBulky(ctx, jobs)
	if err != nil {
		return nil, err
	}
	if err := t.fillPatches(ctx, from, to, small, len(small) == len(changes)); err != nil {
		return nil, err
	}
	if err := t.judge(ctx, from, jobs); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		changes[at[j.Path]] = j.Change
		t.memory.keepPatch(from, to, j.Change)
	}
	return changes, nil
}

// job is a change whose content is being looked at.
type job struct {
	Change
	limit int
	// inDoubt marks a patch that may not show what the file holds. Git's word on what is
	// binary cannot be taken, since attributes and settings overrule the content both ways.
	inDoubt bool
}

// countBulky counts the lines of the large files that get no patch, and gives the other jobs.
func (t Trees) countBulky(ctx context.Context, jobs []*job) (rest []*job, err error) {
	var limited, bulky []*job
	for _, j := range jobs {
		if j.limit != Whole {
			limited = append(limited, j)
		}
	}
	sizes, err := t.sizes(ctx, fileIDs(limited))
	if err != nil {
		return nil, err
	}
	for _, j := range limited {
		if max(sizes[j.Before.ID], sizes[j.After.ID]) > maxComparedBytes {
			bulky = append(bulky, j)
		}
	}
	counted := map[*job]bool{}
	err = t.eachPair(ctx, bulky, hashContent, func(j *job, before, after content) {
		j.count(before, after)
		growth := sizes[j.After.ID] - sizes[j.Before.ID]
		mayFit := j.Omitted && j.Added+j.Removed < j.limit && max(growth, -growth) <= int64(j.limit)
		counted[j] = !mayFit
	})
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return counted[j] }), err
}

// fillPatches has git compare the jobs' files, which may be all that differ.
func (t Trees) fillPatches(ctx context.Context, from, to string, jobs []*job, all bool) error {
	perRun := 1000
	if all {
		perRun = math.MaxInt
	}
	for some := range slices.Chunk(jobs, perRun) {
		var paths []string
		byPath := map[string]*job{}
		for _, j := range some {
			if !all {
				paths = append(paths, j.Path, j.PathBefore())
			}
			byPath[j.Path] = j
			// Among fewer files git may pair renames otherwise, and so give no patch for it.
			j.inDoubt = !j.Link
		}
		patched, err := t.patches(ctx, from, to, paths, func(change Change) int {
			if j := byPath[change.Path]; j != nil {
				return j.limit
			}
			return Skip
		})
		if err != nil {
			return err
		}
		for _, done := range patched {
			if j := byPath[done.Path]; j != nil && j.Before == done.Before && j.OldPath == done.OldPath {
				*j = *done
			}
		}
	}
	return nil
}

// patches runs git for some paths, or for all.
func (t Trees) patches(ctx context.Context, from, to string, paths []string, limit func(Change) int) (jobs []*job, err error) {
	args := append([]string{"--patch", "--"}, Literally(slices.Compact(paths))...)
	err = t.diffTree(ctx, from, to, args, func(out *bufio.Reader) {
		for _, change := range readChanges(out) {
			j := &job{Change: change, limit: limit(change)}
			j.read(out)
			jobs = append(jobs, j)
		}
	})
	return jobs, err
}

func (t Trees) diffTree(ctx context.Context, from, to string, more []string, read func(out *bufio.Reader)) error {
	if from == to {
		return nil
	}
	from, fromErr := t.OrEmpty(ctx, from)
	to, toErr := t.OrEmpty(ctx, to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if more == nil {
		more = []string{"--"}
	}
	args := append([]string{"diff-tree", "-r", "-z", "--find-renames", "--ignore-submodules=none", "--raw", from, to}, more...)
	return t.Git.stream(ctx, "", args, func(out *bufio.Reader) error {
		read(out)
		return nil
	})
}

// judge corrects the patches that are in doubt by reading their files, and marks those in LFS.
func (t Trees) judge(ctx context.Context, from string, jobs []*job) error {
	doubted := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !j.inDoubt })
	if err := t.eachPair(ctx, doubted, readContent, (*job).compare); err != nil {
		return err
	}
	return t.markLFS(ctx, from, jobs)
}

func fileIDs(jobs []*job) []string {
	var ids []string
	for _, j := range jobs {
		for _, side := range []Side{j.Before, j.After} {
			if side.IsFile() {
				ids = append(ids, side.ID)
			}
		}
	}
	return ids
}

// eachPair reads the two sides of each job, and holds only one pair at a time.
func (t Trees) eachPair(ctx context.Context, jobs []*job, read contentReader, visit func(j *job, before, after content)) error {
	return t.openBlobs(ctx, fileIDs(jobs), func(blobs *blobStream) error {
		for _, j := range jobs {
			var pair [2]content
			for i, side := range []Side{j.Before, j.After} {
				if !side.IsFile() {
					continue
				}
				size, blob, err := blobs.next(side.ID)
				if err == nil {
					pair[i], err = read(size, blob)
				}
				if err != nil {
					return err
				}
			}
			visit(j, pair[0], pair[1])
		}
		return nil
	})
}
