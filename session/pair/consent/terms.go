// Package consent holds what the user has agreed to: the terms of a pairing, and the
// standing consent and pauses that govern automatic reviews.
package consent

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/pair/choice"
	"pairhelm/session/pair/scope"
)

// Terms are what the user agrees to on the consent sheet.
type Terms struct {
	Host     string      `json:"host"`
	Model    string      `json:"model"`
	Effort   string      `json:"effort"`
	Includes []string    `json:"include_dirs"`
	Scope    scope.Scope `json:"scope,omitzero"`
	Paths    []string    `json:"paths,omitempty"`    // Only these files and folders, named from the root.
	Note     string      `json:"note,omitempty"`     // What the change is for.
	Standing bool        `json:"standing,omitempty"` // Begun under standing consent.
	// AgentRequests lets the reviewer see what the user asked of Pi. Only a sheet that
	// lists those requests may set it.
	AgentRequests bool `json:"agent_requests,omitempty"`
	// LeftOut is in the stored pairings that began when each had a list of its own.
	LeftOut []string `json:"left_out,omitempty"`
}

// OwnLeftOut gives the files that a pairing's own sheet left out, beside the project's list.
func (t Terms) OwnLeftOut() []string {
	if t.Standing {
		return nil // It has always followed the project's list.
	}
	return t.LeftOut
}

const hookHost = "git hook"

// IsHook reports the terms of a git hook's review.
func (t Terms) IsHook() bool { return t.Host == hookHost }

// Checked tidies the terms, and refuses those that no review could run on.
func (t Terms) Checked() (Terms, error) {
	t.Model = strings.TrimSpace(t.Model)
	t.Effort = strings.ToLower(strings.TrimSpace(t.Effort))
	if t.Model == "" || t.Effort == "" {
		return t, codex.Errorf(codex.KindModel, "a review needs an exact model and an effort, such as --model gpt-6.2-sol --effort high; nothing was read or sent")
	}
	if err := codex.CheckChoice(t.Model, t.Effort); err != nil {
		return t, err
	}
	includes, includesErr := codex.CleanIncludeDirs(t.Includes)
	paths, pathsErr := cleanPaths(t.Paths)
	t.Includes = includes
	t.Paths = paths
	return t, cmp.Or(includesErr, pathsErr)
}

func cleanPaths(paths []string) ([]string, error) {
	var clean []string
	for _, name := range paths {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("the path %q is not inside the project; name a file or folder from the project's root", name)
		}
		clean = append(clean, path.Clean(name))
	}
	return clean, nil
}

// Work words the scope with its paths.
func (t Terms) Work() string {
	if len(t.Paths) == 0 {
		return t.Scope.String()
	}
	return t.Scope.String() + ", only " + strings.Join(t.Paths, ", ")
}

// Remember keeps the terms' model and effort for a picker to start on.
func (t Terms) Remember() error { return choice.Remember(t.reviewer()) }

func (t Terms) reviewer() choice.Reviewer { return choice.Reviewer{Model: t.Model, Effort: t.Effort} }
