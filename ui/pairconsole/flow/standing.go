package flow

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/pairconsole/tasks"
)

// Standing allows, pauses and revokes automatic reviews.
type Standing struct {
	Env      *Env
	Consent  *Consent
	OnRevoke func()
	// OffersMarker is set inside Pi, whose automatic reviews need one.
	OffersMarker bool
	// Untrusted says that the host reviews nothing by itself, whatever is allowed.
	Untrusted bool
}

// Offer proposes automatic reviews, once, to a project that has never had a review.
func (s *Standing) Offer() tea.Cmd {
	env := s.Env
	now := env.State
	isNewHere := now.Marker.Path == "" && now.Pairing == nil && now.Trouble == nil && now.NoCodex == nil
	if !isNewHere || now.Offered || env.Dialogs.Open() {
		return nil
	}
	s.askForMarker()
	store := env.Project.Consent
	return tasks.Do(env.Work, func(context.Context) tasks.Then {
		// If this is not saved, the user is only asked again.
		_ = store.NoteOffer()
		return nil
	})
}

func (s *Standing) askForMarker() {
	env := s.Env
	create := func(context.Context) error { return env.Project.Markers.Create() }
	env.Dialogs.Show(kit.Confirm{
		Title: "Set up automatic reviews?",
		Yes:   "create the marker",
		No:    "not now",
		Text: "Codex can review Pi's edits as they happen. That takes a marker, .codex-pair/context.md, in which you can describe the project, " +
			"and then your consent. Creating it sends nothing. A brings this question back.",
		OnYes: func() tea.Cmd { return env.Saves.Add(tasks.Save{Write: create, Saved: s.allow}) },
	})
}

func (s *Standing) allow() tea.Cmd {
	if s.Env.State.Allowed() {
		return nil
	}
	terms := newTerms(s.Env)
	terms.Standing = true
	return chooseModel(s.Env, whichReviewer, terms, s.Propose)
}

// Toggle asks for standing consent, or offers to take it back.
func (s *Standing) Toggle() tea.Cmd {
	env := s.Env
	switch {
	case !env.State.Allowed() && s.OffersMarker && env.State.Marker.Path == "":
		s.askForMarker()
		return nil
	case !env.State.Allowed():
		return s.allow()
	}
	env.Dialogs.Show(kit.Confirm{
		Title: "Revoke consent?",
		Yes:   "revoke",
		Text:  "Automatic reviews stop, and every open pairing here is closed.",
		OnYes: func() tea.Cmd {
			s.OnRevoke()
			return env.Saves.AddAndSay("Consent is revoked", env.Project.Revoke)
		},
	})
	return nil
}

// Propose asks for standing consent on some terms.
func (s *Standing) Propose(terms consent.Terms) tea.Cmd {
	return s.Consent.Ask(sheet.New(terms), func(agreed *sheet.Sheet) tea.Cmd {
		allow := func() error { return s.Env.Project.Allow(agreed.Terms, finding.User) }
		return s.Env.Saves.AddAndSay("Automatic reviews are allowed; A revokes that", allow)
	})
}

// TogglePause pauses automatic reviews, or resumes them.
func (s *Standing) TogglePause() tea.Cmd {
	env := s.Env
	if env.State.Standing.Pause != nil {
		return env.Saves.AddAndSay("The pause is lifted", env.Project.Consent.Resume)
	}
	return env.Saves.AddAndSay("Automatic reviews are paused", env.Project.Pause)
}
