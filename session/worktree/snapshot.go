package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Snapshot records the files as they are now, less those that Unseen lists.
func (r *Repo) Snapshot(ctx context.Context) (string, error) {
	return r.storeTree(ctx, func(temp *Repo) (string, error) {
		s, err := temp.survey(ctx)
		if err != nil {
			return "", err
		}
		hidden, err := temp.hiddenEdits(ctx, s)
		if err != nil {
			return "", err
		}
		paths := slices.Concat(s.changed, hidden)
		slices.Sort(paths)
		err = temp.record(ctx, slices.Compact(paths), limit{files: maxNewFiles, bytes: maxNewBytes})
		if errors.Is(err, errOverLimit) {
			return "", fmt.Errorf("%s has over %d files or 1 GB that git neither tracks nor ignores; work in the project's own folder, or list them in .gitignore", r.root, maxNewFiles)
		}
		if err != nil {
			return "", err
		}
		tree, err := temp.line(ctx, "write-tree")
		if err != nil {
			return "", err
		}
		if !r.inGit {
			// Kept, so that the next snapshot reads only what has changed.
			_ = os.Rename(temp.index, r.index)
		}
		r.latest.Store(&snapshotSurvey{tree: tree, gaps: s.gaps})
		return tree, nil
	})
}

// hiddenEdits clears the marks that tell git not to look at a file, and lists again what is modified.
func (r *Repo) hiddenEdits(ctx context.Context, s *survey) ([]string, error) {
	if len(s.assumed) == 0 && len(s.skipped) == 0 {
		return nil, nil
	}
	if err := r.updateIndex(ctx, s.assumed, "--no-assume-unchanged", "--stdin"); err != nil {
		return nil, err
	}
	if err := r.updateIndex(ctx, s.skipped, "--no-skip-worktree", "--stdin"); err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "", "ls-files", "-z", "--modified")
	return splitNUL(out), err
}

// Staged is the tree that a commit would have now. A file that is still in conflict has
// nothing staged, so it keeps this branch's version.
func (r *Repo) Staged(ctx context.Context) (string, error) {
	if !r.inGit {
		return "", r.notInGit()
	}
	return r.storeTree(ctx, func(temp *Repo) (string, error) {
		if tree, err := temp.line(ctx, "write-tree"); err == nil {
			return tree, nil
		}
		if err := temp.takeOurs(ctx); err != nil {
			return "", err
		}
		return temp.line(ctx, "write-tree")
	})
}

// takeOurs settles each conflict in the index with this branch's side of it.
func (r *Repo) takeOurs(ctx context.Context) error {
	out, err := r.git(ctx, "", "ls-files", "-z", "--unmerged")
	if err != nil {
		return err
	}
	var conflicted, ours []string
	for _, line := range splitNUL(out) {
		// The line is "mode id stage\tpath", and stage 2 is this branch.
		about, path, _ := strings.Cut(line, "\t")
		conflicted = append(conflicted, path)
		if modeAndID, isOurs := strings.CutSuffix(about, " 2"); isOurs {
			ours = append(ours, modeAndID+"\t"+path)
		}
	}
	if err := r.updateIndex(ctx, conflicted, "--force-remove", "--stdin"); err != nil {
		return err
	}
	return r.updateIndex(ctx, ours, "--add", "--replace", "--index-info")
}

// WithFolders gives a tree that also has what snapshots leave out under the given folders:
// ignored files, and all of a folder that is itself among the dependencies.
func (r *Repo) WithFolders(ctx context.Context, tree string, dirs []string) (string, error) {
	if len(dirs) == 0 {
		return tree, nil
	}
	files, err := r.unseenUnder(ctx, dirs)
	if err != nil || len(files) == 0 {
		return tree, err
	}
	return r.storeTree(ctx, func(temp *Repo) (string, error) {
		if err := temp.readTree(ctx, tree); err != nil {
			return "", err
		}
		held, err := temp.git(ctx, "", "ls-files", "-z")
		if err != nil {
			return "", err
		}
		err = temp.record(ctx, without(files, splitNUL(held)), limit{files: maxIncludedFiles, bytes: maxIncludedBytes})
		if errors.Is(err, errOverLimit) {
			return "", fmt.Errorf("the included folders (%s) hold over %d files or %d MB that git ignores; include a smaller folder",
				strings.Join(dirs, ", "), maxIncludedFiles, maxIncludedBytes>>20)
		}
		if err != nil {
			return "", err
		}
		return temp.line(ctx, "write-tree")
	})
}

func (r *Repo) notInGit() error {
	return fmt.Errorf("%s is not in a git repository, so it has no staged work, branches or commits; review its uncommitted work", r.root)
}

// storeTree lets build make a tree from a copy of the index, and shields it from Retain for a while.
func (r *Repo) storeTree(ctx context.Context, build func(temp *Repo) (string, error)) (tree string, err error) {
	unlock, err := r.lockForWriting(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	err = r.withIndexCopy(func(temp *Repo) error {
		tree, err = build(temp)
		return err
	})
	if err != nil {
		return "", err
	}
	return tree, r.mark(recentMarks, tree)
}

// withIndexCopy runs work with a Repo whose index it may change.
func (r *Repo) withIndexCopy(work func(temp *Repo) error) error {
	dir, err := os.MkdirTemp(r.store, indexPrefix)
	if err != nil {
		return storeError(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	temp := r.withIndex(filepath.Join(dir, "index"))
	if err := copyIndex(r.index, temp.index); err != nil {
		return storeError(err)
	}
	return work(temp)
}

// withIndexOf runs work with a Repo whose index holds the given tree.
func (r *Repo) withIndexOf(ctx context.Context, tree string, work func(temp *Repo) error) error {
	return r.withIndexCopy(func(temp *Repo) error {
		if err := temp.readTree(ctx, tree); err != nil {
			return err
		}
		return work(temp)
	})
}

func (r *Repo) withIndex(file string) *Repo {
	other := r.with("GIT_INDEX_FILE=" + file)
	other.index = file
	return other
}

func (r *Repo) readTree(ctx context.Context, tree string) error {
	_, err := r.git(ctx, "", "read-tree", "--no-sparse-checkout", cmp.Or(tree, "--empty"))
	return err
}

// copyIndex keeps the index's time, by which git spots edits made in the same instant.
// A new repository has no index to copy.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
