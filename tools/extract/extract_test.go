package extract_test

import (
	"slices"
	"strings"
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"
)

func TestMainContent(t *testing.T) {
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "article",
			HTML: pagetest.Social + `<title>Bridge to be repaired at last | News</title><div>` + pagetest.Menu + `</div><div><h1>Bridge to be repaired at last</h1>` +
				pagetest.Story() + `<div class=share>Share this</div><p>Advertisement<h2>Costs</h2><table><tr><td>Steel<td>40</table>` + pagetest.Story() +
				`</div><div id=comments>` + strings.Repeat("<p>I disagree, strongly, with all of it.", 90) + `</div><footer>Imprint</footer>`,
			Keep:    []string{"The council", "## Costs", "| Steel | 40 |"},
			Drop:    []string{"Home page", "Share this", "Advertisement", "disagree", "Imprint", "at last"},
			Warning: "comments were left out",
		},
		{
			Name: "reference page",
			HTML: `<div class=navheader>` + pagetest.Menu + `</div><h1>tool</h1><div class=toc><a href=#o>Jump</a></div><pre>tool -a</pre>` + pagetest.Story() +
				`<h2>See also</h2><ul><li><a href=b>other tool</a></ul><div class=footer>Generated today</div>`,
			Keep: []string{"# tool", "tool -a", "other tool"},
			Drop: []string{"Home page", "Jump", "Generated"},
		},
		{
			Name: "sections named like furniture",
			HTML: pagetest.Social + `<main><pre>x</pre>` + pagetest.Story() + `<section id=comments><h2>Comments</h2><p>Start with a hash.</section>` +
				`<section id=method.next><h3><a href=n>fn next</a></h3></section><div id=navigation><h2>Navigation</h2><a href=k>Key bindings</a></div>` +
				`<aside>Take care.</aside></main>`,
			Keep: []string{"Start with a hash.", "fn next", "Key bindings", "Take care."},
		},
		{
			Name: "unnamed menu",
			HTML: `<div>` + pagetest.Menu + `</div><div><h1>API</h1><pre>x</pre>` + pagetest.Story() + `</div>`,
			Keep: []string{"# API"},
			Drop: []string{"Home page"},
		},
		{
			Name: "index of links",
			HTML: pagetest.Social + `<nav>` + pagetest.Menu + `</nav><main><h1>Guides</h1><ul>` + strings.Repeat(`<li><a href=g>A guide to something</a>`, 30) + `</ul></main>`,
			Keep: []string{"# Guides", "A guide"},
			Drop: []string{"Home page"},
		},
		{
			Name: "index after a short introduction",
			HTML: `<div><h1>Index</h1><p>` + pagetest.Sentence + `</div><div><ul>` + strings.Repeat(`<li><a href=g>An entry</a>`, 30) + `</ul></div>`,
			Keep: []string{"# Index", "An entry"},
		},
		{
			Name: "hidden text",
			HTML: pagetest.Story() + `<p hidden>secret<p style="display: none">secret<p><span class=sr-only>secret</span><template>secret</template><script>secret</script>`,
			Keep: []string{"The council"},
			Drop: []string{"secret"},
		},
		{
			Name:    "streamed into a hidden element",
			HTML:    `<main>Loading…</main><div hidden id="S:0"><h1>Guide</h1>` + pagetest.Story() + `</div><script>swap()</script>`,
			Keep:    []string{"# Guide", "The council"},
			Warning: "hidden text is included",
		},
		{Name: "nothing but navigation", HTML: `<nav>` + pagetest.Menu + `</nav>`, Keep: []string{"Home page"}, Warning: "the whole body"},
		{Name: "app shell", HTML: `<noscript>Enable JavaScript.</noscript><div id=root></div><script src=a.js></script>`, Warning: "needs JavaScript"},
		{Name: "app shell with a menu", HTML: pagetest.Menu + `<div id=app></div><script src=a.js></script>`, Warning: "needs JavaScript"},
		{
			Name:    "app shell with a description",
			HTML:    `<meta name=description content="The council…"><meta property=og:description content="` + pagetest.Sentence + `"><div class=splash></div>`,
			Keep:    []string{"old bridge."},
			Warning: "its description",
		},
		{Name: "description beside a text", HTML: `<meta name=description content="EXTRA ` + pagetest.Sentence + `">` + pagetest.Story(), Drop: []string{"EXTRA"}},
		{Name: "short page with a script", HTML: `<p>It works.</p><script src=a.js></script>`, Keep: []string{"It works."}},
		{Name: "unclosed tags", HTML: strings.Repeat("<font>a ", 5000) + "<h2>End</h2><ul><li>b</ul>", Keep: []string{"## End", "- b"}},
		{Name: "deep", HTML: strings.Repeat("<div>", 100_000) + "<h2>End</h2><pre>a\n b</pre>", Keep: []string{"## End", "a\n b"}, Warning: "nested over"},
		{Name: "spans", HTML: "<table><tr>" + strings.Repeat("<td rowspan=3000 colspan=100>a", 30) + strings.Repeat("<tr><td>b<td>c", 3000), Keep: []string{"| b | c |"}, Warning: "spans cover"},
	})
}

func TestTooManyNodesCutsThePage(t *testing.T) {
	page := extract.HTML([]byte("start"+strings.Repeat("<br>", 3_000_000)+"end"), nil)
	if page.Text != "start\n" || !slices.ContainsFunc(page.Warnings, func(w string) bool { return strings.Contains(w, "cut") }) {
		t.Errorf("got %q with warnings %q", page.Text, page.Warnings)
	}
}

func TestTitle(t *testing.T) {
	if got := extract.HTML([]byte("<svg><title>icon</title></svg><title> A &amp;\n B\x1b</title>"), nil).Title; got != "A & B" {
		t.Errorf("got %q", got)
	}
}

func TestAllTextKeepsNavigation(t *testing.T) {
	if got := extract.AllText([]byte(`<nav>Home</nav><main>Text</main><style>a{}</style><p hidden>x`)); got != "Home\n\nText\n" {
		t.Errorf("got %q", got)
	}
}
