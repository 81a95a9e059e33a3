package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
func pointerTo(file io.Reader, info fs.FileInfo) (string, error) {
	sum := sha256.New()
	if info.Size() > maxHashedBytes {
		_, _ = io.WriteString(sum, standIn("", info, true))
	} else if _, err := io.Copy(sum, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("%sv1\noid sha256:%x\nsize %d\n", pointerStart, sum.Sum(nil), info.Size()), nil
}

// Attributed says how git's attributes give a file to LFS.
type Attributed int

// A change cannot exempt its own files by adding an attribute, so a new one counts for less.
const (
	NotToLFS Attributed = iota
	NewlyToLFS
	AlreadyToLFS
)

// InLFS says which paths the attributes give to LFS, and whether those of the tree or
// commit before did so too.
func (t Trees) InLFS(ctx context.Context, before string, paths []string) (map[string]Attributed, error) {
	if !t.mayUseLFS(paths) {
		return nil, nil
	}
	now, err := givenToLFS(ctx, t.Git, paths)
	if err != nil || len(now) == 0 {
		return nil, err
	}
	index, err := t.IndexOf(ctx, before)
	if err != nil {
		return nil, err
	}
	defer index.Discard()
	already, err := givenToLFS(ctx, index.Git, now, "--cached")
	found := map[string]Attributed{}
	for _, path := range now {
		found[path] = NewlyToLFS
	}
	for _, path := range already {
		found[path] = AlreadyToLFS
	}
	return found, err
}

// mayUseLFS spares most projects the question to git.
func (t Trees) mayUseLFS(paths []string) bool {
	if _, err := os.Stat(filepath.Join(t.gitDir, "lfs")); err == nil {
		return true
	}
	files := map[string]bool{filepath.Join(t.gitDir, "info", "attributes"): true}
	for _, folder := range paths {
		for folder != "." && folder != "/" {
			folder = filepath.Dir(folder)
			files[filepath.Join(t.Git.dir, folder, ".gitattributes")] = true
		}
	}
	for file := range files {
		if !isFile(file) {
			continue
		}
		if text, _ := os.ReadFile(file); bytes.Contains(text, []byte("lfs")) {
			return true
		}
	}
	return false
}

func givenToLFS(ctx context.Context, git Runner, paths []string, flags ...string) (found []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := git.Run(ctx, Terminated(paths, "\x00"), slices.Concat([]string{"check-attr"}, flags, []string{"-z", "--stdin", "filter"})...)
	// Each answer is a path, the attribute and its value.
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if fields[2] == "lfs" {
			found = append(found, fields[0])
		}
	}
	return found, err
}

// markLFS marks the LFS files that a tree holds whole, as it does where git-lfs is not installed.
func (t Trees) markLFS(ctx context.Context, from string, jobs []*job) error {
	var paths []string
	for _, j := range jobs {
		if !j.Link && !j.LFS {
			paths = append(paths, j.Path)
		}
	}
	inLFS, err := t.InLFS(ctx, from, paths)
	for _, j := range jobs {
		// Nor can code be exempted by moving it under an attribute.
		movedIn := j.OldPath != "" && !j.Binary
		if inLFS[j.Path] == AlreadyToLFS && !movedIn || inLFS[j.Path] != NotToLFS && j.Binary {
			j.LFS = true
			j.Binary = false
			j.Unread = false
		}
	}
	return err
}
