package patch

import (
	"cmp"
	"slices"
	"strings"
)

const bom = "\ufeff"

// line is one line of a file, with its ending.
type line struct {
	text string
	// origin is the line's number before the patch, or 0. It makes the diff a linear walk.
	origin int
}

func tooManyLines(text string) bool {
	return max(strings.Count(text, "\n"), strings.Count(text, "\r")) > maxLines
}

func splitLines(text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	for l := range strings.Lines(text) {
		lines = append(lines, line{text: l, origin: len(lines) + 1})
	}
	return lines
}

func joinLines(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.text)
	}
	return b.String()
}

func chomp(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

func ending(text string) string { return text[len(chomp(text)):] }

// content is the part of a line that hunks are matched on.
func content(text string) string { return strings.TrimPrefix(chomp(text), bom) }

// usualEnding is that of the first line.
func usualEnding(lines []line) string {
	if len(lines) == 0 {
		return "\n"
	}
	return cmp.Or(ending(lines[0].text), "\n")
}

// splitAtCR also ends a line at a lone carriage return, as Codex does and git does not.
func splitAtCR(lines []line) []line {
	split := make([]line, 0, len(lines))
	for _, l := range lines {
		for {
			cr := strings.IndexByte(l.text, '\r') + 1
			if cr == 0 || l.text[cr:] == "" || l.text[cr:] == "\n" {
				break
			}
			split = append(split, line{text: l.text[:cr], origin: l.origin})
			l.text = l.text[cr:]
		}
		split = append(split, l)
	}
	return split
}

// joinAtCR undoes splitAtCR.
func joinAtCR(lines []line) []line {
	joined := make([]line, 0, len(lines))
	first := 0
	for i, l := range lines {
		if !strings.HasSuffix(l.text, "\n") && i < len(lines)-1 {
			continue
		}
		if first < i {
			l.text = joinLines(lines[first : i+1])
		}
		joined = append(joined, l)
		first = i + 1
	}
	return joined
}

// splice puts add in place of the drop lines from index at.
type splice struct {
	at, drop int
	add      []line
}

// splices returns the hunk's changes when its old side starts at index at. Context stays as
// the file has it. An added line ends in eol, or as in the patch if eol is empty.
func (h hunk) splices(at int, eol string) (changes []splice) {
	for i, l := range h.lines {
		if l.op != ' ' && (i == 0 || h.lines[i-1].op == ' ') {
			changes = append(changes, splice{at: at})
		}
		switch last := len(changes) - 1; l.op {
		case ' ':
			at++
		case '-':
			at++
			changes[last].drop++
		case '+':
			if eol != "" && strings.HasSuffix(l.text, "\n") {
				l.text = chomp(l.text) + eol
			}
			changes[last].add = append(changes[last].add, line{text: l.text})
		}
	}
	return changes
}

// spliced returns a copy of lines with changes, which must not overlap.
func spliced(lines []line, changes []splice) []line {
	slices.SortStableFunc(changes, func(a, b splice) int { return a.at - b.at })
	out := make([]line, 0, len(lines))
	at := 0
	for _, c := range changes {
		out = append(out, lines[at:c.at]...)
		out = append(out, c.add...)
		at = c.at + c.drop
	}
	return append(out, lines[at:]...)
}

// patched applies the edit's hunks. A byte-order mark stays first in the file, unless the
// patch spells it out in a line that it removes.
func (e *edit) patched(lines []line, work *budget) (fitted, error) {
	marked := len(lines) > 0 && strings.HasPrefix(lines[0].text, bom)
	if marked {
		lines = slices.Clone(lines)
		lines[0].text = lines[0].text[len(bom):]
		if lines[0].text == "" {
			lines = nil
		}
	}
	fit := fitDiff
	if e.envelope {
		fit = fitEnvelope
	}
	result, err := fit(lines, e.hunks, work)
	if err != nil {
		return result, err
	}
	lines = result.lines
	if err := checkEncoding(lines); err != nil {
		return result, err
	}
	removesMark := slices.ContainsFunc(e.hunks, func(h hunk) bool {
		return slices.ContainsFunc(h.lines, func(l hunkLine) bool { return l.op == '-' && strings.HasPrefix(l.text, bom) })
	})
	if marked && !removesMark && len(lines) > 0 && !strings.HasPrefix(lines[0].text, bom) {
		lines[0].text = bom + lines[0].text
	}
	result.lines = slices.DeleteFunc(lines, func(l line) bool { return l.text == "" })
	return result, nil
}
