package patch

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"
)

const contextLines = 3

// Diff shows what Apply will change, as a git diff with paths relative to the root.
func (pl *Plan) Diff() string {
	deleted := map[string]*change{}
	for _, c := range pl.changes {
		if c.after == nil {
			deleted[c.path] = c
		}
	}
	renamedFrom := map[*change]*change{}
	for _, c := range pl.changes {
		if c.before == nil && deleted[c.after.source] != nil {
			renamedFrom[c] = deleted[c.after.source]
			delete(deleted, c.after.source)
		}
	}
	var b strings.Builder
	for _, c := range pl.changes {
		if from := renamedFrom[c]; from != nil {
			writeFileDiff(&b, from.path, c.path, from.before, c.after)
		} else if c.after != nil || deleted[c.path] != nil {
			writeFileDiff(&b, c.path, c.path, c.before, c.after)
		}
	}
	return b.String()
}

// writeHeader writes what comes before a file's hunks, and says whether any are to follow.
func writeHeader(b *strings.Builder, from, to string, before, after *file) bool {
	minus, plus := quote("a/"+from), quote("b/"+to)
	fmt.Fprintf(b, "diff --git %s %s\n", minus, plus)
	switch {
	case before == nil:
		fmt.Fprintf(b, "new file mode %s\n", after.gitMode())
		before = &file{}
		minus = devNull
	case after == nil:
		fmt.Fprintf(b, "deleted file mode %s\n", before.gitMode())
		after = &file{}
		plus = devNull
	case before.gitMode() != after.gitMode():
		fmt.Fprintf(b, "old mode %s\nnew mode %s\n", before.gitMode(), after.gitMode())
	}
	if from != to {
		fmt.Fprintf(b, "rename from %s\nrename to %s\n", quote(from), quote(to))
	}
	switch {
	case joinLines(before.lines) == joinLines(after.lines):
		return false
	case before.isBinary() || after.isBinary():
		fmt.Fprintf(b, "Binary files %s and %s differ\n", minus, plus)
		return false
	}
	fmt.Fprintf(b, "--- %s\n+++ %s\n", endName(minus), endName(plus))
	return true
}

func writeFileDiff(b *strings.Builder, from, to string, before, after *file) {
	if !writeHeader(b, from, to, before, after) {
		return
	}
	before = cmp.Or(before, &file{})
	after = cmp.Or(after, &file{})
	blocks := changedBlocks(before.lines, after.lines)
	for len(blocks) > 0 {
		n := 1
		for n < len(blocks) && blocks[n].oldStart-blocks[n-1].oldEnd <= 2*contextLines {
			n++
		}
		writeHunk(b, before.lines, after.lines, blocks[:n])
		blocks = blocks[n:]
	}
}

// block is a run of old lines and the run of new lines that replaces it.
type block struct{ oldStart, oldEnd, newStart, newEnd int }

func changedBlocks(before, after []line) (blocks []block) {
	var c block
	endBlock := func(oldEnd, newEnd int) {
		// Patches often remove a line only to add it again.
		for c.oldStart < oldEnd && c.newStart < newEnd && before[c.oldStart].text == after[c.newStart].text {
			c.oldStart, c.newStart = c.oldStart+1, c.newStart+1
		}
		for c.oldStart < oldEnd && c.newStart < newEnd && before[oldEnd-1].text == after[newEnd-1].text {
			oldEnd, newEnd = oldEnd-1, newEnd-1
		}
		if c.oldStart < oldEnd || c.newStart < newEnd {
			blocks = append(blocks, block{oldStart: c.oldStart, oldEnd: oldEnd, newStart: c.newStart, newEnd: newEnd})
		}
	}
	for i, l := range after {
		if l.origin > c.oldStart && l.origin <= len(before) && before[l.origin-1].text == l.text {
			endBlock(l.origin-1, i)
			c = block{oldStart: l.origin, newStart: i + 1}
		}
	}
	endBlock(len(before), len(after))
	return blocks
}

func writeHunk(b *strings.Builder, before, after []line, blocks []block) {
	first, last := blocks[0], blocks[len(blocks)-1]
	lead, trail := min(contextLines, first.oldStart), min(contextLines, len(before)-last.oldEnd)
	fmt.Fprintf(b, "@@ -%s +%s @@\n", lineRange(first.oldStart-lead, last.oldEnd+trail), lineRange(first.newStart-lead, last.newEnd+trail))
	at := first.oldStart - lead
	for _, c := range blocks {
		writeLines(b, ' ', before[at:c.oldStart])
		writeLines(b, '-', before[c.oldStart:c.oldEnd])
		writeLines(b, '+', after[c.newStart:c.newEnd])
		at = c.oldEnd
	}
	writeLines(b, ' ', before[at:at+trail])
}

func writeLines(b *strings.Builder, op byte, lines []line) {
	for _, l := range lines {
		b.WriteByte(op)
		b.WriteString(l.text)
		if !strings.HasSuffix(l.text, "\n") {
			b.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

func lineRange(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprint(start, ",0")
	case 1:
		return fmt.Sprint(end)
	}
	return fmt.Sprint(start+1, ",", end-start)
}

func (f *file) gitMode() string {
	if f.mode.Type() == fs.ModeSymlink {
		return "120000"
	}
	if f.mode&0o100 != 0 {
		return "100755"
	}
	return "100644"
}

func (f *file) isBinary() bool {
	return slices.ContainsFunc(f.lines, func(l line) bool { return strings.Contains(l.text, "\x00") })
}

// endName adds the tab by which git shows where a name with spaces ends.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// quote writes a name as git does with core.quotePath off.
func quote(name string) string {
	var b strings.Builder
	valid := utf8.ValidString(name)
	for _, c := range []byte(name) {
		switch i := strings.IndexByte("\"\\\t\n\r", c); {
		case i >= 0:
			b.Write([]byte{'\\', `"\tnr`[i]})
		case c < ' ', c == 0x7f, c > 0x7f && !valid:
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	if b.Len() == len(name) {
		return name
	}
	return `"` + b.String() + `"`
}
