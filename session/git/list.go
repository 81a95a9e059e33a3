package git

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Entry is a file of a tree.
type Entry struct {
	Path, ID   string
	Size       int64
	Executable bool
	Link       bool // A symbolic link or a submodule. It has no size.
}

func (e Entry) mode() string {
	switch {
	case e.Link:
		return ModeLink
	case e.Executable:
		return "100755"
	}
	return "100644"
}

// listing is all the files of a tree. The latest is kept on disk, since git must open each
// blob to learn its size.
type listing struct {
	Tree    string
	Entries []Entry // Sorted by path.
}

// unknownSize stands in an Entry until git has been asked.
const unknownSize = -1

// List gives all the files of a tree or commit, sorted by path. In a partial clone it
// leaves out those that git has not downloaded.
func (t Trees) List(ctx context.Context, tree string) ([]Entry, error) {
	file := filepath.Join(t.scratch, "listing")
	last := t.memory.listing()
	if last.Entries == nil {
		last = readListing(file)
	}
	if IsID(tree) && last.Tree == tree {
		t.memory.keepListing(last)
		return slices.Clone(last.Entries), nil
	}
	entries, err := t.listAfter(ctx, last, tree)
	if err == nil {
		err = t.fillSizes(ctx, entries)
	}
	if err != nil {
		return nil, err
	}
	next := listing{Entries: entries}
	if IsID(tree) && !t.Partial {
		next.Tree = tree
	}
	t.memory.keepListing(next)
	const worthSaving = 100
	if len(entries) >= worthSaving {
		next.save(file)
	}
	return slices.Clone(entries), nil
}

// save needs no care, since a file that is damaged fails its checksum, and then only costs time.
func (l listing) save(file string) {
	data := fmt.Appendf(make([]byte, 0, 100*len(l.Entries)), "%s\x00", l.Tree)
	for _, entry := range l.Entries {
		for _, field := range []string{entry.mode(), entry.ID, strconv.FormatInt(entry.Size, 10), entry.Path} {
			data = append(append(data, field...), 0)
		}
	}
	_ = os.WriteFile(file, binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), 0o600)
}

func readListing(file string) listing {
	data, _ := os.ReadFile(file)
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return listing{}
	}
	fields := strings.Split(string(data[:end-1]), "\x00")
	saved := listing{Tree: fields[0], Entries: make([]Entry, 0, len(fields)/4)}
	for fields = fields[1:]; len(fields) >= 4; fields = fields[4:] {
		entry := Side{Mode: fields[0], ID: fields[1]}.entry(fields[3])
		entry.Size, _ = strconv.ParseInt(fields[2], 10, 64)
		saved.Entries = append(saved.Entries, entry)
	}
	return saved
}

// listAfter lists a tree, and takes from an earlier listing all that it can.
func (t Trees) listAfter(ctx context.Context, last listing, tree string) ([]Entry, error) {
	if changes, known := t.memory.changes(last.Tree, tree); known && last.Tree != "" {
		return last.with(changes), nil
	}
	entries, err := t.entries(ctx, tree)
	if err == nil && t.Partial && len(entries) > 0 {
		var missing map[string]bool
		_, missing, err = t.Objects(ctx, []string{tree}, nil)
		entries = slices.DeleteFunc(entries, func(entry Entry) bool { return missing[entry.ID] })
	}
	for i, entry := range entries {
		if was, found := last.find(entry.Path); found && was.ID == entry.ID {
			entries[i].Size = was.Size
		}
	}
	return entries, err
}

func (l listing) find(path string) (Entry, bool) {
	i, found := slices.BinarySearchFunc(l.Entries, path, func(entry Entry, path string) int { return strings.Compare(entry.Path, path) })
	if !found {
		return Entry{}, false
	}
	return l.Entries[i], true
}

// with gives the entries after some changes.
func (l listing) with(changes []Change) []Entry {
	gone := map[string]bool{}
	for _, change := range changes {
		gone[change.PathBefore()] = true
	}
	entries := slices.DeleteFunc(slices.Clone(l.Entries), func(entry Entry) bool { return gone[entry.Path] })
	for _, change := range changes {
		if change.After.Mode != modeAbsent {
			entries = append(entries, change.After.entry(change.Path))
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

// Find is List for those of the paths that are ordinary files in the tree.
func (t Trees) Find(ctx context.Context, tree string, paths []string) ([]Entry, error) {
	entries, err := t.filesAmong(ctx, tree, paths)
	if err != nil {
		return nil, err
	}
	return entries, t.fillSizes(ctx, entries)
}

func (t Trees) filesAmong(ctx context.Context, tree string, paths []string) ([]Entry, error) {
	var (
		entries []Entry
		unknown []string
	)
	last, sides := t.memory.listing(), t.memory.sidesIn(tree)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if side, known := sides[path]; known {
			entries = append(entries, side.entry(path))
		} else if last.Tree != tree {
			unknown = append(unknown, path)
		} else if entry, found := last.find(path); found {
			entries = append(entries, entry)
		}
	}
	asked, err := t.lookUp(ctx, tree, unknown)
	entries = slices.DeleteFunc(append(entries, asked...), func(entry Entry) bool { return entry.Link })
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, err
}

// lookUp asks git what a tree has at some sorted paths.
func (t Trees) lookUp(ctx context.Context, tree string, paths []string) ([]Entry, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	asked := paths
	// Matching many names against every entry is slower than listing them all.
	if len(paths) > 200 || slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsLocal(path) }) {
		asked = nil
	}
	entries, err := t.entries(ctx, tree, asked...)
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		_, wanted := slices.BinarySearch(paths, entry.Path)
		return !wanted
	}), err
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
		entries[i] = Side{Mode: about[:6], ID: about[strings.LastIndexByte(about, ' ')+1:]}.entry(path)
	}
	return entries, nil
}

// fillSizes asks git for the sizes that are not known.
func (t Trees) fillSizes(ctx context.Context, entries []Entry) error {
	var unknown []string
	for _, entry := range entries {
		if entry.Size == unknownSize {
			unknown = append(unknown, entry.ID)
		}
	}
	sizes, err := t.sizes(ctx, unknown)
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if entry.Size != unknownSize {
			continue
		}
		size, known := sizes[entry.ID]
		if !known {
			return fmt.Errorf("git has lost the content of %q; check the repository with `git fsck`", entry.Path)
		}
		entries[i].Size = size
	}
	return nil
}
