package lean

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func shorten(markdown string) string {
	page, _ := url.Parse("https://a.example/docs/page?v=2#top")
	return Excerpt{Markdown: markdown, Page: page}.Shorten()
}

func TestWhatAModelCannotUseIsDropped(t *testing.T) {
	for name, c := range map[string][2]string{
		"an image's address": {"See ![The flow](https://b.example/f.png).", "See (image: The flow)."},
		"an emoji's address": {"Thanks![:)](https://b.example/s.gif)", "Thanks :)"},
		"decoration":         {"A\n\n![](https://b.example/x)\n\n- ![](https://b.example/y)\n- B\n", "A\n\n- B\n"},
		"between two words":  {"a![](https://b.example/x.png)b", "a b"},
		"a thumbnail":        {"a[![](https://b.example/s.png)](https://b.example/large.png)b", "a b"},
		"a badge":            {"[![Build passing](https://b.example/b.svg)](https://ci.example/1)", "[Build passing](https://ci.example/1)"},
		"the same page":      {"[Below](https://a.example/docs/page?v=2#b) [¶](https://a.example/docs/page?v=2#c)", "Below "},
		"a footnote":         {`so[1](https://a.example/docs/page?v=2#n) and.[\[2\]](https://a.example/docs/page?v=2#m)`, "so[1] and.[2]"},
		"tracking":           {"[x](https://b.example/?UTM_source=a&q=a%20b&gclid=1#s:~:text=y)", "[x](https://b.example/?q=a%20b#s)"},
		"only tracking":      {"[x](https://b.example/p?utm_medium=a)", "[x](https://b.example/p)"},
		"an address twice":   {"[https://b.example](https://b.example/) [me@b.example](mailto:me@b.example)", "https://b.example me@b.example"},
		"a repeat": {"[`T`](https://b.example/t) [U](https://b.example/u) [`T`](https://b.example/t)",
			"[`T`](https://b.example/t) [U](https://b.example/u) `T`"},
		"a card": {"[![](https://b.example/i.png)](https://b.example/p)\n\n[Title](https://b.example/p)\n\n[More](https://b.example/p)\n",
			"[Title](https://b.example/p)\n\nMore\n"},
	} {
		if got := shorten(c[0]); got != c[1] {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c[1])
		}
	}
}

func TestCodeAndRealLinksStay(t *testing.T) {
	const sample = "![a](https://b.example/a.png) [b](https://b.example/?utm_source=x)"
	for _, text := range []string{
		"```md\n" + sample + "\n\n\n```\n",
		"````\n```\n" + sample + "\n````\n",
		"> 1. ```\n>    " + sample + "\n>    ```\n",
		"`" + sample + "` and `` `" + sample + "` ``",
		`$f[x](y)$, a[0], \[b\](https://b.example/?utm_source=x)`,
		"[Other version](https://a.example/docs/page?v=3) [Branch](https://b.example/?ref=main)",
		"[Reply](https://b.example/1) [Reply](https://b.example/2) [Reply](https://b.example/1)",
		"Try it![Start](https://b.example/start)",
		"[](https://b.example/only-here)\n\n---\n\n| a |\n|---|\n",
	} {
		if got := shorten(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAnExcerptMayStartInsideCode(t *testing.T) {
	const image = "![a](https://b.example/a.png)\n"
	got := Excerpt{Before: "```\n", Markdown: image + "```\n" + image, Page: &url.URL{}}.Shorten()
	if got != image+"```\n(image: a)\n" {
		t.Errorf("got %q", got)
	}
}

func TestManyLinksOnThePagesSiteNameItOnce(t *testing.T) {
	var many, want strings.Builder
	for i := range 10 {
		fmt.Fprintf(&many, "[%d](https://a.example/%[1]d) ", i)
		fmt.Fprintf(&want, "[%d](/%[1]d) ", i)
	}
	const others = "[x](https://a.example.org/) [y](http://a.example/y) [z](https://a.example//z)"
	if got := shorten(many.String() + others); got != "[Links that start with / are on https://a.example]\n\n"+want.String()+others {
		t.Errorf("got %q", got)
	}
	whole := Excerpt{Markdown: many.String(), Page: &url.URL{Scheme: "https", Host: "a.example"}, KeepSite: true}
	if got := whole.Shorten(); got != many.String() {
		t.Errorf("got %q", got)
	}
}

func FuzzShorten(f *testing.F) {
	f.Add("- [![a](https://b.example/i)](https://a.example/docs/page?v=2) `x` \\[ ![b](https://b.example/)\n```\n")
	f.Fuzz(func(t *testing.T, text string) {
		if got := shorten(text); !strings.Contains(text, "](") && got != text {
			t.Errorf("%q has no link, but became %q", text, got)
		}
	})
}
