package extract_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"

	readability "github.com/go-shiori/go-readability"
	"golang.org/x/net/html"
)

// newsPage has the proportions of a real one: mostly scripts and menus.
func newsPage() []byte {
	return []byte(pagetest.Social + "<title>Bridge</title>" + strings.Repeat("<script>"+strings.Repeat("track({a:1});", 300)+"</script>", 20) +
		strings.Repeat(`<div class="menu"><div>`+strings.Repeat(pagetest.Menu, 10)+"</div></div>", 20) +
		`<div class="page"><div class="story">` + strings.Repeat(pagetest.Story(), 6) + "</div>" +
		strings.Repeat(`<div class="card"><h3><a href="/other">Another story</a></h3><p>`+pagetest.Sentence+"</p></div>", 40) + "</div>")
}

func referencePage(sections int) []byte {
	page := []byte("<title>API</title><nav>" + pagetest.Menu + "</nav><main>")
	for i := range sections {
		page = fmt.Appendf(page, `<section id="f%d"><h2>f%[1]d</h2><p>Takes a <a href="t#t"><code>T</code></a>. %s</p>
<pre><span class="k">if</span> ok {
	f()
}</pre><table><tr><th>Name</th><th>Use</th></tr><tr><td>t</td><td>%[2]s</td></tr></table></section>`, i, pagetest.Sentence)
	}
	return page
}

func threadPage(posts int) []byte {
	return []byte(pagetest.Social + pagetest.Numbered(`<div class="post"><div class="byline"><a href="/u/%d">member%[1]d</a> <time>May 3, 2024</time></div>`+
		`<div class="post-body"><blockquote>`+pagetest.Sentence+`</blockquote><p>Reply %[1]d. `+pagetest.Sentence+`</p></div><a href="/report">Report</a></div>`, posts))
}

func Benchmark(b *testing.B) {
	for _, page := range []struct {
		name   string
		source []byte
	}{
		{name: "news", source: newsPage()},
		{name: "reference", source: referencePage(300)},
		{name: "reference-x10", source: referencePage(3000)},
		{name: "thread", source: threadPage(300)},
		{name: "thread-x10", source: threadPage(3000)},
	} {
		run := func(name string, convert func() error) {
			b.Run(page.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(page.source)))
				b.ReportAllocs()
				for b.Loop() {
					if err := convert(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("extract", func() error { extract.HTML(page.source, pagetest.Address()); return nil })
		run("html.Parse", func() error { _, err := html.Parse(bytes.NewReader(page.source)); return err })
		run("go-readability", func() error {
			_, err := readability.FromReader(bytes.NewReader(page.source), pagetest.Address())
			return err
		})
	}
}
