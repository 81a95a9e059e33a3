package pairconsole

import (
	"cmp"
	"slices"
	"strings"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// findingList is the findings by file. The cursor counts findings, and top counts rows.
type findingList struct {
	scroller
	all   []*pair.Finding
	shown []*pair.Finding // Those that the filter lets through, in order.
	rows  []findingRow
	first []int // Each finding's first row.
}

type findingRow struct {
	finding int
	part    rowPart
	text    string // Styled and safe to draw.
}

type rowPart int

const (
	fileHeading rowPart = iota
	firstLine
	laterLine
)

const (
	// titleColumn is past the cursor, the decision and the severity.
	titleColumn  = 9
	maxTitleRows = 3
)

func (l *findingList) load(th *kit.Theme, all []*pair.Finding, filter string, width int) {
	selected := ""
	if l.cursor < len(l.shown) {
		selected = l.shown[l.cursor].ID
	}
	*l = findingList{scroller: l.scroller, all: all, shown: filterAndSort(all, filter)}
	for i, f := range l.shown {
		if i == 0 || f.File != l.shown[i-1].File {
			l.rows = append(l.rows, findingRow{finding: i, part: fileHeading, text: th.Bold.Render(kit.Tail(f.File, width))})
		}
		l.first = append(l.first, len(l.rows))
		l.addRows(th, i, width-titleColumn)
	}
	l.move(0, len(l.shown))
	l.selectID(selected)
}

// filterAndSort puts the file with the gravest finding first.
func filterAndSort(all []*pair.Finding, filter string) (shown []*pair.Finding) {
	words := strings.Fields(strings.ToLower(filter))
	gravest := map[string]int{}
	for _, f := range all {
		if matches(f, words) {
			shown = append(shown, f)
			gravest[f.File] = max(gravest[f.File], f.Severity.Rank())
		}
	}
	slices.SortStableFunc(shown, func(a, b *pair.Finding) int {
		return cmp.Or(gravest[b.File]-gravest[a.File], cmp.Compare(a.File, b.File), b.Severity.Rank()-a.Severity.Rank())
	})
	return shown
}

func (l *findingList) addRows(th *kit.Theme, i, width int) {
	f := l.shown[i]
	var style kit.Style
	if settled(f) {
		style = th.Muted
	}
	title := kit.Inline(th, style, f.Title, width)
	if len(title) > maxTitleRows {
		title = append(title[:maxTitleRows-1], kit.Fit(title[maxTitleRows-1]+"…", width))
	}
	if f.Doubt() != "" {
		title = append(title, kit.Styled(th.Muted, f.Doubt(), width)...)
	}
	if f.Earlier != nil && f.Decision == pair.Undecided {
		title = append(title, kit.Styled(th.Muted, "same code "+string(f.Earlier.Decision)+" before", width)...)
	}
	l.rows = append(l.rows, findingRow{finding: i, part: firstLine, text: title[0]})
	for _, text := range title[1:] {
		l.rows = append(l.rows, findingRow{finding: i, part: laterLine, text: text})
	}
}

// byID gives nil for an unknown id.
func (l *findingList) byID(id string) *pair.Finding {
	if id == "" {
		return nil
	}
	if i := slices.IndexFunc(l.all, func(f *pair.Finding) bool { return f.ID == id }); i >= 0 {
		return l.all[i]
	}
	return nil
}

func (l *findingList) in(path string) (findings []*pair.Finding) {
	for _, f := range l.shown {
		if f.File == path {
			findings = append(findings, f)
		}
	}
	return findings
}

// wanted gives copies, for a command.
func (l *findingList) wanted() (findings []pair.Finding) {
	for _, f := range l.all {
		if wanted(f) {
			findings = append(findings, *f)
		}
	}
	return findings
}

func matches(f *pair.Finding, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{f.ID, f.File, f.Title, f.Body, string(f.Severity), string(f.Decision), f.Doubt(), kit.When(f.Comment, "you comment")}, " "))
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

func (l *findingList) lines(th *kit.Theme, saves *saves, width, page int) (lines []string) {
	for _, row := range kit.Window(l.rows, l.top, page) {
		f, text := l.shown[row.finding], row.text
		selected := row.finding == l.cursor
		switch row.part {
		case fileHeading:
		case firstLine:
			sign := mark(th, f)
			if saves.changing(f.ID) {
				sign = savingMark(th)
			}
			style, level := severity(th, f)
			text = kit.Row(th, sign+" "+style.Render(kit.Fit(level, 5))+text, width, selected)
		case laterLine:
			text = strings.Repeat(" ", titleColumn) + text
			if selected {
				text = th.SelectedRow.Fill(kit.Fit(text, width))
			}
		}
		lines = append(lines, text)
	}
	return lines
}
