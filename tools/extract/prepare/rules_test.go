package prepare_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

func TestButtonsThatAreTitles(t *testing.T) {
	const open, answer = `<button aria-expanded=false>`, `<div hidden>Yes.</div>`
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "in a term", HTML: `<dl><dt><button>Safe?</button><dd>Yes.</dl>`, Want: "**Safe?**\n\nYes."},
		{Name: "around a heading", HTML: `<button><h3>Safe?</h3></button><p>Yes.`, Want: "### Safe?\n\nYes."},
		{Name: "around a heading that unfolds", HTML: open + `<h3>Safe?</h3></button><p hidden>Yes.`, Want: "### Safe?\n\nYes."},
		{Name: "a tab with no panel", HTML: `<p>Text</p><button role=tab>Go</button>`, Want: "Text\n\nGo"},
		{Name: "all of the page", HTML: `<p aria-expanded=false>Text`, Want: "Text"},
		{Name: "a link", HTML: `Ask<a aria-expanded=false>Safe?</a>` + answer, Want: "Ask\n\n**Safe?**\n\nYes."},
		{Name: "in a line of a heading", HTML: `<h3>1. <button aria-expanded=false aria-controls=a>Safe?</button></h3><p id=a hidden>Yes.`, Want: "### 1. Safe?\n\nYes."},
		{Name: "in a line of a term", HTML: `<dl><dt>Is it <button aria-expanded=false aria-controls=a>safe?</button><dd id=a hidden>Yes.</dl>`, Want: "**Is it safe?**\n\nYes."},
		{Name: "with nothing after it", HTML: `<p>Text</p>` + open + `More</button>`, Want: "Text"},
		{Name: "with words after it", HTML: open + `More</button> Text`, Want: "Text"},
		{Name: "with no words", HTML: `<p>Text</p><button aria-expanded=false aria-controls=a></button><div id=a hidden>x</div>`, Want: "Text"},
		{Name: "that opens itself", HTML: `<p>Text</p><button aria-expanded=false aria-controls=a>More<p id=a hidden>x</button>`, Want: "Text"},
	})
}

func TestWhatIsAPermalink(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "a named link", HTML: `<h2>Use<a class=headerlink href=/a>↗</a></h2>`, Want: "## Use"},
		{Name: "a named span", HTML: `<h2>Use<span class=mw-editsection>edit</span></h2>`, Want: "## Use"},
		{Name: "not the whole heading", HTML: `<h2><span class=permalink>Use</span></h2>`, Want: "## Use"},
		{Name: "not a sentence", HTML: `A <span class=permalink>permalink never changes at all</span>`, Want: "A permalink never changes at all"},
		{Name: "not a block", HTML: `A<p class=permalink>b`, Want: "A\n\nb"},
		{Name: "not a sign that leads away", HTML: `A <a href=/law>§</a>`, Want: "A [§](https://example.com/law)"},
		{Name: "not a picture", HTML: `A <a href=#b><img src=/b.png></a>`, Want: "A [![](https://example.com/b.png)](https://example.com/docs/page#b)"},
	})
}

func TestWhichIconsAreValues(t *testing.T) {
	var cases []pagetest.MarkdownCase
	for name, c := range map[string]struct{ item, want string }{
		"twice":                   {item: `<i title=Yes></i><i title=Yes></i> SSO`, want: "Yes SSO"},
		"a button":                {item: `<button><i title=Close></i></button> SSO`, want: "SSO"},
		"an empty button":         {item: `<button title=Close></button> SSO`, want: "SSO"},
		"a drawing that is named": {item: `SSO <svg><title>No</title><text>x</text></svg>`, want: "SSO No"},
		"a field":                 {item: `<input title=Name> SSO`, want: "SSO"},
		"an empty block":          {item: `SSO<div title=Spacer></div>`, want: "SSO"},
		"words after the text":    {item: `<i></i>SSO <span class=sr-only>Opens</span>`, want: "SSO"},
		"deep in a card":          {item: `<span><span><span><i title=Clock></i>SSO</span></span></span>`, want: "SSO"},
		"a drawing with letters":  {item: `<svg aria-label=Yes><text>Y</text></svg> SSO`, want: "Yes SSO"},
	} {
		cases = append(cases, pagetest.MarkdownCase{Name: name, HTML: `<ul><li>` + c.item + `</ul>`, Want: "- " + c.want})
	}
	for name, c := range map[string]struct{ cell, want string }{
		"text in an element":        {cell: `<span title=Tip>5</span>`, want: "5"},
		"hidden text in an element": {cell: `<span><span aria-hidden=true>✓</span></span>`, want: "✓"},
		"words for the eye only":    {cell: `<span aria-hidden=true>` + pagetest.Sentence + pagetest.Sentence + `</span><i class=check></i>`, want: "✓"},
		"the outer label":           {cell: `<span title=Yes><i title=Tick></i></span>`, want: "Yes"},
		"a description":             {cell: `<i class=check title="` + pagetest.Sentence + `"></i>`, want: "✓"},
	} {
		cases = append(cases, pagetest.MarkdownCase{Name: name, HTML: `<table><tr><th>a<th>b<tr><td>c<td>` + c.cell + `</table>`, Want: "| a | b |\n|---|---|\n| c | " + c.want + " |"})
	}
	pagetest.CheckMarkdown(t, cases)
}

func TestWhatIsNoGrid(t *testing.T) {
	const cells = `<div class=header>a</div><div class=header>b</div><div>c</div><div>d</div>`
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "no name", HTML: `<div>` + cells + `</div>`, Want: "a\n\nb\n\nc\n\nd"},
		{Name: "no header", HTML: `<div class=table><div>a</div><div>b</div></div>`, Want: "a\n\nb"},
	})
}

func TestWhatIsNoRowOfTabs(t *testing.T) {
	const panels = `<div class=tab-pane><pre>a</pre></div><div class=tab-pane><pre>b</pre></div>`
	var cases []pagetest.Case
	for name, page := range map[string]string{
		"links to other pages":   `<div class=tabs><a href=/a>One</a><a href=/b>Two</a></div>` + panels,
		"a sentence":             `<div class=tabs>Pick <i>One</i></div>` + panels,
		"paragraphs":             `<div class=tabs><p>One<p>` + pagetest.Sentence + pagetest.Sentence + `</div>` + panels,
		"a list of links":        `<ul><li><a href=#a>One</a></ul><div class=tab-pane id=a><pre>a</pre></div>`,
		"unlike blocks":          `<div class=tabs><i>One</i><i>Two</i></div><pre>a</pre><div><pre>b</pre></div>`,
		"wrapped text":           `<div class=tabs><i>One</i><i>Two</i></div><div><p>a<p>b</div>`,
		"one button":             `<div><button>One</button></div><pre hidden>a</pre><p>Text`,
		"no chosen tab":          `<div class=tabs><i>One</i><i>Two</i></div><pre>a</pre>`,
		"a chosen tab over text": `<div class=tabs><i aria-selected=true>One</i><i>Two</i></div><p>a`,
		"a panel too few":        `<div class=tabs><i aria-selected=true>One</i><i>Two</i><i>Three</i></div>` + panels,
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: page, Drop: []string{"**One**"}})
	}
	labelled := []string{"**One**\n\n```\na", "**Two**\n\n```\nb"}
	pagetest.Check(t, append(cases,
		pagetest.Case{Name: "but with text after the panels", HTML: `<div class=tabs><i>One</i><i>Two</i></div>` + panels + `<p>Text`, Keep: labelled},
		pagetest.Case{Name: "but with a wrapped row", HTML: `<div role=tablist><div class=tab-row><i>One</i><i>Two</i></div></div>` + panels, Keep: labelled},
		pagetest.Case{Name: "but with one tab", HTML: `<div role=tablist><b role=tab>One</b></div><pre>a</pre>`, Keep: labelled[:1]},
		pagetest.Case{Name: "but labelled once", HTML: `<div role=tablist><b role=tab id=t>One</b></div><div role=tabpanel data-title=Two><pre>a</pre></div><p>b`, Keep: labelled[:1], Drop: []string{"Two"}},
		pagetest.Case{Name: "but with a row in the row", HTML: `<div class=tabs><div class=tab-row><a href=#a>One</a><a href=#b>Two</a></div></div>` + panels, Keep: labelled},
		pagetest.Case{
			Name: "but with short panels inside",
			HTML: `<div class=tabs><div role=tablist><i>One</i><i>Two</i></div><div role=tabpanel>a</div><div role=tabpanel>b</div></div>`,
			Keep: []string{"**One**\n\na", "**Two**\n\nb"},
		},
		pagetest.Case{Name: "but by its id alone", HTML: `<b role=tab id=t>One</b><p>Text</p><div role=tabpanel aria-labelledby=t>a</div>`, Keep: []string{"Text\n\n**One**\n\na"}},
	))
}

func TestWhatIsHiddenAndStaysSo(t *testing.T) {
	const extra = "An EXTRA sentence that is long enough to be more than a label."
	var cases []pagetest.Case
	for name, markup := range map[string]string{
		"a tip after a picture":  `<span class=tooltip>A <i></i><span class=tooltip-text>EXTRA</span></span>`,
		"a folded label":         `<div class=collapse hidden>EXTRA</div>`,
		"a folded menu":          `<div class=collapse hidden>` + extra + `<a href=/a>` + extra + extra + `</a></div>`,
		"a folded line":          `<span class=collapse hidden>` + extra + `</span>`,
		"numbers of lines":       `<div hidden><pre class=gutter>EXTRA</pre></div>`,
		"a word by a spinner":    `<div class=spinner></div><p hidden>EXTRA</p>`,
		"by a hidden spinner":    `<div class=spinner hidden></div><p hidden>` + extra,
		"by a filled template":   `<template><p>Row</template><p hidden>` + extra,
		"by an empty block":      `<div></div><p hidden>` + extra,
		"an id that is no count": `<template id=B:x></template><p>Text</p><div hidden id=S:x>` + extra + `</div>`,
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: pagetest.Story() + markup, Drop: []string{"EXTRA"}})
	}
	for name, markup := range map[string]string{
		"a row":                   `<table><tr><td>a<td>b<tr hidden><td>EXTRA<td>c</table>`,
		"a panel":                 `<div role=tabpanel hidden>EXTRA</div>`,
		"a panel off the page":    `<div role=tabpanel style=position:absolute;left:-9999px>EXTRA</div>`,
		"a link by a tooltip":     `<span class=tooltip>A <a class=tooltip href=/a>EXTRA</a></span>`,
		"all of a tooltip":        `<span class=tooltip><i></i><i></i><span class=tooltip-word>EXTRA</span></span>`,
		"a word by a tooltip":     `<span class=tooltip>An <b>EXTRA</b></span>`,
		"a long text on errors":   `<div class=spinner></div><p hidden>An EXTRA error. ` + strings.Repeat(pagetest.Sentence, 3),
		"a note on loading":       `<p>Loading EXTRA</p><p>` + pagetest.Sentence,
		"the text after a stream": `<template id=B:0></template><p>EXTRA</p><div hidden id=S:0>Done.</div>`,
	} {
		cases = append(cases, pagetest.Case{Name: "not " + name, HTML: pagetest.Story() + markup, Keep: []string{"EXTRA"}})
	}
	pagetest.Check(t, cases)
}

func TestWhenAPageIsMostlyHidden(t *testing.T) {
	hidden := func(sentences int) string {
		return `<div hidden>EXTRA ` + strings.Repeat(pagetest.Sentence, sentences) + `</div>`
	}
	shown := func(sentences int) string { return `<p>` + strings.Repeat(pagetest.Sentence, sentences) + `</p>` }
	extra := []string{"EXTRA"}
	pagetest.Check(t, []pagetest.Case{
		{Name: "a few lines shown", HTML: shown(2) + hidden(4), Keep: extra, Warning: "hidden text"},
		{Name: "as much shown", HTML: `<p>` + strings.Repeat("Word ", 49) + `</p><div hidden>EXTRA ` + strings.Repeat("word ", 40), Drop: extra},
		{Name: "a paragraph shown", HTML: shown(4) + hidden(8), Drop: extra},
		{Name: "a headline and no story", HTML: `<h1>Bridge</h1>` + shown(1) + hidden(40), Keep: extra, Warning: "hidden text"},
		{Name: "a logo and a footer", HTML: `<h1><a href=/>Site</a></h1>` + shown(8) + hidden(60), Keep: extra, Warning: "hidden text"},
		{Name: "a short plea for scripts", HTML: `<p>Hello</p><noscript>EXTRA scripts, please</noscript>`, Drop: extra},
	})
}

func TestShortPagesThatNeedNoScript(t *testing.T) {
	var cases []pagetest.Case
	for _, page := range []string{
		"<p>JavaScript is a language.",
		"<p>You need a ticket.",
		"<p>The loading bay is closed on Sundays and on public holidays.",
		"<div id=app></div><p>" + strings.Repeat(pagetest.Sentence, 3),
	} {
		cases = append(cases, pagetest.Case{Name: page, HTML: page + "<script src=a.js></script>"})
	}
	pagetest.Check(t, cases)
}
