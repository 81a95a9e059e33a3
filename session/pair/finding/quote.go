package finding

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// reading is one way to take a quote.
type reading struct {
	text    string
	removed bool // Its lines had a diff's minus, so it is about the old side.
}

var (
	fenced = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?s)\\A(?:`{3,}|~{3,})[\\w+#.-]*[ \t]*\r?\n(.*?)\\s*(?:`{3,}|~{3,})\\z")
	})
	// lineNumber fits "41:", "41 |", "L41:", "Line 41:", "cart.go:41:" and the brief's "41 ".
	lineNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*(?:[\w./-]+\.\w+:|[Ll](?:ine )?)?\d+(?:-\d+)?(?:[ \t]*[:|│→] ?|[ \t]|$)`)
	})
)

// readings gives the quote as it was written, then without each of the things that models
// put around code: backticks or a fence, line numbers, quotation marks, and a diff's marks.
func readings(quote string) []reading {
	bare := withoutBackticks(quote)
	unnumbered := lineNumber().ReplaceAllString(bare, "")
	texts := []string{quote, bare, unnumbered, withoutBackticks(unnumbered), withoutQuoteMarks(unnumbered)}
	var all []reading
	for _, text := range slices.Compact(texts) {
		all = append(all, reading{text: text})
	}
	for _, plain := range slices.Clone(all) {
		all = append(all, sidesOf(plain.text)...)
	}
	return all
}

// withoutBackticks takes off a fence, or the backticks around the quote or each of its lines.
func withoutBackticks(quote string) string {
	if match := fenced().FindStringSubmatch(strings.TrimSpace(quote)); match != nil {
		return match[1]
	}
	if !strings.HasPrefix(strings.TrimSpace(quote), "`") {
		return quote
	}
	lines := strings.Split(strings.TrimSpace(quote), "\n")
	for i, line := range lines {
		lines[i] = strings.Trim(strings.TrimSpace(line), "`")
	}
	return strings.NewReplacer("` ... `", " ... ", "` … `", " … ").Replace(strings.Join(lines, "\n"))
}

func withoutQuoteMarks(quote string) string {
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		inside, opened := strings.CutPrefix(strings.TrimSpace(quote), marks[0])
		inside, closed := strings.CutSuffix(inside, marks[1])
		// One word in quotes is a string, and another thing without them.
		if opened && closed && strings.ContainsAny(inside, " (=") {
			return inside
		}
	}
	return quote
}

// sidesOf reads a quote as a piece of a diff, and gives the sides that have a changed line.
func sidesOf(quote string) []reading {
	var oldSide, newSide []string
	var adds, removes bool
	for line := range strings.SplitSeq(quote, "\n") {
		marked := strings.TrimLeft(line, " \t")
		switch {
		case strings.HasPrefix(marked, "+"):
			adds = true
			newSide = append(newSide, marked[1:])
		case strings.HasPrefix(marked, "-"):
			removes = true
			oldSide = append(oldSide, marked[1:])
		default:
			oldSide = append(oldSide, line)
			newSide = append(newSide, line)
		}
	}
	var sides []reading
	if adds {
		sides = append(sides, reading{text: strings.Join(newSide, "\n")})
	}
	if removes {
		sides = append(sides, reading{text: strings.Join(oldSide, "\n"), removed: true})
	}
	return sides
}
