package snapshot

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"pairhelm/session/git"
	"pairhelm/session/git/repotest"
)

// describe gives each change as in "a.txt +1-1" or "logo.png binary".
func describe(changes []git.Change) string {
	var all []string
	for _, c := range changes {
		what := fmt.Sprintf("+%d-%d", c.Added, c.Removed)
		var kinds []string
		for _, kind := range []struct {
			name  string
			holds bool
		}{{"binary", c.Binary}, {"link", c.Link}, {"submodule", c.Submodule}, {"lfs", c.LFS}, {"unread", c.Unread}} {
			if kind.holds {
				kinds = append(kinds, kind.name)
				what = strings.Join(kinds, "+")
			}
		}
		all = append(all, c.Path+" "+what)
	}
	return strings.Join(all, ", ")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func listing(dir string) string {
	files, _ := repotest.Listing(dir)
	return files
}

func unseen(t *testing.T, repo *Repo) string {
	t.Helper()
	names := map[Absence]string{AbsentIgnored: "ignored", AbsentNested: "nested", AbsentDependencies: "dependencies", AbsentSubmodule: "submodule", AbsentUnreadable: "unreadable"}
	var all []string
	for _, u := range must(repo.Unseen(t.Context())) {
		all = append(all, u.Path+" "+names[u.Why])
	}
	return strings.Join(all, ", ")
}

func writeMany(project *repotest.Repo, folder string, count int) {
	for i := range count {
		project.Write(fmt.Sprintf("%s/d%d/f%d.js", folder, i/50, i), "x\n")
	}
}

func TestEditsThatGitIsToldToOverlookAreSeen(t *testing.T) {
	for _, flags := range [][]string{{"--assume-unchanged"}, {"--skip-worktree"}, {"--assume-unchanged", "--skip-worktree"}} {
		project := repotest.New(t, "edited", "a\n", "deleted", "b\n", "same", "c\n")
		for _, flag := range flags {
			project.Git("update-index", flag, "edited", "deleted", "same")
		}
		repo, index := open(t, project), project.Read(".git/index")
		must(0, os.Remove(project.Write("edited", "A\n").Path("deleted")))
		expect(t, describe(uncommitted(t, repo)), "deleted +0-1, edited +1-1")
		if project.Read(".git/index") != index {
			t.Errorf("%s: the user's index changed", flags)
		}
	}
}

func TestWhatASparseCheckoutLeavesOutIsNoDeletion(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		project := repotest.New(t, "in/a", "a\n", "out/b", "b\n", "out/c", "c\n")
		project.Git("sparse-checkout", "set", "--cone", index, "in")
		repo := open(t, project)
		expect(t, describe(uncommitted(t, repo)), "")
		project.Write("in/a", "A\n", "out/c", "C\n", "out/new", "n\n")
		expect(t, describe(uncommitted(t, repo)), "in/a +1-1, out/c +1-1, out/new +1-0")
	}
}

func TestLFSFilesAreRecordedWithoutTheFilter(t *testing.T) {
	project := repotest.New(t).LFSFilter()
	project.Write(".gitattributes", "*.dat filter=lfs diff=lfs -text\n", "edited.dat", "one\n", "touched.dat", "same\n", "gone.dat", "bye\n").Commit()
	must(0, os.RemoveAll(project.Path(".git/lfs")))
	must(0, os.Remove(project.Path("gone.dat")))
	must(0, os.Chtimes(project.Path("touched.dat"), time.Unix(1, 0), time.Unix(1, 0)))
	project.Write("edited.dat", "two\n", "new.dat", "\x00", "huge.dat", "text")
	must(0, os.Truncate(project.Path("huge.dat"), 2*maxNewBytes))
	repo, before := open(t, project), listing(project.Path(".git"))

	expect(t, describe(uncommitted(t, repo)), "edited.dat lfs, gone.dat lfs, huge.dat lfs, new.dat lfs")
	must(repo.Fingerprint(t.Context()))
	must(repo.Staged(t.Context()))
	unseen(t, repo)
	expect(t, listing(project.Path(".git")), before)
}

func TestLFSFilesAreKnownWhereLFSIsNotInstalled(t *testing.T) {
	project := repotest.New(t, ".gitattributes", "*.csv filter=lfs\n", "a.csv", "1\n").Write("a.csv", "2\n").Commit()
	expect(t, describe(must(open(t, project).Trees.Diff(t.Context(), "HEAD^", "HEAD"))), "a.csv lfs")
}

func TestAChangeCannotMoveItsOwnCodeIntoLFS(t *testing.T) {
	project := repotest.New(t, "main.go", "a\n").LFSFilter()
	project.Write(".gitattributes", "* filter=lfs\n", "main.go", "b\n", "new.go", "c\n", "logo.psd", "\x00")
	expect(t, describe(uncommitted(t, open(t, project))), ".gitattributes +1-0, logo.psd lfs, main.go +1-1, new.go +1-0")
}

func TestDependencyFoldersAreListedAndNotRead(t *testing.T) {
	for _, project := range []*repotest.Repo{repotest.New(t), repotest.Folder(t)} {
		project.Write(".gitignore", "ignored/\n", "ignored/node_modules/x", "x\n",
			"node_modules/a/index.js", "x\n", "only/node_modules/b.js", "x\n", "[w]eb*/node_modules/c.js", "x\n", "[w]eb*/app.js", "x\n",
			".venv/lib/x.py", "x\n", "py311/pyvenv.cfg", "x\n", "py311/lib/x.py", "x\n", "rust/Cargo.toml", "x\n", "rust/target/debug/x", "x\n",
			"build/plan.go", "x\n", "vendor/x/x.go", "x\n", "target/aim.go", "x\n", patchTempPrefix+"12-0", "x\n", "build/"+patchTempPrefix+"12-1", "x\n")
		writeMany(project, "dist", maxSourceFiles+1)
		repo := open(t, project)
		for range 2 {
			expect(t, fmt.Sprint(paths(uncommitted(t, repo))), "[.gitignore [w]eb*/app.js build/plan.go rust/Cargo.toml target/aim.go vendor/x/x.go]")
			expect(t, unseen(t, repo), ".venv/ dependencies, [w]eb*/node_modules/ dependencies, dist/ dependencies, ignored/ ignored, "+
				"node_modules/ dependencies, only/node_modules/ dependencies, py311/ dependencies, rust/target/ dependencies")
		}
	}
}

func TestDependenciesThatGitTracksAreCode(t *testing.T) {
	project := repotest.New(t, "node_modules/a/index.js", "a\n").Write("node_modules/a/index.js", "b\n", "node_modules/b/new.js", "n\n")
	repo := open(t, project)
	expect(t, describe(uncommitted(t, repo)), "node_modules/a/index.js +1-1, node_modules/b/new.js +1-0")
	expect(t, unseen(t, repo), "")
}

func TestDependenciesAreFoundBesideManyIgnoredFiles(t *testing.T) {
	project := repotest.New(t, ".gitignore", "data/\n").Write("new/a/b/c/d/node_modules/x.js", "x\n", "new/main.go", "x\n")
	writeMany(project, "new/data", 1100)
	repo := open(t, project)
	expect(t, describe(uncommitted(t, repo)), "new/main.go +1-0")
	expect(t, unseen(t, repo), "new/a/b/c/d/node_modules/ dependencies, new/data/ ignored")
}

func TestWorkInOtherRepositoriesIsListed(t *testing.T) {
	project := repotest.New(t, "a", "a\n")
	for _, name := range []string{"clean", "edited", "moved", "with new"} {
		project.Git("clone", "-q", ".", name)
	}
	project.Commit().Write("edited/a", "b\n", "with new/b", "b\n", "deep/nested/x", "x\n", "nested/x", "x\n")
	repotest.At(t, project.Path("moved")).Write("a", "b\n").Commit()
	project.Git("-C", "deep/nested", "init", "-q")
	project.Git("-C", "nested", "init", "-q")
	repo := open(t, project)
	expect(t, describe(uncommitted(t, repo)), "moved link+submodule")
	expect(t, unseen(t, repo), "deep/nested/ nested, edited/ submodule, nested/ nested, with new/ submodule")
}

func TestNoConflictBlocksASnapshot(t *testing.T) {
	const text = "a text that is long enough\nto be known again\n"
	diverge := func(theirs, ours func(*repotest.Repo)) *repotest.Repo {
		project := repotest.New(t, "a.txt", text)
		project.Git("checkout", "-qb", "theirs")
		theirs(project)
		project.Commit().Git("checkout", "-q", "main")
		ours(project)
		return project.Commit().Conflict("theirs")
	}
	write := func(files ...string) func(*repotest.Repo) { return func(r *repotest.Repo) { r.Write(files...) } }
	git := func(args ...string) func(*repotest.Repo) { return func(r *repotest.Repo) { r.Git(args...) } }
	for name, project := range map[string]*repotest.Repo{
		"two names":         repotest.New(t, "a.txt", text).RenameConflict("a.txt"),
		"rename and delete": diverge(git("mv", "a.txt", "b.txt"), git("rm", "a.txt")),
		"delete and edit":   diverge(git("rm", "a.txt"), write("a.txt", "ours\n")),
		"two edits":         diverge(write("a.txt", "theirs\n"), write("a.txt", "ours\n")),
		"file and folder":   diverge(write("x", "file\n"), write("x/y", "inside\n")),
	} {
		t.Run(name, func(t *testing.T) {
			project.Write("staged", "s\n").Git("add", "staged")
			repo := open(t, project)
			snapshot, staged := must(repo.Snapshot(t.Context())), must(repo.Staged(t.Context()))
			must(repo.StagedFingerprint(t.Context()))
			expect(t, describe(must(repo.Trees.Diff(t.Context(), "HEAD", staged))), "staged +1-0")
			expect(t, snapshot, project.Commit().Git("rev-parse", "HEAD^{tree}"))
		})
	}
}

func TestWhatCannotBeReadIsAGap(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can read everything")
	}
	project := repotest.New(t, "closed/tracked", "a\n").Write("secret", "x\n", "volume/x", "x\n", "new/volume/x", "x\n")
	for _, name := range []string{"secret", "closed", "volume", "new/volume"} {
		must(0, os.Chmod(project.Path(name), 0))
		t.Cleanup(func() { _ = os.Chmod(project.Path(name), 0o700) })
	}
	repo := open(t, project)
	expect(t, describe(uncommitted(t, repo)), "closed/tracked unread, secret unread")
	expect(t, unseen(t, repo), "new/volume/ unreadable, volume/ unreadable")
}

func TestAPipeInAFilesPlaceBlocksNothing(t *testing.T) {
	project := repotest.New(t, "a", "a\n")
	must(0, os.Remove(project.Path("a")))
	must(0, syscall.Mkfifo(project.Path("a"), 0o600))
	repo := open(t, project)
	must(repo.Fingerprint(t.Context()))
	expect(t, describe(uncommitted(t, repo)), "a +0-1")
}

func TestIncludedFoldersGainTheirIgnoredFiles(t *testing.T) {
	project := repotest.New(t, ".gitignore", "gen/\n*.log\n", "docs/a.md", "committed\n")
	project.Write("docs/a.md", "edited\n", "docs/untracked.md", "x\n", "docs/run.log", "x\n", "docs/node_modules/x.js", "x\n",
		"gen/api/client.go", "x\n", "other.log", "x\n", "node_modules/lib/index.js", "x\n", "node_modules/other/index.js", "x\n")
	repo := open(t, project)
	tree := must(repo.WithFolders(t.Context(), "HEAD", []string{"docs", "./gen/", "node_modules/lib", "gone"}))
	expect(t, describe(must(repo.Trees.Diff(t.Context(), "HEAD", tree))), "docs/run.log +1-0, gen/api/client.go +1-0, node_modules/lib/index.js +1-0")
	tree = must(repo.WithFolders(t.Context(), "HEAD", []string{"."}))
	expect(t, describe(must(repo.Trees.Diff(t.Context(), "HEAD", tree))), "docs/run.log +1-0, gen/api/client.go +1-0, other.log +1-0")

	for i := range maxIncludedBytes/git.MaxFileBytes + 1 {
		name := fmt.Sprint("gen/", i)
		must(0, os.Truncate(project.Write(name, "").Path(name), git.MaxFileBytes))
	}
	for dir, want := range map[string]string{"gen": "include a smaller folder", "../out": "not a folder inside"} {
		if _, err := repo.WithFolders(t.Context(), "HEAD", []string{dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", dir, err)
		}
	}
}

func TestFingerprintsFollowEveryEditAndStoreNothing(t *testing.T) {
	project := repotest.New(t, "a", "1\n", "hidden", "1\n", ".gitignore", "*.tmp\n")
	project.Git("clone", "-q", ".", "sub")
	project.Commit().Git("update-index", "--assume-unchanged", "hidden")
	repo, sub := open(t, project), repotest.At(t, project.Path("sub"))
	large := strings.Repeat("line\n", 100_000)
	for i, step := range []struct {
		do          func()
		all, staged bool
	}{
		{do: func() {}},
		{do: func() { project.Write("x.tmp", "1", "node_modules/.keep", "") }},
		{do: func() { project.Write("node_modules/more", "") }},
		{do: func() { project.Write("a", "2\n") }, all: true},
		{do: func() { project.Write("a", "3\n") }, all: true},
		{do: func() { must(0, os.Chmod(project.Path("a"), 0o755)) }, all: true},
		{do: func() { project.Write("hidden", "2\n") }, all: true},
		{do: func() { project.Write("new/deep/log", large) }, all: true},
		{do: func() { project.Write("new/deep/log", large+"more\n") }, all: true},
		{do: func() { sub.Commit() }, all: true},
		{do: func() { sub.Commit() }, all: true},
		{do: func() { project.Git("add", "a") }, all: true, staged: true},
		{do: func() { project.Git("commit", "-qm", "Change") }, all: true, staged: true},
		{do: func() { project.Git("checkout", "-qb", "side") }, all: true, staged: true},
	} {
		all, staged := must(repo.Fingerprint(t.Context())), must(repo.StagedFingerprint(t.Context()))
		step.do()
		if (must(repo.Fingerprint(t.Context())) != all) != step.all || (must(repo.StagedFingerprint(t.Context())) != staged) != step.staged {
			t.Errorf("step %d", i)
		}
	}
	expect(t, listing(repo.Store.dir), "")
}

func TestOutsideGitASnapshotIsNoEdit(t *testing.T) {
	project := repotest.Folder(t).Write("a", "1\n")
	repo := open(t, project)
	before := must(repo.Fingerprint(t.Context()))
	must(repo.Snapshot(t.Context()))
	expect(t, must(repo.Fingerprint(t.Context())), before)
	project.Write("a", "2\n")
	if must(repo.Fingerprint(t.Context())) == before {
		t.Error("an edit was missed")
	}
}

func TestATemporaryRepoLeavesNothing(t *testing.T) {
	for _, project := range []*repotest.Repo{repotest.New(t, "old", "o\n"), repotest.Folder(t)} {
		repo := open(t, project.Write("a", "1\n"))
		first := must(repo.Snapshot(t.Context()))
		stored := listing(repo.Store.dir)
		project.Write("a", "2\n")
		temp, discard, err := repo.Temporary()
		must(0, err)
		second := must(temp.Snapshot(t.Context()))
		expect(t, describe(must(temp.Trees.Diff(t.Context(), first, second))), "a +1-1")
		discard()
		expect(t, listing(repo.Store.dir), stored)
		expect(t, describe(must(repo.Trees.Diff(t.Context(), first, must(repo.Snapshot(t.Context()))))), "a +1-1")
	}
}

func BenchmarkSnapshotBeside50000Dependencies(b *testing.B) {
	project := repotest.New(b, "a", "a\n")
	writeMany(project, "node_modules", 50_000)
	repo := must(Open(b.Context(), project.Root, b.TempDir()))
	for b.Loop() {
		must(repo.Snapshot(b.Context()))
		must(repo.Unseen(b.Context()))
	}
}
