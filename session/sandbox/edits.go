package sandbox

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/git"
)

// Diff gives what Codex has changed in the copy, as a git diff of the masked files. New files
// that git ignores, which tests and builds leave, are passed over unless named has their
// absolute paths.
func (t *Today) Diff(ctx context.Context, named []string) (string, error) {
	edited, made, err := t.copy.changes()
	if err != nil {
		return "", t.copy.failure(err)
	}
	if t.Root == "" {
		return "", nil
	}
	if len(made) > 0 {
		ignored, err := t.repo.Disk.Ignored(ctx, made)
		if err != nil {
			return "", err
		}
		made = slices.DeleteFunc(made, func(path string) bool {
			litter := ignored[path] || strings.Contains(path, "__pycache__/")
			return litter && !slices.Contains(named, filepath.Join(t.Root, path))
		})
	}
	if len(edited)+len(made) == 0 {
		return "", nil
	}
	temp, err := t.tempFolder()
	if err != nil {
		return "", err
	}
	before := newCopy(filepath.Join(temp, "given"))
	want := Want{BeforeTree: t.want.Tree, BeforePaths: edited}
	if _, err := before.sync(ctx, t.repo, want, t.masker); err != nil {
		return "", err
	}
	return diffFolders(ctx, filepath.Join(temp, "git"), before.Before, t.copy.Project, slices.Concat(edited, made))
}

// changes lists the files of the last sync that have since been changed or removed, and the new ones.
func (c *Copy) changes() (edited, made []string, err error) {
	disk, err := c.inspect()
	for _, f := range c.files {
		if disk.files[f.Name] != f.Stamp {
			edited = append(edited, f.treePath())
		}
		delete(disk.files, f.Name)
	}
	for name := range disk.files {
		if path, inProject := strings.CutPrefix(name, projectFolder+"/"); inProject && isSafe(path) {
			made = append(made, path)
		}
	}
	return edited, made, cmp.Or(err, c.removeStrays(disk))
}

// diffFolders compares some paths of two folders, byte for byte, with a new repository in store.
func diffFolders(ctx context.Context, store, before, after string, paths []string) (string, error) {
	in := func(folder string) git.Runner {
		return git.In(folder).With("GIT_DIR="+store, "GIT_WORK_TREE="+folder, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1")
	}
	record := func(folder string) (string, error) {
		if _, err := in(folder).Run(ctx, git.Terminated(paths, "\x00"), "update-index", "-z", "--add", "--remove", "--replace", "--stdin"); err != nil {
			return "", err
		}
		// The same size and time in the other folder must not pass for the same file.
		defer os.Remove(filepath.Join(store, "index"))
		return in(folder).Line(ctx, "write-tree")
	}
	if _, err := in(before).Run(ctx, "", "init", "--quiet", "--template="); err != nil {
		return "", err
	}
	// These overrule any .gitattributes of the project.
	attributes := []byte("* -text -ident -filter !working-tree-encoding !diff\n")
	if err := errors.Join(os.Mkdir(filepath.Join(store, "info"), 0o700), os.WriteFile(filepath.Join(store, "info", "attributes"), attributes, 0o600)); err != nil {
		return "", err
	}
	from, fromErr := record(before)
	to, toErr := record(after)
	if err := errors.Join(fromErr, toErr); err != nil {
		return "", err
	}
	return in(after).Run(ctx, "", "diff-tree", "-r", "--patch", "--find-renames", from, to)
}
