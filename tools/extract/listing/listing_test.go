package listing_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

func TestWhatIsABlockOfCode(t *testing.T) {
	var cases []pagetest.MarkdownCase
	for name, page := range map[string]string{
		"a pre in a pre":           "<pre><pre>a\n  b</pre></pre>",
		"lines of a pre":           "<pre>\n<div>a</div>\n<div>  b</div>\n</pre>",
		"text after a line":        "<pre><div>a</div>  b\n</pre>",
		"text before a line":       "<pre>a<div>  b</div></pre>",
		"spaces before a span":     "<pre>a\n<span>  <i>b</i></span></pre>",
		"a newline before a span":  "<pre>a<span>\n<i>  b</i></span></pre>",
		"spaces after a line":      "<pre><div>a</div>  <i>b</i></pre>",
		"a newline between blocks": "<pre><div>a</div><span>  </span>b</pre>",
		"one row beside a pre":     "<table><tr><td>1 2<td><pre>a\n  b</pre></table>",
		"a pre around a div":       "<pre><div>a\n  b</div></pre>",
		"code with breaks":         "<p><code>a<br>&nbsp;&nbsp;b</code>",
		"code with blocks":         "<p></p><code><div>a</div><div>  b</div></code>",
		"its style":                "<div style=white-space:pre>a\n  b</div>",
		"no-break spaces":          "<div class=code>a<br>&nbsp;&nbsp;b</div>",
		"lines in a named wrapper": "<div class=highlight><div><div class=line>a</div><div class=line>  b</div></div></div>",
		"lines named as code":      "<div><div class=code-line>a</div><div class=code-line>  b</div></div>",
		"divs and no-break spaces": "<div class=code>\n<div>a</div>\n<div>&nbsp;&nbsp;b</div></div>",
		"a row for each line":      "<table class=code><tr><td>a<tr><td>  b</table>",
		"rows in a named wrapper":  "<div class=code><table><tr><td>a<tr><td>  b</table></div>",
		"numbers in a named cell":  "<table><tr><td class=gutter>1 2<td>a\n  b</table>",
		"code in a named cell":     "<table><tr><td>1 2<td class=code>a\n  b</table>",
		"an empty gutter":          "<table><tr><td class=gutter><td class=code>a\n  b</table>",
		"numbers in a column":      "<div><div class=gutter>1 2</div><pre>a\n  b</pre></div>",
		"numbers in WebKit":        "<pre><i style=-webkit-user-select:none>1</i>a\n  b</pre>",
	} {
		cases = append(cases, pagetest.MarkdownCase{Name: name, HTML: page, Want: "´´´\na\n  b\n´´´"})
	}
	pagetest.CheckMarkdown(t, append(cases,
		pagetest.MarkdownCase{Name: "divs and tabs", HTML: "<div class=code><div>a</div><div>\tb</div></div>", Want: "´´´\na\n\tb\n´´´"},
		pagetest.MarkdownCase{Name: "lines at the margin", HTML: "<div class=code>a\nb</div>", Want: "´´´\na\nb\n´´´"},
		pagetest.MarkdownCase{Name: "a pre with more than a pre", HTML: "<pre>a<pre>  b</pre></pre>", Want: "´´´\na\n  b\n´´´"},
		pagetest.MarkdownCase{Name: "a pre after lines", HTML: "<div class=code><div class=line>a</div><pre>b</pre></div>", Want: "a\n\n´´´\nb\n´´´"},
		pagetest.MarkdownCase{Name: "a lone number", HTML: "<div><p class=gutter>42</div>", Want: "42"},
		pagetest.MarkdownCase{Name: "an empty row", HTML: "<table class=code><tr><td>a<tr><td><tr><td>b</table>", Want: "´´´\na\n\nb\n´´´"},
		pagetest.MarkdownCase{Name: "a prompt is no number", HTML: "<pre><i class=select-none>$ </i>ls</pre>", Want: "´´´\n$ ls\n´´´"},
		pagetest.MarkdownCase{Name: "a number is all of it", HTML: "<pre><i class=select-none>42</i></pre>", Want: "´´´\n42\n´´´"},
	))
}

func TestWhatIsNoBlockOfCode(t *testing.T) {
	const lines = "<div class=line>one</div><div class=line>two</div>"
	var cases []pagetest.Case
	for name, page := range map[string]string{
		"wrapped in a paragraph":    "<p><code>one\ntwo</code>",
		"wrapped in an item":        "<ul><li><code>one\ntwo</code></ul>",
		"wrapped in a definition":   "<dl><dd><code>one\ntwo</code></dl>",
		"a term":                    "<dl><dt><code>one\ntwo</code></dl>",
		"a heading":                 "<h2><code>one\ntwo</code></h2>",
		"a cell":                    "<table><tr><td><code>one\ntwo</code></table>",
		"in a sentence":             "<div>Run <code>one\ntwo</code></div>",
		"in a span":                 "<div>Run <span><code>one\ntwo</code></span></div>",
		"one line":                  "<div><code>\none two\n</code></div>",
		"code around a heading":     "<div><code><h2>one</h2>two</code></div>",
		"a styled line":             "<div style=white-space:pre>one two</div>",
		"a style around a heading":  "<div style=white-space:pre><h2>one</h2>two</div>",
		"a caption":                 "<div class=code-title>one\n  two\n</div>",
		"a signature with links":    "<div class=code><a href=/a>one</a>\ntwo</div>",
		"plain wrapped text":        "<div>one\ntwo</div>",
		"the lines of a poem":       "<div>" + lines + "</div>",
		"a title before lines":      "<div class=code><div>Title</div>" + lines + "</div>",
		"a paragraph after lines":   "<div class=code>" + lines + "<p>Text</div>",
		"words after lines":         "<div class=code>" + lines + "Text</div>",
		"a section after lines":     "<div class=code>" + lines + "<div><h2>Text</h2></div></div>",
		"a line with a heading":     "<div class=code><div class=line><h2>one</h2>two</div></div>",
		"divs that are all flush":   "<div class=code><div>one</div><div>two</div></div>",
		"indented paragraphs":       "<div class=code><p>one<p>  two</div>",
		"indented blocks":           "<div class=code><div>one</div><div>  <p>two</div></div>",
		"a name that only has code": "<div class=barcode><div>one</div><div>  two</div></div>",
		"a source that is no code":  "<div class=source><div>one</div><div>  two</div></div>",
		"a table with columns":      "<table class=code><tr><td>one<td>two</table>",
		"a table with a heading":    "<table class=code><tr><td><h2>one</h2><tr><td>two</table>",
		"a table beside text":       "<div class=code>Text<table><tr><td>one<tr><td>two</table></div>",
		"numbered rows":             "<table><tr><td>1<td class=code>one<tr><td>2<td class=code>two</table>",
		"an empty cell beside code": "<table><tr><td><td class=code>one two</table>",
		"a margin":                  "<table><tr><td class=gutter><td>one two</table>",
		"words in a gutter":         "<div><div class=gutter>one</div><p>two</div>",
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: page, Keep: []string{"one", "two"}, Drop: []string{"```"}})
	}
	pagetest.Check(t, cases)
}

func TestAWrapperLeavesItsPreAsItIs(t *testing.T) {
	var cases []pagetest.MarkdownCase
	for name, page := range map[string]string{
		"code":  "<div><code>Title<pre>a</pre></code></div>",
		"style": "<div style=white-space:pre>Title<pre>a</pre></div>",
		"table": "<table class=code><tr><td>Title<tr><td><pre>a</pre></table>",
	} {
		cases = append(cases, pagetest.MarkdownCase{Name: name, HTML: page, Want: "Title\n\n´´´\na\n´´´"})
	}
	pagetest.CheckMarkdown(t, cases)
}

func TestLanguage(t *testing.T) {
	var cases []pagetest.Case
	for page, want := range map[string]string{
		`<pre class="brush: go; gutter: false">x</pre>`:                         "go",
		`<pre class="language-rust,no_run">x</pre>`:                             "rust",
		`<pre lang=go>x</pre>`:                                                  "go",
		`<pre class=go>x</pre>`:                                                 "go",
		`<div lang=en><pre>x</pre></div>`:                                       "",
		`<div class=go>Text<pre>x</pre></div>`:                                  "",
		`<pre>x <code class=language-go>y</code></pre>`:                         "",
		`<div class=language-go><pre>x</pre><pre>x</pre></div>`:                 "",
		`<div class=lang-en><div>` + pagetest.Story() + `<pre>x</pre>`:          "",
		`<pre data-lang="Plain text">x</pre>`:                                   "",
		`<pre class=highlight-` + strings.Repeat("a1", 16) + `>x</pre>`:         "",
		`<div class=lang-en>` + strings.Repeat("<div>", 8) + `<pre>x</pre>Text`: "",
	} {
		cases = append(cases, pagetest.Case{Name: page, HTML: page, Keep: []string{"```" + want + "\nx"}})
	}
	pagetest.Check(t, cases)
}
