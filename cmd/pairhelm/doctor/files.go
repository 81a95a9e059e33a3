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
	if exposed := exposed(paths); len(exposed) > 0 {
		checks = append(checks, exposure(exposed))
	}
	if checks == nil {
		return []Check{{"files", OK, "settings, state and debug logs are private, and state can be saved", ""}}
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
	const named = 4
	if len(paths) > named {
		return Check{"files", Fail, fmt.Sprintf("%s and %d more are open to other users", paths[0], len(paths)-1),
			"run: chmod -R go-rwx " + quoted(existing(filepath.Dir(config.Path()), config.Path(), config.StateDir()))}
	}
	return Check{"files", Fail, "open to other users: " + strings.Join(paths, ", "), "run: chmod go-rwx " + quoted(paths)}
}

func existing(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// quoted makes each absolute path one word for a shell.
func quoted(paths []string) string {
	words := make([]string, len(paths))
	for i, path := range paths {
		words[i] = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

// writable really writes, since modes say nothing of a full or read-only disk.
func writable(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var f *os.File
		if f, err = os.CreateTemp(dir, "probe"); err == nil {
			_, err = f.WriteString("\n")
			err = cmp.Or(err, f.Close(), os.Remove(f.Name()))
		}
	}
	if err != nil {
		return fmt.Errorf("nothing can be saved in %s: %w; make room, or set XDG_STATE_HOME to a folder that you can write to", dir, err)
	}
	return nil
}
