package content

import (
	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// structuredContent finds the content by taking away what is plainly something else.
func structuredContent(doc *dom.Document) (*dom.Node, story) {
	dropFilters(doc.Body)
	root := mainPart(doc)
	markRunningText(root)
	dom.Measure(root)
	dropSurroundings(doc, root)
	dom.Measure(root)
	s := findStory(doc, root)
	s.dropBeside(doc, root)
	narrow(doc, root)
	return root, s
}

// narrow drops what is outside the smallest element that is named as content and holds nearly
// all of it.
func narrow(doc *dom.Document, root *dom.Node) {
	best := root
	for n := largestChild(root); n != nil && n.Listings == root.Listings; n = largestChild(n) {
		named := n.Tag == atom.Article || n.Has(dom.HintContent|dom.HintArticleBody) && !isSection(n)
		holds := holdsContent(doc, root, n)
		if root.Tag == atom.Body && n.Headings > 0 && (holds && n.Prose() > n.Linked || named) {
			dropLinkColumns(n)
		}
		if !holds {
			break
		}
		if named && (doc.Published || n.Size*2 > n.Parent.Size) {
			best = n
		}
	}
	keepOnly(root, best)
}

// largestChild returns the container in n that has the most prose, or nil.
func largestChild(n *dom.Node) (largest *dom.Node) {
	for c := range n.Children() {
		if c.Nested && (largest == nil || c.Prose() > largest.Prose()) {
			largest = c
		}
	}
	if largest == nil || largest.Tag == atom.Dl || dom.IsList(largest.Tag) ||
		largest.Tag == atom.Table && !dom.IsLayout(largest, dom.TableRows(largest)) {
		return nil
	}
	return largest
}

// dropLinkColumns drops the unnamed menus that stand beside the element with the content.
func dropLinkColumns(content *dom.Node) {
	after := false
	for n := range content.Parent.Children() {
		// A long list of links after a short text is the index that the text introduces.
		after = after || n == content
		if after && n.Size > content.Size {
			continue
		}
		isColumn := n != content && n.Tag == content.Tag
		isMenu := n.LinkShare() > 0.6 && n.Listings == 0
		if isColumn && isMenu && !isSection(n) && !n.Holds(isTitle) {
			n.Dropped = dom.Surrounding
		}
	}
}

// holdsContent reports whether little of value in root is outside n.
func holdsContent(doc *dom.Document, root, n *dom.Node) bool {
	outside := root.Prose() - n.Prose()
	little := outside*10 < root.Prose() && outside < 300
	switch {
	case doc.Published && (root.Tag == atom.Body || n.Tag == atom.Article):
		return outside*5 < root.Prose()
	case doc.Published:
		return little && root.Headings-n.Headings <= 1
	}
	return little && root.Tag == atom.Body && root.Headings-n.Headings <= 1
}

func isTitle(n *dom.Node) bool { return n.Tag == atom.H1 || n.Has(dom.HintTitle) && n.Prose() > 0 }

// keepOnly drops everything in root but content and the title before it.
func keepOnly(root, content *dom.Node) {
	titled := content.Holds(func(n *dom.Node) bool { return n.Tag == atom.H1 })
	lone := root.Headings-content.Headings == 1
	for n := content; n != root; n = n.Parent {
		var title *dom.Node
		for sibling := range n.Parent.Children() {
			if sibling == n {
				break
			}
			if !titled && sibling.Holds(func(c *dom.Node) bool { return isTitle(c) || lone && c.Level() > 0 }) {
				title = sibling
			}
		}
		for sibling := range n.Parent.Children() {
			if sibling != n && sibling != title {
				sibling.Dropped = dom.Surrounding
			}
		}
		titled = titled || title != nil
	}
	dom.Measure(root)
}

// isReference reports whether a page is documentation or a technical post, where short
// lines, lists of links and tables are content.
func isReference(doc *dom.Document, root *dom.Node) bool {
	if root.Listings > 0 || isManualGenerator(doc.Generator) {
		return true
	}
	if !doc.Published && !doc.HasTrimmings {
		return true
	}
	var code, permalinks int
	root.Walk(func(n *dom.Node) bool {
		switch {
		case dom.IsMonospace(n.Tag):
			code++
		case n.Level() > 1 && n.Attr(atom.Id) != "" && textutil.Letters(n.Attr(atom.Id)) == textutil.Letters(n.PlainText()):
			permalinks++
		}
		return true
	})
	return code >= 3 || permalinks >= 3 && !doc.IsArticle()
}

func isManualGenerator(generator string) bool {
	return textutil.ContainsAny(generator,
		"antora", "asciidoc", "docbook", "docfx", "docusaurus", "docutils", "doxygen", "exdoc", "gitbook", "gtk-doc",
		"javadoc", "makeinfo", "mediawiki", "mkdocs", "pandoc", "rustdoc", "sphinx", "starlight", "texi", "vitepress")
}
