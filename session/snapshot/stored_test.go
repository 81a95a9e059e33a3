package snapshot

import (
	"os"
	"testing"

	"pairhelm/session/git/repotest"
)

func TestAStoreOfTheLastReleaseOpensWhole(t *testing.T) {
	const tree = "297a4f4fb2e45acb51b434f578de05205df64597"
	store := t.TempDir()
	must(0, os.CopyFS(store, os.DirFS("testdata/aa5a0f5/store")))
	// Git commits no empty folder.
	must(0, os.Mkdir(store+"/refs", 0o700))
	project := repotest.Folder(t).Write("a.txt", "two\n", ".env", "A=sample\n")
	repo := must(Open(t.Context(), project.Root, store))
	repo.Store.Retain(t.Context(), []string{tree})
	expect(t, readAll(t, repo, tree), "map[.env:A=sample\n a.txt:one\n]")

	// That release stored credential files, and its index still names one.
	next := must(repo.Snapshot(t.Context()))
	expect(t, describe(must(repo.Trees.Diff(t.Context(), tree, next))), ".env unread, a.txt +1-1")
}
