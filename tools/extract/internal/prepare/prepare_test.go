package prepare_test

import (
	"testing"

	"pairhelm/tools/extract/internal/pagetest"
)

func TestEachTabHasItsLabel(t *testing.T) {
	const want = "**Go**\n\n´´´\na\n´´´\n\n**Rust**\n\n´´´\nb\n´´´"
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "roles", Want: want, HTML: `<div><ul role=tablist><li role=tab>Go<li role=tab>Rust</ul><div><div role=tabpanel><pre>a</pre></div><div role=tabpanel hidden><pre>b</pre></div></div></div>`},
		{Name: "buttons in a header", Want: want, HTML: `<div><div><div role=tablist><button role=tab>Go</button><button role=tab>Rust</button></div><button>Copy</button></div>` +
			`<div role=tabpanel><pre>a</pre></div><div role=tabpanel hidden><pre>b</pre></div></div>`},
		{Name: "ids", Want: want, HTML: `<div><button role=tab id=r>Rust</button><button role=tab aria-controls=g>Go</button></div>` +
			`<div role=tabpanel id=g><pre>a</pre></div><div role=tabpanel aria-labelledby=r hidden><pre>b</pre></div>`},
		{Name: "radio buttons", Want: want, HTML: `<div class=tabbed-set><input type=radio><input type=radio><div class=tabbed-labels><label>Go</label><label>Rust</label></div>` +
			`<div class=tabbed-content><div class=tabbed-block><pre>a</pre></div><div class=tabbed-block><pre>b</pre></div></div></div>`},
		{Name: "links", Want: want, HTML: `<ul class="nav nav-tabs"><li><a href=#g>Go</a><li><a href=#r>Rust</a></ul><div class=tab-content><div class=tab-pane id=g><pre>a</pre></div><div class=tab-pane id=r><pre>b</pre></div></div>`},
		{Name: "bare blocks", Want: want, HTML: `<div><div class=tabs><button>Go</button><button>Rust</button></div><pre>a</pre><pre hidden>b</pre></div>`},
		{Name: "titles", Want: want, HTML: `<div class=tab-pane data-title=Go><pre>a</pre></div><div class=tab-pane data-title=Rust><pre>b</pre></div>`},
		{Name: "only the chosen panel", Want: "**Rust**\n\n´´´\nb\n´´´\n\n**Go** (needs JavaScript)", HTML: `<div role=tablist><button role=tab>Go</button><button role=tab aria-selected=true>Rust</button></div><div role=tabpanel><pre>b</pre></div>`},
	})
}

func TestStreamedContent(t *testing.T) {
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "paired by ids",
			HTML: `<main>` + pagetest.Story() + `<!--$?--><template id="B:a"></template><p>One moment</p><!--/$--><p>After.</main>` +
				`<div hidden id="S:a"><p>First. <template id="P:b"></template></p></div><div hidden id="S:b">Second.</div>`,
			Keep: []string{"The council", "First. Second.", "After."},
			Drop: []string{"One moment"},
		},
		{
			Name: "lines of code",
			HTML: pagetest.Story() + `<pre><code><template id="B:1"></template></code></pre><div hidden id="S:1"><span>if a:` + "\n" + `  b</span></div>`,
			Keep: []string{"```\nif a:\n  b\n```"},
		},
		{
			Name: "beside a placeholder",
			HTML: pagetest.Story() + `<div><div class=skeleton></div> <div hidden><code>make all</code></div></div><div><p hidden>This paragraph came a little later.</p><p>Loading…</div>`,
			Keep: []string{"`make all`", "a little later"},
			Drop: []string{"Loading"},
		},
		{Name: "message for a failure", HTML: pagetest.Story() + `<div class=spinner></div><p hidden>Sorry, something went wrong here.`, Drop: []string{"Sorry"}},
		{Name: "inside itself", HTML: pagetest.Story() + `<div hidden id="S:1"><template id="B:1"></template>Knot.</div>`, Keep: []string{"Knot."}},
	})
}
