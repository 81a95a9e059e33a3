package extract

import (
	"fmt"
	"strings"
	"testing"
)

// Each case here fails if one rule is deleted.

// numbered fills in a template count times, with 1 and up.
func numbered(template string, count int) string {
	var page strings.Builder
	for i := range count {
		fmt.Fprintf(&page, template, i+1)
	}
	return page.String()
}

// dropping makes a case for each piece of markup, which must take the word EXTRA with it.
func dropping(page func(markup string) string, markups map[string]string) (cases []pageCase) {
	for name, markup := range markups {
		cases = append(cases, pageCase{name: name, html: page(markup), keep: []string{"The council"}, drop: []string{"EXTRA"}})
	}
	return cases
}

func inStory(markup string) string {
	return social + `<title>A headline with an EXTRA word | News</title><div>` + story() + markup + story() + `</div>`
}

func aroundStory(before, after string) string {
	return social + `<title>A headline with an EXTRA word | News</title><div>` + before + story() + story() + after + `</div>`
}

func TestWhatAStoryLoses(t *testing.T) {
	const extra = "An EXTRA sentence, which has commas, and is long enough to pass for a part of the story itself."
	checkPages(t, dropping(inStory, map[string]string{
		"aside":         `<aside><p>` + extra + `</aside>`,
		"footer":        `<footer><p>` + extra + `</footer>`,
		"figcaption":    `<figure><figcaption>` + extra + `</figcaption></figure>`,
		"caption":       `<p class=photo-credit>` + extra,
		"byline":        `<p class=dateline>` + extra,
		"teasers":       `<div>` + numbered(`<div><h3><a href=/%d>Another story</a></h3><p>`+extra+`</div>`, 2) + `</div>`,
		"block of link": `<p><a href=/x>` + extra + `</a>`,
	}))
	checkPages(t, []pageCase{
		{name: "headline", html: aroundStory(`<p>A headline with an EXTRA word`, ""), drop: []string{"EXTRA"}},
		{name: "date line", html: aroundStory(`<p>EXTRA edition, May 3, 2024 at 10:15`, ""), drop: []string{"EXTRA"}},
		{name: "heading over nothing", html: aroundStory("", `<h2>EXTRA stories</h2>`), drop: []string{"EXTRA"}},
	})
}

func TestWhatAStoryKeeps(t *testing.T) {
	checkPages(t, []pageCase{
		{name: "address written out", html: inStory(`<p><a href=/x>https://example.org/source</a>`), keep: []string{"example.org/source"}},
		{name: "heading that is a link", html: inStory(`<h2><a href=/x>The old bridge</a></h2>`), keep: []string{"## [The old bridge]"}},
		{name: "list that Readability doubts", html: inStory(`<ul class=widget><li>Steel<li>Stone</ul>`), keep: []string{"- Steel"}},
		{name: "quoted post", html: inStory(`<div class=social-embed><blockquote><p>We did it!</blockquote></div>`), keep: []string{"> We did it!"}},
		{name: "folded answer", html: inStory(`<div class=accordion><h3>Why?</h3><p hidden>Because the old bridge would not have lasted another winter.</div>`), keep: []string{"Because"}},
	})
}

func TestWhatSurroundsAManual(t *testing.T) {
	const links = `<a href=/a>An EXTRA link to another part of the site</a> <a href=/b>And one more link to yet another part of it</a>`
	manual := `<h1>tool</h1><pre>tool -a</pre>` + story()
	checkPages(t, dropping(func(markup string) string { return social + markup + manual }, map[string]string{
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
	checkPages(t, []pageCase{
		{name: "outside the named content", html: social + `<div>EXTRA</div><div class=content>` + manual + `</div>`, drop: []string{"EXTRA"}},
		{name: "id from the text", html: `<section>` + manual + `<div id=search-results><h2>find</h2><a href=r>Result</a></div></section>`, keep: []string{"Result"}},
	})
}

func TestWhatMakesAManual(t *testing.T) {
	const seeAlso = `<p><a href=/x>Another page of the manual</a>`
	const site = `<meta property=og:type content=website>`
	checkPages(t, []pageCase{
		{name: "inline code", html: social + story() + numbered(`<p>Call <code>f%d</code>.`, 3) + seeAlso, keep: []string{"Another page"}},
		{name: "headings with ids", html: site + strings.Repeat(`<h2 id=use>Use</h2>`+story(), 3) + seeAlso, keep: []string{"Another page"}},
		{name: "generator", html: social + `<meta name=generator content=Sphinx>` + story() + seeAlso, keep: []string{"Another page"}},
		{name: "no sign of a blog", html: story() + seeAlso, keep: []string{"Another page"}},
	})
}

func TestOverviewsKeepEveryPart(t *testing.T) {
	const site = `<meta property=og:type content=website>`
	sections := numbered(`<section><div><h2>Service %d</h2></div><div><div>We plan it, build it and run it, plan %[1]d.</div></div></section>`, 30)
	cards := numbered(`<div><h3><a href=/item/%d>The item with the number %[1]d in this list</a></h3><p>Added lately.</div>`, 60)
	rows := numbered(`<div><div><a href=/item/%d>The item number %[1]d</a></div><p>`+sentence+sentence+`(%[1]d)</div>`, 8)
	checkPages(t, []pageCase{
		{
			name: "many sections",
			html: site + `<main><div><p>` + strings.Repeat(sentence, 6) + `</div><div>` + sections + `</div></main>`,
			keep: []string{"The council", "## Service 1\n", "plan 1.", "## Service 30", "plan 30."},
		},
		{
			name: "cards after an introduction",
			html: site + `<main><div>` + story() + `</div><div>` + cards + `</div></main>`,
			keep: []string{"The council", "number 1 in", "number 60 in"},
		},
		{
			name: "groups of teasers on a page that calls itself an article",
			html: social + `<main>` + numbered(`<section><div><div><h3><a href=/a/%d>Headline number %[1]d</a></h3><p>`+sentence+sentence+`</div></div></section>`, 8) + `</main>`,
			keep: []string{"[Headline number 1]", "[Headline number 8]"},
		},
		{
			name: "links that Readability takes for the story",
			html: social + `<div><p>Our range.</p><div>` + numbered(`<div><a href=/%d><div>Mower, model %[1]d, for small lawns, with a battery</div></a></div>`, 12) + `</div></div><nav>` + menu + `</nav>`,
			keep: []string{"model 1,", "model 12,"},
			drop: []string{"Home page"},
		},
		{name: "items with summaries", html: site + `<main><div>` + rows + `</div></main>`, keep: []string{"[The item number 1]", "(1)", "[The item number 8]", "(8)"}},
		{
			name: "links after a notice",
			html: social + `<main><div><p>` + sentence + sentence + `</div><div><ul>` + numbered(`<li><a href=/%d>Entry number %[1]d</a>`, 60) + `</ul></div></main>`,
			keep: []string{"Entry number 1]", "Entry number 60"},
		},
	})
}

func TestWhatAnOverviewLoses(t *testing.T) {
	features := numbered(`<section><h2>Feature %d</h2><div>The council likes it, reason %[1]d.</div></section>`, 30)
	product := func(markup string) string {
		return `<meta property=og:type content=product><main><h1>Kettle</h1>` + features + markup + `</main>`
	}
	checkPages(t, dropping(product, map[string]string{
		"button":         `<a class=btn href=/buy>EXTRA</a>`,
		"filter":         `<div class=filters>EXTRA</div>`,
		"reviews":        `<div id=reviews>EXTRA</div>`,
		"byline":         `<div class=meta>EXTRA</div>`,
		"aside":          `<aside>EXTRA</aside>`,
		"other products": `<div>` + numbered(`<div><p><a href=/%d>An EXTRA kettle</a></div>`, 3) + `</div>`,
	}))
	const copied = `<div><p>This block is in the page twice, once for wide screens and once for narrow ones.</div>`
	checkPages(t, []pageCase{
		{name: "above the title", html: strings.Replace(product(""), "<h1>", "<div>EXTRA</div><h1>", 1), drop: []string{"EXTRA"}},
		{name: "second copy", html: product(copied + "<p>Between." + copied + "<p>End."), keep: []string{"narrow ones.\n\nBetween.\n\nEnd."}},
	})
}
