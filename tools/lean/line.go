package lean

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"pairhelm/tools/extract/markdown"
)

// line is one line of Markdown. Its images are already reduced to their words.
type line struct {
	source string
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

func (l line) String() string {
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

// split divides Markdown into lines, and those into text and links.
func split(page markdown.Marked) (lines []line) {
	start := 0
	for text := range strings.Lines(page.Text) {
		marked := page.Slice(start, start+len(text))
		lines = append(lines, line{source: text, parts: partsOf(marked, len(lines))})
		start += len(text)
	}
	return lines
}

// partsOf returns text and links in turn, with text first and last.
func partsOf(text markdown.Marked, lineNumber int) (parts []part) {
	done := 0
	for _, l := range text.Links {
		if l.IsImage {
			continue
		}
		words := text.Slice(l.Words())
		parts = append(parts,
			part{text: withoutImages(text.Slice(done, l.Start))},
			part{link: &link{words: linkWords(words), target: l.Target, line: lineNumber}})
		done = l.End
	}
	return append(parts, part{text: withoutImages(text.Slice(done, len(text.Text)))})
}

// linkWords takes the description of an image that is all of a link as that link's words.
func linkWords(words markdown.Marked) string {
	if len(words.Links) == 1 && words.Links[0].Start == 0 && words.Links[0].End == len(words.Text) {
		return words.Slice(words.Links[0].Words()).Text
	}
	return strings.TrimSpace(withoutImages(words))
}

// withoutImages reduces each image to its words. The text has no other links.
func withoutImages(text markdown.Marked) string {
	var out []byte
	done := 0
	for _, image := range text.Links {
		out = append(out, text.Text[done:image.Start]...)
		out = appendImage(out, text.Slice(image.Words()).Text, text.Text[image.End:])
		done = image.End
	}
	return string(out) + text.Text[done:]
}

// appendImage writes an image's words, marked as such unless they are an emoji's.
// An image with no words leaves at most a space, to keep its neighbours apart.
func appendImage(text []byte, words, rest string) []byte {
	previous, _ := utf8.DecodeLastRune(text)
	next, _ := utf8.DecodeRuneInString(rest)
	if isWordRune(previous) && (words != "" || isWordRune(next)) {
		text = append(text, ' ')
	}
	isEmoji := !strings.ContainsFunc(words, isWordRune) || strings.HasPrefix(words, ":")
	if !isEmoji {
		words = "(image: " + words + ")"
	}
	return append(text, words...)
}
