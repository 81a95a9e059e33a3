package excerpt

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// An outline has at most this many entries, and bytes.
const (
	OutlineLines = 120
	OutlineBytes = 5 * 1024
)

// Heading is a heading of Markdown.
type Heading struct {
	Line, Level int
	Text        string
}

// String words a heading for an outline, as "120: ## Usage".
func (h Heading) String() string {
	return fmt.Sprintf("%d: %s %.70s", h.Line, strings.Repeat("#", h.Level), h.Text)
}

// Headings lists the headings in order.
func (t *Text) Headings() []Heading { return t.headings }

// findHeadings reads Markdown from anywhere, so it also knows headings that are underlined.
func (t *Text) findHeadings() (headings []Heading) {
	link := regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
	var code fences
	for number := 1; number <= t.LineCount(); number++ {
		if code.holds(t.line(number)) {
			continue
		}
		if level, words := t.headingAt(number); level > 0 {
			words = link.ReplaceAllString(strings.TrimSpace(words), "$1")
			headings = append(headings, Heading{Line: number, Level: level, Text: words})
		}
	}
	return headings
}

// headingAt gives the level 0 for a line that is no heading.
func (t *Text) headingAt(number int) (level int, words string) {
	line := t.line(number)
	words = strings.TrimLeft(line, "#")
	level = len(line) - len(words)
	if level >= 1 && level <= 6 && strings.HasPrefix(words, " ") {
		return level, words
	}
	underline := strings.TrimSpace(t.line(number + 1))
	standsAlone := !isBlank(line) && (number == 1 || isBlank(t.line(number-1)))
	switch {
	case !standsAlone || len(underline) < 3:
		return 0, ""
	case strings.Trim(underline, "=") == "":
		return 1, line
	case strings.Trim(underline, "-") == "":
		return 2, line
	}
	return 0, ""
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// fences follows the code blocks of a text, also in lists and quotes.
type fences struct {
	open string // The fence of the block that the last line was in.
}

// holds takes the next line, and says whether it belongs to a code block.
func (f *fences) holds(line string) bool {
	if f.open != "" {
		line = strings.Trim(line, "> \t\r\n")
		if strings.HasPrefix(line, f.open) && strings.Trim(line, "`~") == "" {
			f.open = ""
		}
		return true
	}
	line = strings.TrimLeft(line, "> \t-*+0123456789.)")
	language := strings.TrimLeft(line, "`~")
	if len(line)-len(language) >= 3 && !strings.Contains(language, "`") {
		f.open = strings.TrimSuffix(line, language)
	}
	return f.open != ""
}

// FragmentLine gives the line that a URL's fragment names, or 0. Anchors are the ids of a page,
// each with its line before folding, and nil for a file.
func (t *Text) FragmentLine(fragment string, anchors map[string]int) int {
	// GitHub prefixes the ids in a rendered file, and names lines as L10.
	if line := max(anchors[fragment], anchors["user-content-"+fragment]); line > 0 {
		return t.afterFolding(line)
	}
	if match := regexp.MustCompile(`^L(\d+)`).FindStringSubmatch(fragment); match != nil && anchors == nil {
		line, _ := strconv.Atoi(match[1])
		return t.afterFolding(line)
	}
	for _, h := range t.headings {
		if Slug(h.Text) == Slug(fragment) || strings.HasSuffix(h.Text, "{#"+fragment+"}") {
			return h.Line
		}
	}
	return 0
}

// Slug is what a heading and its fragment have in common, whoever made the fragment.
func Slug(text string) string {
	text, _, _ = strings.Cut(text, "{#")
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Outline lists the headings outside a range, and says how many there are. To fit, it drops the
// deepest levels, and then thins out the rest evenly.
func (t *Text) Outline(shown Range) (entries []string, total int) {
	headings := slices.DeleteFunc(slices.Clone(t.headings), func(h Heading) bool { return h.Line >= shown.First && h.Line <= shown.Last })
	total = len(headings)
	deepest := 6
	step := 1
	for {
		entries = nil
		for i := 0; i < len(headings) && len(entries) <= OutlineLines; i += step {
			entries = append(entries, headings[i].String())
		}
		if len(entries) <= OutlineLines && len(strings.Join(entries, "\n")) <= OutlineBytes {
			return entries, total
		}
		deepest--
		upper := slices.DeleteFunc(slices.Clone(headings), func(h Heading) bool { return h.Level > deepest })
		if len(upper) >= 5 {
			headings = upper
		} else {
			step += step/4 + 1
		}
	}
}
