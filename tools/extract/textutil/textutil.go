// Package textutil has the operations on strings that every step of extraction uses.
package textutil

import (
	"strings"
	"unicode"
)

// Letters keeps only the letters of text, in lower case.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// OneLine collapses all white space to single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// ContainsAny reports whether text contains any of parts.
func ContainsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// Printable removes unprintable characters and makes no-break spaces plain.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u00a0':
			return ' '
		case IsUnprintable(r):
			return -1
		}
		return r
	}, text)
}

// IsUnprintable covers control characters, with which a page could drive a terminal.
func IsUnprintable(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' || 0x7f <= r && r < 0xa0 || r == '\u200b' || r == '\ufeff'
}
