package pairconsole

import (
	"fmt"
	"slices"

	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
)

// page is a tab that is one column of text.
type page struct {
	lines    []string
	top      int
	fresh    bool // The lines are up to date.
	scrolled bool // The reader has left the end of a log.
}

func (p *page) move(rows, height int) {
	p.top = kit.ClampTop(p.top+rows, height, len(p.lines))
	p.scrolled = p.top+height < len(p.lines)
}

func (c *Console) pageLines() []string {
	th := c.theme
	p := c.state.Pairing
	width := c.layout.Inner()
	switch {
	case !c.state.Loaded:
		return kit.Styled(th.Muted, "Reading the project…", width)
	case c.tab == changesTab && c.state.Changes.Version == "":
		return kit.Styled(th.Bad, "✗ The changes could not be read.", width)
	case c.tab == changesTab:
		return kit.Styled(th.Muted, "Nothing has changed in "+c.state.Scope.String()+". s shows other work.", width)
	case c.tab == findingsTab && len(c.findings.All) > 0:
		return kit.Styled(th.Muted, fmt.Sprintf("No finding matches %q. Escape clears the filter.", c.filter.Value()), width)
	case c.tab == findingsTab && c.failure() != nil:
		return c.notReviewed()
	case p == nil && c.running():
		return kit.Styled(th.Muted, "Starting the reviewer…", width)
	case p == nil && c.tab == findingsTab:
		return c.welcome()
	case p == nil && c.chosen.Browsing && len(c.state.History) > 0:
		return kit.Styled(th.Muted, "These changes have no pairing. r starts one, and o goes back to the latest.", width)
	case p == nil || c.tab == historyTab:
		return kit.Styled(th.Muted, "Nothing has been reviewed here yet. r starts a review.", width)
	case c.tab == reportTab:
		return kit.Markdown(th, c.report().Markdown(), width, nil)
	case c.tab == activityTab || c.running():
		return c.activity()
	}
	return c.verdict()
}

func (c *Console) welcome() []string {
	th := c.theme
	width := c.layout.Inner()
	changed := "There is no uncommitted work here, but a branch or a commit can be reviewed too."
	files := kit.Count(len(c.state.Files), "file")
	switch {
	case c.state.Changes.Version == "":
		changed = "The work here could not be read."
	case c.state.Scope != scope.Scope{}:
		changed = fmt.Sprintf("%s: %s changed.", kit.Sentence(c.state.Scope.String()), files)
	case len(c.state.Files) > 0:
		changed = fmt.Sprintf("You have uncommitted work in %s.", files)
	}
	lines := slices.Concat([]string{""}, kit.Styled(th.Bold, "Codex reviews your work, read-only. You decide what its findings are worth.", width),
		kit.Wrap("\n"+changed+" Nothing is sent until you agree on the consent sheet.", width))
	auto := "Allow automatic reviews of Pi's edits"
	if consent := c.state.Standing.Consent; c.state.Allowed() {
		auto = fmt.Sprintf("Revoke automatic reviews, now allowed with %s %s", consent.Model, consent.Effort)
	}
	return append(lines, c.nextSteps("r", "Choose a model and review", "]", "Read the changes, and comment on them yourself", "A", auto)...)
}

// verdict is the Findings tab of a pairing that has none, and has not failed.
func (c *Console) verdict() []string {
	th := c.theme
	width := c.layout.Inner()
	summary := c.report()
	lines := kit.Styled(th.Good, "\n✓ "+summary.Verdict()+".\n", width)
	if summary.Outcome == report.NotReviewed {
		lines = kit.Styled(th.Bad, "\n✗ "+summary.Verdict()+".\n", width)
	}
	if c.state.Unreviewed {
		lines = append(lines, kit.Styled(th.Warn, "! The code has changed since, and those edits are not reviewed.\n", width)...)
	}
	for _, text := range append([]string{summary.Summary}, summary.Notes...) {
		lines = append(lines, kit.Markdown(th, text, width, nil)...)
	}
	if !c.state.Open() {
		return append(lines, c.nextSteps("r", "Start a new pairing; this one is finished")...)
	}
	if c.state.Scope.PR != 0 {
		return append(lines, c.nextSteps("r", "Review what was pushed since", "f", "Finish, and show the report")...)
	}
	return append(lines, c.nextSteps(
		"r", "Review what has changed since",
		"w", "Watch, and review whenever edits settle",
		"f", "Finish, and show the report",
	)...)
}

func (c *Console) notReviewed() []string {
	th := c.theme
	width := c.layout.Inner()
	lines := slices.Concat(kit.Styled(th.Bad, "\n✗ Not reviewed\n", width), kit.Wrap(c.failure().Error(), width))
	if c.unstarted == nil && c.state.Shortfall != nil {
		lines = slices.Concat(lines, []string{""}, kit.Markdown(th, c.state.Pairing.Summary, width, nil))
	}
	if !c.state.Open() {
		return append(lines, c.nextSteps("r", "Start a new pairing")...)
	}
	retry := "Try again"
	if c.state.Pairing.ThreadFull() {
		retry = "Go on in a new thread, with the findings carried over"
	}
	return append(lines, c.nextSteps(
		"r", retry,
		"n", "Start afresh, with another model or scope",
		"]", "See the changes, then the activity and its debug log",
	)...)
}

// nextSteps lists pairs of a key and what it does.
func (c *Console) nextSteps(pairs ...string) []string {
	lines := []string{""}
	for step := range slices.Chunk(pairs, 2) {
		lines = append(lines, kit.Field(c.theme, c.theme.Accent.Render(step[0]), step[1], 3, c.layout.Inner())...)
	}
	return lines
}

func (c *Console) activity() (lines []string) {
	th := c.theme
	p := c.state.Pairing
	width := c.layout.Inner()
	for _, entry := range p.Activity[max(len(p.Activity)-1000, 0):] {
		lines = append(lines, kit.Field(th, entry.At.Local().Format("15:04:05 ")+kit.Line(entry.Kind), entry.Text, 19, width)...)
	}
	if p.Calls > 0 && c.tab == activityTab {
		used := fmt.Sprintf("%d in (%d cached), %d out, over %s", p.Usage.Input, p.Usage.Cached, p.Usage.Output, kit.Count(p.Calls, "call"))
		lines = slices.Concat(lines, []string{""}, kit.Field(th, "Tokens", used, 19, width))
	}
	if p.LogPath != "" && c.tab == activityTab {
		lines = append(lines, kit.Field(th, "Debug log", p.LogPath, 19, width)...)
	}
	return lines
}

// report is the pairing's, with any failure that kept its latest round from starting.
func (c *Console) report() report.Report {
	report := report.Of(c.state.Pairing)
	report.Comments = c.state.Comments
	if c.unstarted != nil {
		report.Fail(c.unstarted)
	}
	return report
}
