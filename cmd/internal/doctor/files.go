package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/cmd/internal/shell"
	"pairhelm/session/config"
)

func checkFiles() []Check {
	_, scratchErr := config.ScratchDir()
	var checks []Check
	if err := errors.Join(scratchErr, writable(config.StateDir())); err != nil {
		checks = verdict("files", "", err, "make room, or make the folder writable")
	}
	// Deeper down are git's objects, whose modes are its own; the folders above hide them.
	state := os.DirFS(config.StateDir())
	paths := []string{filepath.Dir(config.Path()), config.Path(), config.StateDir()}
	for _, pattern := range []string{"*", "projects/*", "projects/*/*.json*"} {
		names, _ := fs.Glob(state, pattern)
		for _, name := range names {
			paths = append(paths, filepath.Join(config.StateDir(), name))
		}
	}
	if open := exposed(paths); len(open) > 0 {
		checks = append(checks, exposure(open))
	}
	if checks == nil {
		return []Check{{Name: "files", Status: OK, Detail: "settings, state and debug logs are private, and state can be saved"}}
	}
	return checks
}

// exposed gives the paths that another user may read or write.
func exposed(paths []string) (found []string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			found = append(found, path)
		}
	}
	return found
}

func exposure(paths []string) Check {
	const mostNamed = 4
	check := Check{Name: "files", Status: Fail}
	if len(paths) > mostNamed {
		check.Detail = fmt.Sprintf("%s and %d more are open to other users", paths[0], len(paths)-1)
		check.Cure = "run: chmod -R go-rwx " + shell.Line(existing(filepath.Dir(config.Path()), config.Path(), config.StateDir())...)
	} else {
		check.Detail = "open to other users: " + strings.Join(paths, ", ")
		check.Cure = "run: chmod go-rwx " + shell.Line(paths...)
	}
	return check
}

func existing(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

func writable(dir string) error {
	if err := writeProbe(dir); err != nil {
		return fmt.Errorf("nothing can be saved in %s: %w; make room, or set XDG_STATE_HOME to a folder that you can write to", dir, err)
	}
	return nil
}

// writeProbe really writes, since modes say nothing of a full or read-only disk.
func writeProbe(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return err
	}
	_, err = probe.WriteString("\n")
	return cmp.Or(err, probe.Close(), os.Remove(probe.Name()))
}

// checkSharedFolder warns of a project in a folder that Codex's sandbox leaves open. On macOS
// it lets every command read and write /tmp and /var/tmp, whose real paths start with /private.
func checkSharedFolder(goos, root string) []Check {
	isShared := strings.HasPrefix(root+"/", "/private/tmp/") || strings.HasPrefix(root+"/", "/private/var/tmp/")
	if goos != "darwin" || !isShared {
		return nil
	}
	return []Check{{
		Name:   sandboxCheck,
		Status: Warn,
		Detail: "on macOS Codex's sandbox opens /tmp and /var/tmp to the reviewer, and may not hide " + root,
		Cure:   "move the project out of /tmp and /var/tmp",
	}}
}
