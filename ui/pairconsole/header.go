package pairconsole

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/flow"
)

// header words the state of things: the title line, the two lines above the panes, and the notice.
type header struct {
	theme  *kit.Theme
	layout kit.Layout
	env    *flow.Env
	flows  *flows
	body   *body
}

// context names the project and the work, for the title line.
func (h header) context() string {
	now := h.env.State
	sheet := h.flows.consent.Sheet
	context := filepath.Base(h.env.Project.Root)
	if now.Changes.Version == "" {
		return context
	}
	scope := now.Scope
	if sheet != nil {
		scope = sheet.Terms.Scope
	}
	if work := scopeContext(now.Changes.Branch, scope); work != "" {
		context += " · " + work
	}
	if request := h.flows.pull.Shown(); request != nil && scope.PR == request.Number {
		context += " " + ansi.Truncate(kit.Line(request.Title), h.layout.Width/3, "…")
	}
	if sheet != nil && (now.Pairing != nil || scope != now.Scope) {
		// The count is not that of the sheet's files.
		return context
	}
	return fmt.Sprintf("%s · %s changed", context, kit.Count(len(now.Files), "file"))
}

func (h header) lines() []string {
	width := h.layout.Inner()
	tabs := h.tabs().View(h.theme, width)
	return []string{h.statusLine(), kit.Spread(tabs, h.modes(width-kit.Width(tabs)-2), width)}
}

func (h header) tabs() kit.Tabs {
	tabs := kit.Tabs{Current: int(h.body.tab)}
	for t := range tabCount {
		tabs.Labels = append(tabs.Labels, t.String())
	}
	tabs.Labels[findingsTab] += fmt.Sprint(" ", len(h.body.findings.items.All))
	if h.env.State.Glimpsed {
		tabs.Labels[changesTab] += " …"
	} else if viewed := h.env.State.Tally.Viewed; viewed > 0 {
		tabs.Labels[changesTab] += fmt.Sprintf(" %d/%d viewed", viewed, len(h.env.State.Files))
	} else {
		tabs.Labels[changesTab] += fmt.Sprint(" ", len(h.env.State.Files))
	}
	return tabs
}

// statusLine is the fullest wording that fits. The coverage is the last thing to go.
func (h header) statusLine() string {
	th := h.theme
	p := h.env.State.Pairing
	state := h.stateWord()
	counts, fewCounts := h.counts()
	if h.env.State.Glimpsed {
		return th.Muted.Render("Reading the other files…")
	}
	if p == nil {
		reading := kit.When(len(h.env.State.Files) > 0 || h.env.Feed.Chosen.Browsing, " · reading "+kit.Line(h.env.State.Scope.String())+"; nothing is sent")
		return kit.Spread(state+th.Muted.Render(reading), cmp.Or(fewCounts, h.size()), h.layout.Inner())
	}
	model := p.Model
	if p.ActualModel != "" && p.ActualModel != p.Model {
		model += " → " + p.ActualModel
	}
	checkpoint := fmt.Sprint(" · checkpoint ", p.Checkpoint)
	reviewer := kit.Line(" · " + model + " " + p.Effort)
	covered, coveredBriefly := h.coverage()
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
		if kit.Width(left)+2+kit.Width(right) <= h.layout.Inner() {
			break
		}
	}
	return kit.Spread(left, right, h.layout.Inner())
}

// size counts the lines of the whole change.
func (h header) size() string {
	tally := h.env.State.Tally
	if tally.Added+tally.Removed == 0 {
		return ""
	}
	return h.theme.Good.Render(fmt.Sprint("+", tally.Added)) + " " + h.theme.Bad.Render(fmt.Sprint("-", tally.Removed))
}

func (h header) stateWord() string {
	th := h.theme
	p := h.env.State.Pairing
	switch {
	case h.env.Jobs.Current != nil:
		return th.Title.Render(h.env.Jobs.Current.String())
	case h.flows.review.Unstarted != nil:
		return th.Bad.Render("not reviewed")
	case p == nil:
		return th.Muted.Render(string(journal.Idle))
	case p.Status == journal.Active:
		return th.Title.Render("reviewing " + kit.Elapsed(p.Started))
	case p.Status != journal.Completed:
		return th.Bad.Render(kit.Line(report.State(p.Status, p.Partial())))
	case h.env.State.Shortfall != nil:
		return th.Bad.Render("incomplete")
	default:
		return th.Good.Render(report.State(p.Status, p.Partial()))
	}
}

// coverage is empty for a pairing that was recorded without it.
func (h header) coverage() (full, brief string) {
	lines := h.env.State.Pairing.Coverage
	if lines.Changed == 0 {
		return "", ""
	}
	style := h.theme.Muted
	if lines.Missed() > 0 && !h.env.Jobs.ReviewerAtWork() {
		style = h.theme.Bad
	}
	dot := h.theme.Muted.Render(" · ")
	return dot + style.Render(lines.String()), dot + style.Render(fmt.Sprintf("%d/%d lines", lines.Reviewed, lines.Changed-lines.Exempt))
}

// counts gives the findings by decision, with and without the decisions that none has.
func (h header) counts() (all, few string) {
	p := h.env.State.Pairing
	dot := h.theme.Border.Render(" · ")
	findings := h.env.State.Reported()
	if len(findings) == 0 && (p == nil || p.Calls == 0) {
		return "", ""
	}
	all = fmt.Sprint(finding.CountOpen(findings), " open")
	few = all
	for _, decision := range []finding.Decision{finding.Accepted, finding.Rejected, finding.Deferred, finding.Fixed} {
		n := finding.Count(findings, decision)
		count := fmt.Sprint(dot, card.DecisionMark(h.theme, decision), " ", n)
		all += kit.When(n > 0 || decision != finding.Fixed, count)
		few += kit.When(n > 0, count)
	}
	return all, few
}

// modes are the standing conditions, at the right of the tabs. The first matter most,
// and each has a shorter wording for when the full one does not fit.
func (h header) modes(room int) string {
	th := h.theme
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
	tally := h.env.State.Tally
	add(h.body.shelf.HideSpace, th.Warn, "white space hidden (I)", "space hidden", "-w")
	add(h.env.Saves.Pending() > 0, th.Muted, "saving…")
	missed := []string{kit.Count(tally.Missed, "file") + " not covered", fmt.Sprint(tally.Missed, " missed")}
	add(tally.Missed > 0 && !h.env.Jobs.ReviewerAtWork(), th.Bad, missed...)
	add(h.env.State.Unreviewed && !h.env.Jobs.ReviewerAtWork(), th.Warn, "new edits")
	unresolved := threads{pull: h.flows.pull, body: h.body}.unresolved()
	add(unresolved > 0, th.Accent, kit.Count(unresolved, "open thread")+" (T)", kit.Count(unresolved, "thread"))
	sent := h.env.State.CountSent()
	add(sent > 0, th.Muted, fmt.Sprint(sent, " sent"))
	add(h.flows.watch.On(), th.Accent, "watching")
	add(h.env.State.Standing.Pause != nil, th.Warn, "paused")
	automatic := h.env.State.Allowed() && h.env.State.Standing.Pause == nil
	untrusted := h.flows.standing.Untrusted
	add(automatic && untrusted, th.Warn, "automatic off: Pi does not trust this project", "automatic off: not trusted", "not trusted")
	add(automatic && !untrusted, th.Accent, "automatic")
	add(h.env.State.Pairing != nil && h.env.State.Pairing.Closed, th.Muted, "finished")
	add(h.flows.review.Note != "", th.Muted, "note (t)")
	add(tally.Exempt > 0, th.Muted, kit.Count(tally.Exempt, "file")+" exempt")
	return strings.Join(modes, th.Border.Render(" · "))
}

// notice is the latest remark, or else what the user must not lose sight of.
func (h header) notice() kit.Notice {
	// A page of the Findings tab says a failure in full.
	pageSaysIt := h.body.tab == findingsTab && len(h.body.findings.items.All) == 0
	p := h.env.State.Pairing
	switch {
	case h.env.Status.Notice.Text != "" || h.flows.consent.Sheet != nil:
		return h.env.Status.Notice
	case h.env.State.Trouble != nil:
		return kit.Failed(h.env.State.Trouble)
	case h.env.State.NoCodex != nil && h.body.current() == nil:
		return kit.Failed(h.env.State.NoCodex)
	case h.latestActivity() != "":
		return kit.Notice{Text: ansi.Truncate(kit.Line(h.latestActivity()), h.layout.Inner()-4, "…")}
	case h.flows.review.Failure() != nil && !pageSaysIt && h.env.State.Open() && p.ThreadFull():
		return kit.Notice{Text: "Not reviewed: the thread is full. r offers a new one, which keeps the findings", Tone: kit.Failure}
	case h.flows.review.Failure() != nil && !pageSaysIt:
		return kit.Notice{Text: "Not reviewed: " + h.flows.review.Failure().Error(), Tone: kit.Failure}
	case h.env.State.OtherBranch() != "" && h.body.tab != historyTab:
		return kit.Notice{Text: "This pairing last reviewed the branch " + h.env.State.OtherBranch() + "; ctrl+n starts a new one", Tone: kit.Warning}
	case h.env.State.Lapsed:
		return kit.Notice{Text: "Automatic reviews need consent again, since the marker has changed; A asks for it", Tone: kit.Warning}
	case h.env.State.Standing.Pause != nil:
		return kit.Notice{Text: "Automatic reviews are paused: " + h.env.State.Standing.Pause.String() + ". p resumes", Tone: kit.Warning}
	case p != nil && len(p.Remarks) > 0 && h.body.current() != nil && h.flows.fix.Preview == nil:
		return kit.Notice{Text: p.Remarks[len(p.Remarks)-1], Tone: kit.Warning}
	}
	return kit.Notice{}
}

// latestActivity is what this screen's job is doing or waiting for, or else the latest step
// of another process's round, unless the page shows that already.
func (h header) latestActivity() string {
	p := h.env.State.Pairing
	if progress := h.env.Jobs.Progress(); progress != "" {
		return progress
	}
	if p != nil && p.Status == journal.Active && h.body.current() != nil && len(p.Activity) > 0 {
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
	case scope.LastRun:
		return "Pi's last run"
	case scope.SinceCheckpoint:
		return "since the last checkpoint"
	case scope.SinceViewed:
		return "since viewed"
	case scope.Staged:
		return strings.TrimSpace(branch + " staged")
	case scope.Branch, scope.BranchCommits:
		return cmp.Or(branch, "HEAD") + " since " + shown.Ref
	default:
		return branch
	}
}
