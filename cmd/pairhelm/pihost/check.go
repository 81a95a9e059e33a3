package pihost

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"pairhelm/cmd/pairhelm/internal/shell"
	"pairhelm/tools"
)

const piHint = "get it with `npm install -g @earendil-works/pi-coding-agent`"

// ErrNoPi means that Pi is not on the PATH.
var ErrNoPi = errors.New("pi is not on the PATH; " + piHint)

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
func Check(dir string) (summary string, err error) {
	version, err := piVersion()
	if err != nil {
		return "", err
	}
	if err := Missing(dir); err != nil {
		return "", err
	}
	found := installations(dir)
	faults := []error{installedOnce(found)}
	var places []string
	for _, installed := range found {
		place, err := installed.check()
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
func (i installation) check() (place string, err error) {
	if i.isPackage() {
		program, err := i.checkPackage()
		return "from " + i.name() + ", whose program is " + program, err
	}
	return "in " + i.name(), i.checkCopy()
}

func (i installation) checkCopy() error {
	installedBy := copyWay(i.Scope == projectScope)
	files, err := contents(installedBy)
	if err != nil {
		return err
	}
	for name, want := range files {
		have, _ := os.ReadFile(filepath.Join(i.name(), name))
		if !bytes.Equal(have, want) {
			return fmt.Errorf("the extension in %s is not from this build of pairhelm; %s, then /reload", i.name(), installedBy.Repair)
		}
	}
	return nil
}

// checkPackage compares builds and not bytes, since Pi or npm made the package's program.
func (i installation) checkPackage() (program string, err error) {
	extensionDir := filepath.Join(i.BaseDir, buildFolder)
	program = filepath.Join(extensionDir, programFile)
	repair := checkoutRepair(i.BaseDir)
	if _, err := os.Stat(filepath.Join(i.BaseDir, manifestFile)); err == nil {
		extensionDir = i.BaseDir
		program = npmProgram(i.BaseDir)
		repair = npmRepair
	}
	var installed struct{ Build string }
	_, programErr := exec.LookPath(program)
	if programErr != nil || readJSON(filepath.Join(extensionDir, manifestFile), &installed) != nil {
		return "", fmt.Errorf("the package %s has no program, so it is off; %s", i.name(), repair)
	}
	if installed.Build == newManifest(tools.New()).Build {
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

func piVersion() (string, error) {
	out, err := runPi("", "--version")
	if errors.Is(err, ErrNoPi) {
		return "", err
	}
	version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(out)
	if err != nil || version == "" {
		return "", errors.New("`pi --version` fails; Pi needs Node.js 22.19 or later")
	}
	if semver.Compare("v"+version, "v"+oldestPi) < 0 {
		return version, fmt.Errorf("this is Pi %s, and pairhelm needs %s or later; %s", version, oldestPi, piHint)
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
