package pairconsole

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// redraw follows a change to what is shown, or to the room for it.
func (c *Console) redraw() {
	width, _ := c.paneWidths()
	c.findings.load(c.pairing, c.filter.Value(), width)
	c.code.stale, c.page.fresh = true, false
	if c.sheet != nil && c.theme != nil {
		c.sheet.reflow(c.theme, c.layout)
	}
}

func (c *Console) hasList() bool {
	return c.tab == findingsTab && len(c.findings.shown) > 0 || c.tab == changesTab && len(c.files) > 0
}

// settle works out what View needs, so that drawing changes nothing.
func (c *Console) settle() {
	if c.theme == nil {
		return
	}
	c.layout = c.layout.With(c.standingNotice())
	rows := c.layout.BodyRows
	_, width := c.paneWidths()
	switch {
	case !c.hasList():
		if c.focus == onCode {
			c.focus = onList
		}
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
		subject := fmt.Sprint(f.ID, f.LineEnd, len(f.Replies), width, c.layout.Height)
		if c.code.show(c.theme, c.changes, documentKey{f.File, true}, subject, func() []*pair.Finding { return []*pair.Finding{f} }, width) {
			c.code.centre(rows)
		}
		if c.code.toCardEnd {
			c.code.showCardEnd(rows)
		}
		if c.code.first, c.code.last = f.LineStart, f.LineEnd; f.Evidence == pair.Changed || f.Evidence == pair.NotFound {
			c.code.last = -1
		}
	default:
		c.fileList.move(0, len(c.files))
		c.fileList.top = kit.Reveal(c.fileList.top, c.fileList.cursor, rows, len(c.files))
		path := c.files[c.fileList.cursor].path
		c.code.show(c.theme, c.changes, documentKey{path, false}, "file "+path, func() []*pair.Finding { return c.findingsIn(path) }, width)
		c.code.last = -1
	}
	c.code.top = kit.ClampTop(c.code.top, rows, c.code.rows)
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
		if c.tab == findingsTab && c.running() {
			name = "Codex is reviewing"
		}
		return []kit.Pane{{Title: name, Note: kit.Position(c.page.top, rows, len(c.page.lines)), Width: c.layout.Inner(), Lines: kit.Window(c.page.lines, c.page.top, rows), Focused: true}}
	}
	listWidth, codeWidth := c.paneWidths()
	list := kit.Pane{Title: name, Width: listWidth, Focused: c.focus != onCode}
	if c.tab == changesTab {
		list.Note, list.Lines = kit.Position(c.fileList.top, rows, len(c.files)), c.fileLines(listWidth)
	} else {
		list.Lines = c.withSummary(c.findings.lines(th, listWidth, rows), listWidth)
		list.Note = kit.When(len(c.findings.rows) > rows, fmt.Sprint(c.findings.cursor+1, " of ", len(c.findings.shown)))
		list.Title += kit.When(c.filter.Value() != "", fmt.Sprintf(" /%s (%d/%d)", c.filter.Value(), len(c.findings.shown), len(c.pairing.Findings)))
	}
	code := kit.Pane{Title: kit.Tail(c.code.path, codeWidth-2), Note: kit.Position(c.code.top, rows, c.code.rows), Width: codeWidth, Lines: c.code.lines(th, codeWidth, rows), Focused: c.focus == onCode}
	switch {
	case c.sideBySide():
		return []kit.Pane{list, code}
	case c.focus == onCode:
		return []kit.Pane{code}
	}
	return []kit.Pane{list}
}

// withSummary puts the reviewer's summary at the foot of the list, if there is room for it.
func (c *Console) withSummary(lines []string, width int) []string {
	room, summary := c.layout.BodyRows-len(lines)-1, c.pairing.Summary
	if summary == "" || c.pairing.Status != pair.Completed || len(summary) > room*width {
		return lines
	}
	foot := append([]string{c.theme.Bold.Render("Summary")}, kit.Styled(c.theme.Muted, summary, width)...)
	if len(foot) >= room {
		return lines
	}
	return slices.Concat(lines, make([]string, room-len(foot)), foot)
}

func (c *Console) tabs() kit.Tabs {
	findings := 0
	if c.pairing != nil {
		findings = len(c.pairing.Findings)
	}
	return kit.Tabs{Labels: []string{fmt.Sprint("Findings ", findings), fmt.Sprint("Changes ", len(c.files)), "Activity", "Report"}, Current: int(c.tab)}
}

func (c *Console) statusLine() string {
	th, p := c.theme, c.pairing
	state := th.Muted.Render(string(pair.Idle))
	switch {
	case c.job != nil:
		state = th.Title.Render(fmt.Sprintf("%s %s", c.job.doing, time.Since(c.job.started).Truncate(time.Second)))
	case c.unstarted != nil:
		state = th.Bad.Render("not reviewed")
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
	counts := kit.When(p.Calls > 0, c.counts())
	checkpoint, terms := fmt.Sprint(" · checkpoint ", p.Checkpoint), kit.Line(" · "+model+" "+p.Effort)
	for _, fuller := range []string{checkpoint + terms + " · read-only", checkpoint + terms} {
		if kit.Width(state+fuller+counts)+2 <= c.layout.Inner() {
			terms = fuller
			break
		}
	}
	return kit.Spread(state+th.Muted.Render(terms), counts, c.layout.Inner())
}

func (c *Console) counts() string {
	counts := fmt.Sprint(c.pairing.Count(pair.Undecided), " open")
	for _, decision := range []pair.Decision{pair.Accepted, pair.Rejected, pair.Deferred} {
		counts += fmt.Sprint(c.theme.Border.Render(" · "), decisionMark(c.theme, decision), " ", c.pairing.Count(decision))
	}
	return counts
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
		add(c.unreviewed && !c.running(), th.Warn, "new edits")
		add(len(c.pairing.Withheld) > 0, th.Muted, fmt.Sprint(len(c.pairing.Withheld), " not covered"))
		add(c.pairing.Closed, th.Muted, "finished")
	}
	if c.automatic != nil {
		open := c.automatic.Count(pair.Undecided) + c.automatic.Count(pair.Accepted)
		add(open > 0, th.Warn, fmt.Sprint(open, " more in Pi's pairing (o)"))
	}
	add(c.watch != nil, th.Accent, "watching")
	add(c.standing.Consent != nil && !c.lapsed && c.standing.Pause == nil, th.Accent, "automatic")
	add(c.standing.Pause != nil, th.Warn, "paused")
	return strings.Join(modes, th.Border.Render(" · "))
}

// standingNotice is the latest remark, or else what the user must not lose sight of.
func (c *Console) standingNotice() kit.Notice {
	// A page of the Findings tab says the same in full.
	elsewhere := c.hasList() || c.tab != findingsTab || c.filter.Value() != ""
	switch p := c.pairing; {
	case c.notice.Text != "" || c.sheet != nil:
		return c.notice
	case c.trouble != nil:
		return kit.Failed(c.trouble)
	case c.running() && c.hasList() && p != nil && p.Status == pair.Active && len(p.Activity) > 0:
		return kit.Notice{Text: ansi.Truncate(kit.Line(p.Activity[len(p.Activity)-1].String()), c.layout.Inner()-4, "…")}
	case c.failure() != nil && elsewhere:
		return kit.Notice{Text: "Not reviewed: " + c.failure().Error(), Tone: kit.Failure}
	case c.lapsed:
		return kit.Notice{Text: "Automatic reviews need consent again, since the marker has changed; A asks for it", Tone: kit.Warning}
	case c.standing.Pause != nil:
		return kit.Notice{Text: "Automatic reviews are paused: " + c.standing.Pause.String() + ". p resumes", Tone: kit.Warning}
	case p != nil && len(p.Remarks) > 0 && c.hasList():
		return kit.Notice{Text: p.Remarks[len(p.Remarks)-1], Tone: kit.Warning}
	}
	return kit.Notice{}
}

func (c *Console) footer() string {
	if c.focus == onFilter {
		return c.filter.FilterBar(c.theme, kit.Hints("enter", "keep", "esc", "clear"), c.layout.Inner())
	}
	return c.keymap().Footer(c.theme, c.layout.Inner())
}
