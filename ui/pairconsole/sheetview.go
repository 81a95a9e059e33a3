package pairconsole

import (
	"cmp"
	"fmt"
	"slices"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

const (
	// From this width the sheet sets its terms beside the files, if they fit there.
	wideSheet  = 110
	factColumn = 10
	// A file's name starts past the cursor and its box.
	nameColumn = 6
)

// move goes from file to file, and scrolls on to what lies above or below them.
func (s *sheet) move(rows, page int) {
	was := s.cursor
	if s.scroller.move(rows, len(s.items)); s.cursor != was {
		s.reveal(page)
	}
	s.top = kit.ClampTop(s.top+rows-(s.cursor-was), page, len(s.lines))
}

func (s *sheet) reveal(page int) {
	s.top = kit.Reveal(s.top, s.items[s.cursor].line, page, len(s.lines))
}

// click selects the file on a line, and reports whether its box was hit.
func (s *sheet) click(x, line int, layout kit.Layout) (onBox bool) {
	if side, _ := s.widths(layout); s.side != nil {
		x -= side + 3
	}
	i := slices.IndexFunc(s.items, func(item sheetItem) bool { return item.line == s.top+line })
	if i < 0 || x < 0 {
		return false
	}
	s.cursor = i
	return x < 2+nameColumn
}

func (s *sheet) widths(layout kit.Layout) (side, main int) {
	return layout.Split(min(layout.Width*45/100, 72))
}

func (s *sheet) reflow(th *kit.Theme, layout kit.Layout) {
	facts := func(width int) (lines []string) {
		for _, fact := range s.facts {
			lines = append(lines, kit.Field(th, fact.Name, fact.Text, factColumn, width)...)
		}
		return lines
	}
	sideWidth, width := s.widths(layout)
	s.side, s.lines, s.items = facts(sideWidth), nil, nil
	if s.err != nil {
		s.lines = append(kit.Styled(th.Bad, "✗ "+s.err.Error(), layout.Inner()), "")
	}
	if layout.Width < wideSheet || s.plan == nil || len(s.side) > layout.BodyRows {
		s.side, width = nil, layout.Inner()
		s.lines = append(append(s.lines, facts(width)...), "")
	}
	if s.plan != nil {
		s.listFiles(th, width)
	}
	s.scroller.move(0, len(s.items))
	// At the first file the terms stay in view, even if the file does not.
	if s.top = kit.ClampTop(s.top, layout.BodyRows, len(s.lines)); s.cursor > 0 {
		s.reveal(layout.BodyRows)
	}
}

// fileRow is what the sheet says of a file.
type fileRow struct {
	path, box, about string
	withheld         bool
}

// fileRows keeps files in one order whether they are in or out, so the cursor stays put.
func fileRows(th *kit.Theme, plan *pair.Plan) []fileRow {
	var rows, withheld []fileRow
	sent := map[string]int{}
	for i, file := range plan.Files {
		rows, sent[file.Path] = append(rows, fileRow{path: file.Path, box: th.Good.Render("[x]"), about: file.About()}), i
	}
	for _, w := range plan.Withheld {
		if i, cut := sent[w.Path]; cut {
			rows[i].box, rows[i].about = th.Warn.Render("[x]"), rows[i].about+"; "+w.Reason
		} else if w.LeftOut() {
			rows = append(rows, fileRow{path: w.Path, box: "[ ]", about: w.Reason})
		} else {
			withheld = append(withheld, fileRow{w.Path, th.Warn.Render(" ⊘ "), w.Reason, true})
		}
	}
	slices.SortFunc(rows, func(a, b fileRow) int { return cmp.Compare(a.path, b.path) })
	return append(rows, withheld...)
}

func (s *sheet) listFiles(th *kit.Theme, width int) {
	if why := s.plan.Nothing(); why != nil {
		s.lines = append(append(s.lines, kit.Styled(th.Warn, fmt.Sprintf("! There is %v. s chooses another scope.", why), width)...), "")
	}
	rows, column := fileRows(th, s.plan), 0
	for _, row := range rows {
		column = max(column, min(kit.Width(kit.Line(row.path)), (width-nameColumn)*3/5))
	}
	for i, row := range rows {
		if row.withheld && (i == 0 || !rows[i-1].withheld) {
			s.lines = append(s.lines, "  "+th.Bold.Render("Withheld"))
		}
		s.items = append(s.items, sheetItem{row.path, len(s.lines), kit.When(row.withheld, row.about)})
		start := row.box + " " + kit.Fit(kit.Tail(row.path, column), column) + "  "
		for _, about := range kit.Styled(th.Muted, row.about, width-nameColumn-column-2) {
			s.lines, start = append(s.lines, start+about), kit.Fit("", nameColumn+column+2)
		}
	}
}

func (s *sheet) header(th *kit.Theme) []string {
	question, about := "Working out what would be sent…", "Nothing is sent until you press y."
	switch {
	case s.terms.Standing:
		question = fmt.Sprintf("Let %s review this project automatically?", s.terms.Model)
	case s.plan != nil && s.plan.Nothing() != nil:
		question, about = "There is nothing to send", ""
	case s.plan != nil:
		bytes := 0
		for _, request := range s.plan.Requests {
			bytes += len(request.Prompt)
		}
		question = fmt.Sprintf("Send %s to %s for review?", kit.Count(len(s.plan.Files), "file"), s.terms.Model)
		withheld := kit.When(len(s.plan.Withheld) > 0, fmt.Sprintf(", %d withheld or cut", len(s.plan.Withheld)))
		about = fmt.Sprintf("%.1f KB in %s%s. %s", float64(bytes)/1000, kit.Count(len(s.plan.Requests), "request"), withheld, about)
	case s.err != nil:
		question, about = "This review cannot start", "Nothing was sent."
	}
	return []string{th.Title.Render(kit.Line(question)), th.Muted.Render(about)}
}

func (s *sheet) frame(th *kit.Theme, layout kit.Layout) kit.Frame {
	main := kit.Pane{Title: "Consent", Note: kit.Position(s.top, layout.BodyRows, len(s.lines)), Width: layout.Inner(), Focused: true}
	var panes []kit.Pane
	if sideWidth, width := s.widths(layout); s.side != nil {
		panes, main.Title, main.Width = []kit.Pane{{Title: "Consent", Width: sideWidth, Lines: s.side}}, "Files", width
	}
	main.Lines = slices.Clone(kit.Window(s.lines, s.top, layout.BodyRows))
	for i, item := range s.items {
		if at := item.line - s.top; at >= 0 && at < len(main.Lines) {
			main.Lines[at] = kit.Row(th, main.Lines[at], main.Width, i == s.cursor)
		}
	}
	return kit.Frame{Layout: layout, Header: s.header(th), Panes: append(panes, main)}
}
