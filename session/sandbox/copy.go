// Package sandbox keeps the folder that the reviewer reads in place of the project: the
// text files of the tree under review, with secrets masked and withheld files absent.
package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// Folder is the name of the copy in a project's state folder.
	Folder = "copy"
	// MaxAge is how long a copy that no review uses is kept.
	MaxAge = 7 * 24 * time.Hour
)

// Copy is a project's one copy. Its user must hold the project's review lock.
type Copy struct {
	Project string // The reviewer's working folder.
	Before  string // The earlier version of each changed or deleted file.
	Scratch string // The only place where the reviewer may write.
	dir     string
}

// New names the copy in dir, and writes nothing.
func New(dir string) *Copy {
	dir = filepath.Clean(dir)
	return &Copy{
		Project: filepath.Join(dir, projectFolder),
		Before:  filepath.Join(dir, beforeFolder),
		Scratch: filepath.Join(dir, scratchFolder),
		dir:     dir,
	}
}

const (
	projectFolder = "project"
	beforeFolder  = "before"
	scratchFolder = "scratch"
)

// EmptyScratch leaves an empty scratch folder, whatever the reviewer has done to it.
func (c *Copy) EmptyScratch() error {
	if err := removeAll(c.Scratch); err != nil {
		return c.failure(err)
	}
	return c.failure(os.MkdirAll(c.Scratch, 0o700))
}

// Remove removes the copy. The next Sync makes it anew.
func (c *Copy) Remove() error {
	if err := errors.Join(removeAll(c.manifestPath()), removeAll(c.dir)); err != nil {
		return fmt.Errorf("remove the reviewer's copy: %w; delete %s yourself", err, c.dir)
	}
	return nil
}

// RemoveOld removes the copy of each project under the state folder that no review has
// used for the given time. It only saves room, so it reports no failure.
func RemoveOld(stateDir string, age time.Duration) {
	names, _ := fs.Glob(os.DirFS(stateDir), "projects/*/"+Folder)
	for _, name := range names {
		dir := filepath.Join(stateDir, name)
		if info, err := os.Lstat(dir); err == nil && time.Since(info.ModTime()) > age {
			_ = New(dir).Remove()
		}
	}
}

func (c *Copy) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("make the reviewer's copy: %w; make room, or delete %s", err, c.dir)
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
