package githubtest

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"

	"pairhelm/session/git/repotest"
)

// MakePrivate points a checkout's origin at a server that wants gh's token.
func (h *Hub) MakePrivate(repo *repotest.Repo) {
	h.t.Helper()
	program, err := exec.LookPath("git")
	h.check(err)
	backend := &cgi.Handler{
		Path: program,
		Args: []string{"http-backend"},
		Root: "/" + repository + ".git",
		Env:  []string{"GIT_PROJECT_ROOT=" + h.bare, "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != token {
			w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	h.t.Cleanup(server.Close)
	// To gh, any other host than github.com is an enterprise's.
	h.t.Setenv("GH_ENTERPRISE_TOKEN", token)
	repo.Git("remote", "set-url", "origin", server.URL+backend.Root)
	repo.Git("config", "http.sslVerify", "false")
	repo.Git("config", "http.proxy", "")
}
