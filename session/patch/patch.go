// Package patch applies unified diffs, git diffs and Codex's "*** Begin Patch" envelope
// without a model. It is forgiving about how a patch was pasted, strict about where it may
// write, and changes either every file or none.
package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	maxPatchBytes = 16 << 20
	maxFileBytes  = 32 << 20
	maxLines      = 2_000_000 // Of a patch or a file; short lines cost memory out of all proportion.
	// maxWork bounds the bytes read and patched plus the lines compared, whatever the input.
	maxWork = 256 << 20
)

var (
	// ErrUnsafe marks a path that is outside the project, behind a symlink or in .git.
	ErrUnsafe = errors.New("unsafe path")
	// ErrNoFit marks a patch that cannot be applied as written, but might be adapted.
	ErrNoFit = errors.New("the patch does not fit")
)

// Patch is a parsed patch. It has not yet looked at any file.
type Patch struct {
	edits []*edit
}

type action int

const (
	update action = iota
	create
	remove
	rename
	duplicate
)

// edit is what a patch does to one file.
type edit struct {
	action   action
	names    []string // What the header may mean, likeliest first. The first that exists wins.
	to       string   // The new name of a rename or duplicate.
	mode     string   // Git's new mode, if it is stated.
	hunks    []hunk
	envelope bool
	implied  bool   // It is a rename only because its two names differ.
	commit   int    // Which commit of a mailed series this belongs to.
	flaw     string // Why the text cannot be applied, though its paths are clear.
}

type hunk struct {
	number int    // From 1, within its file.
	header string // The @@ line.
	start  int    // The index of the first old line, or -1 if the header does not say.
	// heading is what follows the line numbers: the start of a line above the hunk.
	heading string
	// anchors are an envelope's headings, the outermost first.
	anchors []string
	atEnd   bool // The hunk must end where the file does.
	lines   []hunkLine
}

type hunkLine struct {
	op   byte   // ' ', '-' or '+'.
	text string // With its line ending, if it has one.
}

// without returns one side of the hunk: the old without '+', the new without '-'.
func (h hunk) without(op byte) (texts []string) {
	for _, l := range h.lines {
		if l.op != op {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// Parse reads every diff and envelope in text, of at most 16 MB, and passes over the prose
// and fences around them. A garbled hunk is not an error here: its paths can still be
// checked, and Plan reports it as ErrNoFit.
func Parse(text string) (*Patch, error) {
	if len(text) > maxPatchBytes || tooManyLines(text) {
		return nil, fmt.Errorf("the patch is over the limit of %d MB or %d lines; split it", maxPatchBytes>>20, maxLines)
	}
	p := parser{lines: unpaste(text)}
	for !p.done() {
		if err := p.next(); err != nil {
			return nil, fmt.Errorf("line %d of the patch: %w", min(p.at+1, len(p.lines)), err)
		}
	}
	if len(p.edits) == 0 {
		return nil, errors.New("no patch found; give a unified diff with --- and +++ lines, a git diff, or a *** Begin Patch envelope")
	}
	for _, e := range p.edits {
		// A diff that has lost its line breaks reads as one header with a very long name.
		if len(e.hunks) == 0 && (e.implied || e.action == update && e.mode == "") && e.flaw == "" {
			e.flaw = "it has no hunks"
		}
	}
	return &Patch{edits: p.edits}, nil
}

type parser struct {
	lines  []string // Without "\n", but with any "\r" that belongs to the content.
	at     int
	edits  []*edit
	diff   *edit // The latest diff, which takes any further hunks.
	inside bool  // Nothing has yet marked the end of that diff.
	commit int
}

func (p *parser) done() bool { return p.at >= len(p.lines) }

// peek returns the line that is ahead lines on, and "" past the end.
func (p *parser) peek(ahead int) string {
	if p.at+ahead >= len(p.lines) {
		return ""
	}
	return strings.TrimSuffix(p.lines[p.at+ahead], "\r")
}

// next reads one header, hunk, envelope or line of prose.
func (p *parser) next() error {
	line := p.peek(0)
	switch {
	case startsEnvelope(line):
		p.diff = nil
		p.inside = false
		return p.envelope()
	case p.startsDiff():
		return p.header()
	case strings.HasPrefix(line, "@@") && p.diff != nil:
		p.hunk()
		return nil
	case strings.HasPrefix(line, "@@ -"):
		return errors.New("this hunk names no file; put --- and +++ lines before it")
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
		return errors.New("the combined diff of a merge cannot be applied; diff against one parent")
	case line == "GIT binary patch", strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"):
		return errors.New("binary changes are not supported; leave them out, or use git diff --binary and git apply")
	case strings.HasPrefix(line, "From ") && strings.HasSuffix(line, " 2001"):
		p.commit++
		p.inside = false
	case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"), line == "-- ":
		p.inside = false
	case p.inside && isChange(line):
		// Skipping it as prose would apply half of what was meant.
		p.flag(p.diff, "is a change outside any hunk; a line before it lacks its leading space, + or -")
	}
	p.at++
	return nil
}

// flag notes the current line as the edit's flaw, unless it already has one.
func (p *parser) flag(e *edit, problem string) {
	if e.flaw == "" {
		e.flaw = fmt.Sprintf("line %d of the patch, %s, %s", p.at+1, excerpt(p.peek(0)), problem)
	}
}

// isChange tells an added or removed line from a bullet or a rule in prose.
func isChange(line string) bool {
	bullet := len(line) > 2 && line[:2] == "- " && line[2] != ' ' && line[2] != '\t'
	rule := len(line) > 1 && strings.Trim(line, "- \r") == ""
	return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") && !bullet && !rule
}

// unpaste splits text into lines, and undoes what was done to all of them alike: CR or CRLF
// endings and indentation. The patch's first header shows both.
func unpaste(text string) []string {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, bom), "\n"), "\n")
	for i := 0; i+1 < len(lines); i++ {
		first := strings.TrimLeft(lines[i], " \t")
		probe := parser{lines: []string{first, strings.TrimLeft(lines[i+1], " \t")}}
		if !probe.startsDiff() && !startsEnvelope(first) {
			continue
		}
		indent := strings.TrimSuffix(lines[i], first)
		if !strings.HasPrefix(lines[i+1], indent) {
			lines[i] = first
			indent = ""
		}
		for j, line := range lines {
			if strings.HasSuffix(first, "\r") {
				line = strings.TrimSuffix(line, "\r")
			}
			lines[j] = strings.TrimPrefix(line, indent)
		}
		break
	}
	return lines
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func excerpt(line string) string { return fmt.Sprintf("%.100q", content(line)) }
