package pairconsole

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/codepane"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/pairconsole/lists"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

const (
	// Narrower than this, the console shows one pane at a time.
	twoPaneWidth = 78
	// Narrower than this, the code takes the whole width while it has the focus.
	zoomWidth = 100
)

const (
	panColumns = 8
	// Home and End move by more rows than anything has.
	allRows = 1 << 30
)

type tab int

const (
	findingsTab tab = iota
	changesTab
	activityTab
	reportTab
	historyTab
	tabCount
)

func (t tab) String() string {
	return [...]string{"Findings", "Changes", "Activity", "Report", "History"}[t]
}

type focus int

const (
	onList focus = iota
	onCode
	onFilter
)

// body is the tabs, and where the user is in them.
type body struct {
	env     *flow.Env
	theme   *kit.Theme
	layout  kit.Layout
	preview *codepane.Preview

	tab         tab
	focus       focus
	filter      kit.Input
	findings    lists.Findings
	fileList    lists.Files
	historyList lists.History
	code        *codepane.Pane
	page        page
	colouring   bool
}

func newBody(env *flow.Env) *body {
	return &body{env: env, filter: kit.NewInput("", ""), code: codepane.New()}
}

func (b *body) follow(last state.Project) {
	now := b.env.State
	if b.tab == changesTab || b.fileList.Index > 0 {
		b.fileList.Follow(last.Files, now.Files)
	}
	b.historyList.Follow(last.History, now.History)
	if now.Changes.Version != last.Changes.Version {
		b.code.Forget(now.Changes)
		b.redraw()
	}
}

func (b *body) onHistory() bool { return b.tab == historyTab && len(b.env.State.History) > 0 }

func (b *body) typing() bool { return b.focus == onFilter }

func (b *body) inputBar() string {
	return b.filter.FilterBar(b.theme, kit.Hints("enter", "keep", "esc", "clear"), b.layout.Inner())
}

func (b *body) selectFinding(id string) { b.findings.Select(id) }

func (b *body) revealAnswer(id string) { b.code.RevealAnswer(id) }

func (b *body) showFinding(id string) {
	// What is being typed into the filter must not reach the preview's y.
	if !b.typing() {
		b.setTab(findingsTab)
	}
	b.findings.Select(id)
}

func (b *body) showFirstFinding() {
	b.setTab(findingsTab)
	b.findings.Move(-allRows)
}

// leaveComment goes to the first finding if the cursor is on a comment, as it is while there are no findings.
func (b *body) leaveComment() {
	if b.onComment() && b.focus == onList {
		b.findings.Move(-allRows)
	}
}

// selected is the finding that keys act on: the list's, or on the Changes tab the one
// under the cursor.
func (b *body) selected() *finding.Finding {
	switch {
	case !b.hasList():
		return nil
	case b.tab == findingsTab:
		return b.findings.Selected()
	case b.focus == onCode:
		return b.findings.ByID(b.code.CardAtCursor())
	}
	return nil
}

func (b *body) onComment() bool {
	f := b.selected()
	return f != nil && f.Comment
}

func (b *body) wide() bool { return b.layout.Width >= twoPaneWidth }

func (b *body) sideBySide() bool {
	return b.wide() && (!b.readingCode() || b.layout.Width >= zoomWidth)
}

// readingCode reports whether the keys go to the code, or to a fix in its place.
func (b *body) readingCode() bool { return b.focus == onCode || b.preview != nil }

func (b *body) paneWidths() (list, code int) {
	list, code = b.layout.Split(min(max(b.layout.Width*35/100, 26), 52))
	if !b.wide() {
		list = b.layout.Inner()
	}
	if !b.sideBySide() {
		code = b.layout.Inner()
	}
	return list, code
}

func (b *body) previewWidth() int {
	if !b.hasList() {
		return b.layout.Inner()
	}
	_, width := b.paneWidths()
	return width
}

// hasList reports whether the tab is a list beside the code, and not a page of text.
func (b *body) hasList() bool {
	return b.tab == findingsTab && len(b.findings.Shown) > 0 || b.tab == changesTab && len(b.env.State.Files) > 0
}

// redraw follows a change to what is shown, or to the room for it.
func (b *body) redraw() {
	if b.theme == nil {
		return
	}
	width, _ := b.paneWidths()
	b.findings.Load(b.theme, b.env.State.Findings(), b.filter.Value(), width)
	b.code.Redraw()
	b.page.fresh = false
}

// settle works out what View needs, so that drawing changes nothing.
func (b *body) settle(th *kit.Theme, layout kit.Layout, pages pages, preview *codepane.Preview) tea.Cmd {
	restyled := th != b.theme || layout.Width != b.layout.Width
	b.theme = th
	b.layout = layout
	b.preview = preview
	if restyled {
		b.redraw()
	}
	rows := b.layout.BodyRows
	_, width := b.paneWidths()
	if b.preview != nil {
		b.preview.Settle(b.theme, b.previewWidth(), rows)
	}
	switch {
	case b.onHistory():
		b.focus = onList
		b.historyList.KeepInView(rows, len(b.env.State.History))
	case !b.hasList():
		b.settlePage(rows, pages)
	case b.tab == findingsTab:
		b.findings.Reveal(rows)
		b.code.ShowFinding(b.theme, b.env.State.Changes, b.selected(), card.Room{Width: width, Height: rows, Folded: b.focus != onCode})
	default:
		b.fileList.KeepInView(rows, len(b.env.State.Files))
		file := b.env.State.Files[b.fileList.Index]
		b.code.ShowFile(b.theme, b.env.State.Changes, file, b.findings.In(file.Path), card.Room{Width: width, Height: rows})
	}
	return b.colour()
}

func (b *body) settlePage(rows int, pages pages) {
	if b.focus == onCode {
		b.focus = onList
	}
	// The other pages are short, and depend on more than the pairing.
	long := b.tab == activityTab || b.tab == reportTab
	if !b.page.fresh || !long {
		b.page.lines = pages.lines()
		b.page.fresh = true
	}
	isLog := b.tab == activityTab || b.tab == findingsTab && b.env.Jobs.ReviewerAtWork()
	if isLog && !b.page.scrolled {
		b.page.top = len(b.page.lines)
	}
	b.page.top = kit.ClampTop(b.page.top, rows, len(b.page.lines))
}

func (b *body) panes() []kit.Pane {
	listWidth, codeWidth := b.paneWidths()
	switch {
	case b.preview != nil && b.sideBySide() && b.hasList():
		return []kit.Pane{b.listPane(listWidth), b.preview.Draw(b.theme, codeWidth)}
	case b.preview != nil:
		return []kit.Pane{b.preview.Draw(b.theme, b.layout.Inner())}
	case b.onHistory():
		return []kit.Pane{b.historyList.Pane(b.theme, b.env.State, b.layout.Inner(), b.layout.BodyRows)}
	case !b.hasList():
		return []kit.Pane{b.pagePane()}
	case b.sideBySide():
		return []kit.Pane{b.listPane(listWidth), b.codePane(codeWidth)}
	case b.focus == onCode:
		return []kit.Pane{b.codePane(codeWidth)}
	}
	return []kit.Pane{b.listPane(listWidth)}
}

func (b *body) pagePane() kit.Pane {
	title := b.tab.String()
	rows := b.layout.BodyRows
	if b.tab == findingsTab && b.env.Jobs.ReviewerAtWork() {
		title = "Codex is reviewing"
	}
	return kit.Pane{
		Title:   title,
		Note:    kit.Position(b.page.top, rows, len(b.page.lines)),
		Width:   b.layout.Inner(),
		Lines:   kit.Window(b.page.lines, b.page.top, rows),
		Focused: true,
	}
}

func (b *body) listPane(width int) kit.Pane {
	rows := b.layout.BodyRows
	pane := kit.Pane{Title: b.tab.String(), Width: width, Focused: !b.readingCode()}
	if b.tab == changesTab {
		pane.Note = kit.Position(b.fileList.Top, rows, len(b.env.State.Files))
		pane.Lines = b.fileList.Lines(b.theme, b.env.State.Files, &b.findings, width, rows)
		return pane
	}
	pane.Lines = b.withSummary(b.findings.Lines(b.theme, b.env.Saves.Changing, width, rows), width)
	pane.Note = b.findings.Position(rows)
	if b.filter.Value() != "" {
		pane.Title += fmt.Sprintf(" /%s (%d/%d)", b.filter.Value(), len(b.findings.Shown), len(b.findings.All))
	}
	return pane
}

func (b *body) codePane(width int) kit.Pane {
	focused := b.focus == onCode
	return kit.Pane{
		Title:   kit.Tail(b.code.Path(), width-2),
		Note:    b.code.Position(),
		Width:   width,
		Lines:   b.code.View(b.theme, width, focused),
		Focused: focused,
	}
}

// withSummary puts the reviewer's summary at the foot of the list, if there is room for it.
func (b *body) withSummary(lines []string, width int) []string {
	p := b.env.State.Pairing
	room := b.layout.BodyRows - len(lines) - 1
	if p == nil || p.Summary == "" || p.Status != journal.Completed || len(p.Summary) > room*width {
		return lines
	}
	foot := []string{b.theme.Bold.Render("Summary")}
	for _, line := range kit.Markdown(b.theme, p.Summary, width, nil) {
		foot = append(foot, b.theme.Muted.Fill(line))
	}
	if len(foot) >= room {
		return lines
	}
	return slices.Concat(lines, make([]string, room-len(foot)), foot)
}

func (b *body) startFilter() {
	b.setTab(findingsTab)
	b.focus = onFilter
}

func (b *body) typeKey(key tea.KeyMsg) {
	switch kit.KeyName(key) {
	case "enter":
		b.focus = onList
	case "esc":
		b.focus = onList
		b.filter = kit.NewInput("", "")
	case "up", "down", "pgup", "pgdown":
		rows, _ := kit.Motion(key, b.layout.BodyRows, 0)
		b.move(onList, rows)
	default:
		b.filter.Update(key)
	}
	b.redraw()
}

func (b *body) move(pane focus, rows int) {
	switch {
	case b.onHistory():
		b.historyList.Move(rows, len(b.env.State.History))
	case !b.hasList():
		b.page.move(rows, b.layout.BodyRows)
	case pane == onCode:
		b.code.Move(rows)
	case b.tab == changesTab:
		b.fileList.Move(rows, len(b.env.State.Files))
	default:
		b.findings.Move(rows)
	}
}

func (b *body) setTab(to tab) {
	b.tab = (to + tabCount) % tabCount
	b.focus = onList
	b.page = page{}
	b.redraw()
}

func (b *body) switchPane() {
	if b.focus == onCode {
		b.focus = onList
	} else {
		b.focus = onCode
	}
}

func (b *body) stepFile(step int) {
	if b.tab == changesTab {
		b.fileList.Move(step, len(b.env.State.Files))
	} else if b.tab == findingsTab {
		b.findings.StepFile(step)
	}
}

func (b *body) panRight() {
	if b.focus == onCode {
		b.code.Pan(panColumns)
	}
	b.focus = onCode
}

func (b *body) panLeft() {
	if b.focus == onCode && !b.code.Pan(-panColumns) {
		b.focus = onList
	}
}

func (b *body) point(mouse tea.MouseMsg) {
	listWidth, _ := b.paneWidths()
	pane := onList
	if b.hasList() && (b.sideBySide() && kit.InSecondPane(mouse.X, listWidth) || !b.sideBySide() && b.focus == onCode) {
		pane = onCode
	}
	rows := kit.Wheel(mouse)
	row, inBody := b.layout.BodyRow(mouse.Y)
	switch {
	case rows != 0 && pane == onCode:
		b.code.Scroll(rows)
	case rows != 0:
		b.move(onList, rows)
	case !kit.Clicked(mouse) || !inBody:
	case b.onHistory():
		b.historyList.Click(row, len(b.env.State.History))
	case b.hasList():
		b.clickRow(pane, row)
	}
}

func (b *body) clickRow(pane focus, row int) {
	b.focus = pane
	switch {
	case pane == onCode:
		b.code.Point(row)
	case b.tab == changesTab:
		b.fileList.Click(row, len(b.env.State.Files))
	default:
		b.findings.Click(row)
	}
}

// colour finds the colours that the code in view still lacks, one part of a file at a time.
func (b *body) colour() tea.Cmd {
	inView := &b.code.Pane
	if b.preview != nil {
		inView = &b.preview.Pane
	}
	part, found := inView.Uncoloured()
	if !found || b.colouring {
		return nil
	}
	b.colouring = true
	return tasks.Do(b.env.Work, func(context.Context) tasks.Then {
		keep := part.Lex()
		return kit.Just(func() {
			keep()
			b.colouring = false
		})
	})
}
