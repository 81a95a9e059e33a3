package follow

import (
	"context"
	"path"
	"slices"

	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
)

const (
	// maxArrivals bounds the files that are read to find one that was renamed.
	maxArrivals = 1000
	// minLikeness is git's own measure of a rename.
	minLikeness = 0.5
)

// files reads each file of the code, each stored version and each comparison once.
type files struct {
	code     Code
	checkout *scope.Checkout
	store    anchor.Store

	sources  map[string]*finding.Source // By path. It is nil for a file that is not there.
	versions map[string]*anchor.Version // By id. It is nil for one that is lost.
	diffs    map[[2]string]*anchor.Diff
	arrivals map[string][]string // By the earlier tree.
	renames  map[[2]string]string
}

func newFiles(code Code, checkout *scope.Checkout, store anchor.Store) *files {
	return &files{
		code:     code,
		checkout: checkout,
		store:    store,
		sources:  map[string]*finding.Source{},
		versions: map[string]*anchor.Version{},
		diffs:    map[[2]string]*anchor.Diff{},
		arrivals: map[string][]string{},
		renames:  map[[2]string]string{},
	}
}

func (fs *files) read(ctx context.Context, paths []string) error {
	var unread []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if _, known := fs.sources[name]; !known && name != "" {
			unread = append(unread, name)
		}
	}
	texts, err := fs.code.Read(ctx, unread)
	if err != nil {
		return err
	}
	for _, name := range unread {
		fs.sources[name] = nil
		if text, exists := texts[name]; exists {
			fs.sources[name] = finding.NewSource(text)
		}
	}
	return nil
}

// source gives a file that has been read. One that is not there is empty.
func (fs *files) source(name string) *finding.Source {
	if source := fs.sources[name]; source != nil {
		return source
	}
	return finding.NewSource("")
}

func (fs *files) version(id string) *anchor.Version {
	if _, known := fs.versions[id]; !known && id != "" {
		fs.versions[id] = fs.store.Load(id)
	}
	return fs.versions[id]
}

// keep saves a version, once.
func (fs *files) keep(v *anchor.Version) error {
	if fs.versions[v.ID] == v {
		return nil
	}
	fs.versions[v.ID] = v
	return fs.store.Save(v)
}

// diffTo compares an anchor's version, which must be at hand, with another.
func (fs *files) diffTo(a anchor.Anchor, newer *anchor.Version) *anchor.Diff {
	key := [2]string{a.Version, newer.ID}
	if fs.diffs[key] == nil {
		fs.diffs[key] = anchor.NewDiff(fs.version(a.Version), newer)
	}
	return fs.diffs[key]
}

// nameOf gives the present name of an anchor's file, or its old one if it is gone.
func (fs *files) nameOf(ctx context.Context, a anchor.Anchor) string {
	switch {
	case fs.sources[a.Path] != nil:
		return a.Path
	case fs.sources[a.Renamed] != nil:
		return a.Renamed
	}
	key := [2]string{a.Path, a.After()}
	if _, known := fs.renames[key]; !known {
		fs.renames[key] = fs.findRenamed(ctx, a)
	}
	return fs.renames[key]
}

// findRenamed takes the likest of the files that the anchor's tree did not have.
func (fs *files) findRenamed(ctx context.Context, a anchor.Anchor) string {
	was := fs.version(a.After())
	if was == nil || was.Lines() == 0 {
		return a.Path
	}
	likest := a.Path
	best := 0.0
	for _, name := range fs.candidates(ctx, a) {
		likeness := was.Likeness(fs.source(name).Version)
		if likeness >= minLikeness && likeness > best && !fs.existed(ctx, a.Tree, name) {
			likest = name
			best = likeness
		}
	}
	return likest
}

// candidates reads the arrivals. Those with the old name's base or ending come first.
func (fs *files) candidates(ctx context.Context, a anchor.Anchor) []string {
	if _, known := fs.arrivals[a.Tree]; !known {
		// If they cannot be listed, the file shows as gone.
		fs.arrivals[a.Tree], _ = fs.code.Arrivals(ctx, a.Tree)
	}
	distance := func(name string) int {
		switch {
		case path.Base(name) == path.Base(a.Path):
			return 0
		case path.Ext(name) == path.Ext(a.Path):
			return 1
		}
		return 2
	}
	names := slices.Clone(fs.arrivals[a.Tree])
	slices.SortStableFunc(names, func(x, y string) int { return distance(x) - distance(y) })
	names = names[:min(len(names), maxArrivals)]
	if fs.read(ctx, names) != nil {
		return nil
	}
	return names
}

func (fs *files) existed(ctx context.Context, tree, name string) bool {
	_, existed := fs.readEarlier(ctx, tree, []string{name})[name]
	return existed
}

// readEarlier gives nothing of a tree that is no longer kept.
func (fs *files) readEarlier(ctx context.Context, tree string, paths []string) map[string]string {
	repo, err := fs.checkout.Repo(ctx)
	if err != nil {
		return nil
	}
	texts, _ := repo.Trees.Read(ctx, tree, finding.InProject(paths))
	return texts
}
