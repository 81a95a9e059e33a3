package thread_test

import (
	"strings"
	"testing"

	"pairhelm/tools/extract/pagetest"
)

const (
	profile = `<a href=/u/%[1]s>%[1]s</a>`
	posted  = `<span>May %[2]d, 2024</span>`
)

func TestWhatMisleadsInAByline(t *testing.T) {
	var cases []pagetest.Case
	for name, byline := range map[string]string{
		"a hidden name":          `<div hidden><a href=/u/x>eve</a></div>` + profile + posted,
		"a name on a button":     `<button class=user>Follow</button><b class=user>%[1]s</b>` + posted,
		"a long line":            profile + `<i>A member since the very first days, and proud of it as they come</i><br>on` + posted,
		"a hidden date":          `<time hidden>Jan 5, 2011</time>` + profile + posted,
		"a long value":           `<p itemprop=author><i itemprop=name>A member since the very first days, and proud of it as they come</i></p>` + profile + posted,
		"a hidden property":      `<b itemprop=dateCreated hidden>Jan 5, 2011</b>` + profile + `<time>May %[2]d, 2024</time>`,
		"a link to log in":       `<a href=/user/login>Log in</a>` + profile + posted,
		"a rank":                 `<b class=user-rank>Member</b><b class=user>%[1]s</b>` + posted,
		"a card around the name": `<div class=user>Member <b class=username>%[1]s</b></div>` + posted,
		"a date on a profile":    `<a href=/u/%[1]s>` + posted + `</a>` + profile,
		"a long link":            `<a href=/u/x>See all of the other things that this member has written here so far</a>` + profile + posted,
		"a label":                `<b>From:</b><b>%[1]s</b>` + posted,
		"a sentence":             `<b>Write to this member</b><b>%[1]s</b>` + posted,
		"a number":               `<b>#12</b><b>%[1]s</b>` + posted,
		"by":                     `<b>by</b><b>Posted by</b><b>%[1]s</b>` + posted,
		"an initial":             `<div class=user><i>B</i> %[1]s</div>` + posted,
		"the date first":         posted + `<b>%[1]s</b>`,
		"a later post":           `#1<div> <b>Last post by</b> <a href=/u/x>eve</a></div>` + profile + posted,
		"a name like last":       `<div><b>Last seen here</b> ` + profile + `</div><br>on` + posted,
		"a word like post":       `<div><b>Post by</b> ` + profile + `</div>` + posted,
		"a name in a signature":  `<div class=signature>` + profile + `</div>` + posted,
		"a sentence on joining":  profile + `<b>Glad that I could join you</b>` + posted,
		"a count":                profile + posted + `<b>12</b>`,
		"a member's points":      profile + posted + `<b class=user-points>12</b>`,
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: signed(byline), Keep: []string{"## bob · May 2, 2024\n"}})
	}
	pagetest.Check(t, append(cases,
		pagetest.Case{Name: "a label before more", HTML: signed(`<b>Solution</b>` + profile + posted), Keep: []string{"2024 · accepted answer"}},
		pagetest.Case{Name: "accepted by microdata", HTML: strings.Replace(signed(profile+posted), "<div><div><div>", "<div><div itemprop=acceptedAnswer><div>", 1), Keep: []string{"2, 2024 · accepted answer"}},
		pagetest.Case{Name: "a score before its buttons", HTML: signed(profile + posted + `<b class=score>4</b><b class=vote>+1</b><b>x</b>`), Keep: []string{"score 4"}},
		pagetest.Case{Name: "two scores", HTML: signed(profile + posted + `<b class=score>4</b><b class=vote>+1</b>`), Keep: []string{"score 4"}},
		pagetest.Case{Name: "a score before a count", HTML: signed(profile + posted + `<b class=score>4</b><b>7</b><b class=vote>+1</b>`), Keep: []string{"score 4"}},
		pagetest.Case{Name: "a stamp that is no day", HTML: signed(profile + `<time datetime=171455040%[2]d>lately</time>`), Keep: []string{"## bob · lately\n"}},
		pagetest.Case{Name: "a date for machines", HTML: signed(profile + `<meta itemprop=dateCreated content=2020-01-01><time>May %[2]d, 2024</time>`), Keep: []string{"## bob · May 2, 2024\n"}},
	))
}

func TestWhatAPostKeeps(t *testing.T) {
	const card = `<h3><a href=/g>A guide</a></h3><p>It helped.`
	var cases []pagetest.Case
	for name, inside := range map[string]string{
		"a long preview":             `<div class=preview>` + card + pagetest.Story() + `</div>`,
		"a preview with code":        `<div class=preview>` + card + `<pre>ls</pre></div>`,
		"a preview with no headline": `<div class=preview><p><a href=/g>A guide</a><p>It helped.</div>`,
		"a preview of its own page":  `<div class=preview><h3><a href=#>A guide</a></h3><p>It helped.</div>`,
		"a signature with code":      `<div class=signature><pre>It helped.</pre></div>`,
		"a long link for a script":   `<a href=#>I ran the other command. It helped.</a>`,
		"a quote of something else":  `<blockquote>` + strings.Repeat("Other words go here. ", 5) + `It helped.</blockquote>`,
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: strings.Replace(forumPosts(""), "Same here.", "Same here."+inside, 1), Keep: []string{"## cy", "It helped.", "## dee"}})
	}
	replying := func(text string) string { return strings.Replace(forumPosts(""), "Same here.", text, 1) }
	pagetest.Check(t, append(cases,
		pagetest.Case{Name: "a short quote", HTML: replying(`<blockquote>The install hangs</blockquote>Yes.`), Keep: []string{"> The install hangs\n"}},
		pagetest.Case{Name: "a quote after a long note", HTML: replying(`<blockquote>` + pagetest.Sentence + question + `</blockquote>Yes.`), Keep: []string{"## cy", question}},
		pagetest.Case{Name: "a repeat that is no quote", HTML: replying(`<p>` + question + `<p>Yes.`), Keep: []string{"## cy", question}},
		pagetest.Case{Name: "a reply that repeats the question", HTML: strings.Replace(replying(question), "/cy>cy", "/ann>ann", 1), Keep: []string{"## ann · May 1", "## ann · May 3"}},
		pagetest.Case{Name: "a reply that is one button", HTML: replying(`<a href=#>Thanks</a>`), Keep: []string{"Thanks"}},
		pagetest.Case{Name: "a link in code", HTML: replying(`<pre>ls <a href=#>-l</a></pre>`), Keep: []string{"ls -l"}},
		pagetest.Case{Name: "code beside the text", HTML: strings.Replace(forumPosts(""), "Same here.</div>", "Same here.</div><pre>ls -l</pre>", 1), Keep: []string{"ls -l"}},
		pagetest.Case{Name: "a lower heading", HTML: replying(`<h5>Log</h5>Yes.`), Keep: []string{"##### Log"}},
		pagetest.Case{Name: "not a button", HTML: replying(`Yes. <a role=button>EXTRA</a>`), Drop: []string{"EXTRA"}},
		pagetest.Case{Name: "a short reply twice", HTML: forumPosts("") + strings.Repeat(`<article class=message><div class=card><a href=/members/cy>cy</a></div><div class=main><header>May 9, 2024</header><div class=wrap><div class=message-body>Bump</div></div></div></article>`, 2), Keep: []string{"Bump", "Bump"}},
	))
}

func TestSignsOfMorePosts(t *testing.T) {
	const next, more = "another page: /p2", "replies are not in this page"
	var cases []pagetest.Case
	for control, warning := range map[string]string{
		`<a href=/p2>Next page</a>`:                                                                      next,
		`<div class=pager><a href=/p2>›</a></div>`:                                                       next,
		`<div class=pager><a href=/p2>&gt;</a></div>`:                                                    next,
		`<details><summary>3 hidden replies</summary>`:                                                   more,
		`<button>Load more…</button>`:                                                                    more,
		`<a href=/c>Continue this thread</a>`:                                                            more,
		`<a href=/p2>Next</a><a href=/p2>2</a>`:                                                          "",
		`<div class=pager><a href=/>Back</a><a href=#>1</a>`:                                             "",
		`<a href=/about>More about us</a>`:                                                               "",
		`<a href=/r>We would like to see more comments that are kind, as our rules of the house ask</a>`: "",
	} {
		cases = append(cases, pagetest.Case{Name: control, HTML: forumPosts("") + control, Warning: warning})
	}
	pagetest.Check(t, append(cases, pagetest.Case{Name: "a link in a post", HTML: forumPosts(`<a href=/x>More answers</a>`)}))
}

func TestSignedItemsThatAreNoPosts(t *testing.T) {
	items := func(head string) string {
		return each(`<div>` + head + profile + `<time>May %[2]d, 2024</time><div class=text>%[3]s ` + pagetest.Sentence + pagetest.Sentence + `</div></div>`)
	}
	var cases []pagetest.Case
	for name, page := range map[string]string{
		"dates and a colon":                  each(`<div><b>Note:</b>` + posted + `<div class=text>%[3]s</div></div>`),
		"an article under a forum's address": `<link rel=canonical href=/forum/1><div itemtype=Article>` + pagetest.Story() + pagetest.Story() + `</div>` + items(""),
		"a longer text above":                strings.Repeat(`<p>`+pagetest.Sentence+`</p>`, 10) + items(""),
		"a linked headline":                  declaredQA + items(`<h2><a href=/%[2]d>A story with the number %[2]d</a></h2>`),
		"a link around it":                   declaredQA + items(`<a href=/%[2]d><h2>A story with the number %[2]d</h2></a>`),
		"a linked title":                     declaredQA + items(`<div class=title><a href=/%[2]d>A story with the number %[2]d</a></div>`),
		"a link of its own":                  items(`<a href=/%[2]d>A story with the number %[2]d</a>`),
		"texts that are links":               declaredQA + each(`<div>`+profile+posted+`<div class=text>On <a href=/%[2]d>%[3]s</a></div></div>`),
		"a small part of a forum":            `<link rel=canonical href=/forum/>` + items("") + pagetest.Story() + pagetest.Story() + pagetest.Story(),
	} {
		cases = append(cases, pagetest.Case{Name: name, HTML: page, Drop: []string{"## bob ·"}})
	}
	for name, page := range map[string]string{
		"a subject":             items(`<h3>A subject with the number %[2]d</h3>`),
		"a linked subject":      declaredQA + items(`<h3><a href=/%[2]d>Re: Install hangs forever</a></h3>`),
		"a linked number":       items(`<h3><a href=/%[2]d>No. %[2]d</a></h3>`),
		"a link to the post":    items(`<a href=/t#%[2]d>A link to the post number %[2]d</a>`),
		"a link for a script":   items(`<a href=javascript:go()>Report the post number %[2]d</a>`),
		"a long linked date":    items(`<h3><a href=/%[2]d><time>September %[2]d, 2024, 10:15</time></a></h3>`),
		"a link in a forum":     declaredQA + items(`<a href=/%[2]d>The home page of member %[2]d</a>`),
		"an article in a forum": `<link rel=canonical href=/forum/1><div itemtype=Article></div>` + items(""),
		"both types":            `<div itemtype=Article></div>` + declaredQA + items(""),
		"no dates":              each(`<div>` + profile + `<div class=comment-text>%[3]s</div></div>`),
		"comments by microdata": each(`<div>` + profile + `<div itemprop=commentText>%[3]s</div></div>`),
	} {
		cases = append(cases, pagetest.Case{Name: "but " + name, HTML: page, Keep: []string{"## bob"}})
	}
	pagetest.Check(t, cases)
}

func TestAnOpeningPostOrANotice(t *testing.T) {
	answers := `<div>` + each(`<div>`+profile+posted+`<div class=post-body>%[3]s</div></div>`) + `</div>`
	under := func(top string) string { return threadHead + declaredQA + top + answers }
	const title = `<h1>Install hangs forever</h1>`
	long := `<p>` + strings.Repeat(pagetest.Sentence, 5) + `</p>`
	pagetest.Check(t, []pagetest.Case{
		{Name: "a long text", HTML: under(title + `<div>` + long + `</div>`), Keep: []string{"The council", "## bob"}},
		{Name: "a short notice", HTML: under(title + `<div><p>` + question + `</div>`), Drop: []string{question}},
		{Name: "a dated notice", HTML: under(title + `<div><p>` + question + `</p><time>May 1</time></div>`), Drop: []string{question}},
		{Name: "a notice with a name", HTML: under(title + `<div><p>` + question + `</p><a href=/u/ann>ann</a></div>`), Drop: []string{question}},
		{Name: "a signed title that is no link", HTML: under(`<div>` + title + `<a href=/u/ann>ann</a><time>May 1</time></div>`), Drop: []string{"## ann"}},
		{Name: "a short heading from the title", HTML: under(`<h2>Help</h2>`), Keep: []string{"# Help\n"}},
		{Name: "two main headings", HTML: under(title + `<h1>Install hangs</h1>`), Keep: []string{"# Install hangs forever\n"}},
		{Name: "two lesser headings", HTML: under(`<h2>Install hangs forever</h2><h2>Install hangs</h2>`), Keep: []string{"# Install hangs forever\n"}},
		{Name: "a lesser heading with other words", HTML: under(`<h2>Install hangs forever [solved]</h2>`), Drop: []string{"solved"}},
		{Name: "in the element of its answers", HTML: threadHead + declaredQA + title + `<div><div>` + long + `</div>` + answers + `</div>`, Keep: []string{"The council", "## bob"}},
		{Name: "the longer of two", HTML: under(title + `<div>` + long + `</div><div><p>` + question + `</div>`), Keep: []string{"The council"}, Drop: []string{question}},
		{Name: "without its title", HTML: under(`<div>` + title + `<div>` + long + `</div></div>`), Keep: []string{"The council"}, Drop: []string{"#### Install"}},
		{Name: "without its byline", HTML: under(title + `<div><a href=/u/ann>ann</a><time>May 1, 2024</time><div>` + long + `</div></div>`), Keep: []string{"## ann · May 1, 2024\n\nThe council"}},
		{Name: "with no title", HTML: under(`<div>` + long + `</div>`), Keep: []string{"The council", "## bob"}},
		{Name: "a title with other words", HTML: under(`<h1>Install hangs forever [solved]</h1><h1>Please read the rules of the house, all of them, before you post here</h1>`), Keep: []string{"# Install hangs forever [solved]"}},
		{Name: "an unsigned link", HTML: under(`<a href=/t>Install hangs forever</a>`), Drop: []string{"## Post"}},
	})
}

func TestWhatIsNoPostInJSON(t *testing.T) {
	issue := func(other string) string {
		return threadHead + `<script type=application/json>{"title":"Install hangs forever","author":"ann","createdAt":"2024-05-01","body":"It <b>hangs</b>.<br>","r":[` + other + `]}</script>`
	}
	const reply = `{"author":"bob","createdAt":"2024-05-02","body":"Why?"}`
	pagetest.Check(t, []pagetest.Case{
		{Name: "markup after text", HTML: issue(reply), Keep: []string{"It **hangs**."}},
		{Name: "a copy", HTML: issue(reply + "," + reply), Drop: []string{"Why?\n\n## bob"}},
		{Name: "no author", HTML: issue(`{"createdAt":"2024-05-02","body":"EXTRA"}`), Drop: []string{"EXTRA"}},
		{Name: "no date", HTML: issue(`{"author":"bob","body":"EXTRA"}`), Drop: []string{"EXTRA"}},
		{Name: "no text", HTML: issue(`{"author":"EXTRA","createdAt":"2024-05-02"}`), Drop: []string{"EXTRA"}},
		{Name: "a title alone", HTML: threadHead + `<script type=application/json>[{"title":"Install hangs forever"},` + reply + `]</script><p>Hello.`, Keep: []string{"Hello."}, Drop: []string{"Why?"}},
	})
	accepted := func(answer string) string {
		return forumPosts("") + `<script type=application/ld+json>{"@type":"QAPage","mainEntity":{"@type":"Question","acceptedAnswer":` + answer + `}}</script>`
	}
	pagetest.Check(t, []pagetest.Case{
		{Name: "accepted, with no author", HTML: accepted(`{"text":"Same here."}`), Keep: []string{"## cy · May 3, 2024 · accepted answer"}},
		{Name: "accepted, by another", HTML: accepted(`{"text":"Same here.","author":"eve"}`), Drop: []string{"accepted"}},
		{Name: "accepted, with no text", HTML: accepted(`{}`), Drop: []string{"accepted"}},
	})
}

func TestJSONWithLessThanThePage(t *testing.T) {
	linked := func(comments string) string {
		return `<script type=application/ld+json>{"@type":"DiscussionForumPosting","text":"EXTRA` + comments + `}</script>`
	}
	pagetest.Check(t, []pagetest.Case{
		{Name: "more posts, cut short", HTML: forumPosts("") + linked(`","comment":[{},{},{},{},{}]`), Drop: []string{"EXTRA"}},
		{Name: "fewer posts, longer", HTML: forumPosts("") + linked(strings.Repeat(pagetest.Sentence, 9)+`"`), Drop: []string{"EXTRA"}},
		{Name: "but short posts beside other text", HTML: pagetest.Story() + linked(`","comment":{"text":"Why?"}`), Keep: []string{"EXTRA", "Why?"}},
	})
}

func TestPostsWithNothingAroundThem(t *testing.T) {
	alternating := func(byline string) string {
		return threadHead + declaredQA + each(byline+`<div class=post-body>%[3]s</div>`)
	}
	pagetest.Check(t, []pagetest.Case{
		{Name: "dates alone", HTML: alternating(`<div>` + posted + `</div>`), Drop: []string{"## May 3"}},
		{Name: "names alone", HTML: alternating(`<div>` + profile + `</div>`), Drop: []string{"## cy"}},
		{Name: "names in rows", HTML: threadHead + declaredQA + `<table>` + each(`<tr><td>`+profile+`<tr><td class=post-body>%[3]s`), Keep: []string{"## cy"}},
	})
}
