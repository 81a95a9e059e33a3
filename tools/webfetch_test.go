package tools

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const guide = `<title>The guide</title><nav><a href="/">Home page</a></nav>
<main><h1>Widgets</h1><p>They weigh <b>3 kg</b>. See <a href="../api">the API</a>.</p><pre class="language-go">w :=  New()</pre></main>`

// manual has sections of 23 lines of Markdown each.
func manual(sections int) string {
	var b strings.Builder
	for i := range sections {
		fmt.Fprintf(&b, "<h2 id=s%d>Section %[1]d</h2><pre># a comment\n%s</pre>", i, strings.Repeat("a line of code\n", 17))
	}
	return "<main>" + b.String()
}

func TestPageBecomesMarkdownUnlessRaw(t *testing.T) {
	u := newUser(t)
	page := u.serves("/docs/v1/guide", "text/html; charset=utf-8", guide)
	u.web.Handle("/old", http.RedirectHandler(page, http.StatusFound))
	r := u.calls("web_fetch", args{"url": u.site + "/old"}).
		works("URL: "+page+"\nTitle: The guide\nContent-Type: text/html (read as utf-8)", "[the API]("+u.site+"/docs/api)", "```go\nw :=  New()\n```").
		has("url", u.site+"/old", "finalUrl", page, "title", "The guide", "contentType", "text/html; charset=utf-8", "contentLength", fmt.Sprint(len(guide)),
			"truncation", "(absent)", "fullOutputPath", "(absent)")
	lacks(t, r.Text, "Home page")
	u.calls("web_fetch", args{"url": page, "raw": true}).works(guide).has("title", "(absent)")
}

func TestTextPassesThroughInItsCharset(t *testing.T) {
	u := newUser(t)
	late := strings.Repeat(" ", 2000) + "<b>é</b>\r\n\tx"
	for i, c := range []struct{ contentType, body, want, charset string }{
		{"application/xml", late, late, "utf-8"},
		{"text/markdown", late, late, "utf-8"},
		{"text/x-go", late, late, "utf-8"},
		{"text/plain; charset=koi8-r", "\xc4\xc1", "да", "koi8-r"},
		{"text/html", "<meta charset=shift_jis><p>\x82\xa0", "あ\n", "shift_jis"},
		{"text/plain", "", "(absent)", "utf-8"},
	} {
		u.calls("web_fetch", args{"url": u.serves(fmt.Sprint("/", i), c.contentType, c.body)}).works("(read as "+c.charset).has("content", c.want, "charset", c.charset)
	}
}

func TestFetchRefusesByName(t *testing.T) {
	u := newUser(t)
	u.web.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	for url, says := range map[string]string{
		u.serves("/logo", "image/png", "\x89PNG"): "its bytes are no PNG",
		u.site + "/gone":           "HTTP 404",
		u.site + "/loop":           "redirect loop",
		"file://" + u.project.Root: "http:// or https://",
		"no scheme":                "no scheme",
	} {
		u.calls("web_fetch", args{"url": url}).fails(says).has("url", url)
		r := u.calls("web_fetch_codex", args{"url": url}).fails().has("ok", "false", "summary", "null", "text", "")
		contains(t, r.field("error"), says)
	}
	u.calls("web_fetch_codex", args{"url": u.site + "/gone"}).has("status", "404")
	t.Setenv("PAIRHELM_ALLOW_HOSTS", "")
	u.calls("web_fetch", args{"url": u.site}).fails("loopback", "PAIRHELM_ALLOW_HOSTS")
}

func TestAppShellSaysThatItNeedsJavaScript(t *testing.T) {
	u := newUser(t)
	page := u.serves("/", "text/html", `<div id="root"></div><script src="app.js"></script>`)
	u.calls("web_fetch", args{"url": page}).works("needs JavaScript")
	contains(t, u.calls("web_fetch", args{"url": page}).Headline, "0 bytes · This page needs JavaScript")
	u.calls("web_fetch_codex", args{"url": page}).fails("has no text", "needs JavaScript").has("ok", "false")
}

func TestLongPageIsCutSpilledAndOutlined(t *testing.T) {
	u := newUser(t)
	page := u.serves("/manual", "text/html", manual(1000))
	r := u.calls("web_fetch", args{"url": page}).works("## Section 0\n", "[Lines 1-", "The whole text (22999 lines").fitsInline().
		has("truncation.truncated", "true", "truncation.truncatedBy", "lines", "truncation.totalLines", "22999", "truncation.maxLines", "2000")
	whole := r.file("fullOutputPath")
	if info, _ := os.Stat(r.field("fullOutputPath")); info.Mode().Perm() != 0o600 || !strings.HasPrefix(whole, r.field("content")) {
		t.Errorf("the spill has the mode %v, or is another text", info.Mode())
	}
	contains(t, r.Text, r.field("fullOutputPath"))
	lines, outlined := strings.Split(whole, "\n"), regexp.MustCompile(`(?m)^(\d+): (#.*)$`).FindAllStringSubmatch(r.Text, -1)
	for _, entry := range outlined {
		if n, _ := strconv.Atoi(entry[1]); lines[n-1] != entry[2] || entry[2] == "# a comment" {
			t.Errorf("%q points to %q", entry[0], lines[n-1])
		}
	}
	if len(outlined) < 50 {
		t.Errorf("the outline has %d headings", len(outlined))
	}
	u.callsWith(t.Context(), Call{Name: "web_fetch", Uncut: true}, args{"url": page}).has("content", whole, "fullOutputPath", "(absent)")
}

func TestFragmentStartsALongPageAtItsSection(t *testing.T) {
	u := newUser(t)
	page := u.serves("/manual", "text/html", manual(300))
	markdown := u.serves("/README.md", "text/plain", strings.Repeat("text\n", 3000)+"## What's new?\nMuch.\n")
	source := u.serves("/a.py", "text/plain", strings.Repeat("# comment\n", 3000)+"here\n")
	u.calls("web_fetch", args{"url": page + "#s200"}).works(")\n\n## Section 200\n", "[Lines 4601-", "1: ## Section 0").fitsInline()
	u.calls("web_fetch", args{"url": markdown + "#whats-new"}).works(")\n\n## What's new?\nMuch.\n\n[Lines 3001-3002")
	lacks(t, u.calls("web_fetch", args{"url": source + "#L3001-L3002"}).works(")\n\nhere\n").Text, "headings")
	u.calls("web_fetch", args{"url": source + "#L9999"}).works("[Lines 1-", "no section #L9999")
	u.calls("web_fetch", args{"url": page + "#nowhere"}).works("[Lines 1-", "no section #nowhere")
	short := u.serves("/short", "text/html", manual(3))
	u.calls("web_fetch", args{"url": short + "#s2"}).works(")\n\n## Section 2\n", "1: ## Section 0", `{"url":"`+short+`","offset":1}`).has("truncation", "(absent)")
	u.calls("web_fetch", args{"url": short + "#s2", "offset": 1}).works(")\n\n## Section 0\n", "## Section 2\n").has("notes", "(absent)")
	u.calls("web_fetch", args{"url": short + "#s0:~:text=code"}).has("notes", "(absent)", "warnings", "(absent)")
	u.calls("web_fetch_codex", args{"url": page + "#s200", "extract": "markdown"}).works(")\n\n## Section 200\n", "from line 4601", "To go on: web_fetch")
}

func TestSpillThatFailsIsSaid(t *testing.T) {
	u := newUser(t)
	t.Setenv("TMPDIR", u.project.Path("no/such/folder"))
	u.calls("web_fetch", args{"url": u.serves("/", "text/html", manual(300))}).works("## Section 0", "could not be saved", "TMPDIR").has("fullOutputPath", "(absent)")
}

func TestSpecificationOf15MBIsReadToItsEnd(t *testing.T) {
	u := newUser(t)
	page := u.serves("/", "text/html", manual(50_000))
	u.calls("web_fetch", args{"url": page + "#s49999"}).works(")\n\n## Section 49999\n").fitsInline().has("warnings", "(absent)")
}

func TestPDFIsReadOrSaved(t *testing.T) {
	u := newUser(t)
	paper := u.serves("/paper", "application/pdf", "%PDF-1.4 the paper")
	t.Setenv("PATH", u.project.Root)
	_, saved, _ := strings.Cut(u.calls("web_fetch", args{"url": paper}).fails("pdftotext is not installed").Text, "saved as ")
	if data, err := os.ReadFile(saved); string(data) != "%PDF-1.4 the paper" {
		t.Errorf("saved %q, %v", data, err)
	}
	_ = os.WriteFile(u.project.Path("pdftotext"), []byte("#!/bin/sh\necho Its words."), 0o700)
	u.calls("web_fetch", args{"url": paper}).works("application/pdf", "Its words.")
}

func FuzzCut(f *testing.F) {
	f.Add("ab\néé\n\nlast", uint8(6), uint8(3))
	f.Fuzz(func(t *testing.T, text string, maxBytes, maxLines uint8) {
		text = strings.ToValidUTF8(text, "?")
		got := cut(text, int(maxBytes)+1, int(maxLines)+1)
		if !strings.HasPrefix(text, got.Content) || got.Truncated == (got.Content == text) || len(got.Content) > got.MaxBytes || got.OutputLines > got.MaxLines ||
			got.Truncated && !got.LastLinePartial && !strings.HasSuffix(got.Content, "\n") {
			t.Errorf("got %+v", got)
		}
	})
}
