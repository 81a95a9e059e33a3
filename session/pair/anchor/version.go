package anchor

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"strings"
	"unicode"
)

// Version is a file reduced to what tells its lines apart. It holds no text, so it can be
// kept for good, whatever the file held.
type Version struct {
	ID    string
	lines []line
	data  []byte // The lines as they are stored.
}

type line struct {
	text     uint64 // A hash that ignores white space, so that a line outlives formatting.
	indent   uint8
	wordless bool // It is blank, or only closes a block.
	heading  int  // The index of the line that opens its block, or -1.
}

// lineBytes is the size of an encoded line.
const lineBytes = 10

// NewVersion reduces a file's text.
func NewVersion(text string) *Version {
	var data []byte
	for raw := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(strings.Join(strings.Fields(raw), " ")))
		data = binary.BigEndian.AppendUint64(data, hash.Sum64())
		data = append(data, indentOf(raw), wordlessFlag(raw))
	}
	return decode(data)
}

const blankIndent = 255

func indentOf(raw string) uint8 {
	code := strings.TrimLeftFunc(raw, unicode.IsSpace)
	if code == "" {
		return blankIndent
	}
	space := raw[:len(raw)-len(code)]
	return uint8(min(len(space)+3*strings.Count(space, "\t"), blankIndent-1))
}

func wordlessFlag(raw string) byte {
	if strings.ContainsFunc(raw, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return 0
	}
	return 1
}

func decode(data []byte) *Version {
	v := &Version{ID: fmt.Sprintf("%.12x", sha256.Sum256(data)), data: data}
	for ; len(data) >= lineBytes; data = data[lineBytes:] {
		l := line{text: binary.BigEndian.Uint64(data), indent: data[8], wordless: data[9] == 1}
		l.heading = v.headingOf(l)
		v.lines = append(v.lines, l)
	}
	return v
}

// headingOf finds the heading of the line that comes next. That of a closing bracket is the
// line that opened its block, which is as far indented.
func (v *Version) headingOf(next line) int {
	i := len(v.lines) - 1
	for i >= 0 {
		earlier := v.lines[i]
		closes := next.wordless && earlier.indent == next.indent
		if !earlier.wordless && (earlier.indent < next.indent || closes) {
			break
		}
		if earlier.wordless {
			i--
		} else {
			i = earlier.heading
		}
	}
	return i
}

// Lines counts the file's lines.
func (v *Version) Lines() int { return len(v.lines) }

// Within stands for all the headings that enclose a line. It is 0 at the top level.
func (v *Version) Within(number int) uint64 {
	if number < 1 || number > len(v.lines) {
		return 0
	}
	var chain uint64
	for i := v.lines[number-1].heading; i >= 0; i = v.lines[i].heading {
		chain = chain*31 + v.lines[i].text
	}
	return chain
}

// textAt is the hash of a line, or 0 outside the file.
func (v *Version) textAt(i int) uint64 {
	if i < 0 || i >= len(v.lines) {
		return 0
	}
	return v.lines[i].text
}

// counts says how often each line occurs.
func (v *Version) counts() map[uint64]int {
	counts := map[uint64]int{}
	for _, l := range v.lines {
		counts[l.text]++
	}
	return counts
}

// Likeness is the share of lines with words that two versions have in common. As in git, a
// half makes a rename.
func (v *Version) Likeness(other *Version) float64 {
	return float64(v.shared(other)) / float64(max(v.linesWithWords(), other.linesWithWords(), 1))
}

// GrewInto reports whether another version has nearly all of this one's lines, however many
// more it has. A line or two, such as a package clause, say nothing.
func (v *Version) GrewInto(other *Version) bool {
	shared := v.shared(other)
	return shared > 2 && 10*shared >= 9*v.linesWithWords()
}

func (v *Version) shared(other *Version) int {
	unmatched := v.counts()
	shared := 0
	for _, l := range other.lines {
		if !l.wordless && unmatched[l.text] > 0 {
			unmatched[l.text]--
			shared++
		}
	}
	return shared
}

func (v *Version) linesWithWords() int {
	count := 0
	for _, l := range v.lines {
		if !l.wordless {
			count++
		}
	}
	return count
}

// Block stands for the text and the nesting of the outermost block that holds a line, such as
// its function. It is 0 for a line that stands alone.
func (v *Version) Block(number int) uint64 {
	if number < 1 || number > len(v.lines) {
		return 0
	}
	top := v.outermost(number - 1)
	var sum uint64
	for i := top + 1; i < len(v.lines) && v.outermost(i) == top; i++ {
		if l := v.lines[i]; l.indent != blankIndent {
			sum = (sum*31+l.text)*31 + v.textAt(l.heading)
		}
	}
	return sum
}

// Blocks gives each Block of the file.
func (v *Version) Blocks() (blocks []uint64) {
	for i, l := range v.lines {
		if l.heading >= 0 {
			continue
		}
		if block := v.Block(i + 1); block != 0 {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func (v *Version) outermost(i int) int {
	for v.lines[i].heading >= 0 {
		i = v.lines[i].heading
	}
	return i
}
