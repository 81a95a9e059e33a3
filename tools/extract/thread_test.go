package extract

import (
	"fmt"
	"slices"
	"strings"
	"testing"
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
	threadHead = social + `<title>Install hangs forever - Help</title><nav>` + menu + `</nav>`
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
			fmt.Sprintf(signed, author) + `</div><div class=comments><ul>` + comments + `</ul></div></div></div>`
	}
	nested := func(author, text, children string) string {
		return `<div class=thing><div class=entry><p><a class=author href=/x>` + author + `</a><span class=score>4 points</span><span class=score>5 points</span>` +
			`<span class=score>6 points</span><time datetime="2024-05-02T10:00:00Z">1 day ago</time></p><div class=md>` + text + `</div></div><div class=child>` + children + `</div></div>`
	}
	checkPages(t, []pageCase{
		{
			name: "forum",
			html: forumPosts(""),
			keep: append([]string{"# Install hangs forever", "## ann · May 1, 2024", question}, replies("May %d, 2024")...),
			drop: []string{"Home page", "2011", "My rig", "Report"},
		},
		{
			name: "signatures and buttons inside the text",
			html: forumPosts(`<div class=signature>Sent by pigeon</div><a href="#">Select all</a>`),
			keep: replies("May %d, 2024"),
			drop: []string{"pigeon", "Select all"},
		},
		{
			name: "question with answers and comments",
			html: threadHead + declaredQA + `<h1>Install hangs forever</h1>` + answer("question", "ann", 7, question, each(comment)) + `<div id=answers>` +
				answer("answer accepted-answer", "eve", 12, story()+"<pre>rm x.lock</pre>", "") + answer("answer", "fay", -1, sentence, "") + `</div>`,
			keep: []string{
				"## ann · May 1, 2024 at 9:40 · score 7\n", question, "### bob · May 2, 2024 · reply\n", "Same here.", "It is the lock file.",
				"## eve · May 1, 2024 at 9:40 · score 12 · accepted answer", "```\nrm x.lock", "\n## fay · May 1, 2024 at 9:40 · score -1\n",
			},
			drop: []string{"editor", "Jun 9"},
		},
		{
			name: "microdata",
			html: threadHead + `<div itemscope itemtype="https://schema.org/DiscussionForumPosting">` + each(`<div><span itemprop=author><meta itemprop=name content=%[1]s>A member</span>`+
				`<time itemprop=datePublished datetime=2024-05-0%[2]d>lately</time><b itemprop=upvoteCount>3</b><div itemprop=text>%[3]s</div></div>`),
			keep: replies("2024-05-0%d · score 3"),
		},
		{
			name: "for readers without scripts",
			html: threadHead + `<meta name=generator content="Discourse 3"><div id=main></div><noscript>` +
				each(`<div><span class=creator>%[1]s</span><time>May %[2]d, 2024</time><div class=post><p>%[3]s<p>`+sentence+`</div></div>`) + `</noscript>`,
			keep: replies("May %d, 2024"),
		},
		{
			name: "issue",
			html: threadHead + `<main><h1>Install hangs forever <span>#12</span></h1>` + each(`<div class=item><div class=head><a data-hovercard-type=user href=/%[1]s>%[1]s</a> commented `+
				`<relative-time datetime="2024-05-0%[2]dT10:00:00Z"></relative-time></div><table><tr><td class="d-block comment-body"><h1>Log</h1><p>%[3]s</table></div>`) + `</main>`,
			keep: append([]string{"# Install hangs forever #12"}, replies("2024-05-0%d\n\n#### Log")...),
		},
		{
			name: "nested replies to a link",
			html: threadHead + `<div class=side><div class=md>Rules of the house</div></div><div role=main><div><a href="https://example.org/story">Install hangs forever</a> by ` +
				`<a class=author href=/x>ann</a> <time>May 1, 2024</time></div><div>` + nested("bob", sentence, nested("cy", "Not so.", nested("fay", "Why not?", ""))+nested("dee", "Quite so.", "")) + nested("eve", question, "") + `</div></div>`,
			keep: []string{
				"# [Install hangs forever](https://example.org/story)", "## ann · May 1, 2024", "## bob · 2024-05-02 · 5 points\n",
				"### cy · 2024-05-02 · 5 points · reply\n", "### fay · 2024-05-02 · 5 points · reply to cy",
				"### dee · 2024-05-02 · 5 points · reply\n", "\n## eve · 2024-05-02 · 5 points\n",
			},
			drop: []string{"Rules of the house"},
		},
		{
			name: "opening post with markup of its own",
			html: `<title>Install hangs forever</title><table><tr><td><a href=item>Install hangs forever</a><tr><td><a href="user?id=ann">ann</a> 9 hours ago<tr><td><div class=toptext>` + question + `</div></table><table>` +
				each(`<tr class=row><td><div><a href="user?id=%[1]s">%[1]s</a> <a href=item>%[2]d hours ago</a></div><div class=comment><div class="commtext c%[2]d">%[3]s</div><a href=reply>reply</a></div>`) + `</table>`,
			keep: append([]string{"## ann · 9 hours ago", question}, replies("%d hours ago")...),
			drop: []string{"[reply]"},
		},
		{
			name: "names without markup, and every post in a blockquote",
			html: threadHead + each(`<div><div><b>%[1]s</b><br>0%[2]d.05.2024, 10:15</div><div id=m%[2]d><blockquote>%[3]s</blockquote></div></div>`),
			keep: replies("0%d.05.2024, 10:15"),
			drop: []string{"> "},
		},
		{
			name: "byline in the row above",
			html: threadHead + `<table>` + each(`<tr><td><a href=profile.php>%[1]s</a><td>May %[2]d, 2024<tr><td colspan=2><span class=postbody>%[3]s</span>`) + `</table>`,
			keep: replies("May %d, 2024"),
		},
		{
			name: "opening post without a byline",
			html: threadHead + `<link rel=canonical href=/questions/1><h1>Install hangs forever</h1><div><div><p>` + question + `</div><pre>npm i</pre></div><div id=comments>` +
				each(`<div><a href=/u/%[1]s>%[1]s</a><time>May %[2]d, 2024</time><div class=text>%[3]s</div></div>`) + `</div>`,
			keep: append([]string{question, "npm i"}, replies("May %d, 2024")...),
		},
		{
			name: "dot after a name",
			html: strings.ReplaceAll(forumPosts(""), "</a><dl>", " ·</a><dl>"),
			keep: replies("May %d, 2024"),
		},
		{
			name: "account that is gone",
			html: strings.Replace(forumPosts(""), "<a href=/members/cy>cy</a>", "", 1),
			keep: []string{"## bob · May 2, 2024", "## May 3, 2024\n\nSame here."},
		},
		{
			name: "card for a link",
			html: forumPosts(`<aside class=onebox><h3><a href=https://example.org/>A guide</a></h3><p>What the guide says of itself.</aside>`),
			keep: []string{question, "[A guide](https://example.org/)"},
			drop: []string{"of itself"},
		},
		{
			name: "no replies yet",
			html: threadHead + declaredQA + `<h1>Install hangs forever</h1>` + answer("question", "ann", 0, question, "") + `<div>` + story() + `</div>`,
			keep: []string{"## ann · May 1, 2024 at 9:40 · score 0", question},
		},
		{
			name: "best answer shown twice",
			html: threadHead + declaredQA + answer("q", "ann", 1, question, "") + answer("solution", "eve", 2, sentence, "") + answer("a", "bob", 3, "No idea.", "") + answer("a", "eve", 2, sentence, ""),
			keep: []string{question + "\n\n## bob", "## eve · May 1, 2024 at 9:40 · score 2 · accepted answer"},
		},
	})
}

func TestWhatIsNoThread(t *testing.T) {
	comments := `<div id=comments>` + strings.Repeat(each(`<div class=comment><a class=author href=/x>%[1]s</a><time>May %[2]d, 2024</time><div class=comment-body>%[3]s</div></div>`), 9) + `</div>`
	checkPages(t, []pageCase{
		{name: "comments under a story", html: social + `<article>` + story() + `</article>` + comments, keep: []string{"The council"}, drop: []string{"lock file"}, warning: warnComments},
		{
			name:    "comments under a brief",
			html:    social + `<article><h1>Bridge</h1><p>` + strings.Repeat(sentence, 3) + `</article>` + comments,
			keep:    []string{"The council"},
			drop:    []string{"lock file"},
			warning: warnComments,
		},
		{
			name: "teasers with bylines",
			html: social + each(`<div><h2><a href=/s%[2]d>A story that %[1]s wrote</a></h2><span class=author>%[1]s</span><time>May %[2]d, 2024</time><p class=text>%[3]s</div>`),
			keep: []string{"[A story that bob wrote]", "Have you tried", "[A story that dee wrote]"},
		},
		{
			name: "index of a forum",
			html: `<meta name=generator content=phpBB>` + each(`<div class=row><div><a href=/t/%[2]d>A topic that %[1]s began</a></div><a href=/u/%[1]s>%[1]s</a>`+
				`<div class=stats>%[2]d replies</div><time>May %[2]d, 2024</time></div>`),
			keep: []string{"[A topic that bob began]", "[A topic that dee began]"},
		},
		{
			name: "change log",
			html: social + `<h1>Changes</h1>` + each(`<section><h2>Version %[2]d, "%[1]s"</h2><time>May %[2]d, 2024</time><div class=notes>%[3]s</div></section>`),
			keep: []string{`## Version 2, "bob"`, `## Version 4, "dee"`},
		},
	})
}

func TestQuotesOfEarlierPostsAreShortened(t *testing.T) {
	checkPages(t, []pageCase{
		{
			name: "quote of a post",
			html: strings.Replace(forumPosts(""), "Same here.", `<blockquote><cite>ann wrote:</cite> `+question+`</blockquote>Same here.`, 1),
			keep: []string{question, "> ann wrote: The install hangs at the last …\n\nSame here."},
		},
		{
			name: "quote with a change",
			html: strings.Replace(forumPosts(""), "Same here.", `<blockquote>`+question+` But not on mine.</blockquote>`, 1),
			keep: []string{"> " + question + " But not on mine."},
		},
	})
}

func TestThreadSaysWhenThereIsMore(t *testing.T) {
	page := forumPosts("")
	checkPages(t, []pageCase{
		{name: "link element", html: `<link rel=next href="/t/1?page=2">` + page, warning: "another page: /t/1?page=2"},
		{name: "pager", html: page + `<div class=pagination><a href=/p2>2</a><a href=/p2>Next</a></div>`, warning: "another page: /p2"},
		{name: "last page", html: page + `<div class=pagination><a href=/p1>1</a> 2</div>`, warning: warnOtherPages},
		{name: "button", html: page + `<button>Show 4 more comments</button>`, warning: warnMoreReplies},
		{name: "count", html: page + `<script type=application/ld+json>{"@type":"DiscussionForumPosting","commentCount":40}</script>`, warning: warnMoreReplies},
		{name: "hidden button", html: page + `<button hidden>Load more</button>`},
		{name: "next thread", html: page + `<a rel=next href=/t/2>Next thread</a>`},
		{
			name:    "no reply is in the page",
			html:    threadHead + `<script type=application/ld+json>{"@type":"DiscussionForumPosting","commentCount":4}</script><main><p>` + question,
			keep:    []string{question},
			warning: warnMoreReplies,
		},
	})
}

func TestPostsInJSON(t *testing.T) {
	edges := each(`{"node":{"author":{"login":"%[1]s"},"createdAt":"2024-05-0%[2]dT10:00:00Z","bodyHTML":"<p>%[3]s</p>"}},`)
	issue := `<script type=application/json>{"data":{"issue":{"title":"Install hangs forever","author":null,"createdAt":"2024-05-01T10:00:00Z","bodyHTML":"<pre>npm i</pre>",` +
		`"end":{"edges":[` + edges + `{}]},"start":{"pageInfo":{"hasNextPage":%v},"edges":[` + edges + `{}]}}}}</script><main><h1>Install hangs forever</h1><pre>npm i</pre></main>`
	answers := each(`{"author":{"name":"%[1]s"},"dateCreated":"2024-05-0%[2]d","text":"%[3]s"},`)
	checkPages(t, []pageCase{
		{name: "application", html: threadHead + fmt.Sprintf(issue, false), keep: append([]string{"## 2024-05-01\n\n```\nnpm i\n```\n\n## bob"}, replies("2024-05-0%d")...)},
		{name: "application with more", html: threadHead + fmt.Sprintf(issue, true), keep: replies("2024-05-0%d"), warning: warnMoreReplies},
		{name: "comments of an article", html: threadHead + `<div itemtype=https://schema.org/NewsArticle>` + fmt.Sprintf(issue, false), drop: []string{"lock file"}},
		{
			name: "linked data",
			html: threadHead + `<script type=application/ld+json>{"@type":"QAPage","mainEntity":{"@type":"Question","name":"Why?","text":"It hangs.","suggestedAnswer":[` +
				strings.TrimSuffix(answers, ",") + `],"acceptedAnswer":{"author":"eve","upvoteCount":9,"text":"Wait."}}}</script><p>It hangs.`,
			keep: append([]string{"# Why?", "It hangs.", "## eve · score 9 · accepted answer", "Wait."}, replies("2024-05-0%d")...),
		},
		{
			name: "accepted mark for a post in the markup",
			html: forumPosts("") + `<script type=application/ld+json>{"@type":"QAPage","mainEntity":{"@type":"Question","text":"It hangs.",` +
				`"acceptedAnswer":{"author":{"name":"dee"},"text":"It is the lock file…"}}}</script>`,
			keep: []string{"## cy · May 3, 2024\n", "## dee · May 4, 2024 · accepted answer"},
		},
		{name: "broken", html: threadHead + `<script type=application/ld+json>{"@type":"QAPage",</script><p>It hangs.`, keep: []string{"It hangs."}},
	})
}

func TestLinkToAPostFindsItsLine(t *testing.T) {
	page := HTML([]byte(forumPosts("")), nil)
	lines := strings.Split(page.Markdown, "\n")
	if want := slices.Index(lines, "## cy · May 3, 2024") + 1; want == 0 || page.Anchors["post-3"] != want {
		t.Errorf("#post-3 is line %d of:\n%s", page.Anchors["post-3"], page.Markdown)
	}
}

func TestReadDate(t *testing.T) {
	for text, want := range map[string]dateKind{
		"May 3, 2024": day, "3rd May 2024": day, "2024-05-03": day, "5/3/24": day, "Sep 3": day,
		"Sun Dec 17, 2023 11:23 am": moment, "an hour ago": moment, "Today, 10:15": moment, "3. Mai 2024 um 10:15": moment,
		"1.12.3": noDate, "10:15": noDate, "2024": noDate, "It may take 3 tries": noDate,
	} {
		if got := readDate(text); got != want {
			t.Errorf("%q is of kind %d, want %d", text, got, want)
		}
	}
}
