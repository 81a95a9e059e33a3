package worktree

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
)

// Entry is a file of a tree.
type Entry struct {
	Path, ID   string
	Size       int64
	Executable bool
	Link       bool // A symbolic link or a submodule. It has no size.
}

// List gives all the files of a tree or commit, sorted by path. In a partial clone it
// leaves out those that git has not downloaded.
func (r *Repo) List(ctx context.Context, tree string) ([]Entry, error) {
	entries, err := r.entries(ctx, tree)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if r.isPartialClone() {
		_, missing, err := r.objectsOf(ctx, []string{tree}, nil)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry Entry) bool { return missing[entry.ID] })
	}
	// Git must open each blob to learn its size, so the sizes are remembered in the store.
	const worthSaving = 100
	file := filepath.Join(r.store, "sizes")
	saved, _ := os.ReadFile(file)
	sizes := make(map[string]int64, len(entries))
	parseSizes(string(saved), sizes)
	asked, err := r.fillSizes(ctx, entries, sizes)
	if err == nil && asked >= worthSaving {
		_ = renameio.WriteFile(file, formatSizes(entries), 0o600)
	}
	return entries, err
}

// Find is List for those of the paths that are ordinary files in the tree.
func (r *Repo) Find(ctx context.Context, tree string, paths []string) ([]Entry, error) {
	entries, err := r.filesAmong(ctx, tree, paths)
	if err != nil {
		return nil, err
	}
	_, err = r.fillSizes(ctx, entries, map[string]int64{})
	return entries, err
}

func (r *Repo) filesAmong(ctx context.Context, tree string, paths []string) ([]Entry, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	wanted := map[string]bool{}
	for _, path := range paths {
		wanted[path] = true
	}
	// Matching many names against every entry is slower than listing them all.
	if len(paths) > 200 || slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsLocal(path) }) {
		paths = nil
	}
	entries, err := r.entries(ctx, tree, paths...)
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Link || !wanted[entry.Path] }), err
}

// entries lists the given paths of a tree, or all of it, without sizes.
func (r *Repo) entries(ctx context.Context, tree string, paths ...string) ([]Entry, error) {
	if tree == "" {
		return nil, nil
	}
	out, err := r.git(ctx, "", append([]string{"ls-tree", "-r", "-z", tree, "--"}, literally(paths)...)...)
	if err != nil {
		return nil, err
	}
	lines := splitNUL(out)
	entries := make([]Entry, len(lines))
	for i, line := range lines {
		// The line is "mode type id\tpath".
		about, path, _ := strings.Cut(line, "\t")
		entries[i] = Entry{
			Path:       path,
			ID:         about[strings.LastIndexByte(about, ' ')+1:],
			Executable: strings.HasPrefix(about, "100755"),
			Link:       !strings.HasPrefix(about, "100"),
		}
	}
	return entries, nil
}

// fillSizes asks git for the sizes that are not known, and says how many those were.
func (r *Repo) fillSizes(ctx context.Context, entries []Entry, sizes map[string]int64) (asked int, err error) {
	var unknown []string
	for _, entry := range entries {
		if _, known := sizes[entry.ID]; !known && !entry.Link {
			unknown = append(unknown, entry.ID)
		}
	}
	if len(unknown) > 0 {
		out, err := r.git(ctx, terminated(unknown, "\n"), "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
		if err != nil {
			return 0, err
		}
		parseSizes(out, sizes)
	}
	for i, entry := range entries {
		if entry.Link {
			continue
		}
		size, known := sizes[entry.ID]
		if !known {
			return 0, fmt.Errorf("git has lost the content of %q; check the repository with `git fsck`", entry.Path)
		}
		entries[i].Size = size
	}
	return len(unknown), nil
}

func formatSizes(entries []Entry) (text []byte) {
	for _, entry := range entries {
		if !entry.Link {
			text = fmt.Appendln(text, entry.ID, entry.Size)
		}
	}
	return text
}

func parseSizes(text string, sizes map[string]int64) {
	for line := range strings.Lines(text) {
		id, number, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if size, err := strconv.ParseInt(number, 10, 64); err == nil {
			sizes[id] = size
		}
	}
}

// Read gives the contents of those paths that are ordinary files in a tree. It leaves out
// a file over MaxFileBytes.
func (r *Repo) Read(ctx context.Context, tree string, paths []string) (map[string]string, error) {
	files := map[string]string{}
	entries, err := r.filesAmong(ctx, tree, paths)
	if err != nil {
		return files, err
	}
	var ids []string
	pathsOf := map[string][]string{}
	for _, entry := range entries {
		if pathsOf[entry.ID] == nil {
			ids = append(ids, entry.ID)
		}
		pathsOf[entry.ID] = append(pathsOf[entry.ID], entry.Path)
	}
	err = r.Blobs(ctx, ids, func(id string, size int64, blob io.Reader) error {
		if size > MaxFileBytes {
			return nil
		}
		var text strings.Builder
		text.Grow(int(size))
		_, err := io.Copy(&text, blob)
		for _, path := range pathsOf[id] {
			files[path] = text.String()
		}
		return err
	})
	return files, err
}

// Blobs calls visit with each of the blobs in turn, and stops at its first error. Visit
// may read as little of a blob as it likes.
func (r *Repo) Blobs(ctx context.Context, ids []string, visit func(id string, size int64, blob io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var stderr strings.Builder
	cmd := r.command(running, "cat-file", "--buffer", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(terminated(ids, "\n"))
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return gitError(ctx, "cat-file", "", err)
	}
	err = visitBlobs(bufio.NewReaderSize(stdout, 64<<10), ids, visit)
	if err != nil {
		stop()
	}
	exit := cmd.Wait()
	if err == nil || ctx.Err() != nil || stderr.Len() > 0 {
		// Git's own failure says more than the output that it cut short.
		return cmp.Or(gitError(ctx, "cat-file", stderr.String(), exit), err)
	}
	return err
}

func visitBlobs(out *bufio.Reader, ids []string, visit func(id string, size int64, blob io.Reader) error) error {
	for _, id := range ids {
		header, _ := out.ReadString('\n')
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			return fmt.Errorf("git cannot read the file with the id %s; check the repository with `git fsck`", id)
		}
		blob := &io.LimitedReader{R: out, N: size}
		if err := visit(id, size, blob); err != nil {
			return err
		}
		// A line end follows each blob.
		if _, err := out.Discard(int(blob.N) + 1); err != nil {
			return err
		}
	}
	return nil
}
