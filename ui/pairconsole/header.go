package pairconsole

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
)

func (c *Console) header() []string {
	width := c.layout.Inner()
	tabs := c.tabs().View(c.theme, width)
	return []string{c.statusLine(), kit.Spread(tabs, c.modes(width-kit.Width(tabs)-2), width)}
}

func (c *Console) tabs() kit.Tabs {
	tabs := kit.Tabs{Current: int(c.tab)}
	for t := range tabCount {
		tabs.Labels = append(tabs.Labels, t.String())
	}
	tabs.Labels[findingsTab] += fmt.Sprint(" ", len(c.findings.All))
	if viewed := c.state.Tally.Viewed; viewed > 0 {
		tabs.Labels[changesTab] += fmt.Sprintf(" %d/%d%s", viewed, len(c.state.Files), kit.When(!c.crowded(), " viewed"))
	} else {
		tabs.Labels[changesTab] += fmt.Sprint(" ", len(c.state.Files))
	}
	return tabs
}

// crowded reports a narrow screen on which two warnings need the room beside the tabs.
func (c *Console) crowded() bool {
	return c.layout.Width < zoomWidth && c.state.HighElsewhere() > 0 && (c.state.Unreviewed || c.state.Tally.Missed > 0)
}

// statusLine is the fullest wording that fits. The coverage is the last thing to go.
func (c *Console) statusLine() string {
	th := c.theme
	p := c.state.Pairing
	state := c.stateWord()
	if p == nil {
		return state + th.Muted.Render(kit.When(c.chosen.Browsing, " · reading "+kit.Line(c.state.Scope.String())+"; nothing is sent"))
	}
	model := p.Model
	if p.ActualModel != "" && p.ActualModel != p.Model {
		model += " → " + p.ActualModel
	}
	checkpoint := fmt.Sprint(" · checkpoint ", p.Checkpoint)
	reviewer := kit.Line(" · " + model + " " + p.Effort)
	covered, coveredBriefly := c.coverage()
	counts, fewCounts := c.counts()
	var left, right string
	for _, wording := range []struct{ terms, coverage, counts string }{
		{terms: checkpoint + reviewer + " · read-only", coverage: covered, counts: counts},
		{terms: checkpoint + reviewer, coverage: covered, counts: counts},
		{terms: checkpoint + reviewer, coverage: covered, counts: fewCounts},
		{terms: checkpoint + reviewer, coverage: coveredBriefly, counts: fewCounts},
		{terms: reviewer, coverage: coveredBriefly, counts: fewCounts},
		{coverage: coveredBriefly, counts: fewCounts},
	} {
		left = state + th.Muted.Render(wording.terms) + wording.coverage
		right = wording.counts
		if kit.Width(left)+2+kit.Width(right) <= c.layout.Inner() {
			break
		}
	}
	return kit.Spread(left, right, c.layout.Inner())
}

func (c *Console) stateWord() string {
	th := c.theme
	p := c.state.Pairing
	switch {
	case c.job != nil:
		return th.Title.Render(c.job.String())
	case c.unstarted != nil:
		return th.Bad.Render("not reviewed")
	case p == nil:
		return th.Muted.Render(string(journal.Idle))
	case p.Status == journal.Active:
		return th.Title.Render("reviewing " + elapsed(p.Started))
	case p.Status != journal.Completed:
		return th.Bad.Render(kit.Line(report.State(p.Status, p.Partial())))
	case c.state.Shortfall != nil:
		return th.Bad.Render("incomplete")
	default:
		return th.Good.Render(report.State(p.Status, p.Partial()))
	}
}

// coverage is empty for a pairing that was recorded without it.
func (c *Console) coverage() (full, brief string) {
	lines := c.state.Pairing.Coverage
	if lines.Changed == 0 {
		return "", ""
	}
	style := c.theme.Muted
	if lines.Missed() > 0 && !c.running() {
		style = c.theme.Bad
	}
	dot := c.theme.Muted.Render(" · ")
	return dot + style.Render(lines.String()), dot + style.Render(fmt.Sprintf("%d/%d lines", lines.Reviewed, lines.Changed-lines.Exempt))
}

// counts gives the findings by decision, with and without the decisions that none has.
func (c *Console) counts() (all, few string) {
	p := c.state.Pairing
	dot := c.theme.Border.Render(" · ")
	if p.Calls == 0 {
		return "", ""
	}
	all = fmt.Sprint(finding.Count(p.Findings, finding.Undecided), " open")
	few = all
	for _, decision := range []finding.Decision{finding.Accepted, finding.Rejected, finding.Deferred, finding.Fixed} {
		n := finding.Count(p.Findings, decision)
		count := fmt.Sprint(dot, card.DecisionMark(c.theme, decision), " ", n)
		all += kit.When(n > 0 || decision != finding.Fixed, count)
		few += kit.When(n > 0, count)
	}
	return all, few
}

// modes are the standing conditions, at the right of the tabs. The first matter most,
// and each has a shorter wording for when the full one does not fit.
func (c *Console) modes(room int) string {
	th := c.theme
	var modes []string
	add := func(on bool, style kit.Style, wordings ...string) {
		for _, text := range wordings {
			if on && kit.Width(text) <= room {
				modes = append(modes, style.Render(text))
				room -= kit.Width(text) + len(" . ")
				return
			}
		}
	}
	inPi := c.state.OpenInAutomatic()
	elsewhere := c.state.HighElsewhere()
	tally := c.state.Tally
	add(c.saves.pending(), th.Muted, "saving…")
	missed := []string{kit.Count(tally.Missed, "file") + " not covered", fmt.Sprint(tally.Missed, " missed")}
	if c.crowded() {
		missed = missed[1:]
	}
	add(tally.Missed > 0 && !c.running(), th.Bad, missed...)
	add(c.state.Unreviewed && !c.running(), th.Warn, "new edits")
	add(elsewhere > 0, th.Bad, fmt.Sprint(elsewhere, " high open in other pairings"),
		fmt.Sprint(elsewhere, " high in History"), fmt.Sprint(elsewhere, " high"))
	add(inPi > 0, th.Warn, fmt.Sprint(inPi, " more in Pi's pairing (o)"), fmt.Sprint(inPi, " in Pi (o)"))
	add(c.watch != nil, th.Accent, "watching")
	add(c.state.Standing.Pause != nil, th.Warn, "paused")
	add(c.state.Allowed() && c.state.Standing.Pause == nil, th.Accent, "automatic")
	add(c.state.Pairing != nil && c.state.Pairing.Closed, th.Muted, "finished")
	add(c.note != "", th.Muted, "note (t)")
	add(tally.Exempt > 0, th.Muted, kit.Count(tally.Exempt, "file")+" exempt")
	return strings.Join(modes, th.Border.Render(" · "))
}

// standingNotice is the latest remark, or else what the user must not lose sight of.
func (c *Console) standingNotice() kit.Notice {
	// A page of the Findings tab says a failure in full.
	pageSaysIt := c.tab == findingsTab && len(c.findings.All) == 0
	p := c.state.Pairing
	switch {
	case c.notice.Text != "" || c.sheet != nil:
		return c.notice
	case c.state.Trouble != nil:
		return kit.Failed(c.state.Trouble)
	case c.state.NoCodex != nil && !c.hasList():
		return kit.Failed(c.state.NoCodex)
	case c.latestActivity() != "":
		return kit.Notice{Text: ansi.Truncate(kit.Line(c.latestActivity()), c.layout.Inner()-4, "…")}
	case c.failure() != nil && !pageSaysIt && c.state.Open() && p.ThreadFull():
		return kit.Notice{Text: "Not reviewed: the thread is full. r offers a new one, which keeps the findings", Tone: kit.Failure}
	case c.failure() != nil && !pageSaysIt:
		return kit.Notice{Text: "Not reviewed: " + c.failure().Error(), Tone: kit.Failure}
	case c.state.OtherBranch() != "" && c.tab != historyTab:
		return kit.Notice{Text: "This pairing last reviewed the branch " + c.state.OtherBranch() + "; n starts a new one", Tone: kit.Warning}
	case c.state.Lapsed:
		return kit.Notice{Text: "Automatic reviews need consent again, since the marker has changed; A asks for it", Tone: kit.Warning}
	case c.state.Standing.Pause != nil:
		return kit.Notice{Text: "Automatic reviews are paused: " + c.state.Standing.Pause.String() + ". p resumes", Tone: kit.Warning}
	case p != nil && len(p.Remarks) > 0 && c.hasList() && c.preview == nil:
		return kit.Notice{Text: p.Remarks[len(p.Remarks)-1], Tone: kit.Warning}
	}
	return kit.Notice{}
}

// latestActivity is what this screen's job is doing or waiting for, or else the latest step
// of another process's round, unless the page shows that already.
func (c *Console) latestActivity() string {
	p := c.state.Pairing
	if c.job != nil && !c.job.returned && c.progress.get() != "" {
		return c.progress.get()
	}
	if p != nil && p.Status == journal.Active && c.hasList() && len(p.Activity) > 0 {
		return p.Activity[len(p.Activity)-1].String()
	}
	return ""
}

// scopeContext words the branch and the scope briefly, for the title line.
func scopeContext(branch string, shown scope.Scope) string {
	switch shown.Kind {
	case scope.PullRequest:
		return "PR #" + strconv.Itoa(shown.PR)
	case scope.Commit, scope.Range:
		return shown.Ref
	case scope.Staged:
		return strings.TrimSpace(branch + " staged")
	case scope.Branch, scope.BranchCommits:
		return cmp.Or(branch, "HEAD") + " since " + shown.Ref
	default:
		return branch
	}
}
