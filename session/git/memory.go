package git

import (
	"slices"
	"strings"
	"sync"
)

// Past this much, all is forgotten.
const maxRememberedBytes = 8 << 20

// memory spares git a question that it has just answered. Since all is known by its id,
// nothing in it goes out of date.
type memory struct {
	mu sync.Mutex
	remembered
}

type remembered struct {
	bytes   int
	listed  map[treePair][]Change
	patched map[fileChange]Change
	blobs   map[string]string
	latest  listing
}

type treePair struct{ from, to string }

type fileChange struct {
	treePair
	path string
}

// IsID tells a full id from a name, such as HEAD, whose meaning may change.
func IsID(name string) bool {
	return (len(name) == 40 || len(name) == 64) && strings.Trim(name, "0123456789abcdef") == ""
}

func (p treePair) isFixed() bool { return (p.from == "" || IsID(p.from)) && IsID(p.to) }

func (m *memory) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.remembered = remembered{}
}

// keep runs save, unless what it saves is too large to be worth it.
func (m *memory) keep(bytes int, save func()) {
	if bytes > maxRememberedBytes/4 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.listed == nil || m.bytes+bytes > maxRememberedBytes {
		m.bytes = 0
		m.listed = map[treePair][]Change{}
		m.patched = map[fileChange]Change{}
		m.blobs = map[string]string{}
	}
	m.bytes += bytes
	save()
}

// changeBytes is about what a Change takes without its patch.
const changeBytes = 300

func (m *memory) keepChanges(from, to string, changes []Change) {
	if pair := (treePair{from: from, to: to}); pair.isFixed() {
		m.keep(changeBytes*(len(changes)+1), func() { m.listed[pair] = slices.Clone(changes) })
	}
}

func (m *memory) changes(from, to string) ([]Change, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	changes, known := m.listed[treePair{from: from, to: to}]
	return slices.Clone(changes), known
}

func (m *memory) keepPatch(from, to string, change Change) {
	if pair := (treePair{from: from, to: to}); pair.isFixed() && !change.Omitted {
		m.keep(changeBytes+len(change.Patch), func() { m.patched[fileChange{treePair: pair, path: change.Path}] = change })
	}
}

func (m *memory) patch(from, to, path string) (Change, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change, known := m.patched[fileChange{treePair: treePair{from: from, to: to}, path: path}]
	return change, known
}

func (m *memory) keepBlob(id, text string) {
	m.keep(len(id)+len(text), func() { m.blobs[id] = text })
}

func (m *memory) blob(id string) (string, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	text, known := m.blobs[id]
	return text, known
}

func (m *memory) keepListing(l listing) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.latest = l
}

func (m *memory) listing() listing {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.latest
}

// sidesIn gives what a tree has at each path that a remembered comparison names.
func (m *memory) sidesIn(tree string) map[string]Side {
	m.mu.Lock()
	defer m.mu.Unlock()
	sides := map[string]Side{}
	for pair, changes := range m.listed {
		for _, change := range changes {
			switch tree {
			case pair.from:
				sides[change.PathBefore()] = change.Before
			case pair.to:
				sides[change.Path] = change.After
			}
		}
	}
	return sides
}
