package redact

import (
	"path"
	"strings"
)

var isProgramExtension = vocabulary(`.go .py .js .jsx .mjs .cjs .ts .tsx .mts .cts .java .kt .kts .scala .groovy .c .h .cc .cpp .hpp .cs .rs
	.swift .dart .rb .php .pl .lua .ex .exs`)

// IsSecretSource reports source code with a credential file's name, such as .env.ts. It can be
// reviewed, with every string in it masked.
func IsSecretSource(file string) bool {
	folder, name := path.Split(strings.ToLower(file))
	return isEnvFile(name) && isProgramExtension(path.Ext(name)) && !isTemplate(name) && !isSourceName(name) && !isToolCredentials(folder, name)
}

// stringsOf finds the text of every string in source code, line by line, in comments too.
func stringsOf(text string) []span {
	s := scanner{text: text}
	commentEnd := 0
	for i := 0; i < len(text); {
		if i >= commentEnd && (text[i] == '#' || strings.HasPrefix(text[i:], "//")) {
			commentEnd = lineEnd(text, i)
		}
		start, closer := stringOpening(text, i)
		if closer == "" {
			i++
			continue
		}
		// A quote in a comment may never be closed.
		limit := len(text)
		if i < commentEnd {
			limit = commentEnd
		}
		start = min(start, limit)
		end := closingOf(text[:limit], start, closer)
		s.maskLines(linesBetween(text, start, end))
		i = min(end+len(closer), limit)
	}
	return s.secrets
}

// stringOpening gives where a string that opens at i has its text, and what closes it.
func stringOpening(text string, i int) (start int, closer string) {
	rest := text[i:]
	switch {
	case hasAnyPrefix(rest, `"""`, `'''`):
		return i + 3, rest[:3]
	case strings.HasPrefix(rest, "[[") && at(text, skipBack(text, i, isBlank)-1) == '=':
		return i + 2, "]]"
	case strings.HasPrefix(rest, "<<"):
		name := skip(text, i+2, func(c byte) bool { return isOneOf(c, `<~-'"`) })
		end := skip(text, name, isWord)
		if end-name > 1 && isUpper(text[name]) {
			return lineEnd(text, end), text[name:end]
		}
	case isQuote(text[i]) && !isApostrophe(text, i):
		return i + 1, rest[:1]
	}
	return 0, ""
}

// isApostrophe knows the one in don't, as against the quote in r'abc'.
func isApostrophe(text string, i int) bool {
	end := skip(text, i+1, isLower)
	isInWord := isLetter(at(text, i-1)) && isLetter(at(text, i-2)) && end > i+1
	return text[i] == '\'' && isInWord && end <= i+3 && isSpace(at(text, end))
}

func closingOf(text string, start int, closer string) int {
	for i := start; i < len(text); i++ {
		if strings.HasPrefix(text[i:], closer) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

func linesBetween(text string, start, end int) (lines []span) {
	for start < end {
		stop := lineEnd(text[:end], start)
		lines = append(lines, span{start: skip(text[:stop], start, isBlank), end: stop})
		start = stop + 1
	}
	return lines
}
