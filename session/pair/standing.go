package pair

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
)

const standingVersion = 1

// Standing is what the user has said of automatic reviews. It is kept outside the
// repository, by the project's real path.
type Standing struct {
	Consent *Terms `json:"consent"`
	By      Actor  `json:"by,omitempty"`
	Pause   *Pause `json:"pause"`
	// LeftOut is what the user left out on the latest sheet. It outlasts consent.
	LeftOut []string `json:"left_out"`
	// Limits count from Resumed. After a pause for size, the next round may be large.
	Resumed    time.Time `json:"resumed,omitzero"`
	AllowLarge bool      `json:"allow_large,omitempty"`
}

func (p *Project) standingPath() string { return filepath.Join(p.state, "standing.json") }

// Standing reads the consent and the pause, if that still holds.
func (p *Project) Standing() (s Standing, err error) {
	err = config.ReadJSON(p.standingPath(), standingVersion, &s)
	if s.Pause != nil && !s.Pause.Until.IsZero() && time.Now().After(s.Pause.Until) {
		s.Pause, s.Resumed = nil, s.Pause.Until
	}
	return s, err
}

func (p *Project) changeStanding(change func(*Standing)) error {
	var s Standing
	return config.UpdateJSON(p.standingPath(), standingVersion, &s, func() error {
		change(&s)
		return nil
	})
}

// Allow gives standing consent. Only a person's own action may call it.
func (p *Project) Allow(terms Terms, by Actor) error {
	terms, err := Terms{Model: terms.Model, Effort: terms.Effort, Includes: terms.Includes, Standing: true}.Checked()
	if err = cmp.Or(err, p.checkIncludes(terms.Includes)); err != nil {
		return err
	}
	return p.changeStanding(func(s *Standing) { *s = Standing{Consent: &terms, By: by, LeftOut: s.LeftOut, Resumed: time.Now()} })
}

// LeaveOut keeps files from automatic reviews too, and from the next sheet, in place of
// those left out before.
func (p *Project) LeaveOut(paths []string) error {
	return p.changeStanding(func(s *Standing) { s.LeftOut = paths })
}

// Revoke takes back standing consent, and closes every open pairing.
func (p *Project) Revoke() error {
	return errors.Join(p.changeStanding(func(s *Standing) { *s = Standing{LeftOut: s.LeftOut} }), p.journal.update(func(h *history) (records []record, _ error) {
		for _, pairing := range h.pairings {
			if !pairing.Closed {
				records = append(records, record{Pairing: pairing.ID, Closed: true})
			}
		}
		return records, nil
	}))
}

// Allowed gives the terms of the standing consent, or says why there is none to go by.
func (p *Project) Allowed() (Terms, error) {
	standing, err := p.Standing()
	if err != nil {
		return Terms{}, err
	}
	const cure = "the user can allow them in /codex-pair, or with `pairhelm pair allow`"
	if standing.Consent == nil {
		return Terms{}, codex.Errorf(codex.KindConsent, "automatic reviews of this project are not allowed; %s", cure)
	}
	terms := *standing.Consent
	terms.LeftOut = standing.LeftOut
	marker, err := p.Marker()
	if model, effort, agreed := marker.choice(terms); err == nil && !agreed {
		err = codex.Errorf(codex.KindConsent, "the marker names %s %s but consent is for %s %s, so automatic reviews need consent again; %s", model, effort, terms.Model, terms.Effort, cure)
	}
	return terms, err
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
		terms.Host = host
		pairing := &Pairing{Terms: terms}
		if id, err = p.StandingPairing(terms); id != "" {
			pairing, err = p.Resumable(ctx, id)
		}
		if err != nil {
			return err
		}
		pairing.agentFrom = trigger.origin
		plan, err := p.PlanNext(ctx, pairing)
		if err != nil {
			return err
		}
		err = p.run(ctx, plan, trigger)
		id = pairing.ID
		return err
	})
	return id, err
}

// StandingPairing gives the id of the latest pairing that standing consent covers and
// that still has its thread, or nothing.
func (p *Project) StandingPairing(terms Terms) (id string, err error) {
	err = p.journal.view(func(h *history) {
		for _, c := range h.pairings {
			if c.Standing && !c.Closed && (c.Error == nil || c.Error.Kind != codex.KindSession) && c.Scope == (Scope{}) &&
				c.Model == terms.Model && c.Effort == terms.Effort && slices.Equal(c.Includes, terms.Includes) && slices.Equal(c.LeftOut, terms.LeftOut) {
				id = c.ID
			}
		}
	})
	return id, err
}

// Automatic gives the pairing that automatic reviews go on with, as it was saved, or nil.
func (p *Project) Automatic() (*Pairing, error) {
	terms, _ := p.Allowed()
	id, err := p.StandingPairing(terms)
	if id == "" {
		return nil, err
	}
	return p.recorded(id)
}
