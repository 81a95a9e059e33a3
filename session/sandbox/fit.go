package sandbox

import (
	"cmp"
	"maps"
	"slices"

	"pairhelm/session/git"
)

// Past either limit a copy is partial. Links and files over git.MaxFileBytes do not count.
const (
	MaxFiles = 150_000
	MaxBytes = 2 << 30
)

// Each folder of a partial copy is named to the user and the reviewer, so they must be few.
const maxNeighbours = 30

// Fit says how much of a tree sync would copy, and writes nothing. Its count of files
// includes those that sync would find withheld or binary. A changed path that ends in a
// slash stands for a folder.
func Fit(entries []git.Entry, changed []string) Held {
	_, result := choose(entries, changed, size{files: MaxFiles, bytes: MaxBytes})
	return result
}

type size struct {
	files int
	bytes int64
}

func sizeOf(entry git.Entry) size {
	if !mayBeText(entry) {
		return size{}
	}
	return size{files: 1, bytes: entry.Size}
}

func (s size) plus(t size) size    { return size{files: s.files + t.files, bytes: s.bytes + t.bytes} }
func (s size) minus(t size) size   { return size{files: s.files - t.files, bytes: s.bytes - t.bytes} }
func (s size) fits(room size) bool { return s.files <= room.files && s.bytes <= room.bytes }

// choose takes all of a tree that fits. Of a larger one it takes the changed files, those
// at the top, and then whole folders, the nearest to a change first.
func choose(entries []git.Entry, changed []string, limit size) ([]git.Entry, Held) {
	var total size
	for _, entry := range entries {
		total = total.plus(sizeOf(entry))
	}
	if total.fits(limit) {
		return entries, Held{Files: total.files}
	}
	p := newPartial(entries, limit)
	isChanged := map[string]bool{}
	for _, path := range changed {
		isChanged[path] = true
	}
	p.takeFiles(entries, func(path string) bool { return isChanged[path] })
	p.takeFiles(entries, func(path string) bool { return parentOf(path) == "." })
	p.takeFoldersNear(changed)
	chosen := slices.DeleteFunc(slices.Clone(entries), func(entry git.Entry) bool {
		return !p.files[entry.Path] && !p.covers(parentOf(entry.Path))
	})
	outermost := slices.DeleteFunc(slices.Sorted(maps.Keys(p.folders)), func(dir string) bool { return p.covers(parentOf(dir)) })
	return chosen, Held{Partial: true, Folders: outermost, Files: limit.files - p.room.files}
}

// partial is a choice in the making. The top of the tree is the folder ".".
type partial struct {
	room           size
	untaken        map[string]size // By folder, with all that is under it.
	subfolders     map[string][]string
	files, folders map[string]bool // Those taken.
}

func newPartial(entries []git.Entry, limit size) *partial {
	p := &partial{room: limit, untaken: map[string]size{}, subfolders: map[string][]string{}, files: map[string]bool{}, folders: map[string]bool{}}
	for _, entry := range entries {
		for dir := parentOf(entry.Path); dir != "."; dir = parentOf(dir) {
			sum, known := p.untaken[dir]
			if !known {
				p.subfolders[parentOf(dir)] = append(p.subfolders[parentOf(dir)], dir)
			}
			p.untaken[dir] = sum.plus(sizeOf(entry))
		}
	}
	return p
}

// spend takes room for something at path, if there is enough.
func (p *partial) spend(path string, cost size) bool {
	if cost.files == 0 || !cost.fits(p.room) {
		return false
	}
	p.room = p.room.minus(cost)
	for dir := parentOf(path); dir != "."; dir = parentOf(dir) {
		p.untaken[dir] = p.untaken[dir].minus(cost)
	}
	return true
}

func (p *partial) takeFiles(entries []git.Entry, wanted func(path string) bool) {
	for _, entry := range entries {
		if wanted(entry.Path) && !p.files[entry.Path] {
			p.files[entry.Path] = p.spend(entry.Path, sizeOf(entry))
		}
	}
}

func (p *partial) covers(dir string) bool {
	for ; dir != "."; dir = parentOf(dir) {
		if p.folders[dir] {
			return true
		}
	}
	return false
}

func (p *partial) takeFolder(dir string) bool {
	if p.covers(dir) {
		return true
	}
	cost, exists := p.untaken[dir]
	if !exists || cost.files > 0 && !p.spend(dir, cost) {
		return false
	}
	p.folders[dir] = true
	return true
}

// takeFoldersNear climbs from each change, a folder at a time. What room is left goes to
// the neighbours inside the folders that were too large.
func (p *partial) takeFoldersNear(changed []string) {
	var tooLarge []string
	tried := map[string]bool{}
	for level := changed; len(level) > 0; {
		var parents []string
		for _, path := range level {
			if dir := parentOf(path); !tried[dir] {
				tried[dir] = true
				parents = append(parents, dir)
			}
		}
		for _, dir := range p.smallestFirst(parents) {
			if !p.takeFolder(dir) {
				tooLarge = append(tooLarge, dir)
			}
		}
		level = parents
	}
	neighbours := 0
	for _, parent := range tooLarge {
		for _, dir := range p.smallestFirst(p.subfolders[parent]) {
			if neighbours < maxNeighbours && !p.covers(dir) && p.takeFolder(dir) {
				neighbours++
			}
		}
	}
}

func (p *partial) smallestFirst(dirs []string) []string {
	return slices.SortedFunc(slices.Values(dirs), func(a, b string) int {
		return cmp.Or(cmp.Compare(p.untaken[a].bytes, p.untaken[b].bytes), cmp.Compare(a, b))
	})
}
