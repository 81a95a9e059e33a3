package snapshot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"pairhelm/session/git/repotest"
)

func TestFetchLeavesTheUsersRepositoryAlone(t *testing.T) {
	for _, clone := range []string{"--no-local", "--depth=1", "--filter=blob:none"} {
		t.Run(clone, func(t *testing.T) {
			server := repotest.New(t, "a", "1\n").Write("a", "2\n").Commit()
			server.Git("config", "uploadpack.allowFilter", "true")
			server.Git("clone", "-q", clone, "file://"+server.Root, "../clone")
			project := repotest.At(t, server.Path("../clone"))
			project.Git("config", "--add", "remote.origin.fetch", "+refs/pull/*:refs/remotes/pull/*")
			project.Git("config", "fetch.writeCommitGraph", "true")
			base := server.Write("base", "b\n").Commit().Git("rev-parse", "HEAD")
			head := server.Write("a", "3\n").Commit().Write("new", "n\n").Commit().Git("rev-parse", "HEAD")
			server.Git("update-ref", "refs/pull/7/head", head)
			server.Git("tag", "v1")
			repo, before := open(t, project), listing(project.Path(".git"))

			must(0, repo.Store.Fetch(t.Context(), Source{Remote: "origin"}, "refs/pull/7/head", "refs/heads/main"))
			repo.Store.Retain(t.Context(), nil)
			expect(t, describe(must(repo.Trees.Diff(t.Context(), base, head))), "a +1-1, new +1-0")
			must(0, repo.Store.Keep(t.Context(), base, head))
			ageMarks(repo)
			repo.Store.Retain(t.Context(), []string{head, base})
			expect(t, readAll(t, repo, head), "map[a:3\n base:b\n new:n\n]")

			// Whatever of the history has been pruned comes back.
			must(0, repo.Store.Fetch(t.Context(), Source{Remote: "file://" + server.Root}, head))
			expect(t, must(repo.Trees.Git.Line(t.Context(), "merge-base", "HEAD", head)), project.Git("rev-parse", "HEAD"))
			expect(t, listing(project.Path(".git")), before)
		})
	}
}

func TestAPartialCloneIsNotDownloadedWhole(t *testing.T) {
	server := repotest.New(t, "in/a", "a\n", "out/b", "b\n")
	server.Git("config", "uploadpack.allowFilter", "true")
	server.Git("clone", "-q", "--filter=blob:none", "--sparse", "file://"+server.Root, "../clone")
	project := repotest.At(t, server.Path("../clone"))
	project.Git("sparse-checkout", "set", "in")
	project.Write("in/a", "edited\n").Git("remote", "set-url", "origin", server.Path("../gone"))
	repo := open(t, project)
	tree := must(repo.Snapshot(t.Context()))
	must(0, repo.Store.Keep(t.Context(), "HEAD", tree))
	expect(t, readAll(t, repo, tree), "map[in/a:edited\n]")
}

func TestFetchTakesNoFlagsAndWritesNoRefs(t *testing.T) {
	project := repotest.New(t, "a", "a\n")
	repo := open(t, project)
	for _, args := range [][]string{{"--all", "main"}, {"", "main"}, {"."}, {".", "--force"}, {".", "main:other"}, {".", "+main"}, {".", "refs/*"}, {".", "tag", "v1"}, {".", ""}} {
		if err := repo.Store.Fetch(t.Context(), Source{Remote: args[0]}, args[1:]...); err == nil || !strings.Contains(err.Error(), "; give ") {
			t.Errorf("%q: %v", args, err)
		}
	}
}

func TestFetchNeverWaitsForAPasswordAndCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/silent") {
			cancel()
			<-r.Context().Done()
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	project := repotest.New(t, "a", "a\n")
	project.Git("config", "credential.helper", "")
	asker := project.Write("ask", "#!/bin/sh\ntouch asked\n").Path("ask")
	must(0, os.Chmod(asker, 0o700))
	project.Git("config", "core.askPass", asker)
	t.Setenv("GIT_ASKPASS", asker)
	t.Setenv("no_proxy", "127.0.0.1")
	repo := open(t, project)
	if err := repo.Store.Fetch(ctx, Source{Remote: server.URL + "/private"}, "main"); err == nil || !strings.Contains(err.Error(), "without asking for a password") {
		t.Errorf("got %v", err)
	}
	expect(t, project.Read("asked"), "(absent)")
	if err := repo.Store.Fetch(ctx, Source{Remote: server.URL + "/silent"}, "main"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRemotesAreGivenAsConfigured(t *testing.T) {
	project := repotest.New(t)
	repo := open(t, project)
	expect(t, fmt.Sprint(must(repo.History.Remotes(t.Context()))), "map[]")
	project.Git("remote", "add", "origin", "https://example.com/a/b.git")
	project.Git("remote", "set-url", "--add", "origin", "https://example.com/mirror.git")
	project.Git("remote", "add", "My.Fork", "git@example.com:c/b")
	project.Git("config", "url./elsewhere/.insteadOf", "https://example.com/")
	expect(t, fmt.Sprint(must(repo.History.Remotes(t.Context()))), "map[My.Fork:git@example.com:c/b origin:https://example.com/a/b.git]")
}
