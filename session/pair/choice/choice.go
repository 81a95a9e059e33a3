// Package choice remembers the model and effort that the user chose last, for a picker
// to start on.
package choice

import (
	"path/filepath"

	"pairhelm/session/config"
	"pairhelm/session/storage"
)

const version = 1

// Reviewer is a model and an effort.
type Reviewer struct {
	Model  string `json:"model"`
	Effort string `json:"effort"`
}

// Path is the file that keeps the choice, for all projects.
func Path() string { return filepath.Join(config.StateDir(), "reviewer.json") }

// Last gives the latest choice, or nothing if none can be read.
func Last() Reviewer {
	var last Reviewer
	_ = storage.ReadJSON(Path(), version, &last)
	return last
}

// Remember keeps a choice for Last.
func Remember(chosen Reviewer) error {
	var saved Reviewer
	return storage.UpdateJSON(Path(), version, &saved, func() error {
		saved = chosen
		return nil
	})
}
