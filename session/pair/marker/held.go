package marker

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"pairhelm/session/storage"
	"pairhelm/session/withhold"
)

// heldFile is a settings file that an agent has edited. The agent's work is not judged by
// settings of its own making, so the earlier version counts until the user takes the edit over.
type heldFile struct {
	Before withhold.Version `json:"before"`
	Edited withhold.Version `json:"edited"`
}

const heldVersion = 1

type storedHeld struct {
	Files map[string]heldFile `json:"files"`
}

// KeepHeldIn takes up the edits that an earlier session held back, since its last review may
// be left to this one, and saves later ones to the same file.
func (f *Finder) KeepHeldIn(file string) error {
	var stored storedHeld
	err := storage.ReadJSON(file, heldVersion, &stored)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.heldPath = file
	f.held = stored.Files
	return err
}

// saveHeld needs the lock. If it fails, the edits are held back only in this session.
func (f *Finder) saveHeld(before map[string]heldFile) {
	if f.heldPath == "" || maps.Equal(before, f.held) {
		return
	}
	var stored storedHeld
	_ = storage.UpdateJSON(f.heldPath, heldVersion, &stored, func() error {
		stored.Files = f.held
		return nil
	})
}

// Settings are those on disk, less the edits that are held back.
func (f *Finder) Settings() withhold.SettingsFiles {
	f.mu.Lock()
	defer f.mu.Unlock()
	held := maps.Clone(f.held)
	return withhold.SettingsFiles{Root: f.root, Instead: func(name string) (withhold.Version, bool) {
		file, isHeld := held[name]
		return file.Before, isHeld
	}}
}

// Held names the files whose edits are held back.
func (f *Finder) Held() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Sorted(maps.Keys(f.held))
}

// InUse reads from disk each settings file that could bear on the marker in use.
func (f *Finder) InUse() map[string]withhold.Version {
	f.mu.Lock()
	folder := f.near
	f.mu.Unlock()
	versions := map[string]withhold.Version{}
	for {
		for _, name := range []string{File, withhold.SettingsFolder + "/ignore", withhold.SettingsFolder + "/include"} {
			versions[path.Join(folder, name)] = f.onDisk(path.Join(folder, name))
		}
		if folder == "." {
			return versions
		}
		folder = path.Dir(folder)
	}
}

func (f *Finder) onDisk(name string) withhold.Version {
	full := filepath.Join(f.root, name)
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() {
		return withhold.Version{}
	}
	data, _ := os.ReadFile(full)
	return withhold.Version{Exists: true, Text: string(data)}
}

// Hold keeps to the given versions of the files that differ from them on disk, and names
// the files that were not held before.
func (f *Finder) Hold(before map[string]withhold.Version) (newly []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.saveHeld(maps.Clone(f.held))
	if f.held == nil {
		f.held = map[string]heldFile{}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		file, wasHeld := f.held[name]
		if !wasHeld {
			file.Before = before[name]
		}
		file.Edited = f.onDisk(name)
		if file.Edited == file.Before {
			delete(f.held, name)
			continue
		}
		f.held[name] = file
		if !wasHeld {
			newly = append(newly, name)
		}
	}
	return newly
}

// Release lets each edit count that has since been committed, or that the user has edited further.
// It takes the texts that HEAD has.
func (f *Finder) Release(committed map[string]string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.saveHeld(maps.Clone(f.held))
	maps.DeleteFunc(f.held, func(name string, file heldFile) bool {
		text, exists := committed[name]
		isCommitted := file.Edited == withhold.Version{Exists: exists, Text: text}
		return isCommitted || f.onDisk(name) != file.Edited
	})
}
