package pair

import (
	"context"

	"pairhelm/session/pair/auto"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
)

// Decide labels a comment, or a finding in the latest pairing that has it and in any other
// that is open. A label stands against anyone of lower rank.
func (p *Project) Decide(id string, label finding.Label) (finding.Finding, error) {
	return p.Journal.Decide("", id, label)
}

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
