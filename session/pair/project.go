// Package pair has Codex review a project, read-only, over many rounds. It runs the round,
// and is all that other packages see of those under internal/. A review passes them in turn:
//
//	scope → withhold → brief → reviewer → finding → journal → report
//
// Start with round.go. Package plan takes a round through the first three.
package pair

import (
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"

	"pairhelm/session/config"
	"pairhelm/session/pair/internal/auto"
	"pairhelm/session/pair/internal/consent"
	"pairhelm/session/pair/internal/journal"
	"pairhelm/session/pair/internal/marker"
	"pairhelm/session/pair/internal/plan"
	"pairhelm/session/pair/internal/reviewer"
	"pairhelm/session/pair/internal/scope"
	"pairhelm/session/pair/internal/view"
	"pairhelm/session/pair/internal/withhold"
	"pairhelm/session/worktree"
)

// Project is one folder's pairings. Several processes may have it open at once, and
// its methods may be called in parallel.
type Project struct {
	Root  string
	state string

	checkout  *scope.Checkout
	markers   *marker.Finder
	journal   *journal.Journal
	consent   consent.Store
	limiter   auto.Limiter
	viewer    view.Viewer
	workspace reviewer.Workspace
	requests  atomic.Pointer[Requests]
}

// Open finds the project that holds dir. It reads and writes nothing yet.
func Open(dir string) *Project {
	root := worktree.Root(dir)
	state := config.ProjectDir(root)
	p := &Project{Root: root, state: state}
	p.checkout = scope.NewCheckout(root, filepath.Join(state, "snapshots"))
	near, inside := p.checkout.Relative(dir)
	if !inside {
		near = "."
	}
	p.markers = marker.NewFinder(root, near)
	p.journal = journal.In(state)
	p.consent = consent.Store{Path: filepath.Join(state, "standing.json"), Markers: p.markers}
	p.limiter = auto.Limiter{Consent: p.consent, Journal: p.journal}
	p.viewer = view.Viewer{Checkout: p.checkout, Journal: p.journal, State: state}
	p.workspace = reviewer.Workspace{Checkout: p.checkout, State: state}
	return p
}

// Requests gives the user's own requests to an agent that led to edits of some files.
type Requests func(files []string) []string

// SetRequests lets reviews tell the reviewer what the user asked for, where consent covers that.
func (p *Project) SetRequests(requests Requests) { p.requests.Store(&requests) }

func (p *Project) planner() plan.Planner {
	planner := plan.Planner{Checkout: p.checkout, Markers: p.markers, Journal: p.journal, State: p.state}
	if requests := p.requests.Load(); requests != nil {
		planner.Requests = *requests
	}
	return planner
}

// Marker reads the nearest marker, from the latest edit or the working directory up to
// the root.
func (p *Project) Marker() (Marker, error) { return p.markers.Nearest() }

// CreateMarker writes a marker for the user to fill in, unless there is one.
func (p *Project) CreateMarker() error { return p.markers.Create() }

// Changed signals whenever any process changes the journal or the standing consent,
// until ctx ends.
func (p *Project) Changed(ctx context.Context) (<-chan struct{}, error) {
	return p.journal.Changed(ctx)
}

// PathFromRoot names from the project's root a path that the user typed. The file need not
// exist any more.
func (p *Project) PathFromRoot(typed string) (string, error) {
	path, inside := p.checkout.RelativeName(typed)
	if typed == "" || !inside {
		return "", fmt.Errorf("%q is not inside %s; name a file or folder of the project", typed, p.Root)
	}
	return path, nil
}

// DefaultScope is the uncommitted work, or on a clean tree the branch since its base. A tree
// whose only changes are exempt, such as a new marker, counts as clean.
func (p *Project) DefaultScope(ctx context.Context) Scope {
	return p.checkout.Default(ctx, withhold.Rules{}.NeedsReview)
}

// BaseBranch names the branch that this one is ahead of, or nothing.
func (p *Project) BaseBranch(ctx context.Context) string {
	repo, err := p.checkout.Repo(ctx)
	if err != nil {
		return ""
	}
	return repo.BaseBranch(ctx)
}
