package script

import (
	"os"
	"path/filepath"
	"strings"
)

// A glob is followed through this many folder entries.
const maxGlobEntries = 50_000

// File is a file that a line names.
type File struct {
	name word
	dirs []string
	// mayBeText is set for an argument that need not be a file's name.
	mayBeText bool
	// source is what a cp or an mv brings, whose name the file takes if it is a folder.
	source *File

	Redirected bool // The shell writes it, after a >.
	IsEntry    bool // If it is a link, the link itself changes.
	IsTree     bool // If it is a folder, all that is in it changes too.
}

// Paths gives the absolute paths that the file may have. They are not cleaned, since .. after
// a link leads elsewhere. Complete is false if a glob has too many matches to list.
func (f File) Paths() (paths []string, complete bool) {
	budget := maxGlobEntries
	for _, name := range f.name.spellings() {
		if name == "" || f.mayBeText && strings.Contains(name, "://") {
			continue
		}
		for _, path := range f.placed(name) {
			if !f.mayBeText || looksLikePath(name) || exists(path) {
				paths = append(paths, path)
			}
			if f.name.isGlob {
				start := strings.TrimSuffix(path, name)
				paths = append(paths, glob(start, name, &budget)...)
			}
		}
	}
	if f.source == nil {
		return paths, budget > 0
	}
	sources, complete := f.source.Paths()
	return destinations(paths, sources), complete && budget > 0
}

func (f File) placed(name string) []string {
	if filepath.IsAbs(name) {
		return []string{name}
	}
	paths := make([]string, len(f.dirs))
	for i, dir := range f.dirs {
		paths[i] = dir + "/" + name
	}
	return paths
}

func looksLikePath(name string) bool {
	return strings.ContainsAny(name, "./") && !strings.ContainsAny(name, " \n")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// destinations gives where the sources land, when they are copied to one of the targets.
func destinations(targets, sources []string) []string {
	var paths []string
	for _, target := range targets {
		if !strings.HasSuffix(target, "/") && !isFolder(target) {
			paths = append(paths, target)
			continue
		}
		for _, source := range sources {
			paths = append(paths, target+"/"+filepath.Base(source))
		}
	}
	return paths
}

// glob expands a pattern as Bash does, where no wildcard matches a name's leading dot.
// Start is empty, or ends in a slash.
func glob(start, pattern string, budget *int) []string {
	part, rest, isFolder := strings.Cut(pattern, "/")
	names := []string{part}
	if strings.ContainsAny(part, "*?[") {
		names = nil
		entries, _ := os.ReadDir(start)
		*budget -= len(entries)
		for _, entry := range entries {
			matches, _ := filepath.Match(strings.ReplaceAll(part, "[!", "[^"), entry.Name())
			if matches && (entry.Name()[0] != '.' || part[0] == '.') {
				names = append(names, entry.Name())
			}
		}
	}
	var paths []string
	for _, name := range names {
		switch {
		case *budget <= 0:
		case isFolder:
			paths = append(paths, glob(start+name+"/", rest, budget)...)
		case exists(start + name):
			paths = append(paths, start+name)
		}
	}
	return paths
}
