package patch

import (
	"slices"
	"strconv"
	"strings"
)

// hunk reads one hunk of a unified diff. Models miscount, so the shape of the lines decides
// where it ends, and the counts only settle whether prose follows.
func (p *parser) hunk() {
	h := hunk{number: len(p.diff.hunks) + 1, header: p.peek(0)}
	_, oldCount, newCount := parseRanges(h.header)
	p.at++
	p.inside = true
	first := p.at
	for !p.done() && p.inHunk() {
		p.at++
	}
	body := trimAfterword(p.lines[first:p.at], oldCount, newCount)
	p.at = first + len(body)

	for _, line := range body {
		switch {
		case strings.HasPrefix(line, `\`):
			if n := len(h.lines); n > 0 {
				h.lines[n-1].text = strings.TrimSuffix(h.lines[n-1].text, "\n")
				h.atEnd = true
			}
		case hasAnyPrefix(line, " ", "+", "-"):
			h.lines = append(h.lines, hunkLine{op: line[0], text: line[1:] + "\n"})
		default:
			// Editors strip the leading space from a blank line and from before a tab.
			h.lines = append(h.lines, hunkLine{op: ' ', text: line + "\n"})
		}
	}
	h.readHeader()
	if len(h.lines) > 0 {
		p.diff.hunks = append(p.diff.hunks, h)
	}
}

// readHeader takes the line number and the heading from the @@ line, once the hunk has its lines.
func (h *hunk) readHeader() {
	h.start, _, _ = parseRanges(h.header)
	// A range with no lines names the line before it.
	if h.start > 0 && h.without('+') != nil {
		h.start--
	}
	ranges, heading, closed := strings.Cut(strings.TrimLeft(h.header, "@"), "@@")
	if !closed && h.start < 0 {
		heading = ranges
	}
	h.heading = strings.TrimSpace(heading)
}

func (p *parser) inHunk() bool {
	line := p.peek(0)
	if p.atFileNames() && strings.HasPrefix(p.peek(2), "@@") {
		return false
	}
	return line == "" || hasAnyPrefix(line, " ", "+", "-", "\t", `\ `)
}

// trimAfterword drops the blank lines, bullet list or mail signature that follow a hunk.
func trimAfterword(body []string, oldLeft, newLeft int) []string {
	for i, line := range body {
		if oldLeft == 0 && newLeft == 0 && !strings.HasPrefix(line, `\`) {
			blank := strings.TrimSpace(strings.Join(body[i:], "")) == ""
			if blank || (content(line) == "" || line == "-- ") && !slices.ContainsFunc(body[i:], isChange) {
				return body[:i]
			}
			break
		}
		if !hasAnyPrefix(line, "+", `\`) {
			oldLeft--
		}
		if !hasAnyPrefix(line, "-", `\`) {
			newLeft--
		}
	}
	for len(body) > 0 && body[len(body)-1] == "" {
		body = body[:len(body)-1]
	}
	return body
}

// parseRanges reads "@@ -3,2 +3,4 @@". All three results are -1 if it has no numbers.
func parseRanges(header string) (start, oldCount, newCount int) {
	fields := append(strings.Fields(strings.TrimLeft(header, "@")), "", "")
	start, oldCount, oldOK := parseRange(fields[0], "-")
	_, newCount, newOK := parseRange(strings.TrimRight(fields[1], "@"), "+")
	if !oldOK || !newOK {
		return -1, -1, -1
	}
	return start, oldCount, newCount
}

func parseRange(field, sign string) (start, count int, ok bool) {
	field, signed := strings.CutPrefix(field, sign)
	first, length, counted := strings.Cut(field, ",")
	if !counted {
		length = "1"
	}
	from, fromErr := strconv.ParseUint(first, 10, 30)
	n, countErr := strconv.ParseUint(length, 10, 30)
	return int(from), int(n), signed && fromErr == nil && countErr == nil
}
