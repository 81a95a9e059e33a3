package follow

import (
	"context"
	"slices"

	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
)

// files reads each file of the code, each stored version and each comparison once.
type files struct {
	code     Code
	checkout *scope.Checkout
	store    anchor.Store

	sources  map[string]*finding.Source // By path. It is nil for a file that is not there.
	versions map[string]*anchor.Version // By id. It is nil for one that is lost.
	diffs    map[[2]string]*anchor.Diff
	arrivals map[string][]string    // By the earlier tree.
	nearest  map[[2]string][]string // The arrivals that have been read, by the earlier tree and path.
	renames  map[[2]string]string
	blocks   map[string][]uint64           // By path.
	earlier  map[[2]string]*anchor.Version // By tree and path. It is nil for a file that was not there.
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
		nearest:  map[[2]string][]string{},
		renames:  map[[2]string]string{},
		blocks:   map[string][]uint64{},
		earlier:  map[[2]string]*anchor.Version{},
	}
}

func (fs *files) read(ctx context.Context, paths []string) error {
	var unread []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if _, known := fs.sources[name]; !known && name != "" {
			unread = append(unread, name)
		}
	}
	if len(unread) == 0 {
		return nil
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

// readEarlier gives nothing of a tree that is no longer kept.
func (fs *files) readEarlier(ctx context.Context, tree string, paths []string) map[string]string {
	repo, err := fs.checkout.Repo(ctx)
	if err != nil {
		return nil
	}
	texts, _ := repo.Trees.Read(ctx, tree, finding.InProject(paths))
	return texts
}
