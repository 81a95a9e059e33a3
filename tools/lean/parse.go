package lean

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is one line of Markdown. Its images are already reduced to their words.
type line struct {
	source string
	isCode bool
	parts  []part
}

// part is a run of text, or a link.
type part struct {
	text string
	link *link
}

type link struct {
	words  string
	target string // Empty once it is dropped.
	line   int
}

func (l line) changed(text string) bool { return text != l.source }

func (l line) String() string {
	if l.isCode {
		return l.source
	}
	var out strings.Builder
	for i, p := range l.parts {
		switch {
		case p.link == nil:
			out.WriteString(p.text)
		case p.link.target != "":
			out.WriteString("[" + p.link.words + "](" + p.link.target + ")")
		case p.link.words == "" && endsInWord(out.String()) && l.startsWithWord(i+1):
			out.WriteString(" ")
		case p.link.words != "" && (endsInWord(out.String()) || l.startsWithWord(i+1)):
			// Without its brackets, a footnote's number would run into the word before it.
			out.WriteString("[" + strings.TrimSuffix(strings.TrimPrefix(p.link.words, `\[`), `\]`) + "]")
		case strings.Contains(p.link.words, "`"):
			out.WriteString(p.link.words)
		default:
			// Only a link needs its brackets escaped.
			out.WriteString(strings.ReplaceAll(strings.ReplaceAll(p.link.words, `\[`, "["), `\]`, "]"))
		}
	}
	return out.String()
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return isWordRune(last)
}

func (l line) startsWithWord(index int) bool {
	first, _ := utf8.DecodeRuneInString(l.parts[index].text)
	return isWordRune(first)
}

// parse splits the Markdown into lines, and finds the links in those that are not code.
func parse(before, markdown string) (lines []line) {
	code := fences{opening: regexp.MustCompile("^(?:[> ]|[-*+] |\\d+[.)] )*(`{3,})[^`]*$")}
	for text := range strings.Lines(before) {
		code.holds(text)
	}
	for text := range strings.Lines(markdown) {
		l := line{source: text, isCode: code.holds(text)}
		if !l.isCode {
			l.parts = parseInline(text, len(lines))
		}
		lines = append(lines, l)
	}
	return lines
}

// fences follows the code blocks of a text, also in lists and quotes.
type fences struct {
	opening *regexp.Regexp
	open    string // The fence of the block that the last line was in.
}

// holds takes the next line, and says whether it belongs to a code block.
func (f *fences) holds(text string) bool {
	if f.open != "" {
		if strings.Trim(text, "> \n") == f.open {
			f.open = ""
		}
		return true
	}
	if strings.Contains(text, "```") {
		if match := f.opening.FindStringSubmatch(text); match != nil {
			f.open = match[1]
		}
	}
	return f.open != ""
}

// parseInline returns text and links in turn, with text first and last.
func parseInline(text string, lineNumber int) (parts []part) {
	var pending []byte // The text since the last link.
	var opens []int    // Where in pending each unclosed bracket is.
	for text != "" {
		token := nextToken(text)
		text = text[len(token):]
		if token == "[" {
			opens = append(opens, len(pending))
		}
		if token != "]" || len(opens) == 0 {
			pending = append(pending, token...)
			continue
		}
		open := opens[len(opens)-1]
		opens = opens[:len(opens)-1]
		target, rest, ok := cutTarget(text)
		if !ok {
			pending = append(pending, token...)
			continue
		}
		text = rest
		words := string(pending[open+1:])
		pending = pending[:open]
		if isImage(pending, target) {
			pending = appendImage(pending[:open-1], words, text)
			continue
		}
		parts = append(parts, part{text: string(pending)}, part{link: &link{words: strings.TrimSpace(words), target: target, line: lineNumber}})
		pending = nil
		opens = nil
	}
	return append(parts, part{text: string(pending)})
}

// nextToken is an escaped character, a whole span of code, or one byte.
func nextToken(text string) string {
	if text[0] == '\\' && len(text) > 1 {
		return text[:2]
	}
	ticks := countTicks(text)
	if ticks == 0 {
		return text[:1]
	}
	for at := ticks; at < len(text); {
		run := countTicks(text[at:])
		if run == ticks {
			return text[:at+run]
		}
		at += max(run, 1)
	}
	// The excerpt ends inside the span.
	return text
}

func countTicks(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }

// cutTarget reads "(address)". In a formula such as f[x](y) there is no scheme, and so no address.
func cutTarget(text string) (target, rest string, ok bool) {
	text, ok = strings.CutPrefix(text, "(")
	end := strings.IndexAny(text, "() \n")
	if !ok || end < 0 || text[end] != ')' {
		return "", "", false
	}
	target = text[:end]
	isAddress := strings.Contains(target, "://") || strings.HasPrefix(target, "mailto:") || strings.HasPrefix(target, "tel:")
	return target, text[end+1:], isAddress
}

// isImage tells an image from a link that follows an exclamation, as in "Try it![Start](…)".
func isImage(before []byte, target string) bool {
	last := len(before) - 1
	if last < 0 || before[last] != '!' || last > 0 && before[last-1] == '\\' {
		return false
	}
	previous, _ := utf8.DecodeLastRune(before[:last])
	return isPictureFile(target) || !isWordRune(previous)
}

func isPictureFile(address string) bool {
	file, _, _ := strings.Cut(strings.ToLower(address), "?")
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"}, path.Ext(file))
}

// appendImage writes an image's words, marked as such unless they are a link's or an emoji's.
// An image with no words leaves at most a space, to keep its neighbours apart.
func appendImage(text []byte, words, rest string) []byte {
	previous, _ := utf8.DecodeLastRune(text)
	next, _ := utf8.DecodeRuneInString(rest)
	if isWordRune(previous) && (words != "" || isWordRune(next)) {
		text = append(text, ' ')
	}
	isEmoji := !strings.ContainsFunc(words, isWordRune) || strings.HasPrefix(words, ":")
	if !isEmoji && (previous != '[' || next != ']') {
		words = "(image: " + words + ")"
	}
	return append(text, words...)
}
