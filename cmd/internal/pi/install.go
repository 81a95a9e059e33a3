package pi

import (
	"context"
	"os"

	"pairhelm/cmd/internal/install"
)

// tellOfInstallation gives the notices that the greeting calls for.
func (s *session) tellOfInstallation() {
	// A sub-agent may load only some extensions, and a child that was started again is sent no names.
	if !s.Launched || s.Restored || s.branch.Latest().SubAgent {
		return
	}
	// A script that runs Pi would use up the one telling.
	isWatched := s.Mode == "tui" || s.Mode == "rpc"
	if notice := install.NoteRivals(s.Dir, s.Taken, isWatched); notice != "" {
		s.say("warning", notice)
	}
	program, err := os.Executable()
	if s.Way.ThroughPi && isWatched && err == nil && install.IsNewProgram(program) {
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
