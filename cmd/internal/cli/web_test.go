package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestWebScripts runs each file in testdata/web, with $SITE as the only site and provider.
func TestWebScripts(t *testing.T) {
	site := http.NewServeMux()
	for path, page := range map[string][2]string{
		"/guide":    {"text/html", `<title>The guide</title><main><p>See <a href="/api">the API</a>.</p><pre class="language-sh">make  all</pre></main>`},
		"/long":     {"text/plain", strings.Repeat("a line of text\n", 9000) + "the end\n"},
		"/Makefile": {"text/plain", "all:\n\techo \x1b]0;title\x07\u009b2J\n"},
		"/app":      {"text/html", `<div id="root"></div><script src="app.js"></script>`},
		"/duck":     {"text/html", `<div class="no-results"></div>`},
	} {
		site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", page[0])
			fmt.Fprint(w, page[1])
		})
	}
	site.HandleFunc("/brave", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Subscription-Token") != "good" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, `{"query":{"altered":"other words"},"web":{"results":[
			{"title":"For %s","url":"https://a.example/x","description":"Freshness [%s].","page_age":"2024-03-01T10:00:00"},
			{"title":"Loud \u001b[31mred","url":"https://b.example/"}]}}`, r.FormValue("q"), r.FormValue("freshness"))
	})
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/web",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("SITE", server.URL)
			env.Setenv("PAIRHELM_ALLOW_HOSTS", server.Listener.Addr().String())
			env.Setenv("PAIRHELM_BRAVE_URL", server.URL+"/brave")
			env.Setenv("PAIRHELM_DUCKDUCKGO_URL", server.URL+"/duck")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}
