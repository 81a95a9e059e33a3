package patch

import (
	"errors"
	"strings"
)

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	addFile    = "*** Add File:"
	deleteFile = "*** Delete File:"
	updateFile = "*** Update File:"
	moveTo     = "*** Move to:"
	endOfFile  = "*** End of File"
)

// startsEnvelope also takes a file's header, because the first line is often glued to a
// command or a sentence.
func startsEnvelope(line string) bool {
	return strings.TrimSpace(line) == beginPatch || hasAnyPrefix(line, addFile, deleteFile, updateFile)
}

func (p *parser) envelope() error {
	var e *edit
	first := len(p.edits)
	for ; !p.done(); p.at++ {
		line := p.peek(0)
		// Inside an update, an indented marker is a line of context.
		marker := line
		if e == nil || e.action == create || e.action == remove || p.atIndentedEnd() {
			marker = strings.TrimSpace(line)
		}
		_, name, _ := strings.Cut(marker, ":")
		name = strings.TrimSpace(name)
		switch {
		case strings.HasPrefix(marker, endPatch):
			p.at++
			readLineNumbers(p.edits[first:])
			return nil
		case strings.HasPrefix(marker, addFile):
			e = p.addToEnvelope(create, name)
		case strings.HasPrefix(marker, deleteFile):
			e = p.addToEnvelope(remove, name)
		case strings.HasPrefix(marker, updateFile):
			e = p.addToEnvelope(update, name)
		case e == nil && (marker == "" || marker == beginPatch):
		case e == nil:
			return errors.New("expected *** Add File:, *** Delete File: or *** Update File: here")
		case e.action == create || e.action == remove:
			p.wholeFileLine(e, line)
		case strings.HasPrefix(marker, moveTo) && e.action == update:
			e.action = rename
			e.to = name
		default:
			p.updateLine(e, line)
		}
	}
	return errors.New("*** End Patch is missing, so the patch may have been cut off")
}

// readLineNumbers lets a hunk that has a diff's @@ line be placed as a diff's is.
func readLineNumbers(edits []*edit) {
	for _, e := range edits {
		for i := range e.hunks {
			h := &e.hunks[i]
			if start, _, _ := parseRanges(h.header); start >= 0 {
				h.anchors = nil
				h.readHeader()
			}
		}
	}
}

// atIndentedEnd tells an indented end marker from a line of context with the same words,
// which has more of the envelope after it.
func (p *parser) atIndentedEnd() bool {
	if !strings.HasPrefix(strings.TrimSpace(p.peek(0)), endPatch) {
		return false
	}
	rest := parser{lines: p.lines, at: p.at + 1}
	for ; !rest.done(); rest.at++ {
		line := rest.peek(0)
		marker := strings.TrimSpace(line)
		switch {
		case rest.startsDiff(), marker == beginPatch && hasAnyPrefix(rest.peek(1), addFile, deleteFile, updateFile):
			return true
		case strings.HasPrefix(marker, endPatch), isChange(line), hasAnyPrefix(line, "@@", "*** "):
			return false
		case marker != "" && !hasAnyPrefix(line, " ", "-"):
			return true
		}
	}
	return true
}

// atGapAfterAddition spots an empty line that only parts an anchored addition from what
// follows. As context it would carry the addition away from its anchor, to the next blank line.
func (p *parser) atGapAfterAddition(h *hunk) bool {
	if len(h.anchors) == 0 || len(h.lines) == 0 || h.lines[len(h.lines)-1].op != '+' {
		return false
	}
	ahead := 1
	for p.at+ahead < len(p.lines) && p.peek(ahead) == "" {
		ahead++
	}
	next := strings.TrimSpace(p.peek(ahead))
	endsHunk := hasAnyPrefix(p.peek(ahead), "@@", "*** ") || strings.HasPrefix(next, endPatch)
	return endsHunk && h.without('+') == nil
}

func (p *parser) addToEnvelope(a action, name string) *edit {
	e := &edit{action: a, names: []string{name}, envelope: true}
	if a == create {
		e.hunks = []hunk{{number: 1, start: -1}}
	}
	p.edits = append(p.edits, e)
	return e
}

func (p *parser) wholeFileLine(e *edit, line string) {
	switch {
	case e.action == create && strings.HasPrefix(line, "+"):
		e.hunks[0].lines = append(e.hunks[0].lines, hunkLine{op: '+', text: line[1:] + "\n"})
	case strings.TrimSpace(line) == "" && !strings.HasPrefix(p.peek(1), "+"):
	case e.action == create:
		p.flag(e, "does not start with +")
	default:
		p.flag(e, "follows a deletion, which takes no lines")
	}
}

func (p *parser) updateLine(e *edit, line string) {
	header := strings.TrimRight(line, " \t")
	opens := header == "@@" || strings.HasPrefix(header, "@@ ")
	// Several @@ lines in a row belong to one hunk.
	if len(e.hunks) == 0 || opens && len(e.hunks[len(e.hunks)-1].lines) > 0 {
		e.hunks = append(e.hunks, hunk{number: len(e.hunks) + 1, header: "@@", start: -1})
	}
	h := &e.hunks[len(e.hunks)-1]
	switch {
	case opens:
		h.header = header
		if anchor := strings.TrimPrefix(header[2:], " "); anchor != "" {
			h.anchors = append(h.anchors, anchor)
		}
		if strings.HasPrefix(p.peek(1), "***") {
			p.flag(e, "opens a hunk with no lines")
		}
	case header == endOfFile:
		h.atEnd = true
	case h.atEnd && header == "":
	case h.atEnd:
		p.flag(e, "follows "+endOfFile)
	case line == "" && p.atGapAfterAddition(h):
		for p.peek(1) == "" {
			p.at++
		}
	case line == "":
		h.lines = append(h.lines, hunkLine{op: ' ', text: "\n"})
	case hasAnyPrefix(line, " ", "+", "-"):
		h.lines = append(h.lines, hunkLine{op: line[0], text: line[1:] + "\n"})
	default:
		p.flag(e, "does not start with a space, + or -")
	}
}
