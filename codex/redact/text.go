package redact

import (
	"strings"
	"sync"
)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' }
func isSlug(c byte) bool   { return isWord(c) || c == '-' }
func isName(c byte) bool   { return isSlug(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isBreak(c byte) bool  { return c == '\n' || c == '\r' }
func isSpace(c byte) bool  { return isBlank(c) || isBreak(c) }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// at gives a byte of text. Beyond either end it gives a line break.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

// skip gives the first place from i on whose byte is not of a class.
func skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// skipBack gives the start of the run of a class that ends before i.
func skipBack(text string, i int, class func(byte) bool) int {
	for i > 0 && class(text[i-1]) {
		i--
	}
	return i
}

func all(text string, class func(byte) bool) bool { return skip(text, 0, class) == len(text) }

func some(text string, class func(byte) bool) bool {
	for i := range len(text) {
		if class(text[i]) {
			return true
		}
	}
	return false
}

// lineEnd gives the place of the first line break from i on, or the text's end.
func lineEnd(text string, i int) int {
	return skip(text, i, func(c byte) bool { return !isBreak(c) })
}

// nextLine gives the start of the line after the one that holds i, or the text's end.
func nextLine(text string, i int) int {
	if n := strings.IndexByte(text[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(text)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func hasAnySuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// wordsOf splits snake_case, kebab-case and camelCase into words in lower case. Digits part
// nothing, so base64 and k8s are words.
func wordsOf(text string) []string {
	words := make([]string, 0, 4)
	for i := 0; i < len(text); {
		if !isAlnum(text[i]) {
			i++
			continue
		}
		end := skip(text, i, isUpper)
		if end-i > 1 && isLower(at(text, end)) {
			end-- // The last capital begins the next word, as in APIKey.
		} else {
			end = skip(text, end, func(c byte) bool { return isLower(c) || isDigit(c) })
		}
		words = append(words, strings.ToLower(text[i:end]))
		i = end
	}
	return words
}

// vocabulary gives a test for the words of a list. Its table is built on first use.
func vocabulary(list string) func(word string) bool {
	table := sync.OnceValue(func() map[string]bool {
		known := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			known[word] = true
		}
		return known
	})
	return func(word string) bool { return table()[word] }
}

// partsOf gives the runs of letters and digits.
func partsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r > 0x7f || !isAlnum(byte(r)) })
}
