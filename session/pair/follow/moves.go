package follow

import (
	"cmp"
	"context"
	"path"
	"slices"

	"pairhelm/session/pair/anchor"
)

const (
	// maxArrivals bounds the files that are read to find one that was renamed.
	maxArrivals = 1000
	// minLikeness is git's own measure of a rename.
	minLikeness = 0.5
)

// nameOf gives the file that has an anchor's code now, or else the one that had it last.
func (fs *files) nameOf(ctx context.Context, a anchor.Anchor) string {
	last := ""
	for _, name := range []string{a.Path, a.Renamed} {
		if fs.holds(name, a) {
			return name
		}
		if fs.sources[name] != nil {
			last = name
		}
	}
	if last == "" {
		last = fs.renamed(ctx, a)
	} else if !fs.code.IsUnderReview() {
		// Listing the arrivals is too slow to do for each edited line at each look.
		return last
	}
	if fs.holds(last, a) {
		return last
	}
	return cmp.Or(fs.newHomeOfBlock(ctx, a), last, a.Path)
}

// holds reports whether a file has an anchor's code. Any file does for removed code, and for a
// whole file.
func (fs *files) holds(name string, a anchor.Anchor) bool {
	source := fs.sources[name]
	if source == nil {
		return false
	}
	return a.OldSide || a.Code == (anchor.Range{}) || fs.diffTo(a, source.Version).Carry(a).Intact
}

// renamed gives the new name of an anchor's file, which is gone, or nothing.
func (fs *files) renamed(ctx context.Context, a anchor.Anchor) string {
	key := [2]string{a.Path, a.After()}
	if _, known := fs.renames[key]; !known {
		fs.renames[key] = fs.findRenamed(ctx, a)
	}
	return fs.renames[key]
}

// findRenamed takes the likest of the files that the anchor's tree did not have. The anchor's
// version may be much older than the rename, so a file that has grown since counts too.
func (fs *files) findRenamed(ctx context.Context, a anchor.Anchor) (likest string) {
	was := fs.version(a.After())
	if was == nil || was.Lines() == 0 {
		return ""
	}
	best := 0.0
	for _, name := range fs.candidates(ctx, a) {
		now := fs.source(name).Version
		likeness := was.Likeness(now)
		if likeness > best && (likeness >= minLikeness || was.GrewInto(now)) && fs.inTreeOf(ctx, a, name) == nil {
			likest = name
			best = likeness
		}
	}
	return likest
}

// newHomeOfBlock gives the file that has gained an anchor's whole block, such as its function,
// or nothing.
func (fs *files) newHomeOfBlock(ctx context.Context, a anchor.Anchor) string {
	if a.OldSide || a.Code == (anchor.Range{}) {
		return ""
	}
	block := fs.version(a.Version).Block(a.Code.First)
	if block == 0 {
		return ""
	}
	for _, name := range fs.candidates(ctx, a) {
		if _, known := fs.blocks[name]; !known {
			fs.blocks[name] = fs.source(name).Version.Blocks()
		}
		if !slices.Contains(fs.blocks[name], block) || !fs.holds(name, a) {
			continue
		}
		if was := fs.inTreeOf(ctx, a, name); was == nil || !slices.Contains(was.Blocks(), block) {
			return name
		}
	}
	return ""
}

// candidates reads the arrivals. Those with the old name's base or ending come first.
func (fs *files) candidates(ctx context.Context, a anchor.Anchor) []string {
	key := [2]string{a.Tree, a.Path}
	if names, known := fs.nearest[key]; known {
		return names
	}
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
	fs.nearest[key] = names
	return names
}

// inTreeOf gives a file as it was in an anchor's tree, or nil.
func (fs *files) inTreeOf(ctx context.Context, a anchor.Anchor, name string) *anchor.Version {
	key := [2]string{a.Tree, name}
	if _, known := fs.earlier[key]; !known {
		fs.earlier[key] = nil
		if text, existed := fs.readEarlier(ctx, a.Tree, []string{name})[name]; existed {
			fs.earlier[key] = anchor.NewVersion(text)
		}
	}
	return fs.earlier[key]
}
