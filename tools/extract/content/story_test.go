package content_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

const (
	dated    = pagetest.Social + `<meta property=article:published_time content=2024-05-03>`
	headline = `<h1>Bridge to be repaired at last</h1>`
	beside   = "beside the article"
)

// shortStory is just long enough to be more than a summary.
var shortStory = strings.Repeat("<p>"+pagetest.Sentence+pagetest.Sentence+"</p>", 3)

// otherText is several times as long, and has nothing by which a rule could know it.
var otherText = "<div>" + pagetest.Numbered("<p>EXTRA notice %d, which is long, has commas, and goes on for a while, as the small print of a site does, "+
	"so that it would pass for a paragraph of any story, and then some more, and more again.</p>", 12) + "</div>"

func teasers(address string) string {
	return "<div>" + pagetest.Numbered(`<div><h3><a href=`+address+`/%d>EXTRA story number %[1]d</a></h3><p>`+pagetest.Sentence+`</div>`, 20) + "</div>"
}

func TestAShortStoryIsFoundByItsPlace(t *testing.T) {
	var cases []pagetest.Case
	for name, page := range map[string]string{
		"an article":                  pagetest.Social + `<article>` + headline + shortStory + `</article>` + otherText,
		"an article with no type":     `<meta property=og:title content=Bridge><article>` + headline + shortStory + `</article>` + otherText,
		"an article in divs":          pagetest.Social + `<article>` + headline + strings.ReplaceAll(shortStory, "p>", "div>") + `</article>` + otherText,
		"a declared body":             pagetest.Social + `<article>` + headline + `<div itemprop=articleBody>` + shortStory + `</div>` + otherText + `</article>`,
		"a named body":                pagetest.Social + headline + `<div class=story__Body><div>` + shortStory + `</div></div>` + otherText,
		"lines in a named body":       pagetest.Social + headline + `<div class=entry-content>` + strings.NewReplacer("<p>", "", "</p>", "<br><br>").Replace(shortStory) + `</div>` + otherText,
		"under a logo":                pagetest.Social + `<title>Bridge to be repaired at last</title><h1>EXTRA News</h1>` + otherText + `<article>` + headline + shortStory + `</article>`,
		"a headline that is no h1":    pagetest.Social + `<title>Bridge to be repaired at last</title>` + otherText + `<article><h2>Bridge to be repaired at last</h2>` + shortStory + `</article>`,
		"no element, beside teasers":  pagetest.Social + headline + `<div>` + shortStory + `</div>` + teasers(""),
		"wrapped paragraphs":          pagetest.Social + headline + `<div>` + strings.NewReplacer("<p>", "<div><p>", "</p>", "</div>").Replace(shortStory) + `</div>` + teasers(""),
		"paragraphs that are divs":    pagetest.Social + headline + `<div>` + strings.ReplaceAll(shortStory, "p>", "div>") + `</div>` + teasers(""),
		"one long paragraph":          pagetest.Social + `<div>` + headline + `<div><p>` + strings.Repeat(pagetest.Sentence, 4) + `</div></div>` + teasers(""),
		"an article with no metadata": `<article>` + headline + shortStory + `</article>` + otherText,
		"an article by its schema":    `<script type=application/ld+json>{"@type":"NewsArticle"}</script>` + headline + `<div>` + shortStory + `</div>` + teasers(""),
		"teasers that end in a link": pagetest.Social + headline + `<div>` + shortStory + `</div>` +
			pagetest.Numbered(`<div><h3>EXTRA story %d</h3>`+note+`<a href=/%[1]d>Read more</a></div>`, 20),
		"outside the main part": pagetest.Social + headline + `<div>` + shortStory + `</div><main>` + teasers("") + `</main>`,
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: page, Keep: []string{"The council"}, Drop: []string{"EXTRA"}, Warning: beside})
	}
	pagetest.Check(t, append(cases,
		pagetest.Case{Name: "dated, among labels", HTML: dated + headline + `<div>` + shortStory + `</div>` + labels(200), Keep: []string{"The council"}, Drop: []string{"EXTRA"}},
		pagetest.Case{Name: "dated, over hidden text", HTML: dated + headline + shortStory + `<div hidden>` + otherText + otherText, Keep: []string{"The council"}, Drop: []string{"EXTRA"}},
	))
}

func TestWhatIsNotBesideAStory(t *testing.T) {
	const summary = `<p>` + pagetest.Sentence + `</p>`
	var cases []pagetest.Case
	for name, page := range map[string]string{
		"the text under a header":       pagetest.Social + `<article>` + headline + summary + `</article>` + otherText,
		"the text under a long summary": pagetest.Social + headline + `<div class=article-content><p>` + strings.Repeat(pagetest.Sentence, 4) + `</div>` + otherText,
		"a second part of the body":     pagetest.Social + headline + `<div class=article-body>` + shortStory + `</div><div class=article-body>` + otherText + `</div>`,
		"the next entry of a journal":   pagetest.Social + headline + `<article>` + shortStory + `</article><article>` + otherText + `</article>`,
		"code after the article":        pagetest.Social + `<article>` + headline + shortStory + `</article><pre>EXTRA</pre>`,
		"picks from other sites":        pagetest.Social + `<link rel=canonical href=https://www.a.example/>` + headline + `<div>` + shortStory + `</div>` + teasers("https://b.example"),
		"a front page's other stories":  website + `<article>` + headline + shortStory + `</article>` + teasers(""),
		"a list under a notice":         `<meta property=og:title content=News>` + headline + `<div>` + shortStory + `</div>` + teasers(""),
		"a list in the main part":       pagetest.Social + headline + `<main>` + teasers("") + `</main><div>` + shortStory + `</div>`,
		"long parts under links":        pagetest.Social + headline + `<div>` + shortStory + `</div>` + pagetest.Numbered(`<div><h2><a href=/%d>Part number %[1]d</a></h2>`+otherText+`</div>`, 3),
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: page, Keep: []string{"EXTRA"}})
	}
	pagetest.Check(t, append(cases, pagetest.Case{
		Name: "an opening that Readability passes over",
		HTML: pagetest.Social + headline + `<div><div>` + shortStory + `<p>BYLINE</p></div></div><div><div>` + otherText + otherText + `</div></div>`,
		Keep: []string{"The council", "EXTRA"},
		Drop: []string{"BYLINE"},
	}))
}

func TestWhatIsNoRunningText(t *testing.T) {
	pagetest.Check(t, dropping(inStory, map[string]string{
		"a promotion with a link":   `<p class=promo>An EXTRA offer, which ends today, is waiting for you <a href=/x>here</a>.</p>`,
		"a promotion with a button": `<div class=newsletter><p>Get an EXTRA letter.<span><button>Join</button></span></div>`,
		"a caption under a picture": `<div><img src=a.png></div> <p class=caption>An EXTRA view.</p>`,
		"a labelled sidebar":        `<aside class=sidebar aria-label=More>EXTRA words</aside>`,
		"a note of links":           `<aside class=note><a href=/x>An EXTRA story</a></aside>`,
		"a dialog":                  `<div role=dialog>Accept these EXTRA terms.</div>`,
	}))
}

func TestLongerTextNeverReplacesTheStory(t *testing.T) {
	rest := `<div><div>` + otherText + `</div></div>`
	pagetest.Check(t, keeping(map[string]string{
		"an article of one sentence": `<article>` + headline + `<p>Work will start EXTRA early.</p></article>` + rest,
		"a page with no metadata":    `<div>` + headline + `<p class=byline>Ann</p><div><p>EXTRA. ` + strings.Repeat(pagetest.Sentence, 4) + `</div></div>` + rest,
	}))
}

func TestACaptionDoesNotOpenAStory(t *testing.T) {
	caption := "EXTRA. " + strings.Repeat(pagetest.Sentence, 4)
	page := func(picture string) string {
		return pagetest.Social + `<article>` + headline + picture + `<div class=article-body>` + shortStory + `</div></article>`
	}
	pagetest.Check(t, dropping(page, map[string]string{
		"by its name":    `<div><img src=a.png><div class=caption>` + caption + `</div></div>`,
		"by its element": `<figure><img src=a.png><figcaption>` + caption + `</figcaption></figure>`,
	}))
}
