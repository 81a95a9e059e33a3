package plan

import (
	"context"
	"errors"
	"fmt"

	"pairhelm/session/git"
	"pairhelm/session/pair/scope"
)

// widen takes the rest of the checkout into the scope, if the user asked for that.
func (d *draft) widen(ctx context.Context) error {
	if !d.Round.Next.Widen || d.Scope.EndsInCheckout() {
		return nil
	}
	if !d.pairing.Placed {
		return errors.New("only a pairing that has had a round can be widened; leave out --widen")
	}
	if !d.checkoutBuildsOn(ctx, d.pairing.Target) {
		return fmt.Errorf("this checkout does not hold the %s that was reviewed, so there is nothing to widen it with; check that out first", d.Scope)
	}
	d.Scope.Widened = true
	return nil
}

// checkoutBuildsOn reports whether the files on disk are a later state of the reviewed tree.
func (d *draft) checkoutBuildsOn(ctx context.Context, reviewed string) bool {
	if d.Scope.FollowsHead() {
		return true
	}
	return d.work.repo.History.IsAncestor(ctx, reviewed, "HEAD")
}

// lookOutside tells a checkpoint's user of the later work that its scope leaves out.
func (d *draft) lookOutside(ctx context.Context) error {
	if d.pairing.ID == "" || d.Scope.EndsInCheckout() || !d.checkoutBuildsOn(ctx, d.work.span.Target) {
		return nil
	}
	repo, checkout, done, err := glance(ctx, d.work.repo)
	if err != nil {
		return err
	}
	defer done()
	changes, err := repo.Trees.DiffWithin(ctx, d.work.span.Target, checkout, git.CountOnly)
	for _, change := range scope.Narrow(changes, d.Paths) {
		if d.work.rules.NeedsReview(change) {
			d.Outside = append(d.Outside, change.Path)
		}
	}
	if len(d.Outside) > 0 {
		d.Remarks = append(d.Remarks, fmt.Sprintf("Later commits or uncommitted work in %s lie outside this scope, and are not reviewed; "+
			"`pairhelm review --continue --widen` takes them in.", some(d.Outside)))
	}
	return err
}
