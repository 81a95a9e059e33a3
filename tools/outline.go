package tools

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	outlineLines = 120
	outlineBytes = 5 * 1024
)

type heading struct {
	line, level int
	text        string
}

func isMarkdownFile(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".txt", ""}, strings.ToLower(path.Ext(name)))
}

// headingsOf finds the headings of Markdown, outside its code.
func headingsOf(markdown string) (headings []heading) {
	link := regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
	number := 0
	fence := ""
	for line := range strings.Lines(markdown) {
		number++
		text := strings.TrimSpace(line)
		level := len(line) - len(strings.TrimLeft(line, "#"))
		marks := strings.TrimSuffix(text, strings.TrimLeft(text, "`~"))
		switch {
		case fence != "":
			if strings.HasPrefix(marks, fence) && marks == text {
				fence = ""
			}
		case len(marks) >= 3 && !strings.Contains(text[len(marks):], "`"):
			fence = marks
		case level >= 1 && level <= 6 && strings.HasPrefix(line[level:], " "):
			words := link.ReplaceAllString(strings.TrimSpace(line[level:]), "$1")
			headings = append(headings, heading{line: number, level: level, text: words})
		}
	}
	return headings
}

// sectionLine gives the line that a URL's fragment names, or 0.
func sectionLine(fragment string, anchors map[string]int, headings []heading) int {
	if fragment == "" {
		return 0
	}
	// GitHub prefixes the ids in a rendered file, and names lines as L10.
	if line := max(anchors[fragment], anchors["user-content-"+fragment]); line > 0 {
		return line
	}
	if match := regexp.MustCompile(`^L(\d+)`).FindStringSubmatch(fragment); match != nil && anchors == nil {
		line, _ := strconv.Atoi(match[1])
		return line
	}
	for _, h := range headings {
		if letters(h.text) == letters(fragment) {
			return h.line
		}
	}
	return 0
}

// letters is what a heading and its slug have in common, whoever made the slug.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// outline words the headings outside the lines shown, for the end of a long page's text.
func outline(headings []heading, first, last int) string {
	entries, total := outlineEntries(headings, first, last)
	if total == 0 {
		return ""
	}
	return fmt.Sprintf("\nOther headings, by line (%d of %d):\n%s", len(entries), total, strings.Join(entries, "\n"))
}

// outlineEntries lists the headings outside the lines shown, and says how many there are. To
// fit, it drops the deepest levels, and then thins out the rest evenly.
func outlineEntries(headings []heading, first, last int) (entries []string, total int) {
	headings = slices.DeleteFunc(slices.Clone(headings), func(h heading) bool { return h.line >= first && h.line <= last })
	total = len(headings)
	deepest := 6
	step := 1
	for {
		entries = nil
		for i := 0; i < len(headings) && len(entries) <= outlineLines; i += step {
			h := headings[i]
			entries = append(entries, fmt.Sprintf("%d: %s %.70s", h.line, strings.Repeat("#", h.level), h.text))
		}
		if len(entries) <= outlineLines && len(strings.Join(entries, "\n")) <= outlineBytes {
			return entries, total
		}
		deepest--
		upper := slices.DeleteFunc(slices.Clone(headings), func(h heading) bool { return h.level > deepest })
		if len(upper) >= 5 {
			headings = upper
		} else {
			step += step/4 + 1
		}
	}
}
