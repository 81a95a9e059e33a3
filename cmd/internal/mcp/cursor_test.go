package mcp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pairhelm/codex/codextest"
)

func installed(t *testing.T) cursor {
	t.Helper()
	codextest.Isolate(t)
	_, err := Install("")
	must(t, err)
	c, _ := cursorOf("")
	return c
}

func TestAnUpgradeReplacesOurOlderSkill(t *testing.T) {
	for _, release := range []string{"v1", "aa5a0f5"} {
		t.Run(release, func(t *testing.T) {
			c := installed(t)
			for _, path := range []string{c.receipt(), c.skill()} {
				stored, err := os.ReadFile(filepath.Join("testdata", release, filepath.Base(path)))
				must(t, err)
				must(t, write(path, stored, 0o600))
			}
			_, err := Install("")
			must(t, err)
			if now, _ := os.ReadFile(c.skill()); string(now) != string(skill) {
				t.Errorf("the skill is %q", now)
			}
			_, err = Uninstall("")
			must(t, err)
			if left, err := os.ReadDir(string(c)); err == nil {
				t.Errorf("uninstall left %v", left)
			}
		})
	}
}

func TestCheckNamesWhatIsBroken(t *testing.T) {
	for says, breakIt := range map[string]func(cursor) error{
		"another build":    func(c cursor) error { return write(c.program(), []byte("older"), 0o755) },
		"skill is missing": func(c cursor) error { return os.Remove(c.skill()) },
		"does not start":   func(c cursor) error { return os.Remove(c.list()) },
	} {
		c, project := installed(t), t.TempDir()
		_, err := Check(project)
		must(t, errors.Join(err, breakIt(c)))
		_, err = Check(project)
		contains(t, fmt.Sprint(err), says, "run `pairhelm install cursor`")
	}
}

func TestAProjectThatMovedIsMendedByInstallingAgain(t *testing.T) {
	codextest.Isolate(t)
	was, now := t.TempDir(), filepath.Join(t.TempDir(), "moved")
	_, err := Install(was)
	must(t, errors.Join(err, os.Rename(was, now)))
	_, err = Check(now)
	contains(t, fmt.Sprint(err), "install cursor --project")
	_, err = Install(now)
	must(t, err)
	_, err = Check(now)
	must(t, err)
}
