package patch

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const maxPathBytes = 4096

// check refuses, with ErrUnsafe, a patch that names any path outside root, through a symlink
// or in .git, or that makes a symlink. The patch's paths are relative to dir, which is
// absolute or relative to root.
func (p *Patch) check(root, dir string) (project, error) {
	proj, err := openProject(root, dir)
	if err != nil {
		return proj, err
	}
	for _, e := range p.edits {
		names := e.names
		if e.to != "" || e.action == rename || e.action == duplicate {
			names = append([]string{e.to}, names...)
		}
		for _, name := range names {
			if _, err := proj.resolve(name); err != nil {
				return proj, err
			}
		}
		if e.mode == "120000" {
			return proj, refuse(names[0], "would be a symlink; make it with ln -s")
		}
	}
	return proj, nil
}

// project is the folder that a patch must stay in.
type project struct {
	root string // With symlinks resolved.
	dir  string // Relative to root.
}

func openProject(root, dir string) (proj project, err error) {
	root, err = filepath.Abs(root)
	if err != nil {
		return proj, err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	realRoot, rootErr := filepath.EvalSymlinks(root)
	realDir, dirErr := filepath.EvalSymlinks(dir)
	if err := cmp.Or(rootErr, dirErr); err != nil {
		return proj, fmt.Errorf("open the folder to patch: %w", err)
	}
	proj.root = realRoot
	proj.dir, err = filepath.Rel(realRoot, realDir)
	if err != nil || !filepath.IsLocal(proj.dir) {
		return proj, refuse(dir, "is outside the project")
	}
	return proj, nil
}

// resolve returns name relative to the root. It walks the name as written, because cleaning
// "link/../x" first would hide the link that another program would follow.
func (p project) resolve(name string) (string, error) {
	if name == "" || len(name) > maxPathBytes || strings.ContainsRune(name, 0) {
		return "", refuse(name, "is not a file name")
	}
	route := p.dir + "/" + name
	if filepath.IsAbs(name) {
		var inside bool
		route, inside = p.cutRoot(name)
		if !inside {
			return "", refuse(name, "is outside the project")
		}
	}
	path := "."
	for part := range strings.SplitSeq(route, "/") {
		if isGitFolder(part) {
			return "", refuse(name, "is inside .git")
		}
		path = filepath.Join(path, part)
		if !filepath.IsLocal(path) {
			return "", refuse(name, "is outside the project")
		}
		if info, err := os.Lstat(filepath.Join(p.root, path)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return "", refuse(name, fmt.Sprintf("goes through the symlink %q; name the real file", path))
		}
	}
	if path == "." {
		return "", refuse(name, "is not a file name")
	}
	return path, nil
}

// cutRoot takes the root off an absolute name. The name may spell the root in another way: through
// a symlink, as /tmp is on macOS, or in another case on a disk that ignores case.
func (p project) cutRoot(name string) (rest string, found bool) {
	root, err := os.Stat(p.root)
	if err != nil {
		return "", false
	}
	for i := range len(name) {
		if name[i] != '/' {
			continue
		}
		if folder, err := os.Stat(name[:i+1]); err == nil && os.SameFile(folder, root) {
			return name[i+1:], true
		}
	}
	return "", false
}

// isGitFolder knows the other names that macOS and Windows file systems take for .git.
func isGitFolder(name string) bool {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	name = strings.TrimRight(name, ". ")
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

func refuse(name, reason string) error { return fmt.Errorf("%w: %.200q %s", ErrUnsafe, name, reason) }
