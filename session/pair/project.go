// Package pair has Codex review a project, read-only, over many rounds. It runs the round,
// which passes these packages in turn:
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
	"pairhelm/session/git"
	"pairhelm/session/pair/auto"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/post"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
	"pairhelm/session/rules"
	"pairhelm/session/withhold"
)

// Project is one folder's pairings. Several processes may have it open at once, and
// its methods may be called in parallel.
type Project struct {
	Root  string
	state string

	Checkout  *scope.Checkout
	Markers   *marker.Finder
	Journal   *journal.Journal
	Consent   consent.Store
	Limiter   auto.Limiter
	Poster    post.Poster
	Viewer    view.Viewer
	Pairings  Pairings
	Workspace reviewer.Workspace
	// SessionRules gives a Pi session's rules on arguments. Set it before the first review.
	SessionRules func() []rules.Rule

	requests atomic.Pointer[Requests]
}

// Open finds the project that holds dir. It reads and writes nothing yet.
func Open(dir string) *Project {
	root := git.Root(dir)
	state := config.ProjectDir(root)
	p := &Project{Root: root, state: state}
	p.Checkout = scope.NewCheckout(root, filepath.Join(state, "snapshots"))
	near, inside := p.Checkout.Relative(dir)
	if !inside {
		near = "."
	}
	p.Markers = marker.NewFinder(root, near)
	p.Journal = journal.In(state)
	p.Consent = consent.Store{Path: filepath.Join(state, "standing.json"), Markers: p.Markers, LeftOut: withhold.LeftOutOf(root)}
	p.Limiter = auto.Limiter{Consent: p.Consent, Journal: p.Journal}
	p.Poster = post.Poster{Checkout: p.Checkout, Journal: p.Journal, Markers: p.Markers, State: state}
	p.Viewer = view.Viewer{Checkout: p.Checkout, Journal: p.Journal, State: state}
	p.Pairings = Pairings{journal: p.Journal, viewer: p.Viewer}
	p.Workspace = reviewer.Workspace{Checkout: p.Checkout, State: state}
	return p
}

// Requests gives the user's own requests to an agent that led to edits of some files.
type Requests func(files []string) []string

// SetRequests lets reviews tell the reviewer what the user asked for, where consent covers that.
func (p *Project) SetRequests(requests Requests) { p.requests.Store(&requests) }

func (p *Project) planner() plan.Planner {
	planner := plan.Planner{Checkout: p.Checkout, Markers: p.Markers, Journal: p.Journal, State: p.state}
	if requests := p.requests.Load(); requests != nil {
		planner.Requests = *requests
	}
	if p.SessionRules != nil {
		planner.SessionRules = p.SessionRules()
	}
	return planner
}

// PathFromRoot names from the project's root a path that the user typed. The file need not
// exist any more.
func (p *Project) PathFromRoot(typed string) (string, error) {
	path, inside := p.Checkout.RelativeName(typed)
	if typed == "" || !inside {
		return "", fmt.Errorf("%q is not inside %s; name a file or folder of the project", typed, p.Root)
	}
	return path, nil
}

// DefaultScope is the uncommitted work, or on a clean tree the branch since its base. A tree
// whose only changes are exempt, such as a new marker, counts as clean.
func (p *Project) DefaultScope(ctx context.Context) scope.Scope {
	return p.Checkout.Default(ctx, withhold.Rules{}.NeedsReview)
}

// BaseBranch names the branch that this one is ahead of, or nothing.
func (p *Project) BaseBranch(ctx context.Context) string {
	repo, err := p.Checkout.Repo(ctx)
	if err != nil {
		return ""
	}
	return repo.History.BaseBranch(ctx)
}
