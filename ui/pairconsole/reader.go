package pairconsole

import (
	"context"
	"errors"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/pair"
)

// reader reads the state in a command, so it holds copies of what it needs.
type reader struct {
	project   *pair.Project
	runner    codex.Runner
	chosen    choice
	known     state
	knownGood roundID
	faults    []error
}

// noted keeps a fault for the status line, once. All else is still read.
func (r *reader) noted(err error) {
	if err != nil && !slices.ContainsFunc(r.faults, func(other error) bool { return other.Error() == err.Error() }) {
		r.faults = append(r.faults, err)
	}
}

func (r *reader) read(ctx context.Context) state {
	next := state{loaded: true, readFor: r.chosen}
	r.readPairings(ctx, &next)
	r.readWork(ctx, &next)
	r.readStanding(&next)
	next.trouble = errors.Join(r.faults...)
	return next
}

func (r *reader) readPairings(ctx context.Context, next *state) {
	var err error
	next.history, err = r.project.List()
	r.noted(err)
	if r.chosen.browsing {
		return
	}
	next.pairing, err = r.project.Pairing(ctx, r.chosen.pairing)
	r.noted(err)
	if next.pairing == nil {
		// A pairing's report speaks of damage. With none left, nothing else would.
		r.noted(r.project.JournalDamage())
		return
	}
	if next.pairing.Status == pair.Completed {
		next.shortfall = next.pairing.Report().Error
	}
	if automatic, _ := r.project.Automatic(); automatic != nil && automatic.ID != next.pairing.ID {
		next.automatic = automatic
	}
}

func (r *reader) readWork(ctx context.Context, next *state) {
	switch {
	case next.pairing != nil:
		next.scope = next.pairing.Scope
	case r.chosen.browsing:
		next.scope = r.chosen.scope
	default:
		next.scope = r.project.DefaultScope(ctx)
	}
	next.baseBranch = r.known.baseBranch
	if !r.known.loaded {
		next.baseBranch = r.project.BaseBranch(ctx)
	}
	var err error
	next.changes, err = r.project.Work(ctx, next.subject(), r.known.changes)
	r.noted(err)
	next.comments, err = r.project.Comments(ctx, next.subject())
	r.noted(err)
	next.files = changedFiles(next.changes, next.pairing)
	next.tally = tallyOf(next.files, next.pairing)
	next.unreviewed = r.unreviewed(ctx, next)
}

// unreviewed reads every changed file, so it keeps its answer until there is a reason.
func (r *reader) unreviewed(ctx context.Context, next *state) bool {
	switch good := goodRound(next.pairing); {
	case good == roundID{}:
		return false
	case good == r.knownGood && next.changes.Version == r.known.changes.Version:
		return r.known.unreviewed
	}
	unreviewed, err := r.project.Unreviewed(ctx, next.pairing)
	return unreviewed || err != nil
}

func (r *reader) readStanding(next *state) {
	var err error
	next.standing, err = r.project.Standing()
	r.noted(err)
	next.marker, err = r.project.Marker()
	r.noted(err)
	_, err = r.runner.Locate()
	r.noted(err)
	_, err = r.project.Allowed()
	next.lapsed = next.standing.Consent != nil && err != nil
}

// goodRound is a pairing's latest round, if that completed.
func goodRound(p *pair.Pairing) roundID {
	if p == nil || p.Status != pair.Completed {
		return roundID{}
	}
	return latestRound(p)
}
