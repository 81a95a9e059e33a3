package sandbox

import (
	"bufio"
	"encoding/gob"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// A manifest of another version is dropped, and the copy is made anew.
const manifestVersion = 1

// manifest says what the last sync wrote. Nothing in it is believed unless the file on disk
// still has its stamp, so one that is lost, damaged or out of date costs only time.
type manifest struct {
	Version     int
	MaskVersion string
	Files       []file
	NotText     []string // The ids of blobs that were read and left out.
}

// file is one file of the copy.
type file struct {
	Name       string // Its path in the tree, after "project/" or "before/".
	ID         string
	Executable bool
	Stamp      stamp
}

// stamp changes whenever a file does.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: stat.Ino}
}

// manifestPath lies outside the copy, since the reviewer could test a guess at a masked
// secret against the id of its file.
func (c *Copy) manifestPath() string { return c.dir + ".manifest" }

func (c *Copy) readManifest(maskVersion string) manifest {
	f, err := os.Open(c.manifestPath())
	if err != nil {
		return manifest{}
	}
	defer func() { _ = f.Close() }()
	var m manifest
	if err := gob.NewDecoder(bufio.NewReader(f)).Decode(&m); err != nil || m.Version != manifestVersion || m.MaskVersion != maskVersion {
		return manifest{}
	}
	return m
}

func (c *Copy) writeManifest(m manifest) error {
	m.Version = manifestVersion
	if err := removeAll(c.manifestPath()); err != nil {
		return err
	}
	f, err := os.OpenFile(c.manifestPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(f).Encode(m), f.Close())
}
