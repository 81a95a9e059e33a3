package flow

import (
	"errors"
	"strings"

	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
	"pairhelm/ui/kit"
)

var errLinesChanged = errors.New("that line has changed meanwhile; the same key on another line brings your text back")

func placeOf(c view.Comment) string {
	f := finding.Finding{File: c.File, LineStart: c.Line, LineEnd: c.LastLine}
	return f.Place() + kit.When(c.OldSide, ", as it was")
}

// followed carries a comment from the text that the user saw to the file's present one, since
// an agent may have edited the file while they typed.
func followed(c view.Comment, seen, now string) (view.Comment, error) {
	if c.OldSide || c.Line == 0 || seen == now {
		return c, nil
	}
	lines := anchor.Range{First: c.Line, Last: max(c.Line, c.LastLine)}
	place := anchor.NewDiff(anchor.NewVersion(seen), anchor.NewVersion(now)).Carry(anchor.Anchor{Lines: lines, Code: lines})
	if !place.Intact {
		return c, errLinesChanged
	}
	c.Line, c.LastLine = place.Code.First, place.Code.Last
	return c, nil
}

// unindented takes the first line's indent off every line.
func unindented(code string) string {
	indent := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
	return strings.ReplaceAll(strings.TrimPrefix(code, indent), "\n"+indent, "\n")
}
