// Package scope says which work is under review, and turns that into the trees that a
// round compares.
//
// A new scope needs a field in Scope, and a case in String, target and start. EndsInCheckout,
// EndsInCommit and FollowsHead must say which kind it is; span.go and the planner go by
// those. Users choose it with a flag in paircmd and with the sheet's s key in pairconsole.
// One that is not local also needs what PR has in Resolve, Fingerprint and plan/pullrequest.go.
package scope

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pairhelm/session/worktree"
)

// Scope is the work under review. The zero value is the uncommitted work.
type Scope struct {
	Staged bool   `json:"staged,omitempty"`
	Base   string `json:"base,omitempty"`   // This branch's commits since it left Base.
	Since  string `json:"since,omitempty"`  // The same, with uncommitted work.
	Commit string `json:"commit,omitempty"` // One commit, or a range A..B.
	PR     int    `json:"pr,omitempty"`     // A pull request.
	// Widened takes in the later commits and uncommitted work that the scope leaves out.
	Widened bool `json:"widened,omitempty"`
}

func (s Scope) String() string {
	_, _, isRange := s.commitRange()
	text := "uncommitted work"
	switch {
	case s.Staged:
		text = "staged work"
	case s.Base != "":
		text = "this branch against " + s.Base
	case s.Since != "":
		text = "this branch since " + s.Since + ", with uncommitted work"
	case isRange:
		text = "commits " + s.Commit
	case s.Commit != "":
		text = "commit " + s.Commit
	case s.PR != 0:
		text = fmt.Sprint("pull request #", s.PR)
	}
	if s.Widened {
		text += ", with later commits and uncommitted work"
	}
	return text
}

// EndsInCheckout reports a scope that ends with the files as they are on disk.
func (s Scope) EndsInCheckout() bool {
	return s.Widened || s.Since != "" || s == Scope{}
}

// EndsInCommit reports a scope that leaves out all uncommitted work.
func (s Scope) EndsInCommit() bool { return !s.EndsInCheckout() && !s.Staged }

// IsForeign reports a scope whose files are someone else's text, and so never settings.
func (s Scope) IsForeign() bool { return s.PR != 0 }

// FollowsHead reports a scope that moves when HEAD does.
func (s Scope) FollowsHead() bool { return s.Widened || s.Commit == "" && s.PR == 0 }

// commitRange reads A..B as git log does: a missing end is HEAD.
func (s Scope) commitRange() (from, to string, isRange bool) {
	from, to, isRange = strings.Cut(s.Commit, "..")
	to = strings.TrimPrefix(to, ".")
	return cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"), isRange
}

// target is the tree or commit that a local scope's work has led to.
func (s Scope) target(ctx context.Context, repo *worktree.Repo) (string, error) {
	_, last, isRange := s.commitRange()
	switch {
	case s.EndsInCheckout():
		return repo.Snapshot(ctx)
	case s.Staged:
		return repo.Staged(ctx)
	case s.Base != "":
		return repo.Resolve(ctx, "HEAD")
	case isRange:
		return repo.Resolve(ctx, last)
	}
	return repo.Resolve(ctx, s.Commit)
}

// start is the commit that a local scope's work started from, if the scope names one.
// Uncommitted and staged work do not: they start wherever HEAD was.
func (s Scope) start(ctx context.Context, repo *worktree.Repo) (commit string, named bool, err error) {
	first, last, isRange := s.commitRange()
	switch {
	case s.Base != "" || s.Since != "":
		commit, err = repo.ForkPoint(ctx, cmp.Or(s.Base, s.Since), "HEAD")
	case isRange:
		commit, err = repo.ForkPoint(ctx, first, last)
	case s.Commit != "":
		_, commit, err = repo.Commit(ctx, s.Commit)
	default:
		return "", false, nil
	}
	return commit, true, err
}

// Fingerprint changes whenever the work in scope may have, and stores nothing. A pull
// request's never does, since looking takes the network.
func (s Scope) Fingerprint(ctx context.Context, repo *worktree.Repo) (string, error) {
	switch {
	case s.EndsInCheckout():
		return repo.Fingerprint(ctx)
	case s.Staged:
		return repo.StagedFingerprint(ctx)
	case s.PR != 0:
		return s.String(), nil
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
func Narrow(changes []worktree.Change, paths []string) []worktree.Change {
	if len(paths) == 0 {
		return changes
	}
	var kept []worktree.Change
	for _, change := range changes {
		if Within(change.Path, paths) || change.OldPath != "" && Within(change.OldPath, paths) {
			kept = append(kept, change)
		}
	}
	return kept
}
