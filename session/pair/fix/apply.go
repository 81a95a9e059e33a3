package fix

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pairhelm/session/pair"
	"pairhelm/session/pair/finding"
	"pairhelm/session/undo"
)

// earlierLabels is a fix's memo in the undo history: what the findings that it labelled had
// before, by id.
type earlierLabels map[string]finding.Label

// Applied says which findings a written fix dealt with, by their ids.
type Applied struct {
	Fixed, Untouched []string
}

func (a Applied) String() string {
	return fmt.Sprintf("Labelled fixed: %s. The patch does not touch %s",
		cmp.Or(strings.Join(a.Fixed, ", "), "none"), strings.Join(a.Untouched, ", "))
}

// Apply writes the fix, all or nothing, and labels as fixed the findings that it deals with.
func (f *Fix) Apply(ctx context.Context, by finding.Actor) (applied Applied, err error) {
	project := f.request.project
	turn, err := undo.Open(project.Root).Take(ctx, undo.Wait{})
	if err != nil {
		return applied, err
	}
	defer turn.End()
	findings, err := project.Journal.Findings(func(stored *finding.Finding) bool {
		return slices.ContainsFunc(f.Findings, func(asked finding.Finding) bool { return asked.ID == stored.ID })
	})
	if err != nil {
		return applied, err
	}
	// The patch counts lines as the user's files do, which a review of a commit may not.
	project.Viewer.Follow(ctx, nil, findings)
	labels := earlierLabels{}
	for _, now := range findings {
		switch {
		case !dealsWith(f.Changes, now, findings):
			applied.Untouched = append(applied.Untouched, now.ID)
		case now.Decision.SetsAside() && now.By.Outranks(by):
			return Applied{}, fmt.Errorf("finding %s was %s, and that stands, so nothing was changed; reopen it first", now.ID, now.Label)
		default:
			applied.Fixed = append(applied.Fixed, now.ID)
			labels[now.ID] = now.Label
		}
	}
	memo, err := json.Marshal(labels)
	if err != nil {
		return Applied{}, err
	}
	if _, err := turn.Apply(ctx, f.plan, undo.About{Kind: undo.Fix, Summary: f.Summary, Memo: memo}); err != nil {
		return Applied{}, err
	}
	for id, earlier := range labels {
		if err := labelFixed(project, id, earlier, by); err != nil {
			return applied, fmt.Errorf("the fix is applied, but %s could not be labelled: %w", id, err)
		}
	}
	return applied, nil
}

func labelFixed(project *pair.Project, id string, earlier finding.Label, by finding.Actor) error {
	_, err := project.Journal.Decide(id, finding.Label{Decision: finding.Fixed, By: higher(by, earlier.By)})
	return err
}

// higher lets a script carry out what the user has accepted, and keeps the label the user's.
func higher(a, b finding.Actor) finding.Actor {
	if b.Outranks(a) {
		return b
	}
	return a
}

// Reverse writes an undo or a redo. If that is of a fix, the labels of its findings follow,
// and it gives their ids.
func Reverse(ctx context.Context, project *pair.Project, reversal *undo.Reversal, by finding.Actor) (ids []string, _ error) {
	var labels earlierLabels
	if reversal.Entry.Kind == undo.Fix {
		if err := json.Unmarshal(reversal.Entry.Memo, &labels); err != nil {
			return nil, fmt.Errorf("read the findings of %s: %w", reversal.Entry, err)
		}
	}
	if err := reversal.Apply(ctx); err != nil || len(labels) == 0 {
		return nil, err
	}
	findings, err := project.Journal.Findings(func(f *finding.Finding) bool {
		_, isOfFix := labels[f.ID]
		return isOfFix
	})
	// A finding that has been labelled anew since keeps that label.
	for _, now := range findings {
		earlier := labels[now.ID]
		switch {
		case !reversal.Redo && now.Decision == finding.Fixed:
			err = cmp.Or(err, restoreLabel(project, now, earlier, by))
		case reversal.Redo && now.Decision == earlier.Decision && len(reversal.Conflicts) == 0:
			err = cmp.Or(err, labelFixed(project, now.ID, now.Label, by))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the files are changed, but the labels of the findings of %s are not: %w", reversal.Entry, err)
	}
	return slices.Sorted(maps.Keys(labels)), nil
}

func restoreLabel(project *pair.Project, now finding.Finding, earlier finding.Label, by finding.Actor) error {
	// Reopening comes first, since the earlier label may be of a lower rank than this one.
	_, err := project.Journal.Decide(now.ID, finding.Label{Decision: finding.Undecided, By: higher(by, now.By)})
	if err == nil && earlier.Decision != finding.Undecided && earlier.Decision != finding.Fixed {
		_, err = project.Journal.Decide(now.ID, earlier)
	}
	return err
}
