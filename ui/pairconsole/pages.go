package pairconsole

import (
	"fmt"
	"slices"

	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/flow"
)

// page is a tab that is one column of text.
type page struct {
	title    string
	lines    []string
	madeFor  pageKey
	top      int
	scrolled bool // The reader has left the end of a log.
}

// pageKey is what the long pages depend on. The others are short, and made each time.
type pageKey struct {
	theme   *kit.Theme
	width   int
	version int // Of the findings and the pairing.
	failure string
	atWork  bool
}

func (p *page) settle(g pages, height int) {
	tab := g.body.tab
	atWork := g.env.Jobs.ReviewerAtWork()
	key := pageKey{theme: g.theme, width: g.width, version: g.body.version, failure: fmt.Sprint(g.review.Unstarted), atWork: atWork}
	if isLong := tab == activityTab || tab == reportTab; !isLong || key != p.madeFor {
		p.lines = g.lines()
		p.madeFor = key
	}
	p.title = tab.String()
	if tab == findingsTab && atWork {
		p.title = "Codex is reviewing"
	}
	if isLog := tab == activityTab || tab == findingsTab && atWork; isLog && !p.scrolled {
		p.top = len(p.lines)
	}
	p.top = kit.ClampTop(p.top, height, len(p.lines))
}

func (p *page) pane(width, height int) kit.Pane {
	return kit.Pane{
		Title:   p.title,
		Note:    kit.Position(p.top, height, len(p.lines)),
		Width:   width,
		Lines:   kit.Window(p.lines, p.top, height),
		Focused: true,
	}
}

func (p *page) move(rows, height int) {
	p.top = kit.ClampTop(p.top+rows, height, len(p.lines))
	p.scrolled = p.top+height < len(p.lines)
}

// pages words the tabs that are one column of text.
type pages struct {
	theme  *kit.Theme
	width  int
	env    *flow.Env
	review *flow.Review
	body   *body
}

func (g pages) lines() []string {
	th := g.theme
	p := g.env.State.Pairing
	width := g.width
	switch {
	case !g.env.State.Loaded:
		return kit.Styled(th.Muted, "Reading the project…", width)
	case g.body.tab == changesTab && g.env.State.Changes.Version == "":
		return kit.Styled(th.Bad, "✗ The changes could not be read.", width)
	case g.body.tab == changesTab:
		return kit.Styled(th.Muted, "Nothing has changed in "+g.env.State.Scope.String()+". s shows other work.", width)
	case g.body.tab == findingsTab && len(g.body.findings.items.All) > 0:
		return kit.Styled(th.Muted, fmt.Sprintf("No finding matches %q. Escape clears the filter.", g.body.findings.filter.Value()), width)
	case g.body.tab == findingsTab && g.review.Failure() != nil:
		return g.notReviewed()
	case p == nil && g.env.Jobs.ReviewerAtWork():
		return kit.Styled(th.Muted, "Starting the reviewer…", width)
	case p == nil && g.body.tab == findingsTab:
		return g.welcome()
	case p == nil && g.env.Feed.Chosen.Browsing && len(g.env.State.History) > 0:
		return kit.Styled(th.Muted, "These changes have no pairing. r starts one, and o goes back to the latest.", width)
	case p == nil || g.body.tab == historyTab:
		return kit.Styled(th.Muted, "Nothing has been reviewed here yet. r starts a review.", width)
	case g.body.tab == reportTab:
		return kit.Markdown(th, g.review.Report().Markdown(), width, nil)
	case g.body.tab == activityTab || g.env.Jobs.ReviewerAtWork():
		return g.activity()
	}
	return g.verdict()
}

func (g pages) welcome() []string {
	th := g.theme
	width := g.width
	changed := "There is no uncommitted work here, but a branch or a commit can be reviewed too."
	files := kit.Count(len(g.env.State.Files), "file")
	switch {
	case g.env.State.Changes.Version == "":
		changed = "The work here could not be read."
	case g.env.State.Scope != scope.Scope{}:
		changed = fmt.Sprintf("%s: %s changed.", kit.Sentence(g.env.State.Scope.String()), files)
	case len(g.env.State.Files) > 0:
		changed = fmt.Sprintf("You have uncommitted work in %s.", files)
	}
	lines := slices.Concat([]string{""}, kit.Styled(th.Bold, "Codex reviews your work, read-only. You decide what its findings are worth.", width),
		kit.Wrap("\n"+changed+" Nothing is sent until you agree on the consent sheet.", width))
	auto := "Allow automatic reviews of Pi's edits"
	if consent := g.env.State.Standing.Consent; g.env.State.Allowed() {
		auto = fmt.Sprintf("Revoke automatic reviews, now allowed with %s %s", consent.Model, consent.Effort)
	}
	return append(lines, g.nextSteps("r", "Choose a model and review", "]", "Read the changes, and comment on them yourself",
		"s", "Read a commit, a branch or a pull request", "A", auto)...)
}

// verdict is the Findings tab of a pairing that has none, and has not failed.
func (g pages) verdict() []string {
	th := g.theme
	width := g.width
	summary := g.review.Report()
	lines := kit.Styled(th.Good, "\n✓ "+summary.Verdict()+".\n", width)
	if summary.Outcome == report.NotReviewed {
		lines = kit.Styled(th.Bad, "\n✗ "+summary.Verdict()+".\n", width)
	}
	if g.env.State.Unreviewed {
		lines = append(lines, kit.Styled(th.Warn, "! The code has changed since, and those edits are not reviewed.\n", width)...)
	}
	for _, text := range append([]string{summary.Summary}, summary.Notes...) {
		lines = append(lines, kit.Markdown(th, text, width, nil)...)
	}
	if !g.env.State.Open() {
		return append(lines, g.nextSteps("r", "Start a new pairing; this one is finished")...)
	}
	if g.env.State.Scope.PR != 0 {
		return append(lines, g.nextSteps("r", "Review what was pushed since", "f", "Finish, and show the report")...)
	}
	return append(lines, g.nextSteps(
		"r", "Review what has changed since",
		"W", "Watch, and review whenever edits settle",
		"f", "Finish, and show the report",
	)...)
}

func (g pages) notReviewed() []string {
	th := g.theme
	width := g.width
	lines := slices.Concat(kit.Styled(th.Bad, "\n✗ Not reviewed\n", width), kit.Wrap(g.review.Failure().Error(), width))
	if g.review.Unstarted == nil && g.env.State.Shortfall != nil {
		lines = slices.Concat(lines, []string{""}, kit.Markdown(th, g.env.State.Pairing.Summary, width, nil))
	}
	if !g.env.State.Open() {
		return append(lines, g.nextSteps("r", "Start a new pairing")...)
	}
	retry := "Try again"
	if g.env.State.Pairing.ThreadFull() {
		retry = "Go on in a new thread, with the findings carried over"
	}
	return append(lines, g.nextSteps(
		"r", retry,
		"ctrl+n", "Start afresh, with another model or scope",
		"]", "See the changes, then the activity and its debug log",
	)...)
}

// nextSteps lists pairs of a key and what it does.
func (g pages) nextSteps(pairs ...string) []string {
	lines := []string{""}
	column := 0
	for step := range slices.Chunk(pairs, 2) {
		column = max(column, len(step[0])+2)
	}
	for step := range slices.Chunk(pairs, 2) {
		lines = append(lines, kit.Field(g.theme, g.theme.Accent.Render(step[0]), step[1], column, g.width)...)
	}
	return lines
}

func (g pages) activity() (lines []string) {
	th := g.theme
	p := g.env.State.Pairing
	width := g.width
	for _, entry := range p.Activity[max(len(p.Activity)-1000, 0):] {
		lines = append(lines, kit.Field(th, entry.At.Local().Format("15:04:05 ")+kit.Line(entry.Kind), entry.Text, 19, width)...)
	}
	if p.Calls > 0 && g.body.tab == activityTab {
		used := fmt.Sprintf("%d in (%d cached), %d out, over %s", p.Usage.Input, p.Usage.Cached, p.Usage.Output, kit.Count(p.Calls, "call"))
		lines = slices.Concat(lines, []string{""}, kit.Field(th, "Tokens", used, 19, width))
	}
	if p.LogPath != "" && g.body.tab == activityTab {
		lines = append(lines, kit.Field(th, "Debug log", p.LogPath, 19, width)...)
	}
	return lines
}
