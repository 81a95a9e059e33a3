package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// A larger file is recorded by its size and time, and counts as binary.
	maxFileBytes = 16 << 20
	// These bound what is new or changed, so that a home folder is refused at once.
	maxNewFiles = 200_000
	maxNewBytes = 1 << 30
)

// Snapshot records the files as they are now, less those that git ignores.
func (r *Repo) Snapshot(ctx context.Context) (tree string, err error) {
	err = r.withIndexCopy(func(temp *Repo) error {
		listed, err := temp.git(ctx, "", "ls-files", "-z", "--modified", "--others", "--exclude-standard")
		if err != nil {
			return err
		}
		if err := temp.record(ctx, splitNUL(listed)); err != nil {
			return err
		}
		if tree, err = temp.line(ctx, "write-tree"); err == nil && !r.inGit {
			// Kept, so that the next snapshot reads only what has changed.
			_ = os.Rename(temp.index, r.index)
		}
		return err
	})
	return tree, err
}

// Staged is the tree that a commit would have now.
func (r *Repo) Staged(ctx context.Context) (tree string, err error) {
	if !r.inGit {
		return "", r.notInGit()
	}
	err = r.withIndexCopy(func(temp *Repo) (err error) {
		tree, err = temp.line(ctx, "write-tree")
		return err
	})
	return tree, err
}

func (r *Repo) notInGit() error {
	return fmt.Errorf("%s is not in a git repository, so it has no staged work, branches or commits; review its uncommitted work", r.root)
}

func (r *Repo) withIndexCopy(work func(temp *Repo) error) error {
	dir, err := os.MkdirTemp(r.store, "index-")
	if err != nil {
		return fmt.Errorf("take a snapshot: %w; make room, or make the folder writable", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	temp := *r
	temp.index = filepath.Join(dir, "index")
	temp.env = append(slices.Clip(r.env), "GIT_INDEX_FILE="+temp.index)
	if err := copyWithTime(r.index, temp.index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("take a snapshot: %w", err)
	}
	return work(&temp)
}

// copyWithTime keeps the index's time, by which git spots edits made in the same instant.
func copyWithTime(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// record brings the index up to date for the given paths.
func (r *Repo) record(ctx context.Context, paths []string) error {
	var (
		plain, gone []string
		total       int64
	)
	// Deletions go first, since a folder may have taken a file's place.
	slices.Reverse(paths)
	for _, path := range slices.Compact(paths) {
		info, err := os.Lstat(filepath.Join(r.root, path))
		switch {
		case strings.HasSuffix(path, "/"):
			// Another repository inside this one is its own project.
		case r.beyondLink(path):
			gone = append(gone, path)
		case err == nil && info.Mode().IsRegular() && (info.Size() > maxFileBytes || !readable(filepath.Join(r.root, path))):
			if err := r.recordStandIn(ctx, path, info); err != nil {
				return err
			}
		default:
			if plain = append(plain, path); err == nil {
				total += info.Size()
			}
		}
		if len(plain) > maxNewFiles || total > maxNewBytes {
			return fmt.Errorf("%s has over %d files or 1 GB that git neither tracks nor ignores; work in the project's own folder, or list them in .gitignore", r.root, maxNewFiles)
		}
	}
	if err := r.updateIndex(ctx, gone, "--force-remove"); err != nil {
		return err
	}
	return r.updateIndex(ctx, plain, "--add", "--remove", "--replace")
}

func (r *Repo) updateIndex(ctx context.Context, paths []string, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := r.git(ctx, strings.Join(paths, "\x00")+"\x00", slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})...)
	return err
}

// beyondLink reports a path with a link in place of one of its folders, which git refuses to look at.
func (r *Repo) beyondLink(path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if _, err := os.Readlink(filepath.Join(r.root, dir)); err == nil {
			return true
		}
	}
	return false
}

func readable(path string) bool {
	f, err := os.Open(path)
	return err == nil && f.Close() == nil
}

func (r *Repo) recordStandIn(ctx context.Context, path string, info fs.FileInfo) error {
	id, err := r.git(ctx, fmt.Sprintf("\x00%s %d %d", path, info.Size(), info.ModTime().UnixNano()), "hash-object", "-w", "--stdin")
	if err == nil {
		_, err = r.git(ctx, "100644 "+strings.TrimSpace(id)+"\t"+path+"\x00", "update-index", "--add", "--replace", "-z", "--index-info")
	}
	return err
}

// Ignored picks out the paths that git's ignore rules match, tracked or not.
func (r *Repo) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	var input strings.Builder
	for _, path := range paths {
		if !r.beyondLink(path) {
			// Without ./ a leading colon would be read as an instruction.
			input.WriteString("./" + path + "\x00")
		}
	}
	out, err := r.git(ctx, input.String(), "check-ignore", "--no-index", "-z", "--stdin")
	ignored := map[string]bool{}
	for _, path := range splitNUL(out) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	if saidNo(err) {
		err = nil
	}
	return ignored, err
}

// IgnoredOnDisk lists what snapshots leave out. A folder stands for all that is in it.
func (r *Repo) IgnoredOnDisk(ctx context.Context) ([]string, error) {
	out, err := r.git(ctx, "", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitNUL(out), err
}

// Nested lists the untracked repositories inside this one, which snapshots leave out too.
func (r *Repo) Nested(ctx context.Context) ([]string, error) {
	out, err := r.git(ctx, "", "ls-files", "-z", "--others", "--exclude-standard")
	return slices.DeleteFunc(splitNUL(out), func(path string) bool { return !strings.HasSuffix(path, "/") }), err
}

// Prune removes what no snapshot has needed for the given time, and the copies of the
// index that killed processes left. It only saves room, so it reports no failure.
func (r *Repo) Prune(ctx context.Context, age time.Duration) {
	r.removeOlder("index-*", time.Hour)
	if r.inGit {
		// Each snapshot touches all of its objects that the user's repository lacks.
		r.removeOlder("objects/*/*", age)
		return
	}
	// Here it touches only what has changed, so git must find out what is still reachable.
	_, _ = r.git(ctx, "", "prune", "--expire="+time.Now().Add(-age).Format(time.RFC3339))
}

func (r *Repo) removeOlder(pattern string, age time.Duration) {
	names, _ := fs.Glob(os.DirFS(r.store), pattern)
	for _, name := range names {
		path := filepath.Join(r.store, name)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(path)
		}
	}
}
