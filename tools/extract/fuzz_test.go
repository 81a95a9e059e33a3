package extract_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"
	"pairhelm/tools/extract/textutil"
)

func FuzzHTML(f *testing.F) {
	f.Add(pagetest.Social + pagetest.Menu + "<article><h1>T</h1>" + pagetest.Story())
	f.Add("<table><tr><th rowspan=2 id=a>a<td colspan=3><pre>b\n c</pre><tr><td><table><td>d</table>")
	f.Add("<ol start=3><li><blockquote><b><a href=x name=y>z<p>```</b><code>`</code><sup>2</sup>")
	f.Add("<div class=code><div class=line><span class=lineno>1</span>a</div></div><svg><title/><p hidden>\x1b")
	f.Fuzz(func(t *testing.T, source string) { checkInvariants(t, source) })
}

// FuzzStructure builds pages from whole tags, to reach nestings that random bytes rarely spell.
func FuzzStructure(f *testing.F) {
	pieces := strings.Split(pagetest.Social+`~<p>~</p>~<div>~</div>~<table>~</table>~<tr>~<td>~<th colspan=2 rowspan=2>~<pre>~</pre>`+
		`~<ul>~<ol>~<li id=a>~</ul>~<blockquote>~<h2 id=b>~</h2>~<a href=x name=c>~</a>~<b>~</b>~<i>~<code>~</code>~<br>~<hr>~<sup>`+
		`~<dt>~<dd>~<main>~<article>~<nav>~<form>~</form>~<div hidden>~<div class=code>~<div class=line>~<td class=gutter>`+
		`~<div role=table>~<span role=row>~<div role=cell>~<div class=table>~<div class=table-header>~<dt class=sig>`+
		`~<div class=post>~<div class=post-body>~<a href=/u/a>ann</a>~<time>May 1, 2024 10:15</time>~<span itemprop=text>~<title>word</title>~<h1>~<div itemtype=QAPage>`+
		`~<div role=tablist>~<b role=tab aria-selected=true>a</b>~<div role=tabpanel>~<template id="B:1"></template>~<div hidden id="S:1">~<!--/$-->`+
		"~<textarea>~</textarea>~<img src=a>~<math alttext=x>~<button>~<svg>~<caption>~<figure>~ ~\n~1~`~*~!~word~"+pagetest.Sentence+"~"+pagetest.Story(), "~")
	f.Add([]byte("\x00\x03\x11\x36\x12\x39\x05\x08\x36\x08\x0a\x33"))
	f.Fuzz(func(t *testing.T, choices []byte) {
		var source strings.Builder
		for _, c := range choices {
			source.WriteString(pieces[int(c)%len(pieces)])
		}
		checkInvariants(t, source.String())
	})
}

func checkInvariants(t *testing.T, source string) {
	page := extract.HTML([]byte(source), pagetest.Address())
	for _, text := range []string{page.Title, page.Markdown, page.Text, extract.AllText([]byte(source))} {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, textutil.IsUnprintable) {
			t.Errorf("%q gave the unprintable %q", source, text)
		}
	}
	for _, link := range page.Links {
		start, end := link.Words()
		opening, closing := page.Markdown[link.Start:start], page.Markdown[end:link.End]
		if strings.TrimPrefix(opening, "!") != "[" || closing != "]("+link.Target+")" || strings.Contains(page.Markdown[start:end], "\n") {
			t.Errorf("%q marked %+v in %q", source, link, page.Markdown)
		}
	}
	for id, line := range page.Anchors {
		if line < 1 || line > strings.Count(page.Markdown, "\n") {
			t.Errorf("%q put #%s at line %d of %q", source, id, line, page.Markdown)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00"), "text/html")
	f.Add([]byte("<meta charset=gbk>\xb0\xa1"), "")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		if text, charset, err := extract.Decode(body, contentType); err == nil && (!utf8.Valid(text) || charset == "") {
			t.Errorf("got %q in %q", text, charset)
		}
	})
}
