// Package githubtest stands in for GitHub in tests: a bare repository, and the few API calls
// that pairhelm makes, on a Unix socket. It refuses the reviews that GitHub's documentation
// says it refuses.
package githubtest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"pairhelm/session/git/repotest"
)

const (
	repository = "acme/shop"
	address    = "https://github.com/" + repository
	socketName = "api.sock"
	token      = "test"
)

// Author is the account that opens every pull request.
const Author = "ana"

// Hub is one repository on GitHub, with its pull requests.
type Hub struct {
	t    testing.TB
	repo *repotest.Repo
	bare string

	mu       sync.Mutex
	login    string   // The account that gh is signed in with.
	threads  []Thread // By id.
	pulls    map[int]*pull
	failures map[string]failure // By the method of the REST call that is to fail.
}

type pull struct {
	number              int
	branch, title, body string
	base, head          string // Commits.
	state               string
	reviews             []Review
	threads             []int
}

type failure struct {
	status  int
	message string
}

// Review is a review that was accepted.
type Review struct {
	CommitID string `json:"commit_id"`
	Body     string `json:"body"`
	Event    string `json:"event"`
	Author   string `json:"-"`

	Comments []Comment `json:"comments"`
}

// Comment is one of a review's comments.
type Comment struct {
	Path      string `json:"path"`
	Body      string `json:"body"`
	Side      string `json:"side"`
	Line      int    `json:"line"`
	StartLine int    `json:"start_line"`
}

// New makes the hub the origin of repo, and points gh at it. Host tests use the real gh;
// other tests get a fake, for which their TestMain must call PlayGH.
func New(t testing.TB, repo *repotest.Repo) *Hub {
	t.Helper()
	h := &Hub{t: t, repo: repo, login: "me", pulls: map[int]*pull{}, failures: map[string]failure{}}
	// Socket paths are short, and t.TempDir's are not.
	dir, err := os.MkdirTemp("/tmp", "gh")
	h.check(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	h.bare = filepath.Join(dir, "shop.git")
	repo.Git("init", "--quiet", "--bare", "--initial-branch=main", h.bare)
	h.addOrigin(repo)

	socket := filepath.Join(dir, socketName)
	listener, err := net.Listen("unix", socket)
	h.check(err)
	server := &http.Server{Handler: h.routes()}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })

	h.check(os.WriteFile(filepath.Join(dir, "config.yml"), []byte("version: 1\nhttp_unix_socket: "+socket+"\n"), 0o600))
	t.Setenv("GH_CONFIG_DIR", dir)
	t.Setenv("GH_TOKEN", token)
	t.Setenv("GITHUB_TOKEN", "")
	t.Setenv("GH_HOST", "")
	t.Setenv("GH_REPO", repository)
	t.Setenv("GH_TELEMETRY", "0")
	t.Setenv("GH_NO_UPDATE_NOTIFIER", "1")
	if os.Getenv("PAIRHELM_HOST_TESTS") == "" {
		h.installFake(dir)
	}
	return h
}

func (h *Hub) addOrigin(repo *repotest.Repo) {
	repo.Git("remote", "add", "origin", address+".git")
	repo.Git("config", "url."+h.bare+".insteadOf", address+".git")
}

// Clone is another person's checkout, which has only the branch main.
func (h *Hub) Clone() *repotest.Repo {
	h.t.Helper()
	clone := repotest.New(h.t)
	h.addOrigin(clone)
	clone.Git("pull", "--quiet", "origin", "main")
	return clone
}

// Open pushes main and a branch, and opens a pull request from the branch into main.
func (h *Hub) Open(number int, branch, title, body string) {
	h.t.Helper()
	h.mu.Lock()
	h.pulls[number] = &pull{number: number, branch: branch, title: title, body: body, state: "OPEN"}
	h.mu.Unlock()
	h.Push(number, branch)
}

// Push brings a pull request up to the local branch, by force if need be.
func (h *Hub) Push(number int, branch string) {
	h.t.Helper()
	h.repo.Git("push", "--quiet", "--force", "--no-verify", "origin", "main", branch, fmt.Sprintf("%s:refs/pull/%d/head", branch, number))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pulls[number].base = h.repo.Git("rev-parse", "main")
	h.pulls[number].head = h.repo.Git("rev-parse", branch)
}

// SignIn makes gh's token that of another account.
func (h *Hub) SignIn(login string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.login = login
}

// SetState makes a pull request MERGED or CLOSED.
func (h *Hub) SetState(number int, state string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pulls[number].state = state
}

// Reviews gives what has been posted to a pull request.
func (h *Hub) Reviews(number int) []Review {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.pulls[number].reviews)
}

// FailNext has the next REST call with the given method fail.
func (h *Hub) FailNext(method string, status int, message string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failures[method] = failure{status: status, message: message}
}

func (h *Hub) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}
