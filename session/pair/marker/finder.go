package marker

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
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

	mu   sync.Mutex
	near string // Where the search starts, from the root.
}

// NewFinder searches from a folder, named from the root, up to the root.
func NewFinder(root, near string) *Finder { return &Finder{root: root, near: near} }

// Nearest reads the marker in use.
func (f *Finder) Nearest() (Marker, error) {
	f.mu.Lock()
	near := f.near
	f.mu.Unlock()
	folder, found := f.above(near)

	m := defaults()
	if found {
		m.Path = path.Join(folder, File)
	}
	text, err := withhold.ReadSettings(f.root, path.Join(folder, File))
	if err == nil {
		err = m.parse(text)
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", path.Join(folder, Folder), err)
	}
	m.Include, err = withhold.ReadInclude(f.root, folder)
	return m, err
}

// LookNear moves the search to a folder, if there is a marker in or above it.
func (f *Finder) LookNear(folder string) {
	folder, found := f.above(folder)
	if !found {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.near = folder
}

// above gives the nearest folder that has a marker, or else the root.
func (f *Finder) above(folder string) (nearest string, found bool) {
	for !f.exists(folder) {
		if folder == "." {
			return folder, false
		}
		folder = path.Dir(folder)
	}
	return folder, true
}

func (f *Finder) exists(folder string) bool {
	_, err := os.Lstat(filepath.Join(f.root, folder, File))
	return err == nil
}

// Create writes a marker at the root for the user to fill in, unless there is one.
func (f *Finder) Create() error {
	root, err := os.OpenRoot(f.root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if f.exists(".") {
		return nil
	}
	if err := root.MkdirAll(Folder, 0o755); err != nil {
		return err
	}
	return root.WriteFile(File, []byte(template), 0o644)
}
