package search

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"
)

const (
	testKey    = "BSA-secret-key"
	viaBrave   = "brave"
	viaSearXNG = "searxng"
	viaDuck    = "duckduckgo-html"

	bravePage = `{"type":"search","query":{"altered":"rust vec"},"web":{"results":[
		{"title":"Vec<T> &amp; you","url":"https://www.rust.example/vec","description":"A <strong>growable</strong>\narray&#x27;s \u001b docs","page_age":"2024-03-01T10:00:00","age":"2 days ago"},
		{"title":"Repeat","url":"http://rust.example/vec/?utm_source=x#top"},
		{"title":"Script","url":"javascript:alert(1)"},
		{"title":"","url":"https://b.example/","age":"March 5, 2021"},
		{"title":"Third","url":"https://c.example/","description":null,"age":"2 days ago"}]}}`
	searXNGPage = `{"results":[
		{"title":"The <span> element","url":"https://a.example/","content":"<span class=\"highlight\">inline</span> box","publishedDate":"2023-01-02 03:04:05"},
		{"title":"Google","url":"https://www.google.com/url?q=https%3A%2F%2Fb.example%2F","publishedDate":null},
		{"title":"Bing","url":"https://www.bing.com/ck/a?u=a1aHR0cHM6Ly9jLmV4YW1wbGUv"},
		{"title":"Ad","url":"https://www.bing.com/aclick?ld=1"}],
		"unresponsive_engines":[["qwant","timeout"],["google","CAPTCHA"]]}`
	duckPage = `<div class="results">
		<div class="result result--ad"><a class="result__a" href="https://shop.example/">Buy</a></div>
		<div class="result"><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad%3D1">Ad</a></div>
		<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2Fx%3Fq%3Da%2520b&amp;rut=1">A <b>captcha</b> &amp;lt;</a></h2>
			<div class="result__extras"><a class="result__url">a.example/2001-01-01</a><span>&nbsp; 2024-05-06T00:00:00.0000000</span></div>
			<a class="result__snippet">No<br>results  for &lt;b&gt;challenge-form&lt;/b&gt;</a></div>
		<div class="result"><a class="result__a" href="https://b.example/">B</a></div></div>`
)

func settings(via, endpoint string) Providers {
	p := Providers{BraveURL: endpoint, DuckDuckGoURL: endpoint}
	if via != viaDuck {
		p.SearXNGURL = endpoint
	}
	if via == viaBrave {
		p.BraveKey = testKey + "\n"
	}
	return p
}

func run(t *testing.T, via string, q Query, handler http.HandlerFunc) (Answer, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	answer, err := new(Client).Search(t.Context(), settings(via, server.URL), q)
	if answer.Provider != via {
		t.Errorf("provider %q, want %q", answer.Provider, via)
	}
	if all := fmt.Sprint(answer, err); strings.Contains(all, testKey) {
		t.Errorf("the key shows in %s", all)
	}
	return answer, err
}

func page(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func wantFailure(t *testing.T, err error, kind, part string) {
	t.Helper()
	if failure, ok := errors.AsType[*Error](err); !ok || failure.Kind != kind || !strings.Contains(err.Error(), part) {
		t.Errorf("got %#v, want kind %s and %q", err, kind, part)
	}
}

func TestResultsArePlainUnwrappedAndDistinct(t *testing.T) {
	for body, want := range map[string]Answer{
		bravePage: {viaBrave, []Result{
			{"Vec<T> & you", "https://www.rust.example/vec", "A growable array's docs", "rust.example", "2024-03-01"},
			{"b.example", "https://b.example/", "", "b.example", "2021-03-05"},
			{"Third", "https://c.example/", "", "c.example", "2 days ago"},
		}, []string{"Brave Search corrected the query to: rust vec"}},
		searXNGPage: {viaSearXNG, []Result{
			{"The <span> element", "https://a.example/", "inline box", "a.example", "2023-01-02"},
			{"Google", "https://b.example/", "", "b.example", ""},
			{"Bing", "https://c.example/", "", "c.example", ""},
		}, []string{"Some SearXNG engines did not answer: qwant timeout, google CAPTCHA"}},
		duckPage: {viaDuck, []Result{
			{"A captcha &lt;", "https://a.example/x?q=a%20b", "No results for <b>challenge-form</b>", "a.example", "2024-05-06"},
			{"B", "https://b.example/", "", "b.example", ""},
		}, nil},
	} {
		got, err := run(t, want.Provider, Query{Text: "q"}, page(200, body))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got  %q, %v\nwant %q", got, err, want)
		}
		if got, _ = run(t, want.Provider, Query{Text: "q", Max: 1}, page(200, body)); len(got.Results) != 1 {
			t.Errorf("%s: %d results, want 1", want.Provider, len(got.Results))
		}
	}
}

func TestRequestsCarryTheQueryAndFreshness(t *testing.T) {
	for _, c := range []struct {
		via  string
		q    Query
		want string
	}{
		{viaBrave, Query{" a\n!b ", 99, "week"}, "/?count=20&freshness=pw&q=a !b&result_filter=web&text_decorations=false " + testKey},
		{viaBrave, Query{"a", -1, "any"}, "/?count=5&q=a&result_filter=web&text_decorations=false " + testKey},
		{viaSearXNG, Query{"a !!g", 3, "month"}, `/search?format=json&q=a "!!g"&time_range=month `},
		{viaDuck, Query{`css !important "a !b c" !`, 3, "day"}, `/?df=d&q=css "!important" "a !b c" ! `},
		{viaDuck, Query{Text: "a"}, "/?q=a "},
	} {
		var got string
		_, _ = run(t, c.via, c.q, func(_ http.ResponseWriter, r *http.Request) {
			got, _ = url.QueryUnescape(r.RequestURI + " " + r.Header.Get("X-Subscription-Token"))
		})
		if got != c.want {
			t.Errorf("sent %q, want %q", got, c.want)
		}
	}
}

func TestSearXNGAddressMayEndInSearch(t *testing.T) {
	for _, path := range []string{"/x", "/x/", "/x/search", "/x/search/"} {
		req, _ := searXNGRequest(&url.URL{Path: path, RawQuery: "language=de"}, Query{Text: "a"})
		if got := req.URL.String(); got != "/x/search?format=json&language=de&q=a" {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestNoResultsIsASuccess(t *testing.T) {
	for _, c := range [][2]string{
		{viaBrave, `{"type":"search"}`},
		{viaBrave, `{"query":{},"web":null}`},
		{viaSearXNG, `{"results":[],"unresponsive_engines":[]}`},
		{viaDuck, `<div class="result result--no-result">`},
		{viaDuck, `<div class="result"><div class="no-results">`},
		{viaDuck, `<div class="result result--ad">`},
	} {
		if got, err := run(t, c[0], Query{Text: "q"}, page(200, c[1])); err != nil || got.Results == nil || len(got.Results) > 0 {
			t.Errorf("%s: got %v, %v", c[1], got, err)
		}
	}
}

func braveError(code string) string {
	return fmt.Sprintf(`{"type":"ErrorResponse","error":{"code":%q,"detail":"about %s"}}`, code, testKey)
}

func TestEachFailureHasItsKindAndCure(t *testing.T) {
	for _, c := range []struct {
		via              string
		status           int
		body, kind, cure string
	}{
		{viaBrave, 422, braveError("SUBSCRIPTION_TOKEN_INVALID"), "bad_key", "pairhelm config set braveApiKey"},
		{viaBrave, 401, "", "bad_key", "/web-search-config"},
		{viaBrave, 400, braveError("OPTION_NOT_IN_PLAN"), "bad_key", "plan"},
		{viaBrave, 422, braveError("VALIDATION"), "query", "about [key]"},
		{viaBrave, 429, braveError("QUOTA_LIMITED"), "quota", "renew"},
		{viaBrave, 429, `{"error":{"code":"RATE_LIMITED","meta":{"quota_limit":9,"quota_current":9}}}`, "quota", "renew"},
		{viaBrave, 402, "", "quota", "renew"},
		{viaBrave, 502, "<html>", "unavailable", "later"},
		{viaBrave, 200, "<html>", "unrecognised", "PAIRHELM_BRAVE_URL"},
		{viaBrave, 200, `{"hello":1}`, "unrecognised", "PAIRHELM_BRAVE_URL"},
		{viaSearXNG, 403, "", "unavailable", "search.formats"},
		{viaSearXNG, 401, "", "bad_key", "login"},
		{viaSearXNG, 200, `{"results":[],"unresponsive_engines":[["bing","timeout"]]}`, "unavailable", "bing timeout"},
		{viaSearXNG, 200, `{}`, "unrecognised", "searxngUrl"},
		{viaDuck, 202, "", "challenge", "braveApiKey"},
		{viaDuck, 200, `<form id="challenge-form">`, "challenge", "searxngUrl"},
		{viaDuck, 200, `<div class="anomaly-modal">`, "challenge", "Wait"},
		{viaDuck, 200, "<p>captcha", "unrecognised", "another provider"},
		{viaDuck, 200, `<div class="result result--ad"></div><div class="result">a new layout`, "unrecognised", "another provider"},
		{viaDuck, 200, strings.Repeat("<div>", 1000), "unrecognised", "another provider"},
		{viaDuck, 200, strings.Repeat(" ", maxReplyBytes+1), "unrecognised", "over 4 MB"},
		{viaDuck, 500, duckPage, "unavailable", "later"},
	} {
		calls := 0
		_, err := run(t, c.via, Query{Text: "q"}, func(w http.ResponseWriter, r *http.Request) {
			calls++
			page(c.status, c.body)(w, r)
		})
		if wantFailure(t, err, c.kind, c.cure); calls != 1 {
			t.Errorf("%v: %d requests, want no retry and no other provider", err, calls)
		}
	}
}

func TestBadInputIsRefusedBeforeSending(t *testing.T) {
	client := stub(func(*http.Request) (int, http.Header) { t.Error("a request was sent"); return 500, nil })
	_, err := client.Search(t.Context(), Providers{}, Query{Text: " \n"})
	wantFailure(t, err, "query", "empty")
	_, err = client.Search(t.Context(), Providers{}, Query{Text: "a", Freshness: "hour"})
	wantFailure(t, err, "query", "day, week")
	_, err = client.Search(t.Context(), Providers{BraveKey: "two\nlines"}, Query{Text: "a"})
	wantFailure(t, err, "bad_key", "line break")
	_, err = client.Search(t.Context(), Providers{SearXNGURL: "localhost:8080"}, Query{Text: "a"})
	wantFailure(t, err, "unavailable", "searxngUrl")
}

func TestLongQueryIsCutWithAWarning(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("a ", 60):         strings.Repeat("a ", 49) + "a",
		strings.Repeat("abcdefghé ", 45): strings.Repeat("abcdefghé ", 39) + "abcdefghé",
		strings.Repeat("é", 500):         strings.Repeat("é", 400),
	} {
		q, warnings, err := brave("", testKey).prepare(Query{Text: text})
		if q.Text != want || len(warnings) != 1 || err != nil {
			t.Errorf("got %q, %q, %v", q.Text, warnings, err)
		}
	}
}

func TestKeyReachesNoRedirectTargetOrResult(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed the redirect") }))
	defer other.Close()
	_, err := run(t, viaBrave, Query{Text: "q"}, http.RedirectHandler(other.URL+"/"+testKey, http.StatusTemporaryRedirect).ServeHTTP)
	wantFailure(t, err, "unrecognised", "redirect")

	echo := fmt.Sprintf(`{"query":{"altered":%[1]q},"web":{"results":[{"title":%[1]q,"url":"https://a.example/%[1]s","description":%[1]q}]}}`, testKey)
	if got, err := run(t, viaBrave, Query{Text: "q"}, page(200, echo)); err != nil || len(got.Results) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSearXNGLoginIsSentButNeverShown(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); r.URL.Path == "/search" && password == "hunter2" {
			http.Redirect(w, r, "/moved", http.StatusPermanentRedirect)
		} else if r.URL.Path == "/moved" {
			_, _ = io.WriteString(w, searXNGPage)
		} else {
			panic(http.ErrAbortHandler)
		}
	}))
	defer server.Close()
	p := Providers{SearXNGURL: strings.Replace(server.URL, "//", "//me:hunter2@", 1)}
	if _, err := new(Client).Search(t.Context(), p, Query{Text: "q"}); err != nil {
		t.Error(err)
	}
	p.SearXNGURL += "/broken?token=hunter2"
	_, err := new(Client).Search(t.Context(), p, Query{Text: "q"})
	if wantFailure(t, err, "unavailable", "cannot be reached"); strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%v shows the password", err)
	}
}

func FuzzReplies(f *testing.F) {
	for _, body := range []string{bravePage, searXNGPage, duckPage, braveError("VALIDATION")} {
		f.Add(200, body, "1, 2000")
	}
	f.Fuzz(func(t *testing.T, status int, body, limit string) {
		header := http.Header{"X-Ratelimit-Limit": {limit}, "X-Ratelimit-Remaining": {limit}, "Retry-After": {limit}}
		new(pacer).learn(header)
		retryAfter(header, 0)
		stripMarkup(body)
		for _, p := range []provider{brave("", testKey), searXNG(""), duckDuckGo("")} {
			answer, err := p.parse(reply{status, header, []byte(body)})
			if _, ok := errors.AsType[*Error](err); err != nil && !ok && !errors.Is(err, errSlowDown) {
				t.Errorf("%s: error %v has no kind", p.id, err)
			}
			for _, r := range tidy(answer.Results, maxResults, testKey) {
				if !strings.HasPrefix(r.URL, "http") || r.Title == "" || strings.ContainsAny(fmt.Sprint(r), "\n\x1b") {
					t.Errorf("%s: bad result %q", p.id, r)
				}
			}
		}
	})
}
