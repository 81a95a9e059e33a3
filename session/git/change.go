package git

import (
	"bufio"
	"cmp"
	"slices"
	"strings"
)

// Change is what happened to one file. Binary, Link and LFS each mean that no side of it
// is ordinary text: a file that becomes a link, or a link that becomes a file, has none
// of them, and its patch holds the text.
type Change struct {
	Path          string
	OldPath       string // Set for a rename.
	Status        string // added, modified, deleted or renamed.
	Before, After Side
	Link          bool // A symbolic link or a submodule, which are never followed.
	Submodule     bool

	// The rest takes a look at the content, which Changes does not take.

	Added, Removed int    // Lines.
	Binary         bool   // By its content, whatever git's attributes say.
	MostlyText     bool   // Binary only by a few NULs in what is otherwise text.
	LFS            bool   // Kept in Git LFS.
	Unread         bool   // May hold lines that the patch lacks: it is over MaxFileBytes, unreadable, or UTF-16.
	Omitted        bool   // The patch lacks its lines, since they are over the caller's limit.
	Patch          string // In git's format, with its header.
}

// PathBefore is the file's name before the change.
func (c Change) PathBefore() string { return cmp.Or(c.OldPath, c.Path) }

// Paths lists the files that changes touch, under their old names too.
func Paths(changes []Change) []string {
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path, change.PathBefore())
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// The modes that git gives to what is not a file.
const (
	ModeLink      = "120000"
	ModeSubmodule = "160000"
	modeAbsent    = "000000"
)

// Side is a file before or after its change.
type Side struct{ Mode, ID string }

// IsFile is false for a link, a submodule, and a file that is absent.
func (s Side) IsFile() bool { return strings.HasPrefix(s.Mode, "100") }

func (s Side) entry(path string) Entry {
	if !s.IsFile() {
		return Entry{Path: path, ID: s.ID, Link: true}
	}
	return Entry{Path: path, ID: s.ID, Size: unknownSize, Executable: s.Mode == "100755"}
}

// changesType reports a file, link or submodule that became another of the three.
func (c Change) changesType() bool {
	return c.Status == "modified" && c.Before.Mode[:3] != c.After.Mode[:3]
}

// readChanges reads what git prints under --raw -z, up to the patches that may follow.
func readChanges(out *bufio.Reader) []Change {
	statuses := map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed", 'M': "modified", 'T': "modified"}
	field := func() string {
		text, _ := out.ReadString(0)
		return strings.TrimSuffix(text, "\x00")
	}
	var changes []Change
	for {
		// The entry is ":oldmode newmode oldid newid status".
		entry := strings.Fields(field())
		if len(entry) < 5 {
			return changes
		}
		change := Change{
			Status: statuses[entry[4][0]],
			Before: Side{Mode: entry[0][1:], ID: entry[2]},
			After:  Side{Mode: entry[1], ID: entry[3]},
		}
		if change.Status == "renamed" {
			change.OldPath = field()
		}
		change.Path = field()
		if !change.Before.IsFile() && !change.After.IsFile() {
			change.Link = true
			change.Submodule = change.Before.Mode == ModeSubmodule || change.After.Mode == ModeSubmodule
		}
		changes = append(changes, change)
	}
}
