package dom

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The limits keep time and memory in proportion to the size of the page.
const (
	maxNodes = 3_000_000 // elements and runs of text; the rest of the page is cut
	MaxDepth = 250       // deeper elements become siblings
)

// parser builds a tree from HTML tokens, closing elements where a browser would.
//
// html.Parse cannot be bounded: it refuses deep pages, has no limit on nodes, and reopens
// unclosed formatting elements in every later paragraph, which multiplies them.
type parser struct {
	tokens  *html.Tokenizer
	doc     *Document
	open    []openElement
	spare   []Node // allocated in bulk
	nodes   int
	classes map[string]class
	xml     bool // any element may close itself
}

type openElement struct {
	*Node
	name string // set for custom elements, which all have the tag of a span
}

// Parse reads a page in UTF-8. Any input gives a document; past a limit, it has a warning.
func Parse(source []byte) *Document {
	if !utf8.Valid(source) {
		source = bytes.ToValidUTF8(source, []byte("\ufffd"))
	}
	source = bytes.TrimPrefix(source, []byte("\ufeff"))
	doc := &Document{Body: &Node{Tag: atom.Body, Block: true}}
	p := parser{
		tokens:  html.NewTokenizer(bytes.NewReader(source)),
		doc:     doc,
		open:    []openElement{{Node: doc.Body}},
		classes: map[string]class{},
		xml:     bytes.HasPrefix(source, []byte("<?xml")),
	}
	for p.nodes < maxNodes {
		switch kind := p.tokens.Next(); kind {
		case html.ErrorToken:
			return doc
		case html.TextToken:
			p.text()
		case html.StartTagToken, html.SelfClosingTagToken:
			p.start(kind == html.SelfClosingTagToken)
		case html.CommentToken:
			p.comment()
		case html.EndTagToken:
			tag, name, _ := p.tagName()
			p.end(tag, name)
		}
	}
	doc.Warn("The page has over %d nodes, so the rest was cut.", maxNodes)
	return doc
}

func (p *parser) top() *Node { return p.open[len(p.open)-1].Node }

func (p *parser) add(tag atom.Atom) *Node {
	if len(p.spare) == 0 {
		p.spare = make([]Node, 128)
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	p.nodes++
	n.Tag = tag
	n.Block = isBlock(tag)
	p.top().Append(n)
	return n
}

func (p *parser) tagName() (tag atom.Atom, custom string, hasAttrs bool) {
	name, hasAttrs := p.tokens.TagName()
	// XHTML may give MathML a prefix.
	name = bytes.TrimPrefix(bytes.TrimPrefix(name, []byte("mml:")), []byte("m:"))
	tag = atom.Lookup(name)
	if tag == 0 {
		return atom.Span, string(name), hasAttrs
	}
	return tag, "", hasAttrs
}

func (p *parser) text() {
	text := p.tokens.Text()
	size := textSize(text)
	top := p.top()
	if size == 0 && (IsList(top.Tag) || IsTablePart(top.Tag) && !top.IsCell() && top.Tag != atom.Caption) {
		return
	}
	n := p.add(0)
	n.Text = string(text)
	n.Size = size
}

func (p *parser) start(selfClosing bool) {
	tag, name, hasAttrs := p.tagName()
	empty := isVoid(tag) || selfClosing && (p.xml || tag == atom.A || name != "" || p.inForeign(tag))
	if empty || tag == atom.Noscript {
		p.tokens.NextIsNotRawText()
	}
	if p.metadata(tag, empty) {
		return
	}
	p.closeImplied(tag)
	p.limitDepth(tag)
	n := p.add(tag)
	if name != "" {
		n.Set(nameKey, name)
	}
	if hasAttrs {
		p.attributes(n)
	}
	isTrimming := n.Has(HintComments|HintPromo|HintByline) && n.Block && !IsTablePart(tag)
	if isTrimming || tag == atom.Article {
		p.doc.HasTrimmings = true
	}
	if tag == atom.Blockquote {
		n.Hints |= HintQuote
	}
	if isNeverText(tag) {
		n.Dropped = Invisible
	}
	if !empty {
		p.open = append(p.open, openElement{Node: n, name: name})
	}
}

// inForeign reports whether a tag belongs to SVG or MathML, which follow the rules of XML.
func (p *parser) inForeign(tag atom.Atom) bool {
	return tag == atom.Svg || tag == atom.Math ||
		slices.ContainsFunc(p.open, func(e openElement) bool { return e.Tag == atom.Svg || e.Tag == atom.Math })
}

// closeImplied closes the elements whose end tag may be left out before this start tag.
func (p *parser) closeImplied(tag atom.Atom) {
	switch tag {
	case atom.A, atom.Button:
		p.end(tag, "")
	case atom.Li, atom.Dd, atom.Dt:
		p.closeItem(tag)
	case atom.Rb, atom.Rp, atom.Rt:
		if top := p.top().Tag; top == atom.Rb || top == atom.Rp || top == atom.Rt {
			p.open = p.open[:len(p.open)-1]
		}
	case atom.Td, atom.Th:
		p.returnTo(atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Table)
		if top := p.top().Tag; top != atom.Tr && IsTablePart(top) {
			p.open = append(p.open, openElement{Node: p.add(atom.Tr)})
		}
	case atom.Tr:
		p.returnTo(atom.Tbody, atom.Thead, atom.Tfoot, atom.Table)
	case atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption:
		p.returnTo(atom.Table)
	}
	if isBlock(tag) {
		p.closeParagraph()
	}
	if p.top().Level() > 0 && headingLevel(tag) > 0 {
		p.open = p.open[:len(p.open)-1]
	}
}

// closeParagraph closes the paragraph or the drawing that is open, since neither can hold a block.
func (p *parser) closeParagraph() {
	for i := len(p.open) - 1; i > 0; i-- {
		e := p.open[i]
		if e.Block && e.Tag != atom.P || e.Tag == atom.Button || isBoundary(e.Tag) {
			return
		}
		if e.Tag == atom.P || e.Tag == atom.Svg && !p.within(atom.ForeignObject, atom.Foreignobject) {
			p.open = p.open[:i]
		}
	}
}

func (p *parser) within(tags ...atom.Atom) bool {
	return slices.ContainsFunc(p.open, func(e openElement) bool { return slices.Contains(tags, e.Tag) })
}

// closeItem closes the previous item of the same list.
func (p *parser) closeItem(tag atom.Atom) {
	for i := len(p.open) - 1; i > 0; i-- {
		switch e := p.open[i]; {
		case e.Tag == tag, tag != atom.Li && (e.Tag == atom.Dd || e.Tag == atom.Dt):
			p.open = p.open[:i]
			return
		case e.Block && e.Tag != atom.Div && e.Tag != atom.P, e.Tag == atom.Template:
			return
		}
	}
}

// returnTo closes everything inside the nearest open element with one of these tags.
func (p *parser) returnTo(tags ...atom.Atom) {
	for i := len(p.open) - 1; i > 0 && p.open[i].Tag != atom.Template; i-- {
		if slices.Contains(tags, p.open[i].Tag) {
			p.open = p.open[:i+1]
			return
		}
	}
}

// limitDepth makes room for one more element. Inline elements give way first, so that
// hundreds of unclosed font tags leave room for the lists and tables after them.
func (p *parser) limitDepth(tag atom.Atom) {
	switch depth := len(p.open); {
	case isBlock(tag) && depth >= MaxDepth:
		p.open = p.open[:MaxDepth-1]
		p.doc.Warn("The page is nested over %d levels deep, so some structure was flattened.", MaxDepth)
	case !isBlock(tag) && depth >= MaxDepth/2 && !p.top().Block && !p.open[depth-2].Block:
		p.open = p.open[:depth-1]
	}
}

func (p *parser) end(tag atom.Atom, name string) {
	if tag == atom.Br {
		p.add(tag)
		return
	}
	// These hide or replace their content, so a block left open inside must not outlast them.
	strong := isBlock(tag) && tag != atom.Form || isNeverText(tag) || name != "" ||
		tag == atom.Button || tag == atom.Noscript || tag == atom.Object
	crossedBlock := false
	for i := len(p.open) - 1; i > 0; i-- {
		e := p.open[i]
		switch {
		case e.Tag == tag && e.name == name, e.Level() > 0 && headingLevel(tag) > 0:
			if crossedBlock && !strong {
				p.closeAcross(i)
			} else {
				p.open = p.open[:i]
			}
			return
		case tag == atom.Template:
		case e.Tag == atom.Table, isBoundary(e.Tag) && !IsTablePart(tag), tag == atom.Li && IsList(e.Tag):
			return
		}
		crossedBlock = crossedBlock || e.Block
	}
	if tag == atom.P {
		p.add(tag)
	}
}

// closeAcross closes the inline element at i while a block inside it stays open, as in
// <b><p>one</b> two. The block moves out and the inline element moves in.
func (p *parser) closeAcross(i int) {
	inline, inner := p.open[i].Node, p.open[i+1].Node
	p.open = slices.Delete(p.open, i, i+1)
	if len(p.open) != i+1 || inline.First != inner || inline.Block {
		return
	}
	inline.Tag, inner.Tag = inner.Tag, inline.Tag
	inline.attrs, inner.attrs = inner.attrs, inline.attrs
	inline.Hints, inner.Hints = inner.Hints, inline.Hints
	inline.Block = true
	inner.Block = false
	p.open[i].Node = inline
}

// comment marks where a stand-in ends, which only a comment tells.
func (p *parser) comment() {
	if string(p.tokens.Text()) == "/$" {
		p.add(atom.Span).Hints = HintStandInEnd
	}
}
