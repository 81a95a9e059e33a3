package lists

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

// Findings is the findings by file.
type Findings struct {
	cursor Cursor // Its index counts findings, and its top counts rows.
	All    []*finding.Finding
	Shown  []*finding.Finding // Those that the filter lets through, in order.
	rows   []findingRow
	first  []int // Each finding's first row.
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

// Load lays the findings out, and keeps the selected one selected.
func (l *Findings) Load(th *kit.Theme, all []*finding.Finding, filter string, width int) {
	selected := ""
	if l.cursor.Index < len(l.Shown) {
		selected = l.Shown[l.cursor.Index].ID
	}
	*l = Findings{cursor: l.cursor, All: all, Shown: filterAndSort(all, filter)}
	for i, f := range l.Shown {
		if i == 0 || f.File != l.Shown[i-1].File {
			l.rows = append(l.rows, findingRow{finding: i, part: fileHeading, text: th.Bold.Render(kit.Tail(f.File, width))})
		}
		l.first = append(l.first, len(l.rows))
		l.addRows(th, i, width-titleColumn)
	}
	l.Move(0)
	l.Select(selected)
}

// filterAndSort puts the file with the gravest finding first.
func filterAndSort(all []*finding.Finding, filter string) (shown []*finding.Finding) {
	words := strings.Fields(strings.ToLower(filter))
	gravest := map[string]int{}
	for _, f := range all {
		if matches(f, words) {
			shown = append(shown, f)
			gravest[f.File] = max(gravest[f.File], f.Severity.Rank())
		}
	}
	slices.SortStableFunc(shown, func(a, b *finding.Finding) int {
		return cmp.Or(gravest[b.File]-gravest[a.File], cmp.Compare(a.File, b.File), b.Severity.Rank()-a.Severity.Rank())
	})
	return shown
}

func (l *Findings) addRows(th *kit.Theme, i, width int) {
	f := l.Shown[i]
	var style kit.Style
	if card.Settled(f) {
		style = th.Muted
	}
	title := kit.Inline(th, style, f.Title, width)
	if len(title) > maxTitleRows {
		title = append(title[:maxTitleRows-1], kit.Fit(title[maxTitleRows-1]+"…", width))
	}
	if f.Doubt() != "" {
		title = append(title, kit.Styled(th.Muted, f.Doubt(), width)...)
	}
	if f.Earlier != nil && f.Decision == finding.Undecided {
		title = append(title, kit.Styled(th.Muted, "same code "+string(f.Earlier.Decision)+" before", width)...)
	}
	l.rows = append(l.rows, findingRow{finding: i, part: firstLine, text: title[0]})
	for _, text := range title[1:] {
		l.rows = append(l.rows, findingRow{finding: i, part: laterLine, text: text})
	}
}

// ByID gives nil for an unknown id.
func (l *Findings) ByID(id string) *finding.Finding {
	if id == "" {
		return nil
	}
	if i := slices.IndexFunc(l.All, func(f *finding.Finding) bool { return f.ID == id }); i >= 0 {
		return l.All[i]
	}
	return nil
}

// In gives the shown findings of one file.
func (l *Findings) In(path string) (findings []*finding.Finding) {
	for _, f := range l.Shown {
		if f.File == path {
			findings = append(findings, f)
		}
	}
	return findings
}

func matches(f *finding.Finding, words []string) bool {
	if len(words) == 0 {
		return true
	}
	fields := []string{f.ID, f.File, f.Title, f.Body, string(f.Severity), string(f.Decision), f.Doubt(), kit.When(f.Comment, "you comment")}
	text := strings.ToLower(strings.Join(fields, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// Selected is the finding under the cursor. The list must not be empty.
func (l *Findings) Selected() *finding.Finding { return l.Shown[l.cursor.Index] }

// Move goes by a number of findings.
func (l *Findings) Move(by int) { l.cursor.Move(by, len(l.Shown)) }

// Select puts the cursor on a finding, if that is shown.
func (l *Findings) Select(id string) {
	if i := slices.IndexFunc(l.Shown, func(f *finding.Finding) bool { return f.ID == id }); i >= 0 {
		l.cursor.Index = i
	}
}

// Click selects the finding in a row of the window.
func (l *Findings) Click(row int) {
	if l.cursor.Top+row < len(l.rows) {
		l.cursor.Index = l.rows[l.cursor.Top+row].finding
	}
}

// StepFile goes to the first finding of the next or the previous file.
func (l *Findings) StepFile(step int) {
	if len(l.Shown) == 0 {
		return
	}
	for i := l.cursor.Index + step; i >= 0 && i < len(l.Shown); i += step {
		if l.Shown[i].File != l.Shown[l.cursor.Index].File && (i == 0 || l.Shown[i-1].File != l.Shown[i].File) {
			l.cursor.Index = i
			return
		}
	}
}

// Reveal shows all of the selected finding's rows, and the one above, which may be its heading.
func (l *Findings) Reveal(page int) {
	first := l.first[l.cursor.Index]
	last := first
	for last+1 < len(l.rows) && l.rows[last+1].finding == l.cursor.Index {
		last++
	}
	for _, row := range []int{last, first - 1, first} {
		l.cursor.Top = kit.Reveal(l.cursor.Top, row, page, len(l.rows))
	}
}

// Position words where the cursor is. It is empty when all rows fit the page.
func (l *Findings) Position(page int) string {
	if len(l.rows) <= page {
		return ""
	}
	return fmt.Sprint(l.cursor.Index+1, " of ", len(l.Shown))
}

// Lines draws the rows in view. Saving tells which findings have a decision on its way to disk.
func (l *Findings) Lines(th *kit.Theme, saving func(id string) bool, width, page int) (lines []string) {
	for _, row := range kit.Window(l.rows, l.cursor.Top, page) {
		f := l.Shown[row.finding]
		text := row.text
		selected := row.finding == l.cursor.Index
		switch row.part {
		case fileHeading:
		case firstLine:
			sign := card.Mark(th, f)
			if saving(f.ID) {
				sign = card.SavingMark(th)
			}
			style, level := card.Severity(th, f)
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
