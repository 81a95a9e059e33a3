package git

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

// Trees reads and compares trees. They are named by their ids or a commit's, and "" is
// the empty tree.
type Trees struct {
	Git     Runner
	Scratch string // A folder of our own, for caches and temporary files.
	Partial bool   // The repository is a partial clone.
}

// Has reports whether a tree or commit can still be read.
func (t Trees) Has(ctx context.Context, tree string) bool {
	if tree == "" {
		return true
	}
	_, err := t.Git.Run(ctx, "", "cat-file", "-e", tree)
	return err == nil
}

// OrEmpty turns "" into the id of the empty tree, which depends on the repository's hash.
func (t Trees) OrEmpty(ctx context.Context, tree string) (string, error) {
	if tree != "" {
		return tree, nil
	}
	return t.Git.Line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// Objects lists the trees and blobs that make up the wanted trees, but not the others.
// Those that git lacks are given apart.
func (t Trees) Objects(ctx context.Context, wanted, others []string) (present []string, missing map[string]bool, err error) {
	var input strings.Builder
	for _, tree := range wanted {
		input.WriteString(tree + "^{tree}\n")
	}
	for _, tree := range others {
		input.WriteString("^" + tree + "^{tree}\n")
	}
	out, err := t.Git.Run(ctx, input.String(), "rev-list", "--objects", "--no-object-names", "--missing=print", "--stdin")
	missing = map[string]bool{}
	for id := range strings.FieldsSeq(out) {
		if id, isMissing := strings.CutPrefix(id, "?"); isMissing {
			missing[id] = true
		} else {
			present = append(present, id)
		}
	}
	return present, missing, err
}

// Entry is a file of a tree.
type Entry struct {
	Path, ID   string
	Size       int64
	Executable bool
	Link       bool // A symbolic link or a submodule. It has no size.
}

// List gives all the files of a tree or commit, sorted by path. In a partial clone it
// leaves out those that git has not downloaded.
func (t Trees) List(ctx context.Context, tree string) ([]Entry, error) {
	entries, err := t.entries(ctx, tree)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if t.Partial {
		_, missing, err := t.Objects(ctx, []string{tree}, nil)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry Entry) bool { return missing[entry.ID] })
	}
	// Git must open each blob to learn its size, so the sizes are remembered in the store.
	const worthSaving = 100
	file := filepath.Join(t.Scratch, "sizes")
	saved, _ := os.ReadFile(file)
	sizes := make(map[string]int64, len(entries))
	parseSizes(string(saved), sizes)
	asked, err := t.fillSizes(ctx, entries, sizes)
	if err == nil && asked >= worthSaving {
		_ = renameio.WriteFile(file, formatSizes(entries), 0o600)
	}
	return entries, err
}

// Find is List for those of the paths that are ordinary files in the tree.
func (t Trees) Find(ctx context.Context, tree string, paths []string) ([]Entry, error) {
	entries, err := t.filesAmong(ctx, tree, paths)
	if err != nil {
		return nil, err
	}
	_, err = t.fillSizes(ctx, entries, map[string]int64{})
	return entries, err
}

func (t Trees) filesAmong(ctx context.Context, tree string, paths []string) ([]Entry, error) {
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
	entries, err := t.entries(ctx, tree, paths...)
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Link || !wanted[entry.Path] }), err
}

// entries lists the given paths of a tree, or all of it, without sizes.
func (t Trees) entries(ctx context.Context, tree string, paths ...string) ([]Entry, error) {
	if tree == "" {
		return nil, nil
	}
	out, err := t.Git.Run(ctx, "", append([]string{"ls-tree", "-r", "-z", tree, "--"}, Literally(paths)...)...)
	if err != nil {
		return nil, err
	}
	lines := SplitNUL(out)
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
func (t Trees) fillSizes(ctx context.Context, entries []Entry, sizes map[string]int64) (asked int, err error) {
	var unknown []string
	for _, entry := range entries {
		if _, known := sizes[entry.ID]; !known && !entry.Link {
			unknown = append(unknown, entry.ID)
		}
	}
	if len(unknown) > 0 {
		out, err := t.Git.Run(ctx, Terminated(unknown, "\n"), "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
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
func (t Trees) Read(ctx context.Context, tree string, paths []string) (map[string]string, error) {
	files := map[string]string{}
	entries, err := t.filesAmong(ctx, tree, paths)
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
	err = t.Blobs(ctx, ids, func(id string, size int64, blob io.Reader) error {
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
func (t Trees) Blobs(ctx context.Context, ids []string, visit func(id string, size int64, blob io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var stderr strings.Builder
	cmd := t.Git.Command(running, "cat-file", "--buffer", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(Terminated(ids, "\n"))
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return Failure(ctx, "cat-file", "", err)
	}
	err = visitBlobs(bufio.NewReaderSize(stdout, 64<<10), ids, visit)
	if err != nil {
		stop()
	}
	exit := cmd.Wait()
	if err == nil || ctx.Err() != nil || stderr.Len() > 0 {
		// Git's own failure says more than the output that it cut short.
		return cmp.Or(Failure(ctx, "cat-file", stderr.String(), exit), err)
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
