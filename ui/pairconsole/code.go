package pairconsole

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair"
	"pairhelm/session/worktree"
	"pairhelm/ui/kit"
)

// Only this much of a line is drawn, however far one pans.
const maxLineBytes = 1000

// document is a file's lines with its diff laid in.
type document struct {
	lines []worktree.Line
	reach []int // For each line, the latest line number of the new file so far.
}

type documentKey struct {
	path  string
	whole bool
}

// newDocument gives the hunks, or with a source the whole file.
func newDocument(hunks []worktree.Line, source string) *document {
	if len(hunks) > 1 && max(hunks[1].Old, hunks[1].New) == 1 {
		// Nothing is hidden above the first line.
		hunks = hunks[1:]
	}
	d := &document{lines: hunks}
	if source != "" {
		d.lines = nil
		rest, next := strings.Split(strings.TrimSuffix(source, "\n"), "\n"), 1
		copyUpTo := func(line int) {
			for ; next < line && next <= len(rest); next++ {
				d.lines = append(d.lines, worktree.Line{Mark: ' ', New: next, Text: strings.TrimSuffix(rest[next-1], "\r")})
			}
		}
		for _, line := range hunks {
			if copyUpTo(line.New); line.Mark != '@' {
				d.lines, next = append(d.lines, line), max(next, line.New+1)
			}
		}
		copyUpTo(len(rest) + 1)
	}
	reach := 0
	for _, line := range d.lines {
		reach = max(reach, line.New)
		d.reach = append(d.reach, reach)
	}
	return d
}

// upTo counts the lines up to a line of the new file, or up to the gap that hides it.
func (d *document) upTo(line int) int {
	i, found := slices.BinarySearch(d.reach, line)
	if found {
		i++
	}
	return i
}

// inset is a card between a document's lines.
type inset struct {
	after, row int // How many of the document's lines, and how many rows, come before it.
	lines      []string
}

// codePane draws only the rows in view, so a long file costs no more than a short one.
type codePane struct {
	documents map[documentKey]*document
	stale     bool // The cards must be made again.
	toCardEnd bool // An answer has come, which may lie below the view.
	showing   string
	width     int

	path        string
	doc         *document
	insets      []inset
	rows        int
	first, last int // The lines of the selected finding.
	top, left   int
}

func (p *codePane) document(work pair.Work, key documentKey) *document {
	if p.documents == nil {
		p.documents = map[documentKey]*document{}
	}
	if p.documents[key] == nil {
		var (
			hunks  []worktree.Line
			source string
		)
		if i := slices.IndexFunc(work.Changes, func(c worktree.Change) bool { return c.Path == key.path }); i >= 0 {
			hunks = work.Changes[i].Lines()
		}
		if key.whole {
			source = work.Sources[key.path]
		}
		p.documents[key] = newDocument(hunks, source)
	}
	return p.documents[key]
}

// show sets the file and the findings in it. It reports whether the subject is a new one.
func (p *codePane) show(th *kit.Theme, work pair.Work, key documentKey, subject string, findings func() []*pair.Finding, width int) (isNew bool) {
	if isNew = subject != p.showing; !isNew && !p.stale && width == p.width {
		return false
	}
	p.path, p.doc, p.insets, p.showing, p.stale = key.path, p.document(work, key), nil, subject, false
	p.width = width
	for _, f := range findings() {
		p.insets = append(p.insets, inset{after: p.doc.upTo(f.LineEnd), lines: card(th, f, width)})
	}
	slices.SortStableFunc(p.insets, func(a, b inset) int { return a.after - b.after })
	extra := 0
	for i := range p.insets {
		p.insets[i].row = p.insets[i].after + extra
		extra += len(p.insets[i].lines)
	}
	if p.rows = len(p.doc.lines) + extra; isNew {
		p.top, p.left = 0, 0
	}
	return isNew
}

// centre shows the first card, with as much of the code above it as fits.
func (p *codePane) centre(page int) {
	at := p.insets[0]
	p.top = at.row - max((page-len(at.lines))*2/3, min(2, page-1))
}

func (p *codePane) showCardEnd(page int) {
	at := p.insets[0]
	p.top, p.toCardEnd = max(p.top, at.row+len(at.lines)-page), false
}

func (p *codePane) cardInView(page int) bool {
	at := p.insets[0]
	return at.row < p.top+page && at.row+len(at.lines) > p.top
}

// at gives a row's card line, or else its index in the document.
func (p *codePane) at(row int) (cardLine string, index int) {
	i := sort.Search(len(p.insets), func(i int) bool { return p.insets[i].row > row }) - 1
	if i < 0 {
		return "", row
	}
	before := p.insets[i]
	if row -= before.row; row < len(before.lines) {
		return before.lines[row], before.after
	}
	return "", before.after + row - len(before.lines)
}

// lineInView is the first added line from the top of the view, for the editor.
func (p *codePane) lineInView() int {
	if p.doc == nil || len(p.doc.lines) == 0 {
		return 1
	}
	_, index := p.at(p.top)
	index = min(index, len(p.doc.lines)-1)
	for _, line := range p.doc.lines[index:min(index+20, len(p.doc.lines))] {
		if line.Mark == '+' {
			return line.New
		}
	}
	return p.doc.reach[index]
}

func (p *codePane) lines(th *kit.Theme, width, page int) (lines []string) {
	if p.rows == 0 {
		return kit.Styled(th.Muted, "No lines to show: the file is binary, empty, or only renamed.", width)
	}
	digits, syntax := 3, syntaxOf(p.path)
	if n := len(p.doc.reach); n > 0 {
		digits = max(len(fmt.Sprint(p.doc.reach[n-1])), digits)
	}
	for row := p.top; row < min(p.top+page, p.rows); row++ {
		text, index := p.at(row)
		if text == "" {
			text = p.codeLine(th, p.doc.lines[index], syntax, digits, width)
		}
		lines = append(lines, text)
	}
	return lines
}

func (p *codePane) codeLine(th *kit.Theme, line worktree.Line, syntax syntax, digits, width int) string {
	text := kit.Line(line.Text[:min(len(line.Text), maxLineBytes, p.left*4+width*4)])
	if line.Mark == '@' {
		return th.Border.Render(strings.Repeat(" ", digits-1)+"⋯ ") + th.Muted.Render(text)
	}
	number := th.Muted.Render(fmt.Sprintf("%*d ", digits, line.New))
	if line.New >= p.first && line.New <= p.last {
		number = th.Title.Render(fmt.Sprintf("%*d▌", digits, line.New))
	}
	if line.Mark == '-' {
		return th.RemovedLine.Fill(kit.Fit(th.Bad.Render(strings.Repeat(" ", digits)+" - "+ansi.TruncateLeft(text, p.left, "")), width))
	}
	if text = syntax.highlight(th, text); p.left > 0 {
		text = ansi.TruncateLeft(text, p.left, "")
	}
	if line.Mark == '+' {
		return th.AddedLine.Fill(kit.Fit(number+th.Good.Render("+ ")+text, width))
	}
	return number + "  " + text
}
