package diffview

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// Two lines of which more than this has changed, in percent, are different lines, and
	// emphasis would only be noise.
	mostChanged = 60
	// What differs is emphasised in one piece if it is longer than this.
	maxComparedBytes = 8000
)

// span is the bytes of a line from start up to end.
type span struct{ start, end int }

// changedWords gives the parts of each line that the other lacks.
func changedWords(before, after string) (gone, come []span) {
	head, tail := sharedEnds(before, after)
	oldMiddle, newMiddle := before[head:len(before)-tail], after[head:len(after)-tail]
	if len(oldMiddle)+len(newMiddle) > maxComparedBytes {
		gone = extend(nil, before, span{start: head, end: len(before) - tail})
		come = extend(nil, after, span{start: head, end: len(after) - tail})
	} else {
		oldWords, oldStarts := splitWords(oldMiddle, head)
		newWords, newStarts := splitWords(newMiddle, head)
		for _, diff := range lcs.DiffLines(oldWords, newWords) {
			gone = extend(gone, before, span{start: oldStarts[diff.Start], end: oldStarts[diff.End]})
			come = extend(come, after, span{start: newStarts[diff.ReplStart], end: newStarts[diff.ReplEnd]})
		}
	}
	changed := inked(before, gone) + inked(after, come)
	all := len(strings.TrimSpace(before)) + len(strings.TrimSpace(after))
	if changed*100 > all*mostChanged {
		return nil, nil
	}
	return trimmed(before, gone), trimmed(after, come)
}

// trimmed takes the spaces off the ends of each span, unless they are all that changed there.
func trimmed(text string, spans []span) []span {
	for i, s := range spans {
		if words := strings.TrimSpace(text[s.start:s.end]); words != "" {
			spans[i].start += strings.Index(text[s.start:], words)
			spans[i].end = spans[i].start + len(words)
		}
	}
	return spans
}

// sharedEnds measures the whole words that two lines start and end with alike.
func sharedEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head > 0 && (insideWord(a, head) || insideWord(b, head)) {
		head--
	}
	for tail < shorter-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && (insideWord(a, len(a)-tail) || insideWord(b, len(b)-tail)) {
		tail--
	}
	return head, tail
}

// insideWord reports whether cutting a text at a byte would split a word or a character.
func insideWord(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	left, _ := utf8.DecodeLastRuneInString(text[:at])
	right, _ := utf8.DecodeRuneInString(text[at:])
	return !utf8.RuneStart(text[at]) || inWord(left) && inWord(right)
}

// inWord leaves out the scripts that have no spaces, where each character is a word.
func inWord(r rune) bool {
	const firstCJK = 0x2e80
	return r == '_' || r < firstCJK && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}

// splitWords cuts a text into words and single other characters. Starts has the offset of
// each, and then that of the end.
func splitWords(text string, offset int) (words []string, starts []int) {
	start := 0
	for end := 1; end <= len(text); end++ {
		if !insideWord(text, end) {
			words = append(words, text[start:end])
			starts = append(starts, offset+start)
			start = end
		}
	}
	return words, append(starts, offset+len(text))
}

// extend adds a span, and joins it to the last if only spaces lie between them.
func extend(spans []span, text string, next span) []span {
	if next.start == next.end {
		return spans
	}
	if last := len(spans) - 1; last >= 0 && strings.TrimSpace(text[spans[last].end:next.start]) == "" {
		spans[last].end = next.end
		return spans
	}
	return append(spans, next)
}

// inked counts the bytes in some spans, less the spaces around each.
func inked(text string, spans []span) (count int) {
	for _, s := range spans {
		count += len(strings.TrimSpace(text[s.start:s.end]))
	}
	return count
}
