package prepare

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// A disclosure is a button that unfolds a panel, as the question of an FAQ does its answer.

// unfoldDisclosures shows each panel that holds text, and makes its button a title.
func unfoldDisclosures(root *dom.Node) {
	var buttons []*dom.Node
	panels := map[string]*dom.Node{} // by the id that an earlier button names
	root.Walk(func(n *dom.Node) bool {
		if panel, isNamed := panels[n.Attr(atom.Id)]; isNamed && panel == nil {
			panels[n.Attr(atom.Id)] = n
		}
		if n.Has(dom.HintExpander) && n.Size > 0 && !n.Has(dom.HintPopup|dom.HintTab) {
			buttons = append(buttons, n)
			if id := controlledID(n); id != "" && panels[id] == nil {
				// The key alone says that a panel is wanted.
				panels[id] = nil
			}
		}
		return true
	})
	answers := map[*dom.Node]bool{} // by the panels that have been judged
	for _, button := range buttons {
		panel := panels[controlledID(button)]
		if controlledID(button) == "" {
			panel = following(button)
		}
		if panel == nil || panel.IsWithin(button) {
			continue
		}
		if _, isJudged := answers[panel]; !isJudged {
			answers[panel] = isAnswer(panel)
		}
		if answers[panel] {
			unfold(button, panel)
		}
	}
}

// controlledID is the first of the ids that a button says it controls.
func controlledID(button *dom.Node) string {
	id, _, _ := strings.Cut(button.Attr(dom.ControlsKey), " ")
	return id
}

// following gives the next element with text after n, or after the wrappers that hold only n.
func following(n *dom.Node) *dom.Node {
	for n.Parent.Parent != nil && n.Parent.Size == n.Size {
		n = n.Parent
	}
	for n = n.Next; n != nil && n.Size == 0; {
		n = n.Next
	}
	if n == nil || !n.Block {
		return nil
	}
	return n
}

// isAnswer tells text from the menus, forms and dialogs that buttons also open.
func isAnswer(panel *dom.Node) bool {
	isControl := func(n *dom.Node) bool { return n.Tag == atom.Nav || n.Tag == atom.Input || n.Has(dom.HintFurniture) }
	clickable := panel.Linked
	panel.Walk(func(n *dom.Node) bool {
		if n.Tag == atom.Button {
			clickable += n.Prose()
		}
		return n.Tag != atom.Button
	})
	return clickable*10 < panel.Size*6 && !panel.Has(dom.HintNav|dom.HintOverlay) && !panel.Holds(isControl)
}

func unfold(button, panel *dom.Node) {
	for n := panel; n != nil; n = n.Sole() {
		n.Hints &^= concealed
	}
	panel.Hints |= dom.HintText
	button.Hints = button.Hints&unread | dom.HintText
	switch {
	case button.Parent.Level() > 0, button.Parent.Tag == atom.Dt, button.Headings > 0:
	case button.Tag == atom.Button, button.Tag == atom.A:
		button.Tag = atom.Dt
		button.Block = true
	}
}
