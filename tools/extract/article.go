package extract

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"
)

// narrowToArticle drops what is not part of the article in root. It reports false, with root
// as it was, when the page turns out to be something else.
func narrowToArticle(doc *document, root *node) bool {
	if isMostlyTeasers(root) || !doc.isArticle() && headedItemsSize(root)*2 > root.size {
		return false
	}
	dropAsides(root)
	measure(root)
	dropTeaserRows(root)
	measure(root)
	whole := root.counts
	lists := slices.Collect(listsIn(root))
	kept := readableNodes(root)
	dropUnkept(root, kept)
	measure(root)
	// Readability takes the summaries in a list for paragraphs, and leaves out their links.
	var summaries int32
	for _, list := range lists {
		if kept[list] || list == root {
			summaries += list.prose()
		}
	}
	isList := !doc.isArticle() && summaries*2 > root.prose()
	if !isList && !losesPage(doc, root.counts, whole) {
		dropClutter(doc, root)
		// What Readability chose may have been nearly all clutter.
		if !losesPage(doc, root.counts, whole) && isStory(doc, root, whole) {
			return true
		}
	}
	restore(root, notArticle)
	return false
}

// readableNodes returns the nodes that Readability chose, with all that is in and around them.
func readableNodes(root *node) map[*node]bool {
	kept := map[*node]bool{}
	for _, r := range readableRuns(root) {
		for n := range r.nodes {
			n.walk(func(c *node) bool {
				kept[c] = true
				return true
			})
			for ; n != nil && !kept[n]; n = n.parent {
				kept[n] = true
			}
		}
	}
	return kept
}

// isStory reports whether what Readability chose is a story, which is made of paragraphs and
// stands for its page, or only one of the page's sections or items.
func isStory(doc *document, article *node, whole counts) bool {
	var paragraphs int32
	article.walk(func(n *node) bool {
		if n.prose() > 2*minParagraph && !n.nested {
			paragraphs += n.prose()
			return false
		}
		return true
	})
	// Both are shares of the page's prose.
	chosen := float64(article.prose()) / float64(whole.prose())
	inParagraphs := float64(paragraphs) / float64(whole.prose())
	if doc.isArticle() {
		return inParagraphs > 0.3 || chosen > 0.6
	}
	return inParagraphs > 0.55 && chosen > 0.6 || inParagraphs > 0.2 && chosen > 0.9
}

// losesPage reports whether an article is too small a part of the page to stand for it. A
// published story may be a small part, beside teasers and comments. Other pages have few.
func losesPage(doc *document, article, whole counts) bool {
	if doc.published {
		return article.prose() < 200 && (article.prose()*2 < whole.prose() || article.size*3 < whole.size)
	}
	return article.prose()*10 < whole.prose()*6 || article.size*3 < whole.size || article.prose() < 400
}

// dropAsides removes what would draw Readability away from the story.
func dropAsides(root *node) {
	root.walk(func(n *node) bool {
		minor := n.prose()*2 < root.prose()
		switch {
		case n.tag == atom.Figcaption, n.tag == atom.Nav,
			minor && (n.tag == atom.Aside || n.tag == atom.Footer && n.parent.tag != atom.Blockquote):
			n.dropped = notArticle
		}
		return n.dropped == 0
	})
}

// dropUnkept drops the text that Readability did not choose. Between the parts that it chose,
// it keeps headings, lists and tables, which Readability mistakes for clutter.
func dropUnkept(parent *node, kept map[*node]bool) {
	var first, last *node
	for n := range parent.children() {
		if kept[n] && n.size > 0 {
			first = cmp.Or(first, n)
			last = n
		}
	}
	inside := false
	for n := range parent.children() {
		inside = inside || n == first
		switch {
		case kept[n]:
			if n.nested && (n.tag != atom.Table || n.tables > 1) {
				dropUnkept(n, kept)
			}
		case n.has(hintTopic) && first != nil && n.linkShare() < 0.5:
		case inside && (n.size == 0 || isStructure(n)):
		case n.size > 0 || n.first != nil || n.tag == atom.Img:
			n.dropped = notArticle
		}
		inside = inside && n != last
	}
}

func isStructure(n *node) bool {
	if n.has(hintPromo) && hasQuote(n) {
		return true // a post embedded from social media
	}
	for ; n != nil && !n.has(hintPromo|hintCaption|hintByline|hintNav); n = n.sole() {
		if n.level() > 0 || n.tag == atom.Table || n.tag == atom.Blockquote || isList(n.tag) {
			return n.linkShare() < 0.5
		}
	}
	return false
}
