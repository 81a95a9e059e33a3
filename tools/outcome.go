package tools

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"pairhelm/codex"
)

// An outcome's parts share the inline limits.
const (
	answerBytes, answerLines = 8 * 1024, 100
	diffBytes, diffLines     = 30 * 1024, 1800
	maxListed                = 60
	maxNotes                 = 10
)

// outcome is what the details of the tools that change files share.
type outcome struct {
	Summary      string   `json:"summary"`
	FilesChanged []string `json:"files_changed"`
	// IgnoredChanged are those of a task's FilesChanged that git does not show, and nor does Diff.
	IgnoredChanged []string     `json:"ignored_changed,omitempty"`
	UndoID         int          `json:"undo_id,omitempty"`
	Diff           *string      `json:"diff"`
	DiffPath       string       `json:"diff_path,omitempty"` // Set when Diff is cut.
	Notes          []string     `json:"notes"`
	Warnings       []string     `json:"warnings"`
	Error          *string      `json:"error"`
	ErrorKind      codex.Kind   `json:"error_kind,omitempty"`
	Usage          *codex.Usage `json:"usage,omitempty"`
	DebugLog       string       `json:"debug_log,omitempty"`
	Root           string       `json:"root,omitempty"` // What FilesChanged are relative to.
}

func (o *outcome) report(warnings []string, err error) {
	o.Warnings = warnings
	o.Error = errorText(err)
	// In JSON these are empty lists, never null.
	o.FilesChanged = append([]string{}, o.FilesChanged...)
	o.Notes = append([]string{}, o.Notes...)
	if failure, ok := errors.AsType[*codex.Error](err); ok {
		o.ErrorKind = failure.Kind
	}
}

func (o *outcome) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

func (o outcome) changed() (paths []string) {
	for _, file := range o.FilesChanged {
		paths = append(paths, filepath.Join(o.Root, file))
	}
	return paths
}

func (o *outcome) record(files []string, diff string) {
	o.FilesChanged = files
	if diff != "" {
		o.Diff = new(string)
		*o.Diff, o.DiffPath = shorten("change-*.diff", diff, diffBytes, diffLines)
	}
}

// filesChanged is as in "No file changed" or "2 files changed".
func (o *outcome) filesChanged() string {
	if len(o.FilesChanged) == 0 {
		return "No file changed"
	}
	return count(len(o.FilesChanged), "file") + " changed"
}

// codexSays gives a summary that is Codex's own, as the claim that it is.
func (o *outcome) codexSays() string {
	if o.Summary == "" {
		return ""
	}
	return "\nCodex says: " + o.Summary
}

// text words an outcome for the model. The opening starts with what was measured, and any
// more lines come before the diff.
func (o *outcome) text(opening, filesLabel string, more ...string) string {
	lines := []string{opening, filesLabel + ": " + listed(o.FilesChanged)}
	if len(o.IgnoredChanged) > 0 {
		lines = append(lines, "Of those, ignored by git and not in the diff: "+listed(o.IgnoredChanged))
	}
	lines = append(lines, more...)
	if o.UndoID != 0 {
		lines = append(lines, undoHint(o.UndoID))
	}
	for _, note := range o.Notes[:min(len(o.Notes), maxNotes)] {
		lines = append(lines, fmt.Sprintf("Note: %.400s", note))
	}
	if len(o.Notes) > maxNotes {
		lines = append(lines, fmt.Sprintf("(%s left out)", count(len(o.Notes)-maxNotes, "more note")))
	}
	if o.Usage != nil {
		lines = append(lines, fmt.Sprintf("Tokens: %d in, %d out", o.Usage.Input, o.Usage.Output))
	}
	if o.ErrorKind != "" {
		line := fmt.Sprintf("Error kind: %s.", o.ErrorKind)
		if o.DebugLog != "" {
			line += " Debug log: " + o.DebugLog
		}
		lines = append(lines, line)
	}
	if o.Diff != nil {
		lines = append(lines, "", *o.Diff)
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

func listed(files []string) string {
	switch n := len(files); {
	case n == 0:
		return "none"
	case n > maxListed:
		return fmt.Sprintf("%s, and %d more", strings.Join(files[:maxListed], ", "), n-maxListed)
	}
	return strings.Join(files, ", ")
}

// shortAnswer bounds what a model wrote.
func shortAnswer(text string) string {
	shown, _ := shorten("answer-*.md", strings.TrimSpace(text), answerBytes, answerLines)
	return shown
}
