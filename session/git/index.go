package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IndexPrefix starts the name of the folder that an Index lies in, which a kill leaves behind.
const IndexPrefix = "index-"

// Index is a temporary index of our own, in which a tree is built.
type Index struct {
	Git  Runner // Runs git with this index.
	File string // Alone in its folder.
}

// CopyOfIndex starts an Index from an index file, or empty if that does not exist.
func (t Trees) CopyOfIndex(file string) (Index, error) {
	dir, err := os.MkdirTemp(t.scratch, IndexPrefix)
	if err != nil {
		return Index{}, StoreError(err)
	}
	index := Index{File: filepath.Join(dir, "index")}
	index.Git = t.Git.With("GIT_INDEX_FILE=" + index.File)
	if err := CopyIndex(file, index.File); err != nil {
		index.Discard()
		return Index{}, StoreError(err)
	}
	return index, nil
}

// IndexOf starts an Index from a tree.
func (t Trees) IndexOf(ctx context.Context, tree string) (Index, error) {
	index, err := t.CopyOfIndex("")
	if err != nil || tree == "" {
		return index, err
	}
	if _, err := index.Git.Run(ctx, "", "read-tree", "--no-sparse-checkout", tree); err != nil {
		index.Discard()
		return Index{}, err
	}
	return index, nil
}

// Discard removes the index.
func (x Index) Discard() { _ = os.RemoveAll(filepath.Dir(x.File)) }

// Update runs git update-index, unless there is no input.
func (x Index) Update(ctx context.Context, input []string, flags ...string) error {
	if len(input) == 0 {
		return nil
	}
	_, err := x.Git.Run(ctx, Terminated(input, "\x00"), slices.Concat([]string{"update-index", "-z"}, flags)...)
	return err
}

// Remove takes paths out of the index.
func (x Index) Remove(ctx context.Context, paths []string) error {
	return x.Update(ctx, paths, "--force-remove", "--stdin")
}

// Put adds files whose blobs are already stored.
func (x Index) Put(ctx context.Context, entries []Entry) error {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = entry.mode() + " " + entry.ID + "\t" + entry.Path
	}
	return x.Update(ctx, lines, "--add", "--replace", "--index-info")
}

// WriteTree stores the index as a tree.
func (x Index) WriteTree(ctx context.Context) (string, error) { return x.Git.Line(ctx, "write-tree") }

// TakeOurs settles each conflict in the index with this branch's side of it.
func (x Index) TakeOurs(ctx context.Context) error {
	out, err := x.Git.Run(ctx, "", "ls-files", "-z", "--unmerged")
	if err != nil {
		return err
	}
	var conflicted, ours []string
	for _, line := range SplitNUL(out) {
		// The line is "mode id stage\tpath", and stage 2 is this branch.
		about, path, _ := strings.Cut(line, "\t")
		conflicted = append(conflicted, path)
		if modeAndID, isOurs := strings.CutSuffix(about, " 2"); isOurs {
			ours = append(ours, modeAndID+"\t"+path)
		}
	}
	if err := x.Remove(ctx, conflicted); err != nil {
		return err
	}
	return x.Update(ctx, ours, "--add", "--replace", "--index-info")
}

// CopyIndex keeps the index's time, by which git spots edits made in the same instant.
// A new repository has no index to copy.
func CopyIndex(from, to string) error {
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

// StoreError words a failure to write to our own folder.
func StoreError(err error) error {
	return fmt.Errorf("keep snapshots: %w; make room, or make the folder writable", err)
}
