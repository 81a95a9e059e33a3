package state

import (
	"context"
	"errors"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// Source is where a project is read from.
type Source struct {
	Project *pair.Project
	Runner  codex.Runner
}

// Changed signals each write to the journal, by any process, until ctx ends.
func (s Source) Changed(ctx context.Context) (<-chan struct{}, error) {
	return s.Project.Journal.Changed(ctx)
}

// Glimpse reads only the first changed file, if the screen is going to open on that.
func (s Source) Glimpse(ctx context.Context, chosen Choice) (next Project, found bool) {
	pairing, pairingErr := s.Project.Journal.Pairing("")
	open, err := s.Project.Journal.Findings((*finding.Finding).Open)
	if chosen.OrLastRun && !s.Project.Checkout.HasLastRun(ctx) {
		chosen.OrLastRun = false
	}
	if chosen != (Choice{}) || pairingErr != nil || err != nil || len(open) > 0 || pairing != nil && report.Of(pairing).Error != nil {
		return Project{}, false
	}
	work, found := s.Project.Viewer.Glimpse(ctx, pairing)
	return Project{Glimpsed: true, Changes: work, Files: changedFiles(work, pairing)}, found
}

// Read reads what the user has chosen. It is slow, so it belongs in a command. Known is the
// last reading, from which it keeps what has not changed.
func (s Source) Read(ctx context.Context, chosen Choice, known Project) Project {
	r := reader{project: s.Project, runner: s.Runner, chosen: chosen, known: known}
	next := Project{Loaded: true, ReadFor: chosen}
	r.readPairings(ctx, &next)
	r.readWork(ctx, &next)
	r.readStanding(&next)
	next.Trouble = errors.Join(r.faults...)
	return next
}

type reader struct {
	project *pair.Project
	runner  codex.Runner
	chosen  Choice
	known   Project
	faults  []error
}

// note keeps a fault for the status line, once. All else is still read.
func (r *reader) note(err error) {
	if err != nil && !slices.ContainsFunc(r.faults, func(other error) bool { return other.Error() == err.Error() }) {
		r.faults = append(r.faults, err)
	}
}

func (r *reader) readPairings(ctx context.Context, next *Project) {
	var err error
	next.History, err = r.project.Pairings.List(ctx)
	r.note(err)
	if r.chosen.Browsing {
		return
	}
	next.Pairing, err = r.project.Pairings.Get(ctx, r.chosen.Pairing)
	r.note(err)
	if next.Pairing != nil && next.Pairing.Scope.IsForeign() && r.chosen.Scope.IsRecent() {
		// Its findings are about someone else's code.
		next.Pairing = nil
	}
	if next.Pairing == nil {
		// A pairing's report speaks of damage. With none left, nothing else would.
		r.note(r.project.Pairings.Damage())
		return
	}
	if next.Pairing.Status == journal.Completed {
		next.Shortfall = report.Of(next.Pairing).Error
	}
}

func (r *reader) readWork(ctx context.Context, next *Project) {
	next.BaseBranch = r.known.BaseBranch
	if !r.known.Loaded {
		next.BaseBranch = r.project.BaseBranch(ctx)
	}
	next.HasLastRun = r.project.Checkout.HasLastRun(ctx)
	switch {
	case r.chosen.Scope.IsRecent():
		r.readChanges(ctx, next, r.chosen.Scope)
	case r.showsLastRun(ctx, next):
		r.readChanges(ctx, next, scope.Scope{Kind: scope.LastRun})
	case next.Pairing != nil:
		r.readChanges(ctx, next, next.Pairing.Scope)
	case r.chosen.Browsing:
		r.readChanges(ctx, next, r.chosen.Scope)
	default:
		r.readDefault(ctx, next)
	}
	if next.Pairing != nil && next.Scope.Kind == scope.LastRun {
		// The user may have edited the files since.
		r.project.Viewer.Follow(ctx, next.Subject(), next.Pairing.Findings)
	}
	var err error
	next.Others, err = r.project.Viewer.Others(ctx, next.Subject())
	r.note(err)
	next.Comments, err = r.project.Viewer.Comments(ctx, next.Subject())
	r.note(err)
	next.Questions, err = r.project.Viewer.Questions(ctx, next.Subject())
	r.note(err)
	next.Files = changedFiles(next.Changes, next.Pairing)
	next.countFiles()
	next.Unreviewed = r.unreviewed(ctx, next)
}

// showsLastRun decides once, so that a review which ends meanwhile takes nothing off the screen.
func (r *reader) showsLastRun(ctx context.Context, next *Project) bool {
	if !r.chosen.OrLastRun || !next.HasLastRun {
		return false
	}
	if r.known.Loaded {
		return r.known.Scope == scope.Scope{Kind: scope.LastRun}
	}
	if next.Pairing != nil && next.Pairing.Scope.IsForeign() && !next.Pairing.Closed {
		return false
	}
	open, err := r.project.Viewer.Open(ctx, next.Pairing)
	r.note(err)
	return finding.Count(open, finding.Undecided) == 0
}

func (r *reader) readChanges(ctx context.Context, next *Project, scope scope.Scope) {
	var err error
	next.Scope = scope
	next.Changes, err = r.project.Viewer.Work(ctx, next.Subject(), r.known.Changes)
	r.note(err)
}

// readDefault tries the likely scope first, since working out the default takes a snapshot of its own.
func (r *reader) readDefault(ctx context.Context, next *Project) {
	var likely scope.Scope
	if r.known.Pairing == nil && r.known.ReadFor == r.chosen {
		likely = r.known.Scope
	}
	r.readChanges(ctx, next, likely)
	isSame := next.Changes.Version == r.known.Changes.Version
	hasWork := likely.Kind == scope.Uncommitted && slices.ContainsFunc(next.Changes.Changes, withhold.Rules{}.NeedsReview)
	if isSame || hasWork {
		return
	}
	if right := r.project.DefaultScope(ctx); right != likely {
		r.readChanges(ctx, next, right)
	}
}

// unreviewed reads every changed file, so it keeps its answer until there is a reason.
func (r *reader) unreviewed(ctx context.Context, next *Project) bool {
	round := next.completedRound()
	if round == (Round{}) {
		return false
	}
	if round == r.known.completedRound() && next.Changes.Version == r.known.Changes.Version {
		return r.known.Unreviewed
	}
	unreviewed, err := r.project.Unreviewed(ctx, next.Pairing)
	return unreviewed || err != nil
}

func (r *reader) readStanding(next *Project) {
	var err error
	next.Standing, err = r.project.Consent.Read()
	r.note(err)
	next.Offered = r.project.Consent.WasOffered()
	next.Marker, err = r.project.Markers.Nearest()
	r.note(err)
	_, next.NoCodex = r.runner.Locate()
	_, err = r.project.Consent.Allowed()
	next.Lapsed = next.Standing.Consent != nil && err != nil
}
