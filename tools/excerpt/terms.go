package excerpt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxTerms = 32

// term is one word to look for, in lower case.
type term struct {
	word string
	stem string // What other forms of the word have too.
}

// normalise makes text comparable: in one letter case, and without Markdown's escapes.
func normalise(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\\' {
			return -1
		}
		// Going through the capital makes one letter of σ and ς.
		return unicode.ToLower(unicode.ToUpper(r))
	}, text)
}

// termsOf splits a query into words. Names such as --force and os.Open stay whole.
func termsOf(query string) (terms []term) {
	var words []string
	for field := range strings.FieldsFuncSeq(normalise(query), isSeparator) {
		word := strings.TrimRight(strings.TrimLeft(field, "'*"), ".:?!'*")
		if !strings.ContainsFunc(word, isWordRune) {
			word = field // An operator, such as ?? or **.
		}
		words = append(words, splitUnspaced(word)...)
	}
	if slices.ContainsFunc(words, func(word string) bool { return !isFiller(word) }) {
		words = slices.DeleteFunc(words, isFiller)
	}
	for _, word := range words {
		t := term{word: word, stem: stem(word)}
		if len(terms) < maxTerms && !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	return terms
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\"`,;()“”、。，？¿", r)
}

func isUnspaced(r rune) bool {
	return r >= '\u0e00' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// splitUnspaced gives the pairs of letters in a phrase of a script that has no spaces.
func splitUnspaced(word string) (words []string) {
	letters := []rune(word)
	if len(letters) <= 6 || !slices.ContainsFunc(letters, isUnspaced) {
		return []string{word}
	}
	words = strings.FieldsFunc(word, isUnspaced)
	for i := range len(letters) - 1 {
		if isUnspaced(letters[i]) && isUnspaced(letters[i+1]) {
			words = append(words, string(letters[i:i+2]))
		}
	}
	return words
}

// isFiller knows the English words that make a question, and say nothing of its subject.
func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with", "and", "or", "is", "are", "was",
		"be", "do", "does", "can", "should", "i", "my", "you", "it", "its", "this", "that", "there", "about",
		"what", "what's", "which", "how", "when", "where", "who", "why":
		return true
	}
	return false
}

// stem drops an English ending, so that "retries" finds "retry".
func stem(word string) string {
	for _, ending := range []string{"ation", "ies", "ied", "ing", "ed", "es", "s", "e", "y"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= 4 {
			return rest
		}
	}
	return word
}

// hits is how a term occurs in a text.
type hits struct {
	whole   int  // As the word itself.
	partial int  // Inside a longer name, or in another form.
	defined bool // It starts a line, as the term of a definition does.
}

func (h hits) found() bool { return h.whole+h.partial > 0 }

// in looks through a text that is normalised.
func (t term) in(text string) (h hits) {
	for at := 0; ; at += len(t.stem) {
		skip := strings.Index(text[at:], t.stem)
		if skip < 0 {
			return h
		}
		at += skip
		startsWord := !joins(text[:at], t.word)
		after, isSpelled := strings.CutPrefix(text[at:], t.word)
		switch {
		case isSpelled && startsWord && !joins(t.word, after):
			h.whole++
			h.defined = h.defined || startsLine(text[:at])
		case isSpelled && len(t.word) >= 3, !isSpelled && startsWord && isEnding(text[at+len(t.stem):]):
			h.partial++
		}
	}
}

// joins reports whether two texts that touch make one word there.
func joins(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	isName := func(r rune) bool { return (isWordRune(r) || r == '_') && !isUnspaced(r) }
	return isName(last) && isName(first)
}

// isEnding reports whether a stem followed by rest is a form of the same word.
func isEnding(rest string) bool {
	ending := strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, isWordRune))
	return slices.Contains([]string{"", "ation", "ies", "ied", "ing", "ying", "ed", "es", "s", "e", "y"}, ending)
}

// startsLine reports whether only markup stands between the end of before and its last line break.
func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t*`-|\"[")
	return before == "" || strings.HasSuffix(before, "\n")
}
