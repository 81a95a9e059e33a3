package content_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

const (
	twoLinks = `<a href=/a>An EXTRA link to another part of the site</a> <a href=/b>And one more link to yet another part of it</a>`
	note     = `<p>` + pagetest.Sentence + `</p>`
)

// keeping makes a case for each page, which must keep the word EXTRA.
func keeping(pages map[string]string) (cases []pagetest.Case) {
	for name, page := range pages {
		cases = append(cases, pagetest.Case{Name: name, HTML: page, Keep: []string{"EXTRA"}})
	}
	return cases
}

func asItIs(page string) string { return page }

func TestExceptionsThatKeep(t *testing.T) {
	text := manual + pagetest.Story()
	pagetest.Check(t, keeping(map[string]string{
		"a doubted heading in a story":  inStory(`<h3 class=widget>EXTRA costs</h3>`),
		"a doubted quote in a story":    inStory(`<blockquote class=sidebar>EXTRA costs</blockquote>`),
		"an image in a story":           inStory(`<div><img src=a.png alt=EXTRA></div>`),
		"a first sentence with a time":  aroundStory(`<p>It closed in 2024, at an EXTRA early 6:15.`, ""),
		"a time before a list":          aroundStory(`<p>EXTRA closures in 2024, from 6:15:`, ""),
		"a long line with a time":       aroundStory(`<p>It closed in 2024 at 6:15, EXTRA early, and the people who cross it each day had to go round by the ford`, ""),
		"a story written in a heading":  pagetest.Social + `<div>` + note + note + note + `<h3>EXTRA. ` + strings.Repeat(pagetest.Sentence, 3) + `</h3></div>`,
		"links that are the page":       `<article>` + pagetest.Story() + `</article><div>` + pagetest.Numbered(`<div><a href=/%d>An EXTRA entry of the index</a></div>`, 200) + `</div>`,
		"a footer inside an article":    `<div><article>` + text + `<div><footer>EXTRA thanks</footer></div></article></div>`,
		"a footer inside a section":     `<div class=sect1>` + text + `<footer>EXTRA thanks</footer></div>`,
		"a section with a menu's id":    text + `<section id=next><h2>After this</h2>` + twoLinks + `</section>`,
		"a menu's name in code":         text + `<div class=highlight><div class=line><span class=next>EXTRA</span></div><div class=line>b</div></div>`,
		"a header with the title":       `<header><a href=/><h1>EXTRA</h1></a></header>` + pagetest.Story(),
		"comments with no text before":  pagetest.Social + `<div class=comments>EXTRA</div>` + text,
		"an article that has comments":  pagetest.Social + text + `<article class=comments-open>EXTRA</article>`,
		"a wrapper with the headline":   pagetest.Social + text + `<div class=comments-open><h1>EXTRA</h1></div>`,
		"a wrapper with the body":       pagetest.Social + text + `<div class=comments-open><p itemprop=articleBody>EXTRA</div>`,
		"a comment in a line":           pagetest.Social + text + `<span class=comments>EXTRA</span>`,
		"a table of filters":            `<h1>Filters</h1>` + note + note + `<table class=filters>` + pagetest.Numbered(`<tr><td><a href=f%d>EXTRA %[1]d</a><td>b`, 9) + `</table>`,
		"an accordion by its role":      text + `<div role=region hidden>An EXTRA answer that is long enough to be more than a label.</div>`,
		"an accordion by its name":      text + `<div class=collapse hidden>An EXTRA answer that is long enough to be more than a label.</div>`,
		"a formula for screen readers":  text + `<span class=sr-only><math alttext=EXTRA></math></span>`,
		"the word under a tooltip":      text + `<span class=tooltip><span class=tooltip-word>EXTRA</span><span class=tooltip-text>More</span></span>`,
		"a permalink that is a word":    text + `<p>See <a class=permalink href=/x>EXTRA</a> too.`,
		"a question that is a link":     text + `<a href=# class=btn aria-expanded=false aria-controls=a>Why?</a><div id=a hidden>EXTRA</div>`,
		"an icon in a definition":       text + `<dl><dt>Linux<dd><svg aria-label=EXTRA></svg></dl>`,
		"an icon with text of its own":  text + `<ul><li><svg aria-label=EXTRA><text>x</text></svg> Backups</ul>`,
		"an icon that heads a column":   text + `<div role=table><div role=row><div role=columnheader><i title=EXTRA></i></div></div></div>`,
		"a remark that ends in a break": inStory(`<p class=promo>An EXTRA remark.<br> <span hidden>x</span></p>`),
	}))
}

func TestExceptionsThatDrop(t *testing.T) {
	text := manual + pagetest.Story()
	features := pagetest.Numbered(`<section><h2>Feature %d</h2><div>The council likes it, reason %[1]d.</div></section>`, 30)
	others := func(item string) string { return `<div>` + pagetest.Numbered(item, 3) + `</div>` }
	pagetest.Check(t, dropping(asItIs, map[string]string{
		"a column of a layout table":   pagetest.Social + `<table><tr><td><table><tr><td>EXTRA</table><td>` + pagetest.Story() + `<p class=share>EXTRA</table>`,
		"a menu in a layout table":     `<table><tr><td><div class=menu>EXTRA</div><tr><td>` + text + `</table>`,
		"an image beside a story":      pagetest.Social + `<main><img src=a.png alt=EXTRA><div><img src=b.png alt=EXTRA></div>` + labels(20) + `<div>` + pagetest.Story() + `</div></main>`,
		"a byline alone on its line":   inStory(`<p><span class=byline>By an EXTRA reporter, who was there when it happened</span></p>`),
		"a paragraph that is a link":   inStory(`<div>See <a href=/x>an EXTRA story about the other bridge in our town.</a></div>`),
		"a promotion on a product":     product + `<main><h1>Kettle</h1>` + features + `<div class=related><h2>EXTRA</h2><h2>More</h2></div></main>`,
		"other products, described":    product + `<main><h1>Kettle</h1>` + features + others(`<div><a href=/%d>An EXTRA kettle</a><p>It boils water fast, and holds two litres.</div>`) + `</main>`,
		"other products, by schema":    website + `<main itemtype=Product><h1>Kettle</h1>` + features + others(`<div><p><a href=/%d>An EXTRA kettle</a></div>`) + `</main>`,
		"a menu in an article":         `<main>` + text + `<nav>EXTRA</nav></main>`,
		"a named menu in an article":   `<main>` + text + `<div class=pager>` + twoLinks + `</div></main>`,
		"an aside of links in one":     `<main>` + text + `<aside>` + twoLinks + `</aside></main>`,
		"a footer of links in one":     `<main>` + text + `<footer>` + twoLinks + `</footer></main>`,
		"a long promotion of links":    pagetest.Social + `<main>` + text + `<div class=related>` + strings.Repeat(twoLinks, 9) + `</div></main>`,
		"a header with a few links":    `<header>The EXTRA site of ours <a href=/>Home page</a></header>` + text,
		"a header with a logo as h1":   `<header><h1><a href=/>Site</a></h1>` + twoLinks + `</header>` + text,
		"a menu larger than the text":  `<div class=menu>` + strings.Repeat(twoLinks, 30) + `</div>` + text,
		"comments named like a topic":  pagetest.Social + text + `<div id=comments><h2>Comments</h2><p><b class=author>Ann</b> EXTRA</div>`,
		"comments of one class":        pagetest.Social + text + `<div id=comments><h2>Comments</h2><p class=comment-1>EXTRA</div>`,
		"filters that are radios":      `<h1>Kettles</h1><div class=filters>` + pagetest.Numbered(`<label><input type=radio>EXTRA %d</label>`, 50) + `</div>` + pagetest.Story(),
		"a short note about scripts":   text + `<noscript>EXTRA</noscript>`,
		"a long note about scripts":    text + `<noscript>` + strings.Repeat("EXTRA ", 50) + `</noscript>`,
		"a folded menu":                text + `<button aria-expanded=false>Open</button><div hidden><nav>Go</nav>EXTRA</div>`,
		"a folded dialog":              text + `<button aria-expanded=false>Open</button><div hidden><p role=dialog>Go</p>EXTRA</div>`,
		"a picture's long description": text + `<ul><li><svg aria-label="An EXTRA view of the bridge at night"></svg> Backups</ul>`,
		"a hidden icon":                text + `<ul><li><i title=EXTRA hidden></i> Backups</ul>`,
		"an icon in a button":          text + `<ul><li><h3><button><i title=EXTRA></i>Open</button></h3><h3><i title=EXTRA></i> Backups</h3></ul>`,
	}))
	pagetest.Check(t, []pagetest.Case{
		{Name: "a page that is nearly all menu", HTML: `<nav>` + strings.Repeat(twoLinks, 9) + `</nav><p>Hello`, Keep: []string{"EXTRA"}, Warning: "whole body"},
		{Name: "a shell with nothing in it", HTML: `<script src=a.js></script>`, Warning: "needs JavaScript"},
		{Name: "a long text about scripts", HTML: `<script src=a.js></script><p>You need JavaScript for it.` + pagetest.Story(), Keep: []string{"The council"}},
		{Name: "a hidden page with a footer", HTML: `<div hidden>` + pagetest.Story() + pagetest.Story() + `</div>` + note + note + note + note, Warning: "hidden text"},
		{Name: "too deep for Readability", HTML: pagetest.Social + labels(20) + strings.Repeat("<div>", 200) + strings.Repeat(pagetest.Story(), 30), Keep: []string{"EXTRA", "The council"}},
	})
}
