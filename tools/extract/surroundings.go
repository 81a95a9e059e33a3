package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// sweep drops the navigation, banners and footers in root, in reading order.
type sweep struct {
	doc  *document
	root *node
	read int32 // the prose that was kept so far
}

func dropSurroundings(doc *document, root *node) {
	s := sweep{doc: doc, root: root}
	s.visit(root, root.tag != atom.Body)
}

// visit sweeps the children of parent. inSection says that they are within something declared
// to be content, where a header, a footer or an aside belongs to that content.
func (s *sweep) visit(parent *node, inSection bool) {
	for n := range parent.children() {
		switch {
		case n.tag == 0 || n.code || n.level() > 0:
			s.read += n.prose()
		case n.size > 0 && s.surrounds(n, inSection):
			n.dropped = surrounding
		case n.nested && (n.tag != atom.Table || isLayout(n, tableRows(n))):
			s.visit(n, inSection || n.tag == atom.Article || n.tag == atom.Dl || isSection(n))
		default:
			s.read += n.prose()
		}
	}
}

func (s *sweep) surrounds(n *node, inSection bool) bool {
	switch {
	case s.isComments(n):
		if n.prose() > 500 {
			s.doc.warn(warnComments)
		}
		return true
	case n.prose()*2 > s.root.prose() && n.size*2 > s.root.size, n.listings > 0, !n.block && !n.nested:
		return false
	case n.has(hintFurniture), n.tag == atom.Dialog, n.tag == atom.Search:
		return true
	case n.tag == atom.Nav:
		// On an index page, the list of links is what the reader came for.
		return !inSection || n.size*2 < s.root.size
	case n.has(hintOverlay) && s.doc.published && n.size*3 < s.root.size && !n.holds(isTitle):
		return true
	case n.tag == atom.Form:
		return n.size < 300 && n.tables == 0
	}
	hints := n.hints
	// In a manual, the id of a section is a name from the text, which may well be "search".
	if idHints(n) != 0 && n.headings > 0 && (inSection || isSection(n)) {
		hints = withoutIDHints(n)
	}
	return s.isNamedFurniture(n, hints, inSection)
}

// isNamedFurniture reports whether n's name says furniture and what it holds agrees.
func (s *sweep) isNamedFurniture(n *node, hints hint, inSection bool) bool {
	links := n.linkShare()
	switch {
	case hints&hintContents != 0 && links > 0.6 && linksWithinPage(n):
		return true
	case n.tag == atom.Footer, hints&hintFooter != 0:
		isLast := s.root.prose()-s.read-n.prose() < max(1500, s.root.prose()/10)
		return n.parent.tag != atom.Blockquote && isLast && (!inSection || links > 0.4)
	case n.tag == atom.Aside, hints&hintSidebar != 0:
		return links > 0.5 || !inSection && links > 0.25
	case hints&hintNav != 0:
		small := !inSection && (n.size < 30 || n.size < 200 && links > 0)
		return (links > 0.5 || small) && (n.size*2 < s.root.size || n.parent.tag == atom.Body)
	case n.tag == atom.Header, hints&hintHeader != 0:
		return !inSection && s.read <= 300 && isSiteHeader(n)
	case hints&hintPromo != 0 && n.tables == 0 && !hasQuote(n):
		return s.doc.published && (links > 0.5 || n.size < 500) && n.headings < 2
	}
	return false
}

// isSiteHeader tells the menu or the logo of a site from the header of its text.
func isSiteHeader(n *node) bool {
	titled := n.holds(isTitle)
	if n.linkShare() > 0.6 && n.linked > 60 && (n.headings > 0 || !titled) {
		return true
	}
	return n.headings == 0 && !titled && (n.linkShare() > 0.25 || n.holds(func(c *node) bool { return c.tag == atom.Img }))
}

// isComments reports whether n holds readers' comments on a text that stands without them.
func (s *sweep) isComments(n *node) bool {
	return s.doc.published && n.has(hintComments) && n.block && n.tag != atom.Article && s.read > 150 &&
		(!isNamedAfterHeading(n) || n.holds(func(c *node) bool { return c.tag == atom.Form || c != n && c.has(hintByline) })) &&
		!n.holds(func(c *node) bool { return c.tag == atom.H1 || c.has(hintArticleBody) })
}

func hasQuote(n *node) bool {
	return n.holds(func(c *node) bool { return c.tag == atom.Blockquote })
}

// isSection reports whether n is a part of the text under its own heading.
func isSection(n *node) bool {
	return n.headings > 0 && (n.tag == atom.Section || n.has(hintSection) || n.linkShare() < 0.8 && isNamedAfterHeading(n))
}

func isNamedAfterHeading(n *node) bool {
	id := n.attr(atom.Id)
	if id == "" || n.headings == 0 {
		return false
	}
	heading := n.find(func(c *node) bool { return c.level() > 0 })
	return heading != nil && heading.size < 200 && letters(heading.plainText()) == letters(id)
}

// letters keeps only the letters of text, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func linksWithinPage(n *node) bool {
	return !n.holds(func(c *node) bool { return c.isLink() && c.attr(atom.Href)[0] != '#' })
}
