package dom

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/textutil"
)

// schemaType reads the name of a schema.org type.
func schemaType(name string) PageType {
	switch name[strings.LastIndexByte(name, '/')+1:] {
	case "DiscussionForumPosting", "QAPage":
		return TypeThread
	case "Article", "NewsArticle", "BlogPosting", "ReportageNewsArticle", "ScholarlyArticle", "TechArticle", "Recipe":
		return TypeArticle
	case "Product", "ProductGroup":
		return TypeProduct
	}
	return 0
}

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
		if p.doc.Base == "" {
			p.doc.Base = p.detached(tag).Attr(atom.Href)
		}
	case atom.Title:
		title := textutil.OneLine(textutil.Printable(string(p.rawText(empty))))
		if p.inForeign(tag) {
			p.top().Set(LabelKey, title)
		} else {
			p.doc.Title = cmp.Or(p.doc.Title, title)
		}
	case atom.Script:
		p.script(empty)
	case atom.Style, atom.Iframe, atom.Noembed, atom.Noframes:
		p.doc.Styled = p.doc.Styled || tag == atom.Style
		if !empty {
			p.tokens.Next() // all of the content is one token
		}
	default:
		return false
	}
	return true
}

// detached reads the attributes of an element that does not join the tree.
func (p *parser) detached(tag atom.Atom) *Node {
	n := &Node{Tag: tag}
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
	case textutil.ContainsAny(link.Attr(atom.Type), "rss+xml", "atom+xml"):
		p.doc.Published = true
	case link.Attr(atom.Rel) == "stylesheet":
		p.doc.Styled = true
	case isMarkdownVersion(link):
		p.doc.Alternate = cmp.Or(p.doc.Alternate, link.Attr(atom.Href))
	case link.Attr(atom.Rel) == "next":
		p.doc.Next = link.Attr(atom.Href)
	case link.Attr(atom.Rel) == "canonical":
		p.doc.Canonical = link.Attr(atom.Href)
	}
}

func isMarkdownVersion(link *Node) bool {
	return strings.Contains(strings.ToLower(link.Attr(atom.Rel)), "alternate") &&
		textutil.ContainsAny(strings.ToLower(link.Attr(atom.Type)), "text/markdown", "text/x-markdown")
}

// frame adds a link to a frame's page, since a frameset has no content of its own.
func (p *parser) frame() {
	item := p.add(atom.P)
	p.attributes(item)
	source := item.Attr(atom.Src)
	link := NewElement(atom.A, NewText(source))
	link.Set(atom.Href, source)
	item.Append(link)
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
		p.doc.Published = true
	}
	switch {
	case name == "generator":
		p.doc.Generator = fmt.Sprintf("%.500s %.100s", p.doc.Generator, strings.ToLower(content))
	case name == "refresh" && p.doc.Refresh == "":
		p.doc.Refresh = content
	case name == "og:url" && p.doc.Canonical == "":
		p.doc.Canonical = content
	case (name == "description" || name == "og:description") && len(content) > len(p.doc.Description):
		p.doc.Description = content
	case name == "article:published_time":
		p.doc.hasDate = true
	case name == "og:type":
		p.doc.SocialType = strings.ToLower(content)
	case property != "" && len(p.open) > 1:
		// Microdata gives the author or the date of the post around it.
		n := p.add(atom.Meta)
		n.Set(atom.Itemprop, property)
		n.Set(atom.Content, content)
	}
}

// script keeps the scripts that are not programs: formulas and data.
func (p *parser) script(empty bool) {
	mediaType := p.detached(atom.Script).Attr(atom.Type)
	switch {
	case strings.HasPrefix(mediaType, "math/tex"):
		p.formula(string(p.rawText(empty)), strings.Contains(mediaType, "display"))
		return
	case mediaType == "application/ld+json":
		data := p.rawText(empty)
		types := linkedDataTypes(data)
		p.doc.Types |= types
		if types&TypeThread != 0 {
			p.doc.LinkedData = append(p.doc.LinkedData, string(data))
		}
	case mediaType == "application/json":
		p.doc.keepAppData(p.rawText(empty))
	case !empty:
		p.tokens.Next()
	}
	p.doc.Scripted = true
}

// formula adds TeX as the math element that a browser's script would make of it.
func (p *parser) formula(tex string, display bool) {
	// Some generators guard the TeX against XML parsers.
	for _, guard := range [...]string{"% <![CDATA[", "%]]>", "<![CDATA[", "]]>"} {
		tex = strings.Replace(tex, guard, "", 1)
	}
	// MathJax puts a preview or a drawing of the formula before its source.
	for n := p.top().Last; n != nil && strings.Contains(n.Attr(atom.Class), "MathJax"); n = n.Previous {
		n.Dropped = Invisible
	}
	math := p.add(atom.Math)
	math.Append(NewElement(atom.Annotation, NewText(tex)))
	if display {
		math.Hints |= HintDisplay
	}
}

// linkedDataTypes finds the types in JSON-LD without decoding it, which would cost as much
// as the rest of the page.
func linkedDataTypes(data []byte) (types PageType) {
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

// keepAppData keeps the JSON of a web application if it may hold posts.
func (d *Document) keepAppData(data []byte) {
	has := func(key string) bool { return bytes.Contains(data, []byte(key)) }
	if (has(`"bodyHTML"`) || has(`"body"`)) && has(`"author"`) && has(`"createdAt"`) {
		d.AppData = append(d.AppData, string(data))
	}
}

// NoteReplyCount records how many replies the page says that it has.
func (d *Document) NoteReplyCount(text string) {
	if count, err := strconv.Atoi(text); err == nil {
		d.ReplyCount = max(d.ReplyCount, count)
	}
}
