package flow

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

const checkpointNote = "A note for this checkpoint"

// errMustAsk ends a checkpoint's job before anything is sent, so that the sheet can open.
var errMustAsk = errors.New("the checkpoint needs the user's word")

// Review starts a pairing, runs its checkpoints and finishes it.
type Review struct {
	Env     *Env
	Consent *Consent
	// OnStart runs when a new pairing begins, OnFirstRound when that has been reviewed,
	// and OnFinish when the user finishes it.
	OnStart, OnFirstRound, OnFinish func()

	Note      string // For the next checkpoint.
	Unstarted error  // Why the latest round never began, which no journal records.
}

// Next starts a pairing, or runs the next checkpoint of the one that is open.
func (r *Review) Next() tea.Cmd {
	if !r.Env.State.Open() {
		return r.StartAfresh()
	}
	return r.Env.Saves.After(r.checkpoint)
}

// StartAfresh proposes the scope that the user has chosen to read, if any.
func (r *Review) StartAfresh() tea.Cmd {
	terms := newTerms(r.Env)
	terms.Scope = r.Env.Feed.Chosen.Scope.ForReview()
	return chooseModel(r.Env, whichReviewer, terms, r.Propose)
}

// Propose asks consent for a new pairing.
func (r *Review) Propose(terms consent.Terms) tea.Cmd {
	return r.Consent.Ask(sheet.New(terms), r.start)
}

func (r *Review) start(agreed *sheet.Sheet) tea.Cmd {
	r.Env.Feed.Choose(state.Choice{})
	r.OnStart()
	run := func(ctx context.Context) error { return r.send(ctx, agreed.Plan) }
	return r.Env.Saves.After(func() tea.Cmd { return r.beginRound(run, nil) })
}

// send runs in the background.
func (r *Review) send(ctx context.Context, plan *plan.Plan) error {
	_, err := r.Env.Project.Start(ctx, plan, pair.Trigger{Progress: r.Env.Jobs.Report})
	return err
}

// beginRound starts a job that reviews, and says how it went. After may be nil.
func (r *Review) beginRound(call func(context.Context) error, after func(error) tea.Cmd) tea.Cmd {
	env := r.Env
	r.Unstarted = nil
	before := env.State.LatestRound()
	return env.Jobs.Begin(tasks.Reviewing, call, func(err error) tea.Cmd {
		p := env.State.Pairing
		ran := p != nil && env.State.LatestRound() != before
		switch {
		case errors.Is(err, errMustAsk):
			// The sheet opens.
		case err == nil && env.State.Shortfall != nil:
			// The standing notice says what was not reviewed.
		case err == nil && ran:
			open := kit.Count(finding.CountOpen(p.Findings), "open finding")
			env.Status.Say(kit.Info, fmt.Sprintf("Checkpoint %d is reviewed: %s", p.Checkpoint, open))
		case errors.Is(err, plan.ErrNothingNew):
			env.Status.Show(tasks.Outcome("", err))
		case env.Jobs.ReviewerAtWork():
			// It waited in vain for another process's round, which is still the one to show.
			env.Status.Show(tasks.Outcome("", err))
		case !ran || p.Error == nil:
			r.Unstarted = err
		}
		if ran && p.Checkpoint == 1 {
			r.OnFirstRound()
		}
		if after == nil {
			return nil
		}
		return after(err)
	})
}

// NoteThenCheckpoint tells the reviewer what the latest edits are for.
func (r *Review) NoteThenCheckpoint() {
	r.Env.Dialogs.Show(&kit.Prompt{
		Title:    checkpointNote,
		Input:    kit.NewInput(r.Note, "what the edits are for"),
		Verb:     "review",
		Precious: true,
		OnEnter: func(note string) tea.Cmd {
			r.Note = note
			return r.Env.Saves.After(r.checkpoint)
		},
	})
}

// checkpoint runs under the pairing's consent. It asks first only when there is work
// outside the scope that it could take in, or when it must start a new thread.
func (r *Review) checkpoint() tea.Cmd {
	if !r.Env.State.Open() {
		return r.Env.Status.Say(kit.Warning, r.Env.NeedThread())
	}
	project := r.Env.Project
	id := r.Env.State.Pairing.ID
	next := plan.Next{Note: r.Note}
	var offer *sheet.Sheet
	run := func(ctx context.Context) error {
		pairing, err := project.Pairings.Resumable(ctx, id)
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
		return r.send(ctx, plan)
	}
	return r.beginRound(run, func(err error) tea.Cmd {
		if errors.Is(err, errMustAsk) {
			return r.Consent.Ask(offer, r.startCheckpoint)
		}
		return r.dropNoteIfSent(err)
	})
}

func (r *Review) startCheckpoint(agreed *sheet.Sheet) tea.Cmd {
	r.Note = agreed.Next.Note
	return r.beginRound(func(ctx context.Context) error { return r.send(ctx, agreed.Plan) }, r.dropNoteIfSent)
}

// dropNoteIfSent keeps the note for the next try when the checkpoint did not complete.
func (r *Review) dropNoteIfSent(err error) tea.Cmd {
	if err == nil {
		r.Note = ""
	}
	return nil
}

// Finish asks whether to close the pairing's thread.
func (r *Review) Finish() {
	project := r.Env.Project
	id := r.Env.State.Pairing.ID
	r.Env.Dialogs.Show(kit.Confirm{
		Title: "Finish this pairing?",
		Yes:   "finish",
		Text:  "Its thread is closed, and the report is shown. Rejections are kept for later pairings.",
		OnYes: func() tea.Cmd {
			r.OnFinish()
			return r.Env.Saves.Add(tasks.Save{Write: func(context.Context) error { return project.Pairings.Finish(id) }})
		},
	})
}

// Failure is why the latest round gave no review, or not a whole one.
func (r *Review) Failure() error {
	now := r.Env.State
	switch {
	case r.Env.Jobs.ReviewerAtWork():
		return nil
	case r.Unstarted != nil:
		return r.Unstarted
	case now.Pairing != nil && now.Pairing.Error != nil:
		return now.Pairing.Error
	case now.Shortfall != nil:
		return now.Shortfall
	}
	return nil
}

// Report is the pairing's, with any failure that kept its latest round from starting.
func (r *Review) Report() report.Report {
	report := report.Of(r.Env.State.Pairing)
	report.Comments = r.Env.State.Comments
	if r.Unstarted != nil {
		report.Fail(r.Unstarted)
	}
	return report
}
