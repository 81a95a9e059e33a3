package content

import (
	"cmp"
	"regexp"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// A shop's filters may have many times the text of its items, so they go before any rule
// weighs the parts of the page.

const (
	minChoices    = 8
	maxChoiceSize = 40
)

// dropFilters drops the menus that narrow a list.
func dropFilters(body *dom.Node) {
	if body.Listings > 0 {
		return
	}
	var unnamed []*dom.Node
	body.Walk(func(n *dom.Node) bool {
		switch {
		case n.Size == 0 || n.Tag == atom.Table:
			return false
		case n.Has(dom.HintFilter) && isMenuOfChoices(n) && body.Size-n.Size > 100:
			n.Dropped = dom.Surrounding
		case isRowOfChoices(n):
			unnamed = append(unnamed, n)
			return false
		}
		return n.Dropped == 0 && n.Nested
	})
	// With no list to narrow, checkboxes are a questionnaire or a list of tasks.
	if len(unnamed) > 0 && hasItems(dom.Landmark(body)) {
		for _, n := range unnamed {
			dropFeed([]*dom.Node{n}, func(c *dom.Node) bool { return c == body || c.Holds(isTitle) })
		}
	}
	dom.Measure(body)
}

// isMenuOfChoices reports whether n is many short links or checkboxes, and no items.
func isMenuOfChoices(n *dom.Node) bool {
	choices := count(n, func(c *dom.Node) bool { return c.IsLink() || c.Tag == atom.Input })
	pictures := count(n, isImage)
	return choices >= minChoices && n.Size <= choices*maxChoiceSize && pictures < minItems && teasersIn(n).count < 2 && !n.Holds(isTitle)
}

// isRowOfChoices reports whether the children of n are choices of a few words each.
func isRowOfChoices(n *dom.Node) bool {
	var boxes int32
	for c := range n.Children() {
		if c.Size > maxChoiceSize {
			return false
		}
		if c.Holds(isChoice) {
			boxes++
		}
	}
	return boxes >= minChoices/2 && n.Size <= boxes*maxChoiceSize
}

// isChoice reports whether n is a box to tick, or a link that says how many items it leads to.
// Radio buttons are as likely the colours and sizes of one product.
func isChoice(n *dom.Node) bool {
	if n.IsLink() {
		return n.Size <= maxChoiceSize && (endsWithCount(n) || n.Parent.Size <= maxChoiceSize && endsWithCount(n.Parent))
	}
	return cmp.Or(n.Attr(dom.RoleKey), n.Attr(atom.Type)) == "checkbox"
}

// endsWithCount knows "Blue (12)" from "Vertigo (1958)".
func endsWithCount(n *dom.Node) bool { return itemCount.MatchString(n.PlainText()) }

var itemCount = regexp.MustCompile(`\(\d{1,3}\)$`)

// hasItems reports whether root has a list of other pages, apart from its choices.
func hasItems(root *dom.Node) bool {
	return root.Holds(func(n *dom.Node) bool { return n.Nested && isItemList(n) && !n.Holds(isChoice) })
}

func count(root *dom.Node, match func(*dom.Node) bool) (total int32) {
	root.Walk(func(n *dom.Node) bool {
		if match(n) {
			total++
		}
		return true
	})
	return total
}
