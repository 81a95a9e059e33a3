package tools

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	ct "pairhelm/codex/codextest"
	"pairhelm/tools/extract/pagetest"
)

// reference is a long manual, with one section far down that tells of retries.
func reference() string {
	filler := pagetest.Numbered("<h3>Option %[1]d</h3><p>"+strings.Repeat("It sets a widget of the client. ", 10)+"<pre>set(%[1]d)</pre>", 400)
	return "<title>Manual</title><main><h1>Manual</h1><h2>Client</h2>" + filler +
		"<h2>Network</h2><h3>Retries</h3><p>Set <code>max_backoff</code> to bound the wait.<pre># not a heading\nretry()</pre><p>It is 30 seconds by default." +
		"<h3>Proxies</h3><p>See <a href=/max_backoff>elsewhere</a>."
}

func TestFindGivesTheBestSectionsWhole(t *testing.T) {
	u := newUser(t)
	page := u.serves("/", "text/html", reference())
	r := u.calls("web_fetch", args{"url": page, "find": "MAX_BACKOFF"}).
		works("[Lines 3207-3217: Manual > Network > Retries]\n### Retries\n", "It is 30 seconds by default.\n\n[No more sections match.]").
		has("matches", `[{"endLine":3217,"startLine":3207,"trail":["Manual","Network","Retries"]}]`, "moreMatches", "(absent)")
	lacks(t, r.Text, "Proxies", "widget")
	u.calls("web_fetch", args{"url": page, "offset": 3207}).works(")\n\n### Retries\n")
	u.calls("web_fetch", args{"url": page, "find": "widget walrus"}).works("### Option 5\n", "395 more matching sections", "Not found: walrus").has("moreMatches", "395")
	u.calls("web_fetch", args{"url": page, "find": "widget", "offset": 3190}).works("Option 400").has("moreMatches", "(absent)")
	u.calls("web_fetch", args{"url": page, "find": "walrus"}).works(`No match for "walrus"`, "1: # Manual").has("content", "(absent)").fitsInline()
}

// readsOn follows the call that each result ends with, and gives all that they held.
func (u *user) readsOn(arguments args) (all string, calls int) {
	u.t.Helper()
	for {
		r := u.calls("web_fetch", arguments).works().fitsInline()
		if !utf8.ValidString(r.Text) {
			u.t.Error("a character was cut")
		}
		all += r.Details.(FetchDetails).Content
		calls++
		next := regexp.MustCompile(`\[To go on: web_fetch (.*)\]\z`).FindStringSubmatch(r.Text)
		if next == nil {
			return all, calls
		}
		arguments = args{}
		if err := json.Unmarshal([]byte(next[1]), &arguments); err != nil {
			u.t.Fatal(err)
		}
	}
}

func TestOffsetReachesEverything(t *testing.T) {
	u := newUser(t)
	for i, body := range []string{
		pagetest.Numbered("line %d\n", 5000),
		"start\n" + strings.Repeat("é", 100_000) + "\nend",
		strings.Repeat(strings.Repeat("x", 39_000)+"\n", 3),
		"[" + pagetest.Numbered(`{"id":%d},`, 20_000) + "0]",
	} {
		page := u.serves(fmt.Sprint("/", i), "application/json", body) + "?a=1&b=2"
		if all, calls := u.readsOn(args{"url": page, "raw": true}); all != body || calls < 3 {
			t.Errorf("body %d: %d calls gave %d bytes of %d", i, calls, len(all), len(body))
		}
	}
	r := u.calls("web_fetch", args{"url": u.site + "/1"}).works("is folded").has("truncation.truncatedBy", "bytes", "truncation.lastLinePartial", "true")
	contains(t, r.file("fullOutputPath"), strings.Repeat("é", 100_000))
	u.calls("web_fetch", args{"url": u.site + "/0", "offset": 5001}).fails("past the end", "5000 lines")
	u.calls("web_fetch", args{"url": u.site + "/0", "offset": "4999"}).works(")\n\nline 4999\nline 5000\n\n[Lines 4999-5000 of 5000")
	u.calls("web_fetch", args{"url": u.site + "/0", "offset": -3, "find": " "}).works(")\n\nline 1\n")
}

func TestOnlyAPartOfAPublicPageIsReused(t *testing.T) {
	u := newUser(t)
	requests := 0
	u.web.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		requests++
		fmt.Fprintf(w, "<html><p>Start<h2 id=a>Version</h2><p>It is number %d.", requests)
	})
	u.calls("web_fetch", args{"url": u.site}).works("number 1")
	u.calls("web_fetch", args{"url": u.site, "find": "number"}).works("number 2").has("cached", "(absent)")

	// Through a proxy, the test's server answers for an address that counts as public.
	t.Setenv("HTTP_PROXY", u.site)
	t.Setenv("NO_PROXY", "none.invalid")
	public := (&url.URL{Scheme: "http", Host: "93.184.216.34", Path: "/page"}).String()
	u.calls("web_fetch", args{"url": public}).works("number 3")
	for _, part := range []args{{"url": public, "find": "number"}, {"url": public, "offset": 2}, {"url": public + "#a"}} {
		u.calls("web_fetch", part).works("number 3", "Reused from the cache").has("cached", "true")
	}
	u.calls("web_fetch", args{"url": public, "find": "number", "raw": true}).works("number 4")
	u.calls("web_fetch", args{"url": public}).works("number 5").has("cached", "(absent)")
	u.calls("web_fetch", args{"url": public, "offset": 1}).works("number 5")
	t.Setenv("PAIRHELM_ALLOW_HOSTS", "93.184.216.0/24")
	u.calls("web_fetch", args{"url": public, "offset": 1}).works("number 6")
	u.calls("web_fetch", args{"url": public, "offset": 1}).works("number 7")
}

func TestAQuestionIsAnsweredFromTheWholePage(t *testing.T) {
	u := newUser(t)
	page := u.serves("/", "text/html", reference())
	const question = "How long does the client wait before it retries?"
	for i, extra := range []args{{}, {"max_chars": 500}, {"extract": "text"}} {
		extra["url"], extra["question"] = page, question
		u.codex.Will(ct.Answers("Half a minute."))
		u.calls("web_fetch_codex", extra).works("30 seconds by default", "matching sections").has("summary", "Half a minute.", "truncated", "true")
		contains(t, u.codex.Prompt(i+1), question, "30 seconds by default")
	}
	u.calls("web_fetch_codex", args{"url": page, "question": "Any walrus?", "summarize": false}).works("# Manual", "only the start of the page was read")
}

func TestDetailsOnceHoldOneCopyAndTheNotes(t *testing.T) {
	u := newUser(t)
	page := u.serves("/", "text/html", "<main><p>Only once.</p>"+manual(300)[len("<main>"):])
	for _, r := range []reply{
		u.calls("web_fetch", args{"url": page}),
		u.calls("web_fetch_codex", args{"url": page, "extract": "markdown"}),
		u.calls("web_fetch_codex", args{"url": page, "extract": "text"}),
	} {
		once := ct.JSON(r.DetailsOnce())
		if strings.Count(once, "Only once.") != 1 || strings.Count(ct.JSON(r.Details), "Only once.") < 2 {
			t.Errorf("got %.300s", once)
		}
		contains(t, once, "The whole text")
	}
}
