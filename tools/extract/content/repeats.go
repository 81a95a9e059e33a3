package content

import (
	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// dropRepeats drops the second copy of a block, which a page has for another width of screen
// or for the loop of a carousel.
func dropRepeats(root *dom.Node) {
	type key struct {
		text uint64
		size int32
	}
	sums := map[*dom.Node]uint64{}
	var sum func(*dom.Node) uint64
	sum = func(n *dom.Node) (total uint64) {
		total = hashText(n.Text)
		for c := range n.Children() {
			if c.Size > 0 {
				total = total*31 + sum(c)
			}
		}
		if n.Size >= minRepeat {
			sums[n] = total
		}
		return total
	}
	sum(root)
	seen := map[key]*dom.Node{}
	root.Walk(func(n *dom.Node) bool {
		if n.Size < minRepeat || n.IsText() {
			return false
		}
		k := key{text: sums[n], size: n.Size}
		if first := seen[k]; first == nil {
			seen[k] = n
		} else if n.Size < n.Parent.Size {
			n.Dropped = dom.Surrounding
		}
		return n.Dropped == 0 && n.Tag != atom.Table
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
