package extract

import (
	"fmt"
	"strings"
	"testing"
)

// pageCase is a page with what its Markdown must have, in this order, and must not have.
type pageCase struct {
	name, html string
	keep, drop []string
	warning    string // a part of the only warning, or "" for none
}

func checkPages(t *testing.T, cases []pageCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			page := HTML([]byte(c.html), nil)
			rest := page.Markdown
			for _, text := range c.keep {
				at := strings.Index(rest, text)
				if at < 0 {
					t.Fatalf("lost or misplaced %q in:\n%.1500s", text, page.Markdown)
				}
				rest = rest[at+1:]
			}
			for _, text := range c.drop {
				if strings.Contains(page.Markdown+page.Text, text) {
					t.Errorf("kept %q", text)
				}
			}
			got := strings.Join(page.Warnings, " ")
			if !strings.Contains(got, c.warning) || c.warning == "" && got != "" || len(page.Warnings) > 1 {
				t.Errorf("warnings are %q, want %q", got, c.warning)
			}
		})
	}
}

func TestAnIDMadeFromAHeadingNamesATopic(t *testing.T) {
	var cases []pageCase
	for id, heading := range map[string]string{
		"cookies": "Cookies", "tags": "Tags", "related-work": "2. Related work", "comments": "Comments", "social-sharing": "Social sharing",
		"sidebar": "The sidebar", "footer": "Footer", "author_2": "Author", "sec-ads": "Ads", "menu": "Menu",
	} {
		for _, tag := range []string{"section", "div"} {
			section := fmt.Sprintf(`<%s id=%s><h2>%s</h2><p>This part of the text has a topic of its own, and says a little about it.</%[1]s>`, tag, id, heading)
			for place, body := range map[string]string{"first": section + story(), "between": story() + section + story(), "last": `<section>` + story() + `</section>` + section} {
				cases = append(cases, pageCase{name: tag + " " + id + " " + place, html: social + `<article>` + body + `</article>`, keep: []string{heading, "a topic of its own"}})
			}
		}
	}
	checkPages(t, append(cases,
		pageCase{
			name: "a banner is no topic",
			html: social + `<article>` + story() + `<div id=cookies><h2>We value your privacy</h2><p>Accept them all.</div></article>`,
			drop: []string{"Accept"},
		},
		pageCase{
			name: "teasers are no topic",
			html: social + `<article>` + story() + `<section id=related><h2>Related</h2>` + menu + `</section></article>`,
			drop: []string{"Home page"},
		},
	))
}

func TestTeXScripts(t *testing.T) {
	checkMarkdown(t, []markdownCase{
		{name: "inline", html: `<p>So <script type="math/tex">a_1 < b^*</script> holds.`, want: "So $a_1 < b^*$ holds."},
		{name: "display", html: `a<script type="math/tex; mode=display">% <![CDATA[` + "\n" + `x &= 1 %]]></script>b`, want: "a\n\n$$x &= 1$$\n\nb"},
		{name: "with its preview", html: `<p>So <span class=MathJax_Preview>x^2</span><script type="math/tex">x^2</script>.`, want: "So $x^2$."},
	})
	checkPages(t, []pageCase{{
		name: "in a story",
		html: social + `<article>` + story() + `<script type="math/tex; mode=display">e = mc^2</script>` + story() + `</article>`,
		keep: []string{"$$e = mc^2$$"},
	}})
}

func TestEachTabHasItsLabel(t *testing.T) {
	const want = "**Go**\n\n´´´\na\n´´´\n\n**Rust**\n\n´´´\nb\n´´´"
	checkMarkdown(t, []markdownCase{
		{name: "roles", want: want, html: `<div><ul role=tablist><li role=tab>Go<li role=tab>Rust</ul><div><div role=tabpanel><pre>a</pre></div><div role=tabpanel hidden><pre>b</pre></div></div></div>`},
		{name: "buttons in a header", want: want, html: `<div><div><div role=tablist><button role=tab>Go</button><button role=tab>Rust</button></div><button>Copy</button></div>` +
			`<div role=tabpanel><pre>a</pre></div><div role=tabpanel hidden><pre>b</pre></div></div>`},
		{name: "ids", want: want, html: `<div><button role=tab id=r>Rust</button><button role=tab aria-controls=g>Go</button></div>` +
			`<div role=tabpanel id=g><pre>a</pre></div><div role=tabpanel aria-labelledby=r hidden><pre>b</pre></div>`},
		{name: "radio buttons", want: want, html: `<div class=tabbed-set><input type=radio><input type=radio><div class=tabbed-labels><label>Go</label><label>Rust</label></div>` +
			`<div class=tabbed-content><div class=tabbed-block><pre>a</pre></div><div class=tabbed-block><pre>b</pre></div></div></div>`},
		{name: "links", want: want, html: `<ul class="nav nav-tabs"><li><a href=#g>Go</a><li><a href=#r>Rust</a></ul><div class=tab-content><div class=tab-pane id=g><pre>a</pre></div><div class=tab-pane id=r><pre>b</pre></div></div>`},
		{name: "bare blocks", want: want, html: `<div><div class=tabs><button>Go</button><button>Rust</button></div><pre>a</pre><pre hidden>b</pre></div>`},
		{name: "titles", want: want, html: `<div class=tab-pane data-title=Go><pre>a</pre></div><div class=tab-pane data-title=Rust><pre>b</pre></div>`},
		{name: "only the chosen panel", want: "**Rust**\n\n´´´\nb\n´´´\n\n**Go** (needs JavaScript)", html: `<div role=tablist><button role=tab>Go</button><button role=tab aria-selected=true>Rust</button></div><div role=tabpanel><pre>b</pre></div>`},
	})
}

func TestStreamedContent(t *testing.T) {
	checkPages(t, []pageCase{
		{
			name: "paired by ids",
			html: `<main>` + story() + `<!--$?--><template id="B:a"></template><p>One moment</p><!--/$--><p>After.</main>` +
				`<div hidden id="S:a"><p>First. <template id="P:b"></template></p></div><div hidden id="S:b">Second.</div>`,
			keep: []string{"The council", "First. Second.", "After."},
			drop: []string{"One moment"},
		},
		{
			name: "lines of code",
			html: story() + `<pre><code><template id="B:1"></template></code></pre><div hidden id="S:1"><span>if a:` + "\n" + `  b</span></div>`,
			keep: []string{"```\nif a:\n  b\n```"},
		},
		{
			name: "beside a placeholder",
			html: story() + `<div><div class=skeleton></div> <div hidden><code>make all</code></div></div><div><p hidden>This paragraph came a little later.</p><p>Loading…</div>`,
			keep: []string{"`make all`", "a little later"},
			drop: []string{"Loading"},
		},
		{name: "message for a failure", html: story() + `<div class=spinner></div><p hidden>Sorry, something went wrong here.`, drop: []string{"Sorry"}},
		{name: "inside itself", html: story() + `<div hidden id="S:1"><template id="B:1"></template>Knot.</div>`, keep: []string{"Knot."}},
	})
}

func TestDecodeUndeclaredHTML(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 5000) + "-->"
	for _, c := range []struct{ name, body, want string }{
		{name: "UTF-8 after much ASCII", body: padding + "café", want: "café"},
		{name: "meta element first", body: "<meta charset=windows-1251>" + padding + "\xe0", want: "а"},
		{name: "XHTML", body: `<?xml version="1.0"?><html><meta charset=shift_jis>` + padding + "\x82\xa0", want: "あ"},
		{name: "meta element that says UTF-16", body: "<meta charset=utf-16>café", want: "café"},
	} {
		got, charset, err := Decode([]byte(c.body), "text/html")
		if err != nil || !strings.HasSuffix(string(got), c.want) {
			t.Errorf("%s: read as %s, with error %v", c.name, charset, err)
		}
	}
	checkPages(t, []pageCase{{name: "a wrong guess is reported", html: "<p>d\xe9j\xe0 \xe9t\xe9", warning: warnUndecoded}})
}
