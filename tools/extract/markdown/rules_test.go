package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/extract/pagetest"
)

func TestOnlyWhatMarkdownWouldMisreadIsEscaped(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "every kind of space", HTML: "a\tb\fc&nbsp;d\u2028e\u2029f&#13;g", Want: "a b c d e f g"},
		{Name: "what shows nothing", HTML: "hy\u00adph\x7fe\ufeffn", Want: "hyphen"},
		{Name: "tags", HTML: "&lt;/a> &lt;!-- &lt;?php", Want: `\</a> \<!-- \<?php`},
		{Name: "no tags", HTML: "a &lt;3 &lt;= <span>&lt;</span>3 <span>&lt;</span>=", Want: "a <3 <= <3 <="},
		{Name: "the start of a block", HTML: "<p>* a<p>_<p>| b<p>~~~<p>2) c<p>. d", Want: "\\* a\n\n\\_\n\n\\| b\n\n\\~~~\n\n2\\) c\n\n. d"},
		{Name: "a star that starts an item", HTML: "<ul><li>* a</ul>", Want: `- \* a`},
		{Name: "underscores before a comma", HTML: "_a_, b", Want: `\_a_, b`},
		{Name: "a bracket that is escaped already", HTML: "<span>a&lt;</span><span>b&lt;</span>c", Want: `a\<b\<c`},
		{Name: "a star that touches a word", HTML: "a<span>*</span>", Want: `a\*`},
		{Name: "underscores in names", HTML: "é_a_ _private_name", Want: "é_a_ _private_name"},
		{Name: "a link definition", HTML: "[a]: b [c]: d[(1)]", Want: `[a\]: b [c]: d[(1)]`},
		{Name: "a link that is no image", HTML: "Go!<a href=/a>a</a>", Want: `Go\![a](https://example.com/a)`},
		{Name: "a bar in a formula", HTML: "<math alttext=|x|></math><table><tr><th>a<th>b <math><mo>|</mo><mi>x</mi><mo>|</mo></math></table>", Want: "$|x|$\n\n| a | b $\\|x\\|$ |\n|---|---|"},
	})
}

func TestInlineElements(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "two breaks", HTML: "a<br><br>b", Want: "a\n\nb"},
		{Name: "bold in bold", HTML: "<b>a <strong>b</strong></b>", Want: "**a b**"},
		{Name: "emphasis around a heading", HTML: "<i><h2>a</h2></i>", Want: "## a"},
		{Name: "in a heading", HTML: "<h2><b>a</b> <i>b</i> <a href=#c>c</a><img src=i.png></h2>", Want: "## a *b* c"},
		{Name: "a footnote", HTML: "a<sup><a href=/n>1</a></sup>", Want: "a[1](https://example.com/n)"},
		{Name: "a subscript", HTML: "H<sub>2</sub>O", Want: "H<sub>2</sub>O"},
		{Name: "a second reading", HTML: "<ruby>東<rtc>east</rtc></ruby>", Want: "東(east)"},
		{Name: "a letter that is a picture", HTML: "<ruby><img src=/g.png alt=g><rt>が</ruby>", Want: "![g](https://example.com/g.png)(が)"},
		{Name: "spaces around code", HTML: "a<code> b </code>c", Want: "a ´b´ c"},
		{Name: "code that the source wraps", HTML: "a <code>b\nc</code>", Want: "a ´b c´"},
		{Name: "code with a break", HTML: "a <code>b<br>c</code>", Want: "a ´b´\n´c´"},
		{Name: "code around paragraphs", HTML: "a<code><p>b</p><p>c</p></code>", Want: "a\n\nb\n\nc"},
		{Name: "spans of code that touch", HTML: "<code>a´</code><code>b</code><code>´c</code>", Want: "´´ a´ ´´ ´b´ ´´ ´c ´´"},
		{Name: "empty code", HTML: "a<code></code><pre> </pre><math></math><h2></h2>", Want: "a"},
		{Name: "empty scripts", HTML: "a<math><mmultiscripts></mmultiscripts></math>", Want: "a"},
		{Name: "a number and a name", HTML: "<math><mn>2</mn><mi>x</mi></math>", Want: "$2x$"},
		{Name: "boxes", HTML: "<p><input type=checkbox>a <input type=text>b</p><div><input type=checkbox>c</div>", Want: "[ ] a b\n\nc"},
		{Name: "a box in a cell", HTML: "<table><tr><th>a<th><input type=checkbox checked>b</table>", Want: "| a | [x] b |\n|---|---|"},
		{Name: "decoration", HTML: `a<img src=/a.png alt=""><img src=/t.gif height=0>`, Want: "a"},
		{Name: "no decoration", HTML: `a <img src=/a.png><figure><img src=/b.png alt=""></figure>`, Want: "a ![](https://example.com/a.png)\n\n![](https://example.com/b.png)"},
		{Name: "a link in a link", HTML: `<a href=/a>a <object><a href=/b>b</a></object></a>`, Want: "[a b](https://example.com/a)"},
		{Name: "what is left out keeps words apart", HTML: "a<form>x</form>b<div hidden>x</div>c<button>x</button>d", Want: "a bcd"},
	})
}

func TestBlockElements(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "a rule", HTML: "<p>a</p><hr>\n<div hidden>x</div><p>b", Want: "a\n\n---\n\nb"},
		{Name: "rules that divide nothing", HTML: "<hr><p>a<hr><h2>b</h2><hr>", Want: "a\n\n## b"},
		{Name: "a double rule", HTML: "<p>a<hr><hr><p>b", Want: "a\n\n---\n\nb"},
		{Name: "a rule in an item", HTML: "<ul><li><p>a<hr><p>b</ul>", Want: "- a\n\n  b"},
		{Name: "a heading around code", HTML: "<h2>a<pre>b</pre></h2>", Want: "a\n\n´´´\nb\n´´´"},
		{Name: "a heading left open", HTML: "<h2>a<div><h3>b</h3></div>", Want: "a\n\n### b"},
		{Name: "a signature with code", HTML: "<dl><dt class=sig><pre>a\n b</pre></dl>", Want: "´´´\na\n b\n´´´"},
		{Name: "a term after a definition", HTML: "<dl><dt>a<dd>b<dt>c</dl>", Want: "**a**\n\nb\n\n**c**"},
		{Name: "numbers from one", HTML: "<ol><li>a</ol><ol start=-3><li>b</ol><ol start=9999999999><li>c</ol>", Want: "1. a\n\n1. b\n\n1. c"},
		{Name: "hidden items", HTML: "<ol><li hidden>x<li>a</li><ul hidden><li>x</ul><p>b</ol>", Want: "1. a\n\nb"},
		{Name: "items with no list", HTML: "<li>a<li>b", Want: "a\nb"},
		{Name: "an item of several paragraphs", HTML: "<ul><li><p>a<p>b<li>c</ul>", Want: "- a\n\n  b\n\n- c"},
		{Name: "text and then a block", HTML: "<ul><li>a<br><p>b</ul>", Want: "- a\n\n  b"},
		{Name: "a list in a heading", HTML: "<h2>a<ul><li>b</ul></h2>", Want: "## a b"},
		{Name: "code with no lines", HTML: "a<pre>\x01\x7f</pre>", Want: "a"},
		{Name: "an item of code", HTML: "<ul><li><pre>a</pre><li>b</ul>", Want: "- ´´´\n  a\n  ´´´\n\n- b"},
		{Name: "sections and an empty item", HTML: "<ul><li><h2>a</h2><li></ul>", Want: "## a"},
		{Name: "old lists", HTML: "<menu><li>a</menu><dir><li>b</dir>", Want: "- a\n\n- b"},
	})
}

func TestPartsOfTables(t *testing.T) {
	const head, want = "<table><tr><th>a<th>b", "| a | b |\n|---|---|"
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "a head of plain cells", HTML: "<table><thead><tr><td>a<td>b</table>", Want: want},
		{Name: "an empty corner", HTML: "<table><tr><td><th>a<th>b</table>", Want: "|  | a | b |\n|---|---|---|"},
		{Name: "an empty row", HTML: head + "<tr><td><td></table>", Want: want},
		{Name: "a row of images", HTML: head + "<tr><td><img src=/i.png></table>", Want: want + "\n| ![](https://example.com/i.png) | |"},
		{Name: "a short row", HTML: head + "<tr><td>c</table>", Want: want + "\n| c | |"},
		{Name: "a quote in a cell", HTML: head + "<tr><td><blockquote>c</blockquote><td><p>d<hr><p>e</table>", Want: want + "\n| c | d<br>e |"},
		{Name: "an empty item in a cell", HTML: head + "<tr><td>c<td><ul><li>d<li></ul></table>", Want: want + "\n| c | - d |"},
		{Name: "a span at the end of a row", HTML: head + "<tr><td>c<td colspan=3>d<tr></table>", Want: want + "\n| c | d |"},
		{Name: "an image is written once", HTML: head + "<tr><td>c<td><img src=/i.png alt=Yes></table>", Want: want + "\n| c | ![Yes](https://example.com/i.png) |"},
		{Name: "a table between the rows", HTML: head + "</tr><table><tr><th>c<th>d</table><tr><td>e<td>f</table>", Want: "| c | d |\n|---|---|\n\n" + want + "\n| e | f |"},
		{Name: "a quote and a list in a cell", HTML: head + "<tr><td>c<td><ul><li><blockquote>d</blockquote></ul></table>", Want: want + "\n| c | - d |"},
		{Name: "rows in a form", HTML: "<table><form><tr><th>a<th>b</tr></form></table>", Want: want},
		{Name: "spans beside code", HTML: "<table><tr><td rowspan=2>a<td><pre>b</pre></table>", Want: "<table>\n<tr><td rowspan=\"2\">a</td><td>\n\n´´´\nb\n´´´\n\n</td></tr>\n</table>"},
		{Name: "a header over empty columns", HTML: "<table><tr><th>a<th><tr><td>b</table>", Want: "| a |  |\n|---|---|\n| b | |"},
	})
}

func TestTablesThatOnlyPlaceThings(t *testing.T) {
	long := strings.Repeat(pagetest.Sentence, 60)
	var cases []pagetest.Case
	for name, table := range map[string]string{
		"no rows":               "<table>Text</table>",
		"one column":            "<table><tr><th>Text<tr><td>b</table>",
		"one filled column":     "<table><tr><td>Text<td><tr><td>b<td></table>",
		"an empty first row":    "<table><tr><td><td><tr><td>Text<td></table>",
		"a heading on top":      "<table><tr><th><h2>Text</h2><th><tr><td>b<td></table>",
		"its role":              "<table role=presentation><tr><td><h2>Text</h2><td>b</table>",
		"a page with its links": "<table><tr><td><a href=/a>Text</a><td>" + long + "</table>",
		"one row of headers":    "<table><tr><th>Text<th><table><tr><td>b</table></table>",
		"a header of one cell":  "<table><tr><th>Text<tr><td>b<td><table><tr><td>c</table></table>",
		"no header":             "<table><tr><td>Text<td>b<tr><td><table><tr><td>c</table></table>",
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: table, Keep: []string{"Text"}, Drop: []string{"|", "<table>"}})
	}
	for name, table := range map[string]string{
		"a role alone": "<table role=presentation><tr><td>a<td>Text</table>",
		"a link":       "<table><tr><td><a href=/a>a</a><td>Text</table>",
		"a long cell":  "<table><tr><td>" + long + "<td>Text</table>",
		"many rows":    "<table>" + strings.Repeat("<tr><td><a href=/a>a</a> "+long+"<td>Text", 4) + "</table>",
	} {
		cases = append(cases, pagetest.Case{Name: "not " + name, HTML: table, Keep: []string{"| Text |"}})
	}
	pagetest.Check(t, cases)
}

func TestPlainTextHasNoMarks(t *testing.T) {
	for page, want := range map[string]string{
		"<b>a</b> <code>b</code><p>c<hr><p>d":                                   "a b\n\nc\n\nd",
		"H<sub>2</sub>O, 1<sup>st</sup>, <sup>since 1990 or so</sup>":           "H2O, 1st, since 1990 or so",
		"<table><tr><td>a<td>b<tr><td><td><tr><td>c<td><ul><li>d</ul></table>":  "a\tb\nc\td",
		"<table><tr><td>a<td><math><mo>|</mo></math></table>":                   "a\t$|$",
		"<table><tr><td>a<td><pre>b\n c</pre></table>":                          "a\n\nb\n c",
		"<table><tr><td>a<td>b<img src=i alt=x><td><img src=i alt=Yes></table>": "a\tb\tYes",
		"<table><td>a<td><img src=i alt='A view of the bridge'><td><td>b":       "a\t\t\tb",
	} {
		if got := extract.HTML([]byte(page), nil).Text; got != want+"\n" {
			t.Errorf("%s gives %q, want %q", page, got, want)
		}
	}
}

func TestAnchorsInUnusualPlaces(t *testing.T) {
	page := extract.HTML([]byte(`<p>one <span id=a></span></p><p>two</p><svg id=b></svg><p>three</p>
		<table><tr><th>k<th>v<tr><td>x<td><p>y<p id=c></table><p>four <span id=a>again</span>`), nil)
	lines := strings.Split(page.Markdown, "\n")
	for id, want := range map[string]string{"a": "one", "b": "three", "c": "| x | y |"} {
		if n := page.Anchors[id]; n == 0 || lines[n-1] != want {
			t.Errorf("#%s is line %d, want the line %q of:\n%s", id, n, want, page.Markdown)
		}
	}
	if len(page.Anchors) != 3 {
		t.Errorf("anchors are %v", page.Anchors)
	}
}

func TestASliceKeepsItsWholeLinks(t *testing.T) {
	page := extract.HTML([]byte(`<a href=/1>one</a> <img src=/2 alt=two> <a href=/3>three</a>`), nil)
	part := markdown.Marked{Text: page.Markdown, Links: page.Links}.Slice(1, len(page.Markdown)-3)
	var words []string
	for _, link := range part.Links {
		start, end := link.Words()
		words = append(words, part.Text[start:end])
	}
	if !slices.Equal(words, []string{"two"}) {
		t.Errorf("the links of %q are %q", part.Text, words)
	}
}
