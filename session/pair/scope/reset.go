package scope

import (
	"context"
	"fmt"
	"strings"

	"pairhelm/session/git"
)

const (
	maxNamedCommits   = 10
	maxPendingCommits = 200
)

func (r *resolver) resetToHead(ctx context.Context, made []string, reset string) error {
	start, err := r.repo.History.Below(ctx, r.span.Head.Commit, made)
	if err != nil {
		return err
	}
	return r.resetTo(ctx, start, made, reset)
}

// resetTo starts again at a commit. Where that already holds unreviewed work of ours, as
// it does after a merge, those files go back to what the reviewer saw last.
func (r *resolver) resetTo(ctx context.Context, start string, made []string, reset string) error {
	buried, _, err := r.repo.History.Split(ctx, made, start)
	if err != nil {
		return err
	}
	files, err := r.repo.History.Touched(ctx, buried)
	if err != nil {
		return err
	}
	origin, err := r.repo.Graft(ctx, start, r.lastSeen(), files)
	if err != nil {
		return err
	}
	if len(r.Gaps) > 0 && !r.BaselineLost && r.repo.History.IsAncestor(ctx, r.Head.Commit, start) {
		origin, err = r.repo.Graft(ctx, origin, r.Origin, r.Gaps)
		if err != nil {
			return err
		}
	}
	r.startAt(origin, reset)
	if r.Placed {
		r.span.Skipped = r.skippedUpTo(ctx, start, buried)
	}
	return nil
}

// lastSeen is a tree that holds none of the unreviewed commits.
func (r *resolver) lastSeen() string {
	switch {
	case r.BaselineLost:
		return ""
	case r.Placed:
		return r.Baseline
	case r.Agent != nil:
		return r.Agent.Head.Commit
	}
	return ""
}

// skippedUpTo lists the commits up to start that are new to the pairing, and not ours.
func (r *resolver) skippedUpTo(ctx context.Context, start string, ours []string) []git.LogEntry {
	isOurs := map[string]bool{}
	for _, commit := range ours {
		isOurs[commit] = true
	}
	var skipped []git.LogEntry
	for _, entry := range r.repo.History.Log(ctx, []string{start}, []string{r.Head.Commit}, len(ours)+maxNamedCommits+1) {
		if !isOurs[entry.ID] {
			skipped = append(skipped, entry)
		}
	}
	return skipped
}

func (r *resolver) noteLeftBehind(ctx context.Context, made []string) error {
	_, elsewhere, err := r.repo.History.Split(ctx, made, r.span.Head.Commit)
	elsewhere = elsewhere[:min(len(elsewhere), maxPendingCommits)]
	r.span.PendingCommits = made
	r.span.PendingAfter = elsewhere
	r.span.LeftBehind = r.repo.History.OnBranches(ctx, elsewhere)
	return err
}

// Remarks tell the user where the round starts, if not where they would expect, and of each
// commit that it does not cover.
func (s Span) Remarks(scope Scope) []string {
	var remarks []string
	if s.Base != "" {
		remarks = append(remarks, fmt.Sprintf("The base is %s, since your %s is behind it; the commits in between are not reviewed.", s.Base, scope.Ref))
	}
	if s.Merge {
		remarks = append(remarks, "This commit is a merge, so only what differs from git's own merge is reviewed.")
	}
	if s.Reset != "" {
		work := strings.TrimPrefix(scope.String(), "this ")
		remarks = append(remarks, fmt.Sprintf("The baseline was reset %s, so this checkpoint covers all of the %s.", s.Reset, work))
	}
	return append(remarks, s.NotCovered()...)
}

// NotCovered names the commits that the round does not cover.
func (s Span) NotCovered() []string {
	var remarks []string
	if len(s.Skipped) > 0 {
		remarks = append(remarks, fmt.Sprintf("It skips commits that came from elsewhere, which are not reviewed: %s. Use --commit to review them.", name(s.Skipped)))
	}
	if len(s.LeftBehind) > 0 {
		remarks = append(remarks, fmt.Sprintf("Commits of yours are on another branch now, and are not reviewed: %s. A checkpoint on that branch takes them in.", name(s.LeftBehind)))
	}
	return remarks
}

func name(commits []git.LogEntry) string {
	var names []string
	for _, commit := range commits[:min(len(commits), maxNamedCommits)] {
		names = append(names, commit.String())
	}
	if len(commits) > maxNamedCommits {
		names = append(names, "and earlier ones")
	}
	return strings.Join(names, ", ")
}
