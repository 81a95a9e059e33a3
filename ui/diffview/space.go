package diffview

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// hideSpace makes unchanged lines of those that changed only in their white space.
func (d *Document) hideSpace() {
	kept := make([]line, 0, len(d.lines))
	for i := 0; i < len(d.lines); {
		if !d.lines[i].changed() {
			kept = append(kept, d.lines[i])
			i++
			continue
		}
		r := d.runAt(i)
		kept = append(kept, lessSpace(d.lines[r.start:r.middle], d.lines[r.middle:r.end])...)
		i = r.end
	}
	d.hadChanges = slices.ContainsFunc(d.lines, func(l line) bool { return l.changed() })
	d.lines = kept
}

// lessSpace compares a run's two sides again, without their white space.
func lessSpace(before, after []line) (lines []line) {
	nextOld, nextNew := 0, 0
	matchUpTo := func(end int) {
		for ; nextOld < end; nextOld, nextNew = nextOld+1, nextNew+1 {
			l := after[nextNew]
			l.Mark = same
			l.Old = before[nextOld].Old
			lines = append(lines, l)
		}
	}
	bareOld, bareNew := bare(before), bare(after)
	for _, diff := range differences(bareOld, bareNew) {
		matchUpTo(diff.Start)
		gone, come := before[diff.Start:diff.End], after[diff.ReplStart:diff.ReplEnd]
		if blank(bareOld[diff.Start:diff.End]) && blank(bareNew[diff.ReplStart:diff.ReplEnd]) {
			for _, l := range come {
				l.Mark = same
				lines = append(lines, l)
			}
		} else {
			lines = append(append(lines, gone...), come...)
		}
		nextOld, nextNew = diff.End, diff.ReplEnd
	}
	matchUpTo(len(before))
	return lines
}

// differences compares long lists a piece at a time, since lcs gives up after a hundred
// differences, and reformatting a file makes more.
func differences(a, b []string) (diffs []lcs.Diff) {
	const piece = 50
	for i, j := 0, 0; i < len(a) || j < len(b); {
		endA, endB := min(i+piece, len(a)), min(j+piece, len(b))
		found := lcs.DiffLines(a[i:endA], b[j:endB])
		if last := len(found) - 1; last >= 0 && (endA < len(a) || endB < len(b)) {
			// A difference at the end may come only from where the pieces were cut.
			d := found[last]
			if i+d.End == endA && j+d.ReplEnd == endB && d.Start+d.ReplStart > 0 {
				endA, endB = i+d.Start, j+d.ReplStart
				found = found[:last]
			}
		}
		for _, d := range found {
			diffs = append(diffs, lcs.Diff{Start: i + d.Start, End: i + d.End, ReplStart: j + d.ReplStart, ReplEnd: j + d.ReplEnd})
		}
		i, j = endA, endB
	}
	return diffs
}

func bare(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = strings.Join(strings.Fields(l.Text), "")
	}
	return texts
}

func blank(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return text != "" })
}
