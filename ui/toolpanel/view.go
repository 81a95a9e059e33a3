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
	list := kit.Pane{Title: p.panes.list.title(p.catalog.Choices), Note: kit.Position(p.panes.list.top, rows, len(p.panes.list.rows)), Width: listWidth, Focused: p.panes.focus != onDetails}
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
	width := p.panes.layout.Inner()
	// Zeros would claim that there are no tools.
	counts := th.Bold.Render("Tools")
	if len(p.catalog.Tools) > 0 || p.link.loaded && p.link.fault == nil {
		counts = p.panes.list.totals.header(th, p.panes.list.onSkills(), p.stage.Len(), width)
	}
	header := []string{counts, p.panes.list.tabs().View(th, width)}
	return p.dialogs.Over(th, kit.Frame{Layout: p.panes.layout, Header: header, Panes: panes, Notice: p.standingNotice(), Footer: p.footer()}.View(th))
}

// standingNotice is the latest remark, or else what the user must not lose sight of.
func (p *Panel) standingNotice() kit.Notice {
	switch {
	case p.notice.Text != "":
		return p.notice
	case p.link.gone:
		return kit.Notice{Text: p.link.whyNotApply(), Tone: kit.Warning}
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

func (p *Panel) footer() string {
	if p.panes.focus == onFilter {
		return p.panes.filterBar(p.theme)
	}
	return p.keymap().Footer(p.theme, p.panes.layout.Inner())
}

func (p *Panel) listLines(width int) []string {
	th, list := p.theme, &p.panes.list
	switch {
	case len(list.rows) > 0:
		return append(rowDrawer{theme: th, list: list}.lines(width, p.panes.layout.BodyRows), p.remarks(width)...)
	case p.link.fault != nil && list.filter == "":
		return append(kit.Styled(th.Bad, "✗ The tools could not be read: "+p.link.fault.Error(), width), "", th.Accent.Render("c")+"  Try again")
	case !p.link.loaded:
		return kit.Styled(th.Muted, "Reading the tools…", width)
	}
	return kit.Styled(th.Muted, list.whyEmpty(), width)
}

// remarks follow the list. A long list leaves no room for them, so the guide has them too.
func (p *Panel) remarks(width int) (lines []string) {
	for _, remark := range slices.Concat(p.Remarks, p.catalog.Remarks) {
		lines = slices.Concat(lines, []string{""}, kit.Field(p.theme, p.theme.Warn.Render("!"), remark, 2, width))
	}
	return lines
}
