package markdown_test

import (
	"net/url"
	"strings"
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"
)

func TestText(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "blocks", HTML: "<h1>One</h1><p>a\n  b<br>c<p>d", Want: "# One\n\na b\nc\n\nd"},
		{Name: "emphasis hugs its words", HTML: "a<b> b </b><i></i><em>c</em><em>d</em>", Want: "a **b** *cd*"},
		{Name: "emphasis across blocks", HTML: "<b><p>a</p><p>b</p></b>", Want: "**a**\n\n**b**"},
		{Name: "names are not escaped", HTML: "snake_case a[0] 2 * 3 a < b C:\\dir", Want: "snake_case a[0] 2 * 3 a < b C:\\dir"},
		{Name: "markup is escaped", HTML: "<p># a *b* &lt;div> [c](d) __init__ &amp;amp;<p>1. e", Want: "\\# a \\*b\\* \\<div> [c\\](d) \\_\\_init__ \\&amp;\n\n1\\. e"},
		{Name: "inline code", HTML: "<code>a´b</code> <code>x</code><tt>y</tt>", Want: "´´ a´b ´´ ´xy´"},
		{Name: "powers", HTML: "2<sup>31</sup>", Want: "2<sup>31</sup>"},
		{Name: "formula", HTML: `<math alttext="x^2"><mi>x</mi><mn>2</mn></math>`, Want: "$x^2$"},
		{Name: "control characters", HTML: "a\x1b[31mb&#27;\u009b<pre>c\x1b\x00d</pre>", Want: "a[31mb\n\n´´´\ncd\n´´´"},
		{Name: "permalink", HTML: `<h2>Use<a href="#use">¶</a></h2>`, Want: "## Use"},
		{Name: "lists", HTML: "<p>x<ol start=9><li>a<ul><li><p>b</p><li>c</ul><li>d</ol>y", Want: "x\n\n9. a\n   - b\n   - c\n10. d\n\ny"},
		{Name: "task list", HTML: "<ul><li><input type=checkbox checked> a</ul>", Want: "- [x] a"},
		{Name: "quote", HTML: "<blockquote><p>a<p>b</blockquote>c", Want: "> a\n>\n> b\n\nc"},
		{Name: "definitions", HTML: "<dl><dt>-a<dt>--all<dd>Everything.</dl>", Want: "**-a**\n**--all**\n\nEverything."},
		{Name: "signature", HTML: `<dl><dt class="sig py">f(<em>*args</em>)<dd>Runs.</dl>`, Want: "´f(*args)´\n\nRuns."},
		{Name: "sections in a list", HTML: "<ul><li><h2>a</h2><p>b<li><h2>c</h2></ul>", Want: "## a\n\nb\n\n## c"},
		{Name: "bracket in its own element", HTML: "<span>&lt;</span>T>", Want: "\\<T>"},
		{Name: "misnested tags", HTML: "<div><b><p>a</b> b</p>c</span></div>d", Want: "**a** b\n\nc\n\nd"},
		{Name: "self-closing svg", HTML: "<svg/>a<svg><title>icon</title><path/></svg>b", Want: "ab"},
	})
}

func TestLinks(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "relative", HTML: `<a href="../a b(1)">a</a> <a href="#x">x</a>`, Want: "[a](https://example.com/a%20b%281%29) [x](https://example.com/docs/page#x)"},
		{Name: "base element", HTML: `<base href="/v2/"><a href=a>a</a>`, Want: "[a](https://example.com/v2/a)"},
		{Name: "script", HTML: `<a href=" JavaScript:go()">a</a>`, Want: "a"},
		{Name: "code", HTML: `<code><a href=/t>T</a></code>`, Want: "[´T´](https://example.com/t)"},
		{Name: "images", HTML: `a <img src=i.png alt="A [b]"><img alt=x src="data:,"><img src=t.gif width=1>`, Want: `a ![A \[b\]](https://example.com/docs/i.png)`},
		{Name: "around blocks", HTML: `<a href=/a><h2>a</h2><p>b</p></a>`, Want: "## [a](https://example.com/a)\n\nb"},
		{Name: "frames", HTML: `<frameset><frame src=a.html></frameset>`, Want: "[a.html](https://example.com/docs/a.html)"},
	})
}

func TestCode(t *testing.T) {
	const code = "´´´\nif a:\n  b\n\nc\n´´´"
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "white space", HTML: "<pre>\nif <code>a</code>:\n  b\n\nc\n</pre>", Want: code},
		{Name: "breaks", HTML: "<pre>if a:<br>&nbsp;&nbsp;b<br><br>c</pre>", Want: code},
		{Name: "div lines", HTML: "<div class=fragment><div class=line>if a:</div>\n<div class=line>  b</div><div class=line></div><div class=line>c</div><div class=tip>t</div></div>", Want: code},
		{Name: "unnamed div lines", HTML: "<div class=code><div>if a:</div><div>  b</div><div><br></div><div>c</div></div>", Want: code},
		{Name: "span lines", HTML: "<pre><span class=line>if a:</span><span class=line>  b</span><span class=line></span><span class=line>c</span></pre>", Want: code},
		{Name: "span lines with newlines", HTML: "<pre><span class=line>if a:</span>\n<span class=line>  b</span>\n<span class=line></span>\n<span class=line>c</span></pre>", Want: code},
		{Name: "span lines with breaks", HTML: "<pre><span class=token-line>if a:<br></span><span class=token-line>  b<br></span><span class=token-line>\n<br></span><span class=token-line>c<br></span></pre>", Want: code},
		{Name: "inline numbers", HTML: "<pre><span class=linenos>1</span>if a:\n<span class=linenos>2</span>  b\n\n<span style='user-select: none'>4 </span>c</pre>", Want: code},
		{Name: "column of numbers", HTML: "<table><tr><td><pre>1\n2\n3\n4</pre><td><pre>if a:\n  b\n\nc</pre></table>", Want: code},
		{Name: "numbered rows", HTML: "<table><tr><td data-line-number=1><td>if a:<tr><td data-line-number=2><td>  b<tr><td data-line-number=3><td>\n<tr><td data-line-number=4><td>c</table>", Want: code},
		{Name: "code without pre", HTML: "<div><code>if a:\n  b\n\nc</code></div>", Want: code},
		{Name: "fence inside", HTML: "<pre>´´´go\nx\n´´´</pre>", Want: "´´´´\n´´´go\nx\n´´´\n´´´´"},
		{Name: "in a quote in a list", HTML: "<ul><li>a<blockquote><pre>b\n\n c</pre></blockquote></ul>", Want: "- a\n\n  > ´´´\n  > b\n  >\n  >  c\n  > ´´´"},
		{Name: "language on code", HTML: `<pre><code class="hljs language-go">x</code></pre>`, Want: "´´´go\nx\n´´´"},
		{Name: "language on wrapper", HTML: `<div class="highlight-c++"><div class=highlight><pre>x</pre></div></div>`, Want: "´´´c++\nx\n´´´"},
		{Name: "hidden tab", HTML: `<pre>a</pre><div role=tabpanel hidden><pre data-lang=sh>b</pre></div>`, Want: "´´´\na\n´´´\n\n´´´sh\nb\n´´´"},
	})
}

func TestTables(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "header", HTML: "<table><caption>T</caption><tr><th>a<th>b<tr><td>1|2<td><code>x|y</code></table>", Want: "T\n\n| a | b |\n|---|---|\n| 1\\|2 | ´x\\|y´ |"},
		{Name: "no header", HTML: "<table><td>a<td>b</table>", Want: "| | |\n|---|---|\n| a | b |"},
		{Name: "lines in a cell", HTML: "<table><tr><th>a<th>b<tr><td><p>1<p>2<td><ul><li>x<li>y</ul></table>", Want: "| a | b |\n|---|---|\n| 1<br>2 | - x<br>- y |"},
		{Name: "spans", HTML: "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5</table>", Want: "| a | | b |\n|---|---|---|\n| 1 | 2 | 3 |\n| | 4 | 5 |"},
		{Name: "huge span", HTML: "<table><tr><th colspan=10000000>a<th>b<tr><td>1<td>2</table>", Want: "| a | b |\n|---|---|\n| 1 | 2 |"},
		{Name: "code in a cell", HTML: "<table><tr><td>a<td><pre>b\n c</pre></table>", Want: "<table>\n<tr><td>a</td><td>\n\n´´´\nb\n c\n´´´\n\n</td></tr>\n</table>"},
		{Name: "heading row", HTML: "<table><tr><td colspan=2><h2>T</h2><tr><td>a<td>b</table>", Want: "## T\n\n| | |\n|---|---|\n| a | b |"},
		{Name: "layout", HTML: "<table><tr><td>x<td><table><tr><th>a<th>b</table></table>", Want: "x\n\n| a | b |\n|---|---|"},
		{Name: "roles", HTML: "<div role=table><div role=row><span role=columnheader>a</span><span role=columnheader>b</span></div></div>", Want: "| a | b |\n|---|---|"},
		{Name: "CSS grid", HTML: "<div class=table><div class=table-header>a</div><div class=table-header>b</div><div>1</div><div>2</div></div>", Want: "| a | b |\n|---|---|\n| 1 | 2 |"},
		{Name: "stray text", HTML: "<table>x<tr><th>a<th>b</table>", Want: "x\n\n| a | b |\n|---|---|"},
	})
}

func TestPlainText(t *testing.T) {
	page := extract.HTML([]byte(`<h1>A *b*</h1><ul><li><a href=/c>c</a> 2<sup>8</sup></ul><pre> d</pre><table><tr><td>e<td>f<tr><td>g<td>h</table>`), nil)
	if want := "A *b*\n\nc 2^8\n\n d\n\ne\tf\ng\th\n"; page.Text != want {
		t.Errorf("got %q, want %q", page.Text, want)
	}
}

func TestAnchorsNameTheirLines(t *testing.T) {
	page := extract.HTML([]byte(`<p>intro</p><section id=a><span id=b></span><h2>First<a id=c href="#c">#</a></h2>
		<pre id=d>x

y</pre><a name=e></a><h2 id=f>Second</h2><table><tr><th>k<th>v<tr id=g><td>row<td><a id=h></a>1</table>
		<dl><dt id=i>term</dl><ul><li>one<li id=j>two</ul><p id=a>again`), nil)
	lines := strings.Split(page.Markdown, "\n")
	for id, want := range map[string]string{
		"a": "## First", "b": "## First", "c": "## First", "d": "```", "e": "## Second", "f": "## Second",
		"g": "| row | 1 |", "h": "| row | 1 |", "i": "**term**", "j": "- two",
	} {
		if n := page.Anchors[id]; n == 0 || lines[n-1] != want {
			t.Errorf("#%s is line %d, want the line %q of:\n%s", id, n, want, page.Markdown)
		}
	}
}

func TestLinksLeaveOutThePassword(t *testing.T) {
	base := pagetest.Address()
	base.User = url.UserPassword("me", "secret")
	if got := extract.HTML([]byte(`<a href=a>a</a>`), base).Markdown; strings.Contains(got, "secret") || base.User == nil {
		t.Errorf("got %q, and the caller's address is %s", got, base)
	}
}

func TestTeXScripts(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "inline", HTML: `<p>So <script type="math/tex">a_1 < b^*</script> holds.`, Want: "So $a_1 < b^*$ holds."},
		{Name: "display", HTML: `a<script type="math/tex; mode=display">% <![CDATA[` + "\n" + `x &= 1 %]]></script>b`, Want: "a\n\n$$x &= 1$$\n\nb"},
		{Name: "with its preview", HTML: `<p>So <span class=MathJax_Preview>x^2</span><script type="math/tex">x^2</script>.`, Want: "So $x^2$."},
	})
	pagetest.Check(t, []pagetest.Case{{
		Name: "in a story",
		HTML: pagetest.Social + `<article>` + pagetest.Story() + `<script type="math/tex; mode=display">e = mc^2</script>` + pagetest.Story() + `</article>`,
		Keep: []string{"$$e = mc^2$$"},
	}})
}
