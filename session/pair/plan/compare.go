package plan

import (
	"context"

	"golang.org/x/sync/errgroup"

	"pairhelm/session/git"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/github"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// work is the change under review, with what becomes of each of its files.
type work struct {
	planner Planner
	repo    *snapshot.Repo
	masker  withhold.Masker
	terms   consent.Terms
	pairing *journal.Pairing
	marker  marker.Marker

	span       scope.Span
	allChanges []git.Change // Since the origin.
	newChanges []git.Change // Since the baseline.
	settings   earlierSettings
	rules      withhold.Rules
	// renamedPrivate are the files that stay withheld from now on.
	renamedPrivate []string
	entries        []entry
}

// compare finds the round's trees, what differs between them, and the rules that judge that.
func (w *work) compare(ctx context.Context, agent *scope.HeadPosition, pr *github.PullRequest) error {
	input := scope.ResolveInput{
		Position:       w.pairing.Position,
		Agent:          agent,
		PullRequest:    pr,
		Committing:     w.terms.IsHook(),
		Sent:           w.pairing.Files,
		ListOverlooked: true,
	}
	err := w.compareFrom(ctx, input)
	if err != nil && w.pairing.Placed && ctx.Err() == nil {
		// The first release did not keep what git may drop, and a user may empty the state folder.
		input.BaselineLost = true
		err = w.compareFrom(ctx, input)
	}
	return err
}

// compareFrom goes by names first, so that no patch is made of a file that its name withholds.
func (w *work) compareFrom(ctx context.Context, input scope.ResolveInput) (err error) {
	w.repo.Trees.Forget()
	w.span, err = w.terms.Scope.Resolve(ctx, w.repo, input)
	if err != nil {
		return err
	}
	err = w.diffBoth(func(from string) ([]git.Change, error) { return w.repo.Trees.Changes(ctx, from, w.span.Target) })
	if err != nil {
		return err
	}
	if err := w.readRules(ctx); err != nil {
		return err
	}
	limit := patchLimit(w.rules, w.allChanges, w.terms.Paths)
	return w.diffBoth(func(from string) ([]git.Change, error) {
		return w.repo.Trees.DiffWithin(ctx, from, w.span.Target, limit)
	})
}

// diffBoth compares the target with the origin and with the baseline, at once.
func (w *work) diffBoth(diff func(from string) ([]git.Change, error)) (err error) {
	if w.span.From == w.span.Origin {
		w.allChanges, err = diff(w.span.Origin)
		w.newChanges = w.allChanges
		return err
	}
	var both errgroup.Group
	both.Go(func() (err error) {
		w.allChanges, err = diff(w.span.Origin)
		return err
	})
	both.Go(func() (err error) {
		w.newChanges, err = diff(w.span.From)
		return err
	})
	return both.Wait()
}

// patchLimit says how much of each change's patch can be of use.
func patchLimit(rules withhold.Rules, all []git.Change, paths []string) func(git.Change) int {
	editsOfGenerated := 0
	for _, change := range all {
		if editsGenerated(rules, change, rules.Judge(change, "", "")) {
			editsOfGenerated++
		}
	}
	return func(change git.Change) int {
		reason := rules.Judge(change, "", "")
		switch {
		case len(scope.Narrow([]git.Change{change}, paths)) == 0:
			return git.Skip
		case editsGenerated(rules, change, reason) && editsOfGenerated <= maxHandEdits:
			return maxHandEditBytes
		case reason != withhold.None:
			return git.Count
		case change.Status == "deleted":
			return maxRemovalBytes
		}
		return git.Whole
	}
}
