package snapshot

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pairhelm/session/git"
	"pairhelm/session/git/repotest"
)

func TestNothingButContentMakesAFileBinary(t *testing.T) {
	for name, hide := range map[string]func(*repotest.Repo){
		"-diff":  func(r *repotest.Repo) { r.Write(".gitattributes", "* -diff\n") },
		"binary": func(r *repotest.Repo) { r.Write(".git/info/attributes", "* binary\n") },
		"diff":   func(r *repotest.Repo) { r.Write(".gitattributes", "* diff\n") },
		"a driver": func(r *repotest.Repo) {
			r.Write(".gitattributes", "* diff=x\n").Git("config", "diff.x.binary", "true")
		},
		"a converter": func(r *repotest.Repo) {
			r.Write(".gitattributes", "* diff=x\n").Git("config", "diff.x.textconv", "true")
		},
		"a threshold": func(r *repotest.Repo) { r.Git("config", "core.bigFileThreshold", "1") },
		"a replace ref": func(r *repotest.Repo) {
			r.Git("replace", r.Git("hash-object", "-w", "a\tb.go"), r.Git("rev-parse", "HEAD:a\tb.go"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			project := repotest.New(t, ".gitignore", ".gitattributes\n", "a\tb.go", "one\ntwo\nthree\n", "gone.go", "bye\n")
			must(0, os.Remove(project.Path("gone.go")))
			hide(project.Write("a\tb.go", "one\n2\nthree\n", "logo", "PNG\x00\n", "new.go", "no line end"))
			changes := uncommitted(t, open(t, project))
			expect(t, describe(changes), "a\tb.go +1-1, gone.go +0-1, logo binary, new.go +1-0")
			expect(t, fmt.Sprint(changes[0].Lines()[1:]), "[{32 1 1 one false false} {45 2 0 two false false} {43 0 2 2 false false} {32 3 3 three false false}]")
			// What is shown as text is a patch that git takes.
			project.Write("../text.patch", changes[0].Patch+changes[1].Patch+changes[3].Patch)
			project.Git("--no-replace-objects", "apply", "--check", "--cached", "../text.patch")
		})
	}
}

func TestTheTextSideOfAChangeIsNeverHidden(t *testing.T) {
	const (
		code    = "if user.admin {\n\tallow()\n}\n"
		pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
	)
	project := repotest.New(t, "to-link", code, "to-binary", code, "from-binary", "\x00\x01", "gains-nul", code, "from-pointer", pointer, "binary-to-link", "\x00")
	must(0, os.Symlink("x", project.Path("from-link")))
	must(0, os.Symlink("x", project.Path("link")))
	project.Commit()
	for _, name := range []string{"to-link", "from-link", "link", "binary-to-link"} {
		must(0, os.Remove(project.Path(name)))
		if name != "from-link" {
			must(0, os.Symlink("y", project.Path(name)))
		}
	}
	project.Write("from-link", code, "to-binary", "\x00\x01", "from-binary", code, "gains-nul", code+"// \x00\nallow()\n", "from-pointer", code, "like-pointer", pointer+code)
	expect(t, describe(uncommitted(t, open(t, project))),
		"binary-to-link binary, from-binary +3-0, from-link +3-0, from-pointer +3-0, gains-nul +2-0, like-pointer +6-0, link link, to-binary +0-3, to-link +0-3")
}

func TestTextThatCannotBeShownIsNotBinary(t *testing.T) {
	huge := strings.Repeat("line\n", git.MaxFileBytes/5+1)
	project := repotest.New(t, "a", "a\n").Write("dump.sql", huge, "film.mp4", "\x00"+huge, "script.ps1", "\xff\xfeh\x00i\x00", "wide.txt", "\xfe\xff\x00h\x00i")
	repo := open(t, project)
	const want = "dump.sql unread, film.mp4 binary, script.ps1 unread, wide.txt unread"
	expect(t, describe(uncommitted(t, repo)), want)
	withDump := must(repo.Snapshot(t.Context()))
	expect(t, describe(must(repo.Trees.Diff(t.Context(), "HEAD^", project.Commit().Git("rev-parse", "HEAD")))), want)

	// Removing an untracked file is a cure, so it must leave no gap.
	must(0, os.Remove(project.Path("dump.sql")))
	changes := must(repo.Trees.Diff(t.Context(), withDump, must(repo.Snapshot(t.Context()))))
	expect(t, describe(changes[:1]), "dump.sql +0-0")
}

func TestASubmoduleCannotHideItsMove(t *testing.T) {
	project := repotest.New(t, ".gitmodules", "[submodule \"sub\"]\n\tpath = sub\n\turl = .\n\tignore = all\n")
	project.Git("clone", "-q", ".", "sub")
	repotest.At(t, project.Commit().Path("sub")).Commit()
	expect(t, describe(uncommitted(t, open(t, project))), "sub link+submodule")
}

func TestListGivesEachFileWithItsSize(t *testing.T) {
	project := repotest.Large(t, 150).Write("run.sh", "#!/bin/sh\n")
	must(0, os.Chmod(project.Path("run.sh"), 0o755))
	must(0, os.Symlink("run.sh", project.Path("start")))
	repo := open(t, project.Commit())
	for _, remembered := range []string{"nothing", "the sizes", "damage"} {
		if remembered == "damage" {
			repotest.At(t, repo.Store.dir).Write("listing", "\x00 x\nabc")
		}
		repo.Trees.Forget()
		entries := must(repo.Trees.List(t.Context(), "HEAD"))
		for _, entry := range entries {
			if entry.Link != (entry.Path == "start") || entry.Executable != (entry.Path == "run.sh") || !entry.Link && int(entry.Size) != len(project.Read(entry.Path)) {
				t.Errorf("remembering %s: %+v", remembered, entry)
			}
		}
		expect(t, fmt.Sprint(len(entries)), "152")
	}
}
