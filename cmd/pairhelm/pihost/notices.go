package pihost

// This file words what the user is told about the installation when Pi starts.

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/cmd/pairhelm/internal/shell"
	"pairhelm/session/config"
	"pairhelm/ui/kit"
)

// takenName is one of our tools or /commands that another extension registered first.
type takenName struct {
	Name string
	By   installation
}

// takenNotice says which extension has each name, and how to remove it.
func takenNotice(taken []takenName) string {
	var names []string
	var owners []installation
	namesOf := map[string][]string{}
	for _, clash := range taken {
		if !slices.Contains(names, clash.Name) {
			names = append(names, clash.Name)
		}
		owner := clash.By.name()
		if namesOf[owner] == nil {
			owners = append(owners, clash.By)
		}
		namesOf[owner] = append(namesOf[owner], clash.Name)
	}
	text := "Another extension already has " + strings.Join(names, ", ") + "."
	for _, name := range names {
		if command, ok := strings.CutPrefix(name, "/"); ok {
			text += fmt.Sprintf(" pairhelm's is /pairhelm-%s.", command)
		}
	}
	text += " The rest of pairhelm works."
	for _, owner := range owners {
		text += fmt.Sprintf("\n%s has %s. To remove it, %s.", owner.name(), strings.Join(namesOf[owner.name()], ", "), owner.removal())
	}
	return text
}

// TwiceNotice is what a second installation says as it stands aside, or empty if it need say
// nothing. inUse is Pi's SourceInfo for the first, and spareDir is the second's own folder.
func TwiceNotice(projectDir, inUse, spareDir string) (string, error) {
	var first installation
	if err := json.Unmarshal([]byte(inUse), &first); err != nil {
		return "", fmt.Errorf("read the extension's source: %w", err)
	}
	// Trying a package with -e is on purpose, and so is a copy for the user and one for a project.
	spareIsCopy := sameFile(spareDir, folder("")) || sameFile(spareDir, folder(projectDir))
	if first.Scope == temporaryScope || first.isCopy() && spareIsCopy {
		return "", nil
	}
	spareName := filepath.Clean(spareDir)
	keepFirst := ""
	for _, spare := range installations(projectDir) {
		if spare.holds(spareDir) {
			spareName = spare.name()
			keepFirst = " To keep the first, " + spare.removal() + "."
		}
	}
	return kit.Text(fmt.Sprintf("pairhelm is installed twice. Pi uses %s, and passes over %s.\nTo change to the second, %s, then /reload.%s",
		first.name(), spareName, first.removal(), keepFirst)), nil
}

// holds says whether dir is the folder of this installation's extension.
func (i installation) holds(dir string) bool {
	if !i.isPackage() {
		return sameFile(dir, filepath.Dir(i.Path))
	}
	return sameFile(dir, i.BaseDir) || sameFile(dir, filepath.Join(i.BaseDir, buildFolder))
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// tellOfInstallation gives the notices that the greeting calls for.
func (s *session) tellOfInstallation() {
	if len(s.Taken) > 0 {
		s.say("warning", takenNotice(s.Taken))
	}
	if !s.Way.ThroughPi || !s.Launched {
		return
	}
	for _, other := range installations(s.Dir) {
		if other.isFirstRelease() {
			s.say("warning", fmt.Sprintf("pairhelm is installed twice, and Pi passes over the older one in %s. To remove it, %s.", other.name(), other.removal()))
		}
	}
	// A script that runs Pi would use up the one telling.
	isWatched := s.Mode == "tui" || s.Mode == "rpc"
	program, err := os.Executable()
	if isWatched && err == nil && !onPath(program) && firstTimeFor(program) {
		s.say("info", programNotice(program))
	}
}

// isFirstRelease finds a copy that stands aside for another without saying so.
func (i installation) isFirstRelease() bool {
	var installed struct{ Way *way }
	return i.isCopy() && readJSON(filepath.Join(i.name(), manifestFile), &installed) == nil && installed.Way == nil
}

// showProgram is /pairhelm.
func (s *session) showProgram(context.Context, string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	s.say("info", programNotice(program))
	return nil
}

func programNotice(program string) string {
	text := "pairhelm's program is " + program
	if onPath(program) {
		return text
	}
	return text + "\nTo run it as `pairhelm`, link it into a folder on your PATH, as with `" +
		shell.Line("ln", "-s", program) + " ~/.local/bin/`. /pairhelm shows this again."
}

func onPath(program string) bool {
	found, err := exec.LookPath(programFile)
	return err == nil && sameFile(found, program)
}

// firstTimeFor records that the user is told where a program is, and says whether that is new.
func firstTimeFor(program string) bool {
	var told struct {
		Programs []string `json:"programs"`
	}
	path := filepath.Join(config.StateDir(), "told.json")
	if config.ReadJSON(path, 1, &told) == nil && slices.Contains(told.Programs, program) {
		return false
	}
	// If this cannot be saved, the user is only told again.
	_ = config.UpdateJSON(path, 1, &told, func() error {
		told.Programs = append(told.Programs, program)
		return nil
	})
	return true
}
