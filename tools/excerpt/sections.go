package excerpt

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// A longer section is searched in parts, as is a text with no headings.
	maxSectionBytes = 16 * 1024
	maxSectionLines = 800
	maxPartBytes    = 3 * 1024
	maxTrail        = 8
)

// Section is the text from one heading to the next, or a part of a long one.
type Section struct {
	Range
	IsPart  bool
	heading int // Its index in Text.headings, or -1 before the first heading.
}

// sections divides the whole text. None is longer than maxBytes.
func (t *Text) sections(maxBytes int) (sections []Section) {
	partBytes := min(maxBytes, maxPartBytes)
	if len(t.headings) == 0 {
		maxBytes = partBytes
	}
	start := 0
	for i := -1; i < len(t.headings); i++ {
		whole := t.between(start, t.headingStart(i+1))
		start = whole.End
		switch {
		case whole.Start == whole.End:
		case whole.fits(maxBytes):
			sections = append(sections, Section{Range: whole, heading: i})
		default:
			for _, part := range t.divide(whole, partBytes) {
				sections = append(sections, Section{Range: part, IsPart: true, heading: i})
			}
		}
	}
	return sections
}

func (r Range) fits(maxBytes int) bool {
	return r.End-r.Start <= min(maxBytes, maxSectionBytes) && r.Last-r.First < maxSectionLines
}

// headingStart is the end of the text for the index after the last heading.
func (t *Text) headingStart(index int) int {
	if index == len(t.headings) {
		return len(t.Text)
	}
	return t.startOf(t.headings[index].Line)
}

// withSubsections widens a section up to the next heading that is not below its own.
func (t *Text) withSubsections(s Section) Range {
	next := s.heading + 1
	for next < len(t.headings) && t.headings[next].Level > t.headings[s.heading].Level {
		next++
	}
	return t.between(s.Start, t.headingStart(next))
}

// divide cuts a range into parts, each at the best seam within its reach.
func (t *Text) divide(whole Range, maxBytes int) (parts []Range) {
	seams := t.seams(whole)
	start := whole.Start
	for !t.between(start, whole.End).fits(maxBytes) {
		reach := t.Lines(t.LineAt(start), maxBytes, maxSectionLines)
		end := 0
		best := 0
		for line := reach.First + 1; line <= min(reach.Last+1, whole.Last); line++ {
			isFarEnough := t.startOf(line)-start >= maxBytes/4 || line > reach.Last
			if isFarEnough && t.startOf(line)-start <= maxBytes && (end == 0 || seams[line-whole.First] < best) {
				end = t.startOf(line)
				best = seams[line-whole.First]
			}
		}
		if end == 0 {
			end = t.endInLongLine(start, maxBytes)
		}
		parts = append(parts, t.between(start, end))
		start = end
	}
	if start < whole.End {
		parts = append(parts, t.between(start, whole.End))
	}
	return parts
}

// endInLongLine ends a part that starts in a line which no part can hold.
func (t *Text) endInLongLine(start, maxBytes int) int {
	rest := t.Text[start:t.startOf(t.LineAt(start)+1)]
	if len(rest) <= maxBytes {
		return start + len(rest)
	}
	return start + foldPoint(rest, maxBytes)
}

// seams rates each line of a range as the start of a part; lower is better. The best is the term
// of a definition, then any paragraph, then a line that is little indented.
func (t *Text) seams(r Range) (costs []int) {
	var code fences
	for number := r.First; number <= r.Last; number++ {
		line := t.line(number)
		inCode := code.open != ""
		code.holds(line)
		startsParagraph := number > 1 && isBlank(t.line(number-1))
		cost := 4 * indentation(line)
		switch {
		case inCode, isBlank(line), closesBlock(line):
			cost += 1000
		case !startsParagraph, code.open != "":
			cost += 2
		case !strings.HasPrefix(line, "**") && !strings.HasPrefix(line, "`"):
			cost++
		}
		costs = append(costs, cost)
	}
	return costs
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func closesBlock(line string) bool { return strings.Trim(line, " \t\r\n}]),;") == "" }

// Trail says where a section is: under which headings, and for a part, inside which lines, such
// as the keys of JSON or the head of a table.
func (t *Text) Trail(s Section) []string {
	var trail []string
	if s.IsPart {
		trail = t.enclosingLines(s)
	}
	level := 7
	for i := s.heading; i >= 0 && level > 1; i-- {
		if h := t.headings[i]; h.Level < level {
			level = h.Level
			trail = append(trail, fmt.Sprintf("%.100s", h.Text))
		}
	}
	slices.Reverse(trail)
	return trail
}

// enclosingLines gives the lines above a part that it lies inside, the nearest first.
func (t *Text) enclosingLines(s Section) (lines []string) {
	inner := t.line(s.First)
	top := 1
	if s.heading >= 0 {
		top = t.headings[s.heading].Line + 1
	}
	depth := indentation(inner)
	inTable := strings.HasPrefix(inner, "|")
	for number := s.First - 1; number >= top && (depth > 0 || inTable) && len(lines) < maxTrail; number-- {
		line := t.line(number)
		inTable = inTable && strings.HasPrefix(line, "|")
		isTableHead := inTable && strings.HasPrefix(t.line(number+1), "|-")
		if closesBlock(line) || indentation(line) >= depth && !isTableHead {
			continue
		}
		depth = indentation(line)
		if words := strings.Trim(line, " \t\r\n{[:"); words != "" {
			lines = append(lines, fmt.Sprintf("%.100s", words))
		}
	}
	return lines
}
