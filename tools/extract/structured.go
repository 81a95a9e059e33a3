package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// structuredContent finds the content by taking away what is plainly something else.
func structuredContent(doc *document) *node {
	root := landmark(doc.body)
	dropSurroundings(doc, root)
	measure(root)
	return narrow(doc, root)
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
	if best == nil || best.size == 0 || best.prose()*4 < min(body.prose(), 2000) {
		return body
	}
	return best
}

func dropSurroundings(doc *document, root *node) {
	var visit func(parent *node, inSection bool)
	visit = func(parent *node, inSection bool) {
		for n := range parent.children() {
			if n.tag == 0 || n.code || n.level() > 0 {
				continue
			}
			if n.size > 0 && surrounds(doc, root, n, inSection) {
				n.dropped = surrounding
			} else if n.nested && (n.tag != atom.Table || n.tables > 1 || n.size*2 > root.size) {
				visit(n, inSection || n.tag == atom.Article || n.tag == atom.Section || n.tag == atom.Dl)
			}
		}
	}
	visit(root, root.tag != atom.Body)
}

// surrounds reports whether n is page furniture. inSection says that n is within something
// declared to be content, where a header or a footer belongs to that content.
func surrounds(doc *document, root, n *node, inSection bool) bool {
	if doc.published && isComments(root, n) {
		if n.prose() > 500 {
			doc.warn(warnComments)
		}
		return true
	}
	if n.prose()*2 > root.prose() && n.size*2 > root.size {
		return false
	}
	if !n.block && !n.nested {
		return n.parent.nested && n.has(hintNav) && n.linkShare() == 1 && n.parent.tag == atom.Body
	}
	if n.listings > 0 {
		return false
	}
	links := n.linkShare()
	switch {
	case n.has(hintFurniture), n.tag == atom.Dialog, n.tag == atom.Search:
		return true
	case n.tag == atom.Nav:
		// On an index page, the list of links is what the reader came for.
		return !inSection || n.size*2 < root.size
	case n.tag == atom.Form:
		return n.size < 300 && n.tables == 0
	case isTitledSection(n):
		return false
	case n.has(hintContents) && links > 0.6 && linksWithinPage(n):
		return true
	case n.tag == atom.Footer, n.has(hintFooter):
		return !inSection && n.parent.tag != atom.Blockquote || links > 0.4
	case n.tag == atom.Aside, n.has(hintSidebar):
		return links > 0.5 || !inSection && (links > 0.25 || doc.published)
	case n.has(hintNav):
		return (links > 0.5 || n.size < 200 && (links > 0 || n.size < 30) && !inSection) && (n.size*2 < root.size || n.parent.tag == atom.Body)
	case n.tag == atom.Header, n.has(hintHeader):
		return !inSection && (n.headings == 0 && links > 0.25 || links > 0.6 && n.linked > 60)
	case n.has(hintPromo) && !hasQuote(n):
		return doc.published && (links > 0.5 || n.size < 500) && n.tables == 0 || links > 0.5 && !inSection
	}
	return false
}

// isComments reports whether n holds readers' comments on a text that stands without them.
func isComments(root, n *node) bool {
	return n.has(hintComments) && n.block && !n.has(hintArticleBody) && n.tag != atom.Article && !isTitledSection(n) &&
		root.prose()-n.prose() > 400 && n.find(func(c *node) bool { return c.tag == atom.H1 || c.has(hintArticleBody) }) == nil
}

func hasQuote(n *node) bool {
	return n.tag == atom.Blockquote || n.find(func(c *node) bool { return c.tag == atom.Blockquote }) != nil
}

// isTitledSection reports whether n's id only repeats its heading, as with a section on
// comments or navigation, and so says nothing about its role in the page.
func isTitledSection(n *node) bool {
	id := n.attr(atom.Id)
	if id == "" || n.headings == 0 || classHints(n.attr(atom.Class))&^hintContent != 0 || n.tag == atom.Aside || n.tag == atom.Footer {
		return false
	}
	heading := n.find(func(c *node) bool { return c.level() > 0 })
	return heading != nil && letters(heading.plainText()) == letters(id)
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
	return n.find(func(c *node) bool { return c.isLink() && c.attr(atom.Href)[0] != '#' }) == nil
}

// narrow descends to the smallest element that is named as content and holds nearly all of it.
func narrow(doc *document, root *node) *node {
	best := root
	for n := root; ; {
		var largest *node
		for c := range n.children() {
			if c.nested && (largest == nil || c.prose() > largest.prose()) {
				largest = c
			}
		}
		if n = largest; n == nil || n.code || n.tag == atom.Dl || isList(n.tag) || !holdsContent(doc, root, n) {
			break
		}
		if root.tag == atom.Body {
			dropLinkColumns(n)
		}
		if n.tag == atom.Article || n.has(hintContent|hintArticleBody) && !isTitledSection(n) {
			best = n
		}
	}
	keepOnly(root, best)
	return root
}

// dropLinkColumns drops the unnamed menus that stand beside the element with the content.
func dropLinkColumns(content *node) {
	if content.headings == 0 || content.prose() < content.linked {
		return
	}
	for n := range content.parent.children() {
		if n != content && n.linkShare() > 0.7 && n.listings == 0 && n.level() == 0 && !isTitledSection(n) &&
			n.find(func(c *node) bool { return c.tag == atom.H1 }) == nil {
			n.dropped = surrounding
		}
	}
}

// holdsContent reports whether little of value in root is outside n.
func holdsContent(doc *document, root, n *node) bool {
	outside := root.prose() - n.prose()
	if n.listings < root.listings {
		return false
	}
	if doc.published {
		return outside*5 < root.prose()
	}
	return root.tag == atom.Body && outside*10 < root.prose() && outside < 300 && root.headings-n.headings <= 1
}

// keepOnly drops everything in root but content and the title before it.
func keepOnly(root, content *node) {
	titled := content.find(func(n *node) bool { return n.tag == atom.H1 }) != nil
	for n := content; n != root; n = n.parent {
		before := true
		for sibling := range n.parent.children() {
			if sibling == n {
				before = false
				continue
			}
			isTitle := func(c *node) bool { return c.tag == atom.H1 || c.level() > 0 && root.headings-content.headings == 1 }
			if before && !titled && (isTitle(sibling) || sibling.find(isTitle) != nil) {
				titled = true
			} else if sibling.size > 0 || !before || sibling.first != nil || sibling.tag == atom.Img {
				sibling.dropped = surrounding
			}
		}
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
	var code, terms, permalinks int
	root.walk(func(n *node) bool {
		switch {
		case isMonospace(n.tag) && n.size > 0:
			code++
		case n.tag == atom.Dt && n.size > 0:
			terms++
		case n.level() > 1 && n.attr(atom.Id) != "" && letters(n.attr(atom.Id)) == letters(n.plainText()):
			permalinks++
		}
		return true
	})
	return code >= 3 || permalinks >= 3 || !doc.published && terms >= 5
}
