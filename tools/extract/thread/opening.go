package thread

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// isOpeningPost tells the post above the replies from a notice to the forum's readers.
func isOpeningPost(text *dom.Node, replies []*dom.Node) bool {
	if text.Prose() > 300 || isSignedAlone(text, replies) {
		return true
	}
	// If the others are named as comments, then something is commented on.
	for n := replies[0]; !text.IsWithin(n); n = n.Parent {
		if n.Has(dom.HintComments) || textutil.ContainsAny(n.Attr(atom.Class)+n.Attr(atom.Id), "answer", "replies") {
			return true
		}
	}
	return false
}

// isSignedAlone reports whether an author and a date are near text and far from the others.
func isSignedAlone(text *dom.Node, others []*dom.Node) bool {
	frame := newLayout([]*dom.Node{text, others[0]}).frame(text)
	return frame.Authors > 0 && frame.Dates > 0
}

// top is what stands before the first of the posts that look alike.
type top struct {
	title   *dom.Node
	opening *dom.Node // an opening post with markup of its own, or an article
	prose   int32     // the text in paragraphs below the title
	size    int32     // all the text below the title
}

// readTop looks at the page from its title down to the element first.
func readTop(doc *dom.Document, first *dom.Node) top {
	var t top
	title := textutil.Letters(doc.Title[:min(len(doc.Title), 500)])
	path := newLayout([]*dom.Node{first})
	paragraphs := map[*dom.Node]int32{} // the prose in the paragraphs of each element
	done := false
	doc.Body.Walk(func(n *dom.Node) bool {
		done = done || n == first
		switch {
		case done, n.Size == 0:
			return false
		case path.holdsAny(n):
			return true
		case n.Tag == atom.Nav, n.Has(dom.HintSidebar|dom.HintPromo) && n.Headings == 0:
			return false
		case isBetterTitle(n, t.title, title):
			t = top{title: n}
			clear(paragraphs)
			return false
		case n.Nested && !n.Code, !n.IsText() && n.Prose() < dom.MinParagraph:
			return true
		}
		t.size += n.Size
		isByline := n.Authors > 0 && n.Dates > 0 && n.Prose() < 2*dom.MinParagraph
		if n.Prose() < dom.MinParagraph || isByline {
			return false
		}
		t.prose += n.Prose()
		holder := n
		if (n.Tag != atom.Div && !n.IsCell() || n.Code) && !path.holdsAny(n.Parent) {
			holder = n.Parent
		}
		paragraphs[holder] += n.Prose()
		if paragraphs[holder] > paragraphs[t.opening] && !holder.IsText() {
			t.opening = holder
		}
		return false
	})
	t.widenOpening(path)
	return t
}

// widenOpening takes in the code and lists beside the paragraphs, up to the byline or the title.
func (t *top) widenOpening(replies layout) {
	for t.opening != nil {
		parent := t.opening.Parent
		if replies.holdsAny(parent) || t.title.IsWithin(parent) || parent.Authors+parent.Dates > t.opening.Authors+t.opening.Dates {
			return
		}
		t.opening = parent
	}
}

// isBetterTitle reports whether n repeats more of the page's title than best, or is the first
// main heading to repeat it.
func isBetterTitle(n, best *dom.Node, title string) bool {
	if n.Level() == 0 && !n.IsLink() || n.Size > 300 {
		return false
	}
	text := textutil.Letters(n.PlainText())
	if len(text) < 4 || !strings.Contains(title, text) && (n.Tag != atom.H1 || !strings.Contains(text, title[:len(title)/3])) {
		return false
	}
	// A link with a word or two of the title is a tag, or the name of the site.
	if n.Level() == 0 && len(text)*4 < len(title) {
		return false
	}
	switch {
	case best == nil:
		return true
	case n.Tag == atom.H1 && best.Tag != atom.H1:
		return n.Size*2 > best.Size
	case best.Tag == atom.H1:
		return n.Size > best.Size*2
	}
	return n.Size > best.Size
}
