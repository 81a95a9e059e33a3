package storage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

const saveWait = 10 * time.Second

// Target follows links from path, even to a file that is not there yet. People link
// their settings from a dotfiles repository, and a save must not replace the link.
func Target(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// UpdateJSON reads path into v, lets change edit v, and saves it with its version.
// Updates from several processes take turns, and a reader sees the old file or the
// new one. A file that cannot be read is never overwritten.
func UpdateJSON(path string, version int, v any, change func() error) error {
	path = Target(path)
	unlock, err := lockFolder(filepath.Dir(path))
	if err != nil {
		return notSaved(path, err)
	}
	defer unlock()
	if err := ReadJSON(path, version, v); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	data, err := withVersion(v, version)
	if err != nil {
		return err
	}
	if err := writePrivately(path, data); err != nil {
		return notSaved(path, err)
	}
	return nil
}

// lockFolder locks the folder itself, so that no lock file is left in it.
func lockFolder(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), saveWait)
	defer cancel()
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func withVersion(v any, version int) ([]byte, error) {
	data, err := Marshal(v)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, err
	}
	if fields == nil {
		return nil, errors.New("there is no object to save")
	}
	fields["version"] = fmt.Append(nil, version)
	return Marshal(fields)
}

// Marshal writes JSON for people, who would not know their URL with \u0026 in it.
func Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(v)
	return out.Bytes(), err
}

// writePrivately replaces a file whole, and leaves it readable by its owner alone. The
// caller holds the folder's lock.
func writePrivately(path string, data []byte) error {
	dir := filepath.Dir(path)
	removeStrays(dir, filepath.Base(path))
	// renameio.WriteFile would keep the mode of the file that it replaces.
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// removeStrays removes what killed writers left, which may hold a key. renameio names such
// a file with a dot, the name and a long number.
func removeStrays(dir, name string) {
	const fewestDigits = 15 // More than the date and time in the name of a backup.
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		number, found := strings.CutPrefix(entry.Name(), "."+name)
		if found && len(number) >= fewestDigits && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func notSaved(path string, err error) error {
	return fmt.Errorf("save %s: %w; nothing was changed, so make room or make the folder writable and try again", path, err)
}
