package fix

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"pairhelm/session/pair/finding"
	"pairhelm/session/patch"
	"pairhelm/session/storage"
)

const (
	historyVersion = 1
	// Older fixes are forgotten beyond either of these. The latest is always kept.
	maxKeptFixes = 10
	maxKeptBytes = 8 << 20
)

// ErrNone means that there is no fix to take back.
var ErrNone = errors.New("there is no fix to take back")

// Applied is a fix that was written.
type Applied struct {
	Summary  string                   `json:"summary"`
	Labels   map[string]finding.Label `json:"labels"` // What its findings had before, by id.
	Rewrites []patch.Rewrite          `json:"rewrites"`
}

// Files are those that the fix changed.
func (a Applied) Files() (paths []string) {
	for _, rewrite := range a.Rewrites {
		paths = append(paths, rewrite.Path)
	}
	return paths
}

func (a Applied) size() (n int) {
	for _, rewrite := range a.Rewrites {
		for _, side := range []*patch.Content{rewrite.Before, rewrite.After} {
			if side != nil {
				n += len(side.Text)
			}
		}
	}
	return n
}

// History is the applied fixes of one project. Its caller has the writer's turn.
type History struct {
	Root string
	Path string // The file that keeps them.
}

type saved struct {
	Fixes []Applied `json:"fixes"` // The latest last.
}

// Apply writes a proposal, all or nothing. It is recorded first, so that even a fix that is
// killed halfway can be taken back.
func (h History) Apply(proposal Proposal, labels map[string]finding.Label) error {
	applied := Applied{Summary: proposal.Summary, Labels: labels, Rewrites: proposal.Plan.Rewrites()}
	if err := h.update(func(fixes []Applied) []Applied { return append(fixes, applied) }); err != nil {
		return fmt.Errorf("the fix could not be recorded for an undo, so nothing was changed: %w", err)
	}
	if err := proposal.Plan.Apply(); err != nil {
		return errors.Join(err, h.update(withoutLatest))
	}
	return h.update(withinLimits)
}

// Undo takes the latest fix back, all or nothing. Later edits to other lines stay.
func (h History) Undo(ctx context.Context) (Applied, error) {
	var history saved
	if err := storage.ReadJSON(h.Path, historyVersion, &history); err != nil {
		return Applied{}, err
	}
	if len(history.Fixes) == 0 {
		return Applied{}, ErrNone
	}
	latest := history.Fixes[len(history.Fixes)-1]
	rewrites := map[string]patch.Rewrite{}
	for _, rewrite := range latest.Rewrites {
		rewrites[rewrite.Path] = rewrite
	}
	plan, err := patch.PlanRewrite(h.Root, latest.Files(), func(path string, now *patch.Content) (*patch.Content, error) {
		return reverted(ctx, rewrites[path], now)
	})
	if err != nil {
		return Applied{}, err
	}
	changesFile := func(rewrite patch.Rewrite) bool {
		return !sameText(rewrite.Before, rewrite.After) || rewrite.Before != nil && rewrite.Before.Mode != rewrite.After.Mode
	}
	if !slices.ContainsFunc(plan.Rewrites(), changesFile) {
		return Applied{}, errors.New("your files do not have the last fix, so nothing was taken back; if it is on another branch, switch to that")
	}
	if err := plan.Apply(); err != nil {
		return Applied{}, err
	}
	return latest, h.update(withoutLatest)
}

func (h History) update(change func([]Applied) []Applied) error {
	var history saved
	return storage.UpdateJSON(h.Path, historyVersion, &history, func() error {
		history.Fixes = change(history.Fixes)
		return nil
	})
}

func withoutLatest(fixes []Applied) []Applied { return fixes[:max(len(fixes)-1, 0)] }

func withinLimits(fixes []Applied) []Applied {
	size := 0
	for i := len(fixes) - 2; i >= 0; i-- {
		size += fixes[i].size()
		if size > maxKeptBytes || len(fixes)-i > maxKeptFixes {
			return fixes[i+1:]
		}
	}
	return fixes
}

// reverted is a file without what a fix did to it.
func reverted(ctx context.Context, fix patch.Rewrite, now *patch.Content) (*patch.Content, error) {
	changedSince := fmt.Errorf("the lines that the fix changed in %s have changed since, so nothing was taken back; undo those edits first, or take the fix out by hand", fix.Path)
	if fix.Before == nil || fix.After == nil || now == nil {
		if !sameText(now, fix.After) && !sameText(now, fix.Before) {
			return nil, changedSince
		}
		return fix.Before, nil
	}
	result := &patch.Content{Text: fix.Before.Text, Mode: now.Mode}
	if fix.Before.Mode != fix.After.Mode {
		result.Mode = fix.Before.Mode
	}
	if sameText(now, fix.After) {
		return result, nil
	}
	text, err := merge(ctx, now.Text, fix.After.Text, fix.Before.Text)
	if _, conflict := errors.AsType[*exec.ExitError](err); conflict && ctx.Err() == nil {
		return nil, changedSince
	}
	result.Text = text
	return result, err
}

func sameText(a, b *patch.Content) bool {
	if a == nil || b == nil {
		return a == b
	}
	return bytes.Equal(a.Text, b.Text)
}

// merge makes in ours the change that leads from base to theirs. Unlike a reversed patch, it
// never takes similar lines elsewhere for the ones that were changed.
func merge(ctx context.Context, ours, base, theirs []byte) ([]byte, error) {
	dir, err := os.MkdirTemp("", "pairhelm-undo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string][]byte{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			return nil, err
		}
	}
	cmd := exec.CommandContext(ctx, "git", "merge-file", "--stdout", "--quiet", "ours", "base", "theirs")
	cmd.Dir = dir
	return cmd.Output()
}
