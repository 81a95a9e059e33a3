package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pairhelm/session/git"
)

// Snapshot records the files as they are now, less those that Unseen lists.
func (r *Repo) Snapshot(ctx context.Context) (string, error) { return r.snapshot(ctx, func(gaps) {}) }

// snapshot calls surveyed as soon as it knows what it will leave out.
func (r *Repo) snapshot(ctx context.Context, surveyed func(gaps)) (string, error) {
	index, err := r.Trees.CopyOfIndex(r.index)
	if err != nil {
		return "", err
	}
	defer index.Discard()
	return r.Store.add(ctx, func() (string, error) {
		s, err := r.Disk.beside(index.File).survey(ctx)
		if err != nil {
			return "", err
		}
		surveyed(s.gaps)
		hidden, err := hiddenEdits(ctx, index, s)
		if err != nil {
			return "", err
		}
		if !r.History.Exists {
			s.disownCredentials()
		}
		paths := slices.Concat(s.changed, hidden)
		slices.Sort(paths)
		err = r.recorder(index, s.untracked).record(ctx, slices.Compact(paths), limit{files: maxNewFiles, bytes: maxNewBytes})
		if errors.Is(err, errOverLimit) {
			return "", fmt.Errorf("%s has over %d files or 1 GB that git neither tracks nor ignores; work in the project's own folder, or list them in .gitignore", r.Disk.root, maxNewFiles)
		}
		if err != nil {
			return "", err
		}
		tree, err := index.WriteTree(ctx)
		if err != nil {
			return "", err
		}
		if !r.History.Exists {
			// Kept, so that the next snapshot reads only what has changed.
			_ = os.Rename(index.File, r.index)
		}
		return tree, nil
	})
}

// hiddenEdits clears the marks that tell git not to look at a file, and lists again what is modified.
func hiddenEdits(ctx context.Context, index git.Index, s *survey) ([]string, error) {
	if len(s.assumed) == 0 && len(s.skipped) == 0 {
		return nil, nil
	}
	if err := index.Update(ctx, s.assumed, "--no-assume-unchanged", "--stdin"); err != nil {
		return nil, err
	}
	if err := index.Update(ctx, s.skipped, "--no-skip-worktree", "--stdin"); err != nil {
		return nil, err
	}
	out, err := index.Git.Run(ctx, "", "ls-files", "-z", "--modified")
	return git.SplitNUL(out), err
}

// Staged is the tree that a commit would have now. A file that is still in conflict has
// nothing staged, so it keeps this branch's version.
func (r *Repo) Staged(ctx context.Context) (string, error) {
	if err := r.History.Require(); err != nil {
		return "", err
	}
	index, err := r.Trees.CopyOfIndex(r.index)
	if err != nil {
		return "", err
	}
	defer index.Discard()
	return r.Store.add(ctx, func() (string, error) {
		if tree, err := index.WriteTree(ctx); err == nil {
			return tree, nil
		}
		if err := index.TakeOurs(ctx); err != nil {
			return "", err
		}
		return index.WriteTree(ctx)
	})
}

// WithFolders gives a tree that also has what snapshots leave out under the given folders:
// ignored files, and all of a folder that is itself among the dependencies.
func (r *Repo) WithFolders(ctx context.Context, tree string, dirs []string) (string, error) {
	if len(dirs) == 0 {
		return tree, nil
	}
	files, err := r.Disk.unseenUnder(ctx, dirs)
	if err != nil || len(files) == 0 {
		return tree, err
	}
	return r.Store.add(ctx, func() (string, error) {
		index, err := r.Trees.IndexOf(ctx, tree)
		if err != nil {
			return "", err
		}
		defer index.Discard()
		held, err := index.Git.Run(ctx, "", "ls-files", "-z")
		if err != nil {
			return "", err
		}
		err = r.recorder(index, files).record(ctx, without(files, git.SplitNUL(held)), limit{files: maxIncludedFiles, bytes: maxIncludedBytes})
		if errors.Is(err, errOverLimit) {
			return "", fmt.Errorf("the included folders (%s) hold over %d files or %d MB that git ignores; include a smaller folder",
				strings.Join(dirs, ", "), maxIncludedFiles, maxIncludedBytes>>20)
		}
		if err != nil {
			return "", err
		}
		return index.WriteTree(ctx)
	})
}

// WithTexts gives a tree in which some files have the given texts, by their paths.
func (r *Repo) WithTexts(ctx context.Context, tree string, texts map[string]string, executable map[string]bool) (string, error) {
	if len(texts) == 0 {
		return tree, nil
	}
	index, err := r.Trees.IndexOf(ctx, tree)
	if err != nil {
		return "", err
	}
	defer index.Discard()
	var substitutes []substitute
	for path, text := range texts {
		substitutes = append(substitutes, substitute{path: path, executable: executable[path], text: text})
	}
	return r.Store.add(ctx, func() (string, error) {
		if err := r.recorder(index, nil).recordSubstitutes(ctx, substitutes); err != nil {
			return "", err
		}
		return index.WriteTree(ctx)
	})
}

// Graft gives a tree in which some files are as another tree has them, or absent if it
// lacks them.
func (r *Repo) Graft(ctx context.Context, tree, from string, paths []string) (string, error) {
	if len(paths) == 0 || tree == from {
		return tree, nil
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	entries, err := r.Trees.Find(ctx, from, paths)
	if err != nil {
		return "", err
	}
	index, err := r.Trees.IndexOf(ctx, tree)
	if err != nil {
		return "", err
	}
	defer index.Discard()
	if err := index.Remove(ctx, paths); err != nil {
		return "", err
	}
	if err := index.Put(ctx, entries); err != nil {
		return "", err
	}
	return index.WriteTree(ctx)
}
