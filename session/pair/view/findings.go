package view

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pairhelm/session/git"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/follow"
	"pairhelm/session/pair/journal"
)

// shownWhenSettled is how long another pairing's finding stays in the list once it is set
// aside, so that the decision can be taken back.
const shownWhenSettled = 24 * time.Hour

// Follow carries stored findings to the code that a pairing covers as it is now. If that
// cannot be read, they stay as they were.
func (v Viewer) Follow(ctx context.Context, pairing *journal.Pairing, findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	code, done, err := v.codeOf(ctx, journal.OrNone(pairing))
	if err != nil {
		return
	}
	defer done()
	_ = follow.Into(code, v.Checkout, v.Journal).Follow(ctx, findings)
}

func (v Viewer) codeOf(ctx context.Context, pairing *journal.Pairing) (code follow.Code, done func(), err error) {
	disk := follow.Disk{Checkout: v.Checkout}
	if pairing.Scope.EndsInCheckout() {
		return disk, func() {}, nil
	}
	g, err := v.glanceAt(ctx, pairing)
	if err != nil {
		return nil, nil, err
	}
	return follow.Tree{Repo: g.repo, ID: g.target, Head: git.Head{Branch: g.branch}}, g.done, nil
}

// Others gives the rest of the project's list beside a pairing's findings, or all of it
// beside none: the open findings whose code is here, and those that were just set aside.
func (v Viewer) Others(ctx context.Context, pairing *journal.Pairing) ([]finding.Finding, error) {
	return v.others(ctx, journal.OrNone(pairing), pairing)
}

// OthersInCheckout is Others for a list that is shown without the pairing's code. A finding in
// the user's files is then listed, even if the pairing's commit or staged work lacks its code.
func (v Viewer) OthersInCheckout(ctx context.Context, pairing *journal.Pairing) ([]finding.Finding, error) {
	pairing = journal.OrNone(pairing)
	if pairing.Scope.IsForeign() {
		return v.others(ctx, pairing, pairing)
	}
	return v.others(ctx, pairing, nil)
}

func (v Viewer) others(ctx context.Context, beside, inCodeOf *journal.Pairing) ([]finding.Finding, error) {
	findings, err := v.Journal.Findings(func(f *finding.Finding) bool { return isOther(beside, f) })
	v.Follow(ctx, inCodeOf, findings)
	isGone := func(f finding.Finding) bool { return f.Resolved || f.Now.Absent || f.Now.Lapsed }
	return slices.DeleteFunc(findings, isGone), err
}

// Open gives all open findings whose code is here, those of a followed pairing first.
func (v Viewer) Open(ctx context.Context, pairing *journal.Pairing) ([]finding.Finding, error) {
	others, err := v.OthersInCheckout(ctx, pairing)
	findings := slices.Concat(journal.OrNone(pairing).Findings, others)
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return !f.Open() }), err
}

// isOther takes a resolved finding too, since its code may be back.
func isOther(pairing *journal.Pairing, f *finding.Finding) bool {
	isOld := f.Decision.SetsAside() && time.Since(f.Trail.ChangedAt) > shownWhenSettled
	return !f.Comment && !isOld && !pairing.Has(f.ID) && f.Origin.PR == pairing.Scope.PR
}

// annotated lists the files that may have a finding or a comment to show.
func (v Viewer) annotated(pairing *journal.Pairing) ([]string, error) {
	shown, err := v.Journal.Findings(func(f *finding.Finding) bool { return f.Comment || isOther(pairing, f) })
	var paths []string
	for _, f := range slices.Concat(pairing.Findings, shown) {
		paths = append(paths, f.File, f.Trail.Anchor.Renamed)
	}
	return slices.Compact(slices.Sorted(slices.Values(finding.InProject(paths)))), err
}

// CheckoutHolds refuses findings whose code is not in the user's files as it was reviewed.
func (v Viewer) CheckoutHolds(ctx context.Context, pairing *journal.Pairing, findings []finding.Finding) error {
	pairing = journal.OrNone(pairing)
	repo, err := v.Checkout.Repo(ctx)
	if err != nil {
		return err
	}
	if pairing.Scope.IsForeign() && !repo.History.IsAncestor(ctx, pairing.Target, "HEAD") {
		return fmt.Errorf("this checkout does not hold the code that was reviewed (%s, at %.7s); check that out, and try again", pairing.Scope, pairing.Target)
	}
	here, err := v.Journal.Findings(func(f *finding.Finding) bool {
		return slices.ContainsFunc(findings, func(wanted finding.Finding) bool { return wanted.ID == f.ID })
	})
	v.Follow(ctx, nil, here)
	for _, f := range here {
		if f.Evidence == finding.Changed {
			return fmt.Errorf("this checkout does not hold the code that %s quotes from %s; go back to the reviewed code, or run a checkpoint", f.ID, f.File)
		}
	}
	return err
}
