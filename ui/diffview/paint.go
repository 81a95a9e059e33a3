package diffview

import (
	"strings"
	"unicode/utf8"

	"pairhelm/ui/kit"
	"pairhelm/ui/syntax"
)

// ink is the styles of one line.
type ink struct {
	row, word kit.Style // What lies under the line, and under its changed words.
	sign      kit.Style
}

func (p painter) ink(l *line) ink {
	th := p.view.look.Theme
	switch {
	case l.Mark == added:
		return ink{row: th.AddedLine, word: th.AddedWord, sign: th.Good}
	case l.Mark == removed:
		return ink{row: th.RemovedLine, word: th.RemovedWord, sign: th.Bad}
	case p.onCursor || p.selection.has(l):
		return ink{row: th.SelectedRow, sign: th.Muted}
	}
	return ink{sign: th.Muted}
}

// text draws one row of a line's text, padded to the column's width.
func (p painter) text(index, row int, ink ink) string {
	v := p.view
	drawn := p.doc.drawn(index)
	var part span
	indent, cut := "", ""
	if v.look.NoWrap {
		if v.left > 0 {
			part.start = kit.Fitting(drawn.text, v.left)
		}
		part.end = part.start + kit.Fitting(drawn.text[part.start:], v.columns.text)
		if part.end < len(drawn.text) {
			part.end = part.start + kit.Fitting(drawn.text[part.start:], v.columns.text-1)
			cut = "…"
		}
	} else {
		part = drawn.row(row)
		if row > 0 {
			indent = strings.Repeat(" ", drawn.indent)
		}
	}
	room := v.columns.text - len(indent) - kit.Width(drawn.text[part.start:part.end])
	return ink.row.Render(indent) + p.paint(index, part, ink) + ink.row.Render(kit.Fit(cut, room))
}

// trait is all that decides how a character looks.
type trait struct {
	kind           syntax.Kind
	changed, found bool
}

// traits gives one for each byte of a part of a line.
func (p painter) traits(index int, part span) []trait {
	traits := make([]trait, part.end-part.start)
	within := func(s span) []trait {
		clamp := func(at int) int { return max(min(at, part.end), part.start) - part.start }
		return traits[clamp(s.start):clamp(s.end)]
	}
	start := 0
	for _, token := range p.doc.tokensOf(&p.doc.lines[index]) {
		bytes := within(span{start: start, end: start + len(token.Text)})
		for i := range bytes {
			bytes[i].kind = token.Kind
		}
		start += len(token.Text)
	}
	for _, word := range p.doc.changedWords(index) {
		bytes := within(word)
		for i := range bytes {
			bytes[i].changed = true
		}
	}
	// A match may start in the row above, or end in the one below.
	text := p.doc.drawn(index).text
	query := p.view.look.Query
	near := span{start: max(part.start-len(query.text), 0), end: min(part.end+len(query.text), len(text))}
	for near.start > 0 && near.start < near.end && !utf8.RuneStart(text[near.start]) {
		near.start--
	}
	for _, match := range query.spans(text[near.start:near.end]) {
		bytes := within(span{start: near.start + match.start, end: near.start + match.end})
		for i := range bytes {
			bytes[i].found = true
		}
	}
	return traits
}

// paint styles a part of a line. A style never changes inside a character.
func (p painter) paint(index int, part span, ink ink) string {
	th := p.view.look.Theme
	text := p.doc.drawn(index).text[part.start:part.end]
	traits := p.traits(index, part)
	var painted strings.Builder
	for start := 0; start < len(text); {
		t := traits[start]
		end := start
		for end < len(text) && traits[end] == t {
			size, _ := kit.FirstCharacter(text[end:])
			end += size
		}
		style := syntaxStyle(th, t.kind).Over(ink.row)
		if t.found {
			style = th.Found
		} else if t.changed {
			style = syntaxStyle(th, t.kind).Over(ink.word)
		}
		painted.WriteString(style.Render(text[start:end]))
		start = end
	}
	return painted.String()
}
