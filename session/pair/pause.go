package pair

import (
	"errors"
	"fmt"
	"os"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
)

const (
	maxAutoRequests   = 3
	maxFailuresInARow = 3
)

// ErrPaused marks an automatic review that was not run.
var ErrPaused = errors.New("automatic reviews are paused")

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
