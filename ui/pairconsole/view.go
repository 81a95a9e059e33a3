package pairconsole

import (
	"fmt"
	"slices"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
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
	return c.tab == findingsTab && len(c.findings.shown) > 0 || c.tab == changesTab && len(c.files) > 0
}

// redraw follows a change to what is shown, or to the room for it.
func (c *Console) redraw() {
	if c.theme == nil {
		return
	}
	width, _ := c.paneWidths()
	c.findings.load(c.theme, c.allFindings(), c.filter.Value(), width)
	c.code.stale = true
	c.page.fresh = false
	if c.sheet != nil {
		c.sheet.reflow(c.theme, c.layout)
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
		c.preview.settle(c.theme, c.previewWidth(), rows)
	}
	switch {
	case c.onHistory():
		c.focus = onList
		c.historyList.keepInView(rows, len(c.history))
	case !c.hasList():
		c.settlePage(rows)
	case c.tab == findingsTab:
		c.findings.reveal(rows)
		c.code.showFinding(c.theme, c.changes, c.selected(), cardRoom{width: width, height: rows, folded: c.focus != onCode})
	default:
		c.fileList.keepInView(rows, len(c.files))
		c.code.showFile(c.theme, c.changes, c.files[c.fileList.cursor], &c.findings, cardRoom{width: width, height: rows})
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
		frame = c.sheet.frame(th, c.layout)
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
		return []kit.Pane{c.listPane(listWidth), c.preview.pane(c.theme, codeWidth)}
	case c.preview != nil:
		return []kit.Pane{c.preview.pane(c.theme, c.layout.Inner())}
	case c.onHistory():
		return []kit.Pane{c.historyPane()}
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
	title, rows := c.tab.String(), c.layout.BodyRows
	if c.tab == findingsTab && c.running() {
		title = "Codex is reviewing"
	}
	return kit.Pane{Title: title, Note: kit.Position(c.page.top, rows, len(c.page.lines)), Width: c.layout.Inner(),
		Lines: kit.Window(c.page.lines, c.page.top, rows), Focused: true}
}

func (c *Console) listPane(width int) kit.Pane {
	rows, list := c.layout.BodyRows, &c.findings
	pane := kit.Pane{Title: c.tab.String(), Width: width, Focused: !c.readingCode()}
	if c.tab == changesTab {
		pane.Note = kit.Position(c.fileList.top, rows, len(c.files))
		pane.Lines = c.fileLines(width)
		return pane
	}
	pane.Lines = c.withSummary(list.lines(c.theme, &c.saves, width, rows), width)
	if len(list.rows) > rows {
		pane.Note = fmt.Sprint(list.cursor+1, " of ", len(list.shown))
	}
	if c.filter.Value() != "" {
		pane.Title += fmt.Sprintf(" /%s (%d/%d)", c.filter.Value(), len(list.shown), len(list.all))
	}
	return pane
}

func (c *Console) codePane(width int) kit.Pane {
	focused := c.focus == onCode
	return kit.Pane{Title: kit.Tail(c.code.path, width-2), Note: c.code.Position(), Width: width, Lines: c.code.View(c.theme, width, focused), Focused: focused}
}

// withSummary puts the reviewer's summary at the foot of the list, if there is room for it.
func (c *Console) withSummary(lines []string, width int) []string {
	p, room := c.pairing, c.layout.BodyRows-len(lines)-1
	if p == nil || p.Summary == "" || p.Status != pair.Completed || len(p.Summary) > room*width {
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
