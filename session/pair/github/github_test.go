package github

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

func TestOurOwnReviewsAreReadBackOverSeveralPages(t *testing.T) {
	repo, hub := opened(t)
	hub.AddThread(41, githubtest.Thread{Path: "a.txt", Line: 1, Messages: []githubtest.Message{{Author: "github-actions", Body: "theirs"}}})
	hub.SignIn("github-actions[bot]")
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
	account, accountErr := pr.Account(t.Context())
	posted, err := pr.PostedBy(t.Context(), account)
	var texts []string
	for _, entry := range posted {
		texts = append(texts, entry.Body)
	}
	if accountErr != nil || err != nil || !slices.Equal(texts, []string{"text", "on a.txt", "on b.txt", "on c.txt"}) {
		t.Error(texts, accountErr, err)
	}
}

func TestThreadsAreReadWholeAndAnswered(t *testing.T) {
	repo, hub := opened(t)
	says := func(bodies ...string) (messages []githubtest.Message) {
		for _, body := range bodies {
			messages = append(messages, githubtest.Message{Author: "bo", Body: body})
		}
		return messages
	}
	hub.AddThread(41, githubtest.Thread{Path: "a.txt", StartLine: 1, Line: 2, Messages: says("1", "2", "3", "4", "5")})
	hub.AddThread(41, githubtest.Thread{Path: "b.txt", Resolved: true, Messages: says("file")})
	hub.AddThread(41, githubtest.Thread{Path: "c.txt", Side: "LEFT", Line: 7, Outdated: true, Messages: says("old")})
	pr, _ := View(t.Context(), repo.Root, 41)
	threads, err := pr.Threads(t.Context())
	if err != nil || len(threads) != 3 {
		t.Fatal(threads, err)
	}
	_, err = pr.Reply(t.Context(), threads[0], "mine")
	if err := errors.Join(err, pr.SetResolved(t.Context(), threads[0], true), pr.SetResolved(t.Context(), threads[1], false)); err != nil {
		t.Fatal(err)
	}

	threads, err = pr.Threads(t.Context())
	var got []string
	for _, thread := range threads {
		last := thread.Messages[len(thread.Messages)-1]
		got = append(got, fmt.Sprintln(thread.Path, thread.Side, thread.First, thread.Last, thread.Outdated, thread.Resolved, len(thread.Messages), last.Author, last.Body))
	}
	want := []string{"a.txt RIGHT 1 2 false true 6 me mine\n", "b.txt RIGHT 0 0 false false 1 bo file\n", "c.txt LEFT 7 7 true false 1 bo old\n"}
	if err != nil || !slices.Equal(got, want) {
		t.Error(got, err)
	}
}

func TestAPrivateRepositoryIsFetchedWithGhsToken(t *testing.T) {
	_, hub := opened(t)
	user := hub.Clone()
	hub.MakePrivate(user)
	stored := filepath.Join(t.TempDir(), "credentials")
	user.Git("config", "credential.helper", "store --file "+stored)
	fetchWith := func(token string) error {
		t.Setenv("GH_TOKEN", token)
		store, err := snapshot.Open(t.Context(), user.Root, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		_, err = Fetch(t.Context(), store, user.Root, 41)
		return err
	}
	wantError(t, fetchWith("wrong"), "with gh's")
	if err := fetchWith("test"); err != nil {
		t.Error(err)
	}
	if kept, _ := os.ReadFile(stored); len(kept) > 0 {
		t.Errorf("the user's helper has stored %s", kept)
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
