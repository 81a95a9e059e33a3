package worktree

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Change is what happened to one file.
type Change struct {
	Path    string
	OldPath string // Set for a rename.
	Status  string // added, modified, deleted or renamed.
	Binary  bool
	Link    bool   // A symbolic link or a submodule, which are never followed.
	Patch   string // In git's format, with its header.
}

// Diff compares two trees or commits.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]Change, error) {
	if from == to {
		return nil, nil
	}
	trees := []string{from, to}
	if i := slices.Index(trees, ""); i >= 0 {
		empty, err := r.line(ctx, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		trees[i] = empty
	}
	out, err := r.git(ctx, "", "diff-tree", "-r", "-z", "--find-renames", "--raw", "--patch", trees[0], trees[1], "--")
	if err != nil || out == "" {
		return nil, err
	}
	list, patches, _ := strings.Cut(out, "\x00\x00")
	var changes []Change
	for fields := strings.Split(list, "\x00"); len(fields) >= 2; fields = fields[2:] {
		// The entry is ":oldmode newmode oldid newid status".
		entry := strings.Fields(fields[0][1:])
		change := Change{Status: map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed", 'M': "modified", 'T': "modified"}[entry[4][0]]}
		if change.Status == "renamed" {
			change.OldPath, fields = fields[1], fields[1:]
		}
		change.Path = fields[1]
		change.Link = slices.ContainsFunc(entry[:2], func(mode string) bool { return mode == "120000" || mode == "160000" })
		end := endOfPatch(patches, 0)
		if entry[4] == "T" {
			// A file that became a link is printed as a deletion and an addition.
			end = endOfPatch(patches, end)
		}
		change.Patch, patches = patches[:end], patches[end:]
		change.Binary = !strings.Contains(change.Patch, "\n@@ ") && strings.Contains(change.Patch, "\nBinary files ")
		changes = append(changes, change)
	}
	return changes, nil
}

func endOfPatch(patches string, start int) int {
	if next := strings.Index(patches[start:], "\ndiff --git "); next >= 0 {
		return start + next + 1
	}
	return len(patches)
}

// Line is one line of a patch's hunks.
type Line struct {
	Mark     byte // '+', '-', ' ', or '@' for the start of a hunk.
	Old, New int  // Line numbers, or 0 on the side that lacks the line.
	Text     string
}

// Lines takes the patch apart.
func (c Change) Lines() []Line {
	var (
		lines         []Line
		before, after int
	)
	for text := range strings.Lines(c.Patch) {
		text = strings.TrimRight(text, "\r\n")
		switch {
		case strings.HasPrefix(text, "@@ -"):
			oldRange, rest, _ := strings.Cut(text[4:], " +")
			newRange, heading, _ := strings.Cut(rest, " @@")
			before, after = rangeStart(oldRange), rangeStart(newRange)
			lines = append(lines, Line{Mark: '@', Text: strings.TrimSpace(heading)})
		case lines == nil || text == "":
		case text[0] == '+':
			lines = append(lines, Line{'+', 0, after, text[1:]})
			after++
		case text[0] == '-':
			lines = append(lines, Line{'-', before, 0, text[1:]})
			before++
		case text[0] == ' ':
			lines = append(lines, Line{' ', before, after, text[1:]})
			before, after = before+1, after+1
		}
	}
	return lines
}

func rangeStart(text string) int {
	text, _, _ = strings.Cut(text, ",")
	start, _ := strconv.Atoi(text)
	return start
}

// Read gives the contents of those paths that are ordinary files in a tree.
func (r *Repo) Read(ctx context.Context, tree string, paths []string) (map[string]string, error) {
	files := map[string]string{}
	if tree == "" || len(paths) == 0 {
		return files, nil
	}
	wanted := map[string]bool{}
	for _, path := range paths {
		wanted[path] = true
	}
	args := []string{"--literal-pathspecs", "ls-tree", "-r", "-z", tree, "--"}
	// Matching many names against every entry is slower than listing them all.
	if len(paths) <= 200 {
		args = append(args, paths...)
	}
	listed, err := r.git(ctx, "", args...)
	var names, ids []string
	for _, entry := range splitNUL(listed) {
		if about, path, _ := strings.Cut(entry, "\t"); wanted[path] && strings.HasPrefix(about, "100") {
			names, ids = append(names, path), append(ids, strings.Fields(about)[2])
		}
	}
	if err != nil || ids == nil {
		return files, err
	}
	out, err := r.git(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil {
			return nil, fmt.Errorf("read %s from a snapshot: %s", name, header)
		}
		files[name], out = rest[:size], rest[size+1:]
	}
	return files, nil
}
