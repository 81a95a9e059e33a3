package anchor

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// Store keeps versions in a folder, each under its id.
type Store struct{ Folder string }

// Save keeps versions.
func (s Store) Save(versions ...*Version) error {
	for _, v := range versions {
		if err := s.save(v); err != nil {
			return fmt.Errorf("this was not saved: %w; make room or make the folder writable, and try again", err)
		}
	}
	return nil
}

func (s Store) save(v *Version) error {
	path := filepath.Join(s.Folder, v.ID)
	now := time.Now()
	if os.Chtimes(path, now, now) == nil {
		return nil
	}
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, v.data, 0o600)
}

// Load gives the version with an id, or nil if that is lost or damaged.
func (s Store) Load(id string) *Version {
	data, err := os.ReadFile(filepath.Join(s.Folder, filepath.Base(id)))
	if err != nil {
		return nil
	}
	if v := decode(data); v.ID == id {
		return v
	}
	return nil
}

// Retain removes the versions that are not needed. It spares the latest, whose anchors may
// be about to be recorded. It only saves room, so it reports no failure.
func (s Store) Retain(needed map[string]bool) {
	entries, _ := os.ReadDir(s.Folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && !needed[entry.Name()] && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(s.Folder, entry.Name()))
		}
	}
}
