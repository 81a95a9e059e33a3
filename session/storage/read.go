// Package storage keeps state safe on disk: locks between processes, and JSON files that
// carry a version and are replaced whole.
package storage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNewer marks a file in a format that this release does not know.
var ErrNewer = errors.New("written by a newer pairhelm")

// AnyVersion is for reading another program's file.
const AnyVersion = -1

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
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w; check the file's owner and mode", err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	var head struct {
		Version json.RawMessage `json:"version"`
	}
	if err := DecodeJSON(path, data, &head); err != nil {
		return fmt.Errorf("%w, or delete the file", err)
	}
	if err := checkVersion(path, string(head.Version), version); err != nil {
		return err
	}
	if err := DecodeJSON(path, data, v); err != nil {
		return fmt.Errorf("%w, or delete the file", err)
	}
	return nil
}

// checkVersion takes the version as people write it, with or without quotes.
func checkVersion(path, written string, known int) error {
	written = strings.Trim(written, `" `)
	if known == AnyVersion || written == "" || written == "null" {
		return nil
	}
	found, err := strconv.ParseFloat(written, 64)
	if err != nil {
		return fmt.Errorf(`%s has the version %.40q, which is not a number; write "version": %d`, path, written, known)
	}
	if found > float64(known) {
		return fmt.Errorf("%s was %w (format %s, and this release reads %d); upgrade pairhelm", path, ErrNewer, written, known)
	}
	return nil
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
