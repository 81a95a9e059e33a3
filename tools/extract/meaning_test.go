package extract_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

// These pages say something else if the meaning of their markup is lost.

const (
	first = "<p>The bridge was closed on Monday, after an inspector found a crack in one of its piers.</p>"
	last  = "<p>Work will start in May, and the council hopes to open the bridge again before winter.</p>"
)

// onEveryPage checks markup in the middle of a manual, a bare article and a published story.
func onEveryPage(t *testing.T, cases []pagetest.Case) {
	t.Helper()
	for kind, around := range map[string][2]string{
		"manual":  {"<main><h1>Tool</h1><pre>tool -a</pre>" + first, last},
		"article": {"<article><h1>Bridge</h1>" + first + first, last},
		"story":   {pagetest.Social + "<title>Bridge</title><article><h1>Bridge</h1>" + pagetest.Story(), pagetest.Story()},
	} {
		for _, c := range cases {
			c.Name += " in a " + kind
			c.HTML = around[0] + c.HTML + around[1]
			pagetest.Check(t, []pagetest.Case{c})
		}
	}
}

func TestMathMLBecomesTeX(t *testing.T) {
	const x, two, i = "<mi>x</mi>", "<mn>2</mn>", "<mi>i</mi>"
	var cases []pagetest.MarkdownCase
	for mathML, tex := range map[string]string{
		"<msup>" + x + two + "</msup><mn>3</mn>":                                                  "x^2 3",
		"<mfrac>\n <mn>1</mn>\n " + two + "</mfrac>":                                              `\frac{1}{2}`,
		"<mfrac linethickness=0px>" + x + two + "</mfrac>":                                        `{x \atop 2}`,
		"<msqrt>" + x + "<mo>+</mo>" + two + "</msqrt>":                                           `\sqrt{x+2}`,
		"<mroot>" + x + "<mn>3</mn></mroot>":                                                      `\sqrt[3]{x}`,
		"<msup><mrow>" + x + i + "</mrow><mn>10</mn></msup>":                                      "{xi}^{10}",
		"<msub>" + x + i + "</msub><msubsup>" + x + i + two + "</msubsup>":                        "x_ix_i^2",
		"<munderover><mo>∑</mo>" + i + two + "</munderover>":                                      "∑_i^2",
		"<mover>" + x + "<mo>¯</mo></mover>":                                                      `\overset{¯}{x}`,
		"<mmultiscripts>" + x + i + "<none/><mprescripts/><none/>" + two + "</mmultiscripts>":     "{}^2x_i",
		"<mfenced>" + x + i + `</mfenced><mfenced open="{" close="" separators=";">` + x + i:      `(x,i)\{x;i`,
		"<mtable><mtr><mtd>" + x + "</mtd><mtd>" + i + "</mtd></mtr><mtr><mtd>" + two:             `\begin{matrix}x & i \\ 2\end{matrix}`,
		"<mi>sin</mi><mo>&#x2061;</mo><mi mathvariant=bold>v</mi><mspace/><mtext>if 5%</mtext>":   `\mathrm{sin}\mathbf{v}\ \text{if 5\%}`,
		"<mi mathvariant=double-struck>R</mi><mi mathvariant=script>L</mi>":                       `\mathbb{R}\mathcal{L}`,
		"<menclose notation=box>" + x + "</menclose><mphantom>" + i + "</mphantom>":               `\enclose{box}{x}`,
		"<maction>" + x + i + "</maction>":                                                        "x",
		"<mml:msup><mml:mi>x</mml:mi><mml:mn>2</mml:mn></mml:msup>":                               "x^2",
		"<semantics><msup>" + x + two + `</msup><annotation encoding="StarMath 5.0">x sup 2`:      "x^2",
		"<semantics><msup>" + x + two + `</msup><annotation encoding="application/x-tex">x^{\,2}`: `x^{\,2}`,
	} {
		cases = append(cases, pagetest.MarkdownCase{Name: tex, HTML: "<math>" + mathML + "</math>", Want: "$" + tex + "$"})
	}
	pagetest.CheckMarkdown(t, append(cases, pagetest.MarkdownCase{Name: "block", HTML: "a<math display=block>" + x + "</math>", Want: "a\n\n$$x$$"}))
}

func TestAnIconInACellIsItsLabel(t *testing.T) {
	var cases []pagetest.Case
	for icon, want := range map[string]string{
		`<svg aria-label="Yes"><path/></svg>`:                                  "Yes",
		`<i class="fa fa-x" title="No"></i>`:                                   "No",
		`<div><svg><title>Partly</title><path/></svg></div>`:                   "Partly",
		`<img src="data:image/png;base64,AA" alt="Yes">`:                       "Yes",
		`<svg aria-hidden="true"></svg><span class="sr-only">No</span>`:        "No",
		`<i aria-hidden="true" title="Yes"></i><span class=sr-only>Yes</span>`: "Yes",
		`<span aria-hidden="true">✓</span><span class=sr-only>Included</span>`: "Included",
		`<span aria-hidden="true">✓</span>`:                                    "✓",
		`<button aria-label="Yes"><svg></svg></button>`:                        "Yes",
		`<svg><use xlink:href="#icon-check"/></svg>`:                           "✓",
		`<i class="fa fa-check"></i>`:                                          "✓",
		`<svg class="icon-xmark"></svg>`:                                       "✗",
		`<i title="No" hidden></i><i title="No" class=hide></i><i title=Yes>`:  "Yes",
		`<svg aria-label="No"></svg> on phones`:                                "No on phones",
		`<span><i></i> <span class=sr-only>No</span></span> on phones`:         "No on phones",
		`<svg aria-label="Linux"></svg> Linux`:                                 "Linux",
		`<i title="Penguin icon"></i> Linux`:                                   "Linux",
		`Linux <a href=#n><svg aria-label="Note"></svg></a>`:                   "Linux",
		`5 <span class=sr-only>EXTRA</span>`:                                   "5",
	} {
		cases = append(cases, pagetest.Case{Name: icon, HTML: "<table><tr><th>Feature<th>Free<tr><td>Backups<td>" + icon + "</table>", Keep: []string{"| Backups | " + want + " |"}})
	}
	onEveryPage(t, append(cases,
		pagetest.Case{Name: "the cell's own", HTML: `<table><tr><th>A<th>B<tr><td>SSO<td aria-label=No></table>`, Keep: []string{"| SSO | No |"}},
		pagetest.Case{Name: "by roles", HTML: `<div role=table><div role=row><div role=cell>SSO</div><div role=cell><i title=No></i></div></div></div>`, Keep: []string{"| SSO | No |"}},
		pagetest.Case{Name: "in a list", HTML: `<ul><li><svg aria-label="Not included"></svg> Single sign-on</ul>`, Keep: []string{"- Not included Single sign-on"}},
	))
}

func TestAFoldedAnswerKeepsItsQuestion(t *testing.T) {
	const question, answer = `<button class=btn aria-expanded="false" aria-controls="a">Is it safe?</button>`, `<div id="a" hidden>Yes.</div>`
	both := []string{"Is it safe?", "\n\nYes."}
	onEveryPage(t, []pagetest.Case{
		{Name: "bare", HTML: question + answer, Keep: both},
		{Name: "wrapped", HTML: `<div class=item><div>` + question + `</div><div id=a style="display:none"><p class=hidden>Yes.</div></div>`, Keep: both},
		{Name: "in a heading", HTML: `<h3>` + question + `</h3>` + answer, Keep: []string{"### Is it safe?\n\nYes."}},
		{Name: "with two panels", HTML: `<button aria-expanded=false aria-controls="a b">Is it safe?</button>` + answer, Keep: both},
		{Name: "open", HTML: `<button aria-expanded=true aria-controls=a>Is it safe?</button><div id=a>Yes.</div>`, Keep: both},
		{Name: "with no id", HTML: `<div><div><button aria-expanded=false>Is it safe?</button></div><div hidden>Yes.</div></div>`, Keep: both},
		{Name: "a menu", HTML: question + `<div id=a hidden><a href=/x>EXTRA</a> <button>Print</button></div>`, Drop: []string{"safe", "EXTRA"}},
		{Name: "a form", HTML: question + `<div id=a hidden>EXTRA <input></div>`, Drop: []string{"safe", "EXTRA"}},
		{Name: "a dialog", HTML: question + `<div id=a class=modal hidden>EXTRA</div>`, Drop: []string{"safe", "EXTRA"}},
		{Name: "a popup", HTML: `<button aria-haspopup=true aria-expanded=false>Open</button><div hidden>EXTRA</div>`, Drop: []string{"Open", "EXTRA"}},
	})
}

func TestWhatStandsBetweenParagraphsIsText(t *testing.T) {
	const sentence = "Do not cross it on foot."
	cases := []pagetest.Case{
		{Name: "a warning", HTML: `<aside class="warning" aria-label="Danger"><p>` + sentence + `</aside>`, Keep: []string{"**Danger**\n\n" + sentence}},
		{Name: "a label that is shown", HTML: `<aside aria-label="Tip"><b>Tip</b> Go round</aside>`, Keep: []string{".\n\n**Tip** Go round"}},
		{Name: "a note by its role", HTML: `<aside role=note>No bikes</aside>`, Keep: []string{"No bikes"}},
		{Name: "a wrapped warning", HTML: `<div><aside class=danger aria-label=Danger>No bikes</aside></div>`, Keep: []string{"**Danger**\n\nNo bikes"}},
		{Name: "a paragraph with no full stop", HTML: `<p class=related>` + strings.Repeat(pagetest.Sentence, 2) + `[1]`, Keep: []string{"bridge. [1]"}},
		{Name: "a plain aside", HTML: `<aside>` + sentence + `</aside>`, Keep: []string{sentence}},
		{Name: "a short remark", HTML: `<p class=remark>Closed to bikes</p>`, Keep: []string{"Closed to bikes"}},
	}
	for name := range strings.FieldsSeq("remark comment comments sidebar related social share sponsor extra footer meta caption next banner popup") {
		cases = append(cases,
			pagetest.Case{Name: "p." + name, HTML: `<p class=` + name + `>` + sentence + `</p>`, Keep: []string{sentence}},
			pagetest.Case{Name: "div." + name, HTML: `<div class=` + name + `><p>` + sentence + `</p></div>`, Keep: []string{sentence}})
	}
	onEveryPage(t, cases)
}

func TestAReadingFollowsItsWord(t *testing.T) {
	pagetest.CheckMarkdown(t, []pagetest.MarkdownCase{
		{Name: "a word", HTML: "<ruby>東京<rt>とうきょう</rt></ruby>へ", Want: "東京(とうきょう)へ"},
		{Name: "each letter", HTML: "<ruby>\n東<rp>(<rt>とう<rp>)</rp>\n<rb>京<rt>きょう</ruby>へ", Want: "東京(とうきょう)へ"},
		{Name: "none", HTML: "<ruby>東京</ruby>", Want: "東京"},
	})
}

func TestTextOutOfSightIsLeftOut(t *testing.T) {
	hidden := strings.Repeat("EXTRA words for machines. ", 60)
	var cases []pagetest.Case
	for _, style := range []string{
		"font-size:0", "FONT-SIZE: 0.0em !important", "font: 0/0 a", "font-size:1px", "position:absolute;left:-9999px", "top: -200em; position: fixed",
		"position:absolute;inset:-9999px auto auto 0", "position:fixed;bottom:-9999px", "text-indent:-9999px", "clip:rect(1px, 1px, 1px, 1px)", "width:1px;height:1px;overflow:hidden",
	} {
		cases = append(cases, pagetest.Case{Name: style, HTML: `<div style="` + style + `"><p class=a style="font-size:2em">` + hidden + `<pre>EXTRA</pre></div>`, Drop: []string{"EXTRA"}})
	}
	for _, style := range []string{
		"opacity:0;animation:in 1s", "font-size:0.9em", "font: 700 12px a", "left:-9999px", "position:absolute;left:-20px",
		"position:absolute;left:-1200px;width:6000px", "clip:rect(0,90px,90px,0)", "height:0;overflow:hidden",
	} {
		cases = append(cases, pagetest.Case{Name: style, HTML: `<p style="` + style + `">People see this.</p>`, Keep: []string{"People see this."}})
	}
	onEveryPage(t, append(cases,
		pagetest.Case{Name: "in code", HTML: `<pre>ls<span style="font-size:0">; EXTRA</span></pre>`, Keep: []string{"ls\n"}, Drop: []string{"EXTRA"}},
		pagetest.Case{Name: "its own size", HTML: `<p style="font-size:0">EXTRA<span style="font-size:1rem">People see this.</span></p>`, Keep: []string{"People see"}, Drop: []string{"EXTRA"}},
		pagetest.Case{Name: "a size in a sheet", HTML: `<style>.a{font-size:9px}</style><p style="font-size:0"><span class=a>People see this.</span><b>EXTRA</b></p>`, Keep: []string{"People see"}, Drop: []string{"EXTRA"}},
		pagetest.Case{Name: "a formula", HTML: `<p>So it is <span style="position:absolute;left:-9999px"><math><mi>x</mi></math></span>.`, Keep: []string{"$x$"}},
	))
	pagetest.Check(t, []pagetest.Case{
		{Name: "all of a page", HTML: `<div style="position:absolute;left:-9999px">` + pagetest.Story(), Keep: []string{"The council"}, Warning: "hidden text is included"},
	})
}

func TestAnArticleComesWithoutTheFeedBesideIt(t *testing.T) {
	const link, summary = `<a href=/story/%d>EXTRA story number %[1]d</a>`, "It has a first sentence, which is long, and number %[1]d. It also has a second, as they all do."
	var cases []pagetest.Case
	for shape, teaser := range map[string]string{
		"cards":      "<div>" + link + "<p>" + summary + "</p></div>",
		"articles":   "<article><time>Today</time><h2>" + link + "</h2><p>" + summary + "</p></article>",
		"items":      "<li>" + link + " " + summary,
		"paragraphs": "<p>" + link + " " + summary + "</p>",
		"flat":       "<h3>" + link + "</h3><p>" + summary + "</p>",
	} {
		feed := pagetest.Numbered(teaser, 20)
		for kind, head := range map[string]string{"bare": "", "published": pagetest.Social} {
			for layout, body := range map[string]string{
				"three paragraphs": "<main><article><h1>Bridge</h1>" + first + first + last + "</article><section><h2>EXTRA stories</h2><div>" + feed + "</div></section></main>",
				"one sentence":     "<article><h1>Bridge</h1><p>Work will start.</p></article><h2>EXTRA stories</h2>" + feed,
				"no headline":      "<article>" + last + "</article><div>" + feed + "</div>",
				"a headline above": "<h1>Bridge</h1><article>" + last + "</article><div>" + feed + "</div>",
				"a feed above":     "<div>" + feed + "</div><article><h1>Bridge</h1>" + last + "</article>",
				"a feed as main":   "<article><h1>Bridge</h1>" + last + "</article><main>" + feed + "</main>",
				"with code":        "<article><h1>Bridge</h1><pre>ls</pre>" + last + "</article><div>" + feed + "</div>",
			} {
				cases = append(cases, pagetest.Case{Name: shape + ", " + kind + ", " + layout, HTML: head + body, Keep: []string{"Work will start"}, Drop: []string{"EXTRA"}, Warning: "beside the article"})
			}
			for layout, body := range map[string]string{
				"only a list":       "<main><h1>News</h1>" + feed,
				"an introduction":   "<main><h1>News</h1>" + first + "<div>" + feed,
				"the article's own": "<article><h1>Our picks</h1>" + first + "<div>" + feed,
			} {
				cases = append(cases, pagetest.Case{Name: shape + ", " + kind + ", " + layout, HTML: head + body, Keep: []string{"story number 1]", "and number 1.", "story number 20]", "and number 20."}})
			}
		}
	}
	pagetest.Check(t, cases)
}

func TestAShopComesWithoutItsFilters(t *testing.T) {
	items := "<div>" + pagetest.Numbered(`<div><a href=/p/%d><h3>Kettle model %[1]d</h3></a><p>$%[1]d9</div>`, 12) + "</div>"
	boxes := pagetest.Numbered(`<label><input type=checkbox> EXTRA brand %d</label>`, 200)
	var cases []pagetest.Case
	for name, filters := range map[string]string{
		"checkboxes":     `<div class="filters">` + boxes + `</div>`,
		"links":          `<div class="filters"><h3>EXTRA</h3><ul>` + pagetest.Numbered(`<li><a href="?b=%d">EXTRA brand %[1]d</a> (4)`, 200) + `</ul></div>`,
		"by role":        `<div>` + pagetest.Numbered(`<div role=checkbox>EXTRA brand %d</div>`, 200) + `</div>`,
		"counted links":  `<div>` + pagetest.Numbered(`<a href="?b=%d">EXTRA brand %[1]d (4)</a> `, 200) + `</div>`,
		"counted groups": `<div>` + strings.Repeat(`<h4>EXTRA</h4><ul>`+pagetest.Numbered(`<li><a href="?b=%d">EXTRA brand</a> (4)`, 10)+`</ul>`, 20) + `</div>`,
		"no name":        `<form><div>` + boxes + `</div></form>`,
	} {
		for kind, head := range map[string]string{"bare": "", "published": pagetest.Social} {
			cases = append(cases, pagetest.Case{Name: name + ", " + kind, HTML: head + "<main><h1>Kettles</h1>" + filters + items, Keep: []string{"model 1", "model 12", "$129"}, Drop: []string{"EXTRA"}})
		}
	}
	links := pagetest.Numbered(`<li><a href=f%d>filter %[1]d</a>`, 20)
	pagetest.Check(t, append(cases,
		pagetest.Case{Name: "items inside", HTML: "<h1>Kettles</h1>" + first + last + `<div class=filter-results>` + items, Keep: []string{"model 12"}},
		pagetest.Case{
			Name: "items with no blocks",
			HTML: "<h1>Kettles</h1><div>" + boxes + "</div><div>" + pagetest.Numbered(`<div><a href=/%d><img src=a.png>Kettle model %[1]d</a> $9</div>`, 12),
			Keep: []string{"# Kettles", "model 12"},
			Drop: []string{"EXTRA"},
		},
		pagetest.Case{Name: "films and their years", HTML: "<ul>" + pagetest.Numbered(`<li><a href=/%d>Film %[1]d</a> (1958)`, 9) + "</ul>" + items, Keep: []string{"Film 9"}},
		pagetest.Case{Name: "a list of tasks", HTML: "<h1>To do</h1><ul>" + pagetest.Numbered(`<li><input type=checkbox> Task %d`, 20), Keep: []string{"[ ] Task 20"}},
		pagetest.Case{Name: "a manual on filters", HTML: first + last + "<pre>a|b</pre><ul class=filters>" + links, Keep: []string{"filter 20"}},
		pagetest.Case{Name: "an index of filters", HTML: "<h1>Index</h1><ul class=filters>" + links, Keep: []string{"filter 20"}},
	))
}
