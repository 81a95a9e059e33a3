// Package scope says which work is under review, and turns that into the trees that a
// round compares.
package scope

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/git"
	"pairhelm/session/snapshot"
)

// Kind is a way to choose work.
type Kind int

// The kinds.
const (
	Uncommitted Kind = iota
	Staged
	BranchCommits // This branch's commits since it left Ref.
	Branch        // The same, with uncommitted work.
	Commit        // The one commit Ref.
	Range         // The commits Ref, written A..B.
	PullRequest   // The pull request PR.
	LastRun       // What the agent changed in its latest run that changed anything.

	// The rest are only for reading.

	SinceCheckpoint // What a pairing has not reviewed.
	SinceViewed     // The uncommitted work, or the Branch since Ref, less what package view knows to be viewed.
)

// Scope is the work under review. The zero value is the uncommitted work.
type Scope struct {
	Kind Kind
	Ref  string
	PR   int
	// Widened takes in the later commits and uncommitted work that the kind leaves out.
	Widened bool
}

// OfCommits is the scope of one commit, or of a range A..B.
func OfCommits(name string) Scope {
	if strings.Contains(name, "..") {
		return Scope{Kind: Range, Ref: name}
	}
	return Scope{Kind: Commit, Ref: name}
}

func (s Scope) String() string {
	var text string
	switch s.Kind {
	case Uncommitted:
		text = "uncommitted work"
	case Staged:
		text = "staged work"
	case BranchCommits:
		text = "this branch against " + s.Ref
	case Branch:
		text = "this branch since " + s.Ref + ", with uncommitted work"
	case Commit:
		text = "commit " + s.Ref
	case Range:
		text = "commits " + s.Ref
	case PullRequest:
		text = fmt.Sprint("pull request #", s.PR)
	case LastRun:
		text = "Pi's last run"
	case SinceCheckpoint:
		text = "changes since the last checkpoint"
	case SinceViewed:
		text = "changes since you viewed them"
	}
	if s.Widened {
		text += ", with later commits and uncommitted work"
	}
	return text
}

// EndsInCheckout reports a scope that ends with the files as they are on disk.
func (s Scope) EndsInCheckout() bool {
	return s.Widened || slices.Contains([]Kind{Uncommitted, Branch, SinceCheckpoint, SinceViewed}, s.Kind)
}

// IsRecent reports a scope that shows a part of the user's own work: what is new since they
// last looked.
func (s Scope) IsRecent() bool {
	return !s.Widened && (s.Kind == LastRun || s.Kind == SinceCheckpoint || s.Kind == SinceViewed)
}

// ForReview is the scope in which the work that is being read can be reviewed.
func (s Scope) ForReview() Scope {
	switch {
	case s.Kind == LastRun:
		// Its checkpoints must see the fixes that come after it.
		return Scope{Kind: LastRun, Widened: true}
	case s.Kind == SinceViewed && s.Ref != "":
		return Scope{Kind: Branch, Ref: s.Ref}
	case s.Kind == SinceViewed, s.Kind == SinceCheckpoint:
		return Scope{}
	}
	s.Widened = false
	return s
}

// EndsInCommit reports a scope that leaves out all uncommitted work.
func (s Scope) EndsInCommit() bool {
	return !s.EndsInCheckout() && s.Kind != Staged && s.Kind != LastRun
}

// IsForeign reports a scope whose files are someone else's text, and so never settings.
func (s Scope) IsForeign() bool { return s.Kind == PullRequest }

// NamesCommits reports a commit or a range.
func (s Scope) NamesCommits() bool { return s.Kind == Commit || s.Kind == Range }

// FollowsHead reports a scope that moves when HEAD does.
func (s Scope) FollowsHead() bool { return s.Widened || !s.NamesCommits() && !s.IsForeign() }

// ends reads a range as git log does: a missing end is HEAD.
func (s Scope) ends() (first, last string) {
	first, last, _ = strings.Cut(s.Ref, "..")
	last = strings.TrimPrefix(last, ".")
	return cmp.Or(first, "HEAD"), cmp.Or(last, "HEAD")
}

// target is the tree or commit that a local scope's work has led to.
func (s Scope) target(ctx context.Context, repo *snapshot.Repo) (string, error) {
	if s.EndsInCheckout() {
		return repo.Snapshot(ctx)
	}
	switch s.Kind {
	case Staged:
		return repo.Staged(ctx)
	case LastRun:
		_, after, err := lastRun(repo)
		return after, err
	case BranchCommits:
		return repo.History.Resolve(ctx, "HEAD")
	case Range:
		_, last := s.ends()
		return repo.History.Resolve(ctx, last)
	default:
		return repo.History.Resolve(ctx, s.Ref)
	}
}

// start is the commit that a local scope's work started from, if the scope names one.
// Uncommitted and staged work do not: they start wherever HEAD was.
func (s Scope) start(ctx context.Context, repo *snapshot.Repo) (commit string, named bool, err error) {
	switch s.Kind {
	case Branch, BranchCommits:
		commit, err = repo.History.ForkPoint(ctx, s.Ref, "HEAD")
	case Range:
		first, last := s.ends()
		commit, err = repo.History.ForkPoint(ctx, first, last)
	case Commit:
		commit, err = repo.History.Resolve(ctx, s.Ref)
		if err == nil {
			commit, err = repo.History.Parent(ctx, commit)
		}
	default:
		return "", false, nil
	}
	return commit, true, err
}

// Fingerprint changes whenever the work in scope may have, and stores nothing. A pull
// request's never does, since looking takes the network.
func (s Scope) Fingerprint(ctx context.Context, repo *snapshot.Repo) (string, error) {
	switch {
	case s.EndsInCheckout():
		return repo.Fingerprint(ctx)
	case s.Kind == Staged:
		return repo.StagedFingerprint(ctx)
	case s.Kind == PullRequest:
		return s.String(), nil
	case s.Kind == LastRun:
		before, after, err := lastRun(repo)
		return before + after, err
	}
	return s.target(ctx, repo)
}

// Within reports whether a file is one of the paths, or in one of them.
func Within(file string, paths []string) bool {
	for _, path := range paths {
		if path == "." || file == path || strings.HasPrefix(file, path+"/") {
			return true
		}
	}
	return false
}

// Narrow keeps the changes that touch the paths. No paths keep them all.
func Narrow(changes []git.Change, paths []string) []git.Change {
	if len(paths) == 0 {
		return changes
	}
	var kept []git.Change
	for _, change := range changes {
		if Within(change.Path, paths) || change.OldPath != "" && Within(change.OldPath, paths) {
			kept = append(kept, change)
		}
	}
	return kept
}
