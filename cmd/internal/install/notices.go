package install

// This file words what the user is told about the installation when Pi starts.

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"pairhelm/cmd/internal/shell"
	"pairhelm/session/config"
	"pairhelm/session/storage"
	"pairhelm/ui/kit"
)

// TwiceNotice is what a second installation says as it stands aside, or empty if it need say
// nothing. inUse is Pi's SourceInfo for the first, and spareDir is the second's own folder.
func TwiceNotice(projectDir, inUse, spareDir string) (string, error) {
	var first installation
	if err := json.Unmarshal([]byte(inUse), &first); err != nil {
		return "", fmt.Errorf("read the extension's source: %w", err)
	}
	// Trying a package with -e is on purpose, and so is a copy for the user and one for a project.
	spareIsCopy := sameFile(spareDir, copyFolder("")) || sameFile(spareDir, copyFolder(projectDir))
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

// ProgramNotice says where the program is. Its cure needs no folder such as ~/.local/bin,
// which a new account lacks, and which is not on the PATH of macOS.
func ProgramNotice(program string) string {
	text := "pairhelm's program is " + program
	if onPath(program) {
		return text
	}
	export := `export PATH="$PATH":` + shell.Line(filepath.Dir(program))
	return text + "\nTo run it as `pairhelm`, put `" + export + "` in your shell's start-up file. /pairhelm shows this again."
}

func onPath(program string) bool {
	found, err := exec.LookPath(programFile)
	return err == nil && sameFile(found, program)
}

// IsNewProgram says whether the user has yet to learn where a program is. It takes them to
// be told now, so it is true only once.
func IsNewProgram(program string) bool {
	if onPath(program) {
		return false
	}
	var told struct {
		Programs []string `json:"programs"`
	}
	path := filepath.Join(config.StateDir(), "told.json")
	if storage.ReadJSON(path, 1, &told) == nil && slices.Contains(told.Programs, program) {
		return false
	}
	// If this cannot be saved, the user is only told again.
	_ = storage.UpdateJSON(path, 1, &told, func() error {
		told.Programs = append(told.Programs, program)
		return nil
	})
	return true
}
