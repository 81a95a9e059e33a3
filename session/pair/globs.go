package pair

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// globs are lines in the style of .gitignore.
type globs []glob

type glob struct {
	pattern         string
	negated, folder bool
}

// A backslash before a letter or a star is a Windows path, not an escape.
var windowsSeparator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\([\w.*]|$)`) })

func (g *globs) parse(file, text string) error {
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		line, negated := strings.CutPrefix(line, "!")
		line = windowsSeparator().ReplaceAllString(strings.Trim(line, `"'“”`), "/$1")
		line, folder := strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if line = strings.TrimPrefix(strings.TrimPrefix(line, "./"), "/"); !doublestar.ValidatePattern(line) {
			return fmt.Errorf("%s, line %d: %q is not a valid glob; close its [ or {, or escape it with \\", file, i+1, line)
		}
		*g = append(*g, glob{cmp.Or(line, "**"), negated, folder})
	}
	return nil
}

// match lets the last line that fits decide for the file, and for each folder above it.
// It reports whether any of them is named, and whether any is excepted with a !.
func (g globs) match(file string) (named, excepted bool) {
	for name := file; name != "."; name = path.Dir(name) {
		for _, line := range slices.Backward(g) {
			if (name != file || !line.folder) && doublestar.MatchUnvalidated(line.pattern, name) {
				named, excepted = named || !line.negated, excepted || line.negated
				break
			}
		}
	}
	return named, excepted
}

// readGlobs reads the ignore or include file that belongs to a folder.
func (p *Project) readGlobs(folder, name string) (g globs, err error) {
	text, err := p.readMarkerFile(path.Join(folder, markerFolder, name))
	if err = cmp.Or(err, g.parse(name, text)); err != nil {
		err = fmt.Errorf("%s: %w", path.Join(folder, markerFolder), err)
	}
	return g, err
}

// ignoredByMarkers picks out the files that an ignore file above them names. Each one
// holds, whichever marker is in use, since a review covers the whole project.
func (p *Project) ignoredByMarkers(files []string) (ignored map[string]bool, err error) {
	ignored, byFolder := map[string]bool{}, map[string]globs{}
	for _, file := range files {
		for _, folder := range foldersAbove(file) {
			if _, read := byFolder[folder]; !read {
				if byFolder[folder], err = p.readGlobs(folder, "ignore"); err != nil {
					return nil, err
				}
			}
			inside, _ := filepath.Rel(folder, file)
			if named, _ := byFolder[folder].match(inside); named {
				ignored[file] = true
			}
		}
	}
	return ignored, nil
}

// includes reports whether the marker's include file, if it has one, lets a file through.
func (m *Marker) includes(file string) bool {
	inside, _ := filepath.Rel(m.folder, file)
	named, excepted := m.include.match(inside)
	return len(m.include) == 0 || filepath.IsLocal(inside) && named && !excepted
}

// foldersAbove goes from a file's own folder to the root, which is ".".
func foldersAbove(file string) (folders []string) {
	for file != "." {
		file = path.Dir(file)
		folders = append(folders, file)
	}
	return folders
}
