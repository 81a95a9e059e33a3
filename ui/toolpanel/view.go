package toolpanel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

const (
	// markColumn is the indent and the state column, after which every name starts.
	markColumn = 7
	// A narrower list gives the room of hints, calls and costs to the names.
	figuresWidth = 42
)

// View implements kit.Screen.
func (p *Panel) View() string {
	if p.trial != nil {
		return p.trial.View()
	}
	th, rows := p.theme, p.layout.BodyRows
	listWidth, detailsWidth := p.paneWidths()
	list := kit.Pane{Title: p.listTitle(), Note: kit.Position(p.list.top, rows, len(p.list.rows)), Width: listWidth, Focused: p.focus != onDetails}
	details := kit.Pane{Title: "Details", Note: kit.Position(p.detailsTop, rows, len(p.details)), Width: detailsWidth,
		Lines: kit.Window(p.details, p.detailsTop, rows), Focused: p.focus == onDetails}
	if list.Note == "" && len(p.list.rows) > 0 && listWidth >= figuresWidth {
		list.Note = "tokens"
	}
	panes := []kit.Pane{details}
	if p.wide() || p.focus != onDetails {
		list.Lines = p.listLines(listWidth)
		panes = []kit.Pane{list}
		if p.wide() {
			panes = append(panes, details)
		}
	}
	header := []string{p.counts(), p.list.tabs().View(th, p.layout.Inner())}
	return p.dialogs.Over(th, kit.Frame{Layout: p.layout, Header: header, Panes: panes, Notice: p.standingNotice(), Footer: p.footer()}.View(th))
}

func (p *Panel) counts() string {
	th, t := p.theme, p.list.totals
	if t.tools == 0 && (!p.link.loaded || p.link.fault != nil) {
		return th.Bold.Render("Tools")
	}
	parts := []string{th.Bold.Render(fmt.Sprint("Tools ", t.tools)), th.Good.Render(fmt.Sprint("● ", t.active)), th.Muted.Render(fmt.Sprint("○ ", t.inactive))}
	if t.onDemand > 0 {
		parts = append(parts, th.Accent.Render(fmt.Sprint("◌ ", t.onDemand)))
	}
	if t.askFirst > 0 {
		parts = append(parts, th.Warn.Render(fmt.Sprint("◐ ", t.askFirst)))
	}
	if t.blocked > 0 {
		parts = append(parts, th.Bad.Render(fmt.Sprint("⊘ ", t.blocked)))
	}
	pending := th.Muted
	cost := "~" + kit.Thousands(t.tokensNow)
	if p.stage.Len() > 0 {
		pending = th.Pending
		cost += " → " + kit.Thousands(t.tokens)
	}
	parts = append(parts, pending.Render(fmt.Sprint("△ ", p.stage.Len())))
	var left string
	for _, form := range []struct{ between, unit string }{{"  ·  ", " tokens/request"}, {"  ·  ", " tokens"}, {" · ", " tokens"}, {"  ", ""}} {
		left = strings.Join(parts, th.Border.Render(form.between))
		if kit.Width(left+cost+form.unit)+2 <= p.layout.Inner() {
			return kit.Spread(left, pending.Render(cost+form.unit), p.layout.Inner())
		}
	}
	return left
}

// standingNotice is the latest remark, or else what the user must not lose sight of.
func (p *Panel) standingNotice() kit.Notice {
	switch {
	case p.notice.Text != "":
		return p.notice
	case p.link.gone:
		return kit.Notice{Text: p.whyNotApply(), Tone: kit.Warning}
	case p.link.fault != nil && len(p.catalog.Tools) > 0:
		return kit.Failed(p.link.fault)
	case p.cacheNotice() != "":
		return kit.Notice{Text: p.cacheNotice(), Tone: kit.Warning}
	case len(p.catalog.Remarks) > 0:
		return kit.Notice{Text: strings.Join(p.catalog.Remarks, " "), Tone: kit.Warning}
	}
	return kit.Notice{}
}

func (p *Panel) listTitle() string {
	title := "Tools"
	if preset := p.catalog.Choices.Preset; preset != "" {
		title += " · " + preset + kit.When(p.catalog.Choices.Edited, " (edited)")
	}
	if p.list.order != asRegistered {
		title += " " + p.list.order.String()
	}
	if p.list.filter != "" {
		matching := 0
		for _, g := range p.list.groups {
			matching += len(g.matching)
		}
		title += fmt.Sprintf(" /%s (%d/%d)", p.list.filter, matching, p.list.counts[sources()[p.list.tab]])
	}
	return title
}

func (p *Panel) footer() string {
	th, width := p.theme, p.layout.Inner()
	if p.focus != onFilter {
		return p.keymap().Footer(th, width)
	}
	scope := "search descriptions too"
	if p.list.deep {
		scope = "names only"
	}
	return p.filter.FilterBar(th, kit.Hints("enter", "keep", "esc", "clear", "tab", scope), width)
}

func (p *Panel) listLines(width int) []string {
	if len(p.list.rows) == 0 {
		if p.link.fault != nil && p.list.filter == "" {
			return append(kit.Styled(p.theme.Bad, "✗ The tools could not be read: "+p.link.fault.Error(), width), "", p.theme.Accent.Render("c")+"  Try again")
		}
		return kit.Styled(p.theme.Muted, p.whyEmpty(), width)
	}
	lines := make([]string, min(p.layout.BodyRows, len(p.list.rows)-p.list.top))
	for line := range lines {
		at := p.list.rowAt(line)
		if r := p.list.rows[at]; r.tool != nil {
			lines[line] = kit.Row(p.theme, p.toolLine(r.tool, width-2), width, at == p.list.cursor)
		} else {
			lines[line] = kit.Row(p.theme, p.groupLine(r.group, width-2), width, at == p.list.cursor)
		}
	}
	return append(lines, p.remarks(width)...)
}

// remarks follow the list. A long list leaves no room for them, so the guide has them too.
func (p *Panel) remarks(width int) (lines []string) {
	for _, remark := range slices.Concat(p.Remarks, p.catalog.Remarks) {
		lines = slices.Concat(lines, []string{""}, kit.Field(p.theme, p.theme.Warn.Render("!"), remark, 2, width))
	}
	return lines
}

func (p *Panel) whyEmpty() string {
	switch {
	case !p.link.loaded:
		return "Reading the tools…"
	case p.list.filter != "" && !p.list.deep:
		return fmt.Sprintf("No name here matches %q. Tab in the filter searches descriptions too, and Escape clears it.", p.list.filter)
	case p.list.filter != "":
		return fmt.Sprintf("No name or description here matches %q. Escape clears the filter.", p.list.filter)
	}
	return "No tools are registered."
}

func (p *Panel) groupLine(g *group, width int) string {
	arrow := "▾ "
	count := fmt.Sprintf(" (%d)", len(g.tools))
	if p.list.isFolded(g) {
		arrow = "▸ "
	}
	if p.list.filter != "" {
		count = fmt.Sprintf(" (%d/%d)", len(g.matching), len(g.tools))
	}
	name := ansi.Truncate(kit.Line(g.name), max(width-len(count)-9, 8), "…")
	return kit.Spread(p.theme.Bold.Render(arrow+name)+p.theme.Muted.Render(count), p.theme.Bold.Render(kit.Thousands(g.tokens)), width)
}

func (p *Panel) toolLine(tool *stage.Tool, width int) string {
	th, after := p.theme, tool.After()
	mark := mark(th, tool.State) + "    "
	if after != tool.State {
		_, from := look(th, tool.State)
		_, to := look(th, after)
		mark = th.Pending.Render(from+"→"+to) + "  "
	}
	if width+2 < figuresWidth {
		return "  " + mark + p.label(tool)
	}
	cost := fmt.Sprintf("%5s", kit.Thousands(tool.Tokens))
	calls := ""
	if !after.Declared() {
		cost = th.Muted.Render(cost)
	}
	if tool.Calls > 0 {
		calls = fmt.Sprint("×", tool.Calls)
	}
	hint, short := hints(th, tool)
	right := " " + th.Muted.Render(fmt.Sprintf("%4s", calls)) + cost
	if room := width - markColumn - kit.Width(right); kit.Width(hint)+kit.Width(tool.Label)+1 > room {
		hint = short
	}
	right = " " + hint + right
	return "  " + mark + kit.Fit(p.label(tool), width-markColumn-kit.Width(right)) + right
}

// hints gives a tool's most telling trait, in full and for little room.
func hints(th *kit.Theme, tool *stage.Tool) (full, short string) {
	switch {
	case tool.Locked != "":
		return th.Muted.Render("unavailable"), th.Muted.Render("n/a")
	case tool.RefusesToWrite && tool.State.Declared():
		return th.Muted.Render("no writes"), th.Muted.Render("r/o")
	case tool.Destructive:
		return th.Warn.Render("destructive"), th.Warn.Render("destr.")
	case tool.ReadOnly:
		return th.Muted.Render("read-only"), th.Muted.Render("r/o")
	}
	return "", ""
}

func (p *Panel) label(tool *stage.Tool) string {
	label := kit.Line(tool.Label)
	if p.list.filter == "" {
		return label
	}
	// An MCP tool's name ends in its label, and the filter may start in the part before.
	hits, skipped := p.list.hits(label), 0
	if name := kit.Line(tool.Name); hits == nil && strings.HasSuffix(name, label) {
		hits, skipped = p.list.hits(name), len(name)-len(label)
	}
	var b strings.Builder
	for i, r := range label {
		if slices.Contains(hits, skipped+i) {
			b.WriteString(p.theme.Match.Render(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func mark(th *kit.Theme, state selection.State) string {
	style, glyph := look(th, state)
	return style.Render(glyph)
}

func look(th *kit.Theme, state selection.State) (kit.Style, string) {
	switch state {
	case selection.Active:
		return th.Good, "●"
	case selection.OnDemand:
		return th.Accent, "◌"
	case selection.AskFirst:
		return th.Warn, "◐"
	case selection.Blocked:
		return th.Bad, "⊘"
	default:
		return th.Muted, "○"
	}
}
