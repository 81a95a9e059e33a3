package diffview

import (
	"slices"

	"pairhelm/ui/kit"
	"pairhelm/ui/syntax"
)

const (
	// A longer file is coloured in parts, as they come into view.
	partLines = 600
	// A longer line stays plain. It is minified, and would keep the lexer for seconds.
	maxLexedBytes = 1000
)

// side is a file's text before or after the change, with the colours found for it so far.
// Lexing a screenful would take longer than a frame may, so it is done in the background
// and lines are plain until then.
type side struct {
	path   string
	lines  []string
	parts  []int              // The first line of each part.
	tokens [][][]syntax.Token // By part and line; nil for a part that has not been lexed.
}

func newSide(path string, lines []line, old bool) *side {
	s := &side{path: path, parts: []int{0}}
	for i := range lines {
		number := lines[i].number(old)
		if number == 0 {
			continue
		}
		for len(s.lines) < number-1 {
			s.lines = append(s.lines, "")
		}
		s.lines = append(s.lines, lines[i].Text)
		at := len(s.lines) - 1
		length := at - s.parts[len(s.parts)-1]
		if length >= 2*partLines || length >= partLines && s.startsBlock(at) {
			s.parts = append(s.parts, at)
		}
	}
	s.tokens = make([][][]syntax.Token, len(s.parts))
	return s
}

// startsBlock picks a line that is unlikely to lie inside a comment or a string.
func (s *side) startsBlock(at int) bool {
	text := s.lines[at]
	return s.lines[at-1] == "" && text != "" && text[0] != ' ' && text[0] != '\t'
}

// Part is some lines of a file that need their colours.
type Part struct {
	side  *side
	index int
}

// partOf gives the part that holds a line of code, and the line's place in that.
func (d *Document) partOf(l *line) (part Part, at int) {
	place := l.place()
	s := d.new
	if place.OldSide {
		s = d.old
	}
	next, _ := slices.BinarySearch(s.parts, place.Line)
	return Part{side: s, index: next - 1}, place.Line - 1 - s.parts[next-1]
}

func (p Part) lexed() bool { return p.side.tokens[p.index] != nil }

func (d *Document) tokensOf(l *line) []syntax.Token {
	part, at := d.partOf(l)
	if !part.lexed() {
		return nil
	}
	return part.side.tokens[part.index][at]
}

// Lex is the slow step, for a command. It reads only what never changes; calling keep,
// in Update, stores the colours.
func (p Part) Lex() (keep func()) {
	s := p.side
	first, end := s.parts[p.index], len(s.lines)
	if p.index+1 < len(s.parts) {
		end = s.parts[p.index+1]
	}
	safe := make([]string, end-first)
	for i, text := range s.lines[first:end] {
		if len(text) <= maxLexedBytes {
			safe[i] = kit.Line(text)
		}
	}
	tokens := syntax.Tokens(s.path, safe)
	return func() { s.tokens[p.index] = tokens }
}

// Uncoloured gives a part that is in view, or on the next page, and has not been lexed.
func (v *View) Uncoloured() (part Part, found bool) {
	for _, it := range v.items[v.top.item:min(v.top.item+2*v.height, len(v.items))] {
		if it.kind != codeItem {
			continue
		}
		for _, index := range [...]int{it.new, it.old} {
			if index == none {
				continue
			}
			if part, _ := it.doc.partOf(&it.doc.lines[index]); !part.lexed() {
				return part, true
			}
		}
	}
	return Part{}, false
}

func syntaxStyle(th *kit.Theme, kind syntax.Kind) kit.Style {
	switch kind {
	case syntax.Keyword:
		return th.Keyword
	case syntax.String:
		return th.String
	case syntax.Number:
		return th.Number
	case syntax.Function:
		return th.Func
	case syntax.Comment:
		return th.Muted
	default:
		return kit.Style{}
	}
}
