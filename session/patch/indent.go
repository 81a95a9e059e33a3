package patch

import (
	"slices"
	"strings"
)

// A hunk may match although its lines are indented differently from the file's. The lines
// that it adds are then wrong in the same way, and this file corrects them.

const unclearIndentation = "its indentation differs from the file's, and not in one way that its + lines could follow; copy the file's"

func indentOf(text string) string {
	text = content(text)
	return strings.TrimSuffix(text, strings.TrimLeft(text, " \t"))
}

func isBlank(text string) bool { return strings.TrimSpace(content(text)) == "" }

// indentPair is how one matched line is indented in the patch, and in the file.
type indentPair struct {
	op              byte
	inPatch, inFile string
}

// indentPairs compares the old side of the hunk with the lines that it matched.
func (h hunk) indentPairs(matched []line) (pairs []indentPair) {
	for _, l := range h.lines {
		if l.op == '+' {
			continue
		}
		if !isBlank(l.text) {
			pairs = append(pairs, indentPair{op: l.op, inPatch: indentOf(l.text), inFile: indentOf(matched[0].text)})
		}
		matched = matched[1:]
	}
	return pairs
}

// addedIndents lists the indentation of each added line that is not blank.
func (h hunk) addedIndents() (indents []string) {
	for _, l := range h.lines {
		if l.op == '+' && !isBlank(l.text) {
			indents = append(indents, indentOf(l.text))
		}
	}
	return indents
}

// indenter gives the file's form of an indentation in the patch, if it can tell.
type indenter func(indent string) (string, bool)

// indenterFor says how to correct the added lines of a hunk. It is nil if they are right.
func (h hunk) indenterFor(matched []line) indenter {
	pairs := h.indentPairs(matched)
	differs := slices.ContainsFunc(pairs, func(p indentPair) bool { return p.inPatch != p.inFile })
	if !differs || lacksOnlyItsMark(pairs, h.addedIndents()) {
		return nil
	}
	shift := shiftOf(pairs[0])
	for _, pair := range pairs {
		if indent, ok := shift(pair.inPatch); !ok || indent != pair.inFile {
			return byExample(pairs)
		}
	}
	return shift
}

// indenterAfter is indenterFor for a hunk that has only an anchor and added lines. An anchor is
// often quoted without its indentation while the added lines have theirs, so they are
// corrected only if they would otherwise cut off the lines that follow from their block.
func (h hunk) indenterAfter(anchor line, following []line) indenter {
	pair := indentPair{op: ' ', inPatch: indentOf(h.anchors[len(h.anchors)-1]), inFile: indentOf(anchor.text)}
	added := h.addedIndents()
	next := slices.IndexFunc(following, func(l line) bool { return !isBlank(l.text) })
	if pair.inPatch == pair.inFile || len(added) == 0 || next < 0 {
		return nil
	}
	if len(added[0]) >= len(indentOf(following[next].text)) {
		return nil
	}
	return shiftOf(pair)
}

// lacksOnlyItsMark spots context that was copied without the space that marks it as context,
// so that the first space of its indentation was taken for that. The other lines are whole.
func lacksOnlyItsMark(pairs []indentPair, added []string) bool {
	isOdd := func(indent string) bool { return len(indent)%2 == 1 }
	for _, pair := range pairs {
		oneShort := pair.op == ' ' && isOdd(pair.inPatch) && pair.inFile == " "+pair.inPatch
		if pair.inPatch != pair.inFile && !oneShort {
			return false
		}
	}
	return !slices.ContainsFunc(added, isOdd)
}

// shiftOf moves every line left or right by as much as the pair's line is moved.
func shiftOf(pair indentPair) indenter {
	if extra, ok := strings.CutSuffix(pair.inFile, pair.inPatch); ok {
		return func(indent string) (string, bool) {
			// One space after a tab is no level: it aligns the star of a block comment.
			mixes := strings.Contains(extra, "\t") && strings.HasPrefix(indent, "  ") ||
				strings.Contains(extra, " ") && strings.HasPrefix(indent, "\t")
			return extra + indent, !mixes
		}
	}
	if surplus, ok := strings.CutSuffix(pair.inPatch, pair.inFile); ok {
		return func(indent string) (string, bool) { return strings.CutPrefix(indent, surplus) }
	}
	return byExample([]indentPair{pair})
}

// byExample indents a line as the file indents the matched lines of the same depth, which
// also turns spaces into tabs. Removed lines overrule context, since added lines take their place.
func byExample(pairs []indentPair) indenter {
	type depth struct {
		op      byte
		inPatch string
	}
	examples := map[depth]string{}
	disputed := map[depth]bool{}
	for _, pair := range pairs {
		key := depth{op: pair.op, inPatch: pair.inPatch}
		if earlier, seen := examples[key]; seen && earlier != pair.inFile {
			disputed[key] = true
		}
		examples[key] = pair.inFile
	}
	return func(indent string) (string, bool) {
		for _, op := range []byte{'-', ' '} {
			key := depth{op: op, inPatch: indent}
			if inFile, seen := examples[key]; seen {
				return inFile, !disputed[key]
			}
		}
		return "", false
	}
}

// reindented returns the hunk with its added lines corrected, and whether any of them moved.
func (h hunk) reindented(correct indenter) (_ hunk, moved bool, _ error) {
	if correct == nil {
		return h, false, nil
	}
	h.lines = slices.Clone(h.lines)
	for i, l := range h.lines {
		if l.op != '+' || isBlank(l.text) {
			continue
		}
		written := indentOf(l.text)
		wanted, ok := correct(written)
		if !ok {
			return h, false, h.misfit(unclearIndentation)
		}
		h.lines[i].text = wanted + strings.TrimPrefix(l.text, written)
		moved = moved || wanted != written
	}
	return h, moved, nil
}
