package extract

import (
	"iter"

	"golang.org/x/net/html/atom"
)

// layout says where the texts of posts are, for each element that is one or holds any.
type layout map[*node]held

// held is the texts that one element holds.
type held struct {
	first   *node
	levels  int // from the element down to first
	several bool
}

// newLayout takes texts in the order of the page.
func newLayout(texts []*node) layout {
	l := layout{}
	for _, text := range texts {
		levels := 0
		for n := text; n != nil && !l[n].several; n = n.parent {
			h, seen := l[n]
			if !seen {
				h = held{first: text, levels: levels}
			}
			h.several = seen
			l[n] = h
			levels++
		}
	}
	return l
}

func (l layout) holdsAny(n *node) bool { return l[n].first != nil }

func (l layout) holdsOne(n *node) bool { return l.holdsAny(n) && !l[n].several }

// frame returns the outermost element that holds text and no other.
func (l layout) frame(text *node) *node {
	for l.holdsOne(text.parent) {
		text = text.parent
	}
	return text
}

// beside yields, from the nearest outwards, the nodes that may hold the byline of a text.
// They stand next to it, or next to an element around it, and come before any further post.
func (l layout) beside(text *node) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for n := text; !l[n].several && l[n.parent].first == text; n = n.parent {
			for c := n.parent.first; c != nil && (c == n || !l.holdsAny(c)); c = c.next {
				if c != n && !yield(c) {
					return
				}
			}
		}
		// A table may give the byline a row of its own.
		frame := l.frame(text)
		above := frame.previous
		if frame.tag == atom.Tr && frame.authors == text.authors && above != nil && !l.holdsAny(above) && l[frame.parent].first != text {
			yield(above)
		}
	}
}

// mostHave reports whether most texts have a matching node beside them.
func mostHave(texts []*node, match func(*node) bool) bool {
	l := newLayout(texts)
	count := 0
	for _, text := range texts {
		for n := range l.beside(text) {
			if n.dropped == 0 && n.holds(match) {
				count++
				break
			}
		}
	}
	return count*2 > len(texts)
}

// answered returns the text in whose element text is nested, or nil. Every post answers the
// opening one, so only the short comments on that count.
func (l layout) answered(text, opening *node) *node {
	levels := 0
	for n := text.parent; n != nil; n = n.parent {
		levels++
		if l[n].first == opening && text.block {
			return nil
		}
		// A difference of one level is a wrapper that only some posts have.
		if l[n].levels+1 < levels {
			return l[n].first
		}
	}
	return nil
}

// commonAncestor returns the innermost element that holds all of texts.
func commonAncestor(texts []*node) *node {
	l := newLayout(texts[:1])
	n := texts[len(texts)-1]
	for !l.holdsAny(n) {
		n = n.parent
	}
	return n
}
