package diffview

import "math/bits"

const (
	// A line's partner is looked for this many lines ahead, on both sides together.
	lookAhead = 32
	// Lines are alike if they share this much of their sketches, in percent.
	alike = 50
	// A sketch of more bytes than this would have every bit set.
	sketchBytes = 200
)

// pairLines gives each removed line the added line that replaces it, if there is one. The
// two stand side by side, and their words are compared.
func (d *Document) pairLines() {
	if d.paired {
		return
	}
	d.paired = true
	for i := 0; i < len(d.lines); i++ {
		if d.lines[i].changed() {
			r := d.runAt(i)
			d.pairRun(r)
			i = r.end - 1
		}
	}
}

// pairRun first pairs the lines that are alike, and then those between them in order.
func (d *Document) pairRun(r run) {
	if r.start == r.middle || r.middle == r.end {
		return
	}
	before, after := sketches(d.lines[r.start:r.middle]), sketches(d.lines[r.middle:r.end])
	pair := func(i, j int) {
		d.lines[r.start+i].partner = r.middle + j
		d.lines[r.middle+j].partner = r.start + i
	}
	for i, j := 0, 0; i < len(before) && j < len(after); {
		skipOld, skipNew := nearestAlike(before[i:], after[j:])
		for k := range min(skipOld, skipNew) {
			pair(i+k, j+k)
		}
		i += skipOld
		j += skipNew
		pair(i, j)
		i++
		j++
	}
}

// nearestAlike gives the first two lines that are alike. With none near, it gives two that
// are equally far on.
func nearestAlike(before, after []sketch) (i, j int) {
	likeness := func(i, j int) int {
		if i >= len(before) || j >= len(after) {
			return 0
		}
		return before[i].likeness(after[j])
	}
	for distance := range min(lookAhead, len(before)+len(after)) {
		for i := range distance + 1 {
			j := distance - i
			here := likeness(i, j)
			if here < alike {
				continue
			}
			// On the side that has lines to spare, the next one may be a better partner.
			spare := len(after) - j - (len(before) - i)
			if spare > 0 && likeness(i, j+1) > here || spare < 0 && likeness(i+1, j) > here {
				continue
			}
			return i, j
		}
	}
	skip := min(len(before), len(after), lookAhead/2) - 1
	return skip, skip
}

// sketch has a bit for each pair of neighbouring characters in a line. Comparing two takes
// nanoseconds, where comparing their words takes microseconds.
type sketch [4]uint64

func sketches(lines []line) []sketch {
	all := make([]sketch, len(lines))
	for i := range lines {
		text := lines[i].Text
		var last byte
		for _, c := range []byte(text[:min(len(text), sketchBytes)]) {
			if c > ' ' {
				bit := last*31 + c
				all[i][bit/64] |= 1 << (bit % 64)
				last = c
			}
		}
	}
	return all
}

func (s sketch) likeness(other sketch) (percent int) {
	both, either := 0, 0
	for i := range s {
		both += bits.OnesCount64(s[i] & other[i])
		either += bits.OnesCount64(s[i] | other[i])
	}
	return 100 * both / max(either, 1)
}
