package pi

import (
	"context"
	"os"

	"pairhelm/cmd/internal/install"
)

// ErrNoPi means that Pi is not on the PATH.
var ErrNoPi = install.ErrNoPi

// Install writes the extension for a project, or with none for the user.
func Install(project string) (report []string, err error) { return Extension().Install(project) }

// Uninstall takes pairhelm out of a project's Pi, or with none the user's, however it was installed.
func Uninstall(project string) ([]string, error) { return install.Uninstall(project) }

// Missing says what keeps /tools from working in dir, as far as a quick look shows.
func Missing(dir string) error { return install.Missing(dir) }

// Check looks at Pi, and at the extension that it would load in dir.
func Check(dir string) (summary string, err error) { return Extension().Check(dir) }

// tellOfInstallation gives the notices that the greeting calls for.
func (s *session) tellOfInstallation() {
	if len(s.Taken) > 0 {
		s.say("warning", install.TakenNotice(s.Taken))
	}
	if !s.Way.ThroughPi || !s.Launched {
		return
	}
	for _, notice := range install.OlderCopyNotices(s.Dir) {
		s.say("warning", notice)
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
