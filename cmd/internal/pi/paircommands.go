package pi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/ui/pairconsole"
	"pairhelm/ui/pairconsole/flow"
)

// pairCommands are /codex-pair and the commands that start with its name.
type pairCommands struct{ session *session }

func (c pairCommands) pair(ctx context.Context, args string) error {
	s := c.session
	defer s.pairing.refresh()
	switch word := strings.ToLower(args); {
	case word == "revoke":
		return s.did("Consent is revoked, and open pairings are closed.", s.project.Revoke())
	case s.Mode == "print":
		return errPrintMode
	case word == "status":
		return c.sayStatus(ctx)
	case word == "cancel":
		return s.did("It is being stopped.", s.typed.cancel())
	case word != "":
		return c.runTyped(ctx, args)
	case !s.hasTUI():
		return c.setUpPairing(ctx)
	}
	settings, err := config.Load()
	s.warn(errors.Join(err, s.pairing.whyNot))
	agents := []flow.Agent{s.self()}
	return s.overlay.ShowScreen(ctx, pairconsole.New(pairconsole.Options{
		Project: s.project, Runner: settings.Runner(), Host: s.overlay, Terms: consent.Terms{Host: hostName}, ApplyKey: settings.ApplyKey,
		Agents: func(context.Context) []flow.Agent { return agents }, OfferMarker: s.Trusted, Untrusted: !s.Trusted, OnLastRun: true,
	}))
}

func (c pairCommands) pause(context.Context, string) error {
	s := c.session
	return s.did("Automatic reviews are paused until /codex-pair-resume.", s.project.Pause())
}

func (c pairCommands) resume(context.Context, string) error {
	s := c.session
	_, err := s.project.Consent.Allowed()
	return s.did("Automatic reviews go on.", errors.Join(s.project.Consent.Resume(), err, s.pairing.whyNot))
}

func (c pairCommands) sayStatus(ctx context.Context) error {
	s := c.session
	overview, err := s.project.Overview(ctx)
	overview.Hinder(s.pairing.hindrance())
	return s.did(overview.String(), err)
}

// setUpPairing is /codex-pair where there is no TUI for the console.
func (c pairCommands) setUpPairing(ctx context.Context) error {
	s := c.session
	marker, err := s.project.Markers.Nearest()
	if err := cmp.Or(s.pairing.whyNot, err); err != nil {
		return err
	}
	if s.Mode != "rpc" || marker.Path != "" && s.pairing.consented() {
		return c.sayStatus(ctx)
	}
	if marker.Path == "" {
		if err := s.confirm(ctx, "Create the marker?", "Automatic reviews need .codex-pair/context.md, in which you can describe the project. Creating it sends nothing."); err != nil {
			return err
		}
		if err := s.project.Markers.Create(); err != nil {
			return err
		}
	}
	terms, err := s.commandEnv().ChosenTerms(ctx, consent.Terms{Model: marker.Model, Effort: marker.Effort, Standing: true}, nil)
	if err != nil {
		return err
	}
	facts, err := s.project.StandingFacts(terms)
	if err != nil {
		return err
	}
	if err := s.confirm(ctx, fmt.Sprintf("Let %s review this project automatically?", terms.Model), facts.String()); err != nil {
		return err
	}
	return s.did("Automatic reviews are allowed; /codex-pair revoke takes that back.", s.project.Allow(terms, finding.User))
}

// acknowledge rejects a finding, and asks for whatever was not typed.
func (c pairCommands) acknowledge(ctx context.Context, args string) (err error) {
	s := c.session
	id, reason, _ := strings.Cut(args, " ")
	reason = strings.TrimSpace(reason)
	if reason == "" && !s.hasDialogs() {
		return errors.New("give the finding and a reason: /codex-pair-ack ID REASON")
	}
	if id == "" {
		id, err = c.chooseFinding(ctx)
	}
	if err == nil && reason == "" {
		reason, err = s.ask(ctx, "Why does finding "+id+" not hold?")
	}
	if err != nil {
		return err
	}
	finding, err := s.project.Journal.Decide(id, finding.Label{Decision: finding.Rejected, Reason: reason, By: finding.User})
	return s.did(fmt.Sprintf("Rejected %q. It will not come back.", finding.Title), err)
}

func (c pairCommands) chooseFinding(ctx context.Context) (id string, err error) {
	s := c.session
	pairing, err := s.project.Pairings.Current(ctx)
	findings, othersErr := s.project.Viewer.Open(ctx, pairing)
	err = cmp.Or(err, othersErr)
	var open []string
	for _, f := range findings {
		open = append(open, f.Line())
	}
	if err != nil || len(open) == 0 {
		return "", cmp.Or(err, errors.New("there is no open finding to dismiss"))
	}
	line, err := s.ask(ctx, "Dismiss which finding?", open...)
	id, _, _ = strings.Cut(line, " ")
	return id, err
}
