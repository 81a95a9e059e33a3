package auto

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
)

const (
	maxBytes          = 300_000
	maxFailuresInARow = 3
	quotaPause        = 6 * time.Hour
	failurePause      = 24 * time.Hour
)

// Limiter admits or pauses automatic reviews, by the consent and the rounds so far.
type Limiter struct {
	Consent consent.Store
	Journal *journal.Journal
}

// Admit lets an automatic round of some size start, or pauses them all.
func (l Limiter) Admit(bytes int) error {
	standing, standingErr := l.Consent.Read()
	settings, settingsErr := config.Load()
	recent := 0
	journalErr := l.Journal.View(func(h *journal.History) { recent = countAfter(h.AutomaticRounds, standing.Resumed, time.Hour) })
	if err := errors.Join(standingErr, settingsErr, journalErr); err != nil {
		return err
	}
	if err := consent.Paused(standing); err != nil {
		return err
	}
	switch {
	case recent >= settings.ReviewsPerHour:
		return l.Consent.Pause(consent.Pause{Reason: fmt.Sprintf("%d ran in the last hour (the reviewsPerHour setting)", recent)})
	case bytes > maxBytes && !standing.AllowLarge:
		reason := fmt.Sprintf("this checkpoint would send %d KB, which is over %d KB", bytes/1000, maxBytes/1000)
		return l.Consent.Pause(consent.Pause{Reason: reason, ForSize: true})
	case standing.AllowLarge:
		return l.Consent.Change(func(s *consent.Standing) { s.AllowLarge = false })
	}
	return nil
}

// PauseAfter pauses automatic reviews if a failure is one that would only be repeated.
func (l Limiter) PauseAfter(failure *codex.Error) error {
	if failure.Kind == codex.KindQuota {
		return l.Consent.Pause(consent.Pause{Reason: "the Codex quota is spent", Until: time.Now().Add(quotaPause)})
	}
	standing, standingErr := l.Consent.Read()
	failures := 0
	journalErr := l.Journal.View(func(h *journal.History) { failures = countAfter(h.FailuresInARow, standing.Resumed, journal.KeepFor) })
	if err := errors.Join(standingErr, journalErr); err != nil || failures < maxFailuresInARow {
		return err
	}
	return l.Consent.Pause(consent.Pause{Reason: fmt.Sprintf("%d failed in a row", failures), Until: time.Now().Add(failurePause)})
}

func countAfter(times []time.Time, after time.Time, within time.Duration) int {
	n := 0
	for _, at := range times {
		if at.After(after) && time.Since(at) < within {
			n++
		}
	}
	return n
}

// PairingFor gives the id of the latest automatic pairing that has a consent's terms and
// can go on, or nothing. What is left out may differ: that changes from sheet to sheet.
func (l Limiter) PairingFor(terms consent.Terms) (id string, err error) {
	err = l.Journal.View(func(h *journal.History) {
		for _, p := range h.Pairings {
			lostItsThread := p.Error != nil && p.Error.Kind == codex.KindSession && !p.ThreadFull()
			canGoOn := p.Standing && !p.Closed && !lostItsThread && p.Scope == scope.Scope{}
			if canGoOn && p.Model == terms.Model && p.Effort == terms.Effort && slices.Equal(p.Includes, terms.Includes) {
				id = p.ID
			}
		}
	})
	return id, err
}

// Pairing gives the pairing that automatic reviews go on with, as it was saved, or nil.
func (l Limiter) Pairing() (*journal.Pairing, error) {
	terms, _ := l.Consent.Allowed()
	id, err := l.PairingFor(terms)
	if id == "" {
		return nil, err
	}
	return l.Journal.Pairing(id)
}
