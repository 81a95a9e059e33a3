package content

import (
	"pairhelm/tools/extract/dom"
)

// A teaser is a card for another page: a heading that links to it, and at most a few lines.
// Teasers are the content of a list, and a distraction beside a story.

const maxTeaserSize = 800

// teasers is how many teasers an element holds, and the size of their text.
type teasers struct {
	count int
	size  int32
}

func teasersIn(root *dom.Node) teasers {
	var found teasers
	root.Walk(func(n *dom.Node) bool {
		if isTeaser(n) {
			found.count++
			found.size += n.Size
			return false
		}
		return n.Headings > 0
	})
	return found
}

func isTeaser(n *dom.Node) bool {
	return n.Headings == 1 && n.Size <= maxTeaserSize && n.Listings+n.Tables == 0 && n.Holds(isLinkedHeading)
}

// isLinkedHeading reports whether n is a heading that leads to another page, or a link around one.
func isLinkedHeading(n *dom.Node) bool {
	if n.IsLink() {
		return n.Headings > 0 && n.LeavesPage()
	}
	return n.Level() > 1 && n.LinkShare() >= 0.8 && n.Holds((*dom.Node).LeavesPage)
}

// isMostlyTeasers reports whether root is a list of other pages, however they are grouped. Many
// sites call every page an article, so the page's own word does not count.
func isMostlyTeasers(root *dom.Node) bool {
	found := teasersIn(root)
	return found.count >= 5 && found.size*10 > root.Size*6
}

// dropTeaserRows drops the rows of teasers beside a story.
func dropTeaserRows(root *dom.Node) {
	// Where they are half of the page, the text only introduces them.
	if teasersIn(root).size*2 >= root.Size {
		return
	}
	root.Walk(func(n *dom.Node) bool {
		found := teasersIn(n)
		if found.count >= 2 && found.size*10 >= n.Size*8 {
			n.Dropped = dom.NotArticle
			return false
		}
		return found.count >= 2
	})
}
