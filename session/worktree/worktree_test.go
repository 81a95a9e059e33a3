package worktree

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pairhelm/session/worktree/repotest"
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
			"huge", strings.Repeat("x", maxFileBytes+1))
		project.Git("-C", "nested", "init", "--quiet")
		after := must(repo.Snapshot(t.Context()))
		var got []string
		for _, c := range must(repo.Diff(t.Context(), before, after)) {
			got = append(got, fmt.Sprintf("%s %q %s%t,%t", c.Status, c.Path, c.OldPath, c.Binary, c.Link))
			if c.Path == "to.txt" && !strings.HasPrefix(c.Patch, "diff --git a/from.txt b/to.txt") {
				t.Errorf("%s: the patches are out of step: %s", name, c.Patch)
			}
		}
		want := `added "-o d\n\"d.txt" false,false|added "bin" true,false|modified "edit.txt" false,false|deleted "folder" false,false|added "folder/in" false,false|` +
			`deleted "gone.txt" false,false|added "huge" true,false|modified "link" false,true|renamed "to.txt" from.txtfalse,false`
		if strings.Join(got, "|") != want {
			t.Errorf("%s:\n%s", name, strings.Join(got, "\n"))
		}
		if files := must(repo.Read(t.Context(), after, []string{"edit.txt", "link", "folder", "none"})); len(files) != 1 || files["edit.txt"] != "two\n" {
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
	if changes := must(repo.Diff(t.Context(), staged, all)); len(changes) != 2 || fmt.Sprint(changes[0].Lines()) != "[{64 0 0 } {45 1 0 staged} {43 0 1 edited}]" {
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
		{func() { project.Git("checkout", "-qb", "side"); project.Write("b", "2").Commit() }, "branch switch"},
		{func() { project.Git("checkout", "-q", "main") }, "branch switch"},
		{func() { project.Git("pull", "-q", "--ff-only", ".", "side"); project.Commit() }, "pull"},
	} {
		from := must(repo.Head(t.Context()))
		step.move()
		if got := repo.Jump(t.Context(), from, must(repo.Head(t.Context()))); got != step.want {
			t.Errorf("got %q, want %q", got, step.want)
		}
	}
	if _, _, err := repo.Commit(t.Context(), "--all"); err == nil {
		t.Error("a flag passed as a commit")
	}
}
