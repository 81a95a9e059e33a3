package post

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// A backslash does not stop GitHub from reading a mention, but this does.
const zeroWidthSpace = "\u200b"

var (
	// references are what GitHub turns into a notification, a backlink or a link.
	references = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)@|#\d|\bgh-|://|\bwww\.`) })
	fenceLine  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^\\s*(```+|~~~+)\\s*([\\w+-]*)\\s*$") })
	// A bar would end a table's cell, and the span with it.
	plainSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`|]+`") })
)

// Inert keeps a model's Markdown from mentioning anyone, linking anywhere, loading an image,
// hiding text or offering a suggestion to commit. Code stays exact, so that it can be copied.
// To be sure of what is code, it writes every fence and span itself, and escapes the rest.
func Inert(markdown string) string {
	var out []string
	lines := strings.Split(printable(markdown), "\n")
	for i := 0; i < len(lines); i++ {
		opening := fenceLine().FindStringSubmatch(lines[i])
		if opening == nil {
			out = append(out, inertSpans(lines[i]))
			continue
		}
		start := i + 1
		i = start
		for i < len(lines) && strings.TrimSpace(lines[i]) != opening[1] {
			i++
		}
		out = append(out, "", fenced(opening[2], strings.Join(lines[start:i], "\n")), "")
	}
	return strings.Trim(strings.Join(out, "\n"), "\n")
}

// withFenceClosed ends a fence that the user's own Markdown leaves open, which would turn the
// code that follows it into prose, and a hidden line into code.
func withFenceClosed(markdown string) string {
	open := ""
	for line := range strings.Lines(markdown) {
		fence := fenceLine().FindStringSubmatch(line)
		switch {
		case fence == nil:
		case open == "":
			open = fence[1]
		case strings.HasPrefix(fence[1], open) && fence[2] == "":
			open = ""
		}
	}
	if open == "" {
		return markdown
	}
	return markdown + "\n" + open
}

// inertWithin cuts before it escapes, so that the cut cannot leave a fence open.
func inertWithin(markdown string, limit int) string {
	for room := limit; ; room /= 2 {
		if text := Inert(shortened(markdown, room)); len(text) <= limit {
			return text
		}
	}
}

// inertLine is Inert for a title.
func inertLine(text string) string {
	const maxLineBytes = 500
	return inertSpans(shortened(strings.Join(strings.Fields(printable(text)), " "), maxLineBytes))
}

func inertSpans(line string) string {
	var out strings.Builder
	done := 0
	for _, span := range plainSpan().FindAllStringIndex(line, -1) {
		// Two spans that touch would read as one longer run of backticks.
		if done > 0 && span[0] == done {
			continue
		}
		out.WriteString(inertProse(line[done:span[0]]) + line[span[0]:span[1]])
		done = span[1]
	}
	return out.String() + inertProse(line[done:])
}

func inertProse(text string) string {
	// A backtick becomes an entity, since an escaped one could still end a span.
	text = strings.NewReplacer(`\`, `\\`, "`", "&grave;", "~", `\~`, "[", `\[`, "$", `\$`, "<", "&lt;", "&", "&amp;").Replace(text)
	return references().ReplaceAllStringFunc(text, func(reference string) string {
		at := max(len(reference)-1, 1)
		return reference[:at] + zeroWidthSpace + reference[at:]
	})
}

// fenced is a block that nothing in code can end.
func fenced(language, code string) string {
	if strings.HasPrefix(strings.ToLower(language), "suggestion") {
		language = ""
	}
	// Quoted code is someone else's text, and must not leave a receipt in our account's name.
	code = strings.ReplaceAll(printable(code), receiptStart, zeroWidthSpace+receiptStart)
	fence := backticksBeyond(code, "```")
	return fence + language + "\n" + code + "\n" + fence
}

func codeSpan(code string) string {
	code = strings.Join(strings.Fields(printable(code)), " ")
	ticks := backticksBeyond(code, "`")
	if len(ticks) > 1 {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

func backticksBeyond(code, ticks string) string {
	for strings.Contains(code, ticks) {
		ticks += "`"
	}
	return ticks
}

// printable drops control characters, among them the carriage return, which ends a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "… (cut)"
}
