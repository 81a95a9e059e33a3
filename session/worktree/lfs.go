package worktree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	pointerStart    = "version https://git-lfs.github.com/spec/"
	maxPointerBytes = 1024
	// A larger LFS file is known by its size and time, so that no snapshot waits for it.
	maxHashedBytes = 64 << 20
)

// isPointer is strict, so that code cannot pass as a pointer by starting like one.
func isPointer(data []byte) bool {
	if len(data) >= maxPointerBytes || !bytes.HasPrefix(data, []byte(pointerStart)) {
		return false
	}
	var keys []string
	for line := range strings.Lines(string(data)) {
		words := strings.Fields(line)
		if len(words) != 2 {
			return false
		}
		if !strings.HasPrefix(words[0], "ext-") {
			keys = append(keys, words[0])
		}
	}
	return slices.Equal(keys, []string{"version", "oid", "size"})
}

// pointerTo gives the pointer that Git LFS would store for a file.
func pointerTo(file string, info fs.FileInfo) (string, error) {
	sum := sha256.New()
	if info.Size() > maxHashedBytes {
		_, _ = io.WriteString(sum, standIn("", info, true))
	} else if err := copyFile(sum, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("%sv1\noid sha256:%x\nsize %d\n", pointerStart, sum.Sum(nil), info.Size()), nil
}

func copyFile(to io.Writer, file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	_, err = io.Copy(to, f)
	return err
}

// inLFS picks out the paths that git's attributes give to LFS.
func (r *Repo) inLFS(ctx context.Context, paths []string, flags ...string) (map[string]bool, error) {
	found := map[string]bool{}
	if len(paths) == 0 {
		return found, nil
	}
	out, err := r.git(ctx, terminated(paths, "\x00"), slices.Concat([]string{"check-attr"}, flags, []string{"-z", "--stdin", "filter"})...)
	// Each answer is a path, the attribute and its value.
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if fields[2] == "lfs" {
			found[fields[0]] = true
		}
	}
	return found, err
}

// alreadyInLFS narrows a result of inLFS to what the attributes of an earlier tree gave
// to LFS too. Without this, a change could exempt its own files by adding an attribute.
func (r *Repo) alreadyInLFS(ctx context.Context, tree string, paths map[string]bool) (found map[string]bool, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	err = r.withIndexOf(ctx, tree, func(temp *Repo) error {
		found, err = temp.inLFS(ctx, slices.Collect(maps.Keys(paths)), "--cached")
		return err
	})
	return found, err
}

// markLFS marks the LFS files that a tree holds whole, as it does where git-lfs is not installed.
func (r *Repo) markLFS(ctx context.Context, from string, changes []Change) error {
	var paths []string
	for _, change := range changes {
		if !change.Link && !change.LFS {
			paths = append(paths, change.Path)
		}
	}
	inLFS, err := r.inLFS(ctx, paths)
	if err != nil {
		return err
	}
	already, err := r.alreadyInLFS(ctx, from, inLFS)
	for i, change := range changes {
		// Nor can code be exempted by moving it under an attribute.
		movedIn := change.OldPath != "" && !change.Binary
		if already[change.Path] && !movedIn || inLFS[change.Path] && change.Binary {
			changes[i].LFS = true
			changes[i].Binary = false
			changes[i].Unread = false
		}
	}
	return err
}
