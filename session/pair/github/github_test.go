package github

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pairhelm/session/git/repotest"
	"pairhelm/session/pair/githubtest"
	"pairhelm/session/snapshot"
)

func TestMain(m *testing.M) {
	githubtest.PlayGH()
	os.Exit(m.Run())
}

// opened is a repository on the branch topic, which is pull request 41.
func opened(t *testing.T) (*repotest.Repo, *githubtest.Hub) {
	repo := repotest.New(t, "a.txt", "one\n")
	hub := githubtest.New(t, repo)
	repo.Git("switch", "--quiet", "--create", "topic")
	repo.Write("a.txt", "one\ntwo\n", "b.txt", "b\n", "c.txt", "c\n").Commit()
	hub.Open(41, "topic", "Count to two", "As asked.")
	return repo, hub
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func TestFetchLeavesTheUsersRepositoryAlone(t *testing.T) {
	author, hub := opened(t)
	user := hub.Clone()
	// The base has moved on since the clone.
	author.Git("switch", "--quiet", "main")
	author.Write("later.txt", "later\n").Commit()
	hub.Push(41, "topic")
	state := func() string {
		return user.Git("for-each-ref") + user.Git("count-objects", "-v") + user.Read(".git/FETCH_HEAD")
	}
	before := state()

	store, err := snapshot.Open(t.Context(), user.Root, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	pr, err := Fetch(t.Context(), store, user.Root, 41)
	if err != nil {
		t.Fatal(err)
	}
	if pr.Title != "Count to two" || pr.Name() != "acme/shop#41" || pr.HeadCommit != author.Git("rev-parse", "topic") || pr.BaseCommit != author.Git("rev-parse", "main") {
		t.Errorf("got %+v", pr)
	}
	if !store.Trees.Has(t.Context(), pr.HeadCommit) || !store.Trees.Has(t.Context(), pr.BaseCommit) {
		t.Error("the store lacks a commit")
	}
	if after := state(); after != before {
		t.Errorf("the repository went from\n%s\nto\n%s", before, after)
	}
}

func TestPostedReviewsAreReadBackOverSeveralPages(t *testing.T) {
	repo, _ := opened(t)
	t.Setenv("CLICOLOR_FORCE", "1")
	pr, err := View(t.Context(), repo.Root, 0)
	if err != nil {
		t.Fatal(err)
	}
	files, err := pr.Files(t.Context())
	if err != nil || len(files) != 3 || !strings.HasPrefix(files[0].Patch, "@@ -1 +1,2 @@") {
		t.Fatal(files, err)
	}
	review := Review{Commit: pr.HeadCommit, Body: "text"}
	for _, file := range files {
		review.Comments = append(review.Comments, Comment{Path: file.Path, Line: 1, Side: NewSide, Body: "on " + file.Path})
	}
	if url, err := pr.Post(t.Context(), review); err != nil || !strings.HasSuffix(url, "/pull/41#pullrequestreview-1") {
		t.Fatal(url, err)
	}
	posted, err := pr.Posted(t.Context())
	if err != nil || !slices.Equal(posted, []string{"text", "on a.txt", "on b.txt", "on c.txt"}) {
		t.Error(posted, err)
	}
}

func TestEachFailureHasItsCauseAndCure(t *testing.T) {
	repo, hub := opened(t)
	pr, err := View(t.Context(), repo.Root, 41)
	if err != nil {
		t.Fatal(err)
	}
	review := Review{Commit: pr.HeadCommit, Body: "text", Comments: []Comment{{Path: "a.txt", Line: 9, Side: NewSide, Body: "outside"}}}
	_, err = pr.Post(t.Context(), review)
	wantError(t, err, "Line could not be resolved", "nothing was posted")
	for _, c := range []struct {
		status        int
		message, cure string
	}{
		{403, "You have exceeded a secondary rate limit", "wait a minute"},
		{429, "Too Many Requests", "wait a minute"},
		{401, "Bad credentials", "gh auth login"},
		{403, "Resource not accessible by integration", "write pull requests"},
		{422, "User can only have one pending review per pull request", "submit or discard"},
		{502, "Bad Gateway", "try again"},
	} {
		hub.FailNext("POST", c.status, c.message)
		_, err = pr.Post(t.Context(), review)
		wantError(t, err, c.message, fmt.Sprint(c.status), c.cure)
	}

	_, err = View(t.Context(), repo.Root, 7)
	wantError(t, err, "no such pull request", "gh pr list")
	repo.Git("switch", "--quiet", "main")
	_, err = View(t.Context(), repo.Root, 0)
	wantError(t, err, "has no pull request", "--pr N")
	t.Setenv("GH_TOKEN", "")
	_, err = View(t.Context(), repo.Root, 41)
	wantError(t, err, "not signed in", "gh auth login")
	t.Setenv("PATH", t.TempDir())
	_, err = View(t.Context(), repo.Root, 41)
	wantError(t, err, "gh was not found", "install")
}

func TestTheRemoteIsTheBaseRepository(t *testing.T) {
	pr := PullRequest{host: "github.com", repository: "Acme/shop"}
	for url, want := range map[string]string{
		"git@github.com:acme/shop.git":     "upstream",
		"https://github.com/acme/shop/":    "upstream",
		"work-alias:acme/shop":             "upstream",
		"/srv/mirror.git":                  "upstream",
		"https://github.com/not-acme/shop": "https://github.com/Acme/shop.git",
	} {
		if got := pr.remoteAmong(map[string]string{"origin": "git@github.com:me/shop.git", "upstream": url}); got != want {
			t.Errorf("beside %s: got %s, want %s", url, got, want)
		}
	}
}
