package consent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/scope"
	"pairhelm/session/storage"
	"pairhelm/session/withhold"
)

const (
	version    = 1
	howToAllow = "the user can allow them in /codex-pair, or with `pairhelm pair allow`"
)

// ErrPaused marks an automatic review that was not run.
var ErrPaused = errors.New("automatic reviews are paused")

// Standing is what the user has said of automatic reviews. It is kept outside the
// repository, by the project's real path.
type Standing struct {
	Consent *Terms        `json:"consent"`
	By      finding.Actor `json:"by,omitempty"`
	Pause   *Pause        `json:"pause"`
	// Limits count from Resumed. After a pause for size, the next round may be large.
	Resumed    time.Time `json:"resumed,omitzero"`
	AllowLarge bool      `json:"allow_large,omitempty"`
	// Hooks says that the sheet named git hooks, which the first release's did not.
	Hooks bool `json:"hooks,omitempty"`
	// Reminded says that the user has been told what an older consent does not cover.
	Reminded bool `json:"reminded,omitempty"`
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

// Disabled reports the switch that stops automatic reviews in one shell or job.
func Disabled() bool { return os.Getenv("CODEX_PAIR_DISABLED") == "1" }

// Paused says why automatic reviews must wait, or is nil.
func Paused(s Standing) error {
	if Disabled() {
		return fmt.Errorf("%w: CODEX_PAIR_DISABLED is set", ErrPaused)
	}
	if s.Pause != nil {
		return pausedError(s.Pause)
	}
	return nil
}

func pausedError(pause *Pause) error {
	return fmt.Errorf("%w: %s; go on with /codex-pair-resume or `pairhelm pair resume`", ErrPaused, pause)
}

// Store is a project's file of standing consent.
type Store struct {
	Path    string
	Markers *marker.Finder
	LeftOut withhold.LeftOutList
}

// Read gives the consent, and the pause if that still holds.
func (s Store) Read() (Standing, error) {
	var standing Standing
	err := storage.ReadJSON(s.Path, version, &standing)
	if pause := standing.Pause; pause != nil && !pause.Until.IsZero() && time.Now().After(pause.Until) {
		standing.Pause = nil
		standing.Resumed = pause.Until
	}
	return standing, err
}

// Change edits the file, with no other writer in between.
func (s Store) Change(change func(*Standing)) error {
	if err := s.LeftOut.Adopt(); err != nil {
		return err
	}
	var standing Standing
	return storage.UpdateJSON(s.Path, version, &standing, func() error {
		change(&standing)
		return nil
	})
}

func (s Store) offerPath() string { return filepath.Join(filepath.Dir(s.Path), "offered") }

// WasOffered reports whether the user has been offered automatic reviews of this project.
func (s Store) WasOffered() bool {
	_, err := os.Lstat(s.offerPath())
	return err == nil
}

// NoteOffer keeps the offer from being made again.
func (s Store) NoteOffer() error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.offerPath(), nil, 0o600)
}

// Allow records consent to all that StandingFacts lists.
func (s Store) Allow(terms Terms, by finding.Actor) error {
	allowed := Terms{Model: terms.Model, Effort: terms.Effort, Includes: terms.Includes, Standing: true, AgentRequests: true}
	return s.Change(func(standing *Standing) {
		*standing = Standing{Consent: &allowed, By: by, Resumed: time.Now(), Hooks: true}
	})
}

// Revoke takes the consent back.
func (s Store) Revoke() error {
	return s.Change(func(standing *Standing) { *standing = Standing{} })
}

// Pause stops automatic reviews, and gives the error that says so. It leaves in place a
// pause that waits for the user, since this one may expire.
func (s Store) Pause(pause Pause) error {
	err := s.Change(func(standing *Standing) {
		if standing.Pause == nil || !standing.Pause.Until.IsZero() {
			standing.Pause = &pause
		}
	})
	return errors.Join(pausedError(&pause), err)
}

// Resume lifts any pause.
func (s Store) Resume() error {
	return s.Change(func(standing *Standing) {
		standing.AllowLarge = standing.Pause != nil && standing.Pause.ForSize
		standing.Pause = nil
		standing.Resumed = time.Now()
	})
}

// Allowed gives the terms of the standing consent, or says why there is none to go by.
func (s Store) Allowed() (Terms, error) {
	standing, err := s.Read()
	if err != nil {
		return Terms{}, err
	}
	if standing.Consent == nil {
		return Terms{}, codex.Errorf(codex.KindConsent, "automatic reviews of this project are not allowed; %s", howToAllow)
	}
	terms := *standing.Consent
	m, err := s.Markers.Nearest()
	if err != nil {
		return terms, err
	}
	if model, effort := m.Prefers(terms.reviewer()); model != terms.Model || effort != terms.Effort {
		return terms, codex.Errorf(codex.KindConsent, "the marker names %s %s but consent is for %s %s, so automatic reviews need consent again; %s",
			model, effort, terms.Model, terms.Effort, howToAllow)
	}
	return terms, nil
}

// ForHook gives the terms on which a git hook may review the staged work.
func (s Store) ForHook() (Terms, error) {
	const cure = "run `pairhelm pair allow --model M --effort E` in this project"
	standing, err := s.Read()
	switch {
	case err != nil:
		return Terms{}, err
	case standing.Consent == nil:
		return Terms{}, codex.Errorf(codex.KindConsent, "you have given no standing consent here, so nothing was sent; to have commits reviewed, %s", cure)
	case !standing.Hooks:
		return Terms{}, codex.Errorf(codex.KindConsent, "your standing consent was given on a sheet that did not name git hooks, so nothing was sent; %s again", cure)
	}
	allowed := standing.Consent
	return Terms{
		Host:     hookHost,
		Model:    allowed.Model,
		Effort:   allowed.Effort,
		Includes: allowed.Includes,
		Scope:    scope.Scope{Kind: scope.Staged},
	}, Paused(standing)
}
