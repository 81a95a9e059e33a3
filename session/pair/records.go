package pair

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// maxCauses bounds the reviewed files that a finding in another file is tied to.
const maxCauses = 20

// recorder writes what becomes of a plan to the journal.
type recorder struct {
	journal  *journal.Journal
	checkout *scope.Checkout
	plan     *plan.Plan
}

// start saves the start of a round, and of its pairing if that is new.
func (r recorder) start(ctx context.Context, trigger Trigger) error {
	plan := r.plan
	round := plan.Round
	if err := r.keepTrees(ctx); err != nil {
		return err
	}
	id := round.Pairing.ID
	var records []journal.Record
	if id == "" {
		id = strings.ToLower(rand.Text()[:8])
		records = append(records, journal.Record{Begun: &plan.Terms})
		// Pruning only saves room, so its failure need not stop a review.
		_ = r.journal.Prune()
	}
	if !round.Span.Continues {
		records = append(records, journal.Record{BaselineSet: baseOf(plan)})
	}
	records = append(records, journal.Record{Started: &journal.Started{
		PlanSummary: summaryOf(plan),
		Automatic:   trigger.Automatic,
		Session:     trigger.Session,
		NewThread:   plan.NewThread,
	}})
	if err := r.save(id, records); err != nil {
		return err
	}
	round.Pairing.ID = id
	return nil
}

// noCall saves what a checkpoint with nothing to send has still found out.
func (r recorder) noCall(ctx context.Context) error {
	plan := r.plan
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
		if err := r.keepTrees(ctx); err != nil {
			return err
		}
	}
	return r.save(pairing.ID, records)
}

// isAsRecorded reports a plan that has found out nothing that the journal lacks.
func isAsRecorded(plan *plan.Plan) bool {
	pairing := plan.Round.Pairing
	return pairing.Coverage == plan.Coverage &&
		pairing.Target == plan.Round.Span.Target &&
		slices.Equal(pairing.Withheld, plan.Withheld) &&
		slices.Equal(pairing.Remarks, plan.Remarks) &&
		len(plan.Round.RenamedPrivate)+len(plan.Round.Concerns)+len(plan.Round.Back) == 0
}

// keepTrees makes a round's trees safe from git's garbage collection.
func (r recorder) keepTrees(ctx context.Context) error {
	repo, err := r.checkout.Repo(ctx)
	if err != nil {
		return err
	}
	return repo.Store.Keep(ctx, r.plan.Round.Span.Origin, r.plan.Round.Span.Target)
}

// save appends a pairing's records, after the plan's terms if those have changed.
func (r recorder) save(id string, records []journal.Record) error {
	return r.journal.Update(func(h *journal.History) ([]journal.Record, error) {
		if was := h.Find(id); was != nil && isAmended(was.Terms, r.plan.Terms) {
			records = slices.Insert(records, 0, journal.Record{Amended: &r.plan.Terms})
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

// answer gives the reported findings their ids, and saves them with what the reviewer has resolved.
func (r recorder) answer(ctx context.Context, pairing *journal.Pairing, i int, result codex.Result, answer *reviewer.Answer) error {
	files := r.plan.Requests[i].Files
	answered := &journal.Answered{
		Call:     journal.CallOf(result),
		Files:    files,
		Summary:  answer.Summary,
		Coverage: new(coverage.Count(r.plan.Round.Lines, i+1)),
	}
	if i == 0 {
		answered.Told = r.plan.Round.Told
	}
	for i, f := range answer.Findings {
		answer.Findings[i].IsPosted = slices.Contains(r.plan.Round.Posted, f.Repeats)
	}
	known, err := r.journal.Findings(pairing.MayMeet)
	if err != nil {
		return err
	}
	if err := r.plan.Round.Follower.Follow(ctx, known); err != nil {
		return err
	}
	if err := errors.Join(r.journal.Versions.Save(answer.Versions...), r.addCauses(ctx, answer.Findings, files)); err != nil {
		return err
	}
	if err := r.resolve(answered, pairing, known, answer.Resolved); err != nil {
		return err
	}
	closed := false
	err = r.journal.Update(func(h *journal.History) ([]journal.Record, error) {
		now := h.Find(pairing.ID)
		if now == nil {
			return nil, errClosed()
		}
		closed = now.Closed
		for _, f := range finding.Merge(answer.Findings, known, h.Findings.Has) {
			answered.Findings = append(answered.Findings, journal.EntryOf(f))
		}
		return []journal.Record{{Pairing: pairing.ID, Answered: answered}}, nil
	})
	if err == nil && closed {
		// Revoking removes the copy, so this answer may have been given blind.
		return errClosed()
	}
	return err
}

// addCauses ties each finding in a file that is not under review to the files that were sent.
// Otherwise the next review of the same change would not meet it.
func (r recorder) addCauses(ctx context.Context, findings []finding.Reported, sent []string) (err error) {
	reviewed := withhold.Set{}
	for _, request := range r.plan.Requests {
		maps.Copy(reviewed, withhold.SetOf(request.Files))
	}
	var causes []anchor.Anchor
	for i := range findings {
		if reviewed.Has(findings[i].File) {
			continue
		}
		if causes == nil {
			causes, err = r.plan.Round.Follower.WholeFiles(ctx, r.plan.Round.Span.Target, sent[:min(len(sent), maxCauses)])
		}
		findings[i].Trail.Causes = causes
	}
	return err
}

// resolve takes the reviewer's word on the findings that its pairing answers for.
func (r recorder) resolve(answered *journal.Answered, pairing *journal.Pairing, known []finding.Finding, ids []string) error {
	named := withhold.SetOf(ids)
	answered.FixedIn = map[string][]string{}
	for _, f := range known {
		// A file that is not in the copy only seems to be rid of its fault.
		if !named.Has(f.ID) || !pairing.Has(f.ID) || f.Resolved || r.plan.Round.Copy.Withheld(f.File) {
			continue
		}
		versions, err := r.plan.Round.Follower.FixedIn(&f)
		if err != nil {
			return err
		}
		answered.Resolved = append(answered.Resolved, f.ID)
		answered.FixedIn[f.ID] = versions
	}
	return nil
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
		Concerns:       plan.Round.Concerns,
		Back:           plan.Round.Back,
	}
}

func endOf(plan *plan.Plan) *journal.Ended {
	span := plan.Round.Span
	return &journal.Ended{Tree: span.Target, HeadPosition: span.HeadPosition, PendingCommits: span.PendingAfter}
}
