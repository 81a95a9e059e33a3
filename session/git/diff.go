package git

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Change is what happened to one file. Binary, Link and LFS each mean that no side of it
// is ordinary text: a file that becomes a link, or a link that becomes a file, has none
// of them, and its patch holds the text.
type Change struct {
	Path           string
	OldPath        string // Set for a rename.
	Status         string // added, modified, deleted or renamed.
	Added, Removed int    // Lines of the patch.
	Binary         bool   // By its content, whatever git's attributes say.
	MostlyText     bool   // Binary only by a few NULs in what is otherwise text.
	Link           bool   // A symbolic link or a submodule, which are never followed.
	Submodule      bool
	LFS            bool   // Kept in Git LFS.
	Unread         bool   // May hold lines that the patch lacks: it is over MaxFileBytes, unreadable, or UTF-16.
	Patch          string // In git's format, with its header.
}

// ModeSubmodule is the mode that git gives to a submodule.
const ModeSubmodule = "160000"

// side is a file before or after its change.
type side struct{ mode, id string }

func (s side) isFile() bool { return strings.HasPrefix(s.mode, "100") }

// rawChange is a change as git reports it.
type rawChange struct {
	Change
	before, after side
}

// Diff compares two trees or commits.
func (t Trees) Diff(ctx context.Context, from, to string) ([]Change, error) {
	if from == to {
		return nil, nil
	}
	from, fromErr := t.OrEmpty(ctx, from)
	to, toErr := t.OrEmpty(ctx, to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return nil, err
	}
	out, err := t.Git.Run(ctx, "", "diff-tree", "-r", "-z", "--find-renames", "--ignore-submodules=none", "--raw", "--patch", from, to, "--")
	if err != nil || out == "" {
		return nil, err
	}
	raw := parseDiff(out)
	if err := t.judgeByContent(ctx, raw); err != nil {
		return nil, err
	}
	changes := make([]Change, len(raw))
	for i, change := range raw {
		_, hunks := splitPatch(change.Patch)
		change.Added = strings.Count(hunks, "\n+")
		change.Removed = strings.Count(hunks, "\n-")
		changes[i] = change.Change
	}
	return changes, t.markLFS(ctx, from, changes)
}

func parseDiff(out string) []rawChange {
	statuses := map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed", 'M': "modified", 'T': "modified"}
	list, patches, _ := strings.Cut(out, "\x00\x00")
	var changes []rawChange
	for fields := strings.Split(list, "\x00"); len(fields) >= 2; fields = fields[2:] {
		// The entry is ":oldmode newmode oldid newid status".
		entry := strings.Fields(fields[0][1:])
		change := rawChange{before: side{mode: entry[0], id: entry[2]}, after: side{mode: entry[1], id: entry[3]}}
		change.Status = statuses[entry[4][0]]
		if change.Status == "renamed" {
			change.OldPath = fields[1]
			fields = fields[1:]
		}
		change.Path = fields[1]
		if !change.before.isFile() && !change.after.isFile() {
			change.Link = true
			change.Submodule = change.before.mode == ModeSubmodule || change.after.mode == ModeSubmodule
		}
		end := endOfPatch(patches, 0)
		change.Patch = patches[:end]
		if entry[4] == "T" {
			// A change of type is printed as a deletion and an addition. The file's half stays.
			middle := end
			end = endOfPatch(patches, middle)
			if !change.before.isFile() {
				change.Patch = patches[middle:end]
			}
		}
		patches = patches[end:]
		changes = append(changes, change)
	}
	return changes
}

func endOfPatch(patches string, start int) int {
	if next := strings.Index(patches[start:], "\ndiff --git "); next >= 0 {
		return start + next + 1
	}
	return len(patches)
}

func splitPatch(patch string) (header, hunks string) {
	if at := strings.Index(patch, "\n@@ -"); at >= 0 {
		return patch[:at+1], patch[at+1:]
	}
	return patch, ""
}

// inDoubt reports a patch that may not show what the file holds. Git's word on what is
// binary cannot be taken, since attributes and settings overrule the content both ways.
func (c rawChange) inDoubt() bool {
	header, hunks := splitPatch(c.Patch)
	changedType := c.before.isFile() != c.after.isFile() && c.Status == "modified"
	return !c.Link && (changedType || strings.Contains(header, "\nBinary files ") || len(hunks) > MaxFileBytes ||
		strings.Contains(hunks, "\x00") || strings.Contains(hunks, pointerStart))
}

// judgeByContent reads the files whose patches are in doubt, and corrects their changes.
func (t Trees) judgeByContent(ctx context.Context, changes []rawChange) error {
	var (
		doubted []*rawChange
		ids     []string
	)
	for i, change := range changes {
		if !change.inDoubt() {
			continue
		}
		doubted = append(doubted, &changes[i])
		for _, s := range []side{change.before, change.after} {
			if s.isFile() {
				ids = append(ids, s.id)
			}
		}
	}
	contents := map[string]content{}
	err := t.Blobs(ctx, ids, func(id string, size int64, blob io.Reader) (err error) {
		contents[id], err = readContent(size, blob)
		return err
	})
	if err != nil {
		return err
	}
	for _, change := range doubted {
		var before, after content
		if change.before.isFile() {
			before = contents[change.before.id]
		}
		if change.after.isFile() {
			after = contents[change.after.id]
		}
		change.judge(before, after)
	}
	return nil
}

func (c *rawChange) judge(before, after content) {
	// A stray NUL does not take a file that was text out of review.
	if before.kind == kindText && after.kind == kindBinary {
		after = after.asText()
	}
	either := func(k kind) bool { return before.kind == k || after.kind == k }
	// A stand-in that has gone leaves no lines to miss.
	c.Unread = either(kindOpaque) || after.kind == kindStandIn
	switch {
	case c.Unread:
		c.withoutHunks()
	case either(kindText):
		c.withHunks(before.text(), after.text())
	case either(kindPointer):
		c.LFS = true
	case either(kindBinary):
		c.Binary = true
		c.MostlyText = after.asText().kind == kindText
		c.withoutHunks()
	}
}

// heading is the patch's header up to the names of the two sides.
func (c *rawChange) heading() string {
	header, _ := splitPatch(c.Patch)
	for _, end := range []string{"\n--- ", "\nBinary files "} {
		if at := strings.Index(header, end); at >= 0 {
			return header[:at+1]
		}
	}
	return header
}

func (c *rawChange) sideNames() (before, after string) {
	name := func(s side, path string) string {
		if !s.isFile() {
			return "/dev/null"
		}
		return QuotePath(path)
	}
	return name(c.before, "a/"+cmp.Or(c.OldPath, c.Path)), name(c.after, "b/"+c.Path)
}

func (c *rawChange) withoutHunks() {
	before, after := c.sideNames()
	c.Patch = c.heading() + "Binary files " + before + " and " + after + " differ\n"
}

func (c *rawChange) withHunks(oldText, newText string) {
	before, after := c.sideNames()
	_, hunks := splitPatch(string(diff.Diff("a", []byte(oldText), "b", []byte(newText))))
	c.Patch = c.heading() + "--- " + before + "\n+++ " + after + "\n" + hunks
}
