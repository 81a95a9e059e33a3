// Package diffview draws a file with its change: wrapped, coloured, with the changed words
// emphasised, in one column or two, and with cards between the lines. It works out only the
// rows in view, so a long file costs little more than a short one.
package diffview

import (
	"strings"

	"pairhelm/session/git"
	"pairhelm/ui/kit"
)

// none stands for no line, where a line's index belongs.
const none = -1

// The marks of a line, which are git's.
const (
	same    = ' '
	added   = '+'
	removed = '-'
	unknown = '@' // Stands for unchanged lines whose text we do not have.
)

// Place is a line of a file, before or after the change. Line 0 is the file as a whole.
type Place struct {
	Line    int
	OldSide bool
}

// Range is some lines of one side of a file.
type Range struct {
	First, Last int
	OldSide     bool
}

// Document is one file: all of its lines, with those that the change removed laid in.
type Document struct {
	change     git.Change
	text       string
	lines      []line
	old, new   *side
	changes    int   // The number of runs of changed lines.
	query      Query // The latest, with its matches.
	matches    []match
	paired     bool // Each changed line has been given its partner.
	hadChanges bool // Before those of white space alone were hidden.
}

type line struct {
	git.Line
	change  int  // The number of runs of changed lines that start here or above.
	partner int  // The line that replaces this one, or that it replaces, or none.
	missing int  // How many lines an unknown one stands for.
	opened  bool // The user has asked to see it, though no change is near.
	drawn   *drawnLine
}

func (l *line) changed() bool { return l.Mark == added || l.Mark == removed }

func (l *line) number(oldSide bool) int {
	if oldSide {
		return l.Old
	}
	return l.New
}

func (l *line) place() Place {
	if l.Mark == removed {
		return Place{Line: l.Old, OldSide: true}
	}
	return Place{Line: l.New}
}

// NewDocument takes a change and the file's text after it. For a file that has not changed,
// the change has only a path. With hideSpace, a line that changed only in its white space
// counts as unchanged.
func NewDocument(change git.Change, text string, hideSpace bool) *Document {
	d := &Document{change: change, text: text}
	hunks := change.Lines()
	whole := splitLines(text)
	if fits(hunks, whole) {
		d.lines = layIn(hunks, whole)
	} else {
		d.lines = hunksAlone(hunks)
	}
	d.old = newSide(change.Path, d.lines, true)
	d.new = newSide(change.Path, d.lines, false)
	if hideSpace {
		d.hideSpace()
	}
	for i := range d.lines {
		if d.startsChange(i) {
			d.changes++
		}
		d.lines[i].change = d.changes
		d.lines[i].partner = none
	}
	return d
}

// Holds reports whether the document is still that of a change and a text.
func (d *Document) Holds(change git.Change, text string) bool {
	return d.change.Patch == change.Patch && d.text == text
}

func splitLines(text string) (lines []string) {
	for l := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(l, "\n"), "\r"))
	}
	return lines
}

// fits reports whether a text is the one that the hunks lead to. It is not for a link, or
// for a file that is too large to be read.
func fits(hunks []git.Line, whole []string) bool {
	for _, l := range hunks {
		if l.New > len(whole) || l.New > 0 && whole[l.New-1] != l.Text {
			return false
		}
	}
	return true
}

// layIn fills the gaps between the hunks from the file's text.
func layIn(hunks []git.Line, whole []string) []line {
	lines := make([]line, 0, len(whole)+len(hunks)/2)
	before, after := 1, 1
	copyLine := func() {
		lines = append(lines, line{Line: git.Line{Mark: same, Old: before, New: after, Text: whole[after-1]}})
		before++
		after++
	}
	for _, l := range hunks {
		if l.Mark == unknown {
			continue
		}
		for after <= len(whole) && (after < l.New || before < l.Old) {
			copyLine()
		}
		lines = append(lines, line{Line: l})
		before = max(before, l.Old+1)
		after = max(after, l.New+1)
	}
	for after <= len(whole) {
		copyLine()
	}
	return lines
}

// hunksAlone counts the lines between the hunks.
func hunksAlone(hunks []git.Line) (lines []line) {
	before, after := 1, 1
	for i, l := range hunks {
		if l.Mark != unknown {
			lines = append(lines, line{Line: l})
			before = max(before, l.Old+1)
			after = max(after, l.New+1)
			continue
		}
		if i+1 == len(hunks) {
			break
		}
		first := hunks[i+1]
		if missing := max(first.Old-before, first.New-after); missing > 0 {
			lines = append(lines, line{Line: l, missing: missing})
		}
	}
	return lines
}

func (d *Document) startsChange(i int) bool {
	return d.lines[i].changed() && (i == 0 || !d.lines[i-1].changed())
}

// run is consecutive changed lines: the removed ones from start, and the added ones from
// middle up to end.
type run struct{ start, middle, end int }

func (d *Document) runAt(start int) run {
	r := run{start: start, middle: start}
	for r.middle < len(d.lines) && d.lines[r.middle].Mark == removed {
		r.middle++
	}
	r.end = r.middle
	for r.end < len(d.lines) && d.lines[r.end].Mark == added {
		r.end++
	}
	return r
}

// indexOf gives the line at a place, or the last one before it, or none.
func (d *Document) indexOf(place Place) int {
	found := none
	for i := range d.lines {
		number := d.lines[i].number(place.OldSide)
		if number > place.Line {
			break
		}
		if number > 0 {
			found = i
		}
	}
	return found
}

// twoSided reports a file that is there both before and after a change to its lines.
func (d *Document) twoSided() bool {
	return d.changes > 0 && len(d.old.lines) > 0 && len(d.new.lines) > 0
}

// OnlySpace reports that every changed line is hidden, as a change of white space alone.
func (d *Document) OnlySpace() bool { return d.changes == 0 && d.hadChanges }

// notes say what has happened to the file that no line shows.
func (d *Document) notes() (notes []string) {
	c := d.change
	if c.OldPath != "" {
		notes = append(notes, "Renamed from "+kit.Line(c.OldPath))
	}
	if mode := modeChange(c.Before.Mode, c.After.Mode); mode != "" {
		notes = append(notes, mode)
	}
	switch {
	case d.changes > 0:
	case d.OnlySpace():
		notes = append(notes, "Only white space has changed; I shows it")
	case c.Binary:
		notes = append(notes, "A binary file, "+c.Status)
	case c.Unread:
		notes = append(notes, "Its lines cannot be shown: it is too large, unreadable or in UTF-16")
	case c.Status == "added" || c.Status == "deleted":
		notes = append(notes, "An empty file, "+c.Status)
	case len(notes) == 0 && len(d.lines) == 0:
		notes = append(notes, "There is no text to show")
	}
	return notes
}

func modeChange(before, after string) string {
	kinds := map[string]string{"100644": "a plain file", "100755": "executable", "120000": "a link", git.ModeSubmodule: "a submodule"}
	if before == after || kinds[before] == "" || kinds[after] == "" {
		return ""
	}
	return "Mode " + before + " → " + after + ": now " + kinds[after]
}
