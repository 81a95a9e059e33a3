package pairconsole

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// findingList is the findings by file. The cursor counts findings, and top counts rows.
type findingList struct {
	scroller
	shown []*pair.Finding
	rows  []findingRow
	first []int // Each finding's first row.
}

type findingRow struct {
	finding int
	part    rowPart
	text    string // Safe to draw.
}

type rowPart int

const (
	fileHeading rowPart = iota
	titleLine
	titleRest
	doubtLine
)

const (
	// titleColumn is past the cursor, the decision and the severity.
	titleColumn  = 9
	maxTitleRows = 3
)

func (l *findingList) load(pairing *pair.Pairing, filter string, width int) {
	was := ""
	if l.cursor < len(l.shown) {
		was = l.shown[l.cursor].ID
	}
	l.shown, l.rows, l.first = nil, nil, nil
	if pairing == nil {
		return
	}
	words, worst := strings.Fields(strings.ToLower(filter)), map[string]int{}
	for i := range pairing.Findings {
		if f := &pairing.Findings[i]; matches(f, words) {
			l.shown, worst[f.File] = append(l.shown, f), max(worst[f.File], f.Severity.Rank())
		}
	}
	slices.SortStableFunc(l.shown, func(a, b *pair.Finding) int {
		return cmp.Or(worst[b.File]-worst[a.File], cmp.Compare(a.File, b.File), b.Severity.Rank()-a.Severity.Rank())
	})
	for i, f := range l.shown {
		if i == 0 || f.File != l.shown[i-1].File {
			l.rows = append(l.rows, findingRow{i, fileHeading, kit.Tail(f.File, width)})
		}
		l.first = append(l.first, len(l.rows))
		l.addRows(i, width-titleColumn)
	}
	l.move(0, len(l.shown))
	l.selectID(was)
}

func (l *findingList) addRows(i, width int) {
	f, part := l.shown[i], titleLine
	title := kit.Wrap(kit.Line(f.Title), width)
	if len(title) > maxTitleRows {
		title = append(title[:maxTitleRows-1], kit.Fit(title[maxTitleRows-1]+"…", width))
	}
	for _, text := range title {
		l.rows, part = append(l.rows, findingRow{i, part, text}), titleRest
	}
	if f.Doubt() != "" {
		for _, text := range kit.Wrap(f.Doubt(), width) {
			l.rows = append(l.rows, findingRow{i, doubtLine, text})
		}
	}
}

func matches(f *pair.Finding, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{f.ID, f.File, f.Title, f.Body, string(f.Severity), string(f.Decision), f.Doubt()}, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func (l *findingList) selectID(id string) {
	if i := slices.IndexFunc(l.shown, func(f *pair.Finding) bool { return f.ID == id }); i >= 0 {
		l.cursor = i
	}
}

func (l *findingList) click(row int) {
	if l.top+row < len(l.rows) {
		l.cursor = l.rows[l.top+row].finding
	}
}

// stepFile goes to the first finding of the next or the previous file.
func (l *findingList) stepFile(step int) {
	if len(l.shown) == 0 {
		return
	}
	for i := l.cursor + step; i >= 0 && i < len(l.shown); i += step {
		if l.shown[i].File != l.shown[l.cursor].File && (i == 0 || l.shown[i-1].File != l.shown[i].File) {
			l.cursor = i
			return
		}
	}
}

// reveal shows all of the selected finding's rows, and the one above, which may be its heading.
func (l *findingList) reveal(page int) {
	first := l.first[l.cursor]
	last := first
	for last+1 < len(l.rows) && l.rows[last+1].finding == l.cursor {
		last++
	}
	for _, row := range []int{last, first - 1, first} {
		l.top = kit.Reveal(l.top, row, page, len(l.rows))
	}
}

func (l *findingList) lines(th *kit.Theme, width, page int) (lines []string) {
	for _, row := range kit.Window(l.rows, l.top, page) {
		f, text, selected := l.shown[row.finding], row.text, row.finding == l.cursor
		if row.part != fileHeading && (row.part == doubtLine || f.Resolved || f.Decision == pair.Rejected) {
			text = th.Muted.Render(text)
		}
		switch row.part {
		case fileHeading:
			text = th.Bold.Render(text)
		case titleLine:
			style, level := severity(th, f)
			text = kit.Row(th, mark(th, f)+" "+style.Render(kit.Fit(level, 5))+text, width, selected)
		default:
			if text = strings.Repeat(" ", titleColumn) + text; selected {
				text = th.SelectedRow.Fill(kit.Fit(text, width))
			}
		}
		lines = append(lines, text)
	}
	return lines
}

func severity(th *kit.Theme, f *pair.Finding) (kit.Style, string) {
	level := max(f.Severity.Rank(), 0)
	style := [...]kit.Style{th.Accent, th.Warn, th.Bad}[level]
	if f.Resolved || f.Decision == pair.Rejected {
		style = th.Muted
	}
	return style, [...]string{"LOW", "MED", "HIGH"}[level]
}

func mark(th *kit.Theme, f *pair.Finding) string {
	if f.Resolved {
		return th.Good.Render("=")
	}
	return decisionMark(th, f.Decision)
}

func decisionMark(th *kit.Theme, decision pair.Decision) string {
	switch decision {
	case pair.Accepted:
		return th.Good.Render("✓")
	case pair.Rejected:
		return th.Bad.Render("✗")
	case pair.Deferred:
		return th.Pending.Render("…")
	default:
		return " "
	}
}

// card is a finding as it is set into the code.
func card(th *kit.Theme, f *pair.Finding, width int) []string {
	style, level := severity(th, f)
	inner := max(min(width, 100)-4, 1)
	body := slices.Concat(kit.Styled(th.Bold, f.Title, inner), kit.Wrap(f.Body, inner))
	add := func(style kit.Style, text string) { body = append(body, kit.Styled(style, text, inner)...) }
	if f.Recommendation != "" {
		add(th.Good, "Fix: "+f.Recommendation)
	}
	if f.Evidence == pair.Changed || f.Evidence == pair.NotFound {
		add(th.Muted, "Quoted: "+f.Quote)
	}
	if f.Decision != pair.Undecided {
		body = append(body, kit.Field(th, decisionMark(th, f.Decision), f.Label.String(), 2, inner)...)
	}
	for _, reply := range f.Replies {
		add(th.Accent, "\nYou: "+reply.Question)
		add(kit.Style{}, reply.Answer)
	}
	heading := ansi.Truncate(kit.Line(level+" · "+cmp.Or(f.Doubt(), string(f.Evidence))+" · "+f.ID), inner-1, "…")
	lines := []string{style.Render("╭─ " + heading + " " + strings.Repeat("─", inner-1-kit.Width(heading)) + "╮")}
	for _, line := range body {
		lines = append(lines, style.Render("│")+" "+kit.Fit(line, inner)+" "+style.Render("│"))
	}
	return append(lines, style.Render("╰"+strings.Repeat("─", inner+2)+"╯"))
}
