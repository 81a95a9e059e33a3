package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/git"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/github"
	"pairhelm/session/pair/post"
	"pairhelm/session/withhold"
)

func (d *draft) fetchPullRequest(ctx context.Context) error {
	if d.Scope.PR == 0 {
		return nil
	}
	pr, err := github.Fetch(ctx, d.work.repo, d.work.planner.Checkout.Root, d.Scope.PR)
	if err != nil {
		return err
	}
	d.pr = &pr
	// A widened pull request is reviewed in the checkout, which must have had every push.
	if d.Scope.Widened && !d.work.repo.History.IsAncestor(ctx, pr.HeadCommit, "HEAD") && !d.work.repo.History.Reflog(ctx).Visited(pr.HeadCommit) {
		return codex.Errorf(codex.KindIncomplete, "%s has commits that this checkout lacks, up to %.7s; pull them, and run the checkpoint again", pr.Name(), pr.HeadCommit)
	}
	return nil
}

// addPosted tells the reviewer what our account has posted on the pull request, so that it can
// name a repeat that this checkout has never seen. Other people's text is never told.
func (d *draft) addPosted(ctx context.Context) {
	if d.pr == nil {
		return
	}
	posted, err := post.FindingsOn(ctx, *d.pr)
	if err != nil {
		d.Remarks = append(d.Remarks, fmt.Sprintf("What you have posted could not be read, so a reworded finding may be posted again: %v.", err))
		return
	}
	told := slices.Concat(d.input.Findings, d.input.Rejections)
	for _, f := range posted {
		isSame := func(other finding.Finding) bool {
			return !other.Resolved && (other.ID == f.ID || other.File == f.File && other.Title == f.Title)
		}
		if slices.ContainsFunc(told, isSame) || d.work.rules.Private(f.File) != withhold.None {
			continue
		}
		f.Title = d.work.masker.Prose(f.Title)
		f.Body = d.work.masker.Prose(f.Body)
		d.input.Posted = append(d.input.Posted, f)
		d.Round.Posted = append(d.Round.Posted, f.ID)
	}
	if len(d.Round.Posted) > 0 {
		d.listOnSheet("Posted", "the findings of Codex's that your account has posted there (%d)", len(d.Round.Posted))
	}
}

// refuseForeignSettings stops a pull request that is checked out from choosing the settings
// of its own review, since those are read from the checkout.
func (d *draft) refuseForeignSettings(ctx context.Context) error {
	isSettings := func(change git.Change) bool {
		return slices.Contains(strings.Split(strings.ToLower(change.Path), "/"), withhold.SettingsFolder)
	}
	if d.pr == nil || !slices.ContainsFunc(d.work.allChanges, isSettings) {
		return nil
	}
	held, err := d.changesInCheckout(ctx)
	if i := slices.IndexFunc(held, isSettings); i >= 0 {
		return codex.Errorf(codex.KindIncomplete, "%s changes %s, and this checkout has its version, so it would set the rules of its own review; "+
			"check out its base branch, or if the work is yours, review it with --since", d.pr.Name(), held[i].Path)
	}
	return err
}

// changesInCheckout lists the pull request's changes that the user's files have too.
func (d *draft) changesInCheckout(ctx context.Context) ([]git.Change, error) {
	repo, checkout, done, err := glance(ctx, d.work.repo)
	if err != nil {
		return nil, err
	}
	defer done()
	differences, err := repo.Trees.Changes(ctx, checkout, d.pr.HeadCommit)
	if err != nil {
		return nil, err
	}
	differs := withhold.Set{}
	for _, change := range differences {
		differs[change.Path] = true
		differs[change.PathBefore()] = true
	}
	changes, err := repo.Trees.Changes(ctx, d.work.span.Origin, d.pr.HeadCommit)
	return slices.DeleteFunc(changes, func(change git.Change) bool { return differs[change.Path] }), err
}
