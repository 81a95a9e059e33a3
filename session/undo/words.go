package undo

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// This file words a reversal, so that the shell, Pi and the screen say the same.

// Describe says which change this is, and lists what will happen to each path.
func (r *Reversal) Describe() string {
	const mostSteps = 60
	var lines []string
	if len(r.passedOver) > 0 {
		lines = append(lines, "Passed over, since nothing of them can be reversed: "+strings.Join(r.passedOver, ", ")+".")
	}
	about := fmt.Sprintf("%s, of %s", r.name(), r.Entry.Time.Local().Format(time.DateTime))
	if r.Entry.Killed {
		about += ", which was killed"
	}
	if r.Entry.Summary != "" {
		about += ": " + strings.Join(strings.Fields(r.Entry.Summary), " ")
	}
	lines = append(lines, about)
	for i, s := range r.steps {
		if i < mostSteps || s.isFinal() {
			lines = append(lines, "  "+s.String())
		}
	}
	if len(r.steps) > mostSteps {
		lines = append(lines, fmt.Sprintf("  (%d paths in all)", len(r.steps)))
	}
	for _, conflict := range r.Conflicts {
		lines = append(lines, "  conflict "+conflict.String())
	}
	return strings.Join(lines, "\n")
}

// isFinal reports a step that replaces what was too large to save.
func (s step) isFinal() bool { return s.from != nil && s.from.Unsaved }

func (s step) String() string {
	verb, name := "restore ", printable(s.path)
	if s.to == nil {
		verb = "remove  "
	}
	if s.to.isFolder() || s.to == nil && s.now.Mode.IsDir() {
		name += "/"
	}
	switch {
	case s.isFinal():
		name += " (it could not be saved, so this cannot be redone)"
	case s.merged != nil:
		name += " (keeping your later edits)"
	case s.now != nil && s.to != nil && s.now.Mode != s.mode:
		name += fmt.Sprintf(" (mode %s)", s.mode)
	}
	return verb + " " + name
}

// printable quotes a name that could pass for more lines of a list.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

func (r *Reversal) name() string {
	name := r.Entry.String()
	return strings.ToUpper(name[:1]) + name[1:]
}

// Question asks whether to write the reversal.
func (r *Reversal) Question() string {
	verb := "Undo"
	if r.Redo {
		verb = "Redo"
	}
	if len(r.Conflicts) > 0 {
		return fmt.Sprintf("%s the rest of %s, and leave the files that conflict as they are?", verb, r.Entry)
	}
	return fmt.Sprintf("%s %s?", verb, r.Entry)
}

// Done says what a reversal did.
func (r *Reversal) Done() string {
	text := r.name() + " is taken back"
	if r.Redo {
		text = r.name() + " is applied again"
	}
	if files := r.Files(); len(files) > 0 {
		text += " in " + firstOf(files)
	}
	if len(r.Conflicts) > 0 {
		text += ". Left as they are: " + r.conflictList()
	}
	return text + "."
}

// stuck says why a reversal would change nothing.
func (r *Reversal) stuck(isLast bool) error {
	var text string
	switch {
	case slices.ContainsFunc(r.Conflicts, func(c Conflict) bool { return c.Cause != Elsewhere }):
		text = fmt.Sprintf("nothing was changed, since all that is left of %s conflicts: %s", r.Entry, r.conflictList())
	case r.Redo && len(r.Conflicts) > 0:
		text = fmt.Sprintf("%s was made on another branch, so nothing was changed; switch to that", r.Entry)
	case r.Redo:
		text = fmt.Sprintf("your files have %s already, so nothing was changed", r.Entry)
	default:
		text = fmt.Sprintf("your files do not have the last %s (%d, in %s), so nothing was taken back; if it is on another branch or in a stash, go back to that",
			r.Entry.Kind, r.Entry.ID, firstOf(r.Entry.Files()))
	}
	if !isLast {
		text += ". Do this again to pass over it, and go one further back"
	}
	return errors.New(text)
}

func (r *Reversal) conflictList() string {
	names := make([]string, len(r.Conflicts))
	for i, conflict := range r.Conflicts {
		names[i] = conflict.String()
	}
	return firstOf(names)
}

func firstOf(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
