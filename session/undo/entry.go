package undo

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"time"
	"unicode/utf8"
)

// Kind is what made a change.
type Kind string

// The kinds.
const (
	Task  Kind = "task"
	Patch Kind = "patch"
	Fix   Kind = "fix"
)

// About describes a change to whoever may take it back.
type About struct {
	Kind    Kind   `json:"kind"`
	Summary string `json:"summary"`
	// Memo is the writer's own, and is only kept for it.
	Memo json.RawMessage `json:"memo,omitempty"`
}

// Entry is one task, patch or fix that changed something.
type Entry struct {
	ID int `json:"-"` // Its folder's name. It counts up within a project.
	About
	Time     time.Time `json:"time"`
	Changes  []Change  `json:"changes"` // Sorted by path.
	Checkout Checkout  `json:"checkout,omitzero"`
	// Running is set until the writer has finished. If its lock is free, it was killed.
	Running  bool      `json:"-"`
	Killed   bool      `json:"killed,omitempty"`
	UndoneAt time.Time `json:"undone_at,omitzero"`
	// Stuck is set once the user was told that none of it can be reversed. It is then passed
	// over for as long as that holds.
	Stuck bool `json:"stuck,omitempty"`

	dir string
}

// String is as in "task 3".
func (e Entry) String() string { return fmt.Sprintf("%s %d", e.Kind, e.ID) }

// Files lists the files and links that changed, and no folder.
func (e Entry) Files() []string {
	return e.paths(func(c Change) bool { return c.isFile() })
}

// IgnoredFiles lists those of Files that git does not show.
func (e Entry) IgnoredFiles() []string {
	return e.paths(func(c Change) bool { return c.isFile() && c.Ignored })
}

// LostFiles lists those of Files whose old content is not saved.
func (e Entry) LostFiles() []string {
	return e.paths(func(c Change) bool { return c.Before != nil && c.Before.Unsaved })
}

// PartlyUndone reports an undo that had to leave some files as they were.
func (e Entry) PartlyUndone() bool {
	return !e.UndoneAt.IsZero() && len(e.paths(func(c Change) bool { return !c.Undone })) > 0
}

func (e Entry) paths(wanted func(Change) bool) (paths []string) {
	for _, c := range e.Changes {
		if wanted(c) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// Change is what happened to one file, link or folder. A nil side does not exist.
type Change struct {
	Path   string   `json:"path"`
	Before *Version `json:"before"`
	After  *Version `json:"after"`
	// Ignored marks what git ignores, or what lies in a nested repository.
	Ignored bool `json:"ignored,omitempty"`
	// Secret marks an untracked credential file, whose text is never shown.
	Secret bool `json:"secret,omitempty"`
	// Later marks what was last written after its task had been killed, so by someone else.
	Later  bool `json:"later,omitempty"`
	Undone bool `json:"undone,omitempty"`
}

func (c Change) isFile() bool { return c.Before.hasContent() || c.After.hasContent() }

// storedChange keeps a name that is not UTF-8, which JSON would mangle.
type storedChange struct {
	plainChange
	RawPath []byte `json:"raw_path,omitempty"`
}

// plainChange is a Change without its JSON methods.
type plainChange Change

// MarshalJSON implements json.Marshaler.
func (c Change) MarshalJSON() ([]byte, error) {
	stored := storedChange{plainChange: plainChange(c)}
	if !utf8.ValidString(c.Path) {
		stored.RawPath = []byte(c.Path)
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Change) UnmarshalJSON(data []byte) error {
	var stored storedChange
	err := json.Unmarshal(data, &stored)
	*c = Change(stored.plainChange)
	if stored.RawPath != nil {
		c.Path = string(stored.RawPath)
	}
	return err
}

// Version is a file, link or folder at one time. A link's content is its target.
type Version struct {
	Mode fs.FileMode `json:"mode"`
	// Offset and Size say where the content is in the entry's pack.
	Offset int64 `json:"offset,omitempty"`
	Size   int64 `json:"size,omitempty"`
	// Unsaved marks content that was too large, or unreadable. Stamp may still identify it.
	Unsaved bool  `json:"unsaved,omitempty"`
	Stamp   stamp `json:"stamp,omitzero"`
}

func (v *Version) hasContent() bool { return v != nil && !v.Mode.IsDir() }

func (v *Version) isFolder() bool { return v != nil && v.Mode.IsDir() }
