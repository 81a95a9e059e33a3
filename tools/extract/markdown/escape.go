package markdown

import (
	"strings"
	"unicode/utf8"

	"pairhelm/tools/extract/textutil"
)

// mayBeSpace reports whether a byte can start something that leadingSpace skips.
func mayBeSpace(c byte) bool { return c <= ' ' || c == 0x7f || c == 0xc2 || c == 0xe2 || c == 0xef }

// leadingSpace returns the length of the space or unprintable character that text starts
// with, if any, and whether it separates words.
func leadingSpace(text string) (length int, visible bool) {
	if !mayBeSpace(text[0]) {
		return 0, false
	}
	switch r, size := utf8.DecodeRuneInString(text); {
	case r == ' ', r == '\n', r == '\t', r == '\r', r == '\f', r == '\u00a0', r == '\u2028', r == '\u2029':
		return size, true
	case textutil.IsUnprintable(r), r == '\u00ad':
		return size, false
	}
	return 0, false
}

// appendEscaped adds one word. It escapes only what Markdown would misread, since a model
// copies names like snake_case and a[0] as it sees them.
func appendEscaped(out []byte, word string, startsLine, inCell, inLink bool) []byte {
	marker := -1
	if startsLine {
		marker = blockMarker(word)
	}
	// A bracket that ended the previous element turns out to start something like a tag.
	if n := len(out); n > 0 && out[n-1] == '<' && word[0] > '9' && isWordByte(word[0]) && (n == 1 || out[n-2] != '\\') {
		out = append(out[:n-1], `\<`...)
	}
	// An underscore can start emphasis only in a word that also ends with one.
	lastUnderscore := strings.LastIndexByte(word, '_')
	if lastUnderscore+1 < len(word) && isWordByte(word[lastUnderscore+1]) {
		lastUnderscore = -1
	}
	for i := range len(word) {
		var before, after byte
		if len(out) > 0 {
			before = out[len(out)-1]
		}
		if i+1 < len(word) {
			after = word[i+1]
		}
		escape := i == marker
		switch c := word[i]; c {
		case '`':
			escape = true
		case '*':
			escape = escape || len(word) > 1 || before != ' '
		case '_':
			escape = escape || !isWordByte(before) && i < lastUnderscore
		case '\\':
			escape = !isWordByte(after)
		case '<':
			escape = after == '/' || after == '!' || after == '?' || after > '9' && isWordByte(after)
		case '&':
			escape = isEntity(word[i:])
		case '[', ']':
			escape = inLink || c == ']' && (after == '(' || after == ':' && startsLine)
		case '|':
			escape = escape || inCell
		}
		if escape {
			out = append(out, '\\')
		}
		out = append(out, word[i])
	}
	return out
}

// blockMarker returns the index of the character that makes a line's first word start a
// heading, list, quote, table, rule or fence, or -1.
func blockMarker(word string) int {
	switch c := word[0]; c {
	case '>', '|':
		return 0
	case '#', '-', '+', '*', '=', '_':
		if strings.Trim(word, word[:1]) == "" {
			return 0
		}
	case '~':
		if strings.HasPrefix(word, "~~~") {
			return 0
		}
	}
	if rest := strings.TrimLeft(word, "0123456789"); len(word) > 1 && (rest == "." || rest == ")") {
		return len(word) - 1
	}
	return -1
}

func isEntity(text string) bool {
	end := strings.IndexByte(text[:min(len(text), 12)], ';')
	return end > 2
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c >= utf8.RuneSelf
}

func longestRun(text string, c byte) (longest int) {
	for {
		start := strings.IndexByte(text, c)
		if start < 0 {
			return longest
		}
		end := start
		for end < len(text) && text[end] == c {
			end++
		}
		longest = max(longest, end-start)
		text = text[end:]
	}
}
