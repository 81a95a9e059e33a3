package patch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// Paths gives the absolute paths of the files that the patch is about, whether or not it
// fits them. It refuses what Plan would refuse as unsafe.
func (p *Patch) Paths(root, dir string) ([]string, error) {
	proj, err := p.check(root, dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, e := range p.edits {
		paths = append(paths, proj.likeliest(e, paths))
		if e.to != "" {
			paths = append(paths, proj.absolute(e.to))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// likeliest picks among the names that an edit's header may mean, as Plan does. Earlier
// edits of the same patch may have made the file.
func (p project) likeliest(e *edit, earlier []string) string {
	var first string
	for _, name := range e.names {
		path := p.absolute(name)
		if _, err := os.Lstat(path); err == nil || e.action == create || slices.Contains(earlier, path) {
			return path
		}
		first = cmp.Or(first, path)
	}
	return first
}

// absolute takes a name that check has passed.
func (p project) absolute(name string) string {
	path, _ := p.resolve(name)
	return filepath.Join(p.root, path)
}
