package pair

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"pairhelm/session/config"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/scope"
	"pairhelm/session/sandbox"
)

const tidyEvery = 10 * time.Minute

// Plan prepares the first round of a new pairing. It sends nothing.
func (p *Project) Plan(ctx context.Context, terms consent.Terms) (*plan.Plan, error) {
	terms, err := terms.Checked()
	if err != nil {
		return nil, err
	}
	if err := p.Checkout.CheckFolders(terms.Includes); err != nil {
		return nil, err
	}
	terms.Scope = terms.Scope.ForReview()
	// The plan's sheet lists the requests, where there are any to be had.
	terms.AgentRequests = p.planner().Requests != nil
	return p.PlanNext(ctx, &journal.Pairing{Terms: terms})
}

// PlanNext prepares a pairing's next checkpoint. It sends nothing.
func (p *Project) PlanNext(ctx context.Context, pairing *journal.Pairing) (*plan.Plan, error) {
	return p.PlanCheckpoint(ctx, pairing, plan.Next{})
}

// PlanCheckpoint is PlanNext with a note, or with a wider scope.
func (p *Project) PlanCheckpoint(ctx context.Context, pairing *journal.Pairing, next plan.Next) (*plan.Plan, error) {
	return p.plan(ctx, journal.OrNone(pairing), next, nil)
}

func (p *Project) plan(ctx context.Context, pairing *journal.Pairing, next plan.Next, agent *scope.HeadPosition) (*plan.Plan, error) {
	if pairing.Standing {
		// An automatic pairing follows the standing consent, also when it is continued by hand.
		standing, err := p.Consent.Read()
		if err != nil {
			return nil, err
		}
		pairing = pairing.Clone()
		pairing.AgentRequests = standing.Consent != nil && standing.Consent.AgentRequests
	}
	p.Tidy(ctx)
	return p.planner().Plan(ctx, pairing, next, agent)
}

// Unreviewed reports whether a checkpoint, widened if need be, would have an edit to send.
// Unlike a plan, it stores nothing.
func (p *Project) Unreviewed(ctx context.Context, pairing *journal.Pairing) (bool, error) {
	return p.planner().Unreviewed(ctx, journal.OrNone(pairing))
}

// Tidy drops, now and then, the pairings, snapshots and copies that are no longer needed.
// It only saves room, so its failures need not stop a review.
func (p *Project) Tidy(ctx context.Context) {
	repo, err := p.Checkout.Repo(ctx)
	if err != nil {
		return
	}
	stamp := filepath.Join(p.state, "tidied")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < tidyEvery && !repo.Store.Crowded() {
		return
	}
	_ = os.WriteFile(stamp, []byte(time.Now().Format(time.RFC3339)), 0o600)
	_ = p.Journal.Prune()
	var trees []string
	if err := p.Journal.View(func(h *journal.History) { trees = h.Trees() }); err == nil {
		repo.Store.Retain(ctx, trees)
	}
	sandbox.RemoveOld(config.StateDir(), sandbox.MaxAge)
}
