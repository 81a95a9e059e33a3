package pi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/ui/kit"
)

// command is one of our slash commands.
type command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	run         func(ctx context.Context, args string) error
}

// commands takes a nil session for the manifest, which has only their names and descriptions.
func commands(s *session) []command {
	pairing := pairCommands{session: s}
	return []command{
		{Name: "tools", Description: "Choose which tools the model may use (or: PRESET, reset)", run: toolsCommand{session: s}.showTools},
		{Name: "codex-pair", Description: "Have Codex review this project, read-only (or: review, fix, comment, post, list, show, status, revoke, help)", run: pairing.pair},
		{Name: "codex-pair-pause", Description: "Pause automatic reviews", run: pairing.pause},
		{Name: "codex-pair-resume", Description: "Resume automatic reviews", run: pairing.resume},
		{Name: "codex-pair-ack", Description: "Dismiss a finding for good: ID REASON", run: pairing.acknowledge},
		{Name: "web-search-config", Description: "Choose the search provider and set its key (--show says which is in use)", run: searchCommand{session: s}.configureSearch},
		{Name: "pairhelm", Description: "Say where the pairhelm program is (or: undo)", run: s.runProgram},
	}
}

func (s *session) runCommand(ctx context.Context, typed struct{ Name, Args string }) (any, error) {
	for _, command := range commands(s) {
		if command.Name != typed.Name {
			continue
		}
		if err := command.run(ctx, strings.TrimSpace(typed.Args)); errors.Is(err, errDeclined) {
			s.say("info", err.Error())
		} else if err != nil {
			return nil, errors.New(kit.Text(err.Error()))
		}
		return nil, nil
	}
	return nil, fmt.Errorf("there is no command %q", typed.Name)
}

func (s *session) hasTUI() bool { return s.Mode == "tui" }

// did confirms what a command did, unless that failed.
func (s *session) did(text string, err error) error {
	if err == nil {
		s.say("info", text)
	}
	return err
}
