package config

import (
	"context"

	"pairhelm/session/internal/storage"
)

// This file is the door to session/internal/storage for the packages outside session.

// ErrNewer marks a file in a format that this release does not know.
var ErrNewer = storage.ErrNewer

// ReadText reads a file that a person may have saved, as UTF-8 with no byte order mark.
func ReadText(path string) ([]byte, error) { return storage.ReadText(path) }

// ReadJSON fills v from a JSON object whose "version" is at most version.
// A missing or empty file leaves v as it is.
func ReadJSON(path string, version int, v any) error { return storage.ReadJSON(path, version, v) }

// DecodeJSON fills v from the text of the file at path. Its error names the line at fault.
func DecodeJSON(path string, data []byte, v any) error { return storage.DecodeJSON(path, data, v) }

// UpdateJSON reads path into v, lets change edit v, and saves it with its version.
func UpdateJSON(path string, version int, v any, change func() error) error {
	return storage.UpdateJSON(path, version, v, change)
}

// Target follows links from path, even to a file that is not there yet.
func Target(path string) string { return storage.Target(path) }

// Lock waits, until ctx ends, for a lock that all of this user's processes share.
// If it must wait, it first calls waiting.
func Lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	return storage.Lock(ctx, path, storage.Wait{Notify: func(storage.Holder) { waiting() }})
}

// Locked reports whether someone holds the lock at path.
func Locked(path string) bool { return storage.Locked(path) }
