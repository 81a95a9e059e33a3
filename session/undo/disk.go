package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// stamp changes whenever a file does. No program can set a file's change time back.
type stamp struct {
	Size    int64  `json:"size"`
	Inode   uint64 `json:"inode"`
	Changed int64  `json:"changed"` // In nanoseconds.
}

// status is what the disk says of a path, without following a link.
type status struct {
	Mode     fs.FileMode
	Stamp    stamp
	Modified int64
}

func (s status) changedAfter(t time.Time) bool { return s.Stamp.Changed > t.UnixNano() }

// statusOf uses unix.Lstat, since the standard library names the change time differently on macOS.
func statusOf(path string) (status, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(path, &stat); err != nil {
		return status{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	mode := fs.FileMode(stat.Mode & 0o777)
	if stat.Mode&unix.S_ISUID != 0 {
		mode |= fs.ModeSetuid
	}
	if stat.Mode&unix.S_ISGID != 0 {
		mode |= fs.ModeSetgid
	}
	if stat.Mode&unix.S_ISVTX != 0 {
		mode |= fs.ModeSticky
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return status{Mode: mode, Stamp: stamp{Size: stat.Size, Inode: stat.Ino, Changed: stat.Ctim.Nano()}, Modified: stat.Mtim.Nano()}, nil
}

// disk is the project's files. It works through an os.Root, so no link can lead it outside.
type disk struct {
	*os.Root
	folders map[string]bool // Whether a path is a folder with no link on the way to it.
}

func openDisk(root string) (disk, error) {
	folder, err := os.OpenRoot(root)
	return disk{Root: folder, folders: map[string]bool{".": true}}, err
}

// look gives nil for a path that does not exist, or that leads through a link.
func (d disk) look(path string) (*status, error) {
	if !d.isFolder(filepath.Dir(path)) {
		return nil, nil
	}
	found, err := statusOf(filepath.Join(d.Name(), path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &found, err
}

func (d disk) isFolder(path string) bool {
	is, known := d.folders[path]
	if !known {
		found, err := d.look(path)
		is = err == nil && found != nil && found.Mode.IsDir()
		d.folders[path] = is
	}
	return is
}

// content gives a file's bytes, or a link's target.
func (d disk) content(path string, mode fs.FileMode) ([]byte, error) {
	switch mode.Type() {
	case fs.ModeDir:
		return nil, nil
	case fs.ModeSymlink:
		target, err := d.Readlink(path)
		return []byte(target), err
	}
	return d.ReadFile(path)
}

// names lists what a folder holds.
func (d disk) names(path string) ([]string, error) {
	folder, err := d.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(-1)
}
