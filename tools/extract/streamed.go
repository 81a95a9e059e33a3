package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// A server that streams a page sends a placeholder first, and the content later in a hidden
// element, for a script to swap. The two are paired by their ids: the content "S:1" replaces
// the boundary "B:1" with the stand-in that follows it, or the bare placeholder "P:1".

// streamID splits an id such as "S:1f" into its role and the name that the pair shares.
func streamID(n *node) (role byte, name string) {
	id := n.attr(atom.Id)
	colon := strings.LastIndexByte(id, ':')
	if colon < 1 || !isHex(id[colon+1:]) {
		return 0, ""
	}
	return id[colon-1], id[:colon-1] + id[colon:]
}

func isHex(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

// comment marks where a stand-in ends, which only a comment tells.
func (p *parser) comment() {
	if string(p.tokens.Text()) == "/$" {
		p.add(atom.Span).hints = hintStandInEnd
	}
}

// placeStreamed moves streamed content to where a browser would show it.
func placeStreamed(body *node) {
	placeholders := map[string]*node{}
	var streamed []*node
	var visit func(*node)
	visit = func(n *node) {
		if n.tag == atom.Template || n.has(hintHidden) || n.parent != nil && n.parent.has(hintHidden) {
			switch role, name := streamID(n); {
			case n.tag == atom.Template && (role == 'B' || role == 'P'):
				placeholders[name] = n
			case role == 'S':
				streamed = append(streamed, n)
			}
		}
		for c := n.first; c != nil; c = c.next {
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
		content.hints &^= hintHidden
		// Nothing can move into itself, and the limit on depth holds for what is moved.
		if !placeholder.isWithin(content) && placeholder.depth()+content.height() < maxDepth {
			fill(placeholder, content)
		}
	}
}

// fill makes the placeholder a plain element with the children of content.
func fill(placeholder, content *node) {
	if role, _ := streamID(placeholder); role == 'B' {
		dropStandIn(placeholder)
	}
	placeholder.tag = atom.Span
	placeholder.dropped = 0
	placeholder.removeChildren()
	for c := content.first; c != nil; c = c.next {
		placeholder.append(c)
	}
	content.removeChildren()
}

// dropStandIn drops what is shown while the content loads, if its end is marked.
func dropStandIn(boundary *node) {
	const longest = 50 // siblings; a stand-in is a spinner or a few grey bars
	var standIn []*node
	for n := boundary.next; n != nil && len(standIn) < longest; n = n.next {
		if n.has(hintStandInEnd) {
			for _, part := range standIn {
				part.dropped = invisible
			}
			return
		}
		standIn = append(standIn, n)
	}
	if n := boundary.next; n != nil && strings.HasPrefix(n.plainText(), "Loading") && len(n.plainText()) < 30 {
		n.dropped = invisible
	}
}

// showBesidePlaceholders shows each hidden child of parent that stands next to a placeholder,
// in its stead. This is how pages stream without ids.
func showBesidePlaceholders(parent *node) {
	var previous *node
	for n := parent.first; n != nil; n = n.next {
		if n.tag == 0 && n.size == 0 {
			continue
		}
		if previous != nil {
			swapIn(n, previous)
			swapIn(previous, n)
		}
		previous = n
	}
}

func swapIn(content, placeholder *node) {
	if !content.has(hintHidden) || content.size <= placeholder.size || content.size*2 > content.root().size || !isPlaceholder(placeholder) {
		return
	}
	// A spinner also has beside it the message for when loading fails.
	if content.size < 200 && !content.holds(func(n *node) bool { return isMonospace(n.tag) }) &&
		(content.size < 20 || containsAny(strings.ToLower(content.plainText()), "error", "fail", "wrong", "sorry")) {
		return
	}
	content.hints &^= hintHidden
	placeholder.dropped = invisible
}

// isPlaceholder reports whether n only says that content is on its way.
func isPlaceholder(n *node) bool {
	if n.size >= 20 || n.tag == 0 || n.has(hintHidden) {
		return false
	}
	return n.has(hintPlaceholder) || n.tag == atom.Template && n.first == nil || strings.HasPrefix(n.plainText(), "Loading")
}
