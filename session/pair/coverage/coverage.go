// Package coverage holds the one rule for the verdict: each changed line in scope is
// reviewed, exempt or missed, and only a review that missed none can be clean.
package coverage

import (
	"fmt"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/withhold"
)

const maxNamedFiles = 10

// Coverage counts the lines that a pairing's whole change adds or removes.
type Coverage struct {
	Changed  int `json:"changed_lines"`
	Reviewed int `json:"reviewed_lines"` // They were in a request that got a valid answer.
	Exempt   int `json:"exempt_lines"`
}

// Missed is the number of lines that are neither reviewed nor exempt.
func (c Coverage) Missed() int { return c.Changed - c.Reviewed - c.Exempt }

func (c Coverage) String() string {
	text := fmt.Sprintf("%d of %d lines reviewed", c.Reviewed, c.Changed)
	if c.Exempt > 0 {
		text += fmt.Sprintf(", %d exempt", c.Exempt)
	}
	return text
}

// File is one changed file in a round.
type File struct {
	Lines  int // Changed since the pairing's origin.
	Reason withhold.Reason
	// TooLong is the number of lines that no request can hold, when Reason is LongLines.
	TooLong int
	// Exempt is the number of lines that are exempt although the file is not, as a notebook's outputs are.
	Exempt int
	// Parts are what this round sends of it. Earlier rounds have reviewed the rest.
	Parts []Part
}

// Part is a piece of a file in one request.
type Part struct {
	Request int // From 0.
	Lines   int // The changed lines in it.
}

// Count gives the coverage once a round's first requests have been answered.
func Count(files []File, answered int) Coverage {
	var c Coverage
	for _, file := range files {
		lines := file.Lines
		if file.Reason.Missed() {
			// A file that cannot be read has lines that nobody has counted.
			lines = max(lines, 1)
		}
		c.Changed += lines
		switch {
		case file.Reason == withhold.None || file.Reason == withhold.LongLines:
			c.Exempt += file.Exempt
			c.Reviewed += max(lines-file.Exempt-file.unanswered(answered), 0)
		case !file.Reason.Missed():
			c.Exempt += lines
		}
	}
	return c
}

func (f File) unanswered(answered int) int {
	lines := f.TooLong
	for _, part := range f.Parts {
		if part.Request >= answered {
			lines += part.Lines
		}
	}
	return lines
}

// Check says why a round that ended well cannot be clean. It is nil if no line was missed.
func (c Coverage) Check(withheld []withhold.Withheld) error {
	if err := Incomplete(withheld); err != nil {
		return err
	}
	if c.Missed() > 0 {
		return codex.Errorf(codex.KindIncomplete, "%d changed lines were in no request that was answered; start a new review", c.Missed())
	}
	return nil
}

// Incomplete names the missed files among the withheld, and the cure. It is nil if there
// are none.
func Incomplete(withheld []withhold.Withheld) error {
	_, missed := withhold.Split(withheld)
	if len(missed) == 0 {
		return nil
	}
	var names, cures []string
	for i, w := range missed {
		if i < maxNamedFiles {
			names = append(names, w.String())
		}
		if cure := w.Reason.Cure(); !slices.Contains(cures, cure) {
			cures = append(cures, cure)
		}
	}
	if len(missed) > maxNamedFiles {
		names = append(names, fmt.Sprintf("and %d more", len(missed)-maxNamedFiles))
	}
	if slices.ContainsFunc(missed, func(w withhold.Withheld) bool { return w.Reason != withhold.NewlyIgnored }) {
		cures = append(cures, "exempt it in .codex-pair/ignore")
	}
	return codex.Errorf(codex.KindIncomplete, "changed lines were missed in %s; %s", strings.Join(names, ", "), strings.Join(cures, ", or "))
}
