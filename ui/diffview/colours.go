package diffview

import (
	"slices"
	"strings"

	"pairhelm/ui/kit"
	"pairhelm/ui/syntax"
)

const (
	// A longer file is coloured in parts, as they come into view.
	partLines = 600
	// Only this much of a line is drawn, however far one pans.
	maxLineBytes = 1000
)

// Source is a file's text after the change, with the colours found for it so far.
// Lexing a screenful would take longer than a frame may, so it is done in the background
// and lines are plain until then.
type Source struct {
	path, text string
	lines      []string
	parts      []int // The first line of each part.
	lexed      []bool
	tokens     [][]syntax.Token
}

// NewSource takes an empty text for a file that has none, such as a deleted one.
func NewSource(path, text string) *Source {
	s := &Source{path: path, text: text, parts: []int{0}}
	for l := range strings.Lines(text) {
		s.lines = append(s.lines, strings.TrimSuffix(strings.TrimSuffix(l, "\n"), "\r"))
		at := len(s.lines) - 1
		length := at - s.parts[len(s.parts)-1]
		if length >= 2*partLines || length >= partLines && s.startsBlock(at) {
			s.parts = append(s.parts, at)
		}
	}
	s.lexed = make([]bool, len(s.parts))
	s.tokens = make([][]syntax.Token, len(s.lines))
	return s
}

// startsBlock picks a line that is unlikely to lie inside a comment or a string.
func (s *Source) startsBlock(at int) bool {
	text := s.lines[at]
	return s.lines[at-1] == "" && text != "" && text[0] != ' ' && text[0] != '\t'
}

// Holds reports whether the source is still that of a text.
func (s *Source) Holds(text string) bool { return s.text == text }

// Part is some lines of a source that need their colours.
type Part struct {
	source *Source
	index  int
}

// unlexed gives the part that holds a line, unless that has been lexed.
func (s *Source) unlexed(number int) (part Part, found bool) {
	if number < 1 || number > len(s.lines) {
		return Part{}, false
	}
	next, _ := slices.BinarySearch(s.parts, number)
	return Part{source: s, index: next - 1}, !s.lexed[next-1]
}

// Lex is the slow step, for a command. It reads only what never changes; calling keep,
// in Update, stores the colours.
func (p Part) Lex() (keep func()) {
	s := p.source
	first, end := s.parts[p.index], len(s.lines)
	if p.index+1 < len(s.parts) {
		end = s.parts[p.index+1]
	}
	safe := make([]string, end-first)
	for i, text := range s.lines[first:end] {
		if len(text) <= maxLineBytes {
			safe[i] = kit.Line(text)
		}
	}
	tokens := syntax.Tokens(s.path, safe)
	return func() {
		copy(s.tokens[first:], tokens)
		s.lexed[p.index] = true
	}
}

// coloured draws about the first limit bytes of a line.
func (l line) coloured(th *kit.Theme, limit int) string {
	s := l.source
	if l.New < 1 || l.New > len(s.lines) || s.tokens[l.New-1] == nil || s.lines[l.New-1] != l.Text {
		return l.plain(limit)
	}
	styles := [...]kit.Style{
		syntax.Keyword:  th.Keyword,
		syntax.String:   th.String,
		syntax.Number:   th.Number,
		syntax.Function: th.Func,
		syntax.Comment:  th.Muted,
	}
	var drawn strings.Builder
	for _, token := range s.tokens[l.New-1] {
		drawn.WriteString(styles[token.Kind].Render(token.Text))
		limit -= len(token.Text)
		if limit < 0 {
			break
		}
	}
	return drawn.String()
}

func (l line) plain(limit int) string {
	return kit.Line(l.Text[:min(len(l.Text), maxLineBytes, limit)])
}
