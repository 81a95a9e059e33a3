package pihost

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/mod/semver"

	"pairhelm/tools"
)

const (
	piHint      = "get it with `npm install -g @earendil-works/pi-coding-agent`"
	programFile = "pairhelm"
	// receiptFile lists what install wrote, which is all that it may replace or remove.
	receiptFile = ".installed"
)

// ErrNoPi means that Pi is not on the PATH.
var ErrNoPi = errors.New("pi is not on the PATH; " + piHint)

// folder is where Pi finds the extension: in a project, or for the user.
func folder(project string) string {
	if project != "" {
		return filepath.Join(project, ".pi", "extensions", "pairhelm")
	}
	agent := resolve("", cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"))
	agent, _ = filepath.Abs(agent)
	return filepath.Join(agent, "extensions", "pairhelm")
}

// contents are the files of an installation. It has its own copy of the program, since
// the one that runs now may be in a checkout, or be `go run`'s temporary file.
func contents() (map[string][]byte, error) {
	files := sources()
	files[".gitignore"] = []byte("# The program in here is built for one machine.\n*\n")
	self, err := os.Executable()
	if err == nil {
		files[programFile], err = os.ReadFile(self)
	}
	if err == nil {
		files["manifest.json"], err = json.Marshal(newManifest(tools.New()))
	}
	return files, err
}

// Install writes the extension for a project, or with none for the user.
func Install(project string) (report []string, err error) {
	dir := folder(project)
	files, err := contents()
	if err != nil {
		return nil, err
	}
	before, err := receipt(dir)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(files))
	// The receipt comes first, so that an install that is cut short can be run again.
	err = write(dir, receiptFile, []byte(strings.Join(names, "\n")+"\n"))
	for i := 0; i < len(names) && err == nil; i++ {
		err = write(dir, names[i], files[names[i]])
	}
	if err != nil {
		return nil, fmt.Errorf("%w; make room or mend the permissions, and run this again", err)
	}
	err = remove(dir, slices.DeleteFunc(before, func(name string) bool { return files[name] != nil }))
	report = []string{"Wrote the extension, its skill and a copy of this program to " + dir}
	if _, err := piVersion(); err != nil {
		return append(report, "It has no effect yet: "+err.Error()), nil
	}
	return append(report, "Start Pi, or /reload a running one, and type /tools or /codex-pair."), err
}

// Uninstall removes what Install wrote.
func Uninstall(project string) ([]string, error) {
	dir := folder(project)
	names, err := receipt(dir)
	if err != nil {
		return nil, err
	}
	if names == nil {
		return []string{"pairhelm is not installed in " + dir}, nil
	}
	if err := remove(dir, append(names, receiptFile)); err != nil {
		return nil, err
	}
	if project != "" {
		// These go only if nothing else is in them.
		_, _ = os.Remove(filepath.Dir(dir)), os.Remove(filepath.Join(project, ".pi"))
	}
	return []string{"Removed pairhelm from " + dir, "Restart Pi, or /reload."}, nil
}

// receipt gives the names that an earlier install wrote, and refuses another's extension.
func receipt(dir string) ([]string, error) {
	for _, folder := range []string{dir, filepath.Join(dir, "skill")} {
		if _, err := os.Readlink(folder); err == nil {
			return nil, fmt.Errorf("%s is a link, which could lead anywhere; remove it, and run this again", folder)
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, receiptFile))
	if !errors.Is(err, fs.ErrNotExist) {
		return strings.Fields(string(text)), err
	}
	if _, err := os.Lstat(filepath.Join(dir, "index.ts")); err == nil {
		return nil, fmt.Errorf("%s holds an extension that pairhelm did not write; move it away, and run this again", dir)
	}
	return nil, nil
}

// write replaces a file in one step, so a running child keeps its program.
func write(dir, name string, data []byte) error {
	path, mode := filepath.Join(dir, name), fs.FileMode(0o644)
	if name == programFile {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, mode, renameio.IgnoreUmask())
}

// remove takes out files, and the folders that this leaves empty. The names may come from
// a repository, so none can lead out of dir.
func remove(dir string, names []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _, _ = root.Close(), os.Remove(dir) }()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = root.Remove(filepath.Dir(name))
	}
	return nil
}

func piVersion() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "pi", "--version")
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	switch version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(out)); {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNoPi
	case err != nil || version == "":
		return "", errors.New("`pi --version` fails; Pi needs Node.js 22.19 or later")
	case semver.Compare("v"+version, "v"+oldestPi) < 0:
		return version, fmt.Errorf("this is Pi %s, and pairhelm needs %s or later; %s", version, oldestPi, piHint)
	default:
		return version, nil
	}
}

// installed gives the folders from which a Pi started in dir would load us.
func installed(dir string) []string {
	return slices.DeleteFunc([]string{folder(dir), folder("")}, func(folder string) bool {
		names, _ := receipt(folder)
		return names == nil
	})
}

// Missing says what keeps /tools from working in dir, as far as a quick look shows.
func Missing(dir string) error {
	if _, err := exec.LookPath("pi"); err != nil {
		return ErrNoPi
	}
	if len(installed(dir)) == 0 {
		return errors.New("the Pi extension is not installed; run `pairhelm install pi`")
	}
	return nil
}

// Check looks at Pi, and at the extension that it would load in dir.
func Check(dir string) (summary string, err error) {
	version, err := piVersion()
	if err = cmp.Or(err, Missing(dir)); err != nil {
		return "", err
	}
	files, err := contents()
	if err != nil {
		return "", err
	}
	folders := installed(dir)
	for _, at := range folders {
		for name, want := range files {
			if have, _ := os.ReadFile(filepath.Join(at, name)); !bytes.Equal(have, want) {
				cure := "pairhelm install pi"
				if at != folder("") {
					cure += " --project"
				}
				return "", fmt.Errorf("the extension in %s is not from this build of pairhelm; run `%s`, then /reload", at, cure)
			}
		}
	}
	return fmt.Sprintf("Pi %s, with the extension in %s", version, strings.Join(folders, " and ")), nil
}
