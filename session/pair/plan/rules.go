package plan

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"pairhelm/codex/redact"
	"pairhelm/session/git"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// rules gathers what decides on a pairing's files, but for git's own rules. They all come from
// the user's checkout, never from the tree under review.
func (pl Planner) rules(terms consent.Terms, renamedPrivate, paths []string) (withhold.Rules, error) {
	onDisk := withhold.SettingsFiles{Root: pl.Checkout.Root}
	m, markerErr := pl.Markers.NearestIn(onDisk)
	leftOut, leftOutErr := withhold.LeftOutOf(pl.Checkout.Root).Read()
	blocked, blockedErr := withhold.BlockedFiles(pl.Checkout.Root, pl.SessionRules)
	ignores := onDisk.Ignores()
	for _, path := range paths {
		ignores.Match(path)
	}
	return withhold.Rules{
		LeftOut:        withhold.SetOf(append(leftOut, terms.OwnLeftOut()...)),
		RenamedPrivate: withhold.SetOf(renamedPrivate),
		Blocked:        blocked,
		Ignores:        ignores,
		Include:        m.Include,
		Foreign:        terms.Scope.IsForeign(),
	}, cmp.Or(markerErr, leftOutErr, blockedErr, ignores.Err())
}

// rulesOutsideRound is for some changes that lead to any tree.
func (pl Planner) rulesOutsideRound(ctx context.Context, repo *snapshot.Repo, pairing *journal.Pairing, tree string, changes []git.Change) (withhold.Rules, error) {
	paths := git.Paths(changes)
	rules, err := pl.rules(pairing.Terms, pairing.RenamedPrivate, paths)
	if err != nil {
		return rules, err
	}
	tracked, err := repo.Disk.TrackedIgnored(ctx)
	if err != nil {
		return rules, err
	}
	rules.GitIgnored, err = gitIgnored(ctx, repo, pairing.Terms, tree, tracked, paths)
	return rules, err
}

// readRules gathers the rules for the round's changes, of which it needs only the names.
func (w *work) readRules(ctx context.Context) (err error) {
	changes := slices.Concat(w.allChanges, w.newChanges)
	paths := git.Paths(changes)
	w.rules, err = w.planner.rules(w.terms, w.pairing.RenamedPrivate, paths)
	if err != nil {
		return err
	}
	// A file of the target that git ignores is tracked, so only those that are gone need asking about.
	var gone []string
	for _, change := range changes {
		if change.Status == "deleted" || change.OldPath != "" {
			gone = append(gone, change.PathBefore())
		}
	}
	tracked := w.span.Overlooked.TrackedIgnored
	if !w.terms.Scope.EndsInCheckout() {
		tracked, err = w.repo.Disk.TrackedIgnored(ctx)
		if err != nil {
			return err
		}
	}
	w.rules.GitIgnored, err = gitIgnored(ctx, w.repo, w.terms, w.span.Target, tracked, gone)
	if err != nil {
		return err
	}
	w.settings, err = w.planner.settingsBefore(ctx, w.terms.IsHook(), w.repo.Trees, w.span.Origin, w.allChanges)
	if err != nil {
		return err
	}
	if len(w.settings.changed) > 0 {
		w.judgeByEarlier(paths)
	}
	moved, err := movedCredentials(ctx, w.repo.Trees, changes)
	w.renamedPrivate = journal.Union(newlyRenamedPrivate(w.rules, changes), moved)
	for _, path := range moved {
		w.rules.RenamedPrivate[path] = true
	}
	return err
}

// gitIgnored adds to the tracked files that git ignores those among some other paths, and takes
// out those in the include directories.
func gitIgnored(ctx context.Context, repo *snapshot.Repo, terms consent.Terms, tree string, tracked, paths []string) (withhold.Set, error) {
	if terms.Scope.EndsInCommit() {
		// Git may ignore a commit's file now, although the index no longer has it.
		entries, err := repo.Trees.List(ctx, tree)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			paths = append(paths, entry.Path)
		}
	}
	ignored, err := repo.Disk.Ignored(ctx, paths)
	maps.Copy(ignored, withhold.SetOf(tracked))
	maps.DeleteFunc(ignored, func(path string, _ bool) bool { return scope.Within(path, terms.Includes) })
	return ignored, err
}

// movedCredentials finds the new names of untracked credential files. Git cannot, since no
// snapshot holds their text.
func movedCredentials(ctx context.Context, trees git.Trees, changes []git.Change) (moved []string, err error) {
	var goneIDs []string
	pathsOf := map[string][]string{}
	for _, change := range changes {
		isCredential := redact.IsCredentialFile(change.Path)
		if isCredential && change.Status == "deleted" && change.Before.IsFile() {
			goneIDs = append(goneIDs, change.Before.ID)
		}
		if !isCredential && change.After.IsFile() {
			pathsOf[change.After.ID] = append(pathsOf[change.After.ID], change.Path)
		}
	}
	if len(goneIDs) == 0 {
		return nil, nil
	}
	gone, err := trees.WithheldDigests(ctx, goneIDs)
	if err != nil || len(gone) == 0 {
		return nil, err
	}
	err = trees.Blobs(ctx, slices.Sorted(maps.Keys(pathsOf)), func(id string, _ int64, blob io.Reader) error {
		digest, err := git.Digest(blob)
		if gone[digest] {
			moved = append(moved, pathsOf[id]...)
		}
		return err
	})
	return moved, err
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
