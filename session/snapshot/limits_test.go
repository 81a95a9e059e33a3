package snapshot

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pairhelm/session/git"
	"pairhelm/session/git/repotest"
)

func rows(name string, count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("%s,%d,%s\n", name, i, strings.Repeat("x", 200))
	}
	return lines
}

func TestADiffWithinLimitsCountsAsGitDoes(t *testing.T) {
	large := rows("old", 12_000)
	join := func(parts ...[]string) string { return strings.Join(slices.Concat(parts...), "") }
	project := repotest.New(t, "edited.csv", join(large), "moved.csv", join(large, []string{"}\n", "}\n"}), "rewritten.csv", join(large[1:]),
		"gone.csv", join(rows("gone", 12_000)), "small.lock", "a\nb\nc\n", "main.go", "one\n", "folder", "a file\n", "hidden.lock", "a\n", ".gitattributes", "hidden.lock -diff\n")
	must(0, os.Remove(project.Path("gone.csv")))
	must(0, os.Remove(project.Path("folder")))
	project.Write("edited.csv", join(large[:5], []string{"new\n"}, large[7:]), "moved.csv", join(large[100:], large[:100], []string{"}\n"}),
		"rewritten.csv", join(rows("new", 11_000))+"no end", "small.lock", "a\nB\nc\n", "main.go", "two\n", "folder/in.lock", "x\n", "hidden.lock", "b\nc\n")
	repo := open(t, project)
	tree := must(repo.Snapshot(t.Context()))
	const counts = "edited.csv +1-2, folder +0-1, folder/in.lock +1-0, gone.csv +0-12000, hidden.lock +2-1, main.go +1-1, moved.csv +100-101, rewritten.csv +11001-11999, small.lock +1-1"
	expect(t, describe(must(repo.Trees.Diff(t.Context(), "HEAD", tree))), counts)

	for limit, patched := range map[int]string{git.Count: "[main.go]", 4096: "[edited.csv folder folder/in.lock hidden.lock main.go small.lock]"} {
		changes := must(repo.Trees.DiffWithin(t.Context(), "HEAD", tree, func(change git.Change) int {
			if change.Path == "main.go" {
				return git.Whole
			}
			return limit
		}))
		expect(t, describe(changes), counts)
		withLines := slices.DeleteFunc(changes, func(change git.Change) bool {
			if change.Omitted != (len(change.Lines()) == 0) {
				t.Errorf("%s: omitted is %t", change.Path, change.Omitted)
			}
			return change.Omitted
		})
		expect(t, fmt.Sprint(paths(withLines)), patched)
	}
}

func TestAListingFollowsTheChangesSinceTheLast(t *testing.T) {
	project := repotest.New(t, "a", "1\n", "a-b", "long enough to be known again\n", "gone", "x\n", "z/z", "z\n")
	repo := open(t, project)
	first := must(repo.Snapshot(t.Context()))
	must(repo.Trees.List(t.Context(), first))
	project.Git("rm", "-q", "gone", "a")
	project.Git("mv", "a-b", "renamed")
	must(0, os.Symlink("z", project.Write("a/in", "longer\n").Path("link")))
	second := must(repo.Snapshot(t.Context()))
	must(repo.Trees.Changes(t.Context(), first, second))
	followed := fmt.Sprint(must(repo.Trees.List(t.Context(), second)))
	repo.Trees.Forget()
	expect(t, followed, fmt.Sprint(must(repo.Trees.List(t.Context(), second))))
}

func TestAnUntrackedCredentialFileIsNeverStored(t *testing.T) {
	for _, project := range []*repotest.Repo{repotest.New(t, "a", "a\n"), repotest.Folder(t)} {
		project.Write(".gitignore", "conf/\n", ".env", "A=topsecret\nB=2\n", "deep/id_rsa", "topsecret", "conf/prod.env", "A=topsecret\n")
		repo := open(t, project)
		first := must(repo.Snapshot(t.Context()))
		must(repo.WithFolders(t.Context(), first, []string{"conf"}))
		project.Write(".env", "A=topsecret2\n")
		second := must(repo.Snapshot(t.Context()))
		changes := must(repo.Trees.Diff(t.Context(), first, second))
		expect(t, fmt.Sprint(describe(changes), changes[0].Added, changes[0].Removed), ".env unread1 2")
		expect(t, must(repo.Snapshot(t.Context())), second)
		if all := must(repo.Trees.Git.Run(t.Context(), "", "cat-file", "--batch-all-objects", "--batch")); strings.Contains(all, "topsecret") {
			t.Errorf("stored: %q", all)
		}
	}
}

func TestTheIndexThatGitIsToldToUseIsTheStagedWork(t *testing.T) {
	project, other := repotest.New(t, "a", "a\n"), repotest.New(t, "theirs", "x\n")
	project.Write("usual", "1\n", "named", "2\n").Git("add", "usual")
	named := t.TempDir() + "/index"
	t.Setenv("GIT_INDEX_FILE", named)
	project.Git("read-tree", "HEAD")
	project.Git("add", "named")
	for index, want := range map[string]string{named: "named +1-0", other.Path(".git/index"): "usual +1-0"} {
		t.Setenv("GIT_INDEX_FILE", index)
		repo := open(t, project)
		expect(t, describe(must(repo.Trees.Diff(t.Context(), "HEAD", must(repo.Staged(t.Context()))))), want)
	}
}

func TestNoHookRunsForASnapshot(t *testing.T) {
	project := repotest.New(t, "a", "a\n").Write("a", "b\n", ".git/hooks/post-index-change", "#!/bin/sh\ntouch ran\n")
	must(0, os.Chmod(project.Path(".git/hooks/post-index-change"), 0o700))
	// Git knows this second kind from version 2.54 on.
	project.Git("config", "hook.mine.event", "post-index-change")
	project.Git("config", "hook.mine.command", "touch ran")
	project.Git("config", "hook.mine.enabled", "true")
	repo := open(t, project)
	must(repo.Graft(t.Context(), must(repo.Snapshot(t.Context())), must(repo.Staged(t.Context())), []string{"a"}))
	expect(t, project.Read("ran"), "(absent)")
	project.Git("add", "a")
	expect(t, project.Read("ran"), "")
}

func TestPositionIsHeadHoweverItWasReached(t *testing.T) {
	project := repotest.New(t)
	repo := open(t, project)
	for _, move := range []func(){
		func() {},
		func() { project.Commit().Commit().Git("branch", "also,here") },
		func() { project.Git("checkout", "-q", "--detach", "HEAD^") },
		func() { project.Git("checkout", "-q", "also,here") },
		func() { project.Git("config", "log.excludeDecoration", "refs/heads/*") },
		func() { project.Git("reflog", "expire", "--expire=all", "--all") },
	} {
		move()
		head, _, err := repo.History.Position(t.Context())
		expect(t, fmt.Sprint(head, err), fmt.Sprint(repo.History.Head(t.Context())))
	}
}
