package extract

import (
	"slices"
	"strings"
	"testing"
)

const (
	social   = `<meta property="og:type" content="article">`
	menu     = `<ul><li><a href=/>Home page</a><li><a href=/about>About us</a></ul>`
	sentence = "The council met on Tuesday, and after a long debate, it voted to repair the old bridge. "
)

func story() string { return strings.Repeat("<p>"+strings.Repeat(sentence, 3)+"</p>", 5) }

func TestMainContent(t *testing.T) {
	for _, c := range []struct {
		name, html string
		keep, drop []string
		warning    string
	}{
		{
			name: "article",
			html: social + `<title>Bridge to be repaired at last | News</title><div>` + menu + `</div><div><h1>Bridge to be repaired at last</h1>` +
				story() + `<div class=share>Share this</div><p>Advertisement<h2>Costs</h2><table><tr><td>Steel<td>40</table>` + story() +
				`</div><div id=comments>` + strings.Repeat("<p>I disagree, strongly, with all of it.", 90) + `</div><footer>Imprint</footer>`,
			keep:    []string{"The council", "## Costs", "| Steel | 40 |"},
			drop:    []string{"Home page", "Share this", "Advertisement", "disagree", "Imprint", "at last"},
			warning: warnComments,
		},
		{
			name: "reference page",
			html: `<div class=navheader>` + menu + `</div><h1>tool</h1><div class=toc><a href=#o>Jump</a></div><pre>tool -a</pre>` + story() +
				`<h2>See also</h2><ul><li><a href=b>other tool</a></ul><div class=footer>Generated today</div>`,
			keep: []string{"# tool", "tool -a", "other tool"},
			drop: []string{"Home page", "Jump", "Generated"},
		},
		{
			name: "sections named like furniture",
			html: social + `<main><pre>x</pre>` + story() + `<section id=comments><h2>Comments</h2><p>Start with a hash.</section>` +
				`<section id=method.next><h3><a href=n>fn next</a></h3></section><div id=navigation><h2>Navigation</h2><a href=k>Key bindings</a></div>` +
				`<aside>Take care.</aside></main>`,
			keep: []string{"Start with a hash.", "fn next", "Key bindings", "Take care."},
		},
		{
			name: "unnamed menu",
			html: `<div>` + menu + `</div><div><h1>API</h1><pre>x</pre>` + story() + `</div>`,
			keep: []string{"# API"},
			drop: []string{"Home page"},
		},
		{
			name: "index of links",
			html: social + `<nav>` + menu + `</nav><main><h1>Guides</h1><ul>` + strings.Repeat(`<li><a href=g>A guide to something</a>`, 30) + `</ul></main>`,
			keep: []string{"# Guides", "A guide"},
			drop: []string{"Home page"},
		},
		{
			name: "index after a short introduction",
			html: `<div><h1>Index</h1><p>` + sentence + `</div><div><ul>` + strings.Repeat(`<li><a href=g>An entry</a>`, 30) + `</ul></div>`,
			keep: []string{"# Index", "An entry"},
		},
		{
			name: "hidden text",
			html: story() + `<p hidden>secret<p style="display: none">secret<p><span class=sr-only>secret</span><template>secret</template><script>secret</script>`,
			keep: []string{"The council"},
			drop: []string{"secret"},
		},
		{
			name:    "streamed into a hidden element",
			html:    `<main>Loading…</main><div hidden id="S:0"><h1>Guide</h1>` + story() + `</div><script>swap()</script>`,
			keep:    []string{"# Guide", "The council"},
			warning: warnHidden,
		},
		{name: "nothing but navigation", html: `<nav>` + menu + `</nav>`, keep: []string{"Home page"}, warning: warnWholeBody},
		{name: "app shell", html: `<noscript>Enable JavaScript.</noscript><div id=root></div><script src=a.js></script>`, warning: warnJavaScript},
		{name: "app shell with a menu", html: menu + `<div id=app></div><script src=a.js></script>`, warning: warnJavaScript},
		{
			name:    "app shell with a description",
			html:    `<meta name=description content="The council…"><meta property=og:description content="` + sentence + `"><div class=splash></div>`,
			keep:    []string{"old bridge."},
			warning: warnDescription,
		},
		{name: "description beside a text", html: `<meta name=description content="EXTRA ` + sentence + `">` + story(), drop: []string{"EXTRA"}},
		{name: "short page with a script", html: `<p>It works.</p><script src=a.js></script>`, keep: []string{"It works."}},
		{name: "unclosed tags", html: strings.Repeat("<font>a ", 5000) + "<h2>End</h2><ul><li>b</ul>", keep: []string{"## End", "- b"}},
		{name: "deep", html: strings.Repeat("<div>", 100_000) + "<h2>End</h2><pre>a\n b</pre>", keep: []string{"## End", "a\n b"}, warning: "nested over"},
		{name: "spans", html: "<table><tr>" + strings.Repeat("<td rowspan=3000 colspan=100>a", 30) + strings.Repeat("<tr><td>b<td>c", 3000), keep: []string{"| b | c |"}, warning: "spans cover"},
	} {
		t.Run(c.name, func(t *testing.T) {
			page := HTML([]byte(c.html), nil)
			for _, text := range c.keep {
				if !strings.Contains(page.Markdown, text) {
					t.Errorf("lost %q from:\n%.2000s", text, page.Markdown)
				}
			}
			for _, text := range c.drop {
				if strings.Contains(page.Markdown+page.Text, text) {
					t.Errorf("kept %q", text)
				}
			}
			if got := strings.Join(page.Warnings, " "); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
				t.Errorf("warnings are %q, want %q", got, c.warning)
			}
		})
	}
}

func TestTooManyNodesCutsThePage(t *testing.T) {
	page := HTML([]byte("start"+strings.Repeat("<br>", maxNodes)+"end"), nil)
	if page.Text != "start\n" || !slices.ContainsFunc(page.Warnings, func(w string) bool { return strings.Contains(w, "cut") }) {
		t.Errorf("got %q with warnings %q", page.Text, page.Warnings)
	}
}

func TestTitle(t *testing.T) {
	if got := HTML([]byte("<svg><title>icon</title></svg><title> A &amp;\n B\x1b</title>"), nil).Title; got != "A & B" {
		t.Errorf("got %q", got)
	}
}

func TestAllTextKeepsNavigation(t *testing.T) {
	if got := AllText([]byte(`<nav>Home</nav><main>Text</main><style>a{}</style><p hidden>x`)); got != "Home\n\nText\n" {
		t.Errorf("got %q", got)
	}
}

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, body, contentType, want, charset string }{
		{"header", "\xe0", "text/plain; charset=windows-1251", "а", "windows-1251"},
		{"meta", "<meta charset=shift_jis>\x82\xa0", "text/html", "<meta charset=shift_jis>あ", "shift_jis"},
		{"undeclared HTML", "<p>caf\xe9 au lait", "text/html", "<p>café au lait", "windows-1252"},
		{"undeclared HTML in UTF-8", "<p>café au lait", "text/html", "<p>café au lait", "utf-8"},
		{"JSON", `{"a":1}`, "application/json", `{"a":1}`, "utf-8"},
		{"meta quoted in Markdown", "<meta charset=gbk> é", "text/markdown", "<meta charset=gbk> é", "utf-8"},
		{"UTF-16 mark", "\xff\xfea\x00", "text/html; charset=utf-8", "a", "utf-16le"},
		{"UTF-8 mark", "\ufeffa", "", "a", "utf-8"},
		{"invalid UTF-8", "a\xff", "text/plain", "a\ufffd", "utf-8"},
		{"empty", "", "text/plain", "", "utf-8"},
	} {
		got, charset, err := Decode([]byte(c.body), c.contentType)
		if string(got) != c.want || charset != c.charset || err != nil {
			t.Errorf("%s: got %.40q, %s, %v; want %.40q, %s", c.name, got, charset, err, c.want, c.charset)
		}
	}
}
