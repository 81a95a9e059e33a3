package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Graft gives a tree in which some files are as another tree has them, or absent if it
// lacks them.
func (r *Repo) Graft(ctx context.Context, tree, from string, paths []string) (grafted string, err error) {
	if len(paths) == 0 || tree == from {
		return tree, nil
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	entries, err := r.Find(ctx, from, paths)
	if err != nil {
		return "", err
	}
	var added strings.Builder
	for _, entry := range entries {
		mode := "100644"
		if entry.Executable {
			mode = "100755"
		}
		fmt.Fprintf(&added, "%s %s\t%s\x00", mode, entry.ID, entry.Path)
	}
	err = r.withIndexOf(ctx, tree, func(temp *Repo) error {
		if _, err := temp.git(ctx, terminated(paths, "\x00"), "update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return err
		}
		if _, err := temp.git(ctx, added.String(), "update-index", "--add", "--replace", "-z", "--index-info"); err != nil {
			return err
		}
		grafted, err = temp.line(ctx, "write-tree")
		return err
	})
	return grafted, err
}

// TrackedIgnored lists the files that git tracks although its ignore rules match them.
func (r *Repo) TrackedIgnored(ctx context.Context) ([]string, error) {
	out, err := r.git(ctx, "", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	return splitNUL(out), err
}
