package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// post is the opening post of a thread, or a reply.
type post struct {
	byline
	text    *node
	anchors []string // the ids that lead to the post
	parent  *post    // the post that it answers, if the page nests them
}

// thread is a discussion: an issue, a question or a forum topic.
type thread struct {
	title *node
	posts []*post
}

// threadContent returns a new tree with every post under its byline, or nil if the page is
// no thread.
func threadContent(doc *document) *node {
	if containsAny(doc.generator, "discourse", "vbulletin", "phpbb", "mybb", "nodebb", "flarum", "xenforo", "discuz!") {
		doc.types |= typeThread
	}
	t := shownThread(doc)
	if embedded := embeddedThread(doc); embedded.isFuller(t, doc) {
		t = embedded
	} else {
		t.copyAcceptedMark(embedded)
	}
	if len(t.posts) == 0 {
		if doc.replyCount > 0 {
			doc.warn(warnMoreReplies)
		}
		return nil
	}
	warnOfMoreReplies(doc, t)
	shortenQuotes(t.posts)
	return t.tree()
}

// isFuller reports whether t, from the page's JSON, has more than the thread in its markup.
func (t thread) isFuller(shown thread, doc *document) bool {
	// A lone post may be only a summary for search engines.
	if len(t.posts) == 1 && t.size()*2 < landmark(doc.body).prose() {
		return false
	}
	return len(t.posts) > len(shown.posts) && t.size() > shown.size()
}

// copyAcceptedMark marks the answer that only the page's JSON calls accepted.
func (t thread) copyAcceptedMark(embedded thread) {
	i := slices.IndexFunc(embedded.posts, func(p *post) bool { return p.accepted })
	if i < 0 || len(t.posts) < 2 {
		return
	}
	// The JSON may have only the start of the text, and leave out its quotes.
	answer := embedded.posts[i]
	start := letters(answer.text.plainText())
	start = start[:min(len(start), 40)]
	for _, p := range t.posts[1:] {
		sameAuthor := answer.author.text == "" || answer.author.text == p.author.text
		if start != "" && sameAuthor && strings.Contains(letters(p.text.plainText()), start) {
			p.accepted = true
			return
		}
	}
}

func (t thread) size() (size int32) {
	for _, p := range t.posts {
		size += p.text.size
	}
	return size
}

// shownThread reads the posts in the page's markup. It finds none if the page is no thread.
func shownThread(doc *document) thread {
	if doc.declares(typeArticle|typeProduct) && !doc.declares(typeThread) && !doc.hasThreadAddress() {
		return thread{}
	}
	markBylines(doc.body)
	if doc.body.authors+doc.body.dates < 2 && !doc.declares(typeThread) {
		return thread{}
	}
	best, texts := findPosts(doc)
	if best == nil {
		return thread{}
	}
	top := readTop(doc, texts[0])
	if !isThread(doc, best, texts, top) {
		return thread{}
	}
	t := thread{title: newText(doc.title)}
	if top.title != nil {
		t.title = top.title.asInline()
	}
	switch {
	case top.opening != nil && isOpeningPost(top.opening, texts):
		texts = slices.Insert(texts, 0, top.opening)
	case top.title != nil && top.title.isLink() && isSignedAlone(top.title, texts):
		// A link that someone submitted is an opening post without a text.
		top.title.removeChildren()
		texts = slices.Insert(texts, 0, top.title)
	}
	t.posts = readPosts(texts)
	// With neither a text nor a name, that was only the title in the page's header.
	if first := t.posts[0]; first.text == top.title && first.author.rank <= byPosition {
		t.posts = t.posts[1:]
	}
	return t
}

// tree lays the thread out as a title and, for each post, a heading and its text.
func (t thread) tree() *node {
	root := newElement(atom.Div)
	root.append(newElement(atom.H1, t.title))
	for _, p := range t.posts {
		root.append(p.section())
	}
	measure(root)
	return root
}

// section moves the text of a post out of the page, under a heading.
func (p *post) section() *node {
	section := newElement(atom.Section)
	for _, id := range slices.Compact(p.anchors) {
		anchor := newElement(atom.Span)
		anchor.set(atom.Id, id)
		section.append(anchor)
	}
	level := atom.H2
	if p.parent != nil {
		level = atom.H3
	}
	section.append(newElement(level, newText(p.heading())))
	// The headings within a post must not pass for the start of another.
	p.text.walk(func(n *node) bool {
		if n.level() > 0 && n.level() < 4 {
			n.tag = atom.H4
		}
		return n.nested
	})
	p.text.next = nil
	section.append(p.text)
	return section
}

func (p *post) heading() string {
	parts := []string{strings.TrimRight(p.author.text, " ·•|"), p.date.text, p.score.text}
	if p.accepted {
		parts = append(parts, "accepted answer")
	}
	parts = append(parts, p.replyLabel())
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return "Post"
	}
	return strings.Join(parts, " · ")
}

// replyLabel marks a nested post. It names the post answered only where the headings do not
// show it, which is below the first level of replies.
func (p *post) replyLabel() string {
	switch {
	case p.parent == nil:
		return ""
	case p.parent.parent == nil, p.parent.author.text == "":
		return "reply"
	}
	return "reply to " + p.parent.author.text
}
