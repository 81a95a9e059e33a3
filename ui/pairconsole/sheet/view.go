package sheet

import (
	"cmp"
	"fmt"
	"slices"

	"pairhelm/session/pair/consent"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/state"
)

const (
	factColumn = 10
	// A file's name starts past the cursor and its box.
	nameColumn = 6
	// The terms below the files leave them at least this many rows.
	fewestFileRows = 5
)

// Move goes from file to file, and scrolls on to what lies above or below them.
func (s *Sheet) Move(rows int) {
	was := s.cursor.Index
	s.cursor.Move(rows, len(s.items))
	if s.cursor.Index != was {
		s.Reveal()
	}
	s.cursor.Top = kit.ClampTop(s.cursor.Top+rows-(s.cursor.Index-was), s.page(), len(s.lines))
}

// page is how many of the lines are in view.
func (s *Sheet) page() int { return s.layout.BodyRows - len(s.foot) }

// Reveal scrolls to the selected file.
func (s *Sheet) Reveal() {
	s.cursor.Top = kit.Reveal(s.cursor.Top, s.items[s.cursor.Index].line, s.page(), len(s.lines))
}

// Click selects the file on a line, and reports whether its box was hit.
func (s *Sheet) Click(x, line int) (onBox bool) {
	i := slices.IndexFunc(s.items, func(file item) bool { return file.line == s.cursor.Top+line })
	if i < 0 || line >= s.page() {
		return false
	}
	s.cursor.Index = i
	return x < 2+nameColumn
}

// FactLines sets each fact's name beside its text.
func FactLines(th *kit.Theme, facts consent.Facts, width int) (lines []string) {
	for _, fact := range facts.InOrder() {
		lines = append(lines, kit.Field(th, fact.Name, fact.Text, factColumn, width)...)
	}
	return lines
}

// Details are all of the terms.
func (s *Sheet) Details(th *kit.Theme, width int) []string { return FactLines(th, s.facts, width) }

// Settle lays the sheet out, if it has changed or the room for it has. The files come first
// and scroll, and the terms stay in view below them.
func (s *Sheet) Settle(th *kit.Theme, layout kit.Layout) {
	if th == s.theme && layout == s.layout {
		return
	}
	s.theme = th
	s.layout = layout
	s.lines = nil
	s.foot = nil
	s.items = nil
	width := layout.Inner()
	if s.err != nil {
		s.lines = append(kit.Styled(th.Bad, "✗ "+s.err.Error(), width), "")
	}
	terms := FactLines(th, s.facts.Main(), width)
	if s.Plan == nil {
		s.lines = append(s.lines, terms...)
	} else {
		s.listFiles(th, width)
		s.foot = fitTerms(th, terms, layout.BodyRows-min(len(s.lines), fewestFileRows, layout.BodyRows))
	}
	s.cursor.Move(0, len(s.items))
	s.cursor.Top = kit.ClampTop(s.cursor.Top, s.page(), len(s.lines))
	if s.cursor.Index > 0 {
		s.Reveal()
	}
}

func fitTerms(th *kit.Theme, terms []string, rows int) []string {
	foot := append([]string{""}, terms...)
	if len(foot) <= rows {
		return foot
	}
	if rows == 0 {
		return nil
	}
	return append(foot[:rows-1], th.Warn.Render("… d shows the rest of the terms"))
}

// fileGroup is a part of the sheet's list of files.
type fileGroup int

const (
	chosenFiles fileGroup = iota // Those that are sent, or that the user has left out.
	missedFiles
	exemptFiles
)

// fileRow is what the sheet says of a file.
type fileRow struct {
	group            fileGroup
	path, box, about string
}

// fileRows keeps files in one order whether they are in or out, so the cursor stays put.
func (s *Sheet) fileRows(th *kit.Theme) (rows []fileRow) {
	sent := map[string]int{}
	for i, file := range s.Plan.Files {
		row := fileRow{path: file.Path, box: th.Good.Render("[x]"), about: file.About()}
		if s.Next.Widen && slices.Contains(s.outside, file.Path) {
			row.box = th.Accent.Render("[+]")
			row.about = "added by widening; " + row.about
		}
		sent[file.Path] = i
		rows = append(rows, row)
	}
	for _, w := range s.Plan.Withheld {
		i, partlySent := sent[w.Path]
		switch {
		case partlySent:
			rows[i].box = th.Bad.Render("[!]")
			rows[i].about += "; " + w.Words()
		case w.LeftOut():
			rows = append(rows, fileRow{path: w.Path, box: "[ ]", about: w.Words()})
		case w.Missed():
			rows = append(rows, fileRow{group: missedFiles, path: w.Path, box: th.Bad.Render(" ✗ "), about: w.Words()})
		default:
			rows = append(rows, fileRow{group: exemptFiles, path: w.Path, box: th.Muted.Render(" ⊘ "), about: w.Words()})
		}
	}
	slices.SortStableFunc(rows, func(a, b fileRow) int { return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.path, b.path)) })
	return rows
}

func (s *Sheet) listFiles(th *kit.Theme, width int) {
	if s.Plan == nil {
		return
	}
	if why := s.Plan.Nothing(); why != nil {
		warning := fmt.Sprintf("! %s. %s.", kit.Sentence(why.Error()), s.wayOut())
		s.lines = slices.Concat(s.lines, kit.Styled(th.Warn, warning, width), []string{""})
	}
	rows := s.fileRows(th)
	column := 0
	for _, row := range rows {
		column = max(column, min(kit.Width(kit.Line(row.path)), (width-nameColumn)*3/5))
	}
	headings := [...]string{
		missedFiles: th.Bad.Render("Not covered, so the review cannot be clean"),
		exemptFiles: th.Muted.Render("Exempt, and withheld"),
	}
	group := chosenFiles
	for _, row := range rows {
		if row.group != group {
			group = row.group
			s.lines = append(s.lines, "  "+headings[group])
		}
		s.items = append(s.items, item{path: row.path, line: len(s.lines), withheld: kit.When(group != chosenFiles, row.about)})
		start := row.box + " " + kit.Fit(kit.Tail(row.path, column), column) + "  "
		for _, about := range kit.Styled(th.Muted, row.about, width-nameColumn-column-2) {
			s.lines = append(s.lines, start+about)
			start = kit.Fit("", nameColumn+column+2)
		}
	}
}

func (s *Sheet) header(th *kit.Theme) []string {
	const promise = "Nothing is sent until you press y."
	question := "Working out what would be sent…"
	about := th.Muted.Render(promise)
	switch {
	case !s.ready:
	case s.Kind == Standing:
		question = fmt.Sprintf("Let %s review this project automatically?", s.Terms.Model)
	case s.Plan != nil && s.Plan.Nothing() != nil:
		question = "There is nothing to send"
		about = ""
	case s.Plan != nil:
		question = s.question()
		about = s.size(th) + about
	case s.err != nil:
		question = "This review cannot start"
		about = th.Muted.Render("Nothing was sent.")
	}
	return []string{th.Title.Render(kit.Line(question)), about}
}

func (s *Sheet) question() string {
	files := kit.Count(len(s.Plan.Files), "file")
	switch {
	case s.Plan.NewThread:
		return "The thread is full. Go on in a new one, with the findings carried over?"
	case s.Next.Widen:
		return fmt.Sprintf("Widen the review to later work in %s?", kit.Count(len(s.outside), "file"))
	case len(s.outside) > 0:
		return fmt.Sprintf("Send %s, and leave later work in %d unreviewed?", files, len(s.outside))
	}
	return fmt.Sprintf("Send %s to %s for review?", files, s.Terms.Model)
}

func (s *Sheet) size(th *kit.Theme) string {
	size := th.Muted.Render(s.Plan.Size() + ". ")
	if missed := state.CountMissed(s.Plan.Withheld); missed > 0 {
		size += th.Bad.Render(kit.Count(missed, "file") + " not covered. ")
	}
	return size
}

// Frame is the sheet as it is drawn, less the notice and the footer.
func (s *Sheet) Frame() kit.Frame {
	pane := kit.Pane{Title: "Consent", Note: kit.Position(s.cursor.Top, s.page(), len(s.lines)), Width: s.layout.Inner(), Focused: true}
	pane.Lines = slices.Clone(kit.Window(s.lines, s.cursor.Top, s.page()))
	for i, item := range s.items {
		if at := item.line - s.cursor.Top; at >= 0 && at < len(pane.Lines) {
			pane.Lines[at] = kit.Row(s.theme, pane.Lines[at], pane.Width, i == s.cursor.Index)
		}
	}
	pane.Lines = append(pane.Lines, s.foot...)
	return kit.Frame{Layout: s.layout, Header: s.header(s.theme), Panes: []kit.Pane{pane}}
}
