package patch

import (
	"fmt"
	"slices"
)

// placement is where a hunk of an envelope goes.
type placement struct {
	hunk   hunk // As it applies there.
	at     int
	anchor int // The index of its innermost anchor, or -1.
	rival  int // The next place at which it would fit as well, or -1.
}

// fitEnvelope places hunks as Codex does, so that a patch means the same whichever of the two
// applies it. It differs where Codex guesses, or damages the file: a hunk that could go in two
// places is refused, lines added under an anchor go after it, and added lines are indented as
// the file is.
func fitEnvelope(lines []line, hunks []hunk, work *budget) (fitted, error) {
	lines = splitAtCR(lines)
	f := &finder{lines: lines, work: work}
	eol := usualEnding(lines)
	var (
		changes []splice
		placed  []placement
	)
	cursor := 0
	for _, h := range hunks {
		p, err := f.placeInEnvelope(h, cursor)
		if err != nil {
			return fitted{}, err
		}
		if h.appends() {
			changes = append(changes, h.splices(len(lines), eol)...)
			continue
		}
		placed = append(placed, p)
		changes = append(changes, p.hunk.splices(p.at, eol)...)
		cursor = p.at + len(p.hunk.without('+'))
	}
	if err := checkRivals(placed, len(lines)); err != nil {
		return fitted{}, err
	}
	out := spliced(lines, changes)
	// A last line with no ending gets one only if it is no longer the last.
	for i := range len(out) - 1 {
		if ending(out[i].text) == "" {
			out[i].text += eol
		}
	}
	return fitted{lines: joinAtCR(out), notes: f.notes}, nil
}

// appends reports a hunk that only adds lines to the end of the file.
func (h hunk) appends() bool {
	return h.without('+') == nil && h.start < 0 && (len(h.anchors) == 0 || h.atEnd)
}

// checkRivals refuses a hunk whose second place also leaves room for the hunks after it.
// Each hunk has its first place, so those before it rule out nothing more.
func checkRivals(placed []placement, fileLines int) error {
	limit := fileLines
	for _, p := range slices.Backward(placed) {
		if p.rival >= 0 && p.rival+len(p.hunk.without('+')) <= limit {
			return p.hunk.ambiguous(p.at, p.rival)
		}
		limit = p.at
	}
	return nil
}

// placeInEnvelope finds the hunk's first place from cursor on.
func (f *finder) placeInEnvelope(h hunk, cursor int) (placement, error) {
	p, err := f.firstPlace(h, cursor)
	if old := h.without('+'); err != nil && len(old) > 0 && content(old[len(old)-1]) == "" {
		p, err = f.firstPlace(h.withoutFinalBlank(), cursor)
	}
	if err != nil {
		return p, err
	}
	if p.anchor >= 0 {
		f.noteIfLoose(h, "the line that it names", h.anchors[len(h.anchors)-1:], p.anchor)
	}
	old := p.hunk.without('+')
	f.noteIfLoose(h, "it", old, p.at)
	correct := p.hunk.indenterFor(f.lines[p.at:])
	if p.anchor >= 0 && h.without('+') == nil && !h.atEnd {
		correct = h.indenterAfter(f.lines[p.anchor], f.lines[p.at:])
	}
	p.hunk, err = f.reindent(p.hunk, correct)
	return p, err
}

func (f *finder) firstPlace(h hunk, cursor int) (p placement, err error) {
	p = placement{hunk: h, at: cursor, anchor: -1, rival: -1}
	old := h.without('+')
	switch {
	case h.start >= 0:
		p.at, err = f.place(h, cursor, h.start)
		return p, err
	case len(h.anchors) > 0:
		return f.placeByAnchors(h, cursor)
	case len(old) == 0:
		return p, nil
	}
	p.at = f.find(old, h.earliest(cursor, len(f.lines)), 0, typography)
	if p.at < 0 {
		return p, f.explain(h)
	}
	p.rival = f.find(old, p.at+1, 0, f.strictnessAt(old, p.at))
	return p, nil
}

// placeByAnchors tries each line that the anchors may name, since a file can have the same
// method in several classes.
func (f *finder) placeByAnchors(h hunk, cursor int) (placement, error) {
	anchors, err := f.anchored(h, cursor)
	if err != nil {
		return placement{}, err
	}
	first := placement{hunk: h, at: -1, rival: -1}
	for _, anchor := range anchors {
		for _, at := range f.placesAfter(h, anchor, cursor) {
			switch {
			case first.at < 0:
				first.at = at
				first.anchor = anchor
			case at > first.at:
				first.rival = at
				return first, nil
			}
		}
	}
	if first.at >= 0 {
		return first, nil
	}
	if at := f.find(h.without('+'), max(anchors[0]+1, cursor), 0, typography); at >= 0 && !h.atEnd {
		return first, h.misfit(fmt.Sprintf("it matches at line %d, which is not under its anchor at line %d", at+1, anchors[0]+1))
	}
	return first, f.explain(h)
}

// anchored gives the lines that the hunk's innermost anchor may name. Each anchor is looked
// for under the one before it. Lines from cursor on come first, but a hunk may also repeat
// the anchor of the hunk before it.
func (f *finder) anchored(h hunk, cursor int) ([]int, error) {
	var named []int
	for depth, anchor := range h.anchors {
		lines := f.startingWith(anchor)
		if depth > 0 {
			outer := f.sectionsAt(named)
			lines = slices.DeleteFunc(lines, func(at int) bool { return !anyHoldsLine(outer, at) })
		}
		if len(lines) == 0 && depth > 0 {
			return nil, h.misfit(fmt.Sprintf("no line under %s starts with %s", excerpt(h.anchors[depth-1]), excerpt(anchor)))
		}
		ahead, _ := slices.BinarySearch(lines, cursor)
		switch {
		case depth < len(h.anchors)-1:
		case ahead < len(lines):
			lines = lines[ahead:]
		case ahead > 0 && h.without('+') != nil && cursor <= f.section(lines[ahead-1]).end:
		default:
			lines = nil
		}
		named = f.closest(anchor, lines)
		if len(named) == 0 {
			return nil, h.misfit("the line that it names is not in the file, or not after the hunk before")
		}
	}
	return named, nil
}

// placesAfter gives the first place for a hunk under an anchor, and a second if the anchor
// does not tell the two apart.
func (f *finder) placesAfter(h hunk, anchor, cursor int) []int {
	old := h.without('+')
	if len(old) == 0 {
		return []int{anchor + 1}
	}
	from := h.earliest(max(anchor+1, cursor), len(f.lines))
	body := f.section(anchor)
	// The hunk may start with the next heading, as context.
	at := f.findBefore(old, from, body.end+1)
	if at < 0 {
		// Any line can be an anchor, as a landmark. One that names a definition means its body.
		heading := f.lines[anchor].text
		confines := len(h.anchors) > 1 || isDefinition(heading)
		at = f.find(old, from, 0, typography)
		if at < 0 || anchor < cursor || confines && !h.namesItsOwnPlace(heading) {
			return nil
		}
	}
	next := f.find(old, at+1, 0, f.strictnessAt(old, at))
	if at == anchor+1 || next < 0 || next >= body.strictEnd {
		return []int{at}
	}
	return []int{at, next}
}

func (f *finder) reindent(h hunk, correct indenter) (hunk, error) {
	h, moved, err := h.reindented(correct)
	if moved {
		f.notes = append(f.notes, h.name()+": its + lines were indented to match the file")
	}
	return h, err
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
