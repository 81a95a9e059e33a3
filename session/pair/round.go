package pair

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"pairhelm/codex"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/reviewer"
)

// round is one checkpoint. Whoever runs it holds the project's turn.
type round struct {
	project *Project
	plan    *plan.Plan
	trigger Trigger
	record  recorder
}

func (p *Project) round(planned *plan.Plan, trigger Trigger) round {
	return round{
		project: p,
		plan:    planned,
		trigger: trigger,
		record:  recorder{journal: p.Journal, checkout: p.Checkout, plan: planned},
	}
}

// run records the round's start, sends the requests in turn, and records its end.
func (r round) run(ctx context.Context) error {
	if nothing := r.plan.Nothing(); nothing != nil {
		return errors.Join(nothing, r.record.noCall(ctx))
	}
	if r.trigger.Automatic {
		if err := r.project.Limiter.Admit(r.plan.Bytes()); err != nil {
			return err
		}
	}
	// The start is saved while the copy is prepared, and before anything is sent.
	var starting errgroup.Group
	starting.Go(func() error { return r.record.start(ctx, r.trigger) })
	r.trigger.tell("preparing the reviewer's copy")
	rev, prepareErr := r.project.Workspace.Prepare(ctx, r.plan.Round.Copy)
	if prepareErr == nil {
		defer rev.CleanUp()
	}
	if err := starting.Wait(); err != nil {
		return err
	}
	end := endOf(r.plan)
	end.Error = codex.Describe(prepareErr)
	if prepareErr == nil {
		r.send(ctx, rev, end)
	}
	saveErr := r.project.Journal.Append(journal.Record{Pairing: r.plan.Round.Pairing.ID, Ended: end})
	if end.Error == nil {
		return saveErr
	}
	if saveErr == nil && r.trigger.Automatic {
		return errors.Join(end.Error, r.project.Limiter.PauseAfter(end.Error))
	}
	return errors.Join(end.Error, saveErr)
}

// send stops at the first request that fails, and notes in end how far it came.
func (r round) send(ctx context.Context, rev *reviewer.Reviewer, end *journal.Ended) {
	for i, request := range r.plan.Requests {
		result, err := r.request(ctx, rev, i)
		end.Log = result.LogPath
		if err != nil {
			end.Error = codex.Describe(err)
			if result.Thread != "" {
				end.Files = request.Files
			}
			return
		}
		end.Coverage = new(coverage.Count(r.plan.Round.Lines, i+1))
	}
}

func (r round) request(ctx context.Context, rev *reviewer.Reviewer, i int) (codex.Result, error) {
	// Read again, since the thread is new after the first request and consent can be revoked.
	pairing, err := r.project.Journal.Pairing(r.plan.Round.Pairing.ID)
	if err != nil {
		return codex.Result{}, err
	}
	if pairing == nil || pairing.Closed {
		return codex.Result{}, errClosed()
	}
	prompt := r.plan.Requests[i].Prompt
	sending := fmt.Sprintf("checkpoint %d, request %d of %d: %d bytes to %s", pairing.Checkpoint, i+1, len(r.plan.Requests), len(prompt), pairing.Model)
	result, err := r.project.call(ctx, rev, pairing, r.trigger, sending, codex.Request{
		Prompt:   prompt,
		Schema:   brief.Schema,
		Optional: []string{"repeats"},
		Timeout:  r.plan.Marker.Timeout,
	})
	if err != nil {
		return result, err
	}
	// An answer that has been paid for is kept, also if the user leaves just now.
	ctx = context.WithoutCancel(ctx)
	answer, err := rev.ReadAnswer(ctx, result.Answer, r.plan.Round.Change)
	if answer == nil {
		return result, err
	}
	return result, errors.Join(err, r.record.answer(ctx, pairing, i, result, answer))
}
