package view

import (
	"context"

	"pairhelm/session/git"
	"pairhelm/session/pair/journal"
)

// Glimpse gives the first file of what Work will give, in a fraction of the time, if that
// can be told without a snapshot. It has no version.
func (v Viewer) Glimpse(ctx context.Context, pairing *journal.Pairing) (work Work, found bool) {
	repo, err := v.Checkout.Repo(ctx)
	if err != nil {
		return Work{}, false
	}
	base := "HEAD"
	if pairing != nil {
		// Once HEAD has moved, the pairing's origin may have to move too.
		head, _ := repo.History.Head(ctx)
		if !pairing.Placed || !pairing.Scope.EndsInCheckout() || len(pairing.Paths) > 0 || head != pairing.Head {
			return Work{}, false
		}
		base = pairing.Origin
	}
	change, text, found := repo.FirstChange(ctx, base)
	return Work{Changes: []git.Change{change}, Sources: map[string]string{change.Path: text}}, found
}
