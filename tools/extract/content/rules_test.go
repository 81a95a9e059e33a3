package content_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

func TestWhatOnlyLooksLikeClutter(t *testing.T) {
	const lines = "Of <b>this</b> <a href=/a>and</a> <i>EXTRA</i> things. "
	pagetest.Check(t, keeping(map[string]string{
		"the source of a quote":          inStory(`<blockquote><p>We did it.<footer>EXTRA</footer></blockquote>`),
		"a link in a quote":              inStory(`<blockquote><p>We did it, at long last.<p><a href=/x>EXTRA</a></blockquote>`),
		"a name in a sentence":           inStory(`<p>` + pagetest.Sentence + `So says <span class=author>EXTRA</span>.`),
		"a long text with a name":        inStory(`<section class=meta><p>EXTRA. ` + strings.Repeat(pagetest.Sentence, 9) + `</section>`),
		"a first line with a year":       aroundStory(`<p>The EXTRA budget for 2024`, ""),
		"a first line with a time":       aroundStory(`<p>An EXTRA train at 6:15`, ""),
		"a word of the title":            aroundStory(`<p>EXTRA`, ""),
		"a headline and no title":        pagetest.Social + `<div><h1>EXTRA</h1>` + pagetest.Story() + `</div>`,
		"a story called a gallery":       pagetest.Social + `<div class=gallery><p>EXTRA. ` + pagetest.Sentence + pagetest.Story() + `</div>`,
		"a story in an aside":            pagetest.Social + `<aside><p>EXTRA. ` + pagetest.Sentence + pagetest.Story() + `</aside>` + strings.Repeat(note, 3),
		"the end of a line":              pagetest.Social + `<div>` + strings.Repeat(pagetest.Sentence, 3) + lines + pagetest.Story() + `</div>`,
		"teasers with tables":            inStory(`<div>` + pagetest.Numbered(`<div><h3><a href=/%d>Model</a></h3><table><td>EXTRA<td>`+pagetest.Sentence+`</table></div>`, 2) + `</div>`),
		"a label in running text":        inStory(`<aside class=note><p>` + pagetest.Sentence + `<div class=widget>EXTRA</div></aside>`),
		"a section named by its heading": inStory(`<div id=extra-costs><h2>Extra costs</h2><p>EXTRA. ` + pagetest.Sentence + `</div>`),
		"a date in a first sentence":     pagetest.Social + `<div><b>EXTRA, May 3, 2024 at 10:15</b> ` + pagetest.Sentence + pagetest.Story() + `</div>`,
		"a heading before an image":      aroundStory("", `<h2>EXTRA</h2><p>The end.</p><div></div>`),
		"lines with a break":             pagetest.Social + `<div>` + pagetest.Story() + strings.Repeat(pagetest.Sentence, 2) + `<br><i>a</i><br><img src=a.png alt=EXTRA></div>`,
		"one teaser in a story":          inStory(`<div><h3><a href=/a>The other bridge</a></h3><p>EXTRA. ` + pagetest.Sentence + pagetest.Sentence + `</div>`),
		"sections that link to self":     inStory(`<div>` + pagetest.Numbered(`<div><h3><a href=#%d>Part</a></h3><p>EXTRA. `+pagetest.Sentence+`</div>`, 2) + `</div>`),
		"headings with a link":           inStory(`<div>` + pagetest.Numbered(`<div><h3>What we learnt from <a href=/%d>it</a></h3><p>EXTRA. `+pagetest.Sentence+`</div>`, 2) + `</div>`),
		"long parts under links":         inStory(`<div>` + pagetest.Numbered(`<div><h3><a href=/%d>Part</a></h3><p>EXTRA. `+strings.Repeat(pagetest.Sentence, 12)+`</div>`, 2) + `</div>`),
	}))
}

func TestWhatOnlyLooksLikeText(t *testing.T) {
	pagetest.Check(t, dropping(inStory, map[string]string{
		"the label of a plain block": `<div aria-label=EXTRA>Offer</div>`,
		"a note that is a link":      `<aside class=note><a href=/a>An EXTRA story</a>.</aside>`,
		"a caption's list":           `<div class=caption><ul><li>EXTRA</ul></div>`,
		"a list of links":            `<ul class=widget><li><a href=/a>EXTRA</a></ul>`,
		"a promotion's list":         `<div class=related><h2>EXTRA</h2><h2>More</h2></div>`,
		"a sentence that is a link":  `<div class=widget>See <a href=/x>an EXTRA story about the bridge.</a></div>`,
		"a long promotion":           `<div class=promo>EXTRA ` + strings.Repeat("buy now ", 30) + `</div>`,
		"a note that is an advert":   `<aside class="note promo">EXTRA</aside>`,
	}))
}

func TestWhatOnlyLooksLikeFurniture(t *testing.T) {
	text := manual + pagetest.Story()
	const table = `<table><tr><td>EXTRA<td>5</table>`
	const someLinks = `EXTRA words about it, and then <a href=/a>a link to some more</a>`
	pagetest.Check(t, keeping(map[string]string{
		"a form with a table":               text + `<form>` + table + `</form>`,
		"a promotion with a table":          pagetest.Social + text + `<div class=subscription>` + table + `</div>`,
		"a promotion with sections":         pagetest.Social + text + `<div class=sharing><h2>EXTRA</h2><h2>How</h2></div>`,
		"a promotion in a plain manual":     text + `<div class=sharing>EXTRA</div>`,
		"a dialog in a plain manual":        text + `<div class=modal>EXTRA</div>`,
		"a dialog that is much of the page": pagetest.Social + text + `<div class=modal><h2>EXTRA</h2><h2>How</h2>` + strings.Repeat(note, 10) + `</div>`,
		"a header with much to say":         `<header><h2>EXTRA</h2>` + note + note + twoLinks + `</header>` + text,
		"an empty sidebar's image":          text + `<div class=menu><img src=a.png alt=EXTRA></div>`,
		"a column with code":                `<div><pre>a</pre>` + twoLinks + `</div><div>` + text + `</div>`,
		"much beside content":               `<div class=content>` + text + `</div><p>EXTRA` + strings.Repeat(note, 3),
		"a paragraph beside long content":   pagetest.Social + `<main><div class=content>` + text + strings.Repeat(pagetest.Story(), 5) + `</div><p>EXTRA` + strings.Repeat(note, 5) + `</main>`,
		"a dialog with the title":           pagetest.Social + text + `<div class=modal><h1>EXTRA</h1><h2>How</h2></div>`,
		"comments in a plain manual":        text + `<div class=comments>EXTRA</div>`,
		"contents on other pages":           text + `<div class=toc><a href=/a>EXTRA</a></div>`,
		"an outline in words":               text + `<div class=outline>EXTRA</div>`,
		"the source of a quote":             text + `<blockquote><p>We did it.<footer>EXTRA</footer></blockquote>`,
		"a footer early on":                 `<footer>EXTRA</footer>` + text + pagetest.Story(),
		"a header late on":                  text + `<header><img src=a.png>EXTRA</header>`,
		"a header in the main part":         `<main><header><img src=a.png>EXTRA</header>` + text + `</main>`,
		"a header with a heading":           `<header><img src=a.png><h2>EXTRA</h2></header>` + text,
		"a header with a title":             `<header><img src=a.png><p class=title>EXTRA</header>` + text,
		"an aside in the main part":         `<main>` + text + `<aside>` + someLinks + `</aside></main>`,
		"a label in the main part":          `<main>` + text + `<div class=menu>EXTRA</div></main>`,
		"a sentence called a menu":          text + `<div class=menu>EXTRA. ` + pagetest.Sentence + `</div>`,
		"a text called a menu":              text + `<div class=menu>` + strings.Repeat(pagetest.Sentence, 3) + someLinks + `</div>`,
		"a cell called a menu":              text + `<table><tr><th>a<th>b<tr><td class=menu>EXTRA<td><p>c</table>`,
		"a column with the title":           `<div><h1><a href=/>EXTRA</a></h1></div><div><h2>Use</h2><pre>a</pre>` + pagetest.Story() + `</div>`,
		"a column that is a section":        `<section><h2><a href=/a>EXTRA</a></h2></section><section>` + text + `</section>`,
		"links of another element":          `<p><a href=/a>EXTRA</a></p><div>` + text + `</div>`,
		"beside one of many sections":       `<div><p>EXTRA</div><div class="section content">` + text + `</div>`,
		"short sections beside content":     pagetest.Social + `<main><div class=content>` + text + `</div><h2>EXTRA</h2><h2>More</h2></main>`,
		"a part beside content":             pagetest.Social + `<main><div class=content>` + text + `</div><p>EXTRA` + strings.Repeat(note, 3) + `</main>`,
		"beside content in a manual":        `<main><div class=content>` + text + `</div><p>EXTRA</main>`,
		"sections beside it":                `<div class=content>` + text + `</div><h2>EXTRA</h2><h2>More</h2>`,
		"a term beside a definition":        pagetest.Social + `<dl><dt>EXTRA<dd class=content>` + text + `</dl>`,
		"a cell beside a cell":              pagetest.Social + `<table><tr><th>EXTRA<th>b<tr><td>a<td class=content>` + text + `</table>`,
	}))
}

func TestWhatAnOverviewKeeps(t *testing.T) {
	features := pagetest.Numbered(`<section><h2>Feature %d</h2><div>The council likes it, reason %[1]d.</div></section>`, 30)
	page := func(head, markup string) string {
		return head + `<main><h1>Kettle</h1>` + features + markup + `</main>`
	}
	pagetest.Check(t, keeping(map[string]string{
		"a card that is a button":            page(product, `<div class=btn><h3>EXTRA</h3></div>`),
		"a sentence on a button":             page(product, `<div class=btn>EXTRA. `+pagetest.Sentence+`</div>`),
		"a filter in a sentence":             page(product, `<p>It has an <span class=filter>EXTRA filter</span>.`),
		"a count of reviews":                 page(product, `<p>It has <span class=reviews>EXTRA reviews</span>.`),
		"an offer in a sentence":             page(product, `<p>It has an <span class=promo>EXTRA year</span>.`+strings.Repeat(pagetest.Sentence, 2)),
		"the reviews of a service":           page(website, `<div class=reviews>EXTRA</div>`),
		"a section on the author":            page(website, `<div class=author><h3>EXTRA</h3></div>`),
		"a text on the author":               page(website, `<div class=author>EXTRA. `+strings.Repeat(pagetest.Sentence, 3)+`</div>`),
		"items in a wrapper called a filter": page(website, `<div class=filter>`+pagetest.Numbered(`<div><h3><a href=/%d>EXTRA</a></h3></div>`, 2)+`</div>`),
		"filters that are the page":          website + `<main><div class=filters>` + labels(30) + `</div></main>`,
		"lines that are links":               page(product, `<ul>`+pagetest.Numbered(`<li><a href=/%d>An EXTRA guide</a>`, 3)+`</ul>`),
		"a date in a table":                  page(website, `<table><tr><td>Made<td class=date>EXTRA</table>`),
		"two other products":                 page(product, `<div>`+pagetest.Numbered(`<div><p><a href=/%d>An EXTRA kettle</a></div>`, 2)+`</div>`),
		"features with a short link":         page(product, `<div>`+pagetest.Numbered(`<div><p>EXTRA %d <a href=/n>Note</a></div>`, 3)+`</div>`),
		"links after a description":          page(product, `<div><p>EXTRA. `+pagetest.Sentence+`</p>`+pagetest.Numbered(`<div><p><a href=/%d>The manual, part %[1]d</a></div>`, 3)+`</div>`),
	}))
}

func TestWhatIsNoMenuOfFilters(t *testing.T) {
	items := `<div>` + pagetest.Numbered(`<div><p><a href=/p/%d>Kettle model %[1]d</a></div>`, 12) + `</div>`
	links := func(item string, count int) string {
		return `<div class=filters>` + pagetest.Numbered(item, count) + `</div>` + items
	}
	boxes := func(item string, count int) string { return `<div>` + pagetest.Numbered(item, count) + `</div>` }
	const box = `<p><input type=checkbox>EXTRA %d</p>`
	pagetest.Check(t, keeping(map[string]string{
		"a few links":             links(`<a href=/%d>EXTRA</a>`, 3),
		"pictures of filters":     links(`<a href=/%d><img src=a.png>EXTRA</a>`, 9),
		"filters described":       links(`<p><a href=/%d>EXTRA</a> `+pagetest.Sentence, 9),
		"with the title":          `<div class=filters><h1>EXTRA</h1>` + pagetest.Numbered(`<a href=/%d>Blue</a>`, 9) + `</div>` + items,
		"boxes and no items":      boxes(box, 20) + `<div>` + pagetest.Story() + `</div>`,
		"long links with a count": boxes(`<a href=/%d>An EXTRA title that is too long to be a choice in a menu (2)</a>`, 9) + items,
		"a few boxes":             boxes(box, 2) + items,
		"boxes and a text":        `<div>` + note + pagetest.Numbered(box, 20) + `</div>` + items,
		"boxes among labels":      `<div>` + pagetest.Numbered(`<p>A label with the number %d</p>`, 20) + pagetest.Numbered(box, 4) + `</div>` + items,
		"only counted links":      boxes(`<div><p><a href=/%d>An EXTRA category</a> (4)</div>`, 20),
	}))
	pagetest.Check(t, []pagetest.Case{{
		Name: "but named links beside a text",
		HTML: `<div class=filters>` + pagetest.Numbered(`<a href=/%d>EXTRA</a>`, 9) + `</div>` + pagetest.Story(),
		Drop: []string{"EXTRA"},
	}})
}

func TestWhatIsNoFeedBesideAStory(t *testing.T) {
	after := func(markup string) string {
		return pagetest.Social + `<link rel=canonical href=https://a.example/><article>` + headline + `<pre>a</pre>` + shortStory + `</article><pre>b</pre>` + markup
	}
	parts := func(part string) string { return after(pagetest.Numbered(part, 3)) }
	pagetest.Check(t, keeping(map[string]string{
		"sections":                     parts(`<div><h2>EXTRA %d</h2>` + note + `</div>`),
		"sections that link to a note": parts(`<div><h2>EXTRA %d</h2>` + note + `<a href=#top>Top</a></div>`),
		"sections with a link":         parts(`<div><h2>EXTRA %d</h2><p>` + pagetest.Sentence + `<a href=/a>Read on</a></div>`),
		"notes with a source":          parts(`<div><p>EXTRA %d. ` + pagetest.Sentence + `</p><a href=/a>Source</a></div>`),
		"a link after a paragraph":     parts(`<div>` + note + `<p><a href=/%d>An EXTRA report</a> says so.</div>`),
		"a link late in a line":        parts(`<p>See <a href=/%d>an EXTRA report</a>. ` + pagetest.Sentence),
		"a link and a long text":       parts(`<p><a href=/%d>An EXTRA part</a></p><p>` + strings.Repeat(pagetest.Sentence, 12)),
		"a short link first":           parts(`<p><a href=/%d>Ann</a> is EXTRA. ` + pagetest.Sentence),
		"three paragraphs each":        parts(`<div><h2><a href=/%d>An EXTRA part</a></h2>` + note + note + note + `</div>`),
		"one long paragraph each":      parts(`<p><a href=/%d>An EXTRA part</a> ` + strings.Repeat(pagetest.Sentence, 12)),
		"the text around a feed":       after(`<div><p>EXTRA. ` + pagetest.Sentence + pagetest.Numbered(`<p><a href=/%d>Another story</a> `+pagetest.Sentence, 3) + `</div>`),
	}))
}

func TestMoreWaysToFindAStory(t *testing.T) {
	var cases []pagetest.Case
	for name, page := range map[string]string{
		"a body by microdata":    pagetest.Social + headline + `<div itemprop=articleBody><section><div>` + pagetest.Sentence + `</div></section></div>` + teasers(""),
		"links to its own site":  pagetest.Social + `<link rel=canonical href=https://a.example/>` + headline + `<div>` + shortStory + `</div>` + teasers("https://www.a.example"),
		"relative links":         pagetest.Social + `<link rel=canonical href=https://a.example/>` + headline + `<div>` + shortStory + `</div>` + teasers(""),
		"an unknown site":        pagetest.Social + headline + `<div>` + shortStory + `</div>` + teasers("https://b.example"),
		"others beside an end":   `<link rel=canonical href=https://a.example/><article>` + headline + note + `</article>` + teasers("https://b.example"),
		"a logo that is a link":  pagetest.Social + `<h1><a href=/>News</a></h1>` + otherText + `<article>` + headline + shortStory + `</article>`,
		"a headline with a link": pagetest.Social + `<title>Bridge to be repaired at last</title>` + otherText + `<article><h1><a href=/a>Bridge to be repaired at last</a></h1>` + shortStory + `</article>`,
		"a body in a body":       pagetest.Social + headline + `<div class=post-content><div class=post-text>` + shortStory + `</div>` + otherText + `</div>`,
		"a body with no text":    pagetest.Social + headline + `<div class=post-content>` + shortStory + `</div><div class=post-content>EXTRA</div>` + otherText,
		"teasers as articles":    pagetest.Social + headline + `<article>` + note + `</article>` + pagetest.Numbered(`<article><h3><a href=/%d>EXTRA story</a></h3>`+note+`</article>`, 20),
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: page, Keep: []string{"The council"}, Drop: []string{"EXTRA"}, Warning: beside})
	}
	pagetest.Check(t, cases)
}

func TestWhatAnIDDoesNotMakeATopic(t *testing.T) {
	page := func(markup string) string {
		return pagetest.Social + `<article>` + pagetest.Story() + markup + `</article>`
	}
	pagetest.Check(t, dropping(page, map[string]string{
		"a form":  `<div id=newsletter><h2>Newsletter</h2><p>EXTRA<form></form></div>`,
		"links":   `<div id=related><h2>Related</h2><p>EXTRA ` + twoLinks + `</div>`,
		"teasers": `<div id=related><h2>Related</h2>` + pagetest.Numbered(`<div><h3><a href=/%d>Other</a></h3><p>An EXTRA summary</div>`, 2) + `</div>`,
		"a sign":  `<div id=share><h2>→</h2><p>EXTRA</div>`,
	}))
}

func TestWhatAStoryLosesAtItsEnds(t *testing.T) {
	pagetest.Check(t, dropping(asItIs, map[string]string{
		"a list after it":               aroundStory("", `<ul class=widget><li>EXTRA</ul>`),
		"a linked heading among links":  inStory(`<div><h3><a href=/a>An EXTRA story about the other bridge</a></h3><p>` + pagetest.Sentence + `</div>`),
		"a heading over an empty block": aroundStory("", `<h2>EXTRA stories</h2><p></p><p>`),
	}))
}

func TestRepeatsThatAreNoCopies(t *testing.T) {
	features := pagetest.Numbered(`<section><h2>Feature %d</h2><div>It is liked, for reason %[1]d.</div></section>`, 30)
	twice := []string{"The council", "The council"}
	pagetest.Check(t, []pagetest.Case{
		{Name: "in cells", HTML: website + features + `<table>` + pagetest.Numbered(`<tr><td>%d<td>`+pagetest.Sentence, 2), Keep: twice},
		{Name: "in lines", HTML: website + features + pagetest.Numbered(`<div><b>%d</b>`+pagetest.Sentence+`</div>`, 2), Keep: twice},
	})
}

func TestWhatMakesNoManual(t *testing.T) {
	const link = `<p><a href=/x>An EXTRA story</a>`
	pagetest.Check(t, dropping(asItIs, map[string]string{
		"a byline":                  `<p class=byline>Ann</p>` + pagetest.Story() + link,
		"ids that are not headings": website + pagetest.Numbered(`<h2 id=h%d>Use</h2>`+pagetest.Story(), 3) + link,
		"ids in an article":         pagetest.Social + strings.Repeat(`<h2 id=use>Use</h2>`+pagetest.Story(), 3) + link,
	}))
	pagetest.Check(t, keeping(map[string]string{
		"but keys, samples and names": pagetest.Social + pagetest.Story() + `<p><kbd>a</kbd> <samp>b</samp> <tt>c</tt>` + link,
	}))
}

func TestWhereTheMainPartIs(t *testing.T) {
	main := `<main><div>` + pagetest.Story() + `</div></main>`
	intro := strings.ReplaceAll(shortStory, "The council", "EXTRA")
	pagetest.Check(t, dropping(asItIs, map[string]string{
		"under a headline":               pagetest.Social + headline + `<p>EXTRA</p><main><pre>a</pre>` + pagetest.Story() + `</main>` + intro,
		"under the text of a front page": website + headline + intro + `<main><pre>a</pre>` + pagetest.Story() + `</main>`,
		"before a late headline":         pagetest.Social + main + `<h1>EXTRA</h1><pre>EXTRA</pre>`,
	}))
	pagetest.Check(t, keeping(map[string]string{
		"within an article": `<article>` + headline + intro + main + `</article>`,
	}))
}
