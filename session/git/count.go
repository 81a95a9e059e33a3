package git

import (
	"bufio"
	"hash/fnv"
	"io"
	"slices"
)

// A hashedLine has a line's hash in its upper bits, and its number in the rest.
type hashedLine uint64

// A file of MaxFileBytes has no more lines than fit in this many bits.
const numberBits = 24

func (l hashedLine) hash() uint64 { return uint64(l) >> numberBits }
func (l hashedLine) number() int  { return int(l % (1 << numberBits)) }

// hashLines gives the lines of a text, sorted by their hashes.
func hashLines(text io.Reader) []hashedLine {
	var lines []hashedLine
	in := bufio.NewReader(text)
	sum := fnv.New64a()
	for {
		if _, err := in.Peek(1); err != nil {
			slices.Sort(lines)
			return lines
		}
		sum.Reset()
		eachPiece(in, func(piece []byte) { _, _ = sum.Write(piece) })
		lines = append(lines, hashedLine(sum.Sum64()<<numberBits)+hashedLine(len(lines)))
	}
}

// commonLines counts the lines that a diff would leave alone. A line that each side has
// once must keep its order, and one that is repeated is taken to.
func commonLines(before, after []hashedLine) int {
	repeated := 0
	movedTo := make([]int32, len(before)) // From 1, for each line that both sides have once.
	for len(before) > 0 && len(after) > 0 {
		hash := min(before[0].hash(), after[0].hash())
		was, is := leading(before, hash), leading(after, hash)
		if was == 1 && is == 1 {
			movedTo[before[0].number()] = int32(after[0].number() + 1)
		} else {
			repeated += min(was, is)
		}
		before, after = before[was:], after[is:]
	}
	return repeated + longestRise(movedTo)
}

func leading(lines []hashedLine, hash uint64) int {
	n := 0
	for n < len(lines) && lines[n].hash() == hash {
		n++
	}
	return n
}

// longestRise is the length of the longest rising subsequence, less the zeros.
func longestRise(numbers []int32) int {
	var lowestEnds []int32 // Of the rises of each length.
	for _, number := range numbers {
		if number == 0 {
			continue
		}
		i, _ := slices.BinarySearch(lowestEnds, number)
		if i == len(lowestEnds) {
			lowestEnds = append(lowestEnds, number)
		}
		lowestEnds[i] = number
	}
	return len(lowestEnds)
}
