package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// Shorter text is a label rather than a sentence.
const minParagraph = 60

// isOpeningPost tells the post above the replies from a notice to the forum's readers.
func isOpeningPost(text *node, replies []*node) bool {
	if text.prose() > 300 || isSignedAlone(text, replies) {
		return true
	}
	// If the others are named as comments, then something is commented on.
	for n := replies[0]; !text.isWithin(n); n = n.parent {
		if n.has(hintComments) || containsAny(n.attr(atom.Class)+n.attr(atom.Id), "answer", "replies") {
			return true
		}
	}
	return false
}

// isSignedAlone reports whether an author and a date are near text and far from the others.
func isSignedAlone(text *node, others []*node) bool {
	frame := newLayout([]*node{text, others[0]}).frame(text)
	return frame.authors > 0 && frame.dates > 0
}

// top is what stands before the first of the posts that look alike.
type top struct {
	title   *node
	opening *node // an opening post with markup of its own, or an article
	prose   int32 // the text in paragraphs below the title
	size    int32 // all the text below the title
}

// readTop looks at the page from its title down to the element first.
func readTop(doc *document, first *node) top {
	var t top
	title := letters(doc.title[:min(len(doc.title), 500)])
	path := newLayout([]*node{first})
	paragraphs := map[*node]int32{} // the prose in the paragraphs of each element
	done := false
	doc.body.walk(func(n *node) bool {
		done = done || n == first
		switch {
		case done, n.size == 0:
			return false
		case path.holdsAny(n):
			return true
		case n.tag == atom.Nav, n.tag == atom.Aside, n.has(hintFurniture), n.has(hintSidebar|hintPromo) && n.headings == 0:
			return false
		case isBetterTitle(n, t.title, title):
			t = top{title: n}
			clear(paragraphs)
			return false
		case n.nested && !n.code, n.tag != 0 && n.prose() < minParagraph:
			return true
		}
		t.size += n.size
		if n.prose() < minParagraph {
			return false
		}
		t.prose += n.prose()
		holder := n
		if (n.tag != atom.Div && !n.isCell() || n.code) && !path.holdsAny(n.parent) {
			holder = n.parent
		}
		paragraphs[holder] += n.prose()
		if paragraphs[holder] > paragraphs[t.opening] && holder.tag != 0 {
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
		parent := t.opening.parent
		if replies.holdsAny(parent) || t.title.isWithin(parent) || parent.authors+parent.dates > t.opening.authors+t.opening.dates {
			return
		}
		t.opening = parent
	}
}

// isBetterTitle reports whether n repeats more of the page's title than best, or is the first
// main heading to repeat it.
func isBetterTitle(n, best *node, title string) bool {
	if n.level() == 0 && !n.isLink() || n.size < 4 || n.size > 300 {
		return false
	}
	text := letters(n.plainText())
	if len(text) < 4 || !strings.Contains(title, text) && (n.tag != atom.H1 || !strings.Contains(text, title[:len(title)/3])) {
		return false
	}
	switch {
	case best == nil:
		return true
	case n.tag == atom.H1 && best.tag != atom.H1:
		return n.size*2 > best.size
	case best.tag == atom.H1:
		return n.size > best.size*2
	}
	return n.size > best.size
}
