package content

import (
	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// An overview is a page that is neither a story nor a manual: a list, a product, or the many
// sections that present a service. Every item and section of it is content.

// tidyOverview drops what an overview has beside its items and sections.
func tidyOverview(doc *dom.Document, root *dom.Node) {
	dropBeforeTitle(root)
	isList := isListPage(root)
	root.Walk(func(n *dom.Node) bool {
		if n.Size == 0 {
			return false
		}
		if n.Size*2 < root.Size && isBesideOverview(doc, n, isList) {
			n.Dropped = dom.Surrounding
		}
		return n.Dropped == 0 && n.Tag != atom.Table
	})
	dom.Measure(root)
	dropRepeats(root)
	dom.Measure(root)
}

func isBesideOverview(doc *dom.Document, n *dom.Node, isList bool) bool {
	switch {
	case n.Has(dom.HintButton) && n.Size < 40 && n.Headings == 0, n.Has(dom.HintFilter) && n.Block && teasersIn(n).count < 2:
		return true
	case n.Has(dom.HintReviews) && n.Block && doc.IsProduct():
		if n.Prose() > 500 {
			doc.Warn(warnComments)
		}
		return true
	case isList:
		return false
	case n.Has(dom.HintByline):
		return n.Size < 200 && n.Headings == 0
	}
	// A product's page goes on to offer others.
	if !doc.IsProduct() || !n.Block {
		return false
	}
	return n.Has(dom.HintPromo) || isItemList(n) && (doc.SocialType == "product" || n.LinkShare() > 0.5)
}

// dropBeforeTitle drops the announcements and menus above the page's main heading.
func dropBeforeTitle(root *dom.Node) {
	title := root.Find(func(n *dom.Node) bool { return n.Tag == atom.H1 && n.Size > 0 })
	var before []*dom.Node
	var size int32
	for n := title; n != nil && n != root; n = n.Parent {
		for above := n.Previous; above != nil; above = above.Previous {
			if above.Dropped == 0 {
				before = append(before, above)
				size += above.Size
			}
		}
	}
	if size*3 > root.Size {
		return
	}
	for _, n := range before {
		n.Dropped = dom.Surrounding
	}
	dom.Measure(root)
}

// isListPage reports whether much of root is items.
func isListPage(root *dom.Node) bool {
	var listed int32
	for _, list := range listsIn(root) {
		listed += list.Size
	}
	return listed*10 > root.Size*4
}

// listsIn returns the outermost elements below root that consist of items.
func listsIn(root *dom.Node) (lists []*dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		if isItemList(n) {
			lists = append(lists, n)
			return false
		}
		return n.Nested
	})
	return lists
}

const minItems = 3

// isItemList reports whether n is mostly short blocks that each lead to another page.
func isItemList(n *dom.Node) bool {
	var items, size int32
	for c := range n.Children() {
		if c.Linked >= 10 && c.Size < 1200 && (c.Nested || c.Block && c.Holds(isImage)) {
			items++
			size += c.Size
		}
	}
	return items >= minItems && size*10 >= n.Size*7
}

func isImage(n *dom.Node) bool { return n.Tag == atom.Img }
