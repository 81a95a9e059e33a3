// Package excerpt picks the part of a long text that is wanted: a range of lines, the section
// that a fragment names, or the sections that match some words. It uses no model.
package excerpt

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"pairhelm/tools/extract/markdown"
)

const (
	// MaxLineBytes is the longest line that stays one line.
	MaxLineBytes = 40 * 1024
	// FoldBytes is about the length of the lines that a longer one counts as.
	FoldBytes = 2000
)

// Text is a text with numbered lines, from 1. A line that is too long for one result is folded:
// it counts as several, so that a line number can reach any part of it. No byte is added.
type Text struct {
	markdown.Marked
	starts   []int // Where each line starts.
	folded   bool
	headings []Heading
}

// Range is a part of a Text, both as bytes and as the lines that those are on.
type Range struct {
	Start, End  int
	First, Last int
}

// New numbers the lines of a text. Only Markdown has headings, since a comment in source code
// may look like one.
func New(source markdown.Marked, isMarkdown bool) *Text {
	t := &Text{Marked: source}
	start := 0
	for line := range strings.Lines(source.Text) {
		end := start + len(line)
		t.starts = append(t.starts, start)
		for len(line) > MaxLineBytes && end-start > FoldBytes {
			start += foldPoint(source.Text[start:end], FoldBytes)
			t.starts = append(t.starts, start)
			t.folded = true
		}
		start = end
	}
	if isMarkdown {
		t.headings = t.findHeadings()
	}
	return t
}

// foldPoint gives where to divide a text that is longer than limit: between words if it can.
func foldPoint(text string, limit int) int {
	for _, separators := range []string{" \t", ",;>"} {
		if at := strings.LastIndexAny(text[:limit], separators); at >= limit/2 {
			return at + 1
		}
	}
	for at := limit; at > limit-utf8.UTFMax; at-- {
		if utf8.RuneStart(text[at]) {
			return at
		}
	}
	return limit
}

// LineCount is the number of the last line.
func (t *Text) LineCount() int { return len(t.starts) }

// IsFolded reports whether some line counts as several.
func (t *Text) IsFolded() bool { return t.folded }

// LineAt gives the line that a byte is on.
func (t *Text) LineAt(offset int) int { return sort.SearchInts(t.starts, offset+1) }

// startOf gives where a line starts, or the end of the text if there is no such line.
func (t *Text) startOf(line int) int {
	if line > len(t.starts) {
		return len(t.Text)
	}
	return t.starts[line-1]
}

func (t *Text) line(number int) string { return t.Text[t.startOf(number):t.startOf(number+1)] }

func (t *Text) between(start, end int) Range {
	return Range{Start: start, End: end, First: t.LineAt(start), Last: t.LineAt(end - 1)}
}

// Lines gives the whole lines from first on that fit the limits, and at least one.
func (t *Text) Lines(first, maxBytes, maxLines int) Range {
	start := t.startOf(first)
	last := t.LineCount()
	if len(t.Text)-start > maxBytes {
		last = max(t.LineAt(start+maxBytes)-1, first)
	}
	if last-first >= maxLines {
		last = first + maxLines - 1
	}
	return Range{Start: start, End: t.startOf(last + 1), First: first, Last: last}
}

// afterFolding gives the number that a line of the source has here, or 0 if there is no such line.
func (t *Text) afterFolding(sourceLine int) int {
	return 1 + slices.IndexFunc(t.starts, func(start int) bool {
		if start > 0 && t.Text[start-1] != '\n' {
			return false
		}
		sourceLine--
		return sourceLine == 0
	})
}
