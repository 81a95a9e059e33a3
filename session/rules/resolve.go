package rules

// This file finds the file that a path stands for.

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"pairhelm/session/config"
)

// Linux gives up on a path after this many links.
const maxLinks = 40

// file is one file under each name by which a path reaches it.
type file struct {
	names []string // As written, after each link, and as it really is.
	real  string
	shown string
}

func (s Set) file(path string) file {
	f := file{names: []string{filepath.Clean(path)}}
	links := 0
	f.real = respell(walk("/", path, &links, func(name string) { f.names = append(f.names, name) }))
	f.names = slices.Compact(append(f.names, f.real))
	f.shown = s.shown(f.names[0])
	return f
}

// entry is file for what removes or renames a link, and leaves alone where it leads.
func (s Set) entry(path string) file {
	dir, name := filepath.Split(path)
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSymlink == 0 {
		return s.file(path)
	}
	real := filepath.Join(resolve(dir), name)
	return file{names: []string{filepath.Clean(path), real}, real: real, shown: s.shown(filepath.Clean(path))}
}

func (s Set) shown(path string) string {
	if below, err := filepath.Rel(s.Dir, path); err == nil && filepath.IsLocal(below) {
		path = below
	}
	return showUnknown(path)
}

// resolve gives where an absolute path really leads, also if the file is not there yet.
func resolve(path string) string { return respell(follow("/", path)) }

// follow resolves the links of a path below a real folder.
func follow(dir, path string) string { return walk(dir, path, new(0), func(string) {}) }

// walk goes name by name as the kernel does, and tells what the path has become at each link.
func walk(dir, path string, links *int, passing func(name string)) string {
	for path != "" {
		var name string
		name, path, _ = strings.Cut(path, "/")
		next := filepath.Join(dir, name)
		target, err := os.Readlink(next)
		if err != nil || *links == maxLinks {
			dir = next
			continue
		}
		*links++
		passing(filepath.Join(next, path))
		if filepath.IsAbs(target) {
			dir = "/"
		}
		path = target + "/" + path
	}
	return dir
}

// respell spells the part of a path that exists as the disk does, which may ignore case.
func respell(path string) string {
	if path == "/" {
		return path
	}
	if _, err := os.Stat(path); err != nil {
		return filepath.Join(respell(filepath.Dir(path)), filepath.Base(path))
	}
	// Most disks tell the cases apart, and there the costly respelling can be spared.
	dir, name := filepath.Split(path)
	_, noUpper := os.Lstat(dir + strings.ToUpper(name))
	_, noLower := os.Lstat(dir + strings.ToLower(name))
	if noUpper != nil || noLower != nil {
		return path
	}
	return config.RealPath(path)
}

func isWithin(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isPlainFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// fromRoot spells a real path from the project's root.
func (s Set) fromRoot(real string) (below string, inProject bool) {
	for _, root := range s.Roots {
		if below, err := filepath.Rel(root, real); err == nil && filepath.IsLocal(below) {
			return below, true
		}
	}
	return "", false
}

func (s Set) inProject(path string) bool {
	_, inside := s.fromRoot(resolve(path))
	return inside
}

// Place gives the absolute path at which Pi's write puts a file.
func (s Set) Place(path string) string { return s.absolute(s.spelled(path)) }

// Existing gives the absolute path that Pi's other tools open. Where no file has the name as it
// is written, they try the look-alikes that macOS puts in names.
func (s Set) Existing(path string) string {
	path = s.spelled(path)
	for _, spelling := range slices.Compact(slices.Concat(lookAlikes(path), lookAlikes(plainSpaces(path)))) {
		if _, err := os.Lstat(s.absolute(spelling)); err == nil {
			return s.absolute(spelling)
		}
	}
	return s.absolute(path)
}

func (s Set) spelled(path string) string {
	if s.StripsAt {
		path = strings.TrimPrefix(plainSpaces(path), "@")
	}
	if !strings.HasPrefix(path, "file://") {
		return path
	}
	// Node reads a URL as browsers do, which is more loosely than Go.
	loose := strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/").Replace(strings.TrimRightFunc(path, func(r rune) bool { return r <= ' ' }))
	if end := strings.IndexAny(loose, "?#"); end >= 0 {
		loose = loose[:end]
	}
	_, encoded, _ := strings.Cut(strings.TrimPrefix(loose, "file://"), "/")
	decoded, err := url.PathUnescape(encoded)
	if err != nil {
		return "/" + encoded
	}
	return "/" + decoded
}

func (s Set) absolute(path string) string {
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return filepath.Join(home(), path[1:])
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(s.Dir, path)
}

func lookAlikes(path string) []string {
	const narrowSpace, curlyApostrophe = "\u202f", "\u2019"
	screenshot := path
	for _, half := range strings.Fields("AM. PM. am. pm. Am. Pm. aM. pM.") {
		screenshot = strings.ReplaceAll(screenshot, " "+half, narrowSpace+half)
	}
	decomposed := norm.NFD.String(path)
	return []string{
		path,
		screenshot,
		decomposed,
		strings.ReplaceAll(path, "'", curlyApostrophe),
		strings.ReplaceAll(decomposed, "'", curlyApostrophe),
	}
}

func plainSpaces(path string) string {
	const oghamSpace = '\u1680' // Pi leaves this one alone.
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) && r != oghamSpace {
			return ' '
		}
		return r
	}, path)
}
