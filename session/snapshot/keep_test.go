package snapshot

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"pairhelm/session/git"
	"pairhelm/session/git/repotest"
)

func dropUnreachable(project *repotest.Repo) {
	project.Git("reflog", "expire", "--expire=now", "--all")
	project.Git("gc", "--quiet", "--prune=now")
}

// readAll gives the text of each file of a tree, and fails if any is lost.
func readAll(t *testing.T, repo *Repo, tree string) string {
	t.Helper()
	var names []string
	for _, entry := range must(repo.Trees.List(t.Context(), tree)) {
		names = append(names, entry.Path)
	}
	return fmt.Sprint(must(repo.Trees.Read(t.Context(), tree, names)))
}

// ageMarks makes it as if all that is in the store had been made yesterday.
func ageMarks(repo *Repo) {
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, path := range namesIn(repo.Store.objects(), "*/*") {
		must(0, os.Chtimes(path, yesterday, yesterday))
	}
}

// noise is text that compresses to the given size at best.
func noise(bytes int) string {
	data := make([]byte, bytes)
	_, _ = rand.Read(data)
	return hex.EncodeToString(data)
}

func TestKeptTreesOutliveWhatGitDrops(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		for _, packed := range []bool{false, true} {
			project := repotest.Folder(t)
			project.Git("init", "-q", "--object-format="+format)
			project.Write("dir/a", "committed\n", "b", "same\n").Commit().Write("dir/a", "staged\n").Git("add", "dir/a")
			if packed {
				dropUnreachable(project)
			}
			repo := open(t, project)
			commit, tree := project.Git("rev-parse", "HEAD"), must(repo.Snapshot(t.Context()))
			objects := listing(project.Path(".git"))
			must(0, repo.Store.Keep(t.Context(), "", commit))
			must(0, repo.Store.Keep(t.Context(), commit, tree))
			expect(t, listing(project.Path(".git")), objects)

			project.Write("dir/a", "later\n", "b", "later\n").Git("commit", "-qa", "--amend", "-m", "Again")
			dropUnreachable(project)
			ageMarks(repo)
			repo.Store.Retain(t.Context(), []string{tree, commit})
			expect(t, readAll(t, repo, commit), "map[b:same\n dir/a:committed\n]")
			expect(t, readAll(t, repo, tree), "map[b:same\n dir/a:staged\n]")
			expect(t, describe(must(repo.Trees.Diff(t.Context(), commit, tree))), "dir/a +1-1")
		}
	}
}

func TestKeepCopiesOnlyWhatIsNew(t *testing.T) {
	project := repotest.New(t, "large", noise(100_000))
	dropUnreachable(project)
	repo := open(t, project)
	for i := range 5 {
		project.Write("small", fmt.Sprint(i))
		must(0, repo.Store.Keep(t.Context(), must(repo.Snapshot(t.Context()))))
	}
	if _, size := repotest.Listing(repo.Store.dir); size < 100_000 || size > 150_000 {
		t.Errorf("the store has %d bytes", size)
	}
}

func TestKeepGoesOnAfterDamageAndRefusesWhatIsLost(t *testing.T) {
	project := repotest.New(t, "a", "a\n").Write("b", "1\n")
	repo := open(t, project)
	first := must(repo.Snapshot(t.Context()))
	must(0, repo.Store.Keep(t.Context(), first))
	must(0, os.Remove(repo.Store.objects()+"/"+first[:2]+"/"+first[2:]))
	project.Write("b", "2\n").Git("add", "b")
	second := must(repo.Snapshot(t.Context()))
	must(0, repo.Store.Keep(t.Context(), second))

	project.Write("b", "3\n").Git("add", "b")
	third := must(repo.Snapshot(t.Context()))
	project.Git("reset", "-q")
	dropUnreachable(project)
	if err := repo.Store.Keep(t.Context(), third); err == nil || !strings.Contains(err.Error(), "start a new review") {
		t.Errorf("got %v", err)
	}
	ageMarks(repo)
	repo.Store.Retain(t.Context(), []string{first, third, second})
	expect(t, readAll(t, repo, second), "map[a:a\n b:2\n]")
}

func TestRetainLeavesOnlyWhatIsNeeded(t *testing.T) {
	const logBytes = 50_000
	for name, project := range map[string]*repotest.Repo{"loose": repotest.New(t), "packed": repotest.New(t), "outside git": repotest.Folder(t)} {
		t.Run(name, func(t *testing.T) {
			repo := open(t, project.Write("same", "same\n"))
			var trees []string
			for range recentTrees + 4 {
				project.Write("log", noise(logBytes))
				if name == "packed" {
					project.Commit().Git("repack", "-qd")
				}
				trees = append(trees, must(repo.Snapshot(t.Context())))
				must(0, repo.Store.Keep(t.Context(), trees[len(trees)-1]))
			}
			holds := func(logs int) {
				t.Helper()
				if _, size := repotest.Listing(repo.Store.objects()); int(size) < logs*logBytes || int(size) > logs*logBytes*13/10 {
					t.Errorf("%d bytes for %d logs", size, logs)
				}
			}
			latest := trees[len(trees)-1]
			repo.Store.Retain(t.Context(), []string{latest, trees[0]})
			holds(recentTrees + 1)
			repo.Store.retainWithin(t.Context(), append([]string{latest}, trees...), 5*logBytes)
			holds(4)
			ageMarks(repo)
			repo.Store.Retain(t.Context(), []string{trees[0], latest})
			holds(2)
			readAll(t, repo, trees[0])
			expect(t, readAll(t, repo, must(repo.Snapshot(t.Context()))), readAll(t, repo, latest))
		})
	}
}

func TestRetainJoinsSmallPacks(t *testing.T) {
	project := repotest.New(t)
	repo := open(t, project)
	var commits []string
	for i := range maxPacks + 1 {
		project.Write(fmt.Sprint(i), fmt.Sprint(i)).Commit().Git("repack", "-qd")
		commits = append(commits, project.Git("rev-parse", "HEAD"))
		must(0, repo.Store.Keep(t.Context(), commits[i]))
	}
	repo.Store.Retain(t.Context(), commits)
	if packs := namesIn(repo.Store.objects(), "pack/*.pack"); len(packs) > maxPacks/2 {
		t.Errorf("%d packs", len(packs))
	}
	must(0, os.RemoveAll(project.Path(".git/objects/pack")))
	for _, commit := range commits {
		readAll(t, repo, commit)
	}
}

func TestRetainIsSafeBesideSnapshots(t *testing.T) {
	project := repotest.New(t, "a", "a\n")
	repo := open(t, project)
	other := must(Open(t.Context(), project.Root, repo.Store.dir))
	done := make(chan struct{})
	var pruner sync.WaitGroup
	pruner.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
				other.Store.Retain(t.Context(), nil)
			}
		}
	})
	defer pruner.Wait()
	defer close(done)
	for i := range 12 {
		project.Write("dir/b", fmt.Sprint(i))
		expect(t, readAll(t, repo, must(repo.Snapshot(t.Context()))), fmt.Sprintf("map[a:a\n dir/b:%d]", i))
	}
}

func TestAStoreWithoutMarksKeepsItsSnapshots(t *testing.T) {
	project := repotest.New(t, "a", "a\n").Write("b", "b\n", "huge", strings.Repeat("x", git.MaxFileBytes+1))
	repo := open(t, project)
	tree := must(repo.Snapshot(t.Context()))
	// The first release stored loose objects and nothing else.
	must(0, os.RemoveAll(repo.Store.objects()+"/"+recentMarks))
	repo.Store.Retain(t.Context(), []string{tree})
	must(0, repo.Store.Keep(t.Context(), tree))
	expect(t, describe(must(repo.Trees.Diff(t.Context(), "HEAD", tree))), "b +1-0, huge unread")
}
