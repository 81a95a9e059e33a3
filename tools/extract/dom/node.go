package dom

import (
	"cmp"
	"iter"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/textutil"
)

// Node is an element, or a run of text when Tag is zero.
type Node struct {
	Tag     atom.Atom
	Hints   Hint
	Dropped Reason
	Block   bool // the element starts a new line
	Code    bool // the element is a block of code
	Text    string
	attrs   []attribute

	Parent, First, Last, Previous, Next *Node
	Counts
}

type attribute struct {
	key   atom.Atom
	value string
}

// Reason says why a node is left out. Nodes stay in the tree, so that a step can be undone.
type Reason uint8

// The reasons to drop a node.
const (
	Invisible   Reason = 1 << iota // the browser would not show it
	Control                        // a button, a permalink or the like
	Surrounding                    // navigation and other page furniture
	NotArticle                     // not part of the article
)

// NewElement returns an element that is in no tree and is not yet measured.
func NewElement(tag atom.Atom, children ...*Node) *Node {
	n := &Node{Tag: tag, Block: isBlock(tag)}
	for _, child := range children {
		n.Append(child)
	}
	return n
}

// NewText returns a run of text that is in no tree.
func NewText(text string) *Node {
	return &Node{Text: text, Counts: Counts{Size: textSize([]byte(text))}}
}

// AsInline returns n's text on one line, as a link if all of it was one.
func (n *Node) AsInline() *Node {
	text := NewText(n.PlainText())
	for ; n != nil; n = n.Sole() {
		if n.IsLink() {
			link := NewElement(atom.A, text)
			link.Set(atom.Href, n.Attr(atom.Href))
			return link
		}
	}
	return text
}

// Depth is the number of elements around n.
func (n *Node) Depth() (depth int) {
	for ; n.Parent != nil; n = n.Parent {
		depth++
	}
	return depth
}

// Height is the number of levels below n, dropped nodes included.
func (n *Node) Height() (height int) {
	for c := n.First; c != nil; c = c.Next {
		height = max(height, c.Height()+1)
	}
	return height
}

// IsWithin reports whether n is ancestor or is below it.
func (n *Node) IsWithin(ancestor *Node) bool {
	for n != nil && n != ancestor {
		n = n.Parent
	}
	return n != nil
}

// Root returns the top of n's tree.
func (n *Node) Root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// LeadsSomewhere reports whether n is a link that needs no script.
func (n *Node) LeadsSomewhere() bool {
	return n.IsLink() && n.Attr(atom.Href) != "#" && !isScriptOrData(n.Attr(atom.Href))
}

// LeavesPage reports whether n is a link to a whole page, and not to a place in one.
func (n *Node) LeavesPage() bool { return n.IsLink() && !strings.Contains(n.Attr(atom.Href), "#") }

// Become turns n into an empty element, in the same place.
func (n *Node) Become(tag atom.Atom) {
	*n = Node{Tag: tag, Block: isBlock(tag), Parent: n.Parent, Previous: n.Previous, Next: n.Next, Counts: n.Counts}
}

// RemoveChildren empties n for good, unlike dropping.
func (n *Node) RemoveChildren() {
	n.First = nil
	n.Last = nil
}

// Append makes child the last child of n. It does not unlink child from its old siblings.
func (n *Node) Append(child *Node) {
	child.Parent = n
	child.Previous = n.Last
	if n.Last == nil {
		n.First = child
	} else {
		n.Last.Next = child
	}
	n.Last = child
}

// Prepend makes child the first child of n.
func (n *Node) Prepend(child *Node) {
	if n.First == nil {
		n.Append(child)
		return
	}
	child.Parent = n
	child.Next = n.First
	n.First.Previous = child
	n.First = child
}

// Name is the name of an element as it was written, and "" for text.
func (n *Node) Name() string { return cmp.Or(n.Attr(nameKey), n.Tag.String()) }

// Lookup returns an attribute, and whether n has it.
func (n *Node) Lookup(key atom.Atom) (string, bool) {
	for _, a := range n.attrs {
		if a.key == key {
			return a.value, true
		}
	}
	return "", false
}

// Attr returns an attribute, or "" if n lacks it.
func (n *Node) Attr(key atom.Atom) string {
	value, _ := n.Lookup(key)
	return value
}

// Has reports whether n has any of hints.
func (n *Node) Has(hints Hint) bool { return n.Hints&hints != 0 }

// IsText reports whether n is a run of text, and no element.
func (n *Node) IsText() bool { return n.Tag == 0 }

// IsLink reports whether n is an a element with an address.
func (n *Node) IsLink() bool { return n.Tag == atom.A && n.Attr(atom.Href) != "" }

// IsCell reports whether n is a cell of a table.
func (n *Node) IsCell() bool { return n.Tag == atom.Td || n.Tag == atom.Th }

// Level is the level of a heading, and zero for anything else.
func (n *Node) Level() int { return headingLevel(n.Tag) }

// Children yields the children that are not dropped.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.First; c != nil; c = c.Next {
			if c.Dropped == 0 && !yield(c) {
				return
			}
		}
	}
}

// Walk visits what is left below n in order, and enters the nodes for which visit is true.
func (n *Node) Walk(visit func(*Node) bool) {
	for c := n.First; c != nil; c = c.Next {
		if c.Dropped == 0 && visit(c) {
			c.Walk(visit)
		}
	}
}

// Find returns the first node below n that matches, or nil.
func (n *Node) Find(match func(*Node) bool) *Node {
	for c := n.First; c != nil; c = c.Next {
		if c.Dropped != 0 {
			continue
		}
		if match(c) {
			return c
		}
		if found := c.Find(match); found != nil {
			return found
		}
	}
	return nil
}

// Holds reports whether n or a node below it matches.
func (n *Node) Holds(match func(*Node) bool) bool { return match(n) || n.Find(match) != nil }

// Sole returns the child that holds all of n's text, or nil.
func (n *Node) Sole() *Node {
	for c := range n.Children() {
		if c.Size > 0 {
			if c.Size == n.Size {
				return c
			}
			break
		}
	}
	return nil
}

// PlainText is the text below n on one line.
func (n *Node) PlainText() string {
	var text strings.Builder
	var write func(*Node)
	write = func(n *Node) {
		text.WriteString(n.Text)
		for c := range n.Children() {
			if c.Block || c.Tag == atom.Br {
				text.WriteByte(' ')
			}
			write(c)
			if c.Block {
				text.WriteByte(' ')
			}
		}
	}
	write(n)
	return textutil.OneLine(text.String())
}

// HasPre reports whether there is a pre element below n.
func (n *Node) HasPre() bool {
	return n.Nested && n.Find(func(c *Node) bool { return c.Tag == atom.Pre }) != nil
}
