package pair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pairhelm/session/pair/auto"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
)

// StandingFacts are what the user must know before they allow automatic reviews.
func (p *Project) StandingFacts(terms consent.Terms) (consent.Facts, error) {
	facts, err := p.Consent.StandingFacts(terms, p.Root)
	return facts, cmp.Or(err, p.Checkout.CheckFolders(terms.Includes))
}

// Allow gives standing consent. Only a person's own action may call it.
func (p *Project) Allow(terms consent.Terms, by finding.Actor) error {
	terms, err := terms.Checked()
	if err := cmp.Or(err, p.Checkout.CheckFolders(terms.Includes)); err != nil {
		return err
	}
	return p.Consent.Allow(terms, by)
}

// Pause stops automatic reviews until Resume.
func (p *Project) Pause() error {
	return p.Consent.Change(func(s *consent.Standing) { s.Pause = &consent.Pause{Reason: "you paused them"} })
}

// Revoke takes back standing consent, closes every open pairing and removes the reviewer's copy.
func (p *Project) Revoke() error {
	consentErr := p.Consent.Revoke()
	journalErr := p.Journal.Update(func(h *journal.History) ([]journal.Record, error) {
		var records []journal.Record
		for _, pairing := range h.Pairings {
			if !pairing.Closed {
				records = append(records, journal.Record{Pairing: pairing.ID, Closed: true})
			}
		}
		return records, nil
	})
	return errors.Join(consentErr, journalErr, p.Workspace.Copy().Remove())
}

// CheckpointStanding runs a round under standing consent, on the open pairing that has
// its terms or else a new one. It gives that pairing's id, if there is one.
func (p *Project) CheckpointStanding(ctx context.Context, host string, trigger Trigger) (id string, err error) {
	trigger.Automatic = true
	err = p.inTurn(ctx, trigger, func() error {
		terms, err := p.Consent.Allowed()
		if err != nil {
			return err
		}
		pairing, err := p.Limiter.Pairing()
		if err != nil {
			return err
		}
		if pairing == nil {
			terms.Host = host
			pairing = &journal.Pairing{Terms: terms}
		}
		id = pairing.ID
		planned, err := p.plan(ctx, journal.OrNone(pairing), plan.Next{}, trigger.agent)
		if err != nil {
			return err
		}
		err = p.round(planned, trigger).run(ctx)
		id = planned.Round.Pairing.ID
		return err
	})
	return id, err
}

// NewAuto reviews a Pi session's edits until ctx ends. Wait then returns once its review
// has stopped.
func NewAuto(ctx context.Context, project *Project, session string, host auto.Host) *auto.Auto {
	review := func(ctx context.Context, agent *scope.HeadPosition) auto.Result {
		_, err := project.CheckpointStanding(ctx, "Pi", Trigger{Session: session, agent: agent})
		switch {
		case !errors.Is(err, plan.ErrNothingNew):
			return auto.Result{Failure: err}
		case errors.Is(err, plan.ErrReset):
			return auto.Result{Notice: err}
		}
		return auto.Result{}
	}
	a := auto.New(ctx, auto.Project{Limiter: project.Limiter, Viewer: project.Viewer, Review: review}, session, host)
	project.SetRequests(a.Requests)
	return a
}

// Overview reads the marker, the consent and the latest pairing.
func (p *Project) Overview(ctx context.Context) (report.Overview, error) {
	m, markerErr := p.Markers.Nearest()
	standing, standingErr := p.Consent.Read()
	_, refusal := p.Consent.Allowed()
	o := report.NewOverview(p.Root, m, standing, refusal)
	latest, err := p.Pairings.Current(ctx)
	others, othersErr := p.Viewer.OthersInCheckout(ctx, latest)
	comments, commentsErr := p.Viewer.Comments(ctx, latest)
	err = cmp.Or(err, othersErr, commentsErr)
	o.Others = slices.DeleteFunc(others, func(f finding.Finding) bool { return !f.Open() })
	if latest == nil {
		o.Others = append(o.Others, comments...)
		return o, errors.Join(markerErr, standingErr, err)
	}
	o.Latest = new(report.Of(latest))
	o.Latest.Comments = comments
	if automatic, _ := p.Limiter.Pairing(); automatic != nil && automatic.ID != latest.ID {
		o.Automatic = new(report.Of(p.Pairings.followed(ctx, automatic)))
	}
	return o, errors.Join(markerErr, standingErr, err)
}
