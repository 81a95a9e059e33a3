package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pairhelm/cmd/internal/shell"
)

// Missing says what keeps /tools from working in dir, as far as a quick look shows.
func Missing(dir string) error {
	if _, err := exec.LookPath("pi"); err != nil {
		return ErrNoPi
	}
	if len(installations(dir)) == 0 {
		return errors.New("the Pi extension is not installed; run `pairhelm install pi`")
	}
	return nil
}

// Check looks at Pi, and at the extension that it would load in dir.
func (e Extension) Check(dir string) (summary string, err error) {
	version, err := piVersion()
	if err != nil {
		return "", err
	}
	if err := Missing(dir); err != nil {
		return "", err
	}
	found := installations(dir)
	// Mending a copy that is about to be removed would be wasted work.
	if err := installedOnce(found); err != nil {
		return "", err
	}
	var faults []error
	var places []string
	for _, installed := range found {
		place, err := e.check(installed)
		places = append(places, place)
		faults = append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return "", err
	}
	return fmt.Sprintf("Pi %s, with the extension %s", version, strings.Join(places, " and ")), nil
}

// installedOnce fails for installations made in more than one way. The copies that Install
// wrote for the user and for a project count as one.
func installedOnce(found []installation) error {
	if len(found) < 2 || !slices.ContainsFunc(found, installation.isPackage) {
		return nil
	}
	var names, removals []string
	for _, installed := range found {
		names = append(names, installed.name())
		removals = append(removals, installed.removal())
	}
	return fmt.Errorf("pairhelm is in Pi more than once, as %s; to keep one, %s", strings.Join(names, " and as "), strings.Join(removals, " or "))
}

// check says where an installation of ours is, or what is wrong with it.
func (e Extension) check(i installation) (place string, err error) {
	if i.isPackage() {
		program, err := e.checkPackage(i)
		return "from " + i.name() + ", whose program is " + program, err
	}
	return "in " + i.name(), e.checkCopy(i)
}

func (e Extension) checkCopy(i installation) error {
	installedBy := wayOfCopy(i.Scope == projectScope)
	files, err := e.contents(installedBy)
	if err != nil {
		return err
	}
	for name, want := range files {
		have, _ := os.ReadFile(filepath.Join(i.name(), name))
		if !bytes.Equal(have, want) {
			return fmt.Errorf("the extension in %s is not from this build of pairhelm; %s, then /reload", i.name(), installedBy.Repair)
		}
	}
	if program := filepath.Join(i.name(), programFile); !canRun(program) {
		return fmt.Errorf("%s may not be run; %s, then /reload", program, installedBy.Repair)
	}
	return nil
}

func canRun(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// checkPackage compares builds and not bytes, since Pi or npm made the package's program.
func (e Extension) checkPackage(i installation) (program string, err error) {
	if i.lacksFiles() {
		return "", fmt.Errorf("the package %s is in Pi's settings, but its files are gone; repeat the `pi install` that brought it, or %s", i.name(), i.removal())
	}
	extensionDir := filepath.Join(i.BaseDir, buildFolder)
	program = filepath.Join(extensionDir, programFile)
	repair := checkoutRepair(i.BaseDir)
	if _, err := os.Stat(filepath.Join(i.BaseDir, ManifestFile)); err == nil {
		extensionDir = i.BaseDir
		program = npmProgram(i.BaseDir)
		repair = npmRepair
	}
	var installed struct{ Build string }
	if !canRun(program) || readJSON(filepath.Join(extensionDir, ManifestFile), &installed) != nil {
		return "", fmt.Errorf("the package %s has no program, so it is off; %s", i.name(), repair)
	}
	if installed.Build == e.Build {
		return program, nil
	}
	upgrade := "run `pi update --extensions`"
	if isLocal(i.Source) {
		upgrade = repair
	}
	return "", fmt.Errorf("the package %s is not from this build of pairhelm; if it is the older, %s, or else use its program, %s", i.name(), upgrade, shell.Line(program))
}

// npmProgram is where npm, pnpm and Bun put this platform's program: in a package beside ours.
func npmProgram(packageDir string) string {
	if resolved, err := filepath.EvalSymlinks(packageDir); err == nil {
		packageDir = resolved
	}
	return filepath.Join(filepath.Dir(packageDir), ProgramScope, runtime.GOOS+"-"+NpmCPU(runtime.GOARCH), programFile)
}
