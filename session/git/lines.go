package git

import (
	"fmt"
	"strconv"
	"strings"
)

// Line is one line of a patch's hunks.
type Line struct {
	Mark      byte // '+', '-', ' ', or '@' for the start of a hunk.
	Old, New  int  // Line numbers, or 0 on the side that lacks the line.
	Text      string
	CR        bool // The line ends in CRLF, which Text leaves out.
	NoNewline bool // The line ends its file, with no newline.
}

// Lines takes the patch apart.
func (c Change) Lines() []Line {
	var (
		lines         []Line
		before, after int
	)
	for text := range strings.Lines(c.Patch) {
		text, cr := strings.CutSuffix(strings.TrimSuffix(text, "\n"), "\r")
		switch {
		case strings.HasPrefix(text, "@@ -"):
			oldRange, rest, _ := strings.Cut(text[4:], " +")
			newRange, heading, _ := strings.Cut(rest, " @@")
			before, after = rangeStart(oldRange), rangeStart(newRange)
			lines = append(lines, Line{Mark: '@', Text: strings.TrimSpace(heading)})
		case lines == nil || text == "":
		case text[0] == '\\':
			lines[len(lines)-1].NoNewline = true
		case text[0] == '+':
			lines = append(lines, Line{Mark: '+', New: after, Text: text[1:], CR: cr})
			after++
		case text[0] == '-':
			lines = append(lines, Line{Mark: '-', Old: before, Text: text[1:], CR: cr})
			before++
		case text[0] == ' ':
			lines = append(lines, Line{Mark: ' ', Old: before, New: after, Text: text[1:], CR: cr})
			before++
			after++
		}
	}
	return lines
}

func rangeStart(text string) int {
	text, _, _ = strings.Cut(text, ",")
	start, _ := strconv.Atoi(text)
	return start
}

// QuotePath writes a path as git does in a patch's header, where it must stay on one line.
func QuotePath(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		switch {
		case b == '"' || b == '\\':
			quoted.WriteString(`\` + string(b))
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	if quoted.Len() == len(path) {
		return path
	}
	return `"` + quoted.String() + `"`
}
