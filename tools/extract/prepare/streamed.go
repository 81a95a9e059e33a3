package prepare

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// A server that streams a page sends a placeholder first, and the content later in a hidden
// element, for a script to swap. The two are paired by their ids: the content "S:1" replaces
// the boundary "B:1" with the stand-in that follows it, or the bare placeholder "P:1".

// streamID splits an id such as "S:1f" into its role and the name that the pair shares.
func streamID(n *dom.Node) (role byte, name string) {
	id := n.Attr(atom.Id)
	colon := strings.LastIndexByte(id, ':')
	if colon < 1 || !isHex(id[colon+1:]) {
		return 0, ""
	}
	return id[colon-1], id[:colon-1] + id[colon:]
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// placeStreamed moves streamed content to where a browser would show it.
func placeStreamed(body *dom.Node) {
	placeholders := map[string]*dom.Node{}
	var streamed []*dom.Node
	var visit func(*dom.Node)
	visit = func(n *dom.Node) {
		if n.Tag == atom.Template || n.Has(dom.HintHidden) || n.Parent != nil && n.Parent.Has(dom.HintHidden) {
			switch role, name := streamID(n); {
			case n.Tag == atom.Template && (role == 'B' || role == 'P'):
				placeholders[name] = n
			case role == 'S':
				streamed = append(streamed, n)
			}
		}
		for c := n.First; c != nil; c = c.Next {
			visit(c)
		}
	}
	visit(body)
	for _, content := range streamed {
		_, name := streamID(content)
		placeholder := placeholders[name]
		delete(placeholders, name)
		if placeholder == nil {
			continue
		}
		content.Hints &^= dom.HintHidden
		// Nothing can move into itself, and the limit on depth holds for what is moved.
		if !placeholder.IsWithin(content) && placeholder.Depth()+content.Height() < dom.MaxDepth {
			fill(placeholder, content)
		}
	}
}

// fill makes the placeholder a plain element with the children of content.
func fill(placeholder, content *dom.Node) {
	if role, _ := streamID(placeholder); role == 'B' {
		dropStandIn(placeholder)
	}
	placeholder.Tag = atom.Span
	placeholder.Dropped = 0
	placeholder.RemoveChildren()
	for c := content.First; c != nil; c = c.Next {
		placeholder.Append(c)
	}
	content.RemoveChildren()
}

// dropStandIn drops what is shown while the content loads, if its end is marked.
func dropStandIn(boundary *dom.Node) {
	const longest = 50 // siblings; a stand-in is a spinner or a few grey bars
	var standIn []*dom.Node
	for n := boundary.Next; n != nil && len(standIn) < longest; n = n.Next {
		if n.Has(dom.HintStandInEnd) {
			for _, part := range standIn {
				part.Dropped = dom.Invisible
			}
			return
		}
		standIn = append(standIn, n)
	}
	if n := boundary.Next; n != nil && strings.HasPrefix(n.PlainText(), "Loading") && len(n.PlainText()) < 30 {
		n.Dropped = dom.Invisible
	}
}

// showBesidePlaceholders shows each hidden child of parent that stands next to a placeholder,
// in its stead. This is how pages stream without ids.
func showBesidePlaceholders(parent *dom.Node) {
	var previous *dom.Node
	for n := parent.First; n != nil; n = n.Next {
		if n.IsText() && n.Size == 0 {
			continue
		}
		if previous != nil {
			swapIn(n, previous)
			swapIn(previous, n)
		}
		previous = n
	}
}

func swapIn(content, placeholder *dom.Node) {
	if !content.Has(dom.HintHidden) || !isPlaceholder(placeholder) {
		return
	}
	// DropHidden shows a page that is mostly hidden, and warns of it.
	if content.Size*2 > content.Root().Size {
		return
	}
	// A spinner also has beside it the message for when loading fails.
	if content.Size < 200 && !content.Holds(func(n *dom.Node) bool { return dom.IsMonospace(n.Tag) }) &&
		(content.Size < 20 || textutil.ContainsAny(strings.ToLower(content.PlainText()), "error", "fail", "wrong", "sorry")) {
		return
	}
	content.Hints &^= dom.HintHidden
	placeholder.Dropped = dom.Invisible
}

// isPlaceholder reports whether n only says that content is on its way.
func isPlaceholder(n *dom.Node) bool {
	if n.Size >= 20 || n.Has(dom.HintHidden) {
		return false
	}
	return n.Has(dom.HintPlaceholder) || n.Tag == atom.Template && n.First == nil || strings.HasPrefix(n.PlainText(), "Loading")
}
