package content

import (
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
		case n.Has(dom.HintFilter) && n.Block && isMenuOfChoices(n) && body.Size-n.Size > 100:
			n.Dropped = dom.Surrounding
		case isRowOfCheckboxes(n):
			unnamed = append(unnamed, n)
			return false
		}
		return n.Dropped == 0 && n.Nested
	})
	// With no list to narrow, checkboxes are a questionnaire or a list of tasks.
	if len(unnamed) > 0 && hasItems(dom.Landmark(body)) {
		for _, n := range unnamed {
			n.Dropped = dom.Surrounding
		}
	}
	dom.Measure(body)
}

// isMenuOfChoices reports whether n is many short links or checkboxes, and no items.
func isMenuOfChoices(n *dom.Node) bool {
	choices := count(n, func(c *dom.Node) bool { return c.IsLink() || c.Tag == atom.Input })
	pictures := count(n, func(c *dom.Node) bool { return c.Tag == atom.Img })
	return choices >= minChoices && n.Size <= choices*maxChoiceSize && pictures < minItems && teasersIn(n).count < 2 && !n.Holds(isTitle)
}

// isRowOfCheckboxes reports whether the children of n are checkboxes with a few words each.
func isRowOfCheckboxes(n *dom.Node) bool {
	var boxes int32
	for c := range n.Children() {
		if c.Size > maxChoiceSize || c.Headings > 0 {
			return false
		}
		if c.Holds(isCheckbox) {
			boxes++
		}
	}
	return boxes >= minChoices/2 && n.Size <= boxes*maxChoiceSize
}

func isCheckbox(n *dom.Node) bool {
	return n.Tag == atom.Input && n.Attr(atom.Type) == "checkbox"
}

// hasItems reports whether root has a list of other pages, apart from its checkboxes.
func hasItems(root *dom.Node) bool {
	return root.Holds(func(n *dom.Node) bool { return n.Nested && isItemList(n) && count(n, isCheckbox) == 0 })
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
