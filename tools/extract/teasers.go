package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A teaser is a card for another page: a heading that links to it, and at most a few lines.
// Teasers are the content of a list, and a distraction beside a story.

const maxTeaserSize = 800

// teasers is how many teasers an element holds, and the size of their text.
type teasers struct {
	count int
	size  int32
}

func teasersIn(root *node) teasers {
	var found teasers
	root.walk(func(n *node) bool {
		if isTeaser(n) {
			found.count++
			found.size += n.size
			return false
		}
		return n.headings > 0
	})
	return found
}

func isTeaser(n *node) bool {
	return n.headings == 1 && n.size <= maxTeaserSize && n.listings+n.tables == 0 && n.holds(isLinkedHeading)
}

// isLinkedHeading reports whether n is a heading that leads to another page, or a link around one.
func isLinkedHeading(n *node) bool {
	if n.isLink() {
		return n.headings > 0 && leavesPage(n)
	}
	return n.level() > 1 && n.linkShare() >= 0.8 && n.holds(leavesPage)
}

func leavesPage(n *node) bool { return n.isLink() && !strings.Contains(n.attr(atom.Href), "#") }

// isMostlyTeasers reports whether root is a list of other pages, however they are grouped. Many
// sites call every page an article, so the page's own word does not count.
func isMostlyTeasers(root *node) bool {
	found := teasersIn(root)
	return found.count >= 5 && found.size*10 > root.size*6
}

// dropTeaserRows drops the rows of teasers beside a story.
func dropTeaserRows(root *node) {
	if teasersIn(root).size*3 >= root.size {
		return
	}
	root.walk(func(n *node) bool {
		found := teasersIn(n)
		if found.count >= 2 && found.size*10 >= n.size*8 {
			n.dropped = notArticle
			return false
		}
		return found.count >= 2
	})
}
