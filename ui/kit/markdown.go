package kit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Markdown wraps outside text, and draws its headings, lists, code spans, fences and
// diffs. Prose, if given, rewrites the lines outside fences, and they are shown as it
// leaves them.
//
// It is ours because Glamour adds 5 MB to the program and 26 ms to every start.
func Markdown(th *Theme, text string, width int, prose func(string) string) (lines []string) {
	var fence codeFence
	inDiff := false
	for line := range strings.SplitSeq(Text(text), "\n") {
		inDiff = inDiff || !fence.open() && strings.HasPrefix(line, "diff --git ")
		switch {
		case inDiff:
			lines = append(lines, Styled(diffStyle(th, line), line, width)...)
		case fence.endsAt(line):
			fence = codeFence{}
		case fence.open():
			lines = append(lines, fence.draw(th, line, width)...)
		case fenceAt(line).open():
			fence = fenceAt(line)
		default:
			lines = append(lines, paragraph(th, line, width, prose)...)
		}
	}
	return lines
}

func diffStyle(th *Theme, line string) Style {
	switch {
	case strings.HasPrefix(line, "+"):
		return th.Good
	case strings.HasPrefix(line, "-"):
		return th.Bad
	}
	return Style{}
}

// codeFence is the line that opened a block of code.
type codeFence struct {
	marks  string // Three or more backticks or tildes.
	indent string // That of a fence in a list, which its code has too.
}

func fenceAt(line string) codeFence {
	bare := strings.TrimLeft(line, " ")
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(bare, mark)
		if count := len(bare) - len(rest); count >= 3 && !strings.Contains(rest, mark) {
			return codeFence{marks: bare[:count], indent: line[:len(line)-len(bare)]}
		}
	}
	return codeFence{}
}

func (f codeFence) open() bool { return f.marks != "" }

func (f codeFence) endsAt(line string) bool {
	bare := strings.TrimSpace(line)
	return f.open() && strings.HasPrefix(bare, f.marks) && strings.Trim(bare, f.marks[:1]) == ""
}

func (f codeFence) draw(th *Theme, line string, width int) (rows []string) {
	indent := f.indent[:max(min(len(f.indent), width/4), 0)]
	for _, code := range Styled(th.String, strings.TrimPrefix(line, f.indent), width-2-len(indent)) {
		rows = append(rows, indent+th.Border.Render("│ ")+code)
	}
	return rows
}

func paragraph(th *Theme, line string, width int, prose func(string) string) []string {
	var style Style
	title, spaced := strings.CutPrefix(strings.TrimLeft(line, "#"), " ")
	if spaced && line[0] == '#' {
		style = th.Title
		line = title
	}
	if prose != nil {
		return Styled(style, prose(line), width)
	}
	margin, text := listMargin(line)
	return drawSpans(th, style, margin, text, width)
}

// listMargin takes off a line's indent, with its bullet or number as that is drawn.
func listMargin(line string) (margin, text string) {
	bare := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(bare)]
	first, rest, spaced := strings.Cut(bare, " ")
	afterDigits := strings.TrimLeft(first, "0123456789")
	switch {
	case !spaced:
	case first == "-" || first == "*" || first == "+":
		return indent + "• ", rest
	case afterDigits != first && (afterDigits == "." || afterDigits == ")"):
		return indent + first + " ", rest
	}
	return indent, bare
}

// Inline wraps one line of outside text, such as a title, and draws its code spans and
// bold words. The rest is in the given style.
func Inline(th *Theme, style Style, text string, width int) []string {
	return drawSpans(th, style, "", Line(text), width)
}

// span is a piece of a line, less the marks that gave it its style.
type span struct {
	text  string
	style Style
}

func drawSpans(th *Theme, style Style, margin, text string, width int) (rows []string) {
	spans := slices.Insert(splitSpans(th, style, text), 0, span{text: margin})
	var whole strings.Builder
	for _, s := range spans {
		whole.WriteString(s.text)
	}
	line := whole.String()
	spanStart := 0
	for _, row := range breakLine(line, len(margin), width) {
		var drawn strings.Builder
		drawn.WriteString(strings.Repeat(" ", row.indent))
		for len(spans) > 0 {
			spanEnd := spanStart + len(spans[0].text)
			if from, to := max(spanStart, row.start), min(spanEnd, row.end); from < to {
				drawn.WriteString(spans[0].style.Render(line[from:to]))
			}
			if spanEnd > row.end {
				break
			}
			spans = spans[1:]
			spanStart = spanEnd
		}
		rows = append(rows, drawn.String())
	}
	return rows
}

// longestSpan bounds the search for a closing mark, so that a line full of opening
// marks costs no more than its length.
const longestSpan = 1000

func splitSpans(th *Theme, style Style, text string) (spans []span) {
	plainFrom := 0
	for at := 0; at < len(text); {
		if text[at] != '`' && text[at] != '*' {
			at++
			continue
		}
		marks := runAt(text, at)
		inside, closed := enclosed(text, at, marks)
		if !closed {
			at += len(marks)
			continue
		}
		spans = append(spans, span{text: text[plainFrom:at], style: style})
		if marks[0] == '`' {
			spans = append(spans, span{text: unpadded(inside), style: th.Code})
		} else {
			spans = append(spans, splitSpans(th, th.Bold, inside)...)
		}
		at += len(inside) + 2*len(marks)
		plainFrom = at
	}
	return append(spans, span{text: text[plainFrom:], style: style})
}

// runAt is the run of one character that starts at an offset.
func runAt(text string, at int) string {
	rest := strings.TrimLeft(text[at:], text[at:at+1])
	return text[at : len(text)-len(rest)]
}

// enclosed gives what stands between the marks at an offset and the next run like them.
func enclosed(text string, at int, marks string) (inside string, closed bool) {
	start := at + len(marks)
	for end := start; end < min(len(text), start+longestSpan); end++ {
		if text[end] != marks[0] {
			continue
		}
		run := runAt(text, end)
		if run == marks {
			inside = text[start:end]
			return inside, marks[0] == '`' || isEmphasis(text[:at], inside, text[end+len(run):])
		}
		end += len(run)
	}
	return "", false
}

// isEmphasis is stricter than Markdown, because in text about code a star is more often
// a pointer, a product or a glob, and hiding it would change the meaning.
func isEmphasis(before, inside, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(inside)
	last, _ := utf8.DecodeLastRuneInString(inside)
	next, _ := utf8.DecodeRuneInString(after)
	opens := (before == "" || previous == ' ') && (unicode.IsLetter(first) || unicode.IsDigit(first) || first == '`')
	closes := !strings.ContainsRune(" /(", last) && (after == "" || strings.ContainsRune(" .,:;!?", next))
	return opens && closes
}

// unpadded drops the spaces that set a code span's own backticks apart from its marks.
func unpadded(code string) string {
	if len(code) > 2 && code[0] == ' ' && code[len(code)-1] == ' ' {
		return code[1 : len(code)-1]
	}
	return code
}
