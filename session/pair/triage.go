package pair

import (
	"context"

	"pairhelm/session/pair/internal/auto"
)

// Decide labels a comment, or a finding in the latest pairing that has it and in any other
// that is open. A label stands against anyone of lower rank.
func (p *Project) Decide(id string, label Label) (Finding, error) {
	return p.journal.Decide("", id, label)
}

// DecideIn is Decide for a finding of one pairing.
func (p *Project) DecideIn(pairingID, id string, label Label) (Finding, error) {
	return p.journal.Decide(pairingID, id, label)
}

// Work gives all that a pairing covers, or the uncommitted work if pairing is nil.
// It reuses known if nothing has changed since.
func (p *Project) Work(ctx context.Context, pairing *Pairing, known Work) (Work, error) {
	return p.viewer.Work(ctx, pairing.recorded(), known)
}

// MarkViewed marks a changed file as viewed until it changes again, or takes that back.
func (p *Project) MarkViewed(work Work, path string, viewed bool) error {
	return p.viewer.MarkViewed(work, path, viewed)
}

// AddComment keeps the user's own comment on the code that a pairing covers, or on the
// checkout if pairing is nil.
func (p *Project) AddComment(ctx context.Context, pairing *Pairing, comment Comment) (Finding, error) {
	return p.viewer.AddComment(ctx, pairing.recorded(), comment)
}

// EditComment gives a comment another text.
func (p *Project) EditComment(id, text string) error { return p.viewer.EditComment(id, text) }

// DeleteComment removes a comment.
func (p *Project) DeleteComment(id string) error { return p.viewer.DeleteComment(id) }

// Comments gives the user's comments, followed to where their code is now.
func (p *Project) Comments(ctx context.Context, pairing *Pairing) ([]Finding, error) {
	return p.viewer.Comments(ctx, pairing.recorded())
}

// Fingerprint changes whenever the work in a scope may have. It stores nothing.
func (p *Project) Fingerprint(ctx context.Context, scope Scope) (string, error) {
	repo, err := p.checkout.Repo(ctx)
	if err != nil {
		return "", err
	}
	return scope.Fingerprint(ctx, repo)
}

// Settled waits until the fingerprint of the work in scope differs from the one seen and
// has stopped changing, then gives the new one.
func (p *Project) Settled(ctx context.Context, scope Scope, seen string) (string, error) {
	m, err := p.Marker()
	if err != nil {
		return "", err
	}
	return auto.Settled(ctx, m, seen, func() (string, error) { return p.Fingerprint(ctx, scope) })
}
