package extract

import "golang.org/x/net/html/atom"

// articleContent narrows root to the article in it. It returns nil, with root as it was,
// when the page turns out to be something else.
func articleContent(doc *document, root *node) *node {
	whole := root.counts
	dropAsides(root)
	measure(root)
	kept := map[*node]bool{}
	for _, r := range readableRuns(root) {
		for n := range r.nodes {
			n.walk(func(c *node) bool { kept[c] = true; return true })
			for ; n != nil && !kept[n]; n = n.parent {
				kept[n] = true
			}
		}
	}
	dropUnkept(root, kept)
	measure(root)
	if !losesPage(doc, root.counts, whole) {
		dropClutter(doc, root)
		if root.size > 0 {
			return root
		}
	}
	restore(root, notArticle)
	return nil
}

// losesPage reports whether an article is too small a part of the page to stand for it. A
// published story may be a small part, beside teasers and comments. Other pages have few.
func losesPage(doc *document, article, whole counts) bool {
	if doc.published {
		return article.prose() < 200 && article.prose()*2 < whole.prose() || article.prose()*15 < whole.prose() ||
			article.prose() < 200 && article.size*3 < whole.size
	}
	return article.prose()*10 < whole.prose()*6 || article.size*3 < whole.size || article.prose() < 400
}

// dropAsides removes what would draw Readability away from the story.
func dropAsides(root *node) {
	root.walk(func(n *node) bool {
		minor := n.prose()*2 < root.prose()
		switch {
		case n.tag == atom.Figcaption, n.tag == atom.Nav, n.tag == atom.Textarea,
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
			if last = n; first == nil {
				first = n
			}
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
