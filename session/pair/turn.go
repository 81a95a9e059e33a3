package pair

import (
	"context"
	"fmt"
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/pair/scope"
	"pairhelm/session/storage"
)

const (
	// A review waits this long for another, or this long for one that shows no sign of life.
	turnWait    = 30 * time.Minute
	stalledWait = 10 * time.Second

	maxEventsPerCall = 300
)

// Trigger says what asked for a round.
type Trigger struct {
	Automatic bool   // Nobody asked just now, so pauses and caps hold.
	Session   string // The Pi session that is to hear of the findings.
	Progress  func(text string)
	// Waiting is told which process has the project's turn. Without it, Progress is.
	Waiting func(text string)

	agent *scope.HeadPosition // HEAD before the agent's edits, which it may have committed since.
}

func (t Trigger) tell(text string) {
	if t.Progress != nil {
		t.Progress(text)
	}
}

// Start runs the plan that the user agreed to. If another checkpoint has overtaken it, it
// is planned again on the same terms. Once there is a pairing it gives its id, also when
// the round fails.
func (p *Project) Start(ctx context.Context, plan *plan.Plan, trigger Trigger) (id string, err error) {
	err = p.inTurn(ctx, trigger, func() error {
		current, err := p.upToDate(ctx, plan)
		if err != nil {
			return err
		}
		return p.round(current, trigger).run(ctx)
	})
	return plan.Round.Pairing.ID, err
}

// upToDate plans a checkpoint again if another one has run since it was planned.
func (p *Project) upToDate(ctx context.Context, plan *plan.Plan) (*plan.Plan, error) {
	planned := plan.Round.Pairing
	if planned.ID == "" {
		return plan, nil
	}
	pairing, err := p.Pairings.stillOpen(planned.ID)
	if err != nil {
		return nil, err
	}
	if pairing.Checkpoint == planned.Checkpoint && pairing.Baseline == planned.Baseline && pairing.Calls == planned.Calls {
		return plan, nil
	}
	return p.PlanCheckpoint(ctx, pairing, plan.Round.Next)
}

// Checkpoint sends what has changed since a pairing's last good round.
func (p *Project) Checkpoint(ctx context.Context, id string, trigger Trigger) error {
	return p.inTurn(ctx, trigger, func() error {
		pairing, err := p.Pairings.stillOpen(id)
		if err != nil {
			return err
		}
		plan, err := p.PlanNext(ctx, pairing)
		if err != nil {
			return err
		}
		return p.round(plan, trigger).run(ctx)
	})
}

// inTurn does work when no other review of the project runs.
func (p *Project) inTurn(ctx context.Context, trigger Trigger, work func() error) error {
	notify := trigger.Waiting
	if notify == nil {
		notify = trigger.tell
	}
	unlock, err := storage.Lock(ctx, p.Journal.RoundLock, storage.Wait{
		Limit:   turnWait,
		Stalled: stalledWait,
		Notify: func(holder storage.Holder) {
			notify(fmt.Sprintf("waiting for another review of this project, in %s", holder))
		},
	})
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

func errClosed() error {
	return codex.Errorf(codex.KindConsent, "the pairing was closed while this review ran, so no more was sent")
}

// call takes one turn on a pairing's thread, always on its own terms.
func (p *Project) call(ctx context.Context, rev *reviewer.Reviewer, pairing *journal.Pairing, trigger Trigger, sending string, req codex.Request) (codex.Result, error) {
	req.Model = pairing.Model
	req.Effort = pairing.Effort
	req.Thread = pairing.Thread
	req.Keep = true
	events := 0
	req.OnEvent = func(event codex.Event) {
		trigger.tell(event.String())
		events++
		if events <= maxEventsPerCall {
			// If the journal cannot be written, saving the answer will say so.
			_ = p.Journal.Append(journal.Record{Pairing: pairing.ID, Event: &event})
		}
	}
	req.OnEvent(codex.Event{Kind: "sending", Text: sending})
	return rev.Run(ctx, req)
}
