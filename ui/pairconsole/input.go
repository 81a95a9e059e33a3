package pairconsole

import (
	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/ui/kit"
)

const (
	panColumns = 8
	// Home and End move by more rows than anything has.
	allRows = 1 << 30
)

func (c *Console) press(key tea.KeyMsg) tea.Cmd {
	c.notice = kit.Notice{}
	switch {
	case c.dialogs.Open():
		return c.dialogs.Press(c.theme, key)
	case c.focus == onFilter:
		return c.editFilter(key)
	}
	if rows, ok := kit.Motion(key, c.layout.BodyRows, allRows); ok {
		c.move(c.focus, rows)
		return nil
	}
	if c.jobIs(preparing) && kit.KeyName(key) != "esc" {
		// A question is about to open, and a y meant for something else would answer it.
		return c.say(kit.Warning, c.needNoJob())
	}
	cmd, refusal := c.keysInForce().Press(key)
	if refusal.Text != "" {
		c.notice = refusal
	}
	return cmd
}

func (c *Console) keysInForce() kit.Keymap {
	if c.sheet != nil {
		return c.sheetKeys()
	}
	if c.preview != nil {
		return c.previewKeys()
	}
	return c.keymap()
}

func (c *Console) startFilter() {
	c.setTab(findingsTab)
	c.focus = onFilter
}

func (c *Console) editFilter(key tea.KeyMsg) tea.Cmd {
	switch kit.KeyName(key) {
	case "enter":
		c.focus = onList
	case "esc":
		c.focus = onList
		c.filter = kit.NewInput("", "")
	case "up", "down", "pgup", "pgdown":
		rows, _ := kit.Motion(key, c.layout.BodyRows, 0)
		c.move(onList, rows)
	case c.ApplyKey:
		c.focus = onList
		return c.press(key)
	default:
		c.filter.Update(key)
	}
	c.redraw()
	return nil
}

func (c *Console) move(pane focus, rows int) {
	switch {
	case c.sheet != nil:
		c.sheet.Move(rows, c.layout.BodyRows)
	case c.preview != nil:
		c.preview.Scroll(rows)
	case c.onHistory():
		c.historyList.Move(rows, len(c.state.History))
	case !c.hasList():
		c.page.move(rows, c.layout.BodyRows)
	case pane == onCode:
		c.code.Move(rows)
	case c.tab == changesTab:
		c.fileList.Move(rows, len(c.state.Files))
	default:
		c.findings.Move(rows)
	}
}

func (c *Console) point(mouse tea.MouseMsg) tea.Cmd {
	if c.dialogs.Open() {
		return c.dialogs.Mouse(c.theme, mouse)
	}
	pane := c.paneAt(mouse.X)
	rows := kit.Wheel(mouse)
	switch {
	case rows != 0 && pane == onCode:
		c.code.Scroll(rows)
	case rows != 0:
		c.move(onList, rows)
	case kit.Clicked(mouse):
		return c.click(mouse, pane)
	}
	return nil
}

func (c *Console) paneAt(x int) focus {
	listWidth, _ := c.paneWidths()
	switch {
	case c.sheet != nil || c.preview != nil || !c.hasList():
		return onList
	case c.sideBySide() && kit.InSecondPane(x, listWidth), !c.sideBySide() && c.focus == onCode:
		return onCode
	}
	return onList
}

func (c *Console) click(mouse tea.MouseMsg, pane focus) tea.Cmd {
	row, inBody := c.layout.BodyRow(mouse.Y)
	if c.sheet != nil {
		if inBody && c.sheet.Click(mouse.X, row, c.layout) {
			return c.leaveOut()
		}
		return nil
	}
	if c.preview != nil {
		return nil
	}
	clickedTab := c.tabs().At(mouse.X-2, c.layout.Inner())
	switch {
	case c.layout.OnTabs(mouse.Y) && clickedTab >= 0:
		c.setTab(tab(clickedTab))
	case inBody && c.onHistory():
		c.historyList.Click(row, len(c.state.History))
	case inBody && c.hasList():
		c.clickRow(pane, row)
	}
	return nil
}

func (c *Console) clickRow(pane focus, row int) {
	c.focus = pane
	switch {
	case pane == onCode:
		c.code.Point(row)
	case c.tab == changesTab:
		c.fileList.Click(row, len(c.state.Files))
	default:
		c.findings.Click(row)
	}
}

func (c *Console) setTab(to tab) {
	c.tab = (to + tabCount) % tabCount
	c.focus = onList
	c.page = page{}
	c.redraw()
}

func (c *Console) switchPane() {
	if c.focus == onCode {
		c.focus = onList
	} else {
		c.focus = onCode
	}
}

func (c *Console) stepFile(step int) {
	if c.tab == changesTab {
		c.fileList.Move(step, len(c.state.Files))
	} else if c.tab == findingsTab {
		c.findings.StepFile(step)
	}
}

func (c *Console) panRight() {
	if c.focus == onCode {
		c.code.Pan(panColumns)
	}
	c.focus = onCode
}

func (c *Console) panLeft() {
	if c.focus == onCode && !c.code.Pan(-panColumns) {
		c.focus = onList
	}
}

// escape is the next step back. Cancelling comes last but one, so that stepping back
// never loses a review.
func (c *Console) escape() kit.Binding {
	b := kit.Binding{Keys: kit.Keys("esc"), Help: "Leave the code, clear the filter, cancel, or close", Pinned: true}
	switch {
	case c.focus == onCode:
		b.Hint = "back"
		b.Do = kit.Just(c.switchPane)
	case c.filter.Value() != "":
		b.Hint = "clear"
		b.Do = func() tea.Cmd { return c.editFilter(kit.KeyNamed("esc")) }
	case c.job != nil:
		b.Hint = "cancel"
		b.Do = kit.Just(c.job.stop)
	default:
		b.Hint = "close"
		b.Pinned = false
		b.Do = func() tea.Cmd { return kit.RequestClose }
	}
	return b
}
