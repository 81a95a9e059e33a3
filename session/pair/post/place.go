package post

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/github"
	"pairhelm/session/snapshot"
)

// place chooses the commit that the review goes on, finds the items in it, and reads the
// diffs that their anchors must hold in.
func (p *Plan) place(ctx context.Context, repo *snapshot.Repo, reviewed string) error {
	head := p.pr.HeadCommit
	commit := cmp.Or(reviewed, head)
	p.source.Commit = commit
	needsBase := commit != head || slices.ContainsFunc(p.source.Items, func(item Item) bool { return item.Selected && item.OldSide })
	if needsBase || !repo.Trees.Has(ctx, head) {
		if err := p.pr.FetchCommits(ctx, repo); err != nil {
			return err
		}
	}
	if commit != head && (!repo.History.IsAncestor(ctx, commit, head) || repo.History.IsAncestor(ctx, commit, p.pr.BaseCommit)) {
		return fmt.Errorf("the reviewed commit, %.12s, is not part of %s, so nothing was posted; push it, or review the pull request as it is with `pairhelm review --pr %d`",
			commit, p.pr.Name(), p.pr.Number)
	}
	files, err := p.pr.Files(ctx)
	if err != nil {
		return err
	}
	p.source.Diffs = []Diff{NewDiff(files)}
	base := ""
	if needsBase {
		base, err = repo.History.ForkPoint(ctx, p.pr.BaseCommit, commit)
		if err != nil {
			return err
		}
	}
	switch {
	case reviewed == "":
		p.remarks = append(p.remarks, "this is not the review of a commit, so each quote was looked up in the pull request's latest")
	case commit != head:
		p.remarks = append(p.remarks, "the pull request has had pushes since the reviewed commit")
		// GitHub lists only the diff of the latest commit.
		then, err := diffBetween(ctx, repo, base, commit)
		if err != nil {
			return err
		}
		p.source.Diffs = append(p.source.Diffs, then)
	}
	return cmp.Or(locate(ctx, repo, commit, p.source.Items, false), locate(ctx, repo, base, p.source.Items, true))
}

func diffBetween(ctx context.Context, repo *snapshot.Repo, base, commit string) (Diff, error) {
	changes, err := repo.Trees.Diff(ctx, base, commit)
	files := make([]github.File, len(changes))
	for i, change := range changes {
		files[i] = github.File{Path: change.Path, OldPath: change.OldPath, Patch: change.Patch}
	}
	return NewDiff(files), err
}

// locate looks for the quotes of one side's items in a commit, and corrects their lines.
func locate(ctx context.Context, repo *snapshot.Repo, commit string, items []Item, oldSide bool) error {
	var (
		wanted []*Item
		paths  []string
	)
	for i := range items {
		// A model chose the path, and git refuses to look outside the repository.
		if item := &items[i]; item.Selected && item.OldSide == oldSide && filepath.IsLocal(item.File) && !strings.Contains(item.File, "\x00") {
			wanted = append(wanted, item)
			paths = append(paths, item.File)
		}
	}
	files, err := repo.Trees.Read(ctx, commit, paths)
	for _, item := range wanted {
		item.locateIn(files[item.File])
	}
	return err
}

// locateIn takes no guess among several places: a comment on the wrong line is worse than
// one in the review's text.
func (item *Item) locateIn(text string) {
	if item.Comment && strings.TrimSpace(item.Quote) == "" {
		lines := strings.Split(text, "\n")
		item.Located = item.First >= 1 && item.First < len(lines) && strings.TrimSpace(lines[item.First-1]) == ""
		return
	}
	probe := finding.Finding{File: item.File, Quote: item.Quote, LineStart: item.First, LineEnd: item.Last}
	probe.Ground(finding.Sides{After: finding.NewSource(text)})
	item.Located = probe.Evidence != finding.NotFound && probe.Places <= 1
	if item.Located {
		item.First, item.Last = probe.LineStart, probe.LineEnd
	}
}
