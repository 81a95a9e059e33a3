package prepare_test

import (
	"testing"

	"pairhelm/tools/extract/pagetest"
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

func TestTabsOfOtherMakes(t *testing.T) {
	const panels = `<div class=tab-pane><pre>npm i</pre></div><div class=tab-pane><pre>yarn add</pre></div>`
	labelled := []string{"**npm**\n\n```\nnpm i", "**Yarn**\n\n```\nyarn add"}
	pagetest.Check(t, []pagetest.Case{
		{Name: "spaces between the labels", HTML: "<div><div class=tabs>\n<b>npm</b>\n<b>Yarn</b>\n</div>" + panels + "</div>", Keep: labelled},
		{Name: "a list inside the row", HTML: `<div><div class=tabs><ul><li>npm<li>Yarn</ul></div>` + panels + `</div>`, Keep: labelled},
		{
			Name: "links to panels further down",
			HTML: `<ul class=tabs><li><a href=#a>npm</a><li><a href=#b>Yarn</a></ul><p>Pick one.</p>` +
				`<div class=tab-pane id=a><pre>npm i</pre></div><div class=tab-pane id=b><pre>yarn add</pre></div>`,
			Keep: labelled,
		},
		{
			Name: "an empty panel",
			HTML: `<div role=tablist><b role=tab>npm</b><b role=tab>Yarn</b></div><div role=tabpanel><pre>npm i</pre></div><div role=tabpanel></div>`,
			Keep: []string{"npm i", "**Yarn** (needs JavaScript)"},
		},
		{
			Name: "plain buttons",
			HTML: `<div><button>npm</button> <button>Yarn</button></div><div><pre>npm i</pre></div><div hidden><pre>yarn add</pre></div>`,
			Keep: labelled,
		},
		{Name: "buttons over code that is all shown", HTML: `<div><button>Copy</button><button>Run</button></div><pre>1+1</pre><pre>2</pre>`, Drop: []string{"Run"}},
		{Name: "labels over plain text", HTML: `<div class=tabs><i>One</i><i>Two</i></div><p>First.<p>Second.`, Drop: []string{"**One**"}},
		{Name: "a lone caption", HTML: `<div class=tab-title><i>One</i></div><pre>npm i</pre>`, Drop: []string{"**One**"}},
	})
}

func TestWhatIsNoTable(t *testing.T) {
	const header = `<div class=header>a</div><div class=header>b</div>`
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "a cell too many", HTML: `<div class=table>` + header + `<div>c</div></div>`, Want: "a\n\nb\n\nc"},
		{Name: "text between the cells", HTML: `<div class=table>` + header + `<div>c</div><div>d</div><p>e</p></div>`, Want: "a\n\nb\n\nc\n\nd\n\ne"},
		{Name: "a role on a list", HTML: `<ul role=grid><li role=row>a</ul>`, Want: "- a"},
	})
}

func TestWhatStandsInForContent(t *testing.T) {
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "a stand-in with no marked end",
			HTML: pagetest.Story() + `<template id="B:0"></template><p>Loading…</p><div hidden id="S:0"><p>Done.</div>`,
			Keep: []string{"Done."},
			Drop: []string{"Loading"},
		},
		{Name: "at the top level", HTML: pagetest.Story() + `<div class=spinner></div><div hidden><code>npm i</code></div>`, Keep: []string{"npm i"}},
		{
			Name: "not a text about loading",
			HTML: pagetest.Story() + `<p>Loading a module takes time.</p><div hidden>EXTRA text that is longer than the one before it</div>`,
			Keep: []string{"Loading a module"},
			Drop: []string{"EXTRA"},
		},
		{Name: "a plea for scripts", HTML: `<p>Please enable JavaScript to go on.</p><script src=a.js></script>`, Warning: "needs JavaScript"},
	})
}
