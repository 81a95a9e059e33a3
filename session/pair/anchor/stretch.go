package anchor

import "slices"

// maxCells bounds the time and memory that one stretch may take.
const maxCells = 4 << 20

// stretch is the lines between two landmarks, in both versions.
type stretch struct {
	older, newer         *Version
	olderStart, olderEnd int
	newerStart, newerEnd int
}

// align gives each older line's index in the newer version, if all the best alignments
// agree on it, and otherwise gone.
func (s stretch) align() []int {
	rows := s.olderEnd - s.olderStart
	columns := s.newerEnd - s.newerStart
	pairs := slices.Repeat([]int{gone}, rows)
	if s.isUnchanged() {
		for i := range pairs {
			pairs[i] = s.newerStart + i
		}
		return pairs
	}
	if rows*columns > maxCells {
		return pairs
	}
	below := s.bestBelow(rows, columns)
	best := below[0][0]
	// above[j] is the best score of the older lines before i with the newer ones before j.
	above := make([]int32, columns+1)
	for i := range rows {
		next := make([]int32, columns+1)
		choices := 0
		mayBeGone := above[columns] == best
		for j := range columns {
			fit := s.fit(i, j)
			if fit > 0 && above[j]+fit+below[i+1][j+1] == best {
				choices++
				pairs[i] = s.newerStart + j
			}
			mayBeGone = mayBeGone || above[j]+below[i+1][j] == best
			next[j+1] = max(next[j], above[j+1], above[j]+fit)
		}
		if choices != 1 || mayBeGone {
			pairs[i] = gone
		}
		above = next
	}
	return pairs
}

func (s stretch) isUnchanged() bool {
	sameText := func(a, b line) bool { return a.text == b.text }
	return slices.EqualFunc(s.older.lines[s.olderStart:s.olderEnd], s.newer.lines[s.newerStart:s.newerEnd], sameText)
}

// bestBelow gives the best score of the older lines from i on with the newer ones from j on.
func (s stretch) bestBelow(rows, columns int) [][]int32 {
	below := make([][]int32, rows+1)
	below[rows] = make([]int32, columns+1)
	for i := rows - 1; i >= 0; i-- {
		below[i] = make([]int32, columns+1)
		for j := columns - 1; j >= 0; j-- {
			below[i][j] = max(below[i+1][j], below[i][j+1], below[i+1][j+1]+s.fit(i, j))
		}
	}
	return below
}

// fit scores a pair of lines. Equal lines fit better under the same heading, and better
// still if that follows the same line, as an error check follows its call.
func (s stretch) fit(i, j int) int32 {
	was := s.older.lines[s.olderStart+i]
	now := s.newer.lines[s.newerStart+j]
	switch {
	case was.text != now.text:
		return 0
	case s.older.textAt(was.heading) != s.newer.textAt(now.heading):
		return 2
	case s.older.textAt(was.heading-1) != s.newer.textAt(now.heading-1):
		return 3
	}
	return 4
}
