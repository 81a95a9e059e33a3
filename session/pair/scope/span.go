package scope

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"pairhelm/session/git"
	"pairhelm/session/pair/github"
	"pairhelm/session/snapshot"
)

// HeadPosition is where HEAD stood at some time.
type HeadPosition struct {
	Head git.Head `json:"head,omitzero"`
	Mark string   `json:"mark,omitempty"` // The place in the reflog.
}

// Position is how far a pairing has come. Trees are named by their ids or a commit's,
// and "" is the empty tree.
type Position struct {
	Placed       bool   // False until the first round starts.
	Origin       string // The tree before the change under review.
	Baseline     string // The tree of the last good round, or else the origin.
	Target       string // The tree of the latest round, good or not.
	HeadPosition        // HEAD when the baseline was set.
	// PendingCommits were made here before that, and no round has seen them.
	PendingCommits []string
	// Gaps are the files in which the last good round missed lines.
	Gaps []string
}

// ResolveInput is what Resolve needs besides the scope.
type ResolveInput struct {
	Position
	// Agent is HEAD when an agent began to edit, if this round is for one.
	Agent *HeadPosition
	// PullRequest is the scope's pull request, freshly fetched. Without it the span is
	// that of the latest round.
	PullRequest *github.PullRequest
	// BaselineLost says that the baseline can no longer be read.
	BaselineLost bool
	// Committing says that the staged work is a commit's, which may be a merge.
	Committing bool
	// Sent are the files that earlier rounds have sent.
	Sent []string
	// ListOverlooked asks for Span.Overlooked, which takes a walk of the checkout.
	ListOverlooked bool
}

// Span is what a round compares.
type Span struct {
	Origin string // The tree before the whole change.
	From   string // The tree that the reviewer has seen, or else the origin.
	Target string // The tree under review.
	HeadPosition
	Overlooked snapshot.Overlooked // By the target, if that is the checkout.

	Base      string // The remote branch that stands in for the scope's own base, which lags behind it.
	Merge     bool   // Origin is what git made of a merge by itself.
	Continues bool   // From is the pairing's baseline.
	Reset     string // Why it is not, although the pairing has one.
	// Skipped are commits that came from elsewhere, and that a reset puts out of scope.
	Skipped []git.LogEntry
	// LeftBehind are unreviewed commits that were made here, and are on another branch now.
	LeftBehind []git.LogEntry

	// PendingCommits are unreviewed while this round has not succeeded, and
	// PendingAfter also when it has.
	PendingCommits, PendingAfter []string
}

// Resolve finds the trees of the next round.
//
// Going on from the baseline is always safe, since all that differs from it is sent. A
// reset only spares the reviewer other people's commits, so it must never skip our own.
func (s Scope) Resolve(ctx context.Context, repo *snapshot.Repo, q ResolveInput) (Span, error) {
	if s.Kind == SinceViewed || s.Kind == SinceCheckpoint && !q.Placed {
		s = s.ForReview()
	}
	r := resolver{ResolveInput: q, scope: s, repo: repo}
	isRemote := s.Kind == PullRequest && !s.Widened
	var meanwhile errgroup.Group
	meanwhile.Go(func() (err error) {
		r.span.Head, r.reflog, err = repo.History.Position(ctx)
		return err
	})
	var err error
	switch {
	case q.ListOverlooked && s.EndsInCheckout():
		r.span.Target, r.span.Overlooked, err = repo.SnapshotAndOverlooked(ctx)
	case !isRemote:
		r.span.Target, err = s.target(ctx, repo)
	}
	if err := cmp.Or(meanwhile.Wait(), err); err != nil {
		return r.span, err
	}
	if q.Committing && q.Placed && !q.BaselineLost && !s.Widened {
		r.span.Target, err = r.withFixesOnDisk(ctx)
		if err != nil {
			return r.span, err
		}
	}
	switch {
	case isRemote:
		err = r.placePullRequest(ctx)
	case s.Kind == LastRun && (!q.Placed || !s.Widened):
		r.span.Mark = r.reflog.Mark()
		r.span.Origin, _, err = lastRun(repo)
		r.span.From = r.span.Origin
	case s.Kind == SinceCheckpoint:
		r.startAt(q.Baseline, "")
	case s.FollowsHead():
		err = r.placeOnHead(ctx)
	default:
		err = r.placeCommits(ctx)
	}
	return r.span, err
}

// resolver fills in one span.
type resolver struct {
	ResolveInput
	scope  Scope
	repo   *snapshot.Repo
	reflog git.Reflog
	span   Span
}

// withFixesOnDisk takes the files of a commit that was stopped as they are now, staged or not.
// After git commit -a, the index has none of them. A file stays among them while its change is
// taken back, as by a stash.
func (r *resolver) withFixesOnDisk(ctx context.Context) (string, error) {
	changes, err := r.repo.Trees.Changes(ctx, r.Origin, r.Target)
	if err != nil {
		return "", err
	}
	onDisk, err := r.repo.Snapshot(ctx)
	if err != nil {
		return "", err
	}
	files := slices.DeleteFunc(changes, func(change git.Change) bool { return change.Link })
	return r.repo.Graft(ctx, r.span.Target, onDisk, slices.Concat(git.Paths(files), r.Sent))
}

// startAt has the round send all that differs from a tree.
func (r *resolver) startAt(tree, reset string) {
	r.span.Origin = tree
	r.span.From = tree
	if r.Placed {
		r.span.Reset = reset
	}
}

// goOn continues from the baseline, or from the nearest earlier tree that is still there.
func (r *resolver) goOn(ctx context.Context) error {
	if !r.BaselineLost {
		r.span.Origin = r.Origin
		r.span.From = r.Baseline
		r.span.Continues = true
		return nil
	}
	const reset = "because its snapshot is gone"
	if _, err := r.repo.Trees.DiffWithin(ctx, r.Origin, r.span.Target, git.CountOnly); err == nil {
		r.startAt(r.Origin, reset)
		return nil
	}
	start, named, err := r.start(ctx)
	if !named {
		return r.resetToHead(ctx, r.reflog.Since(r.Head.Commit, r.Mark).Made, reset)
	}
	r.startAt(start, reset)
	return err
}

func (r *resolver) placePullRequest(ctx context.Context) error {
	pr := r.PullRequest
	if pr == nil {
		r.span.Target = r.Target
		return r.goOn(ctx)
	}
	r.span.Target = pr.HeadCommit
	fork, err := r.repo.History.ForkPoint(ctx, pr.BaseCommit, pr.HeadCommit)
	if err != nil {
		return err
	}
	if r.Placed && fork == r.Origin {
		return r.goOn(ctx)
	}
	r.startAt(fork, "because the pull request has a new base")
	return nil
}

// placeCommits is for a commit or a range, whose names may have come to mean others.
func (r *resolver) placeCommits(ctx context.Context) error {
	start, _, err := r.start(ctx)
	if err != nil {
		return err
	}
	if r.Placed && (start == r.Origin || r.repo.History.IsAncestor(ctx, r.Baseline, r.span.Target)) {
		return r.goOn(ctx)
	}
	r.startAt(start, "because "+r.scope.Ref+" names other work now")
	return nil
}

func (r *resolver) placeOnHead(ctx context.Context) error {
	r.span.Mark = r.reflog.Mark()
	moves := r.movesIn(r.reflog)
	if err := r.noteLeftBehind(ctx, moves.Made); err != nil {
		return err
	}
	if r.Placed && moves.Jump == "" {
		return r.goOn(ctx)
	}
	if r.Committing && !r.Placed {
		merged, err := r.repo.AutoMerge(ctx)
		if merged != "" || err != nil {
			r.span.Merge = true
			r.startAt(merged, "")
			return err
		}
	}
	start, named, err := r.startOnHead(ctx)
	if err != nil {
		return err
	}
	if !named {
		start, err = r.repo.History.Below(ctx, r.span.Head.Commit, moves.Made)
		if err != nil {
			return err
		}
	}
	if r.Placed && r.cameBack(ctx, start) {
		return r.goOn(ctx)
	}
	return r.resetTo(ctx, start, moves.Made, "after a "+moves.Jump)
}

// cameBack reports a HEAD that has been away, and now has only our own commits more.
func (r *resolver) cameBack(ctx context.Context, start string) bool {
	sameStart := start == r.Origin || start == r.Head.Commit
	return sameStart && len(r.span.LeftBehind) == 0 && r.repo.History.IsAncestor(ctx, r.Head.Commit, r.span.Head.Commit)
}

// startOnHead is Scope.start, but a widened commit or pull request keeps its origin for
// as long as that is in HEAD's history.
func (r *resolver) startOnHead(ctx context.Context) (commit string, named bool, err error) {
	if r.scope.Widened && (r.scope.NamesCommits() || r.scope.IsForeign()) {
		return r.Origin, r.repo.History.IsAncestor(ctx, r.Origin, r.span.Head.Commit), nil
	}
	return r.start(ctx)
}

// movesIn gives the moves since the last good round, with all commits that wait for one.
func (r *resolver) movesIn(reflog git.Reflog) git.Moves {
	var moves git.Moves
	if r.Placed && r.Agent == nil {
		moves = reflog.Since(r.Head.Commit, r.Mark)
	}
	if r.Placed && r.Agent != nil {
		// What the user committed on other branches between its runs is not the agent's work.
		moves = reflog.Since(r.Head.Commit, "")
	}
	if r.Agent != nil {
		moves.Made = append(moves.Made, reflog.Since(r.Agent.Head.Commit, r.Agent.Mark).Made...)
	}
	moves.Made = append(moves.Made, r.PendingCommits...)
	slices.Sort(moves.Made)
	moves.Made = slices.Compact(moves.Made)
	return moves
}
