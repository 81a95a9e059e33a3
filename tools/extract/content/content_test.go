package content_test

import (
	"fmt"
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

// dropping makes a case for each piece of markup, which must take the word EXTRA with it.
func dropping(page func(markup string) string, markups map[string]string) (cases []pagetest.Case) {
	for name, markup := range markups {
		cases = append(cases, pagetest.Case{Name: name, HTML: page(markup), Keep: []string{"The council"}, Drop: []string{"EXTRA"}})
	}
	return cases
}

func inStory(markup string) string {
	return pagetest.Social + `<title>A headline with an EXTRA word | News</title><div>` + pagetest.Story() + markup + pagetest.Story() + `</div>`
}

func aroundStory(before, after string) string {
	return pagetest.Social + `<title>A headline with an EXTRA word | News</title><div>` + before + pagetest.Story() + pagetest.Story() + after + `</div>`
}

func TestWhatAStoryLoses(t *testing.T) {
	const extra = "An EXTRA sentence, which has commas, and is long enough to pass for a part of the story itself."
	pagetest.Check(t, dropping(inStory, map[string]string{
		"aside":         `<aside><blockquote>` + extra + `</blockquote></aside>`,
		"footer":        `<footer><p>` + extra + `</footer>`,
		"figcaption":    `<figure><figcaption>` + extra + `</figcaption></figure>`,
		"caption":       `<img src=a.png><p class=photo-credit>` + extra,
		"byline":        `<p class=dateline>By an EXTRA reporter in Lisbon`,
		"teasers":       `<div>` + pagetest.Numbered(`<div><h3><a href=/%d>Another story</a></h3><p>`+extra+`</div>`, 2) + `</div>`,
		"block of link": `<p><a href=/x>` + extra + `</a>`,
	}))
	pagetest.Check(t, []pagetest.Case{
		{Name: "headline", HTML: aroundStory(`<p>A headline with an EXTRA word`, ""), Drop: []string{"EXTRA"}},
		{Name: "date line", HTML: aroundStory(`<p>EXTRA edition, May 3, 2024 at 10:15`, ""), Drop: []string{"EXTRA"}},
		{Name: "heading over nothing", HTML: aroundStory("", `<h2>EXTRA stories</h2>`), Drop: []string{"EXTRA"}},
	})
}

func TestWhatAStoryKeeps(t *testing.T) {
	pagetest.Check(t, []pagetest.Case{
		{Name: "address written out", HTML: inStory(`<p><a href=/x>https://example.org/source</a>`), Keep: []string{"example.org/source"}},
		{Name: "heading that is a link", HTML: inStory(`<h2><a href=/x>The old bridge</a></h2>`), Keep: []string{"## [The old bridge]"}},
		{Name: "list that Readability doubts", HTML: inStory(`<ul class=widget><li>Steel<li>Stone</ul>`), Keep: []string{"- Steel"}},
		{Name: "quoted post", HTML: inStory(`<div class=social-embed><blockquote><p>We did it!</blockquote></div>`), Keep: []string{"> We did it!"}},
		{Name: "folded answer", HTML: inStory(`<div class=accordion><h3>Why?</h3><p hidden>Because the old bridge would not have lasted another winter.</div>`), Keep: []string{"Because"}},
	})
}

func TestWhatSurroundsAManual(t *testing.T) {
	const links = `<a href=/a>An EXTRA link to another part of the site</a> <a href=/b>And one more link to yet another part of it</a>`
	text := manual + pagetest.Story()
	pagetest.Check(t, dropping(func(markup string) string { return pagetest.Social + markup + text }, map[string]string{
		"role":            `<div role=dialog><p>EXTRA</div>`,
		"form":            `<form><p>EXTRA</form>`,
		"contents":        `<div class=toc><a href=#a>EXTRA</a></div>`,
		"sidebar":         `<div class=sidebar>` + links + `</div>`,
		"small menu":      `<div class=menu>EXTRA</div>`,
		"header of links": `<header><h2>Site</h2>` + links + `</header>`,
		"header of logo":  `<header><img src=a.png>EXTRA</header>`,
		"promotion":       `<div class=newsletter>EXTRA</div>`,
		"overlay":         `<div class=modal><h2>EXTRA</h2><h2>Terms</h2>` + strings.Repeat("Agree. ", 80) + `</div>`,
		"tooltip":         `<p><span class=tooltip>A word<span class=tooltip-text>EXTRA</span></span>`,
		"hidden by class": `<p class=hide>EXTRA`,
	}))
	pagetest.Check(t, []pagetest.Case{
		{Name: "outside the named content", HTML: pagetest.Social + `<div>EXTRA</div><div class=content>` + text + `</div>`, Drop: []string{"EXTRA"}},
		{Name: "id from the text", HTML: `<section>` + text + `<div id=search-results><h2>find</h2><a href=r>Result</a></div></section>`, Keep: []string{"Result"}},
	})
}

func TestWhatMakesAManual(t *testing.T) {
	const seeAlso = `<p><a href=/x>Another page of the manual</a>`
	pagetest.Check(t, []pagetest.Case{
		{Name: "inline code", HTML: pagetest.Social + pagetest.Story() + pagetest.Numbered(`<p>Call <code>f%d</code>.`, 3) + seeAlso, Keep: []string{"Another page"}},
		{Name: "headings with ids", HTML: website + strings.Repeat(`<h2 id=use>Use</h2>`+pagetest.Story(), 3) + seeAlso, Keep: []string{"Another page"}},
		{Name: "generator", HTML: pagetest.Social + `<meta name=generator content=Sphinx>` + pagetest.Story() + seeAlso, Keep: []string{"Another page"}},
		{Name: "no sign of a blog", HTML: pagetest.Story() + seeAlso, Keep: []string{"Another page"}},
	})
}

func TestOverviewsKeepEveryPart(t *testing.T) {
	sections := pagetest.Numbered(`<section><div><h2>Service %d</h2></div><div><div>We plan it, build it and run it, plan %[1]d.</div></div></section>`, 30)
	cards := pagetest.Numbered(`<div><h3><a href=/item/%d>The item with the number %[1]d in this list</a></h3><p>Added lately.</div>`, 60)
	rows := pagetest.Numbered(`<div><div><a href=/item/%d>The item number %[1]d</a></div><p>`+pagetest.Sentence+pagetest.Sentence+`(%[1]d)</div>`, 8)
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "many sections",
			HTML: website + `<main><div><p>` + strings.Repeat(pagetest.Sentence, 6) + `</div><div>` + sections + `</div></main>`,
			Keep: []string{"The council", "## Service 1\n", "plan 1.", "## Service 30", "plan 30."},
		},
		{
			Name: "cards after an introduction",
			HTML: website + `<main><div>` + pagetest.Story() + `</div><div>` + cards + `</div></main>`,
			Keep: []string{"The council", "number 1 in", "number 60 in"},
		},
		{
			Name: "groups of teasers on a page that calls itself an article",
			HTML: pagetest.Social + `<main>` + pagetest.Numbered(`<section><div><div><h3><a href=/a/%d>Headline number %[1]d</a></h3><p>`+pagetest.Sentence+pagetest.Sentence+`</div></div></section>`, 8) + `</main>`,
			Keep: []string{"[Headline number 1]", "[Headline number 8]"},
		},
		{
			Name: "links that Readability takes for the story",
			HTML: pagetest.Social + `<div><p>Our range.</p><div>` + pagetest.Numbered(`<div><a href=/%d><div>Mower, model %[1]d, for small lawns, with a battery</div></a></div>`, 12) + `</div></div><nav>` + pagetest.Menu + `</nav>`,
			Keep: []string{"model 1,", "model 12,"},
			Drop: []string{"Home page"},
		},
		{Name: "items with summaries", HTML: website + `<main><div>` + rows + `</div></main>`, Keep: []string{"[The item number 1]", "(1)", "[The item number 8]", "(8)"}},
		{
			Name: "links after a notice",
			HTML: pagetest.Social + `<main><div><p>` + pagetest.Sentence + pagetest.Sentence + `</div><div><ul>` + pagetest.Numbered(`<li><a href=/%d>Entry number %[1]d</a>`, 60) + `</ul></div></main>`,
			Keep: []string{"Entry number 1]", "Entry number 60"},
		},
	})
}

func TestWhatAnOverviewLoses(t *testing.T) {
	features := pagetest.Numbered(`<section><h2>Feature %d</h2><div>The council likes it, reason %[1]d.</div></section>`, 30)
	productPage := func(markup string) string {
		return product + `<main><h1>Kettle</h1>` + features + markup + `</main>`
	}
	pagetest.Check(t, dropping(productPage, map[string]string{
		"button":         `<a class=btn href=/buy>EXTRA</a>`,
		"filter":         `<div class=filters>EXTRA</div>`,
		"reviews":        `<div id=reviews>EXTRA</div>`,
		"byline":         `<div class=meta>EXTRA</div>`,
		"other products": `<div>` + pagetest.Numbered(`<div><p><a href=/%d>An EXTRA kettle</a></div>`, 3) + `</div>`,
	}))
	const copied = `<div><p>This block is in the page twice, once for wide screens and once for narrow ones.</div>`
	pagetest.Check(t, []pagetest.Case{
		{Name: "above the title", HTML: strings.Replace(productPage(""), "<h1>", "<div>EXTRA</div><h1>", 1), Drop: []string{"EXTRA"}},
		{Name: "second copy", HTML: productPage(copied + "<p>Between." + copied + "<p>End."), Keep: []string{"narrow ones.\n\nBetween.\n\nEnd."}},
	})
}

func TestAnIDMadeFromAHeadingNamesATopic(t *testing.T) {
	var cases []pagetest.Case
	for id, heading := range map[string]string{
		"cookies": "Cookies", "tags": "Tags", "related-work": "2. Related work", "comments": "Comments", "social-sharing": "Social sharing",
		"sidebar": "The sidebar", "footer": "Footer", "author_2": "Author", "sec-ads": "Ads", "menu": "Menu",
	} {
		for _, tag := range []string{"section", "div"} {
			section := fmt.Sprintf(`<%s id=%s><h2>%s</h2><p>This part of the text has a topic of its own, and says a little about it.</%[1]s>`, tag, id, heading)
			for place, body := range map[string]string{"first": section + pagetest.Story(), "between": pagetest.Story() + section + pagetest.Story(), "last": `<section>` + pagetest.Story() + `</section>` + section} {
				cases = append(cases, pagetest.Case{Name: tag + " " + id + " " + place, HTML: pagetest.Social + `<article>` + body + `</article>`, Keep: []string{heading, "a topic of its own"}})
			}
		}
	}
	pagetest.Check(t, append(cases,
		pagetest.Case{
			Name: "a banner is no topic",
			HTML: pagetest.Social + `<article>` + pagetest.Story() + `<div id=cookies><h2>We value your privacy</h2><p>Accept them all.</div></article>`,
			Drop: []string{"Accept"},
		},
		pagetest.Case{
			Name: "teasers are no topic",
			HTML: pagetest.Social + `<article>` + pagetest.Story() + `<section id=related><h2>Related</h2>` + pagetest.Menu + `</section></article>`,
			Drop: []string{"Home page"},
		},
	))
}
