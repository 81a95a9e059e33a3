package pairconsole

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/session/pair/plan"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/sheet"
)

// errMustAsk ends a checkpoint's job before anything is sent, so that the sheet can open.
var errMustAsk = errors.New("the checkpoint needs the user's word")

// noteThenCheckpoint tells the reviewer what the latest edits are for.
func (c *Console) noteThenCheckpoint() {
	c.dialogs.Show(&kit.Prompt{
		Title: "A note for this checkpoint",
		Input: kit.NewInput(c.note, "what the edits are for"),
		Verb:  "review",
		OnEnter: func(note string) tea.Cmd {
			c.note = note
			return c.afterSaves(c.checkpoint)
		},
	})
}

// checkpoint runs under the pairing's consent. It asks first only when there is work
// outside the scope that it could take in, or when it must start a new thread.
func (c *Console) checkpoint() tea.Cmd {
	if !c.state.Open() {
		return c.say(kit.Warning, c.needThread())
	}
	project := c.Project
	id := c.state.Pairing.ID
	next := plan.Next{Note: c.note}
	trigger := pair.Trigger{Progress: c.progress.set}
	var offer *sheet.Sheet
	run := func(ctx context.Context) error {
		pairing, err := project.Resumable(ctx, id)
		if err != nil {
			return err
		}
		plan, err := project.PlanCheckpoint(ctx, pairing, next)
		if err != nil {
			return err
		}
		offer = sheet.ForCheckpoint(pairing, plan, next)
		if offer != nil {
			return errMustAsk
		}
		_, err = project.Start(ctx, plan, trigger)
		return err
	}
	return c.beginRound(run, func(err error) tea.Cmd {
		if errors.Is(err, errMustAsk) {
			return c.openSheet(offer)
		}
		return c.dropNoteIfSent(err)
	})
}

// dropNoteIfSent keeps the note for the next try when the checkpoint did not complete.
func (c *Console) dropNoteIfSent(err error) tea.Cmd {
	if err == nil {
		c.note = ""
	}
	return nil
}

// startCheckpoint runs the plan that the user has agreed to on the sheet.
func (c *Console) startCheckpoint(plan *plan.Plan) tea.Cmd {
	project := c.Project
	trigger := pair.Trigger{Progress: c.progress.set}
	return c.beginRound(func(ctx context.Context) error {
		_, err := project.Start(ctx, plan, trigger)
		return err
	}, c.dropNoteIfSent)
}

func (c *Console) toggleWiden() tea.Cmd {
	changed := *c.sheet
	changed.Next.Widen = !changed.Next.Widen
	return c.openSheet(&changed)
}

func (c *Console) amendCheckpointNote() {
	changed := *c.sheet
	c.dialogs.Show(&kit.Prompt{
		Title: "A note for this checkpoint",
		Input: kit.NewInput(changed.Next.Note, "optional"),
		OnEnter: func(note string) tea.Cmd {
			c.note = note
			changed.Next.Note = note
			return c.openSheet(&changed)
		},
	})
}
