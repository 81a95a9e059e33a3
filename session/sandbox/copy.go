package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"pairhelm/session/config"
)

// The copies that are kept in a project's state folder.
const (
	reviewFolder   = "copy"
	questionFolder = "today"
)

// MaxAge is how long a copy that nothing uses is kept.
const MaxAge = 7 * 24 * time.Hour

// Copy is a folder that Codex reads in place of the project: the text files of a tree, with
// secrets masked and withheld files absent.
type Copy struct {
	Project string // Codex's working folder.
	Before  string // The earlier version of each changed or deleted file.

	scratch string
	dir     string
	files   []file // What the last sync left.
}

// ReviewCopy names the reviewer's copy of the project at root, and writes nothing.
func ReviewCopy(root string) *Copy {
	return newCopy(filepath.Join(config.ProjectDir(root), reviewFolder))
}

func newCopy(dir string) *Copy {
	dir = filepath.Clean(dir)
	return &Copy{
		Project: filepath.Join(dir, projectFolder),
		Before:  filepath.Join(dir, beforeFolder),
		scratch: filepath.Join(dir, scratchFolder),
		dir:     dir,
	}
}

const (
	projectFolder = "project"
	beforeFolder  = "before"
	scratchFolder = "scratch"
)

// emptyScratch leaves an empty scratch folder, whatever Codex has done to it.
func (c *Copy) emptyScratch() error {
	if err := removeAll(c.scratch); err != nil {
		return c.failure(err)
	}
	return c.failure(os.MkdirAll(c.scratch, 0o700))
}

// Remove removes the copy. The next sync makes it anew.
func (c *Copy) Remove() error {
	if err := errors.Join(removeAll(c.manifestPath()), removeAll(c.dir)); err != nil {
		return fmt.Errorf("remove the masked copy: %w; delete %s yourself", err, c.dir)
	}
	return nil
}

// RemoveOld removes each copy under the state folder that nothing has
// used for the given time. It only saves room, so it reports no failure.
func RemoveOld(stateDir string, age time.Duration) {
	reviews, _ := fs.Glob(os.DirFS(stateDir), "projects/*/"+reviewFolder)
	questions, _ := fs.Glob(os.DirFS(stateDir), "projects/*/"+questionFolder)
	for _, name := range append(reviews, questions...) {
		dir := filepath.Join(stateDir, name)
		if info, err := os.Lstat(dir); err == nil && time.Since(info.ModTime()) > age {
			_ = newCopy(dir).Remove()
		}
	}
}

func (c *Copy) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("make the masked copy: %w; make room, or delete %s", err, c.dir)
}

// removeAll also removes folders that have been made read-only or unreadable. It follows no link.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	if parent, err := os.OpenRoot(filepath.Dir(path)); err == nil {
		unlockFolders(parent, filepath.Base(path))
		_ = parent.Close()
	}
	return os.RemoveAll(path)
}

// unlockFolders goes from folder to folder, since a whole path may be longer than the system takes.
func unlockFolders(parent *os.Root, name string) {
	if info, err := parent.Lstat(name); err != nil || !info.IsDir() {
		return
	}
	_ = parent.Chmod(name, 0o700)
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return
	}
	defer func() { _ = dir.Close() }()
	entries, _ := fs.ReadDir(dir.FS(), ".")
	for _, entry := range entries {
		if entry.IsDir() {
			unlockFolders(dir, entry.Name())
		}
	}
}
