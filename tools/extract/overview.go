package extract

import (
	"iter"

	"golang.org/x/net/html/atom"
)

// An overview is a page that is neither a story nor a manual: a list, a product, or the many
// sections that present a service. Every item and section of it is content.

// tidyOverview drops what an overview has beside its items and sections.
func tidyOverview(doc *document, root *node) {
	dropAsides(root)
	measure(root)
	dropBeforeTitle(root)
	isList := isListPage(root)
	root.walk(func(n *node) bool {
		if n.tag == 0 || n.size == 0 || n.code {
			return false
		}
		if n.size*2 < root.size && n.listings == 0 && isBesideOverview(doc, n, isList) {
			n.dropped = surrounding
		}
		return n.dropped == 0 && n.tag != atom.Table
	})
	measure(root)
	dropRepeats(root)
	measure(root)
}

func isBesideOverview(doc *document, n *node, isList bool) bool {
	switch {
	case n.has(hintButton) && n.size < 40 && n.headings == 0, n.has(hintFilter) && n.block && !isTeasers(n):
		return true
	case n.has(hintReviews) && n.block && doc.isProduct():
		if n.prose() > 500 {
			doc.warn(warnComments)
		}
		return true
	case isList:
		return false
	case n.has(hintByline):
		return n.size < 200 && n.headings == 0
	}
	// A product's page goes on to offer others.
	return doc.isProduct() && n.block && (n.has(hintPromo) || isItemList(n) && (doc.socialType == "product" || n.linkShare() > 0.5))
}

// dropBeforeTitle drops the announcements and menus above the page's main heading.
func dropBeforeTitle(root *node) {
	title := root.find(func(n *node) bool { return n.tag == atom.H1 && n.size > 0 })
	var before []*node
	var size int32
	for n := title; n != nil && n != root; n = n.parent {
		for above := n.previous; above != nil; above = above.previous {
			if above.dropped == 0 {
				before = append(before, above)
				size += above.size
			}
		}
	}
	if size*3 > root.size {
		return
	}
	for _, n := range before {
		n.dropped = surrounding
	}
	measure(root)
}

// isListPage reports whether much of root is items.
func isListPage(root *node) bool {
	var listed int32
	for list := range listsIn(root) {
		listed += list.size
	}
	return listed*10 > root.size*4 || root.linkShare() > 0.5
}

// headedItemsSize is the size of the text in items that have headings, as menus do not.
func headedItemsSize(root *node) (size int32) {
	for list := range listsIn(root) {
		if list.headings >= minItems && isTeasers(list) {
			size += list.size
		}
	}
	return size
}

// listsIn yields the outermost elements that consist of items.
func listsIn(root *node) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if isItemList(root) {
			yield(root)
			return
		}
		more := true
		root.walk(func(n *node) bool {
			if more && isItemList(n) {
				more = yield(n)
				return false
			}
			return more && n.nested
		})
	}
}

const minItems = 3

// isItemList reports whether n is mostly short blocks that each lead to another page.
func isItemList(n *node) bool {
	var items, size int32
	for c := range n.children() {
		if c.linked >= 10 && c.size < 1200 && c.nested {
			items++
			size += c.size
		}
	}
	return items >= minItems && size*10 >= n.size*7
}

// dropRepeats drops the second copy of a block, which a page has for another width of screen
// or for the loop of a carousel.
func dropRepeats(root *node) {
	type key struct {
		text uint64
		size int32
	}
	sums := map[*node]uint64{}
	var sum func(*node) uint64
	sum = func(n *node) (total uint64) {
		total = hashText(n.text)
		for c := range n.children() {
			if c.size > 0 {
				total = total*31 + sum(c)
			}
		}
		if n.size >= minRepeat {
			sums[n] = total
		}
		return total
	}
	sum(root)
	seen := map[key]*node{}
	root.walk(func(n *node) bool {
		if n.size < minRepeat || n.tag == 0 || n.code {
			return false
		}
		k := key{text: sums[n], size: n.size}
		if first := seen[k]; first == nil {
			seen[k] = n
		} else if n.size < n.parent.size && !n.isCell() {
			n.dropped = surrounding
		}
		return n.dropped == 0 && n.tag != atom.Table
	})
}

// Shorter text, such as a price or a label, rightly recurs in each item.
const minRepeat = 60

// hashText is FNV-1a without the white space.
func hashText(text string) (hash uint64) {
	for i := range len(text) {
		if text[i] > ' ' {
			hash = (hash ^ uint64(text[i])) * 1099511628211
		}
	}
	return hash
}
