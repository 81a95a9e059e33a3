package markdown

import (
	"bytes"
	"strings"
)

const (
	maxIndent = 20       // levels of lists and quotes
	maxOutput = 64 << 20 // bytes of Markdown
)

// gap is the separation to write before the next text. The widest one asked for wins.
type gap int

const (
	noGap gap = iota
	spaceGap
	lineGap
	paragraphGap
)

// writer lays out lines. Gaps, list markers and opening marks are held back until there is
// text to follow them, so empty elements leave no trace.
type writer struct {
	out         []byte
	plain       bool // write text without Markdown
	line        int  // the number of the current line
	pendingGap  gap
	atLineStart bool   // nothing but indentation is on the current line
	oneLine     string // inside a heading or a table cell: what stands for a line break
	inCell      bool
	indents     []indent
	marks       []mark
	closed      mark // the mark that ended last, at the offset closedAt
	closedAt    int
	waiting     []string // anchors that belong to the next line
	anchors     map[string]int
	written     []Link // the links and images so far
}

// indent is one level of list or quote.
type indent struct {
	first, rest string
	started     bool
}

// mark is an inline element such as emphasis or a link.
type mark struct {
	open, close string
	written     bool
	target      string // of a link
	index       int    // of a link that is written, in writer.written
}

func (w *writer) String() string {
	if len(w.out) == 0 {
		return ""
	}
	return string(w.out) + "\n"
}

func (w *writer) full() bool { return len(w.out) > maxOutput }

func (w *writer) gap(g gap) { w.pendingGap = max(w.pendingGap, g) }

// anchor records that id starts here.
func (w *writer) anchor(id string) {
	if _, seen := w.anchors[id]; seen || id == "" || w.plain {
		return
	}
	if len(w.out) > 0 && (w.pendingGap < lineGap || w.oneLine != "") {
		w.anchors[id] = w.line
	} else {
		w.waiting = append(w.waiting, id)
	}
}

// writePending writes the gap that waits, and gives the waiting anchors their line.
func (w *writer) writePending() {
	switch {
	case w.line == 0:
		w.line = 1
		w.indent()
	case w.pendingGap == noGap, w.atLineStart:
	case w.pendingGap == spaceGap:
		w.out = append(w.out, ' ')
	case w.oneLine != "":
		w.out = append(w.out, w.oneLine...)
	default:
		w.suspendMarks()
		if w.pendingGap == paragraphGap {
			w.blankLine()
		}
		w.newLine()
	}
	w.pendingGap = noGap
	for _, id := range w.waiting {
		if _, seen := w.anchors[id]; !seen {
			w.anchors[id] = w.line
		}
	}
	w.waiting = w.waiting[:0]
}

func (w *writer) newLine() {
	w.out = append(w.out, '\n')
	w.line++
	w.indent()
}

func (w *writer) indent() {
	for i := range w.indents[:min(len(w.indents), maxIndent)] {
		if in := &w.indents[i]; in.started {
			w.out = append(w.out, in.rest...)
		} else {
			w.out = append(w.out, in.first...)
			in.started = true
		}
	}
	w.atLineStart = true
}

// blankLine adds an empty line that does not end the quotes around it.
func (w *writer) blankLine() {
	w.out = append(w.out, '\n')
	w.line++
	for _, in := range w.indents[:min(len(w.indents), maxIndent)] {
		if in.started {
			w.out = append(w.out, in.rest...)
		}
	}
	w.out = bytes.TrimRight(w.out, " ")
}

// syntax writes Markdown's own characters, outside any inline marks.
func (w *writer) syntax(text string) {
	w.suspendMarks()
	w.writePending()
	w.out = append(w.out, text...)
	w.atLineStart = false
}

// begin prepares for text: it writes the gap and opens the marks that wait.
func (w *writer) begin() {
	w.writePending()
	for i := range w.marks {
		m := &w.marks[i]
		if m.written || m.open == "" {
			continue
		}
		// Two stretches of emphasis that touch would read as different marks, so join them.
		if w.closedAt == len(w.out) && w.closed.close == m.open {
			w.out = w.out[:len(w.out)-len(m.open)]
			w.closed = mark{}
		} else {
			if m.target != "" {
				w.startLink(m)
			}
			w.out = append(w.out, m.open...)
		}
		m.written = true
		w.atLineStart = false
	}
}

// startLink records where a link's opening bracket is about to go.
func (w *writer) startLink(m *mark) {
	if bytes.HasSuffix(w.out, []byte("!")) {
		w.out = append(w.out[:len(w.out)-1], `\!`...)
	}
	m.index = len(w.written)
	w.written = append(w.written, Link{Start: len(w.out), Target: m.target})
}

func (w *writer) pushLink(target string) {
	w.marks = append(w.marks, mark{open: "[", close: "](" + target + ")", target: target})
}

func (w *writer) pushMark(open, close string) {
	w.marks = append(w.marks, mark{open: open, close: close})
}

func (w *writer) popMark() {
	w.closeMark(&w.marks[len(w.marks)-1])
	w.marks = w.marks[:len(w.marks)-1]
}

func (w *writer) marked(open string) bool {
	for _, m := range w.marks {
		if m.open == open {
			return true
		}
	}
	return false
}

// suspendMarks closes the open marks, which cannot span lines. They open again with the next text.
func (w *writer) suspendMarks() {
	for i := len(w.marks) - 1; i >= 0; i-- {
		w.closeMark(&w.marks[i])
	}
}

func (w *writer) closeMark(m *mark) {
	if !m.written {
		return
	}
	w.out = append(w.out, m.close...)
	m.written = false
	w.closed = *m
	w.closedAt = len(w.out)
	if m.target != "" {
		w.written[m.index].End = len(w.out)
		m.open = "" // a link around several blocks is given once
	}
}

// text writes running text, with its white space collapsed.
func (w *writer) text(text string) {
	for text != "" {
		space, visible := leadingSpace(text)
		if space > 0 {
			text = text[space:]
			if visible {
				w.gap(spaceGap)
			}
			continue
		}
		end := 1
		for end < len(text) && !mayBeSpace(text[end]) {
			end++
		}
		w.begin()
		if w.plain {
			w.out = append(w.out, text[:end]...)
		} else {
			w.out = appendEscaped(w.out, text[:end], w.atLineStart && w.oneLine == "", w.inCell, w.marked("["))
		}
		w.atLineStart = false
		text = text[end:]
	}
}

// codeSpan writes inline code.
func (w *writer) codeSpan(code string) {
	w.begin()
	w.atLineStart = false
	if w.plain {
		w.out = append(w.out, code...)
		return
	}
	if w.inCell {
		code = strings.ReplaceAll(code, "|", `\|`)
	}
	ticks := strings.Repeat("`", longestRun(code, '`')+1)
	if len(ticks) > 1 {
		code = " " + code + " "
	}
	switch touching := w.closedAt == len(w.out) && strings.HasPrefix(w.closed.close, "`"); {
	case touching && ticks == "`" && w.closed.close == "`":
		w.out = w.out[:len(w.out)-1]
	case touching:
		w.out = append(w.out, " "+ticks...)
	default:
		w.out = append(w.out, ticks...)
	}
	w.out = append(w.out, code...)
	w.out = append(w.out, ticks...)
	w.closed = mark{close: ticks}
	w.closedAt = len(w.out)
}

// Fence gives a fence for a block of code, longer than any inside it.
func Fence(code string) string { return strings.Repeat("`", max(3, longestRun(code, '`')+1)) }

// codeBlock writes code exactly.
func (w *writer) codeBlock(code, language string) {
	fence := Fence(code)
	w.gap(paragraphGap)
	if !w.plain {
		w.syntax(fence + language)
		w.gap(lineGap)
	}
	for line := range strings.SplitSeq(code, "\n") {
		if w.full() {
			break
		}
		if line == "" {
			w.blankLine()
		} else {
			w.syntax(line)
		}
		w.gap(lineGap)
	}
	if !w.plain {
		w.syntax(fence)
	}
	w.gap(paragraphGap)
}
