package content

import (
	"cmp"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// narrowToArticle drops what is not part of the article in root. It reports false, with root
// as it was, when the page turns out to be something else.
func narrowToArticle(doc *dom.Document, root *dom.Node, s story) bool {
	if isMostlyTeasers(root) {
		return false
	}
	dropAsides(root)
	dom.Measure(root)
	dropTeaserRows(root)
	dom.Measure(root)
	whole := root.Counts
	lists := listsIn(root)
	kept := readableNodes(root)
	if s.opening != nil && !kept[s.opening] {
		for n := range s.opening.Children() {
			if isPlainParagraph(n) {
				keep(n, kept)
			}
		}
	}
	if s.declared != nil && !kept[s.declared] {
		keep(s.declared, kept)
	}
	dropUnkept(root, kept)
	dom.Measure(root)
	// Readability takes the summaries in a list for paragraphs, and leaves out their links.
	var summaries int32
	for _, list := range lists {
		if kept[list] {
			summaries += list.Prose()
		}
	}
	isDatedText := s.opening != nil && doc.IsDated()
	isList := !doc.IsArticle() && summaries*2 > root.Prose()
	dropClutter(doc, root)
	if !isList && !losesPage(doc, root.Counts, whole) && (isDatedText || isStory(doc, root, whole)) {
		return true
	}
	dom.Restore(root, dom.NotArticle)
	return false
}

// readableNodes returns the nodes that Readability chose, with all that is in and around them.
func readableNodes(root *dom.Node) map[*dom.Node]bool {
	kept := map[*dom.Node]bool{}
	for _, r := range readableRuns(root) {
		for n := range r.nodes {
			keep(n, kept)
		}
	}
	return kept
}

func keep(n *dom.Node, kept map[*dom.Node]bool) {
	n.Walk(func(c *dom.Node) bool {
		kept[c] = true
		return true
	})
	for ; n != nil && !kept[n]; n = n.Parent {
		kept[n] = true
	}
}

// isStory reports whether what Readability chose is a story, which is made of paragraphs and
// stands for its page, or only one of the page's sections or items.
func isStory(doc *dom.Document, article *dom.Node, whole dom.Counts) bool {
	var paragraphs int32
	article.Walk(func(n *dom.Node) bool {
		if n.Prose() > 2*dom.MinParagraph && !n.Nested {
			paragraphs += n.Prose()
			return false
		}
		return true
	})
	// Both are shares of the page's prose.
	chosen := float64(article.Prose()) / float64(whole.Prose())
	inParagraphs := float64(paragraphs) / float64(whole.Prose())
	if doc.IsArticle() {
		return inParagraphs > 0.3 || chosen > 0.6
	}
	return inParagraphs > 0.55 || inParagraphs > 0.2 && chosen > 0.9
}

// losesPage reports whether an article is too small a part of the page to stand for it. A
// published story may be a small part, beside teasers and comments. Other pages have few.
func losesPage(doc *dom.Document, article, whole dom.Counts) bool {
	if doc.Published {
		return article.Prose() < 200 && article.Size*3 < whole.Size
	}
	return article.Size*3 < whole.Size || article.Prose() < 400
}

// dropAsides removes what would draw Readability away from the story.
func dropAsides(root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		isAside := n.Tag == atom.Aside && !n.Has(dom.HintText) || n.Tag == atom.Footer && n.Parent.Tag != atom.Blockquote
		if n.Tag == atom.Figcaption || isAside && n.Prose()*2 < root.Prose() {
			n.Dropped = dom.NotArticle
		}
		return n.Dropped == 0
	})
}

// dropUnkept drops the text that Readability did not choose. Between the parts that it chose,
// it keeps headings, lists and tables, which Readability mistakes for clutter.
func dropUnkept(parent *dom.Node, kept map[*dom.Node]bool) {
	var first, last *dom.Node
	for n := range parent.Children() {
		if kept[n] && n.Size > 0 {
			first = cmp.Or(first, n)
			last = n
		}
	}
	inside := false
	for n := range parent.Children() {
		inside = inside || n == first
		switch {
		case kept[n]:
			if n.Nested && !n.Has(dom.HintText) && n.Tag != atom.Blockquote && (n.Tag != atom.Table || n.Tables > 1) {
				dropUnkept(n, kept)
			}
		case n.Has(dom.HintTopic|dom.HintText) && n.LinkShare() < 0.5:
		case inside && (n.Size == 0 || isStructure(n)):
		case n.Size > 0 || n.First != nil || n.Tag == atom.Img:
			n.Dropped = dom.NotArticle
		}
		inside = inside && n != last
	}
}

func isStructure(n *dom.Node) bool {
	if hasQuote(n) {
		return true // a post embedded from social media
	}
	for ; n != nil && !n.Has(dom.HintPromo|dom.HintCaption|dom.HintByline|dom.HintNav); n = n.Sole() {
		if n.Level() > 0 || n.Tag == atom.Table || n.Tag == atom.Blockquote || dom.IsList(n.Tag) {
			return n.LinkShare() < 0.5
		}
	}
	return false
}
