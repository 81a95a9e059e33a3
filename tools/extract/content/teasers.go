package content

import (
	"pairhelm/tools/extract/dom"
)

// A teaser is a card for another page: a heading that links to it, and at most a few lines.
// Teasers are the content of a list, and a distraction beside a story.

const maxTeaserSize = 800

// tally is how many of something an element holds, and the size of their text.
type tally struct {
	count int
	size  int32
}

func teasersIn(root *dom.Node) tally {
	var found tally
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

// dropFeeds drops each run of teasers that is outside a text, but nothing that must stay.
func dropFeeds(parent *dom.Node, mustStay func(*dom.Node) bool, text *dom.Node) {
	if parent == text {
		return
	}
	var children []*dom.Node
	for n := range parent.Children() {
		if n.Size > 0 {
			children = append(children, n)
		}
	}
	for start := 0; start < len(children); {
		end, teasers := start, 0
		for length := teaserLength(children[end:], mustStay); length > 0; length = teaserLength(children[end:], mustStay) {
			end += length
			teasers++
		}
		if teasers >= minItems {
			dropFeed(children[start:end], mustStay)
		}
		start = max(end, start+1)
	}
	for n := range parent.Children() {
		if n.Nested {
			dropFeeds(n, mustStay, text)
		}
	}
}

// teaserLength says how many siblings make the teaser that starts with the first: one, or a
// linked title and the summary after it. It is zero if none starts there.
func teaserLength(siblings []*dom.Node, mustStay func(*dom.Node) bool) int {
	isShort := func(n *dom.Node) bool { return n.Size <= maxTeaserSize && !mustStay(n) && paragraphsIn(n).count <= 2 }
	if len(siblings) == 0 || !isShort(siblings[0]) {
		return 0
	}
	first := siblings[0]
	if first.Nested && first.Headings == 1 && endsWithLink(first) {
		return 1
	}
	if !opensWithLink(first) {
		return 0
	}
	if first.Prose() < dom.MinParagraph/2 && len(siblings) > 1 && isShort(siblings[1]) && !opensWithLink(siblings[1]) {
		return 2
	}
	// A bare link is as likely a part of the text as a teaser.
	if first.Prose() < dom.MinParagraph/2 && first.Headings == 0 {
		return 0
	}
	return 1
}

// dropFeed also drops the few words that introduce a feed, such as "More stories".
func dropFeed(feed []*dom.Node, mustStay func(*dom.Node) bool) {
	var size int32
	for _, n := range feed {
		n.Dropped = dom.Surrounding
		size += n.Size
	}
	top := feed[0]
	for top.Parent.Size-size < dom.MinParagraph && !mustStay(top.Parent) {
		top = top.Parent
		top.Dropped = dom.Surrounding
	}
	before := top.Previous
	for before != nil && before.Size == 0 {
		before = before.Previous
	}
	if before != nil && before.Level() > 0 && !mustStay(before) {
		before.Dropped = dom.Surrounding
	}
}

// opensWithLink reports whether n starts with a link to another page. A card may have a date or
// a category before that.
func opensWithLink(n *dom.Node) bool {
	isTitleLink := func(c *dom.Node) bool { return c.Size >= 6 && c.LeavesPage() }
	var read int32
	isPastStart := func() bool { return read >= dom.MinParagraph || read > 0 && !n.Nested }
	return n.Holds(func(c *dom.Node) bool {
		if c.IsText() {
			read += c.Size
		}
		return isPastStart() || isTitleLink(c)
	}) && !isPastStart()
}

// endsWithLink reports whether the last part of n is a link to another page, such as "Read more".
func endsWithLink(n *dom.Node) bool {
	var last *dom.Node
	for c := range n.Children() {
		if c.Size > 0 {
			last = c
		}
	}
	return last != nil && last.Prose() == 0 && last.Holds((*dom.Node).LeavesPage)
}
