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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pairhelm/codex/redact"
)

// SettingsFolder holds a project's ignore and include files, and its marker.
const SettingsFolder = ".codex-pair"

const maxSettingsBytes = 1 << 20

// SettingsFiles reads the files in a project's SettingsFolders, which are named from the root.
type SettingsFiles struct {
	Root string
	// Instead, if it is set, may give another version of a file than the disk has.
	Instead func(name string) (version Version, differs bool)
}

// Version is a file at some time.
type Version struct {
	Exists bool   `json:"exists"`
	Text   string `json:"text"`
}

// IsSettings reports a file in a SettingsFolder.
func IsSettings(file string) bool {
	return strings.EqualFold(path.Base(path.Dir(file)), SettingsFolder)
}

// Exists reports whether there is such a file.
func (s SettingsFiles) Exists(name string) bool {
	if version, differs := s.instead(name); differs {
		return version.Exists
	}
	_, err := os.Lstat(filepath.Join(s.Root, name))
	return err == nil
}

func (s SettingsFiles) instead(name string) (Version, bool) {
	if s.Instead == nil {
		return Version{}, false
	}
	if version, differs := s.Instead(name); differs {
		return version, true
	}
	return s.Instead(s.resolve(name))
}

// resolve follows links, and names from the root what they lead to.
func (s SettingsFiles) resolve(name string) string {
	target, _ := filepath.EvalSymlinks(filepath.Join(s.Root, name))
	target, _ = filepath.Rel(s.Root, target)
	return target
}

// Read gives a file's text, or nothing if there is no such file.
func (s SettingsFiles) Read(name string) (string, error) {
	if version, differs := s.instead(name); differs {
		return decode(version.Text)
	}
	full := filepath.Join(s.Root, name)
	info, err := os.Stat(full)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	// The text may be sent, so a link must not lead it to a secret.
	target := s.resolve(name)
	if !filepath.IsLocal(target) || redact.IsCredentialFile(target) || !info.Mode().IsRegular() || info.Size() > maxSettingsBytes {
		return "", fmt.Errorf("%s must be an ordinary file of under 1 MB inside the project", path.Base(name))
	}
	data, err := os.ReadFile(full)
	if err != nil {
		return "", err
	}
	return decode(string(data))
}

// decode takes a text as any editor may have saved it.
func decode(saved string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), saved)
	text = strings.ToValidUTF8(text, "\ufffd")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text), err
}

// globs reads the ignore or include file that belongs to a folder.
func (s SettingsFiles) globs(folder, name string) (globs, error) {
	text, readErr := s.Read(path.Join(folder, SettingsFolder, name))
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

// Include reads the include file that belongs to a folder, named from the root.
func (s SettingsFiles) Include(folder string) (Include, error) {
	lines, err := s.globs(folder, "include")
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
