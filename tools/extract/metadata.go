package extract

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// pageType is a set of things that a page declares itself to be.
type pageType uint8

const (
	typeThread pageType = 1 << iota
	typeArticle
	typeProduct
)

// schemaType reads the name of a schema.org type.
func schemaType(name string) pageType {
	switch name[strings.LastIndexByte(name, '/')+1:] {
	case "DiscussionForumPosting", "QAPage":
		return typeThread
	case "Article", "NewsArticle", "BlogPosting", "ReportageNewsArticle", "ScholarlyArticle", "TechArticle", "Recipe":
		return typeArticle
	case "Product", "ProductGroup":
		return typeProduct
	}
	return 0
}

func (d *document) declares(types pageType) bool { return d.types&types != 0 }

// isArticle reports whether the page says that it is one. A front page lists the types of its teasers.
func (d *document) isArticle() bool {
	return d.socialType == "article" || d.declares(typeArticle) && d.socialType != "website"
}

func (d *document) isProduct() bool { return d.declares(typeProduct) || d.socialType == "product" }

// metadata consumes an element that is not part of the body, and reports whether it was one.
func (p *parser) metadata(tag atom.Atom, empty bool) bool {
	switch tag {
	case atom.Head, atom.Colgroup, atom.Col, atom.Source, atom.Wbr:
	case atom.Html, atom.Body:
		p.detached(tag)
	case atom.Meta:
		p.meta()
	case atom.Link:
		p.link()
	case atom.Frame:
		p.frame()
	case atom.Base:
		if p.doc.base == "" {
			p.doc.base = p.detached(tag).attr(atom.Href)
		}
	case atom.Title:
		title := p.rawText(empty)
		if p.doc.title == "" && !p.inForeign(tag) {
			p.doc.title = oneLine(printable(string(title)))
		}
	case atom.Script:
		p.script(empty)
	case atom.Style, atom.Iframe, atom.Noembed, atom.Noframes:
		if !empty {
			p.tokens.Next() // all of the content is one token
		}
	default:
		return false
	}
	return true
}

// detached reads the attributes of an element that does not join the tree.
func (p *parser) detached(tag atom.Atom) *node {
	n := &node{tag: tag}
	p.attributes(n)
	return n
}

// rawText consumes the content of a title or a script. It is valid until the next token.
func (p *parser) rawText(empty bool) []byte {
	if empty || p.tokens.Next() != html.TextToken {
		return nil
	}
	return p.tokens.Text()
}

func (p *parser) link() {
	link := p.detached(atom.Link)
	switch {
	case containsAny(link.attr(atom.Type), "rss+xml", "atom+xml"):
		p.doc.published = true
	case link.attr(atom.Rel) == "next":
		p.doc.next = link.attr(atom.Href)
	case link.attr(atom.Rel) == "canonical":
		p.doc.canonical = link.attr(atom.Href)
	}
}

// frame adds a link to a frame's page, since a frameset has no content of its own.
func (p *parser) frame() {
	item := p.add(atom.P)
	p.attributes(item)
	source := item.attr(atom.Src)
	link := newElement(atom.A, newText(source))
	link.set(atom.Href, source)
	item.append(link)
}

func (p *parser) meta() {
	var name, property, content string
	for more := true; more; {
		var key, value []byte
		key, value, more = p.tokens.TagAttr()
		switch string(key) {
		case "name", "property", "http-equiv":
			name = strings.ToLower(string(value))
		case "itemprop":
			property = string(value)
		case "content":
			content = string(value)
		}
	}
	if strings.HasPrefix(name, "og:") || strings.HasPrefix(name, "twitter:") || strings.HasPrefix(name, "article:") {
		p.doc.published = true
	}
	switch {
	case name == "generator":
		p.doc.generator = fmt.Sprintf("%.500s %.100s", p.doc.generator, strings.ToLower(content))
	case name == "refresh" && p.doc.refresh == "":
		p.doc.refresh = content
	case name == "og:url" && p.doc.canonical == "":
		p.doc.canonical = content
	case (name == "description" || name == "og:description") && len(content) > len(p.doc.description):
		p.doc.description = content
	case name == "og:type":
		p.doc.socialType = strings.ToLower(content)
	case property != "" && len(p.open) > 1:
		// Microdata gives the author or the date of the post around it.
		n := p.add(atom.Meta)
		n.set(atom.Itemprop, property)
		n.set(atom.Content, content)
	}
}

// script keeps the scripts that are not programs: formulas and data.
func (p *parser) script(empty bool) {
	mediaType := p.detached(atom.Script).attr(atom.Type)
	switch {
	case strings.HasPrefix(mediaType, "math/tex"):
		p.formula(string(p.rawText(empty)), strings.Contains(mediaType, "display"))
		return
	case mediaType == "application/ld+json":
		data := p.rawText(empty)
		types := linkedDataTypes(data)
		p.doc.types |= types
		if types&typeThread != 0 {
			p.doc.linkedData = append(p.doc.linkedData, string(data))
		}
	case mediaType == "application/json":
		p.doc.keepAppData(p.rawText(empty))
	case !empty:
		p.tokens.Next()
	}
	p.doc.scripted = true
}

// formula adds TeX as the math element that a browser's script would make of it.
func (p *parser) formula(tex string, display bool) {
	// Some generators guard the TeX against XML parsers.
	for _, guard := range [...]string{"% <![CDATA[", "%]]>", "<![CDATA[", "]]>"} {
		tex = strings.Replace(tex, guard, "", 1)
	}
	// MathJax puts a preview or a drawing of the formula before its source.
	for n := p.top().last; n != nil && strings.Contains(n.attr(atom.Class), "MathJax"); n = n.previous {
		n.dropped = invisible
	}
	math := p.add(atom.Math)
	math.append(newElement(atom.Annotation, newText(tex)))
	if display {
		math.hints |= hintDisplay
	}
}

// linkedDataTypes finds the types in JSON-LD without decoding it, which would cost as much
// as the rest of the page.
func linkedDataTypes(data []byte) (types pageType) {
	for {
		_, rest, found := bytes.Cut(data, []byte(`"@type"`))
		if !found {
			return types
		}
		data = bytes.TrimLeft(rest, ": \t\r\n[\"")
		name, _, _ := bytes.Cut(data, []byte(`"`))
		types |= schemaType(string(name))
	}
}
