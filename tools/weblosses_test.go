package tools

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
)

func stub(target string) string {
	return `<title>Moved</title><meta http-equiv="refresh" content="0; url=` + target + `"><a href="` + target + `">Redirecting</a>`
}

func TestMetaRefreshIsFollowedLikeARedirect(t *testing.T) {
	u := newUser(t)
	page := u.serves("/new/", "text/html", guide)
	old := u.serves("/old", "text/html", stub("/new/"))
	u.calls("web_fetch", args{"url": old + "#widgets"}).works("They weigh").has("finalUrl", page+"#widgets", "title", "The guide", "warnings", "(absent)")
	u.calls("web_fetch_codex", args{"url": old, "extract": "text"}).works("They weigh").has("final_url", page)
	u.calls("web_fetch", args{"url": old, "raw": true}).works("http-equiv").has("finalUrl", old)
	lost := u.calls("web_fetch", args{"url": u.serves("/lost", "text/html", stub("/gone"))})
	lost.fails("HTTP 404").has("title", "(absent)", "content", "(absent)")
}

func TestRefreshesAndRedirectsShareOneLimit(t *testing.T) {
	u := newUser(t)
	u.serves("/0", "text/html", guide)
	for i := 1; i <= 6; i += 2 {
		u.serves(fmt.Sprint("/", i), "text/html", stub(fmt.Sprint("/", i-1)))
		u.web.Handle(fmt.Sprint("/", i+1), http.RedirectHandler(fmt.Sprint("/", i), http.StatusFound))
	}
	u.calls("web_fetch", args{"url": u.site + "/5"}).works("They weigh")
	u.calls("web_fetch", args{"url": u.site + "/6"}).fails("more than 5 redirects")
	u.serves("/pong", "text/html", stub("/ping"))
	u.calls("web_fetch", args{"url": u.serves("/ping", "text/html", stub("/pong"))}).fails("redirect loop")
}

func TestMetaRefreshGoesThroughTheGuard(t *testing.T) {
	u := newUser(t)
	closed := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a host that is not allowed was reached") }))
	defer closed.Close()
	u.calls("web_fetch", args{"url": u.serves("/out", "text/html", stub(closed.URL))}).fails("after a redirect from", "loopback")
}

func TestAnEmptyReplyIsSaidToBeEmpty(t *testing.T) {
	u := newUser(t)
	for i, c := range []struct {
		status                  int
		contentType, body, says string
	}{
		{200, "text/html", "", "HTTP 200 with an empty body"},
		{202, "text/html", "", "HTTP 202 with an empty body"},
		{204, "", "", "HTTP 204 with an empty body"},
		{200, "application/json", "\ufeff \r\n", "empty body"},
		{200, "text/html", "<html><body></body></html>", "has no text"},
	} {
		path := fmt.Sprint("/", i)
		u.web.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		contains(t, u.calls("web_fetch", args{"url": u.site + path}).works(c.says).field("warnings"), c.says)
		u.calls("web_fetch_codex", args{"url": u.site + path}).fails(c.says)
	}
	u.calls("web_fetch", args{"url": u.site + "/0", "raw": true}).works("empty body")
}

func TestOnlyTheModelsTextIsShortened(t *testing.T) {
	u := newUser(t)
	const trimmings = `<p>A <img src="/chart.png" alt="rising chart"> shows it, as do <a href="#end">the notes</a> and <a href="https://b.example/?utm_source=x">others</a>.</p>`
	const shortened = "A (image: rising chart) shows it, as do the notes and [others](https://b.example/)."
	for i, body := range []string{manual(1), manual(300)} {
		page := u.serves(fmt.Sprint("/", i), "text/html", strings.Replace(body, "<main>", "<main>"+trimmings, 1))
		contains(t, u.calls("web_fetch", args{"url": page}).works(shortened).field("content"), "/chart.png", "#end", "utm_source")
		contains(t, u.calls("web_fetch_codex", args{"url": page, "extract": "markdown"}).works(shortened).field("markdown"), "/chart.png")
		u.callsWith(t.Context(), Call{Name: "web_fetch", Uncut: true}, args{"url": page}).works("/chart.png")
	}
	u.calls("web_fetch", args{"url": "/docs/next"}).fails("the page that links to it")
	const readme = "![logo](https://b.example/logo.png)"
	u.calls("web_fetch", args{"url": u.serves("/README.md", "text/markdown", readme)}).works(readme)
}

func TestDetailsOfALongPageHaveItsOutline(t *testing.T) {
	u := newUser(t)
	r := u.calls("web_fetch", args{"url": u.serves("/", "text/html", manual(120)) + "#s100"}).has("startLine", "2301")
	contains(t, r.field("outline"), `["1: ## Section 0","24: ## Section 1",`)
	u.calls("web_fetch", args{"url": u.serves("/short", "text/html", manual(2))}).has("outline", "(absent)")
}

func TestOnlyTheSettingSwitchesProviderAndNoKeyReachesCodex(t *testing.T) {
	u := newUser(t)
	u.web.HandleFunc("/duck", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) })
	const hit = `[{"title":"Found","url":"https://a.example/"}]`
	replies := map[string]string{"exa": `{"results":` + hit + `}`, "tavily": `{"results":` + hit + `}`, "kagi": `{"data":{"search":` + hit + `}}`}
	for id, body := range replies {
		t.Setenv(strings.ToUpper(id)+"_API_KEY", "plain-words-of-"+id)
		t.Setenv("PAIRHELM_"+strings.ToUpper(id)+"_URL", u.serves("/"+id, "application/json", body))
	}
	u.calls("web_search", args{"query": "q"}).fails("EXA_API_KEY", "searchProvider kagi").has("backend", "duckduckgo-html", "errorKind", "challenge")
	for id := range replies {
		t.Setenv("PAIRHELM_SEARCH_PROVIDER", id)
		u.codex.Will("env > '"+u.project.Path("env")+"'", ct.Answers("Fine."))
		u.calls("web_search_codex", args{"query": "q"}).works("Found", "Fine.").has("provider", id)
		contains(t, u.project.Read("env"), "PAIRHELM_EXA_URL=")
		if strings.Contains(u.project.Read("env"), "plain-words-of-") {
			t.Error("a search key is in Codex's environment")
		}
	}
}
