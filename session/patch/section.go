package patch

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A diff's heading and an envelope's anchor name a line, such as a function's first, and mean
// the lines under it. This file finds both, from indentation alone.

// gitHeadingBytes is about where git cuts a heading off, even inside a word.
const gitHeadingBytes = 76

// section is the lines under a heading. Both ends are the index of the next heading.
type section struct {
	heading int
	// strictEnd is where git would begin another heading: at any word that is not indented more.
	strictEnd int
	// end is where another plainly begins, such as the next function. Prose and flat lists run on.
	end int
}

func (f *finder) section(heading int) section {
	if s, known := f.sections[heading]; known {
		return s
	}
	s := section{heading: heading, strictEnd: len(f.lines), end: len(f.lines)}
	title := f.lines[heading].text
	titleOpens := f.opensBlock(heading)
	for at := heading + 1; at < len(f.lines) && f.work.spend(1); at++ {
		text := f.lines[at].text
		if !isPeer(title, text) {
			continue
		}
		s.strictEnd = min(s.strictEnd, at)
		if firstWord(text) == firstWord(title) || titleOpens && f.opensBlock(at) && (!isLabel(text) || isLabel(title)) {
			s.end = at
			break
		}
	}
	if f.sections == nil {
		f.sections = map[int]section{}
	}
	f.sections[heading] = s
	return s
}

func (f *finder) sectionsAt(headings []int) (sections []section) {
	for _, heading := range headings {
		sections = append(sections, f.section(heading))
	}
	return sections
}

// headed gives the sections that a diff's heading may name, in order.
func (f *finder) headed(heading string) []section {
	if heading == "" {
		return nil
	}
	lines := f.startingWith(heading)
	if len(heading) < gitHeadingBytes {
		lines = f.closest(heading, lines)
	}
	return f.sectionsAt(lines)
}

// above gives the last of the sections that begins above an index.
func above(sections []section, at int) (section, bool) {
	next, _ := slices.BinarySearchFunc(sections, at, func(s section, at int) int { return s.heading - at })
	if next == 0 {
		return section{}, false
	}
	return sections[next-1], true
}

// anyMayHold reports whether a hunk that starts at an index is under one of the headings. Its
// first line may be the next heading, since git looks only above that line.
func anyMayHold(sections []section, at int) bool {
	s, found := above(sections, at)
	return found && at <= s.end
}

// anyHoldsLine reports whether the line at an index is under one of the headings.
func anyHoldsLine(sections []section, at int) bool {
	s, found := above(sections, at)
	return found && at < s.end
}

// under picks the matches to which git would give one of the headings, or else those that
// are under one in the wider sense.
func under(sections []section, matches []int) []int {
	var strictly, widely []int
	for _, at := range matches {
		s, found := above(sections, at)
		switch {
		case found && at <= s.strictEnd:
			strictly = append(strictly, at)
		case found && at <= s.end:
			widely = append(widely, at)
		}
	}
	if len(strictly) > 0 {
		return strictly
	}
	return widely
}

// startingWith lists, in order, the lines that start with a text, indentation and typography aside.
func (f *finder) startingWith(text string) (lines []int) {
	x := f.index(typography)
	if f.sortedLines == nil {
		f.sortedLines = slices.Sorted(maps.Keys(x.ids))
	}
	prefix := typography.key(text)
	first, _ := slices.BinarySearch(f.sortedLines, prefix)
	for _, key := range f.sortedLines[first:] {
		places := x.places[x.ids[key]]
		if !strings.HasPrefix(key, prefix) || !f.work.spend(len(places)) {
			break
		}
		lines = append(lines, places...)
	}
	slices.Sort(lines)
	return lines
}

// closest keeps, of the lines that start with a text, those that are most like it. So
// "def run" means "def run(self):" and not "def run_all(self):", where the file has both.
func (f *finder) closest(text string, lines []int) []int {
	prefix := typography.key(text)
	endsWord := func(candidate string) bool {
		next, _ := utf8.DecodeRuneInString(typography.key(candidate)[len(prefix):])
		return !isWordRune(next)
	}
	for _, isLike := range []func(candidate string) bool{
		func(candidate string) bool { return trailingSpace.key(candidate) == trailingSpace.key(text) },
		func(candidate string) bool { return typography.key(candidate) == prefix },
		endsWord,
	} {
		like := slices.DeleteFunc(slices.Clone(lines), func(at int) bool { return !isLike(f.lines[at].text) })
		if len(like) > 0 {
			return like
		}
	}
	return lines
}

// namesItsOwnPlace reports a hunk that has a heading like the given one among its lines, before
// or at its first change. What stands above such a hunk says little about it.
func (h hunk) namesItsOwnPlace(heading string) bool {
	for _, l := range h.lines {
		if l.op != '+' && isPeer(heading, l.text) && firstWord(l.text) == firstWord(heading) {
			return true
		}
		if l.op != ' ' {
			break
		}
	}
	return false
}

// opensBlock reports a line that is followed by a brace, or by a line that is indented more.
func (f *finder) opensBlock(at int) bool {
	for _, next := range f.lines[at+1:] {
		if !isBlank(next.text) {
			return len(indentOf(next.text)) > len(indentOf(f.lines[at].text)) || outerSpace.key(next.text) == "{"
		}
	}
	return false
}

// isPeer reports a line that could be the next heading. After one that starts with a word,
// that is any word. After one such as "## Use" or "[server]", it starts with the same marks.
func isPeer(heading, text string) bool {
	if isBlank(text) || len(indentOf(text)) > len(indentOf(heading)) {
		return false
	}
	return startsWithWord(heading) && startsWithWord(text) || firstWord(heading) == firstWord(text)
}

// isLabel knows lines such as "public:", which stand at the level of the heading above them.
func isLabel(text string) bool { return outerSpace.key(text) == firstWord(text)+":" }

func startsWithWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(outerSpace.key(text))
	return isWordRune(first)
}

// firstWord is the word, or else the run of one mark, with which a line starts.
func firstWord(text string) string {
	text = outerSpace.key(text)
	first, _ := utf8.DecodeRuneInString(text)
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == first || isWordRune(first) && isWordRune(r) })
	return strings.TrimSuffix(text, rest)
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$'
}

var definition = regexp.MustCompile(`^\s*(\w+ ){0,3}(def|func|function|fn|fun|class|struct|impl|interface) `)

// isDefinition knows the first line of a function or a type, in the languages that have a keyword for it.
func isDefinition(text string) bool { return definition.MatchString(text) }
