package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// fitted is a file with hunks applied.
type fitted struct {
	lines []line
	notes []string // One for each match that was not exact.
}

// fitEnvelope places hunks as Codex does, so that a patch means the same whichever of the two
// applies it. It differs where Codex damages the file: lines added under an anchor go after
// it, and added lines are indented as the file is.
func fitEnvelope(lines []line, hunks []hunk, work *budget) (fitted, error) {
	lines = splitAtCR(lines)
	f := &finder{lines: lines, work: work}
	eol := usualEnding(lines)
	var changes []splice
	cursor := 0
	for _, h := range hunks {
		if h.anchor != "" {
			at := f.find([]string{h.anchor}, cursor, 0, typography)
			if at < 0 {
				return fitted{}, h.misfit("the line that it names is not in the file, or not after the hunk before")
			}
			f.noteIfLoose(h, "the line that it names", []string{h.anchor}, at)
			cursor = at + 1
		}
		onlyAdds := len(h.without('+')) == 0
		if onlyAdds && (h.anchor == "" || h.atEnd) {
			changes = append(changes, h.splices(len(lines), eol)...)
			continue
		}
		placed, at, err := f.placeInEnvelope(h, cursor)
		if err != nil {
			return fitted{}, err
		}
		changes = append(changes, placed.splices(at, eol)...)
		cursor = at + len(placed.without('+'))
	}
	if last := len(lines) - 1; last >= 0 && ending(lines[last].text) == "" {
		lines[last].text += eol
	}
	return fitted{lines: joinAtCR(spliced(lines, changes)), notes: f.notes}, nil
}

// placeInEnvelope finds the first match from cursor on, and returns the hunk as it applies there.
func (f *finder) placeInEnvelope(h hunk, cursor int) (_ hunk, at int, _ error) {
	old := h.without('+')
	if len(old) == 0 {
		h, err := f.reindent(h, h.indenterAfter(f.lines[cursor-1], f.lines[cursor:]))
		return h, cursor, err
	}
	at = f.find(old, h.earliest(cursor, len(f.lines)), 0, typography)
	if at < 0 && content(old[len(old)-1]) == "" {
		h = h.withoutFinalBlank()
		old = old[:len(old)-1]
		at = cursor
		if len(old) > 0 {
			at = f.find(old, h.earliest(cursor, len(f.lines)), 0, typography)
		}
	}
	if at < 0 {
		return h, 0, f.explain(h)
	}
	f.noteIfLoose(h, "it", old, at)
	h, err := f.reindent(h, h.indenterFor(f.lines[at:]))
	return h, at, err
}

func (f *finder) reindent(h hunk, correct indenter) (hunk, error) {
	h, moved, err := h.reindented(correct)
	if moved {
		f.notes = append(f.notes, h.name()+": its + lines were indented to match the file")
	}
	return h, err
}

// noteIfLoose records what had to be overlooked for run to match at an index.
func (f *finder) noteIfLoose(h hunk, subject string, run []string, at int) {
	for s := exact; s <= typography; s++ {
		if !f.matchesAt(run, at, s) {
			continue
		}
		if s != exact {
			f.notes = append(f.notes, fmt.Sprintf("%s: %s matches at line %d only if %s ignored", h.name(), subject, at+1, s.overlooks()))
		}
		return
	}
}

// withoutFinalBlank drops the blank line that ends the old side, and one that ends the new.
// Such a line often stands for the file's final newline, or just parts two hunks.
func (h hunk) withoutFinalBlank() hunk {
	h.lines = slices.Clone(h.lines)
	for _, otherSide := range []byte{'+', '-'} {
		last := len(h.lines) - 1
		for last >= 0 && h.lines[last].op == otherSide {
			last--
		}
		switch {
		case last < 0 || content(h.lines[last].text) != "":
		case h.lines[last].op == ' ':
			h.lines[last].op = otherSide
		default:
			h.lines = slices.Delete(h.lines, last, last+1)
		}
	}
	return h
}

// earliest is the first index at which the hunk may start.
func (h hunk) earliest(cursor, fileLines int) int {
	if h.atEnd {
		return max(cursor, fileLines-len(h.without('+')))
	}
	return cursor
}

// fitDiff places each hunk of a unified diff at the match nearest to its line number. It
// overlooks only trailing space: where indentation differs, the added lines' would be wrong.
func fitDiff(lines []line, hunks []hunk, work *budget) (fitted, error) {
	if !slices.ContainsFunc(hunks, func(h hunk) bool { return h.start < 0 }) {
		hunks = slices.SortedStableFunc(slices.Values(hunks), func(a, b hunk) int { return a.start - b.start })
	}
	f := &finder{lines: lines, work: work}
	var changes []splice
	cursor, drift := 0, 0
	for _, h := range hunks {
		at, err := f.place(h, cursor, h.start+drift)
		// A miscounted hunk takes in the blank line that follows it.
		if last := len(h.lines) - 1; err != nil && h.lines[last] == (hunkLine{op: ' ', text: "\n"}) {
			h.lines = h.lines[:last]
			if h.without('+') != nil {
				at, err = f.place(h, cursor, h.start+drift)
			}
		}
		if err != nil {
			return fitted{}, err
		}
		f.noteIfLoose(h, "it", h.without('+'), at)
		if h.start >= 0 {
			drift = at - h.start
		}
		changes = append(changes, h.splices(at, h.endingAt(lines, at))...)
		// The next hunk may share context with this one, but not changes.
		if len(changes) > 0 {
			latest := changes[len(changes)-1]
			cursor = latest.at + latest.drop
		}
	}
	out := spliced(lines, changes)
	for i := range len(out) - 1 {
		if !strings.HasSuffix(out[i].text, "\n") {
			out[i].text = chomp(out[i].text) + strings.TrimSuffix(usualEnding(lines), "\n") + "\n"
		}
	}
	return fitted{lines: out, notes: f.notes}, nil
}

func (f *finder) place(h hunk, cursor, near int) (int, error) {
	old := h.without('+')
	from := h.earliest(cursor, len(f.lines))
	switch {
	case len(old) > 0:
	case len(f.lines) == 0:
		return 0, nil
	case h.start < 0 || near < from || near > len(f.lines):
		return 0, h.misfit("it has no context, and no line number that is in the file")
	default:
		return near, nil
	}
	if h.start < 0 {
		near = from
	}
	at := f.find(old, from, near, trailingSpace)
	switch {
	case at < 0:
		return 0, f.explain(h)
	case h.start < 0 && f.find(old, at+1, 0, trailingSpace) >= 0:
		return 0, h.misfit("it has no line number and matches in several places; add context")
	case f.alreadyAdded(h, at):
		return 0, h.misfit(alreadyApplied)
	}
	return at, nil
}

// alreadyAdded spots an addition to the start or end of a file that was made before. Its
// context, being all on one side, still matches.
func (f *finder) alreadyAdded(h hunk, at int) bool {
	result := h.without('-')
	first, last := h.lines[0].op, h.lines[len(h.lines)-1].op
	if len(result) < len(h.lines) || first == last {
		return false
	}
	if first == '+' {
		at -= len(result) - len(h.without('+'))
	}
	return f.matchesAt(result, at, exact)
}

// endingAt picks the ending of the lines that a diff adds. A diff that agrees with the file
// on every ending is taken at its word, so it can change them; any other follows the file.
func (h hunk) endingAt(lines []line, at int) string {
	agrees := false
	for i, text := range h.without('+') {
		theirs, ours := ending(text), ending(lines[at+i].text)
		if strings.HasSuffix(ours, "\n") && strings.HasSuffix(theirs, "\n") {
			if theirs != ours {
				return ours
			}
			agrees = true
		}
	}
	if agrees || usualEnding(lines) != "\r\n" {
		return ""
	}
	return "\r\n"
}

const alreadyApplied = "the file already has its result, so it may have been applied before"

// explain says why a hunk's old lines were not found.
func (f *finder) explain(h hunk) error {
	old := h.without('+')
	missing := slices.IndexFunc(old, func(text string) bool { return f.find([]string{text}, 0, 0, trailingSpace) < 0 })
	added := slices.ContainsFunc(h.lines, func(l hunkLine) bool { return l.op == '+' })
	reason := "its lines are in the file, but not together in that order"
	switch {
	case f.find(old, 0, 0, trailingSpace) >= 0 && h.atEnd:
		reason = "it must end where the file ends, and matches only earlier"
	case f.find(old, 0, 0, trailingSpace) >= 0:
		reason = "it matches only before its anchor or the hunk before it"
	case added && f.find(h.without('-'), 0, 0, exact) >= 0:
		reason = alreadyApplied
	case missing >= 0:
		reason = "the file has no line " + excerpt(old[missing])
	}
	return h.misfit(reason)
}

func (h hunk) misfit(reason string) error {
	return fmt.Errorf("%s: %s", h.name(), reason)
}

func (h hunk) name() string { return fmt.Sprintf("hunk %d (%.100s)", h.number, cmp.Or(h.header, "@@")) }
