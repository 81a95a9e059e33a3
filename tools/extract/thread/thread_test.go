package thread_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/pagetest"
)

// each fills in a template once for each of three replies: 1 is the author, 2 the day, 3 the text.
func each(template string) string {
	var page strings.Builder
	for i, reply := range []struct{ author, text string }{
		{author: "bob", text: "Have you tried to clear the cache, and then to build it all again?"},
		{author: "cy", text: "Same here."},
		{author: "dee", text: "It is the lock file. Remove it, and the install goes through at once."},
	} {
		fmt.Fprintf(&page, template, reply.author, i+2, reply.text)
	}
	return page.String()
}

const (
	threadHead = pagetest.Social + `<title>Install hangs forever - Help</title><nav>` + pagetest.Menu + `</nav>`
	question   = "The install hangs at the last step, on every machine that I have tried so far."
	declaredQA = `<script type="application/ld+json">{"@type": "QAPage"}</script>`
)

// replies is what each gives, when its dates are written as in format.
func replies(format string) []string {
	return []string{
		"## bob · " + fmt.Sprintf(format, 2), "Have you tried",
		"## cy · " + fmt.Sprintf(format, 3), "Same here.",
		"## dee · " + fmt.Sprintf(format, 4), "It is the lock file.",
	}
}

func forumPosts(inside string) string {
	post := `<article class=message id=post-%[2]d><div class=card><a href=/members/%[1]s>%[1]s</a><dl><dt>Joined<dd>Jan 5, 2011</dl></div>` +
		`<div class=main><header>May %[2]d, 2024</header><div class=wrap><div class=message-body>%[3]s` + inside + `</div>` +
		`<div class=extra>My rig</div></div><footer><a href=/report>Report</a></footer></div></article>`
	return threadHead + `<h1>Install hangs forever</h1><div>` + fmt.Sprintf(post, "ann", 1, question) + each(post) + `</div>`
}

func TestThreads(t *testing.T) {
	const (
		vote    = `<div class=votes><div class=vote-count>%d</div></div>`
		signed  = `<div class=user-info>edited <span>Jun 9, 2024</span> <a href=/users/9>editor</a></div><div class=user-info>asked <span>May 1, 2024 at 9:40</span> <a href=/users/1>%s</a></div>`
		comment = `<li class=comment><span class=comment-copy>%[3]s</span> – <a href=/users/2>%[1]s</a> <span>May %[2]d, 2024</span></li>`
	)
	answer := func(class, author string, score int, text, comments string) string {
		return `<div class="` + class + `"><div class=layout>` + fmt.Sprintf(vote, score) + `<div class=cell><div class=post-body>` + text + `</div>` +
			fmt.Sprintf(signed, author) + `</div><div class=comments><ul class=comment-list>` + comments + `</ul></div></div></div>`
	}
	nested := func(author, text, children string) string {
		return `<div class=thing><div class=entry><p><a class=author href=/x>` + author + `</a><span class=score>4 points</span><span class=score>5 points</span>` +
			`<span class=score>6 points</span><time datetime="2024-05-02T10:00:00Z">1 day ago</time></p><div class=md>` + text + `</div></div><div class=child>` + children + `</div></div>`
	}
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "forum",
			HTML: forumPosts(""),
			Keep: append([]string{"# Install hangs forever", "## ann · May 1, 2024", question}, replies("May %d, 2024")...),
			Drop: []string{"Home page", "2011", "My rig", "Report"},
		},
		{
			Name: "signatures and buttons inside the text",
			HTML: forumPosts(`<div class=signature>Sent by pigeon</div><a href="#">Select all</a>`),
			Keep: replies("May %d, 2024"),
			Drop: []string{"pigeon", "Select all"},
		},
		{
			Name: "question with answers and comments",
			HTML: threadHead + declaredQA + `<h1>Install hangs forever</h1>` + answer("question", "ann", 7, question, each(comment)) + `<div id=answers>` +
				answer("answer accepted-answer", "eve", 12, pagetest.Story()+"<pre>rm x.lock</pre>", "") + answer("answer", "fay", -1, pagetest.Sentence, "") + `</div>`,
			Keep: []string{
				"## ann · May 1, 2024 at 9:40 · score 7\n", question, "### bob · May 2, 2024 · reply\n", "Same here.", "It is the lock file.",
				"## eve · May 1, 2024 at 9:40 · score 12 · accepted answer", "```\nrm x.lock", "\n## fay · May 1, 2024 at 9:40 · score -1\n",
			},
			Drop: []string{"editor", "Jun 9"},
		},
		{
			Name: "microdata",
			HTML: threadHead + `<div itemscope itemtype="https://schema.org/DiscussionForumPosting">` + each(`<div><span itemprop=author><meta itemprop=name content=%[1]s>A member</span>`+
				`<time itemprop=datePublished datetime=2024-05-0%[2]d>lately</time><b itemprop=upvoteCount>3</b><div itemprop=text>%[3]s</div></div>`),
			Keep: replies("2024-05-0%d · score 3"),
		},
		{
			Name: "for readers without scripts",
			HTML: threadHead + `<meta name=generator content="Discourse 3"><div id=main></div><noscript>` +
				each(`<div><span class=creator>%[1]s</span><time>May %[2]d, 2024</time><div class=post><p>%[3]s<p>`+pagetest.Sentence+`</div></div>`) + `</noscript>`,
			Keep: replies("May %d, 2024"),
		},
		{
			Name: "issue",
			HTML: threadHead + `<main><h1>Install hangs forever <span>#12</span></h1>` + each(`<div class=item><div class=head><a data-hovercard-type=user href=/%[1]s>%[1]s</a> commented `+
				`<relative-time datetime="2024-05-0%[2]dT10:00:00Z"></relative-time></div><table><tr><td class="d-block comment-body"><h1>Log</h1><p>%[3]s</table></div>`) + `</main>`,
			Keep: append([]string{"# Install hangs forever #12"}, replies("2024-05-0%d\n\n#### Log")...),
		},
		{
			Name: "nested replies to a link",
			HTML: threadHead + `<div class=side><div class=md>Rules of the house</div></div><div role=main><div><a href="https://example.org/story">Install hangs forever</a> by ` +
				`<a class=author href=/x>ann</a> <time>May 1, 2024</time></div><div>` + nested("bob", pagetest.Sentence, nested("cy", "Not so.", nested("fay", "Why not?", ""))+nested("dee", "Quite so.", "")) + nested("eve", question, "") + `</div></div>`,
			Keep: []string{
				"# [Install hangs forever](https://example.org/story)", "## ann · May 1, 2024", "## bob · 2024-05-02 · 5 points\n",
				"### cy · 2024-05-02 · 5 points · reply\n", "### fay · 2024-05-02 · 5 points · reply to cy",
				"### dee · 2024-05-02 · 5 points · reply\n", "\n## eve · 2024-05-02 · 5 points\n",
			},
			Drop: []string{"Rules of the house"},
		},
		{
			Name: "opening post with markup of its own",
			HTML: `<title>Install hangs forever</title><table><tr><td><a href=item>Install hangs forever</a><tr><td><a href="user?id=ann">ann</a> 9 hours ago<tr><td><div class=toptext>` + question + `</div></table><table>` +
				each(`<tr class=row><td><div><a href="user?id=%[1]s">%[1]s</a> <a href=item>%[2]d hours ago</a></div><div class=comment><div class="commtext c%[2]d">%[3]s</div><a href=reply>reply</a></div>`) + `</table>`,
			Keep: append([]string{"## ann · 9 hours ago", question}, replies("%d hours ago")...),
			Drop: []string{"[reply]"},
		},
		{
			Name: "names without markup, and every post in a blockquote",
			HTML: threadHead + each(`<div><div><b>%[1]s</b><br>0%[2]d.05.2024, 10:15</div><div id=m%[2]d><blockquote>%[3]s</blockquote></div></div>`),
			Keep: replies("0%d.05.2024, 10:15"),
			Drop: []string{"> "},
		},
		{
			Name: "byline in the row above",
			HTML: threadHead + `<table>` + each(`<tr><td><a href=profile.php>%[1]s</a><td>May %[2]d, 2024<tr><td colspan=2><span class=postbody>%[3]s</span>`) + `</table>`,
			Keep: replies("May %d, 2024"),
		},
		{
			Name: "opening post without a byline",
			HTML: threadHead + `<link rel=canonical href=/questions/1><h1>Install hangs forever</h1><div><div><p>` + question + `</div><pre>npm i</pre></div><div id=comments>` +
				each(`<div><a href=/u/%[1]s>%[1]s</a><time>May %[2]d, 2024</time><div class=text>%[3]s</div></div>`) + `</div>`,
			Keep: append([]string{question, "npm i"}, replies("May %d, 2024")...),
		},
		{
			Name: "dot after a name",
			HTML: strings.ReplaceAll(forumPosts(""), "</a><dl>", " ·</a><dl>"),
			Keep: replies("May %d, 2024"),
		},
		{
			Name: "account that is gone",
			HTML: strings.Replace(forumPosts(""), "<a href=/members/cy>cy</a>", "", 1),
			Keep: []string{"## bob · May 2, 2024", "## May 3, 2024\n\nSame here."},
		},
		{
			Name: "card for a link",
			HTML: forumPosts(`<aside class=onebox><h3><a href=https://example.org/>A guide</a></h3><p>What the guide says of itself.</aside>`),
			Keep: []string{question, "[A guide](https://example.org/)"},
			Drop: []string{"of itself"},
		},
		{
			Name: "no replies yet",
			HTML: threadHead + declaredQA + `<h1>Install hangs forever</h1>` + answer("question", "ann", 0, question, "") + `<div>` + pagetest.Story() + `</div>`,
			Keep: []string{"## ann · May 1, 2024 at 9:40 · score 0", question},
		},
		{
			Name: "best answer shown twice",
			HTML: threadHead + declaredQA + answer("q", "ann", 1, question, "") + answer("solution", "eve", 2, pagetest.Sentence, "") + answer("a", "bob", 3, "No idea.", "") + answer("a", "eve", 2, pagetest.Sentence, ""),
			Keep: []string{question + "\n\n## bob", "## eve · May 1, 2024 at 9:40 · score 2 · accepted answer"},
		},
	})
}

func TestWhatIsNoThread(t *testing.T) {
	comments := `<div id=comments>` + strings.Repeat(each(`<div class=comment><a class=author href=/x>%[1]s</a><time>May %[2]d, 2024</time><div class=comment-body>%[3]s</div></div>`), 9) + `</div>`
	pagetest.Check(t, []pagetest.Case{
		{Name: "comments under a story", HTML: pagetest.Social + `<article>` + pagetest.Story() + `</article>` + comments, Keep: []string{"The council"}, Drop: []string{"lock file"}, Warning: "comments were left out"},
		{
			Name:    "comments under a brief",
			HTML:    pagetest.Social + `<article><h1>Bridge</h1><p>` + strings.Repeat(pagetest.Sentence, 3) + `</article>` + comments,
			Keep:    []string{"The council"},
			Drop:    []string{"lock file"},
			Warning: "comments were left out",
		},
		{
			Name: "teasers with bylines",
			HTML: pagetest.Social + each(`<div><h2><a href=/s%[2]d>A story that %[1]s wrote</a></h2><span class=author>%[1]s</span><time>May %[2]d, 2024</time><p class=text>%[3]s</div>`),
			Keep: []string{"[A story that bob wrote]", "Have you tried", "[A story that dee wrote]"},
		},
		{
			Name: "index of a forum",
			HTML: `<meta name=generator content=phpBB>` + each(`<div class=row><div><a href=/t/%[2]d>A topic that %[1]s began</a></div><a href=/u/%[1]s>%[1]s</a>`+
				`<div class=stats>%[2]d replies</div><time>May %[2]d, 2024</time></div>`),
			Keep: []string{"[A topic that bob began]", "[A topic that dee began]"},
		},
		{
			Name: "change log",
			HTML: pagetest.Social + `<h1>Changes</h1>` + each(`<section><h2>Version %[2]d, "%[1]s"</h2><time>May %[2]d, 2024</time><div class=notes>%[3]s</div></section>`),
			Keep: []string{`## Version 2, "bob"`, `## Version 4, "dee"`},
		},
	})
}

func TestQuotesOfEarlierPostsAreShortened(t *testing.T) {
	pagetest.Check(t, []pagetest.Case{
		{
			Name: "quote of a post",
			HTML: strings.Replace(forumPosts(""), "Same here.", `<blockquote><cite>ann wrote:</cite> `+question+`</blockquote>Same here.`, 1),
			Keep: []string{question, "> ann wrote: The install hangs at the last …\n\nSame here."},
		},
		{
			Name: "quote with a change",
			HTML: strings.Replace(forumPosts(""), "Same here.", `<blockquote>`+question+` But not on mine.</blockquote>`, 1),
			Keep: []string{"> " + question + " But not on mine."},
		},
	})
}

func TestThreadSaysWhenThereIsMore(t *testing.T) {
	page := forumPosts("")
	pagetest.Check(t, []pagetest.Case{
		{Name: "link element", HTML: `<link rel=next href="/t/1?page=2">` + page, Warning: "another page: /t/1?page=2"},
		{Name: "pager", HTML: page + `<div class=pagination><a href=/p2>2</a><a href=/p2>Next</a></div>`, Warning: "another page: /p2"},
		{Name: "last page", HTML: page + `<div class=pagination><a href=/p1>1</a> 2</div>`, Warning: "more posts on other pages"},
		{Name: "button", HTML: page + `<button>Show 4 more comments</button>`, Warning: "replies are not in this page"},
		{Name: "count", HTML: page + `<script type=application/ld+json>{"@type":"DiscussionForumPosting","commentCount":40}</script>`, Warning: "replies are not in this page"},
		{Name: "hidden button", HTML: page + `<button hidden>Load more</button>`},
		{Name: "next thread", HTML: page + `<a rel=next href=/t/2>Next thread</a>`},
		{
			Name:    "no reply is in the page",
			HTML:    threadHead + `<script type=application/ld+json>{"@type":"DiscussionForumPosting","commentCount":4}</script><main><p>` + question,
			Keep:    []string{question},
			Warning: "replies are not in this page",
		},
	})
}

func TestPostsInJSON(t *testing.T) {
	edges := each(`{"node":{"author":{"login":"%[1]s"},"createdAt":"2024-05-0%[2]dT10:00:00Z","bodyHTML":"<p>%[3]s</p>"}},`)
	issue := `<script type=application/json>{"data":{"issue":{"title":"Install hangs forever","author":null,"createdAt":"2024-05-01T10:00:00Z","bodyHTML":"<pre>npm i</pre>",` +
		`"end":{"edges":[` + edges + `{}]},"start":{"pageInfo":{"hasNextPage":%v},"edges":[` + edges + `{}]}}}}</script><main><h1>Install hangs forever</h1><pre>npm i</pre></main>`
	answers := each(`{"author":{"name":"%[1]s"},"dateCreated":"2024-05-0%[2]d","text":"%[3]s"},`)
	pagetest.Check(t, []pagetest.Case{
		{Name: "application", HTML: threadHead + fmt.Sprintf(issue, false), Keep: append([]string{"## 2024-05-01\n\n```\nnpm i\n```\n\n## bob"}, replies("2024-05-0%d")...)},
		{Name: "application with more", HTML: threadHead + fmt.Sprintf(issue, true), Keep: replies("2024-05-0%d"), Warning: "replies are not in this page"},
		{Name: "comments of an article", HTML: threadHead + `<div itemtype=https://schema.org/NewsArticle>` + fmt.Sprintf(issue, false), Drop: []string{"lock file"}},
		{
			Name: "linked data",
			HTML: threadHead + `<script type=application/ld+json>{"@type":"QAPage","mainEntity":{"@type":"Question","name":"Why?","text":"It hangs.","suggestedAnswer":[` +
				strings.TrimSuffix(answers, ",") + `],"acceptedAnswer":{"author":"eve","upvoteCount":9,"text":"Wait."}}}</script><p>It hangs.`,
			Keep: append([]string{"# Why?", "It hangs.", "## eve · score 9 · accepted answer", "Wait."}, replies("2024-05-0%d")...),
		},
		{
			Name: "accepted mark for a post in the markup",
			HTML: forumPosts("") + `<script type=application/ld+json>{"@type":"QAPage","mainEntity":{"@type":"Question","text":"It hangs.",` +
				`"acceptedAnswer":{"author":{"name":"dee"},"text":"It is the lock file…"}}}</script>`,
			Keep: []string{"## cy · May 3, 2024\n", "## dee · May 4, 2024 · accepted answer"},
		},
		{Name: "broken", HTML: threadHead + `<script type=application/ld+json>{"@type":"QAPage",</script><p>It hangs.`, Keep: []string{"It hangs."}},
	})
}

func TestLinkToAPostFindsItsLine(t *testing.T) {
	page := extract.HTML([]byte(forumPosts("")), nil)
	lines := strings.Split(page.Markdown, "\n")
	if want := slices.Index(lines, "## cy · May 3, 2024") + 1; want == 0 || page.Anchors["post-3"] != want {
		t.Errorf("#post-3 is line %d of:\n%s", page.Anchors["post-3"], page.Markdown)
	}
}
