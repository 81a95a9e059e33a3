package pair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
)

const (
	standingVersion   = 1
	maxAutoRequests   = 3
	maxFailuresInARow = 3
)

// ErrPaused marks an automatic review that was not run.
var ErrPaused = errors.New("automatic reviews are paused")

// Standing is what the user has said of automatic reviews. It is kept outside the
// repository, by the project's real path.
type Standing struct {
	Consent *Terms `json:"consent"`
	By      Actor  `json:"by,omitempty"`
	Pause   *Pause `json:"pause"`
	// Limits count from Resumed. After a pause for size, the next round may be large.
	Resumed    time.Time `json:"resumed,omitzero"`
	AllowLarge bool      `json:"allow_large,omitempty"`
}

// Pause is why automatic reviews have stopped.
type Pause struct {
	Reason  string    `json:"reason"`
	Until   time.Time `json:"until,omitzero"` // Zero means until the user resumes.
	ForSize bool      `json:"for_size,omitempty"`
}

func (p *Pause) String() string {
	if p.Until.IsZero() {
		return p.Reason
	}
	return p.Reason + "; until " + p.Until.Local().Format("Mon 15:04")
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
	terms, err := Terms{Model: terms.Model, Effort: terms.Effort, Includes: terms.Includes, LeftOut: terms.LeftOut, Standing: true}.Checked()
	if err = cmp.Or(err, p.checkIncludes(terms.Includes)); err != nil {
		return err
	}
	return p.changeStanding(func(s *Standing) { *s = Standing{Consent: &terms, By: by, Resumed: time.Now()} })
}

// Revoke takes back standing consent, and closes every open pairing.
func (p *Project) Revoke() error {
	return errors.Join(p.changeStanding(func(s *Standing) { *s = Standing{} }), p.journal.update(func(h *history) (records []record, _ error) {
		for _, pairing := range h.pairings {
			if !pairing.Closed {
				records = append(records, record{Pairing: pairing.ID, Closed: true})
			}
		}
		return records, nil
	}))
}

// Pause stops automatic reviews until Resume.
func (p *Project) Pause() error {
	return p.changeStanding(func(s *Standing) { s.Pause = &Pause{Reason: "you paused them"} })
}

// Resume lifts any pause.
func (p *Project) Resume() error {
	return p.changeStanding(func(s *Standing) {
		s.Pause, s.Resumed, s.AllowLarge = nil, time.Now(), s.Pause != nil && s.Pause.ForSize
	})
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
	marker, err := p.Marker()
	if model, effort := cmp.Or(marker.Model, terms.Model), cmp.Or(marker.Effort, terms.Effort); err == nil && (model != terms.Model || effort != terms.Effort) {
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
		} else if head := trigger.origin; head != nil {
			pairing.startFrom(base{head.Commit, *head})
		}
		if err != nil {
			return err
		}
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

// disabled reports the switch that stops automatic reviews in one shell or job.
func disabled() bool { return os.Getenv("CODEX_PAIR_DISABLED") == "1" }

// admit lets an automatic round start, or pauses them all.
func (p *Project) admit(plan *Plan) error {
	standing, err := p.Standing()
	settings, settingsErr := config.Load()
	recent := 0
	journalErr := p.journal.view(func(h *history) { recent = countAfter(h.automatic, standing.Resumed, time.Hour) })
	switch err = errors.Join(err, settingsErr, journalErr); {
	case err != nil:
		return err
	case disabled():
		return fmt.Errorf("%w: CODEX_PAIR_DISABLED is set", ErrPaused)
	case standing.Pause != nil:
		return pausedError(standing.Pause)
	case recent >= settings.ReviewsPerHour:
		return p.pause(Pause{Reason: fmt.Sprintf("%d ran in the last hour (the reviewsPerHour setting)", recent)})
	case len(plan.Requests) > maxAutoRequests && !standing.AllowLarge:
		return p.pause(Pause{Reason: fmt.Sprintf("this checkpoint needs %d requests", len(plan.Requests)), ForSize: true})
	case standing.AllowLarge:
		return p.changeStanding(func(s *Standing) { s.AllowLarge = false })
	}
	return nil
}

func (p *Project) pauseAfter(failure *codex.Error) error {
	if failure.Kind == codex.KindQuota {
		return p.pause(Pause{Reason: "the Codex quota is spent", Until: time.Now().Add(6 * time.Hour)})
	}
	standing, err := p.Standing()
	failures := 0
	err = errors.Join(err, p.journal.view(func(h *history) { failures = countAfter(h.failures, standing.Resumed, keepFor) }))
	if err != nil || failures < maxFailuresInARow {
		return err
	}
	return p.pause(Pause{Reason: fmt.Sprintf("%d failed in a row", failures), Until: time.Now().Add(24 * time.Hour)})
}

// pause leaves in place one that waits for the user, since this one may expire.
func (p *Project) pause(pause Pause) error {
	return errors.Join(pausedError(&pause), p.changeStanding(func(s *Standing) {
		if s.Pause == nil || !s.Pause.Until.IsZero() {
			s.Pause = &pause
		}
	}))
}

func pausedError(pause *Pause) error {
	return fmt.Errorf("%w: %s; go on with /codex-pair-resume or `pairhelm pair resume`", ErrPaused, pause)
}

func countAfter(times []time.Time, after time.Time, within time.Duration) (n int) {
	for _, at := range times {
		if at.After(after) && time.Since(at) < within {
			n++
		}
	}
	return n
}
