package follow

import (
	"context"

	"pairhelm/session/pair/finding"
)

// adopt anchors the findings that were stored with no anchor, or whose version is lost. It
// goes by the tree that they were about, and where that is gone by the code as it is.
func (fl *Follower) adopt(ctx context.Context, findings []finding.Finding) {
	byTree := map[string][]*finding.Finding{}
	for i := range findings {
		f := &findings[i]
		if fl.files.version(f.Trail.Anchor.Version) == nil {
			byTree[f.Trail.Anchor.Tree] = append(byTree[f.Trail.Anchor.Tree], f)
		}
	}
	for tree, strays := range byTree {
		var paths []string
		for _, f := range strays {
			paths = append(paths, f.Trail.Anchor.Path)
		}
		earlier := map[string]*finding.Source{}
		for path, text := range fl.files.readEarlier(ctx, tree, paths) {
			earlier[path] = finding.NewSource(text)
		}
		for _, f := range strays {
			fl.adoptOne(f, earlier[f.Trail.Anchor.Path])
		}
	}
}

func (fl *Follower) adoptOne(f *finding.Finding, earlier *finding.Source) {
	was := f.Trail.Anchor.Version
	f.Trail.Anchor.Version = ""
	sources := []*finding.Source{earlier}
	if f.Evidence != finding.Removed {
		sources = append(sources, fl.files.sources[f.File])
	}
	for _, source := range sources {
		if source == nil || !f.AnchorByQuote(source) {
			continue
		}
		// If this is not saved, it is only done again.
		if fl.files.keep(source.Version) == nil {
			fl.note(f, was)
		}
		return
	}
}
