package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// receiptFile lists what install wrote, which is all that it may replace or remove.
const receiptFile = ".installed"

// copyFolder is where Install puts the extension: in a project, or with none for the user.
func copyFolder(project string) string {
	return filepath.Join(piFolder(project), "extensions", "pairhelm")
}

// wayOfCopy is the way of Install.
func wayOfCopy(forProject bool) Way {
	if forProject {
		return Way{Repair: "run `pairhelm install pi --project`"}
	}
	return Way{Repair: "run `pairhelm install pi`"}
}

// contents are the files of an installation. It has its own copy of the program, since
// the one that runs now may be in a checkout, or be `go run`'s temporary file.
func (e Extension) contents(installedBy Way) (map[string][]byte, error) {
	files, err := e.Files(installedBy)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	files[".gitignore"] = []byte("# The program in here is built for one machine.\n*\n")
	files[programFile], err = os.ReadFile(self)
	return files, err
}

// Install writes the extension for a project, or with none for the user.
func (e Extension) Install(project string) (report []string, err error) {
	dir := copyFolder(project)
	if err := e.install(dir, wayOfCopy(project != "")); err != nil {
		return nil, err
	}
	report = []string{"Wrote the extension, its skill and a copy of this program to " + dir}
	if err := installedOnce(installations(project)); err != nil {
		report = append(report, "Note that "+err.Error())
	}
	if _, err := piVersion(); err != nil {
		return append(report, "It has no effect yet: "+err.Error()), nil
	}
	return append(report, "Start Pi, or /reload a running one, and type /tools or /codex-pair."), nil
}

// install replaces whatever an earlier install wrote in dir.
func (e Extension) install(dir string, installedBy Way) error {
	files, err := e.contents(installedBy)
	if err != nil {
		return err
	}
	before, err := receipt(dir)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	files[receiptFile] = []byte(strings.Join(names, "\n") + "\n")
	// The receipt comes first, so that an install that is cut short can be run again.
	for _, name := range slices.Concat([]string{receiptFile}, names) {
		if err := write(dir, name, files[name]); err != nil {
			return fmt.Errorf("%w; make room or mend the permissions, and run this again", err)
		}
	}
	obsolete := slices.DeleteFunc(before, func(name string) bool { return files[name] != nil })
	return remove(dir, obsolete)
}

// Uninstall takes pairhelm out of a project's Pi, or with none the user's, however it was installed.
func Uninstall(project string) ([]string, error) {
	report, err := removeCopy(project)
	if err != nil {
		return nil, err
	}
	for _, installed := range packages(project) {
		if _, err := runPi(project, installed.removeArguments()...); err != nil {
			return report, fmt.Errorf("the package %s stays: %w; %s", installed.Source, err, installed.removal())
		}
		report = append(report, "Removed the package "+installed.Source+" from Pi")
	}
	if report == nil {
		return []string{"pairhelm is not installed in " + piFolder(project)}, nil
	}
	return append(report, "Restart Pi, or /reload."), nil
}

// removeCopy removes what Install wrote.
func removeCopy(project string) ([]string, error) {
	dir := copyFolder(project)
	names, err := receipt(dir)
	if err != nil || names == nil {
		return nil, err
	}
	if err := remove(dir, append(names, receiptFile)); err != nil {
		return nil, err
	}
	if project != "" {
		// These go only if nothing else is in them.
		_ = os.Remove(filepath.Dir(dir))
		_ = os.Remove(piFolder(project))
	}
	return []string{"Removed pairhelm from " + dir}, nil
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
	if _, err := os.Lstat(filepath.Join(dir, EntryFile)); err == nil {
		return nil, fmt.Errorf("%s holds an extension that pairhelm did not write; move it away, and run this again", dir)
	}
	return nil, nil
}

// write replaces a file in one step, so a running child keeps its program. On macOS a
// program that is overwritten in place is also killed, for its changed signature.
func write(dir, name string, data []byte) error {
	path := filepath.Join(dir, name)
	mode := fs.FileMode(0o644)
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
	defer func() { _ = root.Close() }()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = root.Remove(filepath.Dir(name))
	}
	_ = os.Remove(dir)
	return nil
}
