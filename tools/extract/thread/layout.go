package thread

import (
	"iter"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// layout says where the texts of posts are, for each element that is one or holds any.
type layout map[*dom.Node]held

// held is the texts that one element holds.
type held struct {
	first   *dom.Node
	levels  int // from the element down to first
	several bool
}

// newLayout takes texts in the order of the page.
func newLayout(texts []*dom.Node) layout {
	l := layout{}
	for _, text := range texts {
		levels := 0
		for n := text; n != nil && !l[n].several; n = n.Parent {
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

func (l layout) holdsAny(n *dom.Node) bool { return l[n].first != nil }

func (l layout) holdsOne(n *dom.Node) bool { return l.holdsAny(n) && !l[n].several }

// frame returns the outermost element that holds text and no other.
func (l layout) frame(text *dom.Node) *dom.Node {
	for l.holdsOne(text.Parent) {
		text = text.Parent
	}
	return text
}

// beside yields, from the nearest outwards, the nodes that may hold the byline of a text.
// They stand next to it, or next to an element around it, and come before any further post.
func (l layout) beside(text *dom.Node) iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		for n := text; !l[n].several && l[n.Parent].first == text; n = n.Parent {
			for c := n.Parent.First; c != nil && (c == n || !l.holdsAny(c)); c = c.Next {
				if c != n && !yield(c) {
					return
				}
			}
		}
		if above := l.bylineAbove(text); above != nil {
			yield(above)
		}
	}
}

// bylineAbove returns the element before a post, where posts and their bylines alternate with
// nothing around each pair, as the rows of a table or the terms of a list do.
func (l layout) bylineAbove(text *dom.Node) *dom.Node {
	frame := l.frame(text)
	if frame.Authors > text.Authors || l[frame.Parent].first == text {
		return nil
	}
	above := frame.Previous
	for above != nil && above.IsText() && above.Size == 0 {
		above = above.Previous
	}
	if above == nil || l.holdsAny(above) {
		return nil
	}
	// Outside a table, a date alone more likely heads an entry of a change log.
	if frame.Tag != atom.Tr && (above.Authors == 0 || above.Dates == 0) {
		return nil
	}
	return above
}

// mostHave reports whether most texts have a matching node beside them.
func mostHave(texts []*dom.Node, match func(*dom.Node) bool) bool {
	l := newLayout(texts)
	count := 0
	for _, text := range texts {
		for n := range l.beside(text) {
			if n.Dropped == 0 && n.Holds(match) {
				count++
				break
			}
		}
	}
	return count*2 > len(texts)
}

// answered returns the text in whose element text is nested, or nil. Every post answers the
// opening one, so only the short comments on that count.
func (l layout) answered(text, opening *dom.Node) *dom.Node {
	levels := 0
	for n := text.Parent; n != nil; n = n.Parent {
		levels++
		if l[n].first == opening && text.Block {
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
func commonAncestor(texts []*dom.Node) *dom.Node {
	l := newLayout(texts[:1])
	n := texts[len(texts)-1]
	for !l.holdsAny(n) {
		n = n.Parent
	}
	return n
}
