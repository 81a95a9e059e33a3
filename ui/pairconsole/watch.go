package pairconsole

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
)

// watch runs a pairing's checkpoints whenever edits settle.
type watch struct {
	pairing string
	scope   scope.Scope
	stop    context.CancelFunc
}

func (c *Console) whyNotWatch() string {
	switch {
	case c.watch != nil:
		return ""
	case !c.state.Open():
		return "Watching needs an open pairing; r starts one"
	case c.state.Scope.PR != 0:
		return "A pull request cannot be watched; r takes in what was pushed since"
	}
	return ""
}

func (c *Console) toggleWatch() tea.Cmd {
	if c.watch != nil {
		c.stopWatching()
		return c.say(kit.Info, "No longer watching")
	}
	c.watch = &watch{pairing: c.state.Pairing.ID, scope: c.state.Pairing.Scope}
	c.say(kit.Info, "Watching: a checkpoint runs whenever edits settle")
	return c.awaitEdits("")
}

func (c *Console) stopWatching() {
	if c.watch != nil {
		c.watch.stop()
		c.watch = nil
	}
}

func (c *Console) awaitEdits(seen string) tea.Cmd {
	project := c.Project
	w := c.watch
	scope := w.scope
	cmd, stop := c.work.Cancellable(func(ctx context.Context) tea.Msg {
		settled, err := project.Settled(ctx, scope, seen)
		return then(func(c *Console) tea.Cmd {
			switch {
			case c.watch != w:
				return nil
			case err != nil:
				c.stopWatching()
				return c.fail(err)
			case c.job != nil || c.sheet != nil || c.preview != nil || c.dialogs.Open() || c.saves.pending():
				return c.awaitEdits(seen)
			}
			return c.reviewWatched(w, settled)
		})
	})
	w.stop = stop
	return cmd
}

func (c *Console) reviewWatched(w *watch, settled string) tea.Cmd {
	project := c.Project
	id := w.pairing
	checkpoint := func(ctx context.Context) error { return project.Checkpoint(ctx, id, pair.Trigger{Automatic: true}) }
	return c.beginRound(checkpoint, func(err error) tea.Cmd {
		switch {
		case c.watch != w:
			return nil
		case errors.Is(err, plan.ErrNothingNew):
			c.notice = kit.Notice{}
		case errors.Is(err, consent.ErrPaused), err != nil && codex.Describe(err).Kind == codex.KindSession:
			c.stopWatching()
			return c.say(kit.Warning, "Watching has stopped: "+err.Error())
		}
		return c.awaitEdits(settled)
	})
}
