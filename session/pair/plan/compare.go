package plan

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"pairhelm/session/git"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// compare finds the round's trees, what differs between them, and the rules that judge that.
func (d *draft) compare(ctx context.Context, agent *scope.HeadPosition) error {
	input := scope.ResolveInput{Position: d.pairing.Position, Agent: agent, PullRequest: d.pr, Committing: d.IsHook(), ListOverlooked: true}
	err := d.compareFrom(ctx, input)
	if err != nil && d.pairing.Placed && ctx.Err() == nil {
		// The first release did not keep what git may drop, and a user may empty the state folder.
		input.BaselineLost = true
		err = d.compareFrom(ctx, input)
	}
	d.Round.Span = d.span
	d.Remarks = slices.Concat(d.Remarks, d.span.Remarks(d.Scope), d.settings.remarks())
	return err
}

// compareFrom goes by names first, so that no patch is made of a file that its name withholds.
func (d *draft) compareFrom(ctx context.Context, input scope.ResolveInput) (err error) {
	d.repo.Trees.Forget()
	d.span, err = d.Scope.Resolve(ctx, d.repo, input)
	if err != nil {
		return err
	}
	err = d.diffBoth(func(from string) ([]git.Change, error) { return d.repo.Trees.Changes(ctx, from, d.span.Target) })
	if err != nil {
		return err
	}
	if err := d.readRules(ctx); err != nil {
		return err
	}
	limit := patchLimit(d.rules, d.allChanges, d.Paths)
	return d.diffBoth(func(from string) ([]git.Change, error) {
		return d.repo.Trees.DiffWithin(ctx, from, d.span.Target, limit)
	})
}

// diffBoth compares the target with the origin and with the baseline, at once.
func (d *draft) diffBoth(diff func(from string) ([]git.Change, error)) (err error) {
	if d.span.From == d.span.Origin {
		d.allChanges, err = diff(d.span.Origin)
		d.newChanges = d.allChanges
		return err
	}
	var both errgroup.Group
	both.Go(func() (err error) {
		d.allChanges, err = diff(d.span.Origin)
		return err
	})
	both.Go(func() (err error) {
		d.newChanges, err = diff(d.span.From)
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

func countOnly(git.Change) int { return git.Count }
