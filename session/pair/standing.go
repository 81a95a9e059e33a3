package pair

import (
	"cmp"
	"context"
	"errors"

	"pairhelm/session/pair/internal/auto"
	"pairhelm/session/pair/internal/journal"
	"pairhelm/session/pair/internal/plan"
	"pairhelm/session/pair/internal/scope"
)

// Standing reads the consent and the pause, if that still holds.
func (p *Project) Standing() (Standing, error) { return p.consent.Read() }

// StandingFacts are what the user must know before they allow automatic reviews.
func (p *Project) StandingFacts(terms Terms) (Facts, error) {
	facts, err := p.consent.StandingFacts(terms, p.Root)
	return facts, cmp.Or(err, p.checkout.CheckFolders(terms.Includes))
}

// Allow gives standing consent. Only a person's own action may call it.
func (p *Project) Allow(terms Terms, by Actor) error {
	terms, err := terms.Checked()
	if err := cmp.Or(err, p.checkout.CheckFolders(terms.Includes)); err != nil {
		return err
	}
	return p.consent.Allow(terms, by)
}

// Allowed gives the terms of the standing consent, or says why there is none to go by.
func (p *Project) Allowed() (Terms, error) { return p.consent.Allowed() }

// HookTerms gives the terms on which a git hook may review the staged work.
func (p *Project) HookTerms() (Terms, error) { return p.consent.ForHook() }

// LeaveOut keeps files from automatic reviews too, and from the next sheet, in place of
// those left out before.
func (p *Project) LeaveOut(paths []string) error {
	return p.consent.Change(func(s *Standing) { s.LeftOut = paths })
}

// Pause stops automatic reviews until Resume.
func (p *Project) Pause() error {
	return p.consent.Change(func(s *Standing) { s.Pause = &Pause{Reason: "you paused them"} })
}

// Resume lifts any pause.
func (p *Project) Resume() error { return p.consent.Resume() }

// Revoke takes back standing consent, closes every open pairing and removes the reviewer's copy.
func (p *Project) Revoke() error {
	consentErr := p.consent.Revoke()
	journalErr := p.journal.Update(func(h *journal.History) ([]journal.Record, error) {
		var records []journal.Record
		for _, pairing := range h.Pairings {
			if !pairing.Closed {
				records = append(records, journal.Record{Pairing: pairing.ID, Closed: true})
			}
		}
		return records, nil
	})
	return errors.Join(consentErr, journalErr, p.workspace.Copy().Remove())
}

// StandingPairing gives the id of the latest pairing that standing consent covers and
// that can go on, or nothing.
func (p *Project) StandingPairing(terms Terms) (id string, err error) {
	return p.limiter.PairingFor(terms)
}

// Automatic gives the pairing that automatic reviews go on with, as it was saved, or nil.
func (p *Project) Automatic() (*Pairing, error) {
	pairing, err := p.limiter.Pairing()
	return (*Pairing)(pairing), err
}

// CheckpointStanding runs a round under standing consent, on the open pairing that has
// its terms or else a new one. It gives that pairing's id, if there is one.
func (p *Project) CheckpointStanding(ctx context.Context, host string, trigger Trigger) (id string, err error) {
	trigger.Automatic = true
	err = p.inTurn(ctx, trigger, func() error {
		terms, err := p.Allowed()
		if err != nil {
			return err
		}
		pairing, err := p.Automatic()
		if err != nil {
			return err
		}
		if pairing == nil {
			terms.Host = host
			pairing = &Pairing{Terms: terms}
		}
		id = pairing.ID
		p.viewer.Follow(ctx, pairing.recorded(), pairing.Findings)
		planned, err := p.plan(ctx, pairing.recorded(), Next{}, trigger.agent)
		if err != nil {
			return err
		}
		err = p.run(ctx, planned, trigger)
		id = planned.Round.Pairing.ID
		return err
	})
	return id, err
}

// NewAuto reviews a Pi session's edits until ctx ends. Wait then returns once its review
// has stopped.
func NewAuto(ctx context.Context, project *Project, session string, host Host) *Auto {
	review := func(ctx context.Context, agent *scope.HeadPosition) auto.Result {
		_, err := project.CheckpointStanding(ctx, "Pi", Trigger{Session: session, agent: agent})
		switch {
		case !errors.Is(err, ErrNothingNew):
			return auto.Result{Failure: err}
		case errors.Is(err, plan.ErrReset):
			return auto.Result{Notice: err}
		}
		return auto.Result{}
	}
	a := auto.New(ctx, auto.Project{Limiter: project.limiter, Viewer: project.viewer, Review: review}, session, host)
	project.SetRequests(a.Requests)
	return a
}
