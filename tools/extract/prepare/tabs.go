package prepare

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// A set of tabs is a row of labels and then a panel for each. As text, each label must stand
// right before its panel, or nobody can tell which sample is for which language.

const maxLabelBytes = 80

// labelTabs moves the label of each tab to its panel, and shows the panels that are hidden.
func labelTabs(root *dom.Node) {
	byID := map[string]*dom.Node{} // labels by their own id, and by the id of their panel
	var panels []*dom.Node
	root.Walk(func(n *dom.Node) bool {
		if n.Size > 0 && n.Size <= maxLabelBytes && isTabLabel(n) {
			byID[n.Attr(atom.Id)] = n
			byID[panelID(n)] = n
		}
		if n.Attr(dom.RoleKey) == "tabpanel" || n.Nested && isPanel(n) {
			panels = append(panels, n)
		}
		return n.Tag != atom.Pre
	})
	delete(byID, "")
	// Pages reuse ids from one set to the next, so the order of the labels is asked first.
	root.Walk(func(n *dom.Node) bool {
		if labels := labelsOf(n); len(labels) > 0 {
			attachInOrder(n, labels)
			return false
		}
		labelHiddenCode(n)
		return n.Tag != atom.Pre
	})
	for _, panel := range panels {
		if label := byID[panel.Attr(dom.LabelledByKey)]; label != nil {
			attachLabel(label, panel)
		} else if label := byID[panel.Attr(atom.Id)]; label != nil {
			attachLabel(label, panel)
		} else if title := panel.Attr(atom.Title); title != "" {
			attachLabel(dom.NewText(title), panel)
		}
	}
	dom.Measure(root)
}

// attachInOrder gives the panels after a row of tabs its labels.
func attachInOrder(row *dom.Node, labels []*dom.Node) {
	if panels := panelsAfter(row, len(labels)); panels != nil {
		for i, panel := range panels {
			attachLabel(labels[i], panel)
		}
		return
	}
	// Some pages hold only the panel of the chosen tab.
	chosen := slices.IndexFunc(labels, func(n *dom.Node) bool { return n.Holds(func(c *dom.Node) bool { return c.Has(dom.HintChosen) }) })
	panels := panelsAfter(row, 1)
	if chosen < 0 || panels == nil || slices.ContainsFunc(filledSiblings(panels[0].Next, 1), isPanel) {
		return
	}
	attachLabel(labels[chosen], panels[0])
	for _, label := range slices.Delete(labels, chosen, chosen+1) {
		panels[0].Append(missingPanel(label))
	}
}

// labelHiddenCode recognises tabs that no name or role gives away: a row of buttons, and then
// as many samples, of which some are hidden.
func labelHiddenCode(row *dom.Node) {
	if row.Size > 20*maxLabelBytes {
		return
	}
	var buttons []*dom.Node
	for c := range row.Children() {
		if c.Size == 0 {
			continue
		}
		if c.Tag != atom.Button || isTabLabel(c) {
			return
		}
		buttons = append(buttons, c)
	}
	if len(buttons) < 2 {
		return
	}
	panels := panelsAfter(row, len(buttons))
	if !slices.ContainsFunc(panels, func(n *dom.Node) bool { return n.Has(concealed) }) {
		return
	}
	for i, panel := range panels {
		attachLabel(buttons[i], panel)
	}
}

// missingPanel moves a label into a note that says why nothing follows it.
func missingPanel(label *dom.Node) *dom.Node {
	label.Dropped = dom.Invisible
	return dom.NewElement(atom.P, dom.NewElement(atom.B, dom.NewText(label.PlainText())), dom.NewText(" (needs JavaScript)"))
}

func isPanel(n *dom.Node) bool { return n.Has(dom.HintTab) && !isTabLabel(n) }

func isTabLabel(n *dom.Node) bool {
	inRow := n.Tag == atom.A && n.Parent.Tag == atom.Li && n.Parent.Parent.Has(dom.HintTabs)
	return inRow || n.Attr(dom.RoleKey) == "tab" || n.Attr(dom.ControlsKey) != "" && n.Has(dom.HintTabs)
}

// panelID is the id of the panel that a label opens, if it tells.
func panelID(label *dom.Node) string {
	if href := label.Attr(atom.Href); len(href) > 1 && href[0] == '#' {
		return href[1:]
	}
	return label.Attr(dom.ControlsKey)
}

// labelsOf returns the labels in n, if n is a row of tabs.
func labelsOf(n *dom.Node) []*dom.Node {
	if n.Size == 0 || n.Size > 20*maxLabelBytes || n.Attr(dom.RoleKey) != "tablist" && !n.Has(dom.HintTabs) {
		return nil
	}
	return labelsIn(n)
}

func labelsIn(n *dom.Node) (labels []*dom.Node) {
	for c := range n.Children() {
		switch {
		case c.Size == 0:
		case c.IsText() || c.Size > maxLabelBytes || c.Holds(isPanelContent):
			return nil
		case c.Size == n.Size && (c.Has(dom.HintTabs) || dom.IsList(c.Tag)) && !isTabLabel(c):
			return labelsIn(c)
		default:
			labels = append(labels, c)
		}
	}
	if len(labels) == 1 && !labels[0].Holds(isTabLabel) {
		return nil
	}
	return labels
}

func isPanelContent(n *dom.Node) bool {
	leavesPage := n.LeadsSomewhere() && !strings.HasPrefix(n.Attr(atom.Href), "#")
	return n.Tag == atom.Pre || n.Attr(dom.RoleKey) == "tabpanel" || leavesPage
}

// panelsAfter returns the count panels that follow a row of tabs, or nil if there are not
// just so many. They are its siblings, or the children of one, perhaps a few levels up.
func panelsAfter(row *dom.Node, count int) []*dom.Node {
	for level := 0; level < 4 && row.Parent != nil; level++ {
		panels := filledSiblings(row.Next, count+1)
		if len(panels) == 0 {
			row = row.Parent
			continue
		}
		if len(panels) >= count && arePanels(panels[:count]) && (len(panels) == count || panels[0].Has(dom.HintTab)) {
			return panels[:count]
		}
		for wrapper := panels[0]; wrapper != nil; wrapper = wrapper.Sole() {
			if inner := filledSiblings(wrapper.First, count+1); len(inner) == count && arePanels(inner) {
				return inner
			}
		}
		return nil
	}
	return nil
}

// filledSiblings returns up to limit nodes with text, from n on.
func filledSiblings(n *dom.Node, limit int) (found []*dom.Node) {
	for ; n != nil && len(found) < limit; n = n.Next {
		if n.Dropped == 0 && (n.Size > 0 || n.Attr(dom.RoleKey) == "tabpanel") && n.Tag != atom.Button {
			found = append(found, n)
		}
	}
	return found
}

func arePanels(nodes []*dom.Node) bool {
	for _, n := range nodes {
		if n.Tag != nodes[0].Tag || !n.Has(dom.HintTab|dom.HintTabs) && n.Tag != atom.Pre && !n.HasPre() {
			return false
		}
	}
	return true
}

// attachLabel writes the label in bold at the start of its panel.
func attachLabel(label, panel *dom.Node) {
	if panel.Has(dom.HintLabelled) || label.IsWithin(panel) {
		return
	}
	caption := dom.NewElement(atom.P, dom.NewElement(atom.B, dom.NewText(label.PlainText())))
	if panel.First == nil {
		caption = missingPanel(label)
	}
	label.Dropped = dom.Invisible
	// The panel becomes a wrapper, so that the label is never a part of its code.
	content := new(*panel)
	content.Next = nil
	content.Hints &^= concealed
	for c := content.First; c != nil; c = c.Next {
		c.Parent = content
	}
	panel.Become(atom.Div)
	panel.Hints = dom.HintTab | dom.HintLabelled
	content.Hints |= dom.HintLabelled
	panel.Append(caption)
	panel.Append(content)
}
