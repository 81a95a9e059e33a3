package brief

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	// widest is the context that is wanted. At this width an edit in a short function
	// gets that function instead.
	widest = 20
	// A long unchanged line says little.
	maxContextLineBytes = 400
	// tagRoom is kept in a file's share of a request for the tags around it.
	tagRoom = 150
)

// widths are the lines of context to try, in turn.
func widths() []int { return []int{widest, 10, 3, 1, 0} }

// row is a line of a change as the reviewer sees it.
type row struct {
	text    string
	changed bool
}

// piece is as much of a file as one request may hold.
type piece struct {
	text  string
	lines int // The changed lines in it.
}

// rendering is a file's change at one width of context.
type rendering struct {
	pieces  []piece
	tooLong int
}

// renderer draws one file, and keeps what it has drawn.
type renderer struct {
	File
	before, after []string
	room          int // For a piece.
	byWidth       map[int]rendering
}

func newRenderer(file File, maxFileBytes int) *renderer {
	return &renderer{
		File:    file,
		before:  splitLines(file.Before),
		after:   splitLines(file.After),
		room:    maxFileBytes - tagRoom,
		byWidth: map[int]rendering{},
	}
}

func splitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		lines = append(lines, strings.TrimSuffix(line, "\r"))
	}
	return lines
}

// upTo gives the widest rendering, up to a width, that needs no more pieces than the
// narrowest does: context shrinks before a file is split.
func (r *renderer) upTo(limit int) rendering {
	narrowest := r.at(0)
	if len(narrowest.pieces) > MaxRequests {
		return narrowest
	}
	for _, width := range widths() {
		if width <= limit && len(r.at(width).pieces) <= len(narrowest.pieces) {
			return r.at(width)
		}
	}
	return narrowest
}

func (r *renderer) at(width int) rendering {
	if drawn, known := r.byWidth[width]; known {
		return drawn
	}
	var drawn rendering
	var hunks [][]row
	for edits := r.Edits; len(edits) > 0; {
		shown, count := r.nextHunk(edits, width)
		hunks = append(hunks, r.rows(shown, edits[:count], &drawn.tooLong))
		edits = edits[count:]
	}
	drawn.pieces = cut(hunks, r.room)
	r.byWidth[width] = drawn
	return drawn
}

// nextHunk joins the first edit with those whose context touches its own.
func (r *renderer) nextHunk(edits []Edit, width int) (shown lineRange, count int) {
	shown = r.around(edits[0], width)
	for count = 1; count < len(edits); count++ {
		next := r.around(edits[count], width)
		if next.first > shown.end {
			break
		}
		shown.end = max(shown.end, next.end)
	}
	return shown, count
}

// around gives the lines of the new side to show for an edit.
func (r *renderer) around(edit Edit, width int) lineRange {
	edited := lineRange{first: edit.New - 1, end: edit.New - 1 + edit.Added}
	shown := lineRange{first: edited.first - width, end: edited.end + width}
	if width == widest {
		if function, found := enclosingFunction(r.after, edited); found {
			shown = lineRange{first: min(function.first, edited.first-3), end: max(function.end, edited.end+3)}
		}
	}
	return lineRange{first: max(shown.first, 0), end: min(shown.end, len(r.after))}
}

func (r *renderer) rows(shown lineRange, edits []Edit, tooLong *int) []row {
	h := hunk{numberWidth: len(strconv.Itoa(shown.end)), room: r.room - len(hunkStart) - len(noNewline)}
	next := shown.first
	unchangedUpTo := func(end int) {
		for ; next < min(end, len(r.after)); next++ {
			h.addUnchanged(r.after, next+1, r.Hidden.New[next+1])
		}
	}
	for _, edit := range edits {
		unchangedUpTo(edit.New - 1)
		for number := edit.Old; number < edit.Old+edit.Removed; number++ {
			h.addChanged('-', r.before, number, r.Hidden.Old[number])
			h.noteEnding(r.Before, number == len(r.before))
		}
		for number := edit.New; number < edit.New+edit.Added; number++ {
			h.addChanged('+', r.after, number, r.Hidden.New[number])
			h.noteEnding(r.After, number == len(r.after))
		}
		next = edit.New - 1 + edit.Added
	}
	unchangedUpTo(shown.end)
	*tooLong += h.tooLong
	return h.rows
}

const noNewline = "\\ No newline at end of file\n"

// hunk gathers rows. It takes lines by their numbers, from 1.
type hunk struct {
	numberWidth, room int

	rows    []row
	tooLong int
	// The last row may stand for a run of hidden lines that have one mark.
	hidden     int
	hiddenMark byte
}

func (h *hunk) add(number string, mark byte, text string, changed bool) {
	h.rows = append(h.rows, row{text: fmt.Sprintf("%*s %c%s\n", h.numberWidth, number, mark, text), changed: changed})
	h.hidden = 0
}

func (h *hunk) hide(mark byte) {
	count := 1
	if h.hidden > 0 && h.hiddenMark == mark {
		count += h.hidden
		h.rows = h.rows[:len(h.rows)-1]
	}
	h.add("", mark, fmt.Sprintf("[lines not shown: %d]", count), false)
	h.hidden = count
	h.hiddenMark = mark
}

func (h *hunk) addUnchanged(lines []string, number int, hidden bool) {
	if hidden {
		h.hide(' ')
		return
	}
	h.add(strconv.Itoa(number), ' ', Clip(lines[number-1], maxContextLineBytes), false)
}

func (h *hunk) addChanged(mark byte, lines []string, number int, hidden bool) {
	if hidden {
		h.hide(mark)
		return
	}
	label := ""
	if mark == '+' {
		label = strconv.Itoa(number)
	}
	if number <= len(lines) {
		if text := plain(lines[number-1]); h.numberWidth+len(" +\n")+len(text) <= h.room {
			h.add(label, mark, text, true)
			return
		}
	}
	h.tooLong++
	h.add(label, mark, "[a line too long to send]", false)
}

// noteEnding marks a last line that has no newline, which may be all that has changed.
func (h *hunk) noteEnding(text string, isLast bool) {
	if isLast && !strings.HasSuffix(text, "\n") {
		h.rows[len(h.rows)-1].text += noNewline
	}
}

const hunkStart = "@@\n"

// cut shares hunks out over pieces. It cuts between hunks, and inside only a hunk that is
// too large for a piece of its own. A change with no lines, such as a rename, is one empty piece.
func cut(hunks [][]row, room int) []piece {
	var pieces []piece
	var text strings.Builder
	lines := 0
	finish := func() {
		pieces = append(pieces, piece{text: text.String(), lines: lines})
		text.Reset()
		lines = 0
	}
	for _, rows := range hunks {
		size := len(hunkStart)
		for _, r := range rows {
			size += len(r.text)
		}
		if text.Len() > 0 && size <= room && text.Len()+size > room {
			finish()
		}
		for i, r := range rows {
			if text.Len()+len(hunkStart)+len(r.text) > room && text.Len() > 0 {
				finish()
			}
			if i == 0 || text.Len() == 0 {
				text.WriteString(hunkStart)
			}
			text.WriteString(r.text)
			if r.changed {
				lines++
			}
		}
	}
	finish()
	return pieces
}

// TooLong counts the changed lines of a file that no request can hold.
func TooLong(file File, maxFileBytes int) int { return newRenderer(file, maxFileBytes).at(0).tooLong }
