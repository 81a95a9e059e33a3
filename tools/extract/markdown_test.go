package extract

import (
	"net/url"
	"strings"
	"testing"
)

// markdownCase is a body and its Markdown, where ´ stands for a backtick.
type markdownCase struct{ name, html, want string }

func pageAddress() *url.URL {
	return &url.URL{Scheme: "https", Host: "example.com", Path: "/docs/page"}
}

func checkMarkdown(t *testing.T, cases []markdownCase) {
	t.Helper()
	ticks := strings.NewReplacer("´", "`")
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := HTML([]byte(ticks.Replace(c.html)), pageAddress()).Markdown
			if want := ticks.Replace(c.want) + "\n"; got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestText(t *testing.T) {
	checkMarkdown(t, []markdownCase{
		{"blocks", "<h1>One</h1><p>a\n  b<br>c<p>d", "# One\n\na b\nc\n\nd"},
		{"emphasis hugs its words", "a<b> b </b><i></i><em>c</em><em>d</em>", "a **b** *cd*"},
		{"emphasis across blocks", "<b><p>a</p><p>b</p></b>", "**a**\n\n**b**"},
		{"names are not escaped", "snake_case a[0] 2 * 3 a < b C:\\dir", "snake_case a[0] 2 * 3 a < b C:\\dir"},
		{"markup is escaped", "<p># a *b* &lt;div> [c](d) __init__ &amp;amp;<p>1. e", "\\# a \\*b\\* \\<div> [c\\](d) \\_\\_init__ \\&amp;\n\n1\\. e"},
		{"inline code", "<code>a´b</code> <code>x</code><tt>y</tt>", "´´ a´b ´´ ´xy´"},
		{"powers", "2<sup>31</sup>", "2<sup>31</sup>"},
		{"formula", `<math alttext="x^2"><mi>x</mi><mn>2</mn></math>`, "$x^2$"},
		{"control characters", "a\x1b[31mb&#27;\u009b<pre>c\x1b\x00d</pre>", "a[31mb\n\n´´´\ncd\n´´´"},
		{"permalink", `<h2>Use<a href="#use">¶</a></h2>`, "## Use"},
		{"lists", "<p>x<ol start=9><li>a<ul><li><p>b</p><li>c</ul><li>d</ol>y", "x\n\n9. a\n   - b\n   - c\n10. d\n\ny"},
		{"task list", "<ul><li><input type=checkbox checked> a</ul>", "- [x] a"},
		{"quote", "<blockquote><p>a<p>b</blockquote>c", "> a\n>\n> b\n\nc"},
		{"definitions", "<dl><dt>-a<dt>--all<dd>Everything.</dl>", "**-a**\n**--all**\n\nEverything."},
		{"signature", `<dl><dt class="sig py">f(<em>*args</em>)<dd>Runs.</dl>`, "´f(*args)´\n\nRuns."},
		{"sections in a list", "<ul><li><h2>a</h2><p>b<li><h2>c</h2></ul>", "## a\n\nb\n\n## c"},
		{"bracket in its own element", "<span>&lt;</span>T>", "\\<T>"},
		{"misnested tags", "<div><b><p>a</b> b</p>c</span></div>d", "**a** b\n\nc\n\nd"},
		{"self-closing svg", "<svg/>a<svg><title>icon</title><path/></svg>b", "ab"},
	})
}

func TestLinks(t *testing.T) {
	checkMarkdown(t, []markdownCase{
		{"relative", `<a href="../a b(1)">a</a> <a href="#x">x</a>`, "[a](https://example.com/a%20b%281%29) [x](https://example.com/docs/page#x)"},
		{"base element", `<base href="/v2/"><a href=a>a</a>`, "[a](https://example.com/v2/a)"},
		{"script", `<a href=" JavaScript:go()">a</a>`, "a"},
		{"code", `<code><a href=/t>T</a></code>`, "[´T´](https://example.com/t)"},
		{"images", `a <img src=i.png alt="A [b]"><img alt=x src="data:,"><img src=t.gif width=1>`, `a ![A \[b\]](https://example.com/docs/i.png)`},
		{"around blocks", `<a href=/a><h2>a</h2><p>b</p></a>`, "## [a](https://example.com/a)\n\nb"},
		{"frames", `<frameset><frame src=a.html></frameset>`, "[a.html](https://example.com/docs/a.html)"},
	})
}

func TestCode(t *testing.T) {
	const code = "´´´\nif a:\n  b\n\nc\n´´´"
	checkMarkdown(t, []markdownCase{
		{"white space", "<pre>\nif <code>a</code>:\n  b\n\nc\n</pre>", code},
		{"breaks", "<pre>if a:<br>&nbsp;&nbsp;b<br><br>c</pre>", code},
		{"div lines", "<div class=fragment><div class=line>if a:</div>\n<div class=line>  b</div><div class=line></div><div class=line>c</div><div class=tip>t</div></div>", code},
		{"unnamed div lines", "<div class=code><div>if a:</div><div>  b</div><div><br></div><div>c</div></div>", code},
		{"span lines", "<pre><span class=line>if a:</span><span class=line>  b</span><span class=line></span><span class=line>c</span></pre>", code},
		{"span lines with newlines", "<pre><span class=line>if a:</span>\n<span class=line>  b</span>\n<span class=line></span>\n<span class=line>c</span></pre>", code},
		{"span lines with breaks", "<pre><span class=token-line>if a:<br></span><span class=token-line>  b<br></span><span class=token-line>\n<br></span><span class=token-line>c<br></span></pre>", code},
		{"inline numbers", "<pre><span class=linenos>1</span>if a:\n<span class=linenos>2</span>  b\n\n<span style='user-select: none'>4 </span>c</pre>", code},
		{"column of numbers", "<table><tr><td><pre>1\n2\n3\n4</pre><td><pre>if a:\n  b\n\nc</pre></table>", code},
		{"numbered rows", "<table><tr><td data-line-number=1><td>if a:<tr><td data-line-number=2><td>  b<tr><td data-line-number=3><td>\n<tr><td data-line-number=4><td>c</table>", code},
		{"code without pre", "<div><code>if a:\n  b\n\nc</code></div>", code},
		{"fence inside", "<pre>´´´go\nx\n´´´</pre>", "´´´´\n´´´go\nx\n´´´\n´´´´"},
		{"in a quote in a list", "<ul><li>a<blockquote><pre>b\n\n c</pre></blockquote></ul>", "- a\n\n  > ´´´\n  > b\n  >\n  >  c\n  > ´´´"},
		{"language on code", `<pre><code class="hljs language-go">x</code></pre>`, "´´´go\nx\n´´´"},
		{"language on wrapper", `<div class="highlight-c++"><div class=highlight><pre>x</pre></div></div>`, "´´´c++\nx\n´´´"},
		{"hidden tab", `<pre>a</pre><div role=tabpanel hidden><pre data-lang=sh>b</pre></div>`, "´´´\na\n´´´\n\n´´´sh\nb\n´´´"},
	})
}

func TestTables(t *testing.T) {
	checkMarkdown(t, []markdownCase{
		{"header", "<table><caption>T</caption><tr><th>a<th>b<tr><td>1|2<td><code>x|y</code></table>", "T\n\n| a | b |\n|---|---|\n| 1\\|2 | ´x\\|y´ |"},
		{"no header", "<table><td>a<td>b</table>", "| | |\n|---|---|\n| a | b |"},
		{"lines in a cell", "<table><tr><th>a<th>b<tr><td><p>1<p>2<td><ul><li>x<li>y</ul></table>", "| a | b |\n|---|---|\n| 1<br>2 | - x<br>- y |"},
		{"spans", "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5</table>", "| a | | b |\n|---|---|---|\n| 1 | 2 | 3 |\n| | 4 | 5 |"},
		{"huge span", "<table><tr><th colspan=10000000>a<th>b<tr><td>1<td>2</table>", "| a | b |\n|---|---|\n| 1 | 2 |"},
		{"code in a cell", "<table><tr><td>a<td><pre>b\n c</pre></table>", "<table>\n<tr><td>a</td><td>\n\n´´´\nb\n c\n´´´\n\n</td></tr>\n</table>"},
		{"heading row", "<table><tr><td colspan=2><h2>T</h2><tr><td>a<td>b</table>", "## T\n\n| | |\n|---|---|\n| a | b |"},
		{"layout", "<table><tr><td>x<td><table><tr><th>a<th>b</table></table>", "x\n\n| a | b |\n|---|---|"},
		{"roles", "<div role=table><div role=row><span role=columnheader>a</span><span role=columnheader>b</span></div></div>", "| a | b |\n|---|---|"},
		{"CSS grid", "<div class=table><div class=table-header>a</div><div class=table-header>b</div><div>1</div><div>2</div></div>", "| a | b |\n|---|---|\n| 1 | 2 |"},
		{"stray text", "<table>x<tr><th>a<th>b</table>", "x\n\n| a | b |\n|---|---|"},
	})
}

func TestPlainText(t *testing.T) {
	page := HTML([]byte(`<h1>A *b*</h1><ul><li><a href=/c>c</a> 2<sup>8</sup></ul><pre> d</pre><table><tr><td>e<td>f<tr><td>g<td>h</table>`), nil)
	if want := "A *b*\n\nc 2^8\n\n d\n\ne\tf\ng\th\n"; page.Text != want {
		t.Errorf("got %q, want %q", page.Text, want)
	}
}

func TestAnchorsNameTheirLines(t *testing.T) {
	page := HTML([]byte(`<p>intro</p><section id=a><span id=b></span><h2>First<a id=c href="#c">#</a></h2>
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
	base := pageAddress()
	base.User = url.UserPassword("me", "secret")
	if got := HTML([]byte(`<a href=a>a</a>`), base).Markdown; strings.Contains(got, "secret") || base.User == nil {
		t.Errorf("got %q, and the caller's address is %s", got, base)
	}
}
