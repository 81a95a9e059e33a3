package pi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/config"
	"pairhelm/session/pair/consent"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/toolpanel"
)

// command is one of our slash commands.
type command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	run         func(s *session, ctx context.Context, args string) error
}

func commands() []command {
	return []command{
		{Name: "tools", Description: "Choose which tools the model may use (or: PRESET, reset)", run: (*session).showTools},
		{Name: "codex-pair", Description: "Have Codex review this project, read-only (or: review, fix, comment, post, list, show, status, revoke, help)", run: (*session).pair},
		{Name: "codex-pair-pause", Description: "Pause automatic reviews", run: (*session).pause},
		{Name: "codex-pair-resume", Description: "Resume automatic reviews", run: (*session).resume},
		{Name: "codex-pair-ack", Description: "Dismiss a finding for good: ID REASON", run: (*session).acknowledge},
		{Name: "web-search-config", Description: "Choose the search provider and set its key (--show says which is in use)", run: (*session).configureSearch},
		{Name: "pairhelm", Description: "Say where the pairhelm program is (or: undo)", run: (*session).runProgram},
	}
}

func (s *session) runCommand(ctx context.Context, typed struct{ Name, Args string }) (any, error) {
	for _, command := range commands() {
		if command.Name != typed.Name {
			continue
		}
		if err := command.run(s, ctx, strings.TrimSpace(typed.Args)); errors.Is(err, errDeclined) {
			s.say("info", err.Error())
		} else if err != nil {
			return nil, errors.New(kit.Text(err.Error()))
		}
		return nil, nil
	}
	return nil, fmt.Errorf("there is no command %q", typed.Name)
}

func (s *session) hasTUI() bool { return s.Mode == "tui" }

func (s *session) showTools(ctx context.Context, preset string) error {
	if preset != "" {
		return s.usePreset(ctx, preset)
	}
	if !s.hasTUI() {
		return errors.New("/tools needs Pi's TUI; run `pairhelm tools` in a terminal to change this session's tools from there")
	}
	settings, err := config.Load()
	s.warn(err)
	root := s.project.Root
	targets := []toolpanel.Target{s.self(), toolpanel.ProjectDefault{Root: root, Registry: s.registry}}
	return s.overlay.ShowScreen(ctx, toolpanel.New(toolpanel.Options{
		Targets: func(context.Context) []toolpanel.Target { return targets },
		Dir:     s.Dir, Root: root, Registry: s.registry, ApplyKey: settings.ApplyKey,
	}))
}

func (s *session) pair(ctx context.Context, args string) error {
	defer s.pairing.refresh()
	switch word := strings.ToLower(args); {
	case word == "revoke":
		return s.did("Consent is revoked, and open pairings are closed.", s.project.Revoke())
	case s.Mode == "print":
		return errPrintMode
	case word == "status":
		return s.sayStatus(ctx)
	case word == "cancel":
		return s.did("It is being stopped.", s.typed.cancel())
	case word != "":
		return s.runTyped(ctx, args)
	case !s.hasTUI():
		return s.setUpPairing(ctx)
	}
	settings, err := config.Load()
	s.warn(errors.Join(err, s.pairing.whyNot))
	agents := []flow.Agent{s.self()}
	return s.overlay.ShowScreen(ctx, pairconsole.New(pairconsole.Options{
		Project: s.project, Runner: settings.Runner(), Host: s.overlay, Terms: consent.Terms{Host: hostName}, ApplyKey: settings.ApplyKey,
		Agents: func(context.Context) []flow.Agent { return agents }, OfferMarker: s.Trusted, OnLastRun: true,
	}))
}

func (s *session) pause(context.Context, string) error {
	return s.did("Automatic reviews are paused until /codex-pair-resume.", s.project.Pause())
}

func (s *session) resume(context.Context, string) error {
	_, err := s.project.Consent.Allowed()
	return s.did("Automatic reviews go on.", errors.Join(s.project.Consent.Resume(), err, s.pairing.whyNot))
}

func (s *session) sayStatus(ctx context.Context) error {
	overview, err := s.project.Overview(ctx)
	return s.did(overview.String(), err)
}

// did confirms what a command did, unless that failed.
func (s *session) did(text string, err error) error {
	if err == nil {
		s.say("info", text)
	}
	return err
}
