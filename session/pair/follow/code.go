package follow

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
	"pairhelm/session/storage"
)

// Code is one state of the project's files.
type Code interface {
	// Read gives the text of those paths that are files.
	Read(ctx context.Context, paths []string) (map[string]string, error)
	// Arrivals lists files that a file of an earlier tree may have been renamed to.
	Arrivals(ctx context.Context, earlier string) ([]string, error)
	// Branch is the one that is checked out, if any.
	Branch(ctx context.Context) string
	// IsUnderReview reports code whose arrivals are at hand, as the files that a review sends.
	IsUnderReview() bool
}

// Tree is the files of a snapshot or a commit.
type Tree struct {
	Repo *snapshot.Repo
	ID   string
	Head git.Head
	// Reviewed, if it is set, has the text of the files under review. A review has no use
	// for a rename to any other.
	Reviewed map[string]string
}

// Read implements Code.
func (t Tree) Read(ctx context.Context, paths []string) (map[string]string, error) {
	known := map[string]string{}
	var others []string
	for _, path := range finding.InProject(paths) {
		if text, isReviewed := t.Reviewed[path]; isReviewed {
			known[path] = text
		} else {
			others = append(others, path)
		}
	}
	files, err := t.Repo.Trees.Read(ctx, t.ID, others)
	maps.Copy(known, files)
	return known, err
}

// Arrivals implements Code.
func (t Tree) Arrivals(ctx context.Context, earlier string) ([]string, error) {
	if t.Reviewed != nil {
		return slices.Sorted(maps.Keys(t.Reviewed)), nil
	}
	if !t.Repo.Trees.Has(ctx, earlier) {
		earlier = ""
	}
	return t.Repo.Trees.Added(ctx, earlier, t.ID)
}

// Branch implements Code.
func (t Tree) Branch(context.Context) string { return t.Head.Branch }

// IsUnderReview implements Code.
func (t Tree) IsUnderReview() bool { return t.Reviewed != nil }

// Disk is the user's files as they are now.
type Disk struct{ Checkout *scope.Checkout }

// Read implements Code.
func (d Disk) Read(_ context.Context, paths []string) (map[string]string, error) {
	// A model chose these paths, so none may lead out of the project.
	root, err := os.OpenRoot(d.Checkout.Root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	files := map[string]string{}
	for _, name := range paths {
		info, err := root.Lstat(name)
		if err == nil && info.Mode().IsRegular() && info.Size() <= git.MaxFileBytes {
			// Git keeps a file with a working-tree-encoding as UTF-8, and so do its anchors.
			data, _ := storage.ReadText(filepath.Join(d.Checkout.Root, name))
			files[name] = string(data)
		}
	}
	return files, nil
}

// Arrivals implements Code.
func (d Disk) Arrivals(ctx context.Context, earlier string) ([]string, error) {
	repo, done, err := d.Checkout.Glance(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	tree, err := repo.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return Tree{Repo: repo, ID: tree}.Arrivals(ctx, earlier)
}

// Branch implements Code.
func (d Disk) Branch(ctx context.Context) string { return d.Head(ctx).Branch }

// IsUnderReview implements Code.
func (Disk) IsUnderReview() bool { return false }

// Head is empty outside a repository, and before its first commit.
func (d Disk) Head(ctx context.Context) git.Head {
	repo, err := d.Checkout.Repo(ctx)
	if err != nil {
		return git.Head{}
	}
	head, _ := repo.History.Head(ctx)
	return head
}
