package pairconsole

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/plan"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/state"
)

// beginRound starts a job that reviews, and says how it went. After may be nil.
func (c *Console) beginRound(call func(context.Context) error, after func(error) tea.Cmd) tea.Cmd {
	c.unstarted = nil
	before := c.state.LatestRound()
	return c.begin(reviewing, call, func(err error) tea.Cmd {
		p := c.state.Pairing
		ran := p != nil && c.state.LatestRound() != before
		switch {
		case errors.Is(err, errMustAsk):
			// The sheet opens.
		case err == nil && c.state.Shortfall != nil:
			// The standing notice says what was not reviewed.
		case err == nil && ran:
			c.say(kit.Info, fmt.Sprintf("Checkpoint %d is reviewed: %s", p.Checkpoint, kit.Count(finding.Count(p.Findings, finding.Undecided), "open finding")))
		case errors.Is(err, plan.ErrNothingNew):
			c.notice = outcome("", err)
		case c.running():
			// It waited in vain for another process's round, which is still the one to show.
			c.notice = outcome("", err)
		case !ran || p.Error == nil:
			c.unstarted = err
		}
		if ran && p.Checkpoint == 1 && c.onComment() && c.focus == onList {
			// The cursor was on a comment for want of findings.
			c.findings.Move(-allRows)
		}
		if after == nil {
			return nil
		}
		return after(err)
	})
}

func (c *Console) needThread() string {
	if !c.state.Open() {
		return "There is no open pairing; r starts one"
	}
	return c.whyBusy()
}

func (c *Console) review() tea.Cmd {
	if !c.state.Open() {
		return c.startAfresh()
	}
	return c.afterSaves(c.checkpoint)
}

// startAfresh proposes the scope that the user has chosen to read, if any.
func (c *Console) startAfresh() tea.Cmd {
	terms := c.Terms
	if c.chosen.Browsing {
		terms.Scope = c.chosen.Scope
	}
	return c.chooseReviewer(terms)
}

// start begins a new pairing with the plan that the user has agreed to.
func (c *Console) start(plan *plan.Plan) tea.Cmd {
	c.choose(state.Choice{})
	c.setTab(findingsTab)
	project := c.Project
	trigger := pair.Trigger{Progress: c.progress.set}
	return c.afterSaves(func() tea.Cmd {
		return c.beginRound(func(ctx context.Context) error {
			if err := project.LeaveOut(plan.LeftOut); err != nil {
				return err
			}
			_, err := project.Start(ctx, plan, trigger)
			return err
		}, nil)
	})
}

func (c *Console) whyNotAsk() string { return cmp.Or(c.needReviewersFinding(), c.needThread()) }

func (c *Console) ask() {
	project := c.Project
	id := c.state.Pairing.ID
	finding := *c.selected()
	answered := func(err error) tea.Cmd {
		c.notice = outcome("The reviewer has answered", err)
		if err == nil {
			c.code.RevealAnswer(finding.ID)
		}
		return nil
	}
	c.dialogs.Show(&kit.Prompt{
		Title: "Ask the reviewer",
		Text:  finding.Title,
		Input: kit.NewInput("", "your question"),
		Verb:  "ask",
		Check: picker.NotEmpty,
		OnEnter: func(question string) tea.Cmd {
			return c.begin(asking, func(ctx context.Context) error { return project.Ask(ctx, id, finding, question) }, answered)
		},
	})
}

func (c *Console) finish() {
	project := c.Project
	id := c.state.Pairing.ID
	c.dialogs.Show(kit.Confirm{
		Title: "Finish this pairing?",
		Yes:   "finish",
		Text:  "Its thread is closed, and the report is shown. Rejections are kept for later pairings.",
		OnYes: func() tea.Cmd {
			c.stopWatching()
			c.setTab(reportTab)
			return c.save(save{write: func(context.Context) error { return project.Finish(id) }})
		},
	})
}
