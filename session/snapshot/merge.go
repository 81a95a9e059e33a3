package snapshot

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"pairhelm/session/git"
)

// AutoMerge gives the tree that git made by itself of the merge that is being committed, with
// markers where it could not. It gives nothing if no merge is under way.
func (r *Repo) AutoMerge(ctx context.Context) (string, error) {
	heads, err := r.mergeHeads(ctx)
	if err != nil || len(heads) == 0 {
		return "", err
	}
	return r.Store.add(ctx, func() (string, error) {
		if len(heads) == 1 {
			// It fails for a conflict too, and still names the tree.
			out, _ := r.Trees.Git.Line(ctx, "merge-tree", "--write-tree", "--allow-unrelated-histories", "--no-messages", "HEAD", heads[0])
			if tree, _, _ := strings.Cut(out, "\n"); git.IsID(tree) {
				return tree, nil
			}
		}
		// That takes git 2.38, and no more than two parents.
		return r.mergeWholeFiles(ctx, heads)
	})
}

// mergeHeads gives the commits that are being merged into HEAD.
func (r *Repo) mergeHeads(ctx context.Context) ([]string, error) {
	if !r.History.Exists {
		return nil, nil
	}
	file, err := r.Trees.Git.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "MERGE_HEAD")
	text, _ := os.ReadFile(file)
	heads := strings.Fields(string(text))
	// When a merge has no conflict, git runs its hook before it writes that file.
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if head, found := strings.CutPrefix(name, "GITHEAD_"); found && len(text) == 0 {
			heads = append(heads, head)
		}
	}
	return slices.DeleteFunc(heads, func(head string) bool { return !git.IsID(head) }), err
}

// mergeWholeFiles brings into HEAD's tree the files that only the other side has changed.
func (r *Repo) mergeWholeFiles(ctx context.Context, heads []string) (string, error) {
	tree, err := r.History.Resolve(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	for _, head := range heads {
		// With no fork point, both sides start from nothing.
		fork, _ := r.History.ForkPoint(ctx, head, "HEAD")
		ours, oursErr := r.Trees.Changes(ctx, fork, tree)
		theirs, theirsErr := r.Trees.Changes(ctx, fork, head)
		if err := cmp.Or(oursErr, theirsErr); err != nil {
			return "", err
		}
		tree, err = r.Graft(ctx, tree, head, without(git.Paths(theirs), git.Paths(ours)))
		if err != nil {
			return "", err
		}
	}
	return tree, nil
}
