package pair

import (
	"context"

	"pairhelm/session/pair/auto"
	"pairhelm/session/pair/scope"
)

// Fingerprint changes whenever the work in a scope may have. It stores nothing.
func (p *Project) Fingerprint(ctx context.Context, scope scope.Scope) (string, error) {
	repo, err := p.Checkout.Repo(ctx)
	if err != nil {
		return "", err
	}
	return scope.Fingerprint(ctx, repo)
}

// Settled waits until the fingerprint of the work in scope differs from the one seen and
// has stopped changing, then gives the new one.
func (p *Project) Settled(ctx context.Context, scope scope.Scope, seen string) (string, error) {
	m, err := p.Markers.Nearest()
	if err != nil {
		return "", err
	}
	return auto.Settled(ctx, m, seen, func() (string, error) { return p.Fingerprint(ctx, scope) })
}
