package config

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNewer marks a file in a format that this release does not know.
var ErrNewer = errors.New("written by a newer pairhelm")

const (
	lockWait   = 10 * time.Second
	anyVersion = -1 // For another program's file.
)

// ReadText reads a file that a person may have saved, as UTF-8 with no byte order mark.
func ReadText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// ReadJSON fills v from a JSON object whose "version" is at most version.
// A missing or empty file leaves v as it is.
func ReadJSON(path string, version int, v any) error {
	data, err := ReadText(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w; check the file's owner and mode", err)
	}
	var head struct {
		Version json.RawMessage `json:"version"`
	}
	if err := DecodeJSON(path, data, &head); err != nil {
		return fmt.Errorf("%w, or delete the file", err)
	}
	text := cmp.Or(tidy(string(head.Version)), "0")
	switch found, err := strconv.ParseFloat(text, 64); {
	case version == anyVersion || text == "null":
	case err != nil:
		return fmt.Errorf(`%s has the version %.40q, which is not a number; write "version": %d`, path, text, version)
	case found > float64(version):
		return fmt.Errorf("%s was %w (format %s, and this release reads %d); upgrade pairhelm", path, ErrNewer, text, version)
	}
	if err := DecodeJSON(path, data, v); err != nil {
		return fmt.Errorf("%w, or delete the file", err)
	}
	return nil
}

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
	data, err := encode(v, version)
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
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func encode(v any, version int) ([]byte, error) {
	data, err := marshal(v)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil || fields == nil {
		return nil, cmp.Or(err, errors.New("there is no object to save"))
	}
	fields["version"] = fmt.Append(nil, version)
	return marshal(fields)
}

// marshal writes for people, who would not know their URL with \u0026 in it.
func marshal(v any) ([]byte, error) {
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
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		_ = os.Remove(next)
		return err
	}
	return os.Rename(next, path)
}

func notSaved(path string, err error) error {
	return fmt.Errorf("save %s: %w; nothing was changed, so make room or make the folder writable and try again", path, err)
}

// DecodeJSON fills v from the text of the file at path. Its error names the line at fault.
func DecodeJSON(path string, data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if err == nil {
		return nil
	}
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = kind.Offset
		err = fmt.Errorf("unexpected %s", kind.Value)
	}
	line := 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n"))
	return fmt.Errorf("%s, line %d: %w; it must be one JSON object, with no comments or trailing commas, so mend that line", path, line, err)
}
