// Package marker reads the settings and context in .codex-pair/context.md.
// It knows nothing of pairings.
package marker

import (
	"cmp"
	"time"

	"pairhelm/session/pair/choice"
	"pairhelm/session/pair/finding"
	"pairhelm/session/withhold"
)

// File is where a marker is, from the folder that it speaks for.
const File = withhold.SettingsFolder + "/context.md"

// MaxFileBytes is the most of one file that a request may hold. A marker can only lower it.
const MaxFileBytes = 20_000

// Marker is what .codex-pair/ says, or the defaults where there is none. It is part of
// the repository, so it can narrow a review but never allow one.
type Marker struct {
	Path          string // From the root; empty when there is no marker.
	Model, Effort string
	Threshold     finding.Severity
	BlockOnHigh   bool
	Remarks       []string // What was not taken as written.

	Context      string        // The text for the reviewer.
	Timeout      time.Duration // For one request; zero leaves it to the effort.
	Debounce     time.Duration // How long edits must rest before an automatic review.
	DebounceMax  time.Duration // The longest that edits wait for one.
	MaxFileBytes int

	Include withhold.Include // The include file beside the marker.
}

func defaults() Marker {
	return Marker{
		Threshold:    finding.Medium,
		Debounce:     15 * time.Second,
		DebounceMax:  time.Minute,
		MaxFileBytes: MaxFileBytes,
	}
}

// Suggest gives the model and effort for a picker to start on: the marker's, else the
// last that the user chose. It never stands in for a choice.
func (m *Marker) Suggest() (model, effort string) {
	return m.Prefers(choice.Last())
}

// Prefers gives the model and effort that the marker asks for, taking what it leaves
// unsaid from another choice.
func (m *Marker) Prefers(other choice.Reviewer) (model, effort string) {
	return cmp.Or(m.Model, other.Model), cmp.Or(m.Effort, other.Effort)
}
