package withhold

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// globs are lines in the style of .gitignore.
type globs []glob

type glob struct {
	pattern    string
	negated    bool
	folderOnly bool
}

// A backslash before a letter or a star is a Windows path, not an escape.
var windowsSeparator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\([\w.*]|$)`) })

func parseGlobs(file, text string) (globs, error) {
	var parsed globs
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		line, negated := strings.CutPrefix(line, "!")
		line = strings.Trim(line, `"'“”`)
		line = windowsSeparator().ReplaceAllString(line, "/$1")
		line, folderOnly := strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		line = strings.TrimPrefix(line, "./")
		line = strings.TrimPrefix(line, "/")
		if !doublestar.ValidatePattern(line) {
			return nil, fmt.Errorf("%s, line %d: %q is not a valid glob; close its [ or {, or escape it with \\", file, i+1, line)
		}
		parsed = append(parsed, glob{pattern: cmp.Or(line, "**"), negated: negated, folderOnly: folderOnly})
	}
	return parsed, nil
}

// match lets the last line that fits decide for the file, and for each folder above it.
// It reports whether any of them is named, and whether any is excepted with a !.
func (g globs) match(file string) (named, excepted bool) {
	for name := file; name != "."; name = path.Dir(name) {
		line, fits := g.lastThatFits(name, name != file)
		switch {
		case fits && line.negated:
			excepted = true
		case fits:
			named = true
		}
	}
	return named, excepted
}

func (g globs) lastThatFits(name string, isFolder bool) (glob, bool) {
	for _, line := range slices.Backward(g) {
		if (isFolder || !line.folderOnly) && doublestar.MatchUnvalidated(line.pattern, name) {
			return line, true
		}
	}
	return glob{}, false
}
