package toolpanel

import (
	"fmt"
	"slices"
	"strings"

	"pairhelm/ui/kit"
)

// View implements kit.Screen.
func (p *Panel) View() string {
	if p.trial != nil {
		return p.trial.View()
	}
	th, rows := p.theme, p.panes.layout.BodyRows
	listWidth, detailsWidth := p.panes.widths()
	list := kit.Pane{Title: p.listTitle(), Note: kit.Position(p.panes.list.top, rows, len(p.panes.list.rows)), Width: listWidth, Focused: p.panes.focus != onDetails}
	details := p.panes.details.pane(detailsWidth, rows, p.panes.focus == onDetails)
	if list.Note == "" && len(p.panes.list.rows) > 0 && listWidth >= figuresWidth {
		list.Note = "tokens"
	}
	panes := []kit.Pane{details}
	if p.panes.wide() || p.panes.focus != onDetails {
		list.Lines = p.listLines(listWidth)
		panes = []kit.Pane{list}
		if p.panes.wide() {
			panes = append(panes, details)
		}
	}
	header := []string{p.counts(), p.panes.list.tabs().View(th, p.panes.layout.Inner())}
	return p.dialogs.Over(th, kit.Frame{Layout: p.panes.layout, Header: header, Panes: panes, Notice: p.standingNotice(), Footer: p.footer()}.View(th))
}

func (p *Panel) counts() string {
	th, totals := p.theme, p.panes.list.totals
	title, t := "Tools ", totals.tools
	if p.panes.list.onSkills() {
		title, t = "Skills ", totals.skills
	}
	if t.all == 0 && (!p.link.loaded || p.link.fault != nil) {
		return th.Bold.Render("Tools")
	}
	parts := []string{th.Bold.Render(fmt.Sprint(title, t.all)), th.Good.Render(fmt.Sprint("● ", t.active)), th.Muted.Render(fmt.Sprint("○ ", t.inactive))}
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
	cost := "~" + kit.Thousands(totals.tokensNow)
	if p.stage.Len() > 0 {
		pending = th.Pending
		cost += " → " + kit.Thousands(totals.tokens)
	}
	parts = append(parts, pending.Render(fmt.Sprint("△ ", p.stage.Len())))
	var left string
	for _, form := range []struct{ between, unit string }{{"  ·  ", " tokens/request"}, {"  ·  ", " tokens"}, {" · ", " tokens"}, {"  ", ""}} {
		left = strings.Join(parts, th.Border.Render(form.between))
		if kit.Width(left+cost+form.unit)+2 <= p.panes.layout.Inner() {
			return kit.Spread(left, pending.Render(cost+form.unit), p.panes.layout.Inner())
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

// cacheNotice says what apply costs once. A request starts with the tools, so a change to
// them voids the provider's cache of all that follows.
func (p *Panel) cacheNotice() string {
	if p.catalog.ContextTokens == 0 || !p.panes.list.totals.changesRequest {
		return ""
	}
	return fmt.Sprintf("Applying makes the provider read ~%s tokens of context again, uncached", kit.Thousands(p.catalog.ContextTokens))
}

func (p *Panel) listTitle() string {
	title := "Tools"
	if p.panes.list.onSkills() {
		title = "Skills"
	}
	if preset := p.catalog.Choices.Preset; preset != "" {
		title += " · " + preset + kit.When(p.catalog.Choices.Edited, " (edited)")
	}
	if p.panes.list.order != asRegistered {
		title += " " + p.panes.list.order.String()
	}
	if p.panes.list.filter != "" {
		matching := 0
		for _, g := range p.panes.list.groups {
			matching += len(g.matching)
		}
		title += fmt.Sprintf(" /%s (%d/%d)", p.panes.list.filter, matching, p.panes.list.counts[sources()[p.panes.list.tab]])
	}
	return title
}

func (p *Panel) footer() string {
	th, width := p.theme, p.panes.layout.Inner()
	if p.panes.focus != onFilter {
		return p.keymap().Footer(th, width)
	}
	scope := "search descriptions too"
	if p.panes.list.deep {
		scope = "names only"
	}
	return p.panes.filter.FilterBar(th, kit.Hints("enter", "keep", "esc", "clear", "tab", scope), width)
}

func (p *Panel) listLines(width int) []string {
	if len(p.panes.list.rows) == 0 {
		if p.link.fault != nil && p.panes.list.filter == "" {
			return append(kit.Styled(p.theme.Bad, "✗ The tools could not be read: "+p.link.fault.Error(), width), "", p.theme.Accent.Render("c")+"  Try again")
		}
		return kit.Styled(p.theme.Muted, p.whyEmpty(), width)
	}
	lines := rowDrawer{theme: p.theme, list: &p.panes.list}.lines(width, p.panes.layout.BodyRows)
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
	case p.panes.list.filter != "" && !p.panes.list.deep:
		return fmt.Sprintf("No name here matches %q. Tab in the filter searches descriptions too, and Escape clears it.", p.panes.list.filter)
	case p.panes.list.filter != "":
		return fmt.Sprintf("No name or description here matches %q. Escape clears the filter.", p.panes.list.filter)
	}
	return "No tools are registered."
}
