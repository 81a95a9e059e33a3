package withhold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"pairhelm/codex/redact"
	"pairhelm/session/storage"
)

// SettingsFolder holds a project's ignore and include files, and its marker.
const SettingsFolder = ".codex-pair"

const maxSettingsBytes = 1 << 20

// ReadSettings gives the text of a file in a SettingsFolder, named from the root, or nothing
// if there is no such file.
func ReadSettings(root, name string) (string, error) {
	full := filepath.Join(root, name)
	info, err := os.Stat(full)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	// The text may be sent, so a link must not lead it to a secret.
	target, _ := filepath.EvalSymlinks(full)
	target, _ = filepath.Rel(root, target)
	if !filepath.IsLocal(target) || redact.IsCredentialFile(target) || !info.Mode().IsRegular() || info.Size() > maxSettingsBytes {
		return "", fmt.Errorf("%s must be an ordinary file of under 1 MB inside the project", path.Base(name))
	}
	data, err := storage.ReadText(full)
	text := strings.ToValidUTF8(string(data), "\ufffd")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text), err
}

// readGlobs reads the ignore or include file that belongs to a folder.
func readGlobs(root, folder, name string) (globs, error) {
	text, readErr := ReadSettings(root, path.Join(folder, SettingsFolder, name))
	parsed, parseErr := parseGlobs(name, text)
	if err := errors.Join(readErr, parseErr); err != nil {
		return nil, fmt.Errorf("%s: %w", path.Join(folder, SettingsFolder), err)
	}
	return parsed, nil
}

// Include is an include file. The zero value, like an empty file, lets everything through.
type Include struct {
	folder string // What the lines are relative to.
	lines  globs
}

// ReadInclude reads the include file that belongs to a folder, named from the root.
func ReadInclude(root, folder string) (Include, error) {
	lines, err := readGlobs(root, folder, "include")
	return Include{folder: folder, lines: lines}, err
}

// Allows reports whether the include file lets a file through.
func (in Include) Allows(file string) bool {
	if len(in.lines) == 0 {
		return true
	}
	inside, _ := filepath.Rel(in.folder, file)
	named, excepted := in.lines.match(inside)
	return filepath.IsLocal(inside) && named && !excepted
}
