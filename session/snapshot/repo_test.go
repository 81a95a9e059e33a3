package snapshot

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pairhelm/session/git"
	"pairhelm/session/git/repotest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, project *repotest.Repo) *Repo {
	return must(Open(t.Context(), project.Root, t.TempDir()))
}

func TestSnapshotsSeeEveryKindOfChange(t *testing.T) {
	for name, start := range map[string]func() *repotest.Repo{
		"in git":           func() *repotest.Repo { return repotest.New(t, "edit.txt", "old\n", "folder", "a file\n") },
		"before a commit":  func() *repotest.Repo { return repotest.New(t) },
		"outside of a git": func() *repotest.Repo { return repotest.Folder(t) },
	} {
		project := start().Write("edit.txt", "one\n", "dirty.txt", "dirty\n", "gone.txt", "bye\n", "from.txt", "a long enough text\n", "link", "x\n", "folder", "f\n", ".gitignore", "*.log\n")
		repo := open(t, project)
		before := must(repo.Snapshot(t.Context()))
		for _, path := range []string{"gone.txt", "from.txt", "link", "folder"} {
			_ = os.Remove(project.Path(path))
		}
		_ = os.Symlink("/etc/hosts", project.Path("link"))
		project.Write("edit.txt", "two\n", "to.txt", "a long enough text\n", "-o d\n\"d.txt", "odd\n", "bin", "\x00\x01", "a.log", "ignored", "folder/in", "in\n", "nested/x", "x",
			"huge", strings.Repeat("x", git.MaxFileBytes+1))
		project.Git("-C", "nested", "init", "--quiet")
		after := must(repo.Snapshot(t.Context()))
		var got []string
		for _, c := range must(repo.Trees.Diff(t.Context(), before, after)) {
			got = append(got, fmt.Sprintf("%s %q %s%t,%t", c.Status, c.Path, c.OldPath, c.Binary, c.Link))
			if c.Path == "to.txt" && !strings.HasPrefix(c.Patch, "diff --git a/from.txt b/to.txt") {
				t.Errorf("%s: the patches are out of step: %s", name, c.Patch)
			}
		}
		want := `added "-o d\n\"d.txt" false,false|added "bin" true,false|modified "edit.txt" false,false|deleted "folder" false,false|added "folder/in" false,false|` +
			`deleted "gone.txt" false,false|added "huge" false,false|modified "link" false,false|renamed "to.txt" from.txtfalse,false`
		if strings.Join(got, "|") != want {
			t.Errorf("%s:\n%s", name, strings.Join(got, "\n"))
		}
		if files := must(repo.Trees.Read(t.Context(), after, []string{"edit.txt", "link", "folder", "none"})); len(files) != 1 || files["edit.txt"] != "two\n" {
			t.Errorf("%s: read %q", name, files)
		}
	}
}

func TestTheUsersRepositoryIsLeftAlone(t *testing.T) {
	project := repotest.New(t, "a.txt", "a\n").Write("a.txt", "staged\n")
	project.Git("add", "a.txt")
	project.Write("a.txt", "edited\n", "new.txt", "new\n")
	state := func() string {
		return project.Read(".git/index") + project.Git("count-objects", "-v") + project.Git("for-each-ref")
	}
	before, repo := state(), open(t, project)
	staged, all := must(repo.Staged(t.Context())), must(repo.Snapshot(t.Context()))
	if changes := must(repo.Trees.Diff(t.Context(), staged, all)); len(changes) != 2 || !strings.HasSuffix(changes[0].Patch, "\n@@ -1 +1 @@\n-staged\n+edited\n") {
		t.Errorf("got %v", changes)
	}
	if state() != before {
		t.Error("the repository changed")
	}
}

func TestOnlyCommitsAreNoJump(t *testing.T) {
	project := repotest.New(t)
	repo := open(t, project)
	for _, step := range []struct {
		move func()
		want string
	}{
		{func() { project.Write("a", "1").Commit().Commit() }, ""},
		{func() { project.Git("commit", "--amend", "--allow-empty", "-m", "Again") }, ""},
		{func() { project.Git("checkout", "-qb", "side"); project.Write("b", "2").Commit() }, ""},
		{func() { project.Git("checkout", "-q", "main") }, "branch switch"},
		{func() { project.Git("pull", "-q", "--ff-only", ".", "side"); project.Commit() }, "pull"},
	} {
		from := must(repo.History.Head(t.Context()))
		mark := repo.History.Reflog(t.Context()).Mark()
		step.move()
		if got := repo.History.Reflog(t.Context()).Since(from.Commit, mark).Jump; got != step.want {
			t.Errorf("got %q, want %q", got, step.want)
		}
	}
	if _, err := repo.History.Resolve(t.Context(), "--all"); err == nil {
		t.Error("a flag passed as a commit")
	}
}

func paths(changes []git.Change) (all []string) {
	for _, change := range changes {
		all = append(all, change.Path)
	}
	return all
}

func uncommitted(t *testing.T, repo *Repo) []git.Change {
	t.Helper()
	tree, err := repo.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return must(repo.Trees.Diff(t.Context(), must(repo.History.Head(t.Context())).Commit, tree))
}

func TestAHookSeesWhatIsBeingCommitted(t *testing.T) {
	project := repotest.New(t, "a.txt", "a\n").Write("a.txt", "committing\n")
	project.Git("add", "a.txt")
	must(0, os.Rename(project.Path(".git/index"), project.Path(".git/next-index.lock")))
	project.Git("read-tree", "HEAD")
	// Git names the index by the shell's path to the project, which may hold a link.
	link := t.TempDir() + "/link"
	must(0, os.Symlink(project.Root, link))
	t.Setenv("GIT_DIR", ".git")
	for _, root := range []string{project.Root, link} {
		t.Setenv("GIT_INDEX_FILE", root+"/.git/next-index.lock")
		repo := open(t, project)
		if got := must(repo.Trees.Read(t.Context(), must(repo.Staged(t.Context())), []string{"a.txt"})); got["a.txt"] != "committing\n" {
			t.Errorf("through %s: %q", root, got)
		}
	}
}

func TestUnusualCheckouts(t *testing.T) {
	for name, arrange := range map[string]func(*repotest.Repo) *repotest.Repo{
		"a linked work tree": func(r *repotest.Repo) *repotest.Repo {
			r.Git("worktree", "add", "-q", "../linked")
			return repotest.At(t, r.Path("../linked")).Write("b", "new\n")
		},
		"a detached HEAD": func(r *repotest.Repo) *repotest.Repo {
			r.Git("checkout", "-q", "--detach")
			return r.Write("b", "new\n")
		},
		"intent to add": func(r *repotest.Repo) *repotest.Repo { r.Write("b", "new\n").Git("add", "-N", "b"); return r },
		"a moved submodule": func(r *repotest.Repo) *repotest.Repo {
			r.Git("clone", "-q", ".", "b")
			r.Commit()
			repotest.At(t, r.Path("b")).Write("inner", "x\n").Commit()
			return r
		},
		"a conflict": func(r *repotest.Repo) *repotest.Repo {
			r.Git("checkout", "-qb", "side")
			r.Write("b", "theirs\n").Commit().Git("checkout", "-q", "main")
			r.Write("b", "ours\n").Commit().Git("read-tree", "-m", "HEAD^", "HEAD", "side")
			return r.Write("b", "both\n")
		},
	} {
		project := arrange(repotest.New(t, "a", "a\n"))
		if got := fmt.Sprint(paths(uncommitted(t, open(t, project)))); got != "[b]" || git.Root(project.Root) != project.Root {
			t.Errorf("%s: got %s in %s", name, got, git.Root(project.Root))
		}
	}
}

func TestLineNumbersHoldWhateverTheUsersDiffSettings(t *testing.T) {
	project := repotest.New(t, "a", "one\n\nthree\n").Write("a", "one\n\n3\n")
	project.Git("config", "diff.suppressBlankEmpty", "true")
	if lines := uncommitted(t, open(t, project))[0].Lines(); lines[len(lines)-1].New != 3 {
		t.Errorf("got %v", lines)
	}
}

func TestPruningLeavesWhatRecentSnapshotsNeed(t *testing.T) {
	for _, project := range []*repotest.Repo{repotest.New(t), repotest.Folder(t)} {
		repo, long := open(t, project), time.Now().Add(-48*time.Hour)
		write := func(name, text string) string {
			must(0, os.Chtimes(project.Write(name, text).Path(name), long, long))
			return must(repo.Snapshot(t.Context()))
		}
		old := write("a", "old\n")
		write("a", "resting\n")
		must(0, os.Mkdir(repo.Store.dir+"/index-killed", 0o700))
		must(0, filepath.WalkDir(repo.Store.dir, func(path string, entry fs.DirEntry, _ error) error {
			if entry.Name() == "index" {
				return nil
			}
			return os.Chtimes(path, long, long)
		}))
		recent := write("b", "new\n")
		repo.Store.Retain(t.Context(), nil)
		left, _ := filepath.Glob(repo.Store.dir + "/index-*")
		if _, err := repo.Trees.Read(t.Context(), recent, []string{"a", "b"}); err != nil || repo.Trees.Has(t.Context(), old) || left != nil {
			t.Errorf("in git %t: %v; the store has %v", repo.History.Exists, err, must(os.ReadDir(repo.Store.dir)))
		}
	}
}

func FuzzDiffGivesEachFilesLines(f *testing.F) {
	f.Add("a b", "one\n", "diff --git a/x b/x\n@@ -1 +1 @@\nBinary files \n")
	f.Add("\"\n\xff", "-- x\r\n\\ y", "++ x\n\n")
	f.Fuzz(func(t *testing.T, name, before, after string) {
		project := repotest.Folder(t)
		if strings.Contains(name, "/") || strings.Contains(before+after, "\x00") || os.WriteFile(project.Path("f"+name), []byte(before), 0o600) != nil {
			return
		}
		repo := open(t, project)
		from := must(repo.Snapshot(t.Context()))
		project.Write("f"+name, after+"more", "z", "last\n")
		changes := must(repo.Trees.Diff(t.Context(), from, must(repo.Snapshot(t.Context()))))
		for _, change := range changes {
			lines := strings.Split(project.Read(change.Path), "\n")
			for _, line := range change.Lines() {
				if change.Binary || line.New > 0 && line.Text != strings.TrimRight(lines[line.New-1], "\r") {
					t.Errorf("%+v is not in %q", line, change.Path)
				}
			}
		}
		if !slices.Contains(paths(changes), "z") {
			t.Errorf("got %v", changes)
		}
	})
}
