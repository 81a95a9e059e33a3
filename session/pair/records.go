package pair

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
)

// recordStart saves the start of a round, and of its pairing if that is new.
func (p *Project) recordStart(ctx context.Context, plan *plan.Plan, trigger Trigger) error {
	round := plan.Round
	if err := p.keepTrees(ctx, plan); err != nil {
		return err
	}
	id := round.Pairing.ID
	var records []journal.Record
	if id == "" {
		id = strings.ToLower(rand.Text()[:8])
		records = append(records, journal.Record{Begun: &plan.Terms})
		// Pruning only saves room, so its failure need not stop a review.
		_ = p.Journal.Prune()
	}
	if !round.Span.Continues {
		records = append(records, journal.Record{BaselineSet: baseOf(plan)})
	}
	records = append(records, journal.Record{Started: &journal.Started{
		PlanSummary: summaryOf(plan),
		Automatic:   trigger.Automatic,
		Session:     trigger.Session,
		NewThread:   plan.NewThread,
		Renamed:     round.Renamed,
	}})
	if err := p.save(id, plan, records); err != nil {
		return err
	}
	round.Pairing.ID = id
	return nil
}

// recordNoCall saves what a checkpoint with nothing to send has still found out.
func (p *Project) recordNoCall(ctx context.Context, plan *plan.Plan) error {
	pairing := plan.Round.Pairing
	span := plan.Round.Span
	if pairing.ID == "" {
		return nil
	}
	var records []journal.Record
	if span.Reset != "" {
		records = append(records, journal.Record{BaselineSet: baseOf(plan)})
	}
	if !isAsRecorded(plan) {
		records = append(records, journal.Record{Checked: new(summaryOf(plan))})
	}
	// The change that failed has been taken back, so the reviewer has seen the code as it is.
	if pairing.Error != nil && pairing.Calls > 0 && span.Continues && !plan.NewThread {
		records = append(records, journal.Record{Ended: endOf(plan)})
	}
	if len(records) > 0 {
		if err := p.keepTrees(ctx, plan); err != nil {
			return err
		}
	}
	return p.save(pairing.ID, plan, records)
}

// isAsRecorded reports a plan that has found out nothing that the journal lacks.
func isAsRecorded(plan *plan.Plan) bool {
	pairing := plan.Round.Pairing
	return pairing.Coverage == plan.Coverage &&
		pairing.Target == plan.Round.Span.Target &&
		slices.Equal(pairing.Withheld, plan.Withheld) &&
		slices.Equal(pairing.Remarks, plan.Remarks) &&
		len(plan.Round.RenamedPrivate) == 0
}

// keepTrees makes a round's trees safe from git's garbage collection.
func (p *Project) keepTrees(ctx context.Context, plan *plan.Plan) error {
	repo, err := p.Checkout.Repo(ctx)
	if err != nil {
		return err
	}
	return repo.Store.Keep(ctx, plan.Round.Span.Origin, plan.Round.Span.Target)
}

// save appends a pairing's records, after the plan's terms if those have changed.
func (p *Project) save(id string, plan *plan.Plan, records []journal.Record) error {
	return p.Journal.Update(func(h *journal.History) ([]journal.Record, error) {
		if was := h.Find(id); was != nil && isAmended(was.Terms, plan.Terms) {
			records = slices.Insert(records, 0, journal.Record{Amended: &plan.Terms})
		}
		for i := range records {
			records[i].Pairing = id
		}
		return records, nil
	})
}

// isAmended compares the terms that may change within a pairing.
func isAmended(was, now consent.Terms) bool {
	return was.Scope != now.Scope || was.AgentRequests != now.AgentRequests || !slices.Equal(was.LeftOut, now.LeftOut)
}

// recordAnswer gives the findings their ids and labels under the journal's lock, so that a
// decision made meanwhile is not lost.
func (p *Project) recordAnswer(plan *plan.Plan, i int, result codex.Result, answer *brief.Answer) error {
	answered := &journal.Answered{Call: journal.CallOf(result), Files: plan.Requests[i].Files, Summary: answer.Summary}
	if i == 0 {
		answered.Told = plan.Round.Told
	}
	closed := false
	err := p.Journal.Update(func(h *journal.History) ([]journal.Record, error) {
		pairing := h.Find(plan.Round.Pairing.ID)
		if pairing == nil {
			return nil, errClosed()
		}
		closed = pairing.Closed
		answered.Findings = finding.Merge(answer.Findings, h.Known(pairing))
		for _, id := range answer.Resolved {
			// A file that is not in the copy only seems to be rid of its fault.
			if f := pairing.Finding(id); f != nil && !plan.Round.Copy.Withheld(f.File) {
				answered.Resolved = append(answered.Resolved, id)
			}
		}
		return []journal.Record{{Pairing: pairing.ID, Answered: answered}}, nil
	})
	if err == nil && closed {
		// Revoking removes the copy, so this answer may have been given blind.
		return errClosed()
	}
	return err
}

func baseOf(plan *plan.Plan) *journal.BaselineSet {
	span := plan.Round.Span
	return &journal.BaselineSet{Tree: span.Origin, HeadPosition: span.HeadPosition, PendingCommits: span.PendingCommits}
}

func summaryOf(plan *plan.Plan) journal.PlanSummary {
	return journal.PlanSummary{
		Target:         plan.Round.Span.Target,
		Withheld:       plan.Withheld,
		Remarks:        plan.Remarks,
		Coverage:       &plan.Coverage,
		RenamedPrivate: plan.Round.RenamedPrivate,
	}
}

func endOf(plan *plan.Plan) *journal.Ended {
	span := plan.Round.Span
	return &journal.Ended{Tree: span.Target, HeadPosition: span.HeadPosition, PendingCommits: span.PendingAfter}
}
