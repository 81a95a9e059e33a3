package content

import (
	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// sweep drops the navigation, banners and footers in root, in reading order.
type sweep struct {
	doc  *dom.Document
	root *dom.Node
	read int32 // the prose that was kept so far
}

func dropSurroundings(doc *dom.Document, root *dom.Node) {
	s := sweep{doc: doc, root: root}
	s.visit(root, root.Tag != atom.Body)
}

// visit sweeps the children of parent. inSection says that they are within something declared
// to be content, where a header, a footer or an aside belongs to that content.
func (s *sweep) visit(parent *dom.Node, inSection bool) {
	for n := range parent.Children() {
		switch {
		case n.Code || n.Level() > 0 || n.Has(dom.HintText):
			s.read += n.Prose()
		case n.Size > 0 && s.surrounds(n, inSection):
			n.Dropped = dom.Surrounding
		case n.Nested && (n.Tag != atom.Table || dom.IsLayout(n, dom.TableRows(n))):
			s.visit(n, inSection || n.Tag == atom.Article || isSection(n))
		default:
			s.read += n.Prose()
		}
	}
}

func (s *sweep) surrounds(n *dom.Node, inSection bool) bool {
	switch {
	case s.isComments(n):
		if n.Prose() > 500 {
			s.doc.Warn(warnComments)
		}
		return true
	case n.Prose()*2 > s.root.Prose() && n.Size*2 > s.root.Size, n.Listings > 0:
		return false
	case n.Has(dom.HintFurniture), n.Tag == atom.Dialog, n.Tag == atom.Search:
		return true
	case n.Tag == atom.Nav:
		// On an index page, the list of links is what the reader came for.
		return !inSection || n.Size*2 < s.root.Size
	case n.Has(dom.HintOverlay) && s.doc.Published && n.Size*3 < s.root.Size && !n.Holds(isTitle):
		return true
	case n.Tag == atom.Form:
		return n.Size < 300 && n.Tables == 0
	}
	hints := n.Hints
	// In a manual, the id of a section is a name from the text, which may well be "search".
	if dom.IDHints(n) != 0 && n.Headings > 0 && (inSection || isSection(n)) {
		hints = withoutIDHints(n)
	}
	return s.isNamedFurniture(n, hints, inSection)
}

// isNamedFurniture reports whether n's name says furniture and what it holds agrees.
func (s *sweep) isNamedFurniture(n *dom.Node, hints dom.Hint, inSection bool) bool {
	links := n.LinkShare()
	switch {
	case hints&dom.HintContents != 0 && links > 0.6 && linksWithinPage(n):
		return true
	case n.Tag == atom.Footer, hints&dom.HintFooter != 0:
		isLast := s.root.Prose()-s.read-n.Prose() < max(1500, s.root.Prose()/10)
		return n.Parent.Tag != atom.Blockquote && isLast && (!inSection || links > 0.4)
	case n.Tag == atom.Aside, hints&dom.HintSidebar != 0:
		return links > 0.5 || !inSection && links > 0.25
	case hints&dom.HintNav != 0:
		small := !inSection && (n.Size < 30 || n.Size < 200 && links > 0)
		return (links > 0.5 || small) && (n.Size*2 < s.root.Size || n.Parent.Tag == atom.Body)
	case n.Tag == atom.Header, hints&dom.HintHeader != 0:
		return !inSection && s.read <= 300 && isSiteHeader(n)
	case hints&dom.HintPromo != 0 && n.Tables == 0 && !hasQuote(n):
		return s.doc.Published && (links > 0.5 || n.Size < 500) && n.Headings < 2
	}
	return false
}

// isSiteHeader tells the menu or the logo of a site from the header of its text.
func isSiteHeader(n *dom.Node) bool {
	if n.LinkShare() > 0.6 && n.Linked > 60 && n.Headings > 0 {
		return true
	}
	hasLogo := n.Holds(isImage)
	return n.Headings == 0 && !n.Holds(isTitle) && (n.LinkShare() > 0.25 || hasLogo)
}

// isComments reports whether n holds readers' comments on a text that stands without them.
func (s *sweep) isComments(n *dom.Node) bool {
	followsText := s.doc.Published && s.read > 150
	if !followsText || !n.Has(dom.HintComments) || !n.Block || n.Tag == atom.Article {
		return false
	}
	return !n.Holds(func(c *dom.Node) bool { return c.Tag == atom.H1 || c.Has(dom.HintArticleBody) })
}

func hasQuote(n *dom.Node) bool {
	return n.Holds(func(c *dom.Node) bool { return c.Tag == atom.Blockquote })
}

// isSection reports whether n is a part of the text under its own heading.
func isSection(n *dom.Node) bool {
	return n.Headings > 0 && (n.Tag == atom.Section || n.Has(dom.HintSection) || n.LinkShare() < 0.8 && isNamedAfterHeading(n))
}

func isNamedAfterHeading(n *dom.Node) bool {
	id := n.Attr(atom.Id)
	if id == "" || n.Headings == 0 {
		return false
	}
	heading := n.Find(func(c *dom.Node) bool { return c.Level() > 0 })
	return heading != nil && heading.Size < 200 && textutil.Letters(heading.PlainText()) == textutil.Letters(id)
}

func linksWithinPage(n *dom.Node) bool {
	return !n.Holds(func(c *dom.Node) bool { return c.IsLink() && c.Attr(atom.Href)[0] != '#' })
}
