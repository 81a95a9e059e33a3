package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// tokenShape is a token that its issuer marks with a prefix. What follows the prefix is given
// by body, least and fits, or else by format.
type tokenShape struct {
	prefix string

	body  func(byte) bool   // The class of the bytes after the prefix.
	least int               // Their least number.
	fits  func(string) bool // If set, it tells a body from a name that has the prefix too.
	// public is set if the prefix is an address, and is kept.
	public bool

	format lazyPattern
	lead   lazyPattern // If set, the prefix is inside the token, after this.
}

// lazyPattern is compiled on first use, since most runs meet few of the prefixes.
type lazyPattern func() *regexp.Regexp

func anchored(pattern string) lazyPattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")") })
}

func ending(pattern string) lazyPattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:" + pattern + ")$") })
}

// clues gives the prefix, or each way to make it as long as a clue must be.
func (t tokenShape) clues() []string {
	if len(t.prefix) >= clueBytes {
		return []string{t.prefix}
	}
	var longer []string
	for _, next := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		longer = append(longer, t.prefix+string(next))
	}
	return longer
}

func (t tokenShape) find(s *scanner, i int) {
	if i < s.tokenEnd || !strings.HasPrefix(s.text[i:], t.prefix) {
		return
	}
	if !t.public && t.lead == nil && isInsideWord(s.text, i) {
		return
	}
	locate := t.locateByClass
	if t.format != nil {
		locate = t.locateByFormat
	}
	if token, found := locate(s, i); found {
		s.mask(token.start, token.end)
		s.masked = token.end
	}
}

// isInsideWord takes the start of a long run of base64 for a word's start, but no place within it.
func isInsideWord(text string, i int) bool {
	before := at(text, i-1)
	afterEscape := at(text, i-2) == '\\' && isOneOf(before, "nrt")
	return isAlnum(before) && !afterEscape || before == '+' && isBase64(at(text, i-2))
}

func (t tokenShape) locateByClass(s *scanner, i int) (span, bool) {
	start := i + len(t.prefix)
	window := s.ahead(start)
	body := strings.TrimRight(window[:skip(window, 0, t.body)], ".")
	if len(body) == lookAround {
		// Judge an endless run once, and not again at each prefix in it.
		s.tokenEnd = skip(s.text, start, t.body)
	}
	if len(body) < t.least || t.fits != nil && !t.fits(body) || all(body, func(c byte) bool { return c|0x20 == 'x' }) {
		return span{}, false
	}
	if t.prefix == "eyJ" && !isSignedToken(s.text[start:]) {
		return span{}, false
	}
	// Among base64, a short prefix stands by chance.
	mayBeChance := all(t.prefix, isBase64) && t.prefix != "eyJ"
	if mayBeChance && (isOneOf(at(window, len(body)), "+=") || len(body) > 200 || followsBase64(s.text, i)) {
		return span{}, false
	}
	end := skipBack(s.text, skip(s.text, start, t.body), func(c byte) bool { return c == '.' })
	if t.public {
		i = start
	}
	return span{start: i, end: end}, true
}

// maxTokenBytes bounds how far a format is read.
const maxTokenBytes = 2048

func (t tokenShape) locateByFormat(s *scanner, i int) (span, bool) {
	rest := i + len(t.prefix)
	match := t.format().FindStringIndex(s.text[rest:min(rest+maxTokenBytes, len(s.text))])
	if match == nil {
		return span{}, false
	}
	token := span{start: i, end: rest + match[1]}
	if match[1] > lookAround {
		s.tokenEnd = token.end
	}
	if t.lead != nil {
		const longestLead = 64
		token.start -= len(t.lead().FindString(s.text[max(i-longestLead, 0):i]))
		if token.start == i || t.prefix != ":AA" && isInsideWord(s.text, token.start) {
			return span{}, false
		}
	}
	next := at(s.text, token.end)
	text := s.text[token.start:token.end]
	switch {
	case isAlnum(next), !hasRandomPart(text), all(text, isHex):
		return span{}, false
	case all(t.prefix, isBase64) && (isOneOf(next, "+/=") || followsBase64(s.text, token.start) || continuesBase64(s.text, token.start)):
		return span{}, false
	}
	return token, true
}

// followsBase64 reports a place that a slash parts from a long stretch of base64.
func followsBase64(text string, i int) bool {
	return at(text, i-1) == '/' && i >= 24 && looksGenerated(text[i-24:i])
}

// continuesBase64 reports the start of a line, or of a string on it, below a line of base64.
func continuesBase64(text string, i int) bool {
	const lineBytes = 60
	behind := text[max(i-lookAround, 0):i]
	end := skipBack(behind, len(behind), func(c byte) bool { return isSpace(c) || isQuote(c) || isOneOf(c, `+\`) })
	return strings.Contains(behind[end:], "\n") && end-skipBack(behind, end, isBase64) >= lineBytes
}

// isNotWords is false for short words between dashes, as in a class name.
func isNotWords(body string) bool {
	isLong := func(word string) bool { return len(word) >= 16 }
	isMixed := func(part string) bool { return len(part) >= 12 && mixesLettersAndDigits(part) }
	return looksGenerated(body) || slices.ContainsFunc(wordsOf(body), isLong) || slices.ContainsFunc(partsOf(body), isMixed)
}

// hasRandomPart reports whether some run of letters and digits is long, and is no word or number.
func hasRandomPart(text string) bool {
	return slices.ContainsFunc(partsOf(text), func(part string) bool { return len(part) >= 8 && !isWordlike(part) }) || looksGenerated(text)
}

// isSignedToken reports whether text goes on as a JSON Web Token does, and not as any JSON in base64.
func isSignedToken(text string) bool {
	header := skip(text, 0, isSlug)
	if !strings.HasPrefix(text[header:], ".ey") {
		return false
	}
	claims := skip(text, header+1, isSlug)
	return at(text, claims) == '.' && skip(text, claims+1, isSlug) > claims+8
}
