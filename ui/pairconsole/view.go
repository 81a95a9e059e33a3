package pairconsole

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/journal"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

const (
	// Narrower than this, the console shows one pane at a time.
	twoPaneWidth = 78
	// Narrower than this, the code takes the whole width while it has the focus.
	zoomWidth = 100
)

func (c *Console) wide() bool { return c.layout.Width >= twoPaneWidth }

func (c *Console) sideBySide() bool {
	return c.wide() && (!c.readingCode() || c.layout.Width >= zoomWidth)
}

// readingCode reports whether the keys go to the code, or to a fix in its place.
func (c *Console) readingCode() bool { return c.focus == onCode || c.preview != nil }

func (c *Console) paneWidths() (list, code int) {
	list, code = c.layout.Split(min(max(c.layout.Width*35/100, 26), 52))
	if !c.wide() {
		list = c.layout.Inner()
	}
	if !c.sideBySide() {
		code = c.layout.Inner()
	}
	return list, code
}

func (c *Console) previewWidth() int {
	if !c.hasList() {
		return c.layout.Inner()
	}
	_, width := c.paneWidths()
	return width
}

// hasList reports whether the tab is a list beside the code, and not a page of text.
func (c *Console) hasList() bool {
	return c.tab == findingsTab && len(c.findings.Shown) > 0 || c.tab == changesTab && len(c.state.Files) > 0
}

// redraw follows a change to what is shown, or to the room for it.
func (c *Console) redraw() {
	if c.theme == nil {
		return
	}
	width, _ := c.paneWidths()
	c.findings.Load(c.theme, c.state.Findings(), c.filter.Value(), width)
	c.code.Redraw()
	c.page.fresh = false
	if c.sheet != nil {
		c.sheet.Reflow(c.theme, c.layout)
	}
}

// settle works out what View needs, so that drawing changes nothing.
func (c *Console) settle() {
	if c.theme == nil {
		return
	}
	c.layout = c.layout.With(c.standingNotice())
	rows := c.layout.BodyRows
	_, width := c.paneWidths()
	if c.preview != nil {
		c.preview.Settle(c.theme, c.previewWidth(), rows)
	}
	switch {
	case c.onHistory():
		c.focus = onList
		c.historyList.KeepInView(rows, len(c.state.History))
	case !c.hasList():
		c.settlePage(rows)
	case c.tab == findingsTab:
		c.findings.Reveal(rows)
		c.code.ShowFinding(c.theme, c.state.Changes, c.selected(), card.Room{Width: width, Height: rows, Folded: c.focus != onCode})
	default:
		c.fileList.KeepInView(rows, len(c.state.Files))
		file := c.state.Files[c.fileList.Index]
		c.code.ShowFile(c.theme, c.state.Changes, file, c.findings.In(file.Path), card.Room{Width: width, Height: rows})
	}
}

func (c *Console) settlePage(rows int) {
	if c.focus == onCode {
		c.focus = onList
	}
	// The other pages are short, and depend on more than the pairing.
	long := c.tab == activityTab || c.tab == reportTab
	if !c.page.fresh || !long {
		c.page.lines = c.pageLines()
		c.page.fresh = true
	}
	isLog := c.tab == activityTab || c.tab == findingsTab && c.running()
	if isLog && !c.page.scrolled {
		c.page.top = len(c.page.lines)
	}
	c.page.top = kit.ClampTop(c.page.top, rows, len(c.page.lines))
}

// View implements kit.Screen.
func (c *Console) View() string {
	th := c.theme
	frame := kit.Frame{Layout: c.layout}
	if c.sheet != nil {
		frame = c.sheet.Frame(th, c.layout)
	} else {
		frame.Header = c.header()
		frame.Panes = c.panes()
	}
	frame.Notice = c.standingNotice()
	frame.Footer = c.footer()
	return c.dialogs.Over(th, frame.View(th))
}

func (c *Console) panes() []kit.Pane {
	listWidth, codeWidth := c.paneWidths()
	switch {
	case c.preview != nil && c.sideBySide() && c.hasList():
		return []kit.Pane{c.listPane(listWidth), c.preview.Draw(c.theme, codeWidth)}
	case c.preview != nil:
		return []kit.Pane{c.preview.Draw(c.theme, c.layout.Inner())}
	case c.onHistory():
		return []kit.Pane{c.historyList.Pane(c.theme, &c.state, c.layout.Inner(), c.layout.BodyRows)}
	case !c.hasList():
		return []kit.Pane{c.pagePane()}
	case c.sideBySide():
		return []kit.Pane{c.listPane(listWidth), c.codePane(codeWidth)}
	case c.focus == onCode:
		return []kit.Pane{c.codePane(codeWidth)}
	}
	return []kit.Pane{c.listPane(listWidth)}
}

func (c *Console) pagePane() kit.Pane {
	title := c.tab.String()
	rows := c.layout.BodyRows
	if c.tab == findingsTab && c.running() {
		title = "Codex is reviewing"
	}
	return kit.Pane{
		Title:   title,
		Note:    kit.Position(c.page.top, rows, len(c.page.lines)),
		Width:   c.layout.Inner(),
		Lines:   kit.Window(c.page.lines, c.page.top, rows),
		Focused: true,
	}
}

func (c *Console) listPane(width int) kit.Pane {
	rows := c.layout.BodyRows
	pane := kit.Pane{Title: c.tab.String(), Width: width, Focused: !c.readingCode()}
	if c.tab == changesTab {
		pane.Note = kit.Position(c.fileList.Top, rows, len(c.state.Files))
		pane.Lines = c.fileList.Lines(c.theme, c.state.Files, &c.findings, width, rows)
		return pane
	}
	pane.Lines = c.withSummary(c.findings.Lines(c.theme, c.saves.changing, width, rows), width)
	pane.Note = c.findings.Position(rows)
	if c.filter.Value() != "" {
		pane.Title += fmt.Sprintf(" /%s (%d/%d)", c.filter.Value(), len(c.findings.Shown), len(c.findings.All))
	}
	return pane
}

func (c *Console) codePane(width int) kit.Pane {
	focused := c.focus == onCode
	return kit.Pane{
		Title:   kit.Tail(c.code.Path(), width-2),
		Note:    c.code.Position(),
		Width:   width,
		Lines:   c.code.View(c.theme, width, focused),
		Focused: focused,
	}
}

// withSummary puts the reviewer's summary at the foot of the list, if there is room for it.
func (c *Console) withSummary(lines []string, width int) []string {
	p := c.state.Pairing
	room := c.layout.BodyRows - len(lines) - 1
	if p == nil || p.Summary == "" || p.Status != journal.Completed || len(p.Summary) > room*width {
		return lines
	}
	foot := []string{c.theme.Bold.Render("Summary")}
	for _, line := range kit.Markdown(c.theme, p.Summary, width, nil) {
		foot = append(foot, c.theme.Muted.Fill(line))
	}
	if len(foot) >= room {
		return lines
	}
	return slices.Concat(lines, make([]string, room-len(foot)), foot)
}

func (c *Console) footer() string {
	if c.focus == onFilter {
		return c.filter.FilterBar(c.theme, kit.Hints("enter", "keep", "esc", "clear"), c.layout.Inner())
	}
	return c.keysInForce().Footer(c.theme, c.layout.Inner())
}

// colourist lexes one part of a file at a time.
type colourist struct {
	busy bool
}

// colour finds the colours that the code in view still lacks.
func (c *Console) colour() tea.Cmd {
	inView := &c.code.Pane
	if c.preview != nil {
		inView = &c.preview.Pane
	}
	part, found := inView.Uncoloured()
	if !found || c.colourist.busy {
		return nil
	}
	c.colourist.busy = true
	return c.do(func(context.Context) then {
		keep := part.Lex()
		return func(c *Console) tea.Cmd {
			keep()
			c.colourist.busy = false
			return nil
		}
	})
}
