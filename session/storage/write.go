package storage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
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
	if err := replace(path, data); err != nil {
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

// replace writes through one fixed name, which the folder's lock makes safe, so that
// killed writers leave at most one stray file between them.
func replace(path string, data []byte) error {
	next := path + ".new"
	// A stray file would pass its mode on.
	_ = os.Remove(next)
	f, err := os.OpenFile(next, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	err = errors.Join(err, f.Sync(), f.Close())
	if err != nil {
		_ = os.Remove(next)
		return err
	}
	return os.Rename(next, path)
}

func notSaved(path string, err error) error {
	return fmt.Errorf("save %s: %w; nothing was changed, so make room or make the folder writable and try again", path, err)
}
