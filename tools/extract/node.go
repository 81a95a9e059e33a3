package extract

import (
	"iter"
	"strings"

	"golang.org/x/net/html/atom"
)

// node is an element, or a run of text when tag is zero.
type node struct {
	tag     atom.Atom
	hints   hint
	dropped reason
	block   bool // the element starts a new line
	code    bool // the element is a block of code
	text    string
	attrs   []attribute

	parent, first, last, previous, next *node
	counts
}

type attribute struct {
	key   atom.Atom
	value string
}

// reason says why a node is left out. Nodes stay in the tree, so that a step can be undone.
type reason uint8

const (
	invisible   reason = 1 << iota // the browser would not show it
	control                        // a button, a permalink or the like
	surrounding                    // navigation and other page furniture
	notArticle                     // not part of the article
)

// counts describes what is left under a node, as of the last call to measure.
type counts struct {
	size     int32 // bytes of text, without spaces
	linked   int32 // the part of size that is in links
	listings int32 // blocks of code
	headings int32
	tables   int32
	authors  int32 // names of people, once markBylines has run
	dates    int32
	nested   bool // there is a block element below
}

// prose is the size of the text outside links.
func (c counts) prose() int32 { return c.size - c.linked }

// linkShare is the part of the text that is in links, from 0 to 1.
func (c counts) linkShare() float64 { return float64(c.linked) / float64(max(c.size, 1)) }

func measure(n *node) {
	if n.tag == 0 {
		if n.has(hintDate) {
			n.dates = 1
		}
		return
	}
	var sum counts
	for c := n.first; c != nil; c = c.next {
		if c.dropped != 0 {
			continue
		}
		measure(c)
		sum.size += c.size
		sum.linked += c.linked
		sum.listings += c.listings
		sum.headings += c.headings
		sum.tables += c.tables
		sum.authors += c.authors
		sum.dates += c.dates
		sum.nested = sum.nested || c.nested || c.block
	}
	switch {
	case n.code:
		sum.listings = 1
		sum.linked = 0
		sum.tables = 0
	case n.isLink():
		sum.linked = sum.size
	case n.level() > 0 && sum.size > 0:
		sum.headings++
	case n.tag == atom.Table:
		sum.tables++
	}
	if n.has(hintAuthor) {
		sum.authors++
	}
	if n.has(hintDate) {
		sum.dates++
	}
	n.counts = sum
}

// restore brings back the nodes that were dropped for these reasons.
func restore(root *node, reasons reason) {
	var visit func(*node)
	visit = func(n *node) {
		n.dropped &^= reasons
		for c := n.first; c != nil; c = c.next {
			visit(c)
		}
	}
	visit(root)
	measure(root)
}

func newElement(tag atom.Atom, children ...*node) *node {
	n := &node{tag: tag, block: isBlock(tag)}
	for _, child := range children {
		n.append(child)
	}
	return n
}

func newText(text string) *node {
	return &node{text: text, counts: counts{size: textSize([]byte(text))}}
}

// asInline returns n's text on one line, as a link if all of it was one.
func (n *node) asInline() *node {
	text := newText(n.plainText())
	for ; n != nil; n = n.sole() {
		if n.isLink() {
			link := newElement(atom.A, text)
			link.set(atom.Href, n.attr(atom.Href))
			return link
		}
	}
	return text
}

func (n *node) depth() (depth int) {
	for ; n.parent != nil; n = n.parent {
		depth++
	}
	return depth
}

func (n *node) height() (height int) {
	for c := n.first; c != nil; c = c.next {
		height = max(height, c.height()+1)
	}
	return height
}

func (n *node) isWithin(ancestor *node) bool {
	for n != nil && n != ancestor {
		n = n.parent
	}
	return n != nil
}

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// leadsSomewhere reports whether n is a link that needs no script.
func (n *node) leadsSomewhere() bool {
	return n.isLink() && n.attr(atom.Href) != "#" && !isScriptOrData(n.attr(atom.Href))
}

// become turns n into an empty element, in the same place.
func (n *node) become(tag atom.Atom) {
	*n = node{tag: tag, block: isBlock(tag), parent: n.parent, previous: n.previous, next: n.next, counts: n.counts}
}

func (n *node) removeChildren() {
	n.first = nil
	n.last = nil
}

func (n *node) append(child *node) {
	child.parent = n
	child.previous = n.last
	if n.last == nil {
		n.first = child
	} else {
		n.last.next = child
	}
	n.last = child
}

func (n *node) lookup(key atom.Atom) (string, bool) {
	for _, a := range n.attrs {
		if a.key == key {
			return a.value, true
		}
	}
	return "", false
}

func (n *node) attr(key atom.Atom) string {
	value, _ := n.lookup(key)
	return value
}

func (n *node) has(hints hint) bool { return n.hints&hints != 0 }

func (n *node) isLink() bool { return n.tag == atom.A && n.attr(atom.Href) != "" }

func (n *node) isCell() bool { return n.tag == atom.Td || n.tag == atom.Th }

// level is the level of a heading, and zero for anything else.
func (n *node) level() int {
	switch n.tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(n.tag.String()[1] - '0')
	}
	return 0
}

// children yields the children that are not dropped.
func (n *node) children() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for c := n.first; c != nil; c = c.next {
			if c.dropped == 0 && !yield(c) {
				return
			}
		}
	}
}

// walk visits what is left below n in order, and enters the nodes for which visit is true.
func (n *node) walk(visit func(*node) bool) {
	for c := n.first; c != nil; c = c.next {
		if c.dropped == 0 && visit(c) {
			c.walk(visit)
		}
	}
}

// find returns the first node below n that matches, or nil.
func (n *node) find(match func(*node) bool) *node {
	for c := n.first; c != nil; c = c.next {
		if c.dropped != 0 {
			continue
		}
		if match(c) {
			return c
		}
		if found := c.find(match); found != nil {
			return found
		}
	}
	return nil
}

// holds reports whether n or a node below it matches.
func (n *node) holds(match func(*node) bool) bool { return match(n) || n.find(match) != nil }

// sole returns the child that holds all of n's text, or nil.
func (n *node) sole() *node {
	for c := range n.children() {
		if c.size > 0 {
			if c.size == n.size {
				return c
			}
			break
		}
	}
	return nil
}

// plainText is the text below n on one line.
func (n *node) plainText() string {
	var text strings.Builder
	var write func(*node)
	write = func(n *node) {
		text.WriteString(n.text)
		for c := range n.children() {
			if c.block || c.tag == atom.Br {
				text.WriteByte(' ')
			}
			write(c)
			if c.block {
				text.WriteByte(' ')
			}
		}
	}
	write(n)
	return oneLine(text.String())
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
