package extract

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// parser builds a tree from HTML tokens, closing elements where a browser would.
//
// html.Parse cannot be bounded: it refuses deep pages, has no limit on nodes, and reopens
// unclosed formatting elements in every later paragraph, which multiplies them.
type parser struct {
	tokens  *html.Tokenizer
	doc     *document
	open    []openElement
	spare   []node // allocated in bulk
	nodes   int
	classes map[string]class
	xml     bool // any element may close itself
}

type openElement struct {
	*node
	name string // set for custom elements, which all have the tag of a span
}

func parse(source []byte) *document {
	source = bytes.TrimPrefix(bytes.ToValidUTF8(source, []byte("\ufffd")), []byte("\ufeff"))
	doc := &document{body: &node{tag: atom.Body, block: true}}
	p := parser{
		tokens:  html.NewTokenizer(bytes.NewReader(source)),
		doc:     doc,
		open:    []openElement{{node: doc.body}},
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
	doc.warn("The page has over %d nodes, so the rest was cut.", maxNodes)
	return doc
}

func (p *parser) top() *node { return p.open[len(p.open)-1].node }

func (p *parser) add(tag atom.Atom) *node {
	if len(p.spare) == 0 {
		p.spare = make([]node, 128)
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	p.nodes++
	n.tag = tag
	n.block = isBlock(tag)
	p.top().append(n)
	return n
}

func (p *parser) tagName() (tag atom.Atom, custom string, hasAttrs bool) {
	name, hasAttrs := p.tokens.TagName()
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
	if size == 0 && (isList(top.tag) || isTablePart(top.tag) && !top.isCell() && top.tag != atom.Caption) {
		return
	}
	n := p.add(0)
	n.text = string(text)
	n.size = size
}

// textSize counts the bytes of text that are not white space.
func textSize(text []byte) (size int32) {
	for _, c := range text {
		if c > ' ' {
			size++
		}
	}
	if size <= 8 && len(bytes.Trim(text, " \t\n\u00a0\u200b\ufeff")) == 0 {
		return 0
	}
	return size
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
	if hasAttrs {
		p.attributes(n)
	}
	if n.has(hintComments|hintPromo|hintByline) && n.block && !isTablePart(tag) || tag == atom.Article {
		p.doc.hasTrimmings = true
	}
	if tag == atom.Blockquote {
		n.hints |= hintQuote
	}
	if isNeverText(tag) {
		n.dropped = invisible
	}
	if !empty {
		p.open = append(p.open, openElement{node: n, name: name})
	}
}

// inForeign reports whether a tag belongs to SVG or MathML, which follow the rules of XML.
func (p *parser) inForeign(tag atom.Atom) bool {
	return tag == atom.Svg || tag == atom.Math ||
		slices.ContainsFunc(p.open, func(e openElement) bool { return e.tag == atom.Svg || e.tag == atom.Math })
}

// closeImplied closes the elements whose end tag may be left out before this start tag.
func (p *parser) closeImplied(tag atom.Atom) {
	switch tag {
	case atom.A, atom.Button:
		p.end(tag, "")
	case atom.Li, atom.Dd, atom.Dt:
		p.closeItem(tag)
	case atom.Td, atom.Th:
		p.returnTo(atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Table)
		if top := p.top().tag; top != atom.Tr && isTablePart(top) {
			p.open = append(p.open, openElement{node: p.add(atom.Tr)})
		}
	case atom.Tr:
		p.returnTo(atom.Tbody, atom.Thead, atom.Tfoot, atom.Table)
	case atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption:
		p.returnTo(atom.Table)
	}
	if !isBlock(tag) {
		return
	}
	for i := len(p.open) - 1; i > 0 && !p.open[i].block || p.open[i].tag == atom.P; i-- {
		if e := p.open[i]; e.tag == atom.Button || isBoundary(e.tag) {
			break
		} else if e.tag == atom.P || e.tag == atom.Svg && !p.within(atom.ForeignObject, atom.Foreignobject) {
			p.open = p.open[:i]
		}
	}
	if p.top().level() > 0 && (&node{tag: tag}).level() > 0 {
		p.open = p.open[:len(p.open)-1]
	}
}

func (p *parser) within(tags ...atom.Atom) bool {
	return slices.ContainsFunc(p.open, func(e openElement) bool { return slices.Contains(tags, e.tag) })
}

// closeItem closes the previous item of the same list.
func (p *parser) closeItem(tag atom.Atom) {
	for i := len(p.open) - 1; i > 0; i-- {
		switch e := p.open[i]; {
		case e.tag == tag, tag != atom.Li && (e.tag == atom.Dd || e.tag == atom.Dt):
			p.open = p.open[:i]
			return
		case e.block && e.tag != atom.Div && e.tag != atom.P, e.tag == atom.Template:
			return
		}
	}
}

// returnTo closes everything inside the nearest open element with one of these tags.
func (p *parser) returnTo(tags ...atom.Atom) {
	for i := len(p.open) - 1; i > 0 && p.open[i].tag != atom.Template; i-- {
		if slices.Contains(tags, p.open[i].tag) {
			p.open = p.open[:i+1]
			return
		}
	}
}

// limitDepth makes room for one more element. Inline elements give way first, so that
// hundreds of unclosed font tags leave room for the lists and tables after them.
func (p *parser) limitDepth(tag atom.Atom) {
	switch depth := len(p.open); {
	case isBlock(tag) && depth >= maxDepth:
		p.open = p.open[:maxDepth-1]
		p.doc.warn("The page is nested over %d levels deep, so some structure was flattened.", maxDepth)
	case !isBlock(tag) && depth >= maxDepth/2 && !p.top().block && !p.open[depth-2].block:
		p.open = p.open[:depth-1]
	}
}

func (p *parser) end(tag atom.Atom, name string) {
	if tag == atom.Br {
		p.add(tag)
		return
	}
	closing := node{tag: tag}
	// These hide or replace their content, so a block left open inside must not outlast them.
	strong := isBlock(tag) && tag != atom.Form || isNeverText(tag) || name != "" ||
		tag == atom.Button || tag == atom.Noscript || tag == atom.Object
	crossedBlock := false
	for i := len(p.open) - 1; i > 0; i-- {
		e := p.open[i]
		switch {
		case e.tag == tag && e.name == name, e.level() > 0 && closing.level() > 0:
			if crossedBlock && !strong {
				p.closeAcross(i)
			} else {
				p.open = p.open[:i]
			}
			return
		case tag == atom.Template:
		case e.tag == atom.Table, isBoundary(e.tag) && !isTablePart(tag), tag == atom.Li && isList(e.tag):
			return
		}
		crossedBlock = crossedBlock || e.block
	}
	if tag == atom.P {
		p.add(tag)
	}
}

// closeAcross closes the inline element at i while a block inside it stays open, as in
// <b><p>one</b> two. The block moves out and the inline element moves in.
func (p *parser) closeAcross(i int) {
	inline, inner := p.open[i].node, p.open[i+1].node
	p.open = slices.Delete(p.open, i, i+1)
	if len(p.open) != i+1 || inline.first != inner || inline.block || !inner.block {
		return
	}
	inline.tag, inner.tag = inner.tag, inline.tag
	inline.attrs, inner.attrs = inner.attrs, inline.attrs
	inline.hints, inner.hints = inner.hints, inline.hints
	inline.block = true
	inner.block = false
	p.open[i].node = inline
}
