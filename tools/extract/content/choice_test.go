package content_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

const (
	website = `<meta property=og:type content=website>`
	product = `<meta property=og:type content=product>`
	manual  = `<h1>tool</h1><pre>tool -a</pre>`
)

// labels is a block of short lines, which Readability takes for no story.
func labels(count int) string {
	return `<div>` + pagetest.Numbered(`<div><div>EXTRA label %d</div></div>`, count) + `</div>`
}

func TestReadabilityChoosesTheStory(t *testing.T) {
	story := `<div>` + pagetest.Story() + `</div>`
	lines := strings.Repeat(strings.Repeat(pagetest.Sentence, 3)+"<br><br>", 5)
	keep := []string{"The council"}
	drop := []string{"EXTRA"}
	pagetest.Check(t, []pagetest.Case{
		{Name: "beside labels", HTML: pagetest.Social + `<main><div>` + labels(20) + story + `</div></main>`, Keep: keep, Drop: drop},
		{Name: "a small part of an article's page", HTML: pagetest.Social + `<main>` + labels(100) + story + `</main>`, Keep: keep, Drop: drop},
		{Name: "lines without paragraphs", HTML: pagetest.Social + `<main>` + labels(20) + `<div>` + lines + `</div></main>`, Keep: keep, Drop: drop},
		{
			Name: "beside prose with an unlikely name",
			HTML: pagetest.Social + `<main><div>` + pagetest.Story() + `<div class=disqus><p>EXTRA. ` + pagetest.Sentence + pagetest.Sentence + `</div></div></main>`,
			Keep: keep,
			Drop: drop,
		},
		{
			Name: "beside a longer text in links",
			HTML: pagetest.Social + `<main><div><div>` + pagetest.Numbered(`<p><a href=/%d>EXTRA. `+pagetest.Sentence+pagetest.Sentence+`</a> new`, 9) + `</div></div><div>` + story + `</div></main>`,
			Keep: keep,
			Drop: drop,
		},
		{
			Name: "in a form",
			HTML: pagetest.Social + `<main>` + labels(20) + `<div>` + pagetest.Story() + `<form><p>Last. ` + strings.Repeat("So it went ", 40) + `</form></div></main>`,
			Keep: []string{"The council", "Last."},
			Drop: drop,
		},
		{
			Name: "with a topic beside it",
			HTML: pagetest.Social + `<main>` + story + labels(10) + `<section id=related-work><h2>Related work</h2><div>Little.</div></section></main>`,
			Keep: []string{"The council", "Little."},
			Drop: drop,
		},
		{Name: "not where the page is no article", HTML: website + `<main>` + labels(100) + story + `</main>`, Keep: []string{"label 100", "The council"}},
	})
}

func TestLinksThatBelongToAStory(t *testing.T) {
	const link = `<a href=/x>The report of the engineers</a>`
	keep := []string{"[The report"}
	pagetest.Check(t, []pagetest.Case{
		{Name: "item", HTML: inStory(`<ul><li>` + pagetest.Sentence + `<li>` + link + `</ul>`), Keep: keep},
		{Name: "quote", HTML: inStory(`<blockquote>` + link + `</blockquote>`), Keep: keep},
		{
			Name: "cell",
			HTML: inStory(`<table><tr><td>` + link + `<td><table><tr><td>` + pagetest.Sentence + `</table></table>`),
			Keep: keep,
		},
		{Name: "a date below the start", HTML: inStory(`<p>Closed on May 3, 2024 at 10:15`), Keep: []string{"Closed on"}},
	})
}

func TestFurnitureByItsElement(t *testing.T) {
	const links = `<a href=/a>An EXTRA link to another part of the site</a>`
	text := manual + pagetest.Story()
	pagetest.Check(t, dropping(func(markup string) string { return pagetest.Social + `<div>` + markup + text + `</div>` }, map[string]string{
		"dialog":       `<dialog open>EXTRA</dialog>`,
		"search":       `<search>EXTRA</search>`,
		"aside":        `<aside>` + links + `</aside>`,
		"named header": `<div class=masthead><img src=a.png>EXTRA</div>`,
		"inline menu":  `<span class=breadcrumbs>` + links + `</span>`,
	}))
	pagetest.Check(t, []pagetest.Case{
		{Name: "footer", HTML: text + `<footer>EXTRA</footer>`, Drop: []string{"EXTRA"}},
		{Name: "dialog that is the page", HTML: `<p>Hello.<div role=dialog>` + pagetest.Story() + `</div>`, Keep: []string{"The council"}},
		{Name: "dialog with code", HTML: text + `<div role=dialog><pre>tool -b</pre></div>`, Keep: []string{"tool -b"}},
		{Name: "heading with a misleading name", HTML: text + `<h2 class=menu>Menus</h2><p>Open one.`, Keep: []string{"## Menus"}},
	})
}

func TestNarrowingAManual(t *testing.T) {
	const code = `<pre>tool -a</pre>`
	text := code + pagetest.Story()
	beside := `<div>EXTRA. ` + pagetest.Sentence + `</div>`
	pagetest.Check(t, []pagetest.Case{
		{Name: "the title stays", HTML: pagetest.Social + `<h1>tool</h1><div>EXTRA</div><div class=content>` + text + `</div><h1>EXTRA</h1>`, Keep: []string{"# tool"}, Drop: []string{"EXTRA"}},
		{Name: "within the main part", HTML: pagetest.Social + `<main>` + beside + `<div class=content>` + text + `</div></main>`, Drop: []string{"EXTRA"}},
		{Name: "to an article", HTML: pagetest.Social + `<main>` + beside + beside + `<article>` + text + `</article></main>`, Drop: []string{"EXTRA"}},
		{Name: "not to a half", HTML: pagetest.Social + `<div class=content>` + text + `</div><div><p>` + strings.Repeat("More. ", 150) + `</div>`, Keep: []string{"More."}},
		{Name: "not to an item", HTML: pagetest.Social + `<ol><li>First.<li class=content>` + text + `</ol>`, Keep: []string{"First."}},
	})
}

func TestTopicsAndWhatLooksLikeThem(t *testing.T) {
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "counted comments",
			HTML: pagetest.Social + manual + pagetest.Story() + `<div id=comments><h2>2 comments so far</h2><p>EXTRA</div>`,
			Drop: []string{"EXTRA"},
		},
		{
			Name: "links in a manual",
			HTML: pagetest.Social + manual + pagetest.Story() + `<div id=related><h2>Related tools</h2><a href=/b>Another tool for the same job</a></div>`,
			Keep: []string{"Another tool"},
		},
	})
}

func TestListsKeepTheirItems(t *testing.T) {
	summary := `<p>` + pagetest.Sentence + pagetest.Sentence + `</p>`
	features := pagetest.Numbered(`<section><h2>Feature %d</h2><div>The council likes it, reason %[1]d.</div></section>`, 30)
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "links around headings",
			HTML: pagetest.Social + `<main>` + pagetest.Numbered(`<div><a href=/%d><h3>Headline number %[1]d</h3></a>`+summary+`</div>`, 8) + `</main>`,
			Keep: []string{"Headline number 1", "Headline number 8"},
		},
		{
			Name: "a few teasers under a notice",
			HTML: pagetest.Social + `<main><p>` + strings.Repeat(pagetest.Sentence, 4) + `<div>` +
				pagetest.Numbered(`<div><h3><a href=/%d>Part %[1]d</a></h3><p>Summary %[1]d. `+pagetest.Sentence+pagetest.Sentence+`</div>`, 3) + `</div></main>`,
			Keep: []string{"Summary 1.", "Summary 3."},
		},
		{
			Name: "the date of each",
			HTML: website + `<main><div>` + pagetest.Numbered(`<div><p><a href=/%d>The item number %[1]d</a><div class=date>Day %[1]d</div></div>`, 30) + `</div></main>`,
			Keep: []string{"Day 30"},
		},
		{
			Name: "a short list on a page that sells nothing",
			HTML: website + `<main>` + features + `<div>` + pagetest.Numbered(`<div><p><a href=/%d>Case study %[1]d</a></div>`, 3) + `</div></main>`,
			Keep: []string{"Case study 3"},
		},
		{Name: "sections above a late title", HTML: website + `<main>` + features + `<h1>Order now</h1></main>`, Keep: []string{"reason 1."}},
		{
			Name:    "long reviews go with a warning",
			HTML:    product + `<main>` + features + `<div id=reviews>` + labels(50) + `</div></main>`,
			Drop:    []string{"EXTRA"},
			Warning: "comments were left out",
		},
	})
}
