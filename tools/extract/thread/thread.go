// Package thread rebuilds an issue, a question or a forum topic as its posts, each under its
// byline. It finds them by their repeated markup (groups.go), or in the page's JSON (embedded.go).
package thread

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// post is the opening post of a thread, or a reply.
type post struct {
	byline
	text    *dom.Node
	anchors []string // the ids that lead to the post
	parent  *post    // the post that it answers, if the page nests them
}

// thread is a discussion: an issue, a question or a forum topic.
type thread struct {
	title *dom.Node
	posts []*post
}

// Content returns a new tree with every post under its byline, or nil if the page is
// no thread.
func Content(doc *dom.Document) *dom.Node {
	if textutil.ContainsAny(doc.Generator, "discourse", "vbulletin", "phpbb", "mybb", "nodebb", "flarum", "xenforo", "discuz!") {
		doc.Types |= dom.TypeThread
	}
	t := shownThread(doc)
	if embedded := embeddedThread(doc); embedded.isFuller(t, doc) {
		t = embedded
	} else {
		t.copyAcceptedMark(embedded)
	}
	if len(t.posts) == 0 {
		if doc.ReplyCount > 0 {
			doc.Warn(warnMoreReplies)
		}
		return nil
	}
	warnOfMoreReplies(doc, t)
	shortenQuotes(t.posts)
	return t.tree()
}

// isFuller reports whether t, from the page's JSON, has more than the thread in its markup.
func (t thread) isFuller(shown thread, doc *dom.Document) bool {
	// A lone post may be only a summary for search engines.
	if len(t.posts) == 1 && t.size()*2 < dom.Landmark(doc.Body).Prose() {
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
	start := textutil.Letters(answer.text.PlainText())
	start = start[:min(len(start), 40)]
	for _, p := range t.posts[1:] {
		sameAuthor := answer.author.text == "" || answer.author.text == p.author.text
		if start != "" && sameAuthor && strings.Contains(textutil.Letters(p.text.PlainText()), start) {
			p.accepted = true
			return
		}
	}
}

func (t thread) size() (size int32) {
	for _, p := range t.posts {
		size += p.text.Size
	}
	return size
}

// shownThread reads the posts in the page's markup. It finds none if the page is no thread.
func shownThread(doc *dom.Document) thread {
	if doc.Declares(dom.TypeArticle|dom.TypeProduct) && !doc.Declares(dom.TypeThread) && !hasThreadAddress(doc) {
		return thread{}
	}
	markBylines(doc.Body)
	if doc.Body.Authors+doc.Body.Dates < 2 && !doc.Declares(dom.TypeThread) {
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
	t := thread{title: dom.NewText(doc.Title)}
	if top.title != nil {
		t.title = top.title.AsInline()
	}
	switch {
	case top.opening != nil && isOpeningPost(top.opening, texts):
		texts = slices.Insert(texts, 0, top.opening)
	case top.title != nil && top.title.IsLink() && isSignedAlone(top.title, texts):
		// A link that someone submitted is an opening post without a text.
		top.title.RemoveChildren()
		texts = slices.Insert(texts, 0, top.title)
	}
	t.posts = readPosts(texts)
	return t
}

// tree lays the thread out as a title and, for each post, a heading and its text.
func (t thread) tree() *dom.Node {
	root := dom.NewElement(atom.Div)
	root.Append(dom.NewElement(atom.H1, t.title))
	for _, p := range t.posts {
		root.Append(p.section())
	}
	dom.Measure(root)
	return root
}

// section moves the text of a post out of the page, under a heading.
func (p *post) section() *dom.Node {
	section := dom.NewElement(atom.Section)
	for _, id := range slices.Compact(p.anchors) {
		anchor := dom.NewElement(atom.Span)
		anchor.Set(atom.Id, id)
		section.Append(anchor)
	}
	level := atom.H2
	if p.parent != nil {
		level = atom.H3
	}
	section.Append(dom.NewElement(level, dom.NewText(p.heading())))
	// The headings within a post must not pass for the start of another.
	p.text.Walk(func(n *dom.Node) bool {
		if n.Level() > 0 && n.Level() < 4 {
			n.Tag = atom.H4
		}
		return n.Nested
	})
	p.text.Next = nil
	section.Append(p.text)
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
