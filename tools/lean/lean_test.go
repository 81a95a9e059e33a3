package lean

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/markdown"
	"pairhelm/tools/extract/prepare"
)

// excerptOf renders all of a body. In it, @ stands for the address of another site.
func excerptOf(body string) Excerpt {
	address, _ := url.Parse("https://a.example/docs/page?v=2#top")
	doc := dom.Parse([]byte(strings.ReplaceAll(body, "=@", "=https://b.example/")))
	doc.Links = dom.NewLinks(address, "")
	prepare.MarkStructure(doc.Body)
	text, _ := markdown.Render(doc, doc.Body)
	return Excerpt{Markdown: text, Page: address}
}

func TestWhatAModelCannotUseIsDropped(t *testing.T) {
	for name, c := range map[string][2]string{
		"an image's address": {`See <img alt="The flow" src=@f.png>.`, "See (image: The flow)."},
		"an emoji's address": {`Thanks<img alt=":)" src=@s.gif>`, "Thanks :)"},
		"decoration":         {"<p>A<p><img src=@x><ul><li><img src=@y><li>B</ul>", "A\n\n- B"},
		"between two words":  {"a<img src=@x.png>b", "a b"},
		"a thumbnail":        {"a<a href=@large.png><img src=@s.png></a>b", "a b"},
		"a badge":            {`<a href=@1><img alt="Build passing" src=@b.svg></a>`, "[Build passing](https://b.example/1)"},
		"an image in a link": {`<a href=@1><img alt="Logo" src=@b.svg> Home</a>`, "[(image: Logo) Home](https://b.example/1)"},
		"the same page":      {"<a href=#b>Below</a> <a href=#c>↩</a>", "Below "},
		"a footnote":         {"so<a href=#n>1</a> and.<a href=#m>[2]</a>", "so[1] and.[2]"},
		"tracking":           {"<a href=@?UTM_source=a&q=a%20b&gclid=1#s:~:text=y>x</a>", "[x](https://b.example/?q=a%20b#s)"},
		"only tracking":      {"<a href=@p?utm_medium=a>x</a>", "[x](https://b.example/p)"},
		"an address twice":   {"<a href=@>https://b.example</a> <a href=mailto:me@b.example>me@b.example</a>", "https://b.example me@b.example"},
		"a repeat": {"<a href=@t><code>T</code></a> <a href=@u>U</a> <a href=@t><code>T</code></a>",
			"[`T`](https://b.example/t) [U](https://b.example/u) `T`"},
		"a card": {"<p><a href=@p><img src=@i.png></a><p><a href=@p>Title</a><p><a href=@p>More</a>",
			"[Title](https://b.example/p)\n\nMore"},
	} {
		if got := excerptOf(c[0]).Shorten(); got != c[1]+"\n" {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c[1])
		}
	}
}

func TestCodeAndRealLinksStay(t *testing.T) {
	const sample = "![a](https://b.example/a.png) [b](https://b.example/?utm_source=x)"
	for _, body := range []string{
		"<pre>" + sample + "\n\n\nend</pre>",
		"<blockquote><ol><li><pre>```\n" + sample + "</pre>",
		"<code>" + sample + "</code> and " + sample,
		`<math alttext="f[x](https://b.example/?utm_source=x)"></math>`,
		"<a href=?v=3>Other version</a> <a href=@?ref=main>Branch</a>",
		"<a href=@1>Reply</a> <a href=@2>Reply</a> <a href=@1>Reply</a>",
		"Try it!<a href=@start>Start</a>",
	} {
		excerpt := excerptOf(body)
		if got := excerpt.Shorten(); got != excerpt.Markdown.Text {
			t.Errorf("%q became %q", excerpt.Markdown.Text, got)
		}
	}
}

func TestAnExcerptMayStartAndEndAnywhere(t *testing.T) {
	const image = "![a](https://b.example/a.png)"
	excerpt := excerptOf("<pre>" + image + "</pre><p><img alt=a src=@a.png> <a href=@?gclid=1><img alt=b src=@b.png> c</a>")
	whole := excerpt.Markdown
	excerpt.Markdown = whole.Slice(len("```\n"), len(whole.Text))
	if got, want := excerpt.Shorten(), image+"\n```\n\n(image: a) [(image: b) c](https://b.example/)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for cut := range len(whole.Text) {
		excerpt.Markdown = whole.Slice(0, cut)
		excerpt.Markdown.Append(whole.Slice(cut, len(whole.Text)))
		if got := excerpt.Shorten(); !strings.HasPrefix(got, "```\n"+image) || !strings.Contains(got, " c](https://b.example/") {
			t.Errorf("cut at %d, it became %q", cut, got)
		}
	}
}

func TestManyLinksOnThePagesSiteNameItOnce(t *testing.T) {
	var many, want strings.Builder
	for i := range 10 {
		fmt.Fprintf(&many, "<a href=/%d>%[1]d</a> ", i)
		fmt.Fprintf(&want, "[%d](/%[1]d) ", i)
	}
	many.WriteString("<a href=https://a.example.org/>x</a> <a href=http://a.example/y>y</a> <a href=https://a.example//z>z</a>")
	want.WriteString("[x](https://a.example.org/) [y](http://a.example/y) [z](https://a.example//z)\n")
	excerpt := excerptOf(many.String())
	if got := excerpt.Shorten(); got != "[Links that start with / are on https://a.example]\n\n"+want.String() {
		t.Errorf("got %q", got)
	}
	excerpt.KeepSite = true
	if got := excerpt.Shorten(); got != excerpt.Markdown.Text {
		t.Errorf("got %q", got)
	}
}
