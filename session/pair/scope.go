package pair

import (
	"context"
	"fmt"

	"pairhelm/session/worktree"
)

// Scope is the work under review. The zero value is the uncommitted work.
type Scope struct {
	Staged bool   `json:"staged,omitempty"`
	Base   string `json:"base,omitempty"`   // This branch's commits since it left Base.
	Commit string `json:"commit,omitempty"` // One commit.
}

func (s Scope) String() string {
	switch {
	case s.Staged:
		return "staged work"
	case s.Base != "":
		return "this branch against " + s.Base
	case s.Commit != "":
		return "commit " + s.Commit
	}
	return "uncommitted work"
}

// before is the tree or commit that the work started from.
func (s Scope) before(ctx context.Context, repo *worktree.Repo, head worktree.Head) (string, error) {
	switch {
	case s.Base != "":
		return repo.MergeBase(ctx, s.Base)
	case s.Commit != "":
		_, parent, err := repo.Commit(ctx, s.Commit)
		return parent, err
	}
	return head.Commit, nil
}

// after is the tree or commit that the work has led to.
func (s Scope) after(ctx context.Context, repo *worktree.Repo) (tree string, err error) {
	switch {
	case s.Staged:
		return repo.Staged(ctx)
	case s.Base != "":
		tree, _, err = repo.Commit(ctx, "HEAD")
	case s.Commit != "":
		tree, _, err = repo.Commit(ctx, s.Commit)
	default:
		return repo.Snapshot(ctx)
	}
	return tree, err
}

// Work is the change under review as it is now, for people to browse.
type Work struct {
	Branch  string
	Changes []worktree.Change
	Sources map[string]string // The changed files, and those with findings.
	Version string            // Equal for equal changes and sources.
}

// Work gives all that a pairing covers, or the uncommitted work if pairing is nil.
// It reuses known if nothing has changed since.
func (p *Project) Work(ctx context.Context, pairing *Pairing, known Work) (work Work, err error) {
	if pairing == nil {
		pairing = &Pairing{}
	}
	repo, err := p.worktree(ctx)
	if err != nil {
		return work, err
	}
	span, err := pairing.span(ctx, repo)
	if work.Branch = span.head.Branch; err != nil {
		return work, err
	}
	if span.continues {
		span.from = pairing.origin
	}
	if pairing.unstaged(ctx, repo, span.to) {
		if span.to, err = repo.Snapshot(ctx); err != nil {
			return work, err
		}
	}
	if work.Version = fmt.Sprint(span.from, span.to, span.head, pathsOf(pairing.Findings)); work.Version == known.Version {
		return known, nil
	}
	if work.Changes, err = repo.Diff(ctx, span.from, span.to); err != nil {
		return work, err
	}
	work.Sources, err = repo.Read(ctx, span.to, append(textPaths(work.Changes), insidePaths(pathsOf(pairing.Findings))...))
	return work, err
}

// unstaged reports a staged change that is gone whole, as when a hook has refused
// `git commit -a`. It then lives on only in the working files.
func (p *Pairing) unstaged(ctx context.Context, repo *worktree.Repo, staged string) bool {
	if !p.Scope.Staged || !p.based {
		return false
	}
	changes, err := repo.Diff(ctx, p.origin, staged)
	return err == nil && len(changes) == 0
}

// span is the two ends of a round.
type span struct {
	from, to  string
	head      worktree.Head
	continues bool   // From is the pairing's baseline.
	reset     string // Why not, although it has one.
}

func (p *Pairing) span(ctx context.Context, repo *worktree.Repo) (s span, err error) {
	if s.head, err = repo.Head(ctx); err != nil {
		return s, err
	}
	if s.to, err = p.Scope.after(ctx, repo); err != nil {
		return s, err
	}
	if p.based {
		if jump := repo.Jump(ctx, p.head, s.head); jump != "" && p.Scope.Commit == "" {
			s.reset = "after a " + jump
		} else if s.to != p.baseline && !repo.Has(ctx, p.baseline) {
			s.reset = "because its snapshot is gone"
		}
		if s.continues = s.reset == ""; s.continues {
			s.from = p.baseline
			return s, nil
		}
	}
	if p.agentFrom != nil {
		s.from = repo.BeforeCommits(ctx, *p.agentFrom, s.head)
		return s, nil
	}
	s.from, err = p.Scope.before(ctx, repo, s.head)
	return s, err
}

func textPaths(changes []worktree.Change) (paths []string) {
	for _, change := range changes {
		if !change.Binary {
			paths = append(paths, change.Path)
		}
	}
	return paths
}
