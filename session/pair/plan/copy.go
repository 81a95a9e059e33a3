package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/git"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/sandbox"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// A deleted file with more lines is data, which the reviewer's copy is better without.
const maxCopiedDeletionLines = 5000

// contents says what the reviewer's copy holds for some changes between two trees.
func contents(rules withhold.Rules, before, tree string, changes []git.Change, includes []string) reviewer.Contents {
	c := reviewer.Contents{Tree: tree, BeforeTree: before, Includes: includes}
	// A rename ties two names, and what hides one hides both.
	tied := withhold.Set{}
	for _, change := range changes {
		if rules.PrivateChange(change) != withhold.None {
			tied[change.Path] = true
			tied[change.PathBefore()] = true
		}
	}
	c.Withheld = func(path string) bool { return tied[path] || rules.Private(path) != withhold.None }
	return c
}

func (d *draft) planCopy(ctx context.Context) error {
	c := contents(d.work.rules, d.work.span.From, d.work.span.Target, slices.Concat(d.work.allChanges, d.work.newChanges), d.Includes)
	var fromOrigin []string
	for _, e := range d.work.entries {
		isWorthReading := e.reason == withhold.Deleted && e.isNew && e.send.Removed <= maxCopiedDeletionLines
		if e.send != nil && e.reason == withhold.None || isWorthReading {
			c.Add(*e.send)
			if e.fromOrigin {
				fromOrigin = append(fromOrigin, e.send.PathBefore())
			}
		}
	}
	before, err := d.work.repo.Graft(ctx, d.work.span.From, d.work.span.Origin, fromOrigin)
	if err != nil {
		return err
	}
	c.BeforeTree = before
	c.Masker = &d.work.masker
	d.Round.Copy = c
	if !d.input.Rules {
		// To list a large tree takes a good part of a checkpoint's time, and the thread knows.
		return nil
	}
	entries, err := d.work.repo.Trees.List(ctx, d.work.span.Target)
	if fit := sandbox.Fit(entries, c.Focus()); fit.Partial {
		d.input.PartialCopy = append([]string{}, fit.Folders...)
		d.Remarks = append(d.Remarks, fmt.Sprintf("The project has over %d files or %d GB, so the reviewer's copy holds only the changed files and the folders nearest them: %s.",
			sandbox.MaxFiles, sandbox.MaxBytes>>30, some(fit.Folders)))
	}
	return err
}

// Contents says what the reviewer's copy holds when it is brought to a tree outside a round.
func (pl Planner) Contents(ctx context.Context, pairing *journal.Pairing, tree string) (reviewer.Contents, error) {
	repo, err := pl.Checkout.Repo(ctx)
	if err != nil {
		return reviewer.Contents{}, err
	}
	origin, changes, err := diffFromOrigin(ctx, repo, pairing, tree)
	if err != nil {
		return reviewer.Contents{}, err
	}
	rules, err := pl.rulesOutsideRound(ctx, repo, pairing, tree, changes)
	if err != nil {
		return reviewer.Contents{}, err
	}
	c := contents(rules, origin, tree, changes, pairing.Includes)
	for _, change := range changes {
		c.Add(change)
	}
	return c, nil
}

// diffFromOrigin compares a tree with the pairing's origin, or with HEAD if it has none.
func diffFromOrigin(ctx context.Context, repo *snapshot.Repo, pairing *journal.Pairing, tree string) (string, []git.Change, error) {
	origin := pairing.Origin
	if !pairing.Placed || !repo.Trees.Has(ctx, origin) {
		head, err := repo.History.Head(ctx)
		if err != nil {
			return "", nil, err
		}
		origin = head.Commit
	}
	changes, err := repo.Trees.Changes(ctx, origin, tree)
	return origin, changes, err
}

// Withholds picks out the paths that a pairing's reviewer may not see in the checkout.
func (pl Planner) Withholds(ctx context.Context, pairing *journal.Pairing, paths []string) ([]withhold.Withheld, error) {
	base, err := pl.Checkout.Repo(ctx)
	if err != nil {
		return nil, err
	}
	repo, tree, done, err := glance(ctx, base)
	if err != nil {
		return nil, err
	}
	defer done()
	_, changes, err := diffFromOrigin(ctx, repo, pairing, tree)
	if err != nil {
		return nil, err
	}
	byPath := map[string]git.Change{}
	for _, path := range paths {
		byPath[path] = git.Change{Path: path}
	}
	for _, change := range changes {
		byPath[change.Path] = change
	}
	var asked []git.Change
	for _, path := range paths {
		asked = append(asked, byPath[path])
	}
	rules, err := pl.rulesOutsideRound(ctx, repo, pairing, tree, asked)
	if err != nil {
		return nil, err
	}
	unseen, err := repo.Unseen(ctx)
	var withheld []withhold.Withheld
	for _, change := range asked {
		reason := cmp.Or(rules.PrivateChange(change), unseenFolderOf(change.Path, unseen))
		if reason != withhold.None {
			withheld = append(withheld, withhold.File(change.Path, reason))
		}
	}
	return withheld, err
}

// unseenFolderOf says why no snapshot goes into a file's folder. The rules judge ignored files.
func unseenFolderOf(file string, unseen []snapshot.Unseen) withhold.Reason {
	for _, absent := range unseen {
		if absent.Why != snapshot.AbsentIgnored && strings.HasPrefix(file, absent.Path) {
			return withhold.Absent(absent)
		}
	}
	return withhold.None
}
