// Package glob matches tools' names against shell patterns, fast enough for a hundred
// patterns over thousands of names.
package glob

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

const maxBytes = 200

// Check refuses a pattern that would match nothing in silence.
func Check(pattern string) error {
	if len(pattern) > maxBytes {
		return fmt.Errorf("the pattern %.40q… is longer than %d bytes; shorten it", pattern, maxBytes)
	}
	_, globErr := path.Match(pattern, "")
	// The Pi extension matches with a regular expression, which also refuses a range like [z-a].
	onlyClasses := strings.NewReplacer("*", ".", "?", ".", "(", ".", ")", ".", "+", ".").Replace(pattern)
	_, regexpErr := regexp.Compile(onlyClasses)
	if globErr != nil || regexpErr != nil || strings.ContainsAny(pattern, `\{}`) {
		return fmt.Errorf("%q is not a pattern; use * for any text, ? for one character and [a-z] for one of several", pattern)
	}
	return nil
}

// Glob is a pattern made ready for many names.
type Glob struct {
	pattern string
	// Every match starts with prefix and has inner after it. Testing these first is
	// several times faster than path.Match.
	prefix, inner string
}

// Compile takes a pattern that has passed Check.
func Compile(pattern string) Glob {
	beforeClass, _, _ := strings.Cut(pattern, "[")
	texts := strings.Split(strings.ReplaceAll(beforeClass, "?", "*"), "*")
	g := Glob{pattern: hideSlashes(pattern), prefix: texts[0]}
	for _, text := range texts[1:] {
		if len(text) > len(g.inner) {
			g.inner = text
		}
	}
	return g
}

// Matches reports whether the whole name fits the pattern.
func (g *Glob) Matches(name string) bool {
	rest, ok := strings.CutPrefix(name, g.prefix)
	if !ok || !strings.Contains(rest, g.inner) {
		return false
	}
	matched, _ := path.Match(g.pattern, hideSlashes(name))
	return matched
}

// hideSlashes lets * match a slash, since a tool's name is not a path.
func hideSlashes(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
