package search

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// withEveryKey sets all providers up, so that only the choice tells them apart.
func withEveryKey(choice, endpoint string) Providers {
	return Providers{
		Choice: choice, SearXNGURL: endpoint, DuckDuckGoURL: endpoint, BraveKey: "brave-key", BraveURL: endpoint,
		ExaKey: "exa-key", ExaURL: endpoint, TavilyKey: "tavily-key", TavilyURL: endpoint, KagiKey: "kagi-key", KagiURL: endpoint,
	}
}

func runChosen(t *testing.T, choice string, q Query, handler http.HandlerFunc) (Answer, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	answer, err := new(Client).Search(t.Context(), withEveryKey(choice, server.URL), q)
	if all := fmt.Sprint(answer, err); answer.Provider != choice || strings.Contains(all, choice+"-key") {
		t.Errorf("%s: the wrong provider, or the key, shows in %s", choice, all)
	}
	return answer, err
}

func TestKeyedProvidersSendWhatTheirAPIsTake(t *testing.T) {
	for choice, want := range map[string]struct{ header, key, body string }{
		"exa": {"x-api-key", "exa-key",
			`{"contents":{"highlights":{"maxCharacters":500}},"excludeDomains":["b.example"],"includeDomains":["a.example"],"numResults":3,"query":"go maps","startPublishedDate":"DAY`},
		"tavily": {"Authorization", "Bearer tavily-key",
			`{"exclude_domains":["b.example"],"include_domains":["a.example"],"include_published_date":true,"max_results":3,"query":"go maps","time_range":"week"}`},
		"kagi": {"Authorization", "Bearer kagi-key", `{"filters":{"after":"DAY"},"limit":3,"query":"go site:a.example maps -site:b.example"}`},
	} {
		weekAgo := func() string { return time.Now().UTC().AddDate(0, 0, -7).Format(time.DateOnly) }
		before := weekAgo()
		_, err := runChosen(t, choice, Query{Text: "go site:a.example maps -site:b.example", Max: 3, Freshness: "week"}, func(w http.ResponseWriter, r *http.Request) {
			var raw json.RawMessage
			_ = json.NewDecoder(r.Body).Decode(&raw)
			body := strings.NewReplacer(before, "DAY", weekAgo(), "DAY").Replace(string(raw))
			if r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" || r.Header.Get(want.header) != want.key || !strings.HasPrefix(body, want.body) {
				t.Errorf("%s got %s %v %s", choice, r.Method, r.Header, body)
			}
			fmt.Fprint(w, "{}")
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestKeyedProvidersGiveResultsInOneShape(t *testing.T) {
	want := []Result{
		{Title: "Go's Vec<T>", URL: "https://a.example/", Snippet: "One … [key]", Source: "a.example", Date: "2026-09-01"},
		{Title: "b.example", URL: "https://b.example/", Source: "b.example"},
	}
	for choice, body := range map[string]string{
		"exa": `{"requestId":"r","results":[{"title":"Go's Vec<T>","url":"https://a.example/","highlights":["One","exa-key"],"publishedDate":"2026-09-01T10:00:00.000Z"},
			{"title":null,"url":"https://b.example/"}]}`,
		"tavily": `{"results":[{"title":"Go's Vec<T>","url":"https://a.example/","content":"One …\ntavily-key","published_date":"Tue, 01 Sep 2026 10:00:00 GMT"},
			{"title":"","url":"https://b.example/","published_date":null}]}`,
		"kagi": `{"meta":{},"data":{"news":[{"url":"https://news.example/"}],"search":[
			{"title":"Go&#39;s Vec&lt;T&gt;","url":"https://a.example/","snippet":"<b>One</b> … kagi-key","time":"2026-09-01T10:00:00Z"},{"url":"https://b.example/"}]}}`,
	} {
		if got, err := runChosen(t, choice, Query{Text: "q"}, page(200, body)); err != nil || !reflect.DeepEqual(got.Results, want) {
			t.Errorf("%s: got %q, %v", choice, got.Results, err)
		}
	}
}

func TestKeyedProvidersMayLeaveOutAnEmptyList(t *testing.T) {
	for choice, bodies := range map[string][]string{
		"exa":    {`{"results":[]}`, `{"results":null}`, `{"requestId":"r"}`},
		"tavily": {`{"results":[]}`, `{"results":null}`, `{"query":"q"}`},
		"kagi":   {`{"data":{"search":[]}}`, `{"data":null}`, `{"meta":{},"data":{"news":[]}}`},
	} {
		for _, body := range bodies {
			if got, err := runChosen(t, choice, Query{Text: "q"}, page(200, body)); err != nil || len(got.Results) != 0 {
				t.Errorf("%s, %s: got %v, %v", choice, body, got, err)
			}
		}
		for _, body := range []string{"<html>Sign in</html>", `{"message":"Welcome"}`, "null", "[]", ""} {
			_, err := runChosen(t, choice, Query{Text: "q"}, page(200, body))
			wantFailure(t, err, kindUnrecognised, "PAIRHELM_"+strings.ToUpper(choice)+"_URL")
		}
	}
}

func TestKeyedProvidersFailWithTheSameKindsAsBrave(t *testing.T) {
	for _, c := range []struct {
		choice           string
		status           int
		body, kind, part string
		requests         int32
	}{
		{"exa", 401, `{"error":"Invalid exa-key","tag":"INVALID_API_KEY"}`, kindBadKey, "EXA_API_KEY", 1},
		{"exa", 402, `{"error":"Spent","tag":"NO_MORE_CREDITS"}`, kindQuota, "NO_MORE_CREDITS", 1},
		{"exa", 400, `{"error":"Bad body"}`, kindQuery, "Bad body", 1},
		{"exa", 403, `{"error":"Not in plan"}`, kindBadKey, "Not in plan", 1},
		{"exa", 429, `{"error":"Slow down"}`, kindRateLimit, "Exa", 4},
		{"exa", 502, `<html>Bad gateway</html>`, kindUnavailable, "502", 1},
		{"exa", 307, ``, kindUnrecognised, "not followed", 1},
		{"tavily", 401, `{"detail":{"error":"Unauthorized"}}`, kindBadKey, "tavilyApiKey", 1},
		{"tavily", 432, `{"detail":{"error":"Plan limit"}}`, kindQuota, "Plan limit", 1},
		{"tavily", 433, `{"detail":"Budget"}`, kindQuota, "Budget", 1},
		{"tavily", 422, `{"detail":[{"msg":"Too long"}]}`, kindQuery, "Too long", 1},
		{"kagi", 401, `{"data":null,"error":[{"code":"2","message":"Unauthorized"}]}`, kindBadKey, "KAGI_API_KEY", 1},
		{"kagi", 400, `{"errors":[{"code":"general.invalid_token","message":null}]}`, kindBadKey, "rejected the API key", 1},
		{"kagi", 400, `{"error":[{"code":101,"message":"Insufficient credit"}]}`, kindQuota, "Insufficient credit", 1},
		{"kagi", 400, `{"errors":[{"code":"search.bad_query"}]}`, kindQuery, "search.bad_query", 1},
		{"kagi", 429, `{"errors":[{"message":"Usage limit exhausted"}]}`, kindQuota, "quota is spent", 1},
		{"kagi", 429, `{"error":[{"message":"Rate limited or usage limit exhausted"}]}`, kindRateLimit, "usage limit", 2},
	} {
		t.Run(fmt.Sprint(c.choice, c.status), func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			_, err := runChosen(t, c.choice, Query{Text: "q"}, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				w.Header().Set("Retry-After", "0")
				w.Header().Set("Location", "/elsewhere")
				page(c.status, c.body)(w, r)
			})
			wantFailure(t, err, c.kind, c.part)
			if requests.Load() != c.requests {
				t.Errorf("%d requests, want %d", requests.Load(), c.requests)
			}
		})
	}
}

func TestOnlyTheChoiceSwitchesToANewProvider(t *testing.T) {
	server := httptest.NewServer(page(http.StatusAccepted, ""))
	defer server.Close()
	p := withEveryKey("", server.URL)
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "brave"},
		{func() { p.Choice = "duckduckgo" }, "duckduckgo"},
		{func() { p.Choice, p.BraveKey = "auto", "" }, "searxng"},
		{func() { p.SearXNGURL = "" }, "duckduckgo"},
	} {
		step.change()
		if got := p.InUse().ID; got != step.want {
			t.Errorf("%s is in use, want %s", got, step.want)
		}
	}
	_, err := new(Client).Search(t.Context(), p, Query{Text: "q"})
	for _, part := range []string{"EXA_API_KEY", "searchProvider tavily", "searchProvider kagi"} {
		wantFailure(t, err, kindChallenge, part)
	}
}

func TestAChosenProviderThatIsNotSetUpIsNotAsked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }))
	defer server.Close()
	for _, c := range []struct{ choice, kind, part string }{
		{"exa", kindBadKey, "pairhelm config set exaApiKey"},
		{"brave", kindBadKey, "BRAVE_SEARCH_API_KEY"},
		{"kagi", kindBadKey, "line break"},
		{"searxng", kindUnavailable, "SEARXNG_URL"},
		{"bing", kindUnavailable, "searchProvider"},
	} {
		p := Providers{Choice: c.choice, ExaURL: server.URL, BraveURL: server.URL, KagiURL: server.URL, KagiKey: "two\nlines", DuckDuckGoURL: server.URL}
		_, err := new(Client).Search(t.Context(), p, Query{Text: "q"})
		wantFailure(t, err, c.kind, c.part)
	}
}
