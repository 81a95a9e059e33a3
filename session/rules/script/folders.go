package script

import (
	"os"
	"path/filepath"
	"slices"
)

const maxFolders = 32

// changeDir follows cd, pushd and popd, and gives the folders to which they may lead.
func (r *reader) changeDir(program string, args []word) []string {
	_, operands := leadingOptions(args, "")
	var entered []string
	switch {
	case len(operands) > 0:
		entered = r.folders(operands[0])
	case program == "cd" && len(args) == 0:
		entered = []string{os.Getenv("HOME")}
	case len(r.left) > 0:
		entered = r.left // As in cd -.
	default:
		entered = r.folders(word{text: Unknown})
	}
	r.left = union(r.left, r.dirs)
	mayStay := r.inBranch || slices.ContainsFunc(entered, func(dir string) bool { return !isFolder(dir) })
	if mayStay {
		r.dirs = union(entered, r.dirs)
	} else {
		r.dirs = entered
	}
	return entered
}

// folders gives the absolute paths that a folder's name may stand for.
func (r *reader) folders(name word) []string {
	paths, _ := File{name: name, dirs: r.dirs}.Paths()
	for i, path := range paths {
		paths[i] = filepath.Clean(path)
	}
	return union(nil, paths)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// union keeps the first folders, which are the likeliest.
func union(dirs, more []string) []string {
	all := slices.Clone(dirs)
	for _, dir := range more {
		if len(all) < maxFolders && !slices.Contains(all, dir) {
			all = append(all, dir)
		}
	}
	return all
}
