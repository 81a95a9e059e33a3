package extract

import "golang.org/x/net/html/atom"

// structuredContent finds the content by taking away what is plainly something else.
func structuredContent(doc *document) *node {
	root := landmark(doc.body)
	dropSurroundings(doc, root)
	measure(root)
	narrow(doc, root)
	return root
}

// landmark returns the element that the page declares to be its main part, else the body.
func landmark(body *node) *node {
	var best *node
	body.walk(func(n *node) bool {
		if (n.tag == atom.Main || n.has(hintMain)) && (best == nil || n.prose()*10 >= best.prose()*8) {
			best = n
		}
		return n.nested
	})
	if best == nil || best.size == 0 || best.size*4 < min(body.prose(), 2000) {
		return body
	}
	return best
}

// narrow drops what is outside the smallest element that is named as content and holds nearly
// all of it.
func narrow(doc *document, root *node) {
	best := root
	for n := largestChild(root); n != nil && n.listings == root.listings; n = largestChild(n) {
		named := n.tag == atom.Article || n.has(hintContent|hintArticleBody) && !isSection(n)
		holds := holdsContent(doc, root, n)
		if root.tag == atom.Body && n.headings > 0 && (holds && n.prose() > n.linked || named) {
			dropLinkColumns(n)
		}
		if !holds {
			break
		}
		if named && (doc.published || n.size*2 > n.parent.size || n.listings > 0) {
			best = n
		}
	}
	keepOnly(root, best)
}

// largestChild returns the container in n that has the most prose, or nil.
func largestChild(n *node) (largest *node) {
	for c := range n.children() {
		if c.nested && (largest == nil || c.prose() > largest.prose()) {
			largest = c
		}
	}
	if largest == nil || largest.code || largest.tag == atom.Dl || isList(largest.tag) ||
		largest.tag == atom.Table && !isLayout(largest, tableRows(largest)) {
		return nil
	}
	return largest
}

// dropLinkColumns drops the unnamed menus that stand beside the element with the content.
func dropLinkColumns(content *node) {
	if isSection(content) {
		return
	}
	after := false
	for n := range content.parent.children() {
		// A long list of links after a short text is the index that the text introduces.
		after = after || n == content
		if after && n.size > content.size {
			continue
		}
		if n != content && n.linkShare() > 0.6 && n.listings == 0 && n.level() == 0 && !isSection(n) &&
			(n.tag == content.tag || content.parent.tag == atom.Body) && n.first != nil && !n.holds(isTitle) {
			n.dropped = surrounding
		}
	}
}

// holdsContent reports whether little of value in root is outside n.
func holdsContent(doc *document, root, n *node) bool {
	outside := root.prose() - n.prose()
	little := outside*10 < root.prose() && outside < 300
	switch {
	case doc.published && (root.tag == atom.Body || n.tag == atom.Article):
		return outside*5 < root.prose()
	case doc.published:
		return little && root.headings-n.headings <= 1
	}
	return little && root.tag == atom.Body && root.headings-n.headings <= 1
}

func isTitle(n *node) bool { return n.tag == atom.H1 || n.has(hintTitle) && n.prose() > 0 }

// keepOnly drops everything in root but content and the title before it.
func keepOnly(root, content *node) {
	titled := content.holds(func(n *node) bool { return n.tag == atom.H1 })
	lone := root.headings-content.headings == 1
	for n := content; n != root; n = n.parent {
		var title *node
		for sibling := range n.parent.children() {
			if sibling == n {
				break
			}
			if !titled && sibling.holds(func(c *node) bool { return isTitle(c) || lone && c.level() > 0 }) {
				title = sibling
			}
		}
		for sibling := range n.parent.children() {
			if sibling != n && sibling != title {
				sibling.dropped = surrounding
			}
		}
		titled = titled || title != nil
	}
	measure(root)
}

// isReference reports whether a page is documentation or a technical post, where short
// lines, lists of links and tables are content.
func isReference(doc *document, root *node) bool {
	if root.listings > 0 || containsAny(doc.generator, "sphinx", "docutils", "docbook", "doxygen", "texi", "makeinfo",
		"mkdocs", "asciidoc", "javadoc", "rustdoc", "docusaurus", "vitepress", "starlight", "antora", "gtk-doc",
		"pandoc", "mediawiki", "gitbook", "exdoc", "docfx") {
		return true
	}
	if !doc.published && !doc.hasTrimmings {
		return true
	}
	var code, permalinks int
	root.walk(func(n *node) bool {
		switch {
		case isMonospace(n.tag) && n.size > 0:
			code++
		case n.level() > 1 && n.attr(atom.Id) != "" && letters(n.attr(atom.Id)) == letters(n.plainText()):
			permalinks++
		}
		return true
	})
	return code >= 3 || permalinks >= 3 && !doc.isArticle()
}
