package diffview

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"pairhelm/ui/kit"
)

// Query is a text to look for. Its zero value finds nothing.
type Query struct {
	text    string
	anyCase bool
}

// NewQuery ignores case unless the text has a capital.
func NewQuery(text string) Query {
	if text == "" {
		return Query{}
	}
	return Query{text: text, anyCase: !strings.ContainsFunc(text, unicode.IsUpper)}
}

// In reports whether a text has a match.
func (q Query) In(text string) bool { return q.text != "" && strings.Contains(q.fold(text), q.text) }

// fold keeps each character's length, so that offsets hold for the text itself.
func (q Query) fold(text string) string {
	if !q.anyCase {
		return text
	}
	if lower := strings.ToLower(text); len(lower) == len(text) {
		return lower
	}
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, text)
}

func (q Query) spans(text string) (spans []span) {
	if q.text == "" {
		return nil
	}
	text = q.fold(text)
	for start := 0; ; {
		at := strings.Index(text[start:], q.text)
		if at < 0 {
			return spans
		}
		start += at + len(q.text)
		spans = append(spans, span{start: start - len(q.text), end: start})
	}
}

// match is one place where a query was found.
type match struct{ line, offset int }

// find looks in every line, also those in gaps.
func (d *Document) find(q Query) []match {
	if q == d.query {
		return d.matches
	}
	d.query = q
	d.matches = nil
	for i := range d.lines {
		if d.lines[i].Mark == unknown || !q.In(d.lines[i].Text) {
			continue
		}
		for _, s := range q.spans(d.drawn(i).text) {
			d.matches = append(d.matches, match{line: i, offset: s.start})
		}
	}
	return d.matches
}

// Has reports whether the document has a match.
func (d *Document) Has(q Query) bool { return len(d.find(q)) > 0 }

// From says where a step starts.
type From int

// A step starts at the cursor, or outside the file, so that it finds the first or the last.
const (
	FromCursor From = iota
	FromOutside
)

// StepMatch goes to the next match of the look's query in the cursor's file, or with a
// negative step to the previous, and reports whether there was one.
func (v *View) StepMatch(step int, from From) bool {
	doc := v.items[v.cursor].doc
	matches := doc.find(v.look.Query)
	at := v.nextMatch(matches, step, from)
	if at < 0 || at >= len(matches) {
		return false
	}
	to := matches[at]
	if slices.ContainsFunc(v.items, func(it item) bool { return it.kind == gapItem && it.doc == doc && it.holds(to.line) }) {
		v.open(doc, to.line-contextLines, to.line+contextLines)
	}
	v.goTo(doc, to.line, to.offset)
	v.match = at + 1
	return true
}

// nextMatch gives an index, which lies outside the matches if there is none that way.
func (v *View) nextMatch(matches []match, step int, from From) int {
	it := v.items[v.cursor]
	firstFrom := func(line int) int {
		return sort.Search(len(matches), func(i int) bool { return matches[i].line >= line })
	}
	_, here := v.Cursor().line()
	if it.kind == gapItem {
		here = it.old
	}
	switch {
	case from == FromOutside && step > 0:
		return 0
	case from == FromOutside:
		return len(matches) - 1
	case v.onMatch():
		return v.match - 1 + step
	case step > 0:
		return firstFrom(here)
	}
	return firstFrom(here+1) - 1
}

// onMatch reports whether the cursor is still where a search took it.
func (v *View) onMatch() bool {
	it := v.items[v.cursor]
	matches := it.doc.matches
	return it.doc.query == v.look.Query && v.match > 0 && v.match <= len(matches) && it.holds(matches[v.match-1].line)
}

// StepChange goes to the start of the next run of changed lines, or with a negative step of
// the previous, and reports whether there was one.
func (v *View) StepChange(step int, from From) bool {
	at := v.cursor + step
	if from == FromOutside && step > 0 {
		at = 0
	} else if from == FromOutside {
		at = len(v.items) - 1
	}
	for ; at >= 0 && at < len(v.items); at += step {
		if !v.startsChange(at) {
			continue
		}
		it := v.items[at]
		index := it.old
		if index == none {
			index = it.new
		}
		v.goTo(it.doc, index, it.doc.firstDifference(index))
		v.onOld = false
		return true
	}
	return false
}

func (v *View) startsChange(at int) bool {
	it := v.items[at]
	if it.kind != codeItem || it.old == it.new {
		return false
	}
	at--
	for at >= 0 && v.items[at].kind == cardItem {
		at--
	}
	return at < 0 || v.items[at].doc != it.doc || v.items[at].kind == gapItem || v.items[at].old == v.items[at].new
}

// goTo brings one byte of a line into view, however long the line.
func (v *View) goTo(doc *Document, index, offset int) {
	to := spot{item: slices.IndexFunc(v.items, func(it item) bool { return it.doc == doc && it.holds(index) })}
	drawn := doc.drawn(index)
	v.onOld = v.columns.split && doc.lines[index].Mark == removed
	if v.look.NoWrap {
		v.left = 0
		if column := kit.Width(drawn.text[:offset]); column > v.columns.text*3/4 {
			v.left = column - v.columns.text/2
		}
	} else {
		drawn.wrap(v.columns.text)
		to.row = drawn.rowOf(offset)
	}
	v.jump(to)
}
