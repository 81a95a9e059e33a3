package git

import (
	"bufio"
	"bytes"
	"errors"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const patchStart = "diff --git "

// read takes the job's patch from git's output.
func (j *job) read(out *bufio.Reader) {
	j.readPatch(out)
	if j.changesType() {
		// That is printed as a deletion and an addition. The file's half stays.
		added := *j
		added.readPatch(out)
		if !j.Before.IsFile() {
			*j = added
		}
		j.inDoubt = true
	}
	j.inDoubt = j.inDoubt && !j.Link
}

// readPatch counts the lines of one patch, and keeps them while they are within the limit.
func (j *job) readPatch(out *bufio.Reader) {
	var (
		header, hunks []byte
		inHunks       bool
		edited        int
	)
	j.Added, j.Removed = 0, 0
	for {
		start, _ := out.Peek(len(patchStart))
		if len(start) == 0 || header != nil && string(start) == patchStart {
			break
		}
		mark := start[0]
		inHunks = inHunks || mark == '@'
		if !inHunks {
			line, _ := out.ReadBytes('\n')
			header = append(header, line...)
			continue
		}
		size := 0
		eachPiece(out, func(piece []byte) {
			size += len(piece)
			j.inDoubt = j.inDoubt || bytes.IndexByte(piece, 0) >= 0 || bytes.Contains(piece, []byte(pointerStart))
			if edited <= j.limit && len(hunks) <= MaxFileBytes {
				hunks = append(hunks, piece...)
			}
		})
		switch mark {
		case '+':
			j.Added++
			edited += size - 1
		case '-':
			j.Removed++
			edited += size - 1
		}
	}
	j.inDoubt = j.inDoubt || len(hunks) > MaxFileBytes || bytes.Contains(header, []byte("\nBinary files "))
	j.Omitted = edited > j.limit
	if j.Omitted {
		hunks = nil
	}
	j.Patch = string(header) + string(hunks)
}

// eachPiece passes on the next line, of any length, without holding it.
func eachPiece(out *bufio.Reader, visit func(piece []byte)) {
	for {
		piece, err := out.ReadSlice('\n')
		visit(piece)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// classify marks a change that has no lines to show, and reports whether it has some.
func (j *job) classify(before, after content) (hasLines bool) {
	either := func(k kind) bool { return before.kind == k || after.kind == k }
	j.Added, j.Removed, j.Omitted = 0, 0, false
	switch {
	case either(kindOpaque), after.kind == kindStandIn:
		// A stand-in that has gone leaves no lines to miss.
		j.Unread = true
	case either(kindWithheld):
		j.Unread = true
		j.Added = after.lineCount()
		j.Removed = before.lineCount()
	case either(kindText):
		return true
	case either(kindPointer):
		j.LFS = true
		return false
	case either(kindBinary):
		j.Binary = true
		j.MostlyText = after.asText().kind == kindText
	default:
		return false
	}
	oldName, newName := j.sideNames()
	j.Patch = j.heading() + "Binary files " + oldName + " and " + newName + " differ\n"
	return false
}

// count fills in a change from the hashes of its lines.
func (j *job) count(before, after content) {
	if j.classify(before, after) {
		common := commonLines(before.lines, after.lines)
		j.Added = len(after.lines) - common
		j.Removed = len(before.lines) - common
		j.Omitted = true
	}
}

// compare makes a change's patch from its two sides.
func (j *job) compare(before, after content) {
	// A stray NUL does not take a file that was text out of review.
	if before.kind == kindText && after.kind == kindBinary {
		after = after.asText()
	}
	if !j.classify(before, after) {
		return
	}
	oldName, newName := j.sideNames()
	header := j.heading() + "--- " + oldName + "\n+++ " + newName + "\n"
	_, hunks := splitPatch(string(diff.Diff("a", before.text(), "b", after.text())))
	j.readPatch(bufio.NewReader(strings.NewReader(header + hunks)))
}

func splitPatch(patch string) (header, hunks string) {
	if at := strings.Index(patch, "\n@@ -"); at >= 0 {
		return patch[:at+1], patch[at+1:]
	}
	return patch, ""
}

// heading is the patch's header up to the names of the two sides.
func (c Change) heading() string {
	header, _ := splitPatch(c.Patch)
	for _, end := range []string{"\n--- ", "\nBinary files "} {
		if at := strings.Index(header, end); at >= 0 {
			return header[:at+1]
		}
	}
	return header
}

func (c Change) sideNames() (before, after string) {
	name := func(side Side, path string) string {
		if !side.IsFile() {
			return "/dev/null"
		}
		return QuotePath(path)
	}
	return name(c.Before, "a/"+c.PathBefore()), name(c.After, "b/"+c.Path)
}
