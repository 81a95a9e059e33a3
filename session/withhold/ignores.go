package withhold

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// Ignores answers for a project's ignore files, and reads each once. All of them hold,
// whichever marker is in use, since a review covers the whole project.
type Ignores struct {
	settings SettingsFiles

	mu       sync.Mutex
	byFolder map[string]globs
	err      error
}

// Ignores starts a fresh reading of the ignore files.
func (s SettingsFiles) Ignores() *Ignores { return &Ignores{settings: s, byFolder: map[string]globs{}} }

// Match reports whether an ignore file above a file names it. An ignore file that cannot
// be read names everything below it, and Err then says why.
func (ig *Ignores) Match(file string) bool {
	for folder := file; folder != "." && folder != "/"; {
		folder = path.Dir(folder)
		lines := ig.in(folder)
		if len(lines) == 0 {
			continue
		}
		if named, _ := lines.match(strings.TrimPrefix(file, folder+"/")); named {
			return true
		}
	}
	return false
}

func (ig *Ignores) in(folder string) globs {
	ig.mu.Lock()
	defer ig.mu.Unlock()
	if lines, read := ig.byFolder[folder]; read {
		return lines
	}
	lines, err := ig.settings.globs(folder, "ignore")
	if err != nil && !ig.isClosed(folder) {
		lines = globs{{pattern: "**"}}
		ig.err = err
	}
	ig.byFolder[folder] = lines
	return lines
}

// isClosed reports a folder that the user may not look into, and so has put no marker in.
func (ig *Ignores) isClosed(folder string) bool {
	_, err := os.Lstat(filepath.Join(ig.settings.Root, folder, SettingsFolder))
	return errors.Is(err, fs.ErrPermission)
}

// Err is the fault of an ignore file that Match has needed.
func (ig *Ignores) Err() error {
	ig.mu.Lock()
	defer ig.mu.Unlock()
	return ig.err
}
