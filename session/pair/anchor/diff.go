package anchor

import "slices"

// Diff pairs the lines of two versions. Unlike a diff for reading, it pairs a line only if
// it is sure: of two equal lines that fit equally well, it takes neither.
type Diff struct {
	older, newer *Version
	// pairs has, for each older line, the index of the newer one, or else unknown or gone.
	pairs []int
	// landmarks are the older lines that are surely in place, in order.
	landmarks []int
	rare      map[uint64]bool // The lines that each version has once.
	// olderWindows and newerWindows index the lines that may have been moved as a block.
	olderWindows, newerWindows map[window]int
}

const (
	unknown = -2 // Its stretch between two landmarks has not been aligned yet.
	gone    = -1
)

// NewDiff compares two versions. Only the stretches that are asked about are aligned.
func NewDiff(older, newer *Version) *Diff {
	d := &Diff{older: older, newer: newer, pairs: slices.Repeat([]int{unknown}, len(older.lines))}
	if older.ID == newer.ID {
		for i := range d.pairs {
			d.pairs[i] = i
		}
		return d
	}
	d.setLandmarks()
	return d
}

// setLandmarks pairs the longest series of lines that each version has once, beside the same
// neighbour.
func (d *Diff) setLandmarks() {
	olderAt := onlyOnce(len(d.older.lines), d.older.textAt)
	newerAt := onlyOnce(len(d.newer.lines), d.newer.textAt)
	d.rare = map[uint64]bool{}
	var olderLines, newerLines []int
	for i, l := range d.older.lines {
		j, once := newerAt[l.text]
		if !once || j == gone || olderAt[l.text] == gone {
			continue
		}
		d.rare[l.text] = true
		if d.older.textAt(i-1) == d.newer.textAt(j-1) || d.older.textAt(i+1) == d.newer.textAt(j+1) {
			olderLines = append(olderLines, i)
			newerLines = append(newerLines, j)
		}
	}
	for _, k := range longestRise(newerLines) {
		d.pairs[olderLines[k]] = newerLines[k]
		d.landmarks = append(d.landmarks, olderLines[k])
	}
}

// onlyOnce gives the index of each key, or gone for a key that several lines have.
func onlyOnce[K comparable](lines int, key func(i int) K) map[K]int {
	at := make(map[K]int, lines)
	for i := range lines {
		k := key(i)
		if _, seen := at[k]; seen {
			at[k] = gone
		} else {
			at[k] = i
		}
	}
	return at
}

// longestRise gives the indexes of the longest increasing subsequence.
func longestRise(values []int) []int {
	var ends []int // For each length, the index of the least value that ends such a series.
	previous := make([]int, len(values))
	for i, value := range values {
		length, _ := slices.BinarySearchFunc(ends, value, func(end, value int) int { return values[end] - value })
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	for length := len(ends) - 1; length > 0; length-- {
		ends[length-1] = previous[ends[length]]
	}
	return ends
}

// line gives the index of an older line in the newer version.
func (d *Diff) line(i int) (index int, found bool) {
	if i < 0 || i >= len(d.pairs) {
		return 0, false
	}
	if j := d.inOrder(i); j != gone {
		return j, true
	}
	return d.moved(i)
}

// inOrder is line for what has kept its place among the other lines.
func (d *Diff) inOrder(i int) int {
	if d.pairs[i] != unknown {
		return d.pairs[i]
	}
	s := stretch{older: d.older, newer: d.newer, olderEnd: len(d.older.lines), newerEnd: len(d.newer.lines)}
	next, _ := slices.BinarySearch(d.landmarks, i)
	if next > 0 {
		s.olderStart = d.landmarks[next-1] + 1
		s.newerStart = d.pairs[d.landmarks[next-1]] + 1
	}
	if next < len(d.landmarks) {
		s.olderEnd = d.landmarks[next]
		s.newerEnd = d.pairs[d.landmarks[next]]
	}
	copy(d.pairs[s.olderStart:], s.align())
	return d.pairs[i]
}

// window is a line with its neighbours and its headings.
type window struct{ before, text, after, within uint64 }

func (v *Version) window(i int) window {
	w := window{before: v.textAt(i - 1), text: v.textAt(i), after: v.textAt(i + 1), within: v.Within(i + 1)}
	if w.within == 0 && i+1 < len(v.lines) && v.lines[i+1].heading == i {
		// A function's first line takes its body along, but not what stood above it.
		w.before = 0
	}
	return w
}

// moved finds a line whose block, such as a function, went elsewhere in the file.
func (d *Diff) moved(i int) (index int, found bool) {
	if d.olderWindows == nil {
		d.olderWindows = onlyOnce(len(d.older.lines), d.older.window)
		d.newerWindows = onlyOnce(len(d.newer.lines), d.newer.window)
	}
	w := d.older.window(i)
	j, exists := d.newerWindows[w]
	if !exists || j == gone || d.olderWindows[w] == gone {
		return 0, false
	}
	return j, d.movedInCompany(i)
}

// movedInCompany reports whether a rare line has left its place too: a neighbour, or the
// outermost heading. Common lines can fall into the same order by chance.
func (d *Diff) movedInCompany(i int) bool {
	hasLeft := func(k int) bool { return d.rare[d.older.textAt(k)] && d.inOrder(k) == gone }
	return hasLeft(i-1) || hasLeft(i+1) || hasLeft(d.older.outermost(i))
}

// keptBefore gives the newer index of the nearest line above i that is in place, or -1.
func (d *Diff) keptBefore(i int) int {
	for i = min(i, len(d.pairs)) - 1; i >= 0; i-- {
		if j := d.inOrder(i); j != gone {
			return j
		}
	}
	return -1
}

// keptAfter gives the newer index of the nearest line below i that is in place, or the end.
func (d *Diff) keptAfter(i int) int {
	for i++; i < len(d.pairs); i++ {
		if j := d.inOrder(i); j != gone {
			return j
		}
	}
	return len(d.newer.lines)
}
