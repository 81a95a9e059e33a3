package pairconsole

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// job is a round or a question that this screen started, and that Escape may cancel.
type job struct {
	doing   string
	started time.Time
	cancel  context.CancelFunc
	// ended is set once the call is over. It runs when what the call left has been read,
	// so that the outcome never shows beside an older state.
	ended func() tea.Cmd
}

type watch struct {
	pairing string
	scope   pair.Scope
	stop    context.CancelFunc
}

func (c *Console) begin(doing string, call func(context.Context) error, after func(error) tea.Cmd) tea.Cmd {
	cmd, cancel := c.work.Cancellable(func(ctx context.Context) tea.Msg {
		err := call(ctx)
		return then(func(c *Console) tea.Cmd {
			c.job.ended = func() tea.Cmd { return after(err) }
			return c.reloadAfterChange()
		})
	})
	c.job = &job{doing: doing, started: time.Now(), cancel: cancel}
	return cmd
}

// beginRound is begin for a review. After may be nil.
func (c *Console) beginRound(call func(context.Context) error, after func(error) tea.Cmd) tea.Cmd {
	c.unstarted = nil
	return c.begin("reviewing", call, func(err error) tea.Cmd {
		switch p := c.pairing; {
		case err == nil && p != nil:
			c.notice = kit.Notice{Text: fmt.Sprintf("Checkpoint %d is reviewed: %s", p.Checkpoint, kit.Count(p.Count(pair.Undecided), "open finding"))}
		case err == nil, errors.Is(err, pair.ErrNothingNew):
			c.notice = outcome("", err)
		case p == nil || p.Error == nil || !strings.Contains(err.Error(), p.Error.Message):
			c.unstarted = err
		}
		if after == nil {
			return nil
		}
		return after(err)
	})
}

func outcome(done string, err error) kit.Notice {
	switch {
	case err == nil:
		return kit.Notice{Text: done, Tone: kit.Success}
	case errors.Is(err, pair.ErrNothingNew):
		return kit.Notice{Text: "Nothing sent: " + strings.TrimPrefix(err.Error(), pair.ErrNothingNew.Error()+": ")}
	case codex.Describe(err).Kind == codex.KindCancelled:
		return kit.Notice{Text: "Cancelled", Tone: kit.Warning}
	}
	return kit.Failed(err)
}

func (c *Console) whyBusy() string {
	if c.running() {
		return "The reviewer is still at work"
	}
	return ""
}

func (c *Console) needThread() string {
	if !c.open() {
		return "There is no open pairing; r starts one"
	}
	return c.whyBusy()
}

func (c *Console) review() tea.Cmd {
	if !c.open() {
		return c.startAfresh()
	}
	project, id := c.Project, c.pairing.ID
	return c.beginRound(func(ctx context.Context) error { return project.Checkpoint(ctx, id, pair.Trigger{}) }, nil)
}

func (c *Console) startAfresh() tea.Cmd { return c.chooseReviewer(c.Terms) }

func (c *Console) start(plan *pair.Plan) tea.Cmd {
	c.stopWatching()
	c.sheet, c.undo, c.pinned = nil, nil, ""
	c.setTab(findingsTab)
	project := c.Project
	return c.beginRound(func(ctx context.Context) error {
		_, err := project.Start(ctx, plan, pair.Trigger{})
		return err
	}, nil)
}

func (c *Console) ask() {
	project, id, finding := c.Project, c.pairing.ID, *c.selected()
	c.dialogs.Show(&kit.Prompt{Title: "Ask the reviewer", Text: finding.Title, Input: kit.NewInput("", "your question"), Verb: "ask", Check: notEmpty,
		OnEnter: func(question string) tea.Cmd {
			if c.job != nil {
				return c.fail(errors.New("a checkpoint has begun meanwhile; ask again when it is done"))
			}
			return c.begin("asking", func(ctx context.Context) error { return project.Ask(ctx, id, finding, question) }, func(err error) tea.Cmd {
				if c.notice = outcome("The reviewer has answered", err); c.selected() != nil && c.selected().ID == finding.ID {
					c.code.toCardEnd = err == nil
				}
				return nil
			})
		}})
}

func notEmpty(answer string) error {
	if answer == "" {
		return errors.New("type something, or press Escape")
	}
	return nil
}

func (c *Console) toggleWatch() tea.Cmd {
	if c.watch != nil {
		c.stopWatching()
		c.notice.Text = "No longer watching"
		return nil
	}
	c.watch = &watch{pairing: c.pairing.ID, scope: c.pairing.Scope}
	c.notice.Text = "Watching: a checkpoint runs whenever edits settle"
	return c.awaitEdits("")
}

func (c *Console) stopWatching() {
	if c.watch != nil {
		c.watch.stop()
		c.watch = nil
	}
}

func (c *Console) awaitEdits(seen string) (cmd tea.Cmd) {
	project, w := c.Project, c.watch
	scope := w.scope
	cmd, w.stop = c.work.Cancellable(func(ctx context.Context) tea.Msg {
		tree, err := project.Settled(ctx, scope, seen)
		return then(func(c *Console) tea.Cmd {
			switch {
			case c.watch != w:
				return nil
			case err != nil:
				c.stopWatching()
				return c.fail(err)
			case c.job != nil || c.sheet != nil:
				return c.awaitEdits(seen)
			}
			return c.reviewWatched(w, tree)
		})
	})
	return cmd
}

func (c *Console) reviewWatched(w *watch, tree string) tea.Cmd {
	project, id := c.Project, w.pairing
	checkpoint := func(ctx context.Context) error { return project.Checkpoint(ctx, id, pair.Trigger{Automatic: true}) }
	return c.beginRound(checkpoint, func(err error) tea.Cmd {
		switch {
		case c.watch != w:
			return nil
		case errors.Is(err, pair.ErrNothingNew):
			c.notice = kit.Notice{}
		case errors.Is(err, pair.ErrPaused), err != nil && codex.Describe(err).Kind == codex.KindSession:
			c.stopWatching()
			c.notice = kit.Notice{Text: "Watching has stopped: " + err.Error(), Tone: kit.Warning}
			return nil
		}
		return c.awaitEdits(tree)
	})
}

func (c *Console) finish() {
	id := c.pairing.ID
	c.dialogs.Show(kit.Confirm{Title: "Finish this pairing?", Yes: "finish", Text: "Its thread is closed, and the report is shown. Rejections are kept for later pairings.",
		OnYes: func() tea.Cmd {
			c.stopWatching()
			c.setTab(reportTab)
			return tea.Batch(c.fail(c.Project.Finish(id)), c.reloadAfterChange())
		}})
}

// allow asks for standing consent, or offers to take it back.
func (c *Console) allow() tea.Cmd {
	if c.standing.Consent == nil || c.lapsed {
		terms := c.Terms
		terms.Standing = true
		return c.chooseReviewer(terms)
	}
	c.dialogs.Show(kit.Confirm{Title: "Revoke consent?", Yes: "revoke", Text: "Automatic reviews stop, and every open pairing here is closed.",
		OnYes: func() tea.Cmd {
			c.stopWatching()
			c.notice = outcome("Consent is revoked", c.Project.Revoke())
			return c.reloadAfterChange()
		}})
	return nil
}

func (c *Console) togglePause() tea.Cmd {
	if c.standing.Pause != nil {
		c.notice = outcome("Automatic reviews go on", c.Project.Resume())
	} else {
		c.notice = outcome("Automatic reviews are paused", c.Project.Pause())
	}
	return c.reloadAfterChange()
}
