package plan

import (
	"context"
	"errors"
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// rules gathers what decides on a pairing's files. They all come from the user's checkout,
// never from the tree under review.
func (pl Planner) rules(ctx context.Context, repo *snapshot.Repo, terms consent.Terms, renamedPrivate []string, tree string, changes []git.Change) (withhold.Rules, error) {
	m, err := pl.Markers.Nearest()
	if err != nil {
		return withhold.Rules{}, err
	}
	leftOut, err := withhold.LeftOutOf(pl.Checkout.Root).Read()
	if err != nil {
		return withhold.Rules{}, err
	}
	ignores := withhold.NewIgnores(pl.Checkout.Root)
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path, oldPath(change))
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	for _, path := range paths {
		ignores.Match(path)
	}
	if terms.Scope.EndsInCommit() {
		// Git may ignore a commit's file now, although the index no longer has it.
		entries, err := repo.Trees.List(ctx, tree)
		if err != nil {
			return withhold.Rules{}, err
		}
		for _, entry := range entries {
			paths = append(paths, entry.Path)
		}
	}
	ignored, ignoredErr := gitIgnored(ctx, repo, paths, terms.Includes)
	return withhold.Rules{
		LeftOut:        withhold.SetOf(append(leftOut, terms.OwnLeftOut()...)),
		RenamedPrivate: withhold.SetOf(renamedPrivate),
		GitIgnored:     ignored,
		Ignores:        ignores,
		Include:        m.Include,
		Foreign:        terms.Scope.IsForeign(),
	}, errors.Join(ignores.Err(), ignoredErr)
}

// gitIgnored gives the files that git's rules match among the paths and the tracked files,
// less those in the include directories.
func gitIgnored(ctx context.Context, repo *snapshot.Repo, paths, includes []string) (withhold.Set, error) {
	tracked, err := repo.Disk.TrackedIgnored(ctx)
	if err != nil {
		return nil, err
	}
	ignored := withhold.SetOf(tracked)
	if len(paths) > 0 {
		matched, err := repo.Disk.Ignored(ctx, paths)
		if err != nil {
			return nil, err
		}
		for path := range matched {
			ignored[path] = true
		}
	}
	for path := range ignored {
		if scope.Within(path, includes) {
			delete(ignored, path)
		}
	}
	return ignored, nil
}

// newlyRenamedPrivate lists the new names of the credential and left-out files that were renamed.
func newlyRenamedPrivate(rules withhold.Rules, changes []git.Change) []string {
	var renamed []string
	for _, change := range changes {
		if rules.Private(change.Path) == withhold.None && rules.PrivateChange(change).FollowsRenames() {
			renamed = journal.Union(renamed, []string{change.Path})
		}
	}
	return renamed
}
