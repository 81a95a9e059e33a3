package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrNone means that the history has nothing to undo, or to redo.
var ErrNone = errors.New("there is nothing")

// Request says which change to reverse.
type Request struct {
	ID   int  // 0 means the latest.
	Only Kind // If set, the latest of this kind.
	Redo bool // Take an undo back.
}

// Reversal is an undo or a redo that is worked out, and not yet written.
type Reversal struct {
	Entry Entry
	Redo  bool
	// Diff leads from the files as they are to the files as they will be. It leaves out
	// credentials and very large files.
	Diff string
	// Conflicts stay as they are.
	Conflicts []Conflict

	history    History
	passedOver []string // Later entries, of which nothing can be reversed.
	steps      []step   // Sorted by path.
	settled    []string // The paths that need no step.
}

// Conflict is a file that a reversal must leave alone.
type Conflict struct {
	Path  string
	Cause Cause
}

func (c Conflict) String() string { return fmt.Sprintf("%s (%s)", printable(c.Path), c.Cause) }

// Cause is why a file must be left alone.
type Cause int

// The causes.
const (
	Edited Cause = iota + 1
	EditedAfterKill
	NotSaved
	// Elsewhere is a file that never had the change: it is another branch's, or was stashed.
	Elsewhere
)

func (c Cause) String() string {
	switch c {
	case EditedAfterKill:
		return "changed after the task was killed"
	case Elsewhere:
		return "does not have the change"
	case NotSaved:
		return "could not be saved"
	}
	return "changed since"
}

// Plan works out a reversal, and changes no file. An entry of which nothing can be reversed
// is an error the first time. After that it is passed over, so it never blocks older ones.
func (h History) Plan(ctx context.Context, request Request) (*Reversal, error) {
	turn, err := h.Take(ctx, Wait{})
	if err != nil {
		return nil, err
	}
	defer turn.End()
	candidates, err := h.candidates(request)
	if err != nil {
		return nil, err
	}
	var passedOver []string
	for i, entry := range candidates {
		r := &Reversal{Entry: entry, Redo: request.Redo, passedOver: passedOver, history: h}
		if err := r.plan(ctx); err != nil {
			return nil, err
		}
		if len(r.steps) > 0 {
			return r, nil
		}
		isLast := i == len(candidates)-1
		if entry.Stuck && !isLast {
			passedOver = append(passedOver, entry.String())
			continue
		}
		entry.Stuck = true
		return nil, errors.Join(r.stuck(isLast), entry.save())
	}
	return nil, fmt.Errorf("%w to %s", ErrNone, request.verb())
}

func (r Request) verb() string {
	if r.Redo {
		return "redo"
	}
	return "undo"
}

// candidates gives the entries that a request may mean, the likeliest first.
func (h History) candidates(request Request) ([]Entry, error) {
	if request.ID != 0 {
		entry, err := h.entry(request.ID)
		switch {
		case err != nil:
			return nil, err
		case entry.Kind == "":
			return nil, fmt.Errorf("the history has no change %d; `pairhelm undo --list` shows what it has", request.ID)
		case !slices.ContainsFunc(entry.Changes, func(c Change) bool { return c.Undone == request.Redo }):
			return nil, fmt.Errorf("%w to %s in %s; `pairhelm undo --list` shows what is undone", ErrNone, request.verb(), entry)
		}
		return []Entry{entry}, nil
	}
	entries, err := h.entries()
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		return e.UndoneAt.IsZero() == request.Redo || request.Only != "" && e.Kind != request.Only
	})
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.UndoneAt.Compare(a.UndoneAt) })
	return entries, err
}

// Files lists the files and links that will change.
func (r *Reversal) Files() (paths []string) {
	for _, s := range r.steps {
		if s.to.hasContent() || s.now != nil && !s.now.Mode.IsDir() {
			paths = append(paths, s.path)
		}
	}
	return paths
}
