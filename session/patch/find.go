package patch

import (
	"slices"
	"strings"
	"unicode"
)

// budget is the work that a plan may still do.
type budget int

func (b *budget) spend(n int) bool {
	*b -= budget(n)
	return *b >= 0
}

// strictness says which differences between two lines are overlooked.
type strictness int

const (
	exact strictness = iota
	trailingSpace
	outerSpace
	typography
)

// overlooks names the differences, as the start of "… ignored".
func (s strictness) overlooks() string {
	switch s {
	case trailingSpace:
		return "trailing space is"
	case outerSpace:
		return "indentation is"
	case typography:
		return "typographic dashes, quotes and spaces are"
	}
	return "nothing is"
}

// key is the same for two lines that match.
func (s strictness) key(text string) string {
	text = content(text)
	switch s {
	case trailingSpace:
		return strings.TrimRightFunc(text, unicode.IsSpace)
	case outerSpace:
		return strings.TrimSpace(text)
	case typography:
		return strings.Map(plainRune, strings.TrimSpace(text))
	}
	return text
}

func plainRune(r rune) rune {
	switch {
	case r >= '‐' && r <= '―', r == '−':
		return '-'
	case r >= '‘' && r <= '‛':
		return '\''
	case r >= '“' && r <= '‟':
		return '"'
	case r >= '\u2002' && r <= '\u200a', r == '\u00a0', r == '\u202f', r == '\u205f', r == '\u3000':
		return ' '
	}
	return r
}

// finder looks for runs of lines in a file. It tries only the places where a run's rarest
// line occurs, so that many hunks in a long file do not each cost a scan of it.
type finder struct {
	lines   []line
	work    *budget
	indexes [typography + 1]*index
	notes   []string // About the matches that were not exact.

	sortedLines []string // The distinct lines, less their indentation.
	sections    map[int]section
}

type index struct {
	ids    map[string]int
	lines  []int   // The id of each line.
	places [][]int // The lines that have each id.
}

func (f *finder) index(s strictness) *index {
	if f.indexes[s] == nil {
		x := &index{ids: map[string]int{}, lines: make([]int, len(f.lines))}
		for i, l := range f.lines {
			key := s.key(l.text)
			id, seen := x.ids[key]
			if !seen {
				id = len(x.places)
				x.ids[key] = id
				x.places = append(x.places, nil)
			}
			x.lines[i] = id
			x.places[id] = append(x.places[id], i)
		}
		f.indexes[s] = x
	}
	return f.indexes[s]
}

func (f *finder) matchesAt(run []string, at int, s strictness) bool {
	return at >= 0 && at+len(run) <= len(f.lines) &&
		slices.EqualFunc(run, f.lines[at:at+len(run)], func(want string, l line) bool { return s.key(want) == s.key(l.text) })
}

// strictnessAt says what has to be overlooked for a run that matches at an index.
func (f *finder) strictnessAt(run []string, at int) strictness {
	s := exact
	for s < typography && !f.matchesAt(run, at, s) {
		s++
	}
	return s
}

// matches lists every index, from one on, at which run starts.
func (f *finder) matches(run []string, from int, s strictness) (all []int) {
	for f.work.spend(len(run)) {
		at := f.index(s).nearest(run, s, from, from, f.work)
		if at < 0 {
			break
		}
		all = append(all, at)
		from = at + 1
	}
	return all
}

// findBefore gives the strictest match that starts between two indexes, or -1. A stricter one
// beyond them does not count.
func (f *finder) findBefore(run []string, from, end int) int {
	for s := exact; s <= typography; s++ {
		if at := f.index(s).nearest(run, s, from, from, f.work); at >= 0 && at < end {
			return at
		}
	}
	return -1
}

// find returns where run starts, at index from or later and as close to near as can be, or
// -1. A stricter match anywhere beats a looser one.
func (f *finder) find(run []string, from, near int, loosest strictness) int {
	near = max(near, from)
	if f.matchesAt(run, near, exact) {
		return near
	}
	for s := exact; s <= loosest && len(run) > 0; s++ {
		if at := f.index(s).nearest(run, s, from, near, f.work); at >= 0 {
			return at
		}
	}
	return -1
}

func (x *index) nearest(run []string, s strictness, from, near int, work *budget) int {
	ids := make([]int, len(run))
	rarest := 0
	for i, text := range run {
		id, ok := x.ids[s.key(text)]
		if !ok {
			return -1
		}
		ids[i] = id
		if len(x.places[id]) < len(x.places[ids[rarest]]) {
			rarest = i
		}
	}
	places := x.places[ids[rarest]]
	low, _ := slices.BinarySearch(places, from+rarest)
	split, _ := slices.BinarySearch(places, near+rarest)
	before, after := places[low:split], places[split:]
	for len(before)+len(after) > 0 {
		var at int
		if last := len(before) - 1; len(after) == 0 || last >= 0 && near+rarest-before[last] < after[0]-near-rarest {
			at = before[last] - rarest
			before = before[:last]
		} else {
			at = after[0] - rarest
			after = after[1:]
		}
		same := 0
		for same < len(ids) && at+same < len(x.lines) && x.lines[at+same] == ids[same] {
			same++
		}
		if same == len(ids) {
			return at
		}
		if !work.spend(same + 1) {
			break
		}
	}
	return -1
}
