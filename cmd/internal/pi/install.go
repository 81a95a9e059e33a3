package pi

import (
	"context"
	"os"

	"pairhelm/cmd/internal/install"
)

// tellOfInstallation gives the notices that the greeting calls for.
func (s *session) tellOfInstallation() {
	if len(s.Taken) > 0 {
		s.say("warning", install.TakenNotice(s.Taken))
	}
	if !s.Way.ThroughPi || !s.Launched {
		return
	}
	// A script that runs Pi would use up the one telling.
	isWatched := s.Mode == "tui" || s.Mode == "rpc"
	program, err := os.Executable()
	if isWatched && err == nil && install.IsNewProgram(program) {
		s.say("info", install.ProgramNotice(program))
	}
}

// showProgram is /pairhelm.
func (s *session) showProgram(context.Context, string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	s.say("info", install.ProgramNotice(program))
	return nil
}
