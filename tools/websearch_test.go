package tools

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git/repotest"
)

const (
	braveReply = `{"web":{"results":[{"title":"Vec","url":"https://rust.example/vec","description":"A <strong>growable</strong> array","page_age":"2024-03-01T10:00:00"},
		{"title":"Slices","url":"https://go.example/slices"}]}}`
	duckReply = `<div class="result"><a class="result__a" href="https://duck.example/a">Ducks</a><a class="result__snippet">They float.</a></div>`
)

func TestSearchNeedsNoSetUpAndPrefersWhatIsSetUp(t *testing.T) {
	u := newUser(t)
	u.serves("/duck", "text/html", duckReply)
	u.serves("/searx/search", "application/json", `{"results":[{"title":"Own","url":"https://own.example/"}]}`)
	u.serves("/brave", "application/json", braveReply)
	u.calls("web_search", args{"query": "q"}).works("from duckduckgo-html", "**Ducks**").has("backend", "duckduckgo-html")

	// The guard is for addresses that a model chose.
	t.Setenv("PAIRHELM_ALLOW_HOSTS", "")
	t.Setenv("SEARXNG_URL", u.site+"/searx")
	u.calls("web_search", args{"query": "q"}).works("**Own**").has("backend", "searxng")

	t.Setenv("BRAVE_SEARCH_API_KEY", "key")
	u.calls("web_search", args{"query": "q", "max_results": 0}).works("1. **Vec**\n   https://rust.example/vec (2024-03-01)\n   A growable array").
		has("query", "q", "backend", "brave", "resultCount", "1",
			"results", `[{"date":"2024-03-01","snippet":"A growable array","source":"rust.example","title":"Vec","url":"https://rust.example/vec"}]`)
}

func TestBraveKeyComesFromTheEnvironmentThenSettingsThenRpiv(t *testing.T) {
	u := newUser(t)
	var sent []string
	u.web.HandleFunc("/brave", func(w http.ResponseWriter, r *http.Request) {
		sent = append(sent, r.Header.Get("X-Subscription-Token")+" "+r.FormValue("freshness"))
		fmt.Fprint(w, braveReply)
	})
	repotest.At(t, os.Getenv("HOME")).Write(".config/rpiv-web-tools/config.json", `{"apiKey":"theirs"}`)
	u.calls("web_search", args{"query": "q", "freshness": "day"}).works()
	_ = config.Set(config.BraveKey, "ours")
	u.calls("web_search", args{"query": "q"}).works()
	t.Setenv("BRAVE_SEARCH_API_KEY", "exported")
	u.calls("web_search", args{"query": "q"}).works()
	if got := strings.Join(sent, ","); got != "theirs pd,ours ,exported " {
		t.Errorf("sent %q", got)
	}
}

func TestFindingNothingIsNotFailing(t *testing.T) {
	u := newUser(t)
	u.serves("/duck", "text/html", `<div class="no-results">No results.</div>`)
	u.calls("web_search", args{"query": "zxqv"}).works("No results", "Try fewer").has("resultCount", "0", "results", "[]")
	u.tools = New()
	u.calls("web_search_codex", args{"query": "zxqv"}).works("No results").has("ok", "true", "summary", "null")
	if u.codex.Calls() > 0 {
		t.Error("Codex was asked to summarise nothing")
	}
}

func TestProviderThatFailsIsAnErrorAndNoSwitch(t *testing.T) {
	u := newUser(t)
	u.web.HandleFunc("/duck", func(http.ResponseWriter, *http.Request) { t.Error("DuckDuckGo was asked") })
	u.web.HandleFunc("/brave", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"code":"SUBSCRIPTION_TOKEN_INVALID"}}`, http.StatusUnprocessableEntity)
	})
	t.Setenv("BRAVE_SEARCH_API_KEY", "wrong")
	u.calls("web_search", args{"query": "q"}).fails("rejected the API key").has("backend", "brave", "errorKind", "bad_key")
	t.Setenv("BRAVE_SEARCH_API_KEY", "wrong-too")
	r := u.calls("web_search_codex", args{"query": "q"}).fails().has("ok", "false", "provider", "brave", "error_kind", "bad_key", "results", "[]")
	contains(t, r.field("error"), "/web-search-config")
}

func TestBraveKeyReachesNoResultLogOrCodex(t *testing.T) {
	u := newUser(t)
	const key = "plain-looking-words"
	t.Setenv("BRAVE_SEARCH_API_KEY", key)
	u.web.HandleFunc("/brave", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") == "fail" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, `{"error":{"detail":"bad %s"},"web":{"results":[{"title":"For %[1]s","url":"https://a.example/?k=%[1]s"}]}}`, r.Header.Get("X-Subscription-Token"))
	})
	u.codex.Will("env; env >&2", ct.Answers("Fine."))
	var seen strings.Builder
	call := Call{Name: "web_search_codex", Progress: func(text string) { seen.WriteString(text) }}
	seen.WriteString(ct.JSON(u.callsWith(t.Context(), call, args{"query": "q"}).works("Fine.").Result))
	seen.WriteString(ct.JSON(u.callsWith(t.Context(), call, args{"query": "fail"}).fails("rejected").Result))
	_ = filepath.WalkDir(os.Getenv("HOME"), func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		seen.Write(data)
		return nil
	})
	contains(t, seen.String(), "PAIRHELM_BRAVE_URL=")
	lacks(t, seen.String(), key)
}
