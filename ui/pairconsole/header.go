package pairconsole

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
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
	tabs.Labels[findingsTab] += fmt.Sprint(" ", len(c.findings.all))
	if viewed := c.tally.viewed; viewed > 0 {
		tabs.Labels[changesTab] += fmt.Sprintf(" %d/%d viewed", viewed, len(c.files))
	} else {
		tabs.Labels[changesTab] += fmt.Sprint(" ", len(c.files))
	}
	return tabs
}

// statusLine is the fullest wording that fits. The coverage is the last thing to go.
func (c *Console) statusLine() string {
	th, p := c.theme, c.pairing
	state := c.stateWord()
	if p == nil {
		return state + th.Muted.Render(kit.When(c.chosen.browsing, " · reading "+kit.Line(c.scope.String())+"; nothing is sent"))
	}
	model := p.Model
	if p.ActualModel != "" && p.ActualModel != p.Model {
		model += " → " + p.ActualModel
	}
	checkpoint, reviewer := fmt.Sprint(" · checkpoint ", p.Checkpoint), kit.Line(" · "+model+" "+p.Effort)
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
	switch th, p := c.theme, c.pairing; {
	case c.job != nil:
		return th.Title.Render(c.job.String())
	case c.unstarted != nil:
		return th.Bad.Render("not reviewed")
	case p == nil:
		return th.Muted.Render(string(pair.Idle))
	case p.Status == pair.Active:
		return th.Title.Render("reviewing " + elapsed(p.Started))
	case p.Status != pair.Completed:
		return th.Bad.Render(kit.Line(p.State()))
	case c.shortfall != nil:
		return th.Bad.Render("incomplete")
	default:
		return th.Good.Render(p.State())
	}
}

// coverage is empty for a pairing that was recorded without it.
func (c *Console) coverage() (full, brief string) {
	lines := c.pairing.Coverage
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
	p, dot := c.pairing, c.theme.Border.Render(" · ")
	if p.Calls == 0 {
		return "", ""
	}
	all = fmt.Sprint(p.Count(pair.Undecided), " open")
	few = all
	for _, decision := range []pair.Decision{pair.Accepted, pair.Rejected, pair.Deferred, pair.Fixed} {
		n := p.Count(decision)
		count := fmt.Sprint(dot, decisionMark(c.theme, decision), " ", n)
		all += kit.When(n > 0 || decision != pair.Fixed, count)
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
	inPi, elsewhere := c.openInPi(), c.highElsewhere()
	add(c.saves.pending(), th.Muted, "saving…")
	add(c.tally.missed > 0 && !c.running(), th.Bad, kit.Count(c.tally.missed, "file")+" not covered", fmt.Sprint(c.tally.missed, " missed"))
	add(c.unreviewed && !c.running(), th.Warn, "new edits")
	add(elsewhere > 0, th.Bad, fmt.Sprint(elsewhere, " high open in other pairings"), fmt.Sprint(elsewhere, " high in History"), fmt.Sprint(elsewhere, " high"))
	add(inPi > 0, th.Warn, fmt.Sprint(inPi, " more in Pi's pairing (o)"), fmt.Sprint(inPi, " in Pi (o)"))
	add(c.watch != nil, th.Accent, "watching")
	add(c.standing.Pause != nil, th.Warn, "paused")
	add(c.allowed() && c.standing.Pause == nil, th.Accent, "automatic")
	add(c.pairing != nil && c.pairing.Closed, th.Muted, "finished")
	add(c.note != "", th.Muted, "note (t)")
	add(c.tally.exempt > 0, th.Muted, kit.Count(c.tally.exempt, "file")+" exempt")
	return strings.Join(modes, th.Border.Render(" · "))
}

func (s *state) openInPi() int {
	if s.automatic == nil {
		return 0
	}
	return s.automatic.Count(pair.Undecided) + s.automatic.Count(pair.Accepted) + s.automatic.Count(pair.Fixed)
}

// standingNotice is the latest remark, or else what the user must not lose sight of.
func (c *Console) standingNotice() kit.Notice {
	// A page of the Findings tab says a failure in full.
	pageSaysIt := c.tab == findingsTab && len(c.findings.all) == 0
	switch p := c.pairing; {
	case c.notice.Text != "" || c.sheet != nil:
		return c.notice
	case c.trouble != nil:
		return kit.Failed(c.trouble)
	case c.latestActivity() != "":
		return kit.Notice{Text: ansi.Truncate(kit.Line(c.latestActivity()), c.layout.Inner()-4, "…")}
	case c.failure() != nil && !pageSaysIt:
		return kit.Notice{Text: "Not reviewed: " + c.failure().Error(), Tone: kit.Failure}
	case c.lapsed:
		return kit.Notice{Text: "Automatic reviews need consent again, since the marker has changed; A asks for it", Tone: kit.Warning}
	case c.standing.Pause != nil:
		return kit.Notice{Text: "Automatic reviews are paused: " + c.standing.Pause.String() + ". p resumes", Tone: kit.Warning}
	case p != nil && len(p.Remarks) > 0 && c.hasList() && c.preview == nil:
		return kit.Notice{Text: p.Remarks[len(p.Remarks)-1], Tone: kit.Warning}
	}
	return kit.Notice{}
}

// latestActivity is what Codex is doing, unless the page shows that already.
func (c *Console) latestActivity() string {
	p := c.pairing
	switch roundRuns := p != nil && p.Status == pair.Active; {
	case roundRuns && c.hasList() && len(p.Activity) > 0:
		return p.Activity[len(p.Activity)-1].String()
	case !roundRuns && c.job != nil && c.job.ended == nil:
		return c.progress.get()
	}
	return ""
}

// sentence starts a text with a capital.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
