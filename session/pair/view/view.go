// Package view shows the work under review as it is now: its changes, where each finding's
// code has gone, and the user's own comments. It sends nothing, and keeps no snapshot.
package view

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"pairhelm/session/git"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
)

// Viewer looks at one project.
type Viewer struct {
	Checkout *scope.Checkout
	Journal  *journal.Journal
	State    string // The project's state folder.
}

// Work is the change under review as it is now, for people to browse.
type Work struct {
	Branch  string
	Changes []git.Change
	Sources map[string]string // The changed files, and those with findings or comments.
	Viewed  map[string]bool   // The changed files that the user has marked, and that have not changed since.
	Version string            // Equal for equal changes and sources.
}

// glance is a look at a pairing's two ends.
type glance struct {
	repo           *snapshot.Repo
	origin, target string
	branch         string
	done           func()
}

func (v Viewer) glanceAt(ctx context.Context, pairing *journal.Pairing) (glance, error) {
	repo, done, err := v.Checkout.Glance(ctx)
	if err != nil {
		return glance{}, err
	}
	input := scope.ResolveInput{Position: pairing.Position, Sent: pairing.Files, BaselineLost: !repo.Trees.Has(ctx, pairing.Origin)}
	input.Committing = pairing.IsHook() && pairing.Scope.Kind == scope.Staged
	span, err := pairing.Scope.Resolve(ctx, repo, input)
	g := glance{repo: repo, origin: span.Origin, target: span.Target, branch: span.Head.Branch, done: done}
	if err == nil && pairing.Scope.Kind == scope.SinceViewed {
		g.origin, err = v.asViewed(ctx, g)
	}
	if err != nil {
		done()
	}
	return g, err
}

// Work gives all that a pairing covers. It reuses known if nothing has changed since.
func (v Viewer) Work(ctx context.Context, pairing *journal.Pairing, known Work) (Work, error) {
	pairing = journal.OrNone(pairing)
	annotated, commentsErr := v.annotated(pairing)
	marks, marksErr := v.readMarks()
	state, err := v.state(ctx, pairing)
	if err := errors.Join(err, commentsErr, marksErr); err != nil {
		return Work{}, err
	}
	version := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, state, annotated, marks)))
	if version == known.Version {
		return known, nil
	}

	g, err := v.glanceAt(ctx, pairing)
	work := Work{Branch: g.branch, Version: version}
	if err != nil {
		return work, err
	}
	defer g.done()
	changes, err := g.repo.Trees.Diff(ctx, g.origin, g.target)
	if err != nil {
		return work, err
	}
	work.Changes = scope.Narrow(changes, pairing.Paths)
	for _, change := range work.Changes {
		if !change.Binary {
			annotated = append(annotated, change.Path)
		}
	}
	work.Sources, err = g.repo.Trees.Read(ctx, g.target, annotated)
	work.Viewed = marks.holding(work)
	return work, err
}

// state differs whenever the two ends of a pairing's change may.
func (v Viewer) state(ctx context.Context, pairing *journal.Pairing) (string, error) {
	repo, err := v.Checkout.Repo(ctx)
	if err != nil {
		return "", err
	}
	head, headErr := repo.History.Head(ctx)
	target, err := pairing.Scope.Fingerprint(ctx, repo)
	checkout := ""
	if err == nil && pairing.Scope.Kind == scope.Staged {
		checkout, err = repo.Fingerprint(ctx)
	}
	state := fmt.Sprint(head, target, checkout, pairing.Scope, pairing.Paths, pairing.Origin, pairing.Baseline, pairing.Target)
	return state, errors.Join(headErr, err)
}
