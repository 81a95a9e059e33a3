package install

// This file knows Pi itself: its folders, its version and its commands.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

const (
	// OldestPi is the oldest release that the host tests have passed on.
	OldestPi = "1.5.0"
	// TooOldNotice is what the extension says in an older Pi.
	TooOldNotice = "pairhelm needs Pi " + OldestPi + " or later, and is off until then; " + piHint
	piHint       = "get it with `npm install -g @earendil-works/pi-coding-agent`"
)

// ErrNoPi means that Pi is not on the PATH.
var ErrNoPi = errors.New("pi is not on the PATH; " + piHint)

// piFolder holds Pi's settings and extensions: a project's, or with none the user's.
func piFolder(project string) string {
	if project != "" {
		return filepath.Join(project, ".pi")
	}
	agent, _ := filepath.Abs(fromHome(cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent")))
	return agent
}

// fromHome expands a leading ~, as Pi does in its settings and variables.
func fromHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	return path
}

func piVersion() (string, error) {
	out, err := runPi("", "--version")
	if errors.Is(err, ErrNoPi) {
		return "", err
	}
	version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(out)
	if err != nil || version == "" {
		return "", errors.New("`pi --version` fails; Pi needs Node.js 22.19 or later")
	}
	if semver.Compare("v"+version, "v"+OldestPi) < 0 {
		return version, fmt.Errorf("this is Pi %s, and pairhelm needs %s or later; %s", version, OldestPi, piHint)
	}
	return version, nil
}

// runPi runs one of Pi's own commands, in dir unless that is empty.
func runPi(dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "pi", args...)
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	said := strings.TrimSpace(string(out))
	if errors.Is(err, exec.ErrNotFound) {
		return "", ErrNoPi
	}
	if err != nil {
		lastLine := said[strings.LastIndex(said, "\n")+1:]
		return "", errors.New(cmp.Or(lastLine, err.Error()))
	}
	return said, nil
}
