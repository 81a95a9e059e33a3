package extract

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// A set of tabs is a row of labels and then a panel for each. As text, each label must stand
// right before its panel, or nobody can tell which sample is for which language.

const maxLabelBytes = 80

// labelTabs moves the label of each tab to its panel, and shows the panels that are hidden.
func labelTabs(root *node) {
	byID := map[string]*node{} // labels by their own id, and by the id of their panel
	var panels []*node
	root.walk(func(n *node) bool {
		if n.size > 0 && n.size <= maxLabelBytes && isTabLabel(n) {
			byID[n.attr(atom.Id)] = n
			byID[panelID(n)] = n
		}
		if n.attr(roleKey) == "tabpanel" || n.nested && isPanel(n) {
			panels = append(panels, n)
		}
		return n.tag != atom.Pre
	})
	delete(byID, "")
	// Pages reuse ids from one set to the next, so the order of the labels is asked first.
	root.walk(func(n *node) bool {
		if labels := labelsOf(n); len(labels) > 0 {
			attachInOrder(n, labels)
			return false
		}
		return n.tag != atom.Pre
	})
	for _, panel := range panels {
		if label := byID[panel.attr(labelledByKey)]; label != nil {
			attachLabel(label, panel)
		} else if label := byID[panel.attr(atom.Id)]; label != nil {
			attachLabel(label, panel)
		} else if title := panel.attr(atom.Title); title != "" && panel.size > 0 {
			attachLabel(newText(title), panel)
		}
	}
	measure(root)
}

// attachInOrder gives the panels after a row of tabs its labels.
func attachInOrder(row *node, labels []*node) {
	if panels := panelsAfter(row, len(labels)); panels != nil {
		for i, panel := range panels {
			attachLabel(labels[i], panel)
		}
		return
	}
	// Some pages hold only the panel of the chosen tab.
	chosen := slices.IndexFunc(labels, func(n *node) bool { return n.holds(func(c *node) bool { return c.has(hintChosen) }) })
	panels := panelsAfter(row, 1)
	if chosen < 0 || panels == nil || slices.ContainsFunc(filledSiblings(panels[0].next, 1), isPanel) {
		return
	}
	attachLabel(labels[chosen], panels[0])
	for _, label := range slices.Delete(labels, chosen, chosen+1) {
		panels[0].append(missingPanel(label))
	}
}

// missingPanel moves a label into a note that says why nothing follows it.
func missingPanel(label *node) *node {
	label.dropped = invisible
	return newElement(atom.P, newElement(atom.B, newText(label.plainText())), newText(" (needs JavaScript)"))
}

func isPanel(n *node) bool { return n.has(hintTab) && !isTabLabel(n) }

func isTabLabel(n *node) bool {
	inRow := n.tag == atom.A && n.parent.tag == atom.Li && n.parent.parent.has(hintTabs)
	return inRow || n.attr(roleKey) == "tab" || n.attr(controlsKey) != "" && n.has(hintTabs)
}

// panelID is the id of the panel that a label opens, if it tells.
func panelID(label *node) string {
	if href := label.attr(atom.Href); len(href) > 1 && href[0] == '#' {
		return href[1:]
	}
	return label.attr(controlsKey)
}

// labelsOf returns the labels in n, if n is a row of tabs.
func labelsOf(n *node) []*node {
	if n.size == 0 || n.size > 20*maxLabelBytes || n.attr(roleKey) != "tablist" && !n.has(hintTabs) {
		return nil
	}
	return labelsIn(n)
}

func labelsIn(n *node) (labels []*node) {
	for c := range n.children() {
		switch {
		case c.size == 0:
		case c.tag == 0 || c.size > maxLabelBytes || c.holds(isPanelContent):
			return nil
		case c.size == n.size && (c.has(hintTabs) || isList(c.tag)) && !isTabLabel(c):
			return labelsIn(c)
		default:
			labels = append(labels, c)
		}
	}
	if len(labels) == 1 && !labels[0].holds(isTabLabel) {
		return nil
	}
	return labels
}

func isPanelContent(n *node) bool {
	return n.tag == atom.Pre || n.attr(roleKey) == "tabpanel" || n.attr(roleKey) == "tablist" || n.isLink() && n.attr(atom.Href)[0] != '#' && n.leadsSomewhere()
}

// panelsAfter returns the count panels that follow a row of tabs, or nil if there are not
// just so many. They are its siblings, or the children of one, perhaps a few levels up.
func panelsAfter(row *node, count int) []*node {
	for level := 0; level < 4 && row.parent != nil; level++ {
		panels := filledSiblings(row.next, count+1)
		if len(panels) == 0 {
			row = row.parent
			continue
		}
		if len(panels) >= count && arePanels(panels[:count]) && (len(panels) == count || panels[0].has(hintTab)) {
			return panels[:count]
		}
		for wrapper := panels[0]; wrapper != nil; wrapper = wrapper.sole() {
			if inner := filledSiblings(wrapper.first, count+1); len(inner) == count && arePanels(inner) {
				return inner
			}
		}
		return nil
	}
	return nil
}

// filledSiblings returns up to limit nodes with text, from n on.
func filledSiblings(n *node, limit int) (found []*node) {
	for ; n != nil && len(found) < limit; n = n.next {
		if n.dropped == 0 && (n.size > 0 || n.attr(roleKey) == "tabpanel") && n.tag != atom.Button {
			found = append(found, n)
		}
	}
	return found
}

func arePanels(nodes []*node) bool {
	for _, n := range nodes {
		if n.tag != nodes[0].tag || !n.has(hintTab|hintTabs) && n.tag != atom.Pre && !hasPre(n) {
			return false
		}
	}
	return true
}

// attachLabel writes the label in bold at the start of its panel.
func attachLabel(label, panel *node) {
	if panel.has(hintLabelled) || label.isWithin(panel) {
		return
	}
	caption := newElement(atom.P, newElement(atom.B, newText(label.plainText())))
	if panel.first == nil {
		caption = missingPanel(label)
	}
	label.dropped = invisible
	// The panel becomes a wrapper, so that the label is never a part of its code.
	content := new(*panel)
	content.next = nil
	content.hints &^= hintHidden | hintOffscreen
	for c := content.first; c != nil; c = c.next {
		c.parent = content
	}
	panel.become(atom.Div)
	panel.hints = hintTab | hintLabelled
	content.hints |= hintLabelled
	panel.append(caption)
	panel.append(content)
}
