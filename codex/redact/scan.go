package redact

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// span is a part of the text, within one line.
type span struct {
	start, end int
	continues  bool // It is a further line of the secret before it.
}

// scanner reads a text once. It stops only at clues, and looks a bounded way around each,
// so that clean text costs little more than reading it, and no text more than its length.
type scanner struct {
	format
	text    string
	secrets []span

	masked      int // Clues before this place lie in a secret.
	nameEnd     int // The end of the last name that was judged.
	longWordEnd int // The end of the last value that ran on beyond lookAround.
	tokenEnd    int // The end of the last long run that was no token.
	objectEnd   int // The end of the last Kubernetes Secret.
	place       place
	meanings    map[string]meaning
}

// clue is text, in either case, near which a secret may stand.
type clue struct {
	text   string
	follow func(s *scanner, i int)
}

// clueIndex finds the clues that may begin with three bytes, by the low five bits of each,
// which are the same in both cases.
type clueIndex struct {
	slots [1 << 15]uint16
	lists [][]clue // A slot's number is a place here. Number 0 means no clue.
}

func slide(window uint, c byte) uint { return (window<<5 | uint(c&31)) & (1<<15 - 1) }

// clueBytes is the least length of a clue.
const clueBytes = 3

func (index *clueIndex) add(follow func(*scanner, int), texts ...string) {
	for _, text := range texts {
		window := slide(slide(slide(0, text[0]), text[1]), text[2])
		if index.slots[window] == 0 {
			index.slots[window] = uint16(len(index.lists))
			index.lists = append(index.lists, nil)
		}
		slot := index.slots[window]
		index.lists[slot] = append(index.lists[slot], clue{text: text, follow: follow})
	}
}

func (index *clueIndex) addTokens() {
	for _, shape := range tokenShapes() {
		index.add(shape.find, shape.clues()...)
	}
}

var tokenClues = sync.OnceValue(func() *clueIndex {
	index := &clueIndex{lists: make([][]clue, 1)}
	index.addTokens()
	return index
})

var allClues = sync.OnceValue(func() *clueIndex {
	index := &clueIndex{lists: make([][]clue, 1)}
	index.add((*scanner).namedValue, nameClues()...)
	index.add((*scanner).kubernetesSecret, "secret")
	index.add((*scanner).privateKey, "-begin ")
	index.add((*scanner).urlPassword, "://")
	index.add((*scanner).dataSourcePassword, "@tcp(", "@unix(")
	index.add((*scanner).authorization, "bearer ", "basic ", "token ")
	index.add((*scanner).sqlPassword, "identified ")
	index.addTokens()
	for _, command := range passwordFlags() {
		index.add(command.find, command.program)
	}
	return index
})

// findSecrets gives the secrets of a text in order, with none overlapping.
func findSecrets(text string, format format) []span { return scan(text, format, allClues()) }

func scan(text string, format format, index *clueIndex) []span {
	s := scanner{format: format, text: text, meanings: map[string]meaning{}}
	var window uint
	for i := range len(text) {
		window = slide(window, text[i])
		slot := index.slots[window]
		if slot == 0 || i-2 < s.masked {
			continue
		}
		for _, clue := range index.lists[slot] {
			// Most places that pass the index fail on their next byte.
			if len(clue.text) > clueBytes && at(text, i+1)&31 != clue.text[clueBytes]&31 {
				continue
			}
			if hasPrefixFold(text[i-2:], clue.text) {
				clue.follow(&s, i-2)
			}
		}
	}
	return merged(s.secrets)
}

func merged(spans []span) (apart []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, next := range spans {
		if last := len(apart) - 1; last >= 0 && next.start < apart[last].end {
			apart[last].end = max(apart[last].end, next.end)
		} else {
			apart = append(apart, next)
		}
	}
	return apart
}

// mask records a secret, which must lie within one line.
func (s *scanner) mask(start, end int) { s.maskLines([]span{{start: start, end: end}}) }

// maskLines records one secret that may take several lines.
func (s *scanner) maskLines(lines []span) {
	continues := false
	for _, line := range lines {
		if line.start < line.end && !s.touchesMask(line) {
			line.continues = continues
			s.secrets = append(s.secrets, line)
			continues = true
		}
	}
}

// touchesMask reports whether a span holds any part of a mask.
func (s *scanner) touchesMask(part span) bool {
	const reach = len("[masked:123456]") - 1
	before := s.text[max(part.start-reach, 0):part.start]
	start := part.start - len(before) + strings.LastIndexByte(before, ']') + 1
	return strings.Contains(s.text[start:min(part.end+len("masked"), len(s.text))], "[masked")
}

// lookAround bounds how far from a clue its context is read.
const lookAround = 400

// ahead gives the text from i on, as far as context is read.
func (s *scanner) ahead(i int) string {
	return s.text[min(i, len(s.text)):min(i+lookAround, len(s.text))]
}

// lineAhead is ahead, within the line.
func (s *scanner) lineAhead(i int) string {
	text := s.ahead(i)
	return text[:lineEnd(text, 0)]
}

// lineBehind gives the line up to i, as far as context is read.
func (s *scanner) lineBehind(i int) string {
	text := s.text[max(i-lookAround, 0):i]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// place says whether a point of a line is in a string or a comment.
type place struct {
	offset  int
	quote   byte // The quote that is open, or 0.
	comment bool
}

// placeOf reads on from the last place asked for, so i must not go back.
func (s *scanner) placeOf(i int) place {
	p := s.place
	if p.offset >= i {
		return p
	}
	if n := strings.LastIndexByte(s.text[p.offset:i], '\n'); n >= 0 {
		p = place{offset: p.offset + n + 1}
	}
	for ; p.offset < i; p.offset++ {
		c := s.text[p.offset]
		before, after := at(s.text, p.offset-1), at(s.text, p.offset+1)
		switch {
		case c == '\\' && after != '\n':
			p.offset++
		case c == p.quote:
			p.quote = 0
		case p.quote != 0:
		case c == '\'' && isLetter(before) && isLetter(at(s.text, p.offset-2)):
			// This is an apostrophe.
		case isQuote(c):
			p.quote = c
		case isSpace(before) && (c == '/' && after == '/' || c == '#' && after == ' '):
			p.comment = true
		}
	}
	s.place = p
	return p
}
