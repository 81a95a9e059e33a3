package pairconsole

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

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
		state = th.Title.Render(c.job.String())
	case c.unstarted != nil:
		state = th.Bad.Render("not reviewed")
	case p == nil:
	case p.Status == pair.Active:
		state = th.Title.Render("reviewing " + elapsed(p.Started))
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
	add(c.saves.pending(), th.Muted, "saving…")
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
