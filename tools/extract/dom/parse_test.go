package dom_test

import (
	"strings"
	"testing"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/pagetest"
)

// outline writes the tree below n, with the children of each element in brackets.
func outline(n *dom.Node) string {
	var parts []string
	for c := n.First; c != nil; c = c.Next {
		if c.IsText() {
			parts = append(parts, c.Text)
		} else {
			parts = append(parts, c.Name()+"("+outline(c)+")")
		}
	}
	return strings.Join(parts, " ")
}

func TestElementsEndWhereABrowserEndsThem(t *testing.T) {
	for page, want := range map[string]string{
		"<a name=x />1":                            "a() 1",
		"<x-icon/>1":                               "x-icon() 1",
		"<div/>1":                                  "div(1)",
		"<?xml?><div/>1":                           "div() 1",
		"<?xml?><title/><script/><b>1":             "b(1)",
		"<math/><math><mi/>1":                      "math() math(mi() 1)",
		"<meta name=a><link rel=b>1":               "1",
		"1</br>2</p>3":                             "1 br() 2 p() 3",
		"<ul> <li>1</li> </ul>":                    "ul(li(1))",
		"<table><td><b>1</b> <b>2":                 "table(tr(td(b(1)   b(2))))",
		"<table><caption><b>1</b> <b>2":            "table(caption(b(1)   b(2)))",
		"<td>1":                                    "td(1)",
		"<p><b>1<div>2":                            "p(b(1)) div(2)",
		"<p><button><div>1":                        "p(button(div(1)))",
		"<p><object><div>1":                        "p(object(div(1)))",
		"<svg><p>1":                                "svg() p(1)",
		"<svg><foreignObject><p>1":                 "svg(foreignobject(p(1)))",
		"<dd>1<dt>2":                               "dd(1) dt(2)",
		"<dd>1<li>2":                               "dd(1 li(2))",
		"<li><div><p><b>1<li>2":                    "li(div(p(b(1)))) li(2)",
		"<li><template><li>1":                      "li(template(li(1)))",
		"<li><ul></li>1":                           "li(ul(1))",
		"<li><b></li>1":                            "li(b()) 1",
		"<div><ul></div>1":                         "div(ul()) 1",
		"<table><template><tr>":                    "table(template(tr()))",
		"<template><table></template>1":            "template(table()) 1",
		"<table><tr><td><table></td>1":             "table(tr(td(table(1))))",
		"<button><div></button>1":                  "button(div()) 1",
		"<noscript><div></noscript>1":              "noscript(div()) 1",
		"<object><div></object>1":                  "object(div()) 1",
		"<video><div></video>1":                    "video(div()) 1",
		"<x-card><div></x-card>1":                  "x-card(div()) 1",
		"<x-a><x-b></x-a>1":                        "x-a(x-b()) 1",
		"<title></title>1":                         "1",
		"<form><div></form>1":                      "form(div(1))",
		"<h2><b>1</h3>2":                           "h2(b(1)) 2",
		"<b>1<p>2</b>3":                            "b(1 p(2 3))",
		"<b><div><p>1</b>2":                        "b(div(p(1 2)))",
		"<b><i><p>1</b>2":                          "b(i(p(1 2)))",
		"<meta itemprop=a><p><meta name=b>":        "p()",
		"<span class=MathJax></span><p><title>":    "span() p()",
		"<p><script type=math/tex>x</script>":      "p(math(annotation(x)))",
		"<table><tr><td>1</td><td>2</td></tr> <p>": "table(tr(td(1) td(2)) p())",
	} {
		if got := outline(dom.Parse([]byte(page)).Body); got != want {
			t.Errorf("%s is %s, want %s", page, got, want)
		}
	}
}

func TestPlainTextKeepsLinesApart(t *testing.T) {
	if got := dom.Parse([]byte("a<br>b<p>c</p>d")).Body.PlainText(); got != "a b c d" {
		t.Errorf("got %q", got)
	}
}

func TestWhatAPageSaysOfItself(t *testing.T) {
	isPublished := func(d *dom.Document) bool { return d.Published }
	isStyled := func(d *dom.Document) bool { return d.Styled }
	hasTrimmings := func(d *dom.Document) bool { return d.HasTrimmings }
	hasMarkdown := func(d *dom.Document) bool { return d.Alternate != "" }
	const schema = `<div itemtype=https://schema.org/NewsArticle>`
	for _, c := range []struct {
		page string
		fact func(*dom.Document) bool
		want bool
	}{
		{page: `<link type=application/rss+xml>`, fact: isPublished, want: true},
		{page: `<meta name=twitter:card>`, fact: isPublished, want: true},
		{page: `<meta property=article:section>`, fact: isPublished, want: true},
		{page: `<link rel=stylesheet><iframe></iframe>`, fact: isStyled, want: true},
		{page: `<article>`, fact: hasTrimmings, want: true},
		{page: `<div class=byline>`, fact: hasTrimmings, want: true},
		{page: `<span class=date></span><table><td class=date>`, fact: hasTrimmings},
		{page: `<link rel=alternate type=text/markdown href=a>`, fact: hasMarkdown, want: true},
		{page: `<link rel=license type=text/markdown href=a><link rel=alternate href=b>`, fact: hasMarkdown},
		{page: schema, fact: (*dom.Document).IsDated, want: true},
		{page: schema + `<meta property=og:type content=website>`, fact: (*dom.Document).IsArticle},
	} {
		if got := c.fact(dom.Parse([]byte(c.page))); got != c.want {
			t.Errorf("%s: got %v", c.page, got)
		}
	}
}

func TestWhichOfTwoTagsCounts(t *testing.T) {
	doc := dom.Parse([]byte(`<link rel=canonical href=first><meta property=og:url content=second>
		<meta http-equiv=refresh content=first><meta http-equiv=refresh content=second>
		<meta name=description content=longer><meta property=og:description content=short>`))
	if doc.Canonical != "first" || doc.Refresh != "first" || doc.Description != "longer" {
		t.Errorf("got %q, %q and %q", doc.Canonical, doc.Refresh, doc.Description)
	}
}

func TestTheLandmarkIsTheInnermostWithTheText(t *testing.T) {
	body := dom.Parse([]byte(`<div role=main>Menu<main id=text>` + pagetest.Sentence + `</main></div><main>Late</main>`)).Body
	dom.Measure(body)
	if got := dom.Landmark(body); got.Attr(atom.Id) != "text" {
		t.Errorf("got %s", outline(got))
	}
}

func TestRowsAreThoseOfOneTable(t *testing.T) {
	const inner = `<table><tr><td>x</table>`
	table := dom.Parse([]byte(`<table><caption>` + inner + `</caption>` + inner + `<tr>` + inner + `<td>a<td>b`)).Body.First
	if rows := dom.TableRows(table); len(rows) != 1 || len(rows[0].Cells) != 2 {
		t.Errorf("%s has the rows %v", outline(table), rows)
	}
}

func TestCountsAreOfWhatIsLeft(t *testing.T) {
	body := dom.Parse([]byte(`<span><b><h2></h2></b></span><template><pre>a</pre></template>`)).Body
	dom.Measure(body)
	if !body.Nested || body.Headings != 0 || body.HasPre() {
		t.Errorf("got %+v, and a pre: %v", body.Counts, body.HasPre())
	}
}
