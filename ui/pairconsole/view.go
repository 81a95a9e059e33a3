package pairconsole

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair"
	"pairhelm/session/worktree"
	"pairhelm/ui/kit"
)

// redraw follows a change to what is shown, or to the room for it.
func (c *Console) redraw() {
	c.findings.load(c.pairing, c.filter.Value())
	c.code.stale, c.page.fresh = true, false
	if c.sheet != nil && c.theme != nil {
		c.sheet.reflow(c.theme, c.layout)
	}
}

func (c *Console) hasList() bool {
	return c.tab == findingsTab && len(c.findings.shown) > 0 || c.tab == changesTab && len(c.changes.Changes) > 0
}

// settle works out what View needs, so that drawing changes nothing.
func (c *Console) settle() {
	if c.theme == nil {
		return
	}
	rows := c.layout.BodyRows
	_, width := c.paneWidths()
	switch {
	case !c.hasList():
		// The other pages are short, and depend on more than the pairing.
		if !c.page.fresh || c.tab < activityTab {
			c.page.lines, c.page.fresh = c.pageLines(), true
		}
		if isLog := c.tab == activityTab || c.tab == findingsTab && c.running(); isLog && !c.page.scrolled {
			c.page.top = len(c.page.lines)
		}
		c.page.top = kit.ClampTop(c.page.top, rows, len(c.page.lines))
	case c.tab == findingsTab:
		f := c.selected()
		c.findings.reveal(rows)
		subject := fmt.Sprint(f.ID, f.LineEnd, len(f.Replies), width, rows)
		if c.code.show(c.theme, c.changes, documentKey{f.File, true}, subject, func() []*pair.Finding { return []*pair.Finding{f} }, width) {
			c.code.centre(rows)
		}
		if c.code.first, c.code.last = f.LineStart, f.LineEnd; f.Evidence == pair.Changed || f.Evidence == pair.NotFound {
			c.code.last = -1
		}
	default:
		c.files.move(0, len(c.changes.Changes))
		c.files.top = kit.Reveal(c.files.top, c.files.cursor, rows, len(c.changes.Changes))
		path := c.changes.Changes[c.files.cursor].Path
		c.code.show(c.theme, c.changes, documentKey{path, false}, "file "+path, func() []*pair.Finding { return c.findingsIn(path) }, width)
		c.code.last = -1
	}
	c.code.top = kit.ClampTop(c.code.top, rows, c.code.rows)
}

func (c *Console) findingsIn(path string) []*pair.Finding {
	return slices.DeleteFunc(slices.Clone(c.findings.shown), func(f *pair.Finding) bool { return f.File != path })
}

// View implements kit.Screen.
func (c *Console) View() string {
	th, width := c.theme, c.layout.Inner()
	var frame kit.Frame
	if c.sheet != nil {
		frame = c.sheet.frame(th, c.layout)
		frame.Notice, frame.Footer = c.notice, c.sheetKeys().Footer(th, width)
	} else {
		header := []string{c.statusLine(), kit.Spread(c.tabs().View(th, width), c.modes(), width)}
		frame = kit.Frame{Layout: c.layout, Header: header, Panes: c.panes(), Notice: c.standingNotice(), Footer: c.footer()}
	}
	return c.dialogs.Over(th, frame.View(th))
}

func (c *Console) panes() []kit.Pane {
	th, rows := c.theme, c.layout.BodyRows
	name := [...]string{"Findings", "Changes", "Activity", "Report"}[c.tab]
	if !c.hasList() {
		return []kit.Pane{{Title: name, Note: kit.Position(c.page.top, rows, len(c.page.lines)), Width: c.layout.Inner(), Lines: kit.Window(c.page.lines, c.page.top, rows), Focused: true}}
	}
	listWidth, codeWidth := c.paneWidths()
	list := kit.Pane{Title: name, Width: listWidth, Focused: c.focus != onCode}
	if c.tab == changesTab {
		list.Note, list.Lines = kit.Position(c.files.top, rows, len(c.changes.Changes)), c.fileLines(listWidth)
	} else if list.Lines = c.findings.lines(th, listWidth, rows); c.filter.Value() != "" {
		list.Title += fmt.Sprintf(" /%s (%d/%d)", c.filter.Value(), len(c.findings.shown), len(c.pairing.Findings))
	}
	code := kit.Pane{Title: tail(c.code.path, codeWidth-2), Note: kit.Position(c.code.top, rows, c.code.rows), Width: codeWidth, Lines: c.code.lines(th, codeWidth, rows), Focused: c.focus == onCode}
	switch {
	case c.wide():
		return []kit.Pane{list, code}
	case c.focus == onCode:
		return []kit.Pane{code}
	}
	return []kit.Pane{list}
}

func (c *Console) fileLines(width int) (lines []string) {
	th, found := c.theme, map[string]int{}
	for _, f := range c.findings.shown {
		found[f.File]++
	}
	for i, change := range kit.Window(c.changes.Changes, c.files.top, c.layout.BodyRows) {
		about := ""
		if n := found[change.Path]; n > 0 {
			about = th.Warn.Render(fmt.Sprint("●", n))
		}
		if c.pairing != nil && slices.ContainsFunc(c.pairing.Withheld, func(w pair.Withheld) bool { return w.Path == change.Path }) {
			about += th.Muted.Render(" not covered")
		}
		name := letter(th, change) + " " + tail(change.Path, width-6-ansi.StringWidth(about))
		lines = append(lines, kit.Row(th, kit.Spread(name, about, width-2), width, c.files.top+i == c.files.cursor))
	}
	return lines
}

func letter(th *kit.Theme, change worktree.Change) string {
	style := map[string]kit.Style{"added": th.Good, "deleted": th.Bad, "modified": th.Warn, "renamed": th.Accent}[change.Status]
	return style.Render(strings.ToUpper(change.Status[:1]))
}

func (c *Console) tabs() kit.Tabs {
	findings := 0
	if c.pairing != nil {
		findings = len(c.pairing.Findings)
	}
	return kit.Tabs{Labels: []string{fmt.Sprint("Findings ", findings), fmt.Sprint("Changes ", len(c.changes.Changes)), "Activity", "Report"}, Current: int(c.tab)}
}

func (c *Console) statusLine() string {
	th, p := c.theme, c.pairing
	state := th.Muted.Render(string(pair.Idle))
	switch {
	case c.job != nil:
		state = th.Title.Render(fmt.Sprintf("%s %s", c.job.doing, time.Since(c.job.started).Truncate(time.Second)))
	case p == nil:
	case p.Status == pair.Active:
		state = th.Title.Render(fmt.Sprintf("reviewing %s", time.Since(p.Started).Truncate(time.Second)))
	case p.Status == pair.Completed:
		state = th.Good.Render(p.State())
	default:
		state = th.Bad.Render(kit.Line(p.State()))
	}
	if p == nil {
		return state
	}
	model := p.Model
	if p.ActualModel != "" && p.ActualModel != p.Model {
		model += " → " + p.ActualModel
	}
	counts := fmt.Sprintf("%d open · ✓ %d · ✗ %d · … %d", p.Count(pair.Undecided), p.Count(pair.Accepted), p.Count(pair.Rejected), p.Count(pair.Deferred))
	if p.Calls == 0 {
		counts = ""
	}
	terms := kit.Line(fmt.Sprintf(" · checkpoint %d · %s %s", p.Checkpoint, model, p.Effort))
	if ansi.StringWidth(state+terms+counts)+14 <= c.layout.Inner() {
		terms += " · read-only"
	}
	return kit.Spread(state+th.Muted.Render(terms), counts, c.layout.Inner())
}

// modes are the standing conditions, at the right of the tabs.
func (c *Console) modes() string {
	var modes []string
	add := func(on bool, style kit.Style, text string) {
		if on {
			modes = append(modes, style.Render(text))
		}
	}
	th := c.theme
	if c.pairing != nil {
		add(len(c.pairing.Withheld) > 0, th.Muted, fmt.Sprint(len(c.pairing.Withheld), " not covered"))
		add(c.pairing.Closed, th.Muted, "finished")
	}
	add(c.watch != nil, th.Accent, "watching")
	add(c.standing.Consent != nil && c.standing.Pause == nil, th.Accent, "automatic")
	add(c.standing.Pause != nil, th.Warn, "paused")
	return strings.Join(modes, th.Border.Render(" · "))
}

// standingNotice is the latest remark, or else what the user must not lose sight of.
func (c *Console) standingNotice() kit.Notice {
	switch p := c.pairing; {
	case c.notice.Text != "" && (c.hasList() || p == nil || p.Error == nil || c.notice.Text != p.Error.Message):
		return c.notice
	case c.trouble != nil:
		return kit.Failed(c.trouble)
	case c.running() && c.hasList() && p != nil && len(p.Activity) > 0:
		return kit.Notice{Text: ansi.Truncate(p.Activity[len(p.Activity)-1].String(), c.layout.Inner()-4, "…")}
	case p != nil && p.Error != nil && c.hasList():
		return kit.Notice{Text: "The last checkpoint was not reviewed: " + p.Error.Message, Tone: kit.Failure}
	case c.standing.Pause != nil:
		return kit.Notice{Text: "Automatic reviews are paused: " + c.standing.Pause.String() + ". p resumes", Tone: kit.Warning}
	case p != nil && len(p.Remarks) > 0 && c.hasList():
		return kit.Notice{Text: p.Remarks[len(p.Remarks)-1], Tone: kit.Warning}
	}
	return kit.Notice{}
}

func (c *Console) footer() string {
	th, width := c.theme, c.layout.Inner()
	if c.focus == onFilter {
		return kit.Spread(th.Accent.Render("/")+c.filter.View(th, width-1), kit.Hints("enter", "keep", "esc", "clear").Footer(th, width/2), width)
	}
	// The footer offers only what can be done now, and always the way to send.
	keys := slices.DeleteFunc(slices.Clone(c.keys), func(b kit.Binding) bool {
		needsFindings := b.Hint == "undo" || b.Hint == "edit" || b.Hint == "send" || b.Hint == "copy" && c.pairing == nil
		return needsFindings && !c.hasList() || b.Hint != "" && b.Hint != "send" && b.Blocked != nil && b.Blocked() != ""
	})
	if c.selected() == nil {
		keys = slices.Insert(keys, 0, kit.Hints("[ ]", "tabs")...)
	}
	if c.job != nil {
		keys = slices.Insert(keys, 0, kit.Binding{Keys: kit.Keys("esc"), Hint: "cancel", Pinned: true})
	}
	return keys.Footer(th, width)
}
