package marker

import (
	"fmt"
	"os"
	"path"
	"sync"

	"pairhelm/session/withhold"
)

const template = `---
surfaceThreshold: med
---
<!-- Tell the reviewer what this project is and what must never break. -->
`

// Finder reads the markers in a project's checkout. It is safe for parallel use.
type Finder struct {
	root string

	mu       sync.Mutex
	near     string // Where the search starts, from the root.
	held     map[string]heldFile
	heldPath string
}

// NewFinder searches from a folder, named from the root, up to the root.
func NewFinder(root, near string) *Finder { return &Finder{root: root, near: near} }

// Nearest reads the marker in use.
func (f *Finder) Nearest() (Marker, error) { return f.NearestIn(f.Settings()) }

// NearestIn is Nearest for another version of the settings.
func (f *Finder) NearestIn(settings withhold.SettingsFiles) (Marker, error) {
	f.mu.Lock()
	near := f.near
	f.mu.Unlock()
	folder, found := above(settings, near)

	m := defaults()
	if found {
		m.Path = path.Join(folder, File)
	}
	text, err := settings.Read(path.Join(folder, File))
	if err == nil {
		err = m.parse(text)
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", path.Join(folder, withhold.SettingsFolder), err)
	}
	m.Include, err = settings.Include(folder)
	return m, err
}

// LookNear moves the search to a folder, if there is a marker in or above it.
func (f *Finder) LookNear(folder string) {
	folder, found := above(f.Settings(), folder)
	if !found {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.near = folder
}

// above gives the nearest folder that has a marker, or else the root.
func above(settings withhold.SettingsFiles, folder string) (nearest string, found bool) {
	for !settings.Exists(path.Join(folder, File)) {
		if folder == "." {
			return folder, false
		}
		folder = path.Dir(folder)
	}
	return folder, true
}

// Create writes a marker at the root for the user to fill in, unless there is one.
func (f *Finder) Create() error {
	root, err := os.OpenRoot(f.root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if (withhold.SettingsFiles{Root: f.root}).Exists(File) {
		return nil
	}
	if err := root.MkdirAll(withhold.SettingsFolder, 0o755); err != nil {
		return err
	}
	return root.WriteFile(File, []byte(template), 0o644)
}
