package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// onDisk is what the copy holds now, by names such as "project/cmd/main.go".
type onDisk struct {
	files   map[string]stamp
	folders map[string]bool
	strays  []string // What a sync would never write, such as links.
}

// makeFolders readies the copy for a sync: it makes the folders that are missing, removes
// all beside them, and empties the scratch folder.
func (c *Copy) makeFolders() error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(c.dir), 0o700), makePrivateFolder(c.dir)); err != nil {
		return c.failure(err)
	}
	entries, err := os.ReadDir(c.dir)
	for _, entry := range entries {
		if name := entry.Name(); name != projectFolder && name != beforeFolder && name != scratchFolder {
			err = errors.Join(err, removeAll(c.path(name)))
		}
	}
	// RemoveOld goes by this time.
	now := time.Now()
	err = errors.Join(err, os.Chtimes(c.dir, now, now), makePrivateFolder(c.Project), makePrivateFolder(c.Before))
	if err != nil {
		return c.failure(err)
	}
	return c.emptyScratch()
}

// inspect finds what is in project/ and before/.
func (c *Copy) inspect() (onDisk, error) {
	disk := onDisk{files: map[string]stamp{}, folders: map[string]bool{}}
	err := errors.Join(c.inspectFolder(projectFolder, &disk), c.inspectFolder(beforeFolder, &disk))
	return disk, err
}

func (c *Copy) path(name string) string { return c.dir + "/" + name }

func makePrivateFolder(dir string) error {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		return os.Chmod(dir, 0o700)
	}
	return errors.Join(removeAll(dir), os.Mkdir(dir, 0o700))
}

func (c *Copy) inspectFolder(folder string, disk *onDisk) error {
	disk.folders[folder] = true
	dir, err := os.OpenFile(c.path(folder), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return err
	}
	fd := int(dir.Fd())
	for _, base := range names {
		// Asking by the open folder takes half the time of asking by the whole path.
		var stat unix.Stat_t
		err := unix.Fstatat(fd, base, &stat, unix.AT_SYMLINK_NOFOLLOW)
		name := folder + "/" + base
		switch {
		case err == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG:
			disk.files[name] = stampOf(&stat)
		case err == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR && stat.Mode&0o700 == 0o700:
			err = c.inspectFolder(name, disk)
		default:
			err = nil
			disk.strays = append(disk.strays, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) removeStrays(disk onDisk) error {
	for _, name := range disk.strays {
		if err := removeAll(c.path(name)); err != nil {
			return err
		}
	}
	return nil
}

// removeEmptyFolders removes the folders that lead to none of the files.
func (c *Copy) removeEmptyFolders(folders map[string]bool, files []file) error {
	used := map[string]bool{".": true, projectFolder: true, beforeFolder: true}
	for _, f := range files {
		for dir := parentOf(f.Name); !used[dir]; dir = parentOf(dir) {
			used[dir] = true
		}
	}
	for folder := range folders {
		if used[folder] {
			continue
		}
		if err := removeAll(c.path(folder)); err != nil {
			return err
		}
		delete(folders, folder)
	}
	return nil
}

// parentOf is path.Dir for a path that is already clean, and much faster.
func parentOf(name string) string {
	if slash := strings.LastIndexByte(name, '/'); slash > 0 {
		return name[:slash]
	}
	return "."
}
