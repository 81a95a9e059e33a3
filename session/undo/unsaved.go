package undo

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	// Each read-only path is a mount in the sandbox, which takes only so many.
	maxUnsavedPaths = 500
	// A folder with more unsaved paths than this stands for them, when there are too many in all.
	maxUnsavedInFolder = 20
)

// isBuildOutput reports what a build would make again. It stays writable even if it is not saved.
func (n *node) isBuildOutput() bool {
	folders := strings.Split(n.Path, "/")
	if !n.Status.Mode.IsDir() {
		folders = folders[:len(folders)-1]
	}
	names := []string{"bin", "build", "_build", ".build", "dist", "out", "obj", "target", "coverage", ".cache", "node_modules", "vendor"}
	return n.Ignored && slices.ContainsFunc(folders, func(name string) bool { return slices.Contains(names, name) })
}

// byWorth orders files for saving: source, then ignored files, then build output, and the
// smaller first. What is left over when the room runs out is then least in a task's way.
func byWorth(a, b *node) int {
	rank := func(n *node) int {
		switch {
		case !n.Ignored:
			return 0
		case !n.isBuildOutput():
			return 1
		}
		return 2
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Status.Stamp.Size, b.Status.Stamp.Size))
}

// unsaved lists the paths that an undo could not bring back, other than dependencies and
// build output.
func unsaved(nodes []node) ([]string, error) {
	var paths []string
	for i := range nodes {
		n := &nodes[i]
		isLeftOut := !n.Status.Mode.IsDir() && n.Blob == "" && n.Saved == nil
		if (isLeftOut || n.Closed == crowded || n.Closed == nestedGit) && !n.isBuildOutput() {
			paths = append(paths, n.Path)
		}
	}
	for len(paths) > maxUnsavedPaths/5 {
		fewer := byFolder(paths)
		if len(fewer) == len(paths) {
			break
		}
		paths = fewer
	}
	if len(paths) > maxUnsavedPaths {
		return nil, fmt.Errorf("%d files that git does not have, such as %s, exceed the %d MB that can be saved; move them into one folder",
			len(paths), paths[0], maxPointBytes>>20)
	}
	return paths, nil
}

// byFolder puts a folder in the place of its paths, where it has many.
func byFolder(paths []string) (fewer []string) {
	counts := map[string]int{}
	for _, file := range paths {
		counts[path.Dir(file)]++
	}
	for _, file := range paths {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if counts[dir] > maxUnsavedInFolder {
				file = dir
			}
		}
		fewer = append(fewer, file)
	}
	slices.Sort(fewer)
	return slices.Compact(fewer)
}
