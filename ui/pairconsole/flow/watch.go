package flow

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
	"pairhelm/ui/pairconsole/tasks"
)

// Watch runs a pairing's checkpoints whenever edits settle.
type Watch struct {
	Env    *Env
	Review *Review
	// Deciding reports that the user has a sheet or a fix before them, which a review must
	// wait for.
	Deciding func() bool

	current *watched
}

type watched struct {
	pairing string
	scope   scope.Scope
	stop    context.CancelFunc
}

// On reports whether a pairing is being watched.
func (w *Watch) On() bool { return w.current != nil }

// WhyNot is empty when Toggle can run.
func (w *Watch) WhyNot() string {
	switch {
	case w.On():
		return ""
	case !w.Env.State.Open():
		return "Watching needs an open pairing; r starts one"
	case w.Env.State.Scope.PR != 0:
		return "A pull request cannot be watched; r takes in what was pushed since"
	}
	return ""
}

// Toggle starts or stops watching.
func (w *Watch) Toggle() tea.Cmd {
	if w.On() {
		w.Stop()
		return w.Env.Status.Say(kit.Info, "No longer watching")
	}
	pairing := w.Env.State.Pairing
	w.current = &watched{pairing: pairing.ID, scope: pairing.Scope}
	w.Env.Status.Say(kit.Info, "Watching: a checkpoint runs whenever edits settle")
	return w.awaitEdits("")
}

// Stop ends any watching.
func (w *Watch) Stop() {
	if w.On() {
		w.current.stop()
		w.current = nil
	}
}

func (w *Watch) awaitEdits(seen string) tea.Cmd {
	env := w.Env
	this := w.current
	cmd, stop := env.Work.Cancellable(func(ctx context.Context) tea.Msg {
		settled, err := env.Project.Settled(ctx, this.scope, seen)
		return tasks.Then(func() tea.Cmd {
			switch {
			case w.current != this:
				return nil
			case err != nil:
				w.Stop()
				return env.Status.Show(kit.Failed(err))
			case env.Jobs.Current != nil || env.Dialogs.Open() || env.Saves.Pending() > 0 || w.Deciding():
				return w.awaitEdits(seen)
			}
			return w.review(settled)
		})
	})
	this.stop = stop
	return cmd
}

func (w *Watch) review(settled string) tea.Cmd {
	env := w.Env
	this := w.current
	checkpoint := func(ctx context.Context) error {
		return env.Project.Checkpoint(ctx, this.pairing, pair.Trigger{Automatic: true})
	}
	return w.Review.beginRound(checkpoint, func(err error) tea.Cmd {
		switch {
		case w.current != this:
			return nil
		case errors.Is(err, plan.ErrNothingNew):
			env.Status.Clear()
		case errors.Is(err, consent.ErrPaused), err != nil && codex.Describe(err).Kind == codex.KindSession:
			w.Stop()
			return env.Status.Say(kit.Warning, "Watching has stopped: "+err.Error())
		}
		return w.awaitEdits(settled)
	})
}
