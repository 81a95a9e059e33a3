package post

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/github"
	"pairhelm/session/snapshot"
)

// place chooses the commit that the review goes on, finds the items in it, and reads the
// diffs that their anchors must hold in.
func (p *Plan) place(ctx context.Context, repo *snapshot.Repo, r request) error {
	head := p.pr.HeadCommit
	commit := cmp.Or(r.reviewed, head)
	p.source.Commit = commit
	isFetched := commit != head || !repo.Trees.Has(ctx, head)
	if isFetched {
		if err := p.pr.FetchCommits(ctx, repo); err != nil {
			return err
		}
	}
	if commit != head && (!repo.History.IsAncestor(ctx, commit, head) || repo.History.IsAncestor(ctx, commit, p.pr.BaseCommit)) {
		return fmt.Errorf("the reviewed commit, %.12s, is not part of %s, so nothing was posted; push it, or review the pull request as it is with `pairhelm review --pr %d`",
			commit, p.pr.Name(), p.pr.Number)
	}
	files, filesErr := p.pr.Files(ctx)
	items, itemsErr := r.itemsIn(commit)
	if err := cmp.Or(filesErr, itemsErr); err != nil {
		return err
	}
	p.source.Items = items
	p.source.Diffs = []Diff{NewDiff(files)}
	if commit == head && !slices.ContainsFunc(items, func(item Item) bool { return item.Selected && item.OldSide }) {
		return nil
	}
	if !isFetched {
		if err := p.pr.FetchCommits(ctx, repo); err != nil {
			return err
		}
	}
	return p.placeAgainstBase(ctx, repo)
}

// placeAgainstBase adds the diff of an earlier commit, and finds the items on removed code.
func (p *Plan) placeAgainstBase(ctx context.Context, repo *snapshot.Repo) error {
	base, err := repo.History.ForkPoint(ctx, p.pr.BaseCommit, p.source.Commit)
	if err != nil {
		return err
	}
	if p.source.Commit != p.pr.HeadCommit {
		p.remarks = append(p.remarks, "the pull request has had pushes since the reviewed commit")
		// GitHub lists only the diff of the latest commit.
		then, err := diffBetween(ctx, repo, base, p.source.Commit)
		if err != nil {
			return err
		}
		p.source.Diffs = append(p.source.Diffs, then)
	}

	var removed []*Item
	var paths []string
	for i := range p.source.Items {
		if item := &p.source.Items[i]; item.Selected && item.OldSide && !item.isOnFile() {
			removed = append(removed, item)
			paths = append(paths, p.source.Diffs[0].oldPath(item.File))
		}
	}
	files, err := repo.Trees.Read(ctx, base, finding.InProject(slices.Clone(paths)))
	for i, item := range removed {
		item.locateIn(files[paths[i]])
	}
	return err
}

func diffBetween(ctx context.Context, repo *snapshot.Repo, base, commit string) (Diff, error) {
	changes, err := repo.Trees.Diff(ctx, base, commit)
	files := make([]github.File, len(changes))
	for i, change := range changes {
		files[i] = github.File{Path: change.Path, OldPath: change.OldPath, Patch: change.Patch}
	}
	return NewDiff(files), err
}

// locateIn checks the lines of removed code against the base's text. It takes no guess among
// several other places.
func (item *Item) locateIn(text string) {
	if item.Comment && strings.TrimSpace(item.Quote) == "" {
		lines := strings.Split(text, "\n")
		item.Located = item.First < len(lines) && strings.TrimSpace(lines[item.First-1]) == ""
		return
	}
	probe := finding.Finding{File: item.File, Quote: item.Quote, LineStart: item.First, LineEnd: item.Last}
	probe.Ground(finding.Sides{After: finding.NewSource(text)})
	item.Located = probe.Evidence != finding.NotFound && probe.Places <= 1
	if item.Located && probe.Evidence != finding.Verified {
		item.First, item.Last = probe.LineStart, probe.LineEnd
	}
}
