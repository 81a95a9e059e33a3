package pair

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"pairhelm/session/config"
	"pairhelm/session/pair/internal/journal"
	"pairhelm/session/pair/internal/reviewcopy"
	"pairhelm/session/pair/internal/scope"
)

const tidyEvery = 10 * time.Minute

// Plan prepares the first round of a new pairing. It sends nothing.
func (p *Project) Plan(ctx context.Context, terms Terms) (*Plan, error) {
	terms, err := terms.Checked()
	if err != nil {
		return nil, err
	}
	if err := p.checkout.CheckFolders(terms.Includes); err != nil {
		return nil, err
	}
	terms.Scope.Widened = false
	// The plan's sheet lists the requests, where there are any to be had.
	terms.AgentRequests = p.planner().Requests != nil
	return p.PlanNext(ctx, &Pairing{Terms: terms})
}

// PlanNext prepares a pairing's next checkpoint. It sends nothing.
func (p *Project) PlanNext(ctx context.Context, pairing *Pairing) (*Plan, error) {
	return p.PlanCheckpoint(ctx, pairing, Next{})
}

// PlanCheckpoint is PlanNext with a note, or with a wider scope.
func (p *Project) PlanCheckpoint(ctx context.Context, pairing *Pairing, next Next) (*Plan, error) {
	return p.plan(ctx, pairing.recorded(), next, nil)
}

func (p *Project) plan(ctx context.Context, pairing *journal.Pairing, next Next, agent *scope.HeadPosition) (*Plan, error) {
	if pairing.Standing {
		// An automatic pairing follows the standing consent, also when it is continued by hand.
		standing, err := p.consent.Read()
		if err != nil {
			return nil, err
		}
		pairing = pairing.Clone()
		pairing.LeftOut = standing.LeftOut
		pairing.AgentRequests = standing.Consent != nil && standing.Consent.AgentRequests
	}
	p.tidy(ctx)
	return p.planner().Plan(ctx, pairing, next, agent)
}

// Unreviewed reports whether a checkpoint, widened if need be, would have an edit to send.
// Unlike a plan, it stores nothing.
func (p *Project) Unreviewed(ctx context.Context, pairing *Pairing) (bool, error) {
	return p.planner().Unreviewed(ctx, pairing.recorded())
}

// tidy drops, now and then, the pairings, snapshots and copies that are no longer needed.
// It only saves room, so its failures need not stop a review.
func (p *Project) tidy(ctx context.Context) {
	repo, err := p.checkout.Repo(ctx)
	if err != nil {
		return
	}
	stamp := filepath.Join(p.state, "tidied")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < tidyEvery && !repo.Crowded() {
		return
	}
	_ = os.WriteFile(stamp, []byte(time.Now().Format(time.RFC3339)), 0o600)
	_ = p.journal.Prune()
	var trees []string
	if err := p.journal.View(func(h *journal.History) { trees = h.Trees() }); err == nil {
		repo.Retain(ctx, trees)
	}
	reviewcopy.RemoveOld(config.StateDir(), reviewcopy.MaxAge)
}
