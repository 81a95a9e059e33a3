package thread_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"
)

// signed is a thread whose posts have this byline, in which 1 is the author and 2 the day.
func signed(byline string) string {
	return threadHead + declaredQA + `<div>` + each(`<div><div>`+byline+`</div><div class=post-body>%[3]s</div></div>`) + `</div>`
}

func TestBylines(t *testing.T) {
	const (
		author = `<a href=/u/%[1]s>%[1]s</a>`
		date   = `<span>May %[2]d, 2024</span>`
	)
	var cases []pagetest.Case
	for _, c := range []struct{ name, byline, want string }{
		{name: "profile link after a label", byline: `<b>Member</b>` + author + date, want: "bob · May 2, 2024"},
		{name: "profile link after a class", byline: `<b class=user-badge>Member</b>` + author + date, want: "bob · May 2, 2024"},
		{name: "named element after a label", byline: `<b>Member</b><span class=username>%[1]s</span>` + date, want: "bob · May 2, 2024"},
		{name: "initial for an avatar", byline: `<a href=/u/%[1]s>B</a>` + author + date, want: "bob · May 2, 2024"},
		{name: "day of joining", byline: author + `<b>Joined:</b><span>Jan 5, 2011</span>` + date, want: "bob · May 2, 2024"},
		{name: "time of day", byline: author + `<span>Jan 5, 2011</span><span>May %[2]d, 2024 10:15</span>`, want: "bob · May 2, 2024 10:15"},
		{name: "time element in another language", byline: author + `<time>vor %[2]d Tagen</time>`, want: "bob · vor 2 Tagen"},
		{name: "date as shown", byline: author + `<time datetime=2024-05-01>May %[2]d, 2024</time>`, want: "bob · May 2, 2024"},
		{name: "published", byline: author + `<time>May 9, 2024</time><b itemprop=datePublished>May %[2]d, 2024</b>`, want: "bob · May 2, 2024"},
		{name: "label of the solution", byline: author + date + `<b>Solution</b>`, want: "bob · May 2, 2024 · accepted answer"},
	} {
		cases = append(cases, pagetest.Case{Name: c.name, HTML: signed(c.byline), Keep: []string{"## " + c.want + "\n"}})
	}
	pagetest.Check(t, cases)
}

func TestNoPostIsLost(t *testing.T) {
	page := forumPosts("")
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "a post with other markup",
			HTML: strings.Replace(page, `<div class=message-body>Same here.`, `<div class=notice>Same here.`, 1),
			Keep: []string{"Have you tried", "Same here.", "It is the lock file."},
		},
		{
			Name: "a post in two parts",
			HTML: strings.Replace(page, `Same here.`, `Same here.</div><div class=message-body>And there.`, 1),
			Keep: []string{"Same here.", "And there."},
		},
		{
			Name: "a post with no byline",
			HTML: strings.Replace(page, `</article>`, `</article><article class=message><div class=main>`+pagetest.Sentence+pagetest.Sentence+`</div></article>`, 1),
			Keep: []string{question, "## Post\n\nThe council", "Have you tried"},
		},
		{
			Name: "a class that only some posts have",
			HTML: strings.Replace(page, question, `<p class=lead>`+strings.Repeat(question, 9)+`</p>`, 1) + `<p class=lead>Imprint`,
			Keep: replies("May %d, 2024"),
		},
		{
			Name: "an opening post of several paragraphs",
			HTML: threadHead + declaredQA + `<h1>Install hangs forever</h1><section><p>` + question + `<p>` + pagetest.Sentence + `<time>May 1</time></section><div id=answers>` +
				each(`<div><a href=/u/%[1]s>%[1]s</a><time>May %[2]d, 2024</time><div class=post-body>%[3]s</div></div>`) + `</div>`,
			Keep: []string{question, "The council", "## bob"},
		},
		{
			Name: "a reply to an account that is gone",
			HTML: `<p>Welcome.<script type=application/ld+json>{"@type":"DiscussionForumPosting","text":"It hangs.","comment":` +
				`{"text":"Why?","comment":{"text":"So.","comment":{"text":"Ah.","author":"cy"}}}}</script>`,
			Keep: []string{"### cy · reply\n"},
		},
		{
			Name: "bylines between the posts",
			HTML: threadHead + each("<div><a href=/u/%[1]s>%[1]s</a><time>May %[2]d, 2024</time></div>\n<div class=post-body>%[3]s</div>"),
			Keep: replies("May %d, 2024"),
		},
		{Name: "a preview without a link", HTML: forumPosts(`<div class=preview>A draft</div>`), Keep: []string{"A draft"}},
		{Name: "a heading with a link", HTML: forumPosts(`<div><h3><a href=/g>A guide</a></h3><p>It helped.</div>`), Keep: []string{"It helped."}},
	})
}

func TestTheTitleOfAThread(t *testing.T) {
	notice := `<p>` + strings.Repeat(pagetest.Sentence, 3)
	const title = "# Install hangs forever\n"
	with := func(top string) string {
		return strings.Replace(forumPosts(""), `<h1>Install hangs forever</h1>`, top, 1)
	}
	pagetest.Check(t, []pagetest.Case{
		{Name: "after the name of the site", HTML: with(`<h1>Help</h1><h2>Install hangs forever</h2>`), Keep: []string{title}},
		{Name: "after a longer link", HTML: with(`<a href=/t>Install hangs forever - Help</a><h1>Install hangs forever</h1>`), Keep: []string{title}},
		{Name: "before a longer link", HTML: with(`<h1>Install hangs forever</h1><a href=/t>Install hangs forever - Help</a>`), Keep: []string{title}},
		{Name: "before another heading", HTML: with(`<h2>Install hangs forever</h2><h2>Please read the rules of the house first</h2>`), Keep: []string{title}},
		{Name: "after a line of text", HTML: with(`<div>Install hangs forever - Help</div><h2>Install hangs forever</h2>`), Keep: []string{title}},
		{Name: "before a menu", HTML: with(`<h1>Install hangs forever</h1><nav>` + notice + `</nav>`), Keep: []string{title + "\n## ann"}},
		{Name: "before a notice", HTML: with(`<h1>Install hangs forever</h1><div class=promo>` + notice + `</div>`), Keep: []string{title + "\n## ann"}},
	})
}

func TestWhatTellsAThread(t *testing.T) {
	dated := `<div>` + each(`<div><span>May %[2]d, 2024</span><div class=entry>%[3]s</div></div>`) + `</div>`
	introduced := strings.Replace(forumPosts(""), `</h1>`, `</h1><p>`+strings.Repeat(pagetest.Sentence, 4), 1)
	const heading = "## bob"
	pagetest.Check(t, []pagetest.Case{
		{Name: "the generator", HTML: `<meta name=generator content="phpBB 3">` + dated, Keep: []string{"## May 2, 2024"}},
		{Name: "not dates alone", HTML: dated, Drop: []string{"## May"}},
		{Name: "the address", HTML: `<link rel=canonical href=/forum/1>` + introduced, Keep: []string{heading}},
		{Name: "not on a product's page", HTML: `<div itemtype=https://schema.org/Product></div>` + forumPosts(""), Drop: []string{heading}},
		{
			Name: "not the comments under a list and its tag",
			HTML: `<title>The best bridges ever built</title><div>` + pagetest.Numbered(`<div><a href=/%d>The bridge with the number %[1]d</a></div>`, 60) +
				`</div><div><a href=/tag/best>best</a></div><div>` + each(`<div><a href=/u/%[1]s>%[1]s</a><time>May %[2]d, 2024</time><div class=text>%[3]s</div></div>`) + `</div>`,
			Keep: []string{"number 60"},
		},
		{Name: "not a small part of the page", HTML: forumPosts("") + pagetest.Story(), Drop: []string{heading}},
		{
			Name:    "a link to the next page",
			HTML:    forumPosts("") + `<a rel=next href=/t/9>Next topic</a><a rel=next href=/t/1/2>Weiter</a>`,
			Warning: "another page: /t/1/2",
		},
	})
}

func TestWhichJSONIsTheThread(t *testing.T) {
	linked := func(data string) string { return `<script type=application/ld+json>` + data + `</script>` }
	app := func(data string) string { return `<script type=application/json>` + data + `</script>` }
	const (
		opening = `{"@type":"DiscussionForumPosting","text":"It hangs.","author":"ann","comment":[{"text":"Why?","author":"bob","comment":{"text":"So.","author":"cy"}}]}`
		other   = `{"@type":"DiscussionForumPosting","text":"EXTRA"}`
		issue   = `{"title":"Install hangs forever","author":"ann","createdAt":"2024-05-01","body":"It hangs.","r":{"author":"bob","createdAt":"2024-05-02","body":"Why?"}}`
	)
	pagetest.Check(t, []pagetest.Case{
		{Name: "the first one", HTML: `<p>Welcome.` + linked(`[`+opening+`,`+other+`]`), Keep: []string{"\n## bob\n", "### cy · reply\n"}, Drop: []string{"EXTRA"}},
		{Name: "not a summary", HTML: linked(other) + pagetest.Story(), Keep: []string{"The council"}, Drop: []string{"EXTRA"}},
		{
			Name: "the one with the page's title, once",
			HTML: threadHead + app(`[{"title":"Another issue","author":"x","createdAt":"2024-01-01","body":"EXTRA"},`+issue+`,`+strings.Replace(issue, "Why?", "EXTRA", 1)+`]`),
			Keep: []string{"It hangs.", "Why?"},
			Drop: []string{"EXTRA"},
		},
	})
}

func TestAnchorsBesideAPost(t *testing.T) {
	for name, source := range map[string]string{
		"in the markup": threadHead + declaredQA + each(`<div><a name=c%[2]d></a><a href=/u/%[1]s>%[1]s</a><div class=post-body>%[3]s</div></div>`),
		"in JSON": threadHead + `<script type=application/json>{"title":"Install hangs forever","author":"ann","createdAt":"2024-05-01",` +
			`"body":"It hangs.","r":{"author":"cy","createdAt":"2024-05-02","body":"Why?","url":"/1#c3"}}</script>`,
	} {
		page := extract.HTML([]byte(source), nil)
		line := page.Anchors["c3"]
		if line == 0 || !strings.HasPrefix(strings.Split(page.Markdown, "\n")[line-1], "## cy") {
			t.Errorf("%s: #c3 is line %d of:\n%s", name, line, page.Markdown)
		}
	}
}
