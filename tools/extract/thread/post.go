package thread

import (
	"slices"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// readPosts gives each text its byline and the post that it answers.
func readPosts(texts []*dom.Node) []*post {
	l := newLayout(texts)
	posts := make([]*post, len(texts))
	byText := map[*dom.Node]*post{}
	var all *dom.Node
	if len(texts) > 1 {
		all = commonAncestor(texts)
	}
	for i, text := range texts {
		p := &post{text: text}
		p.readSurroundings(l, all)
		p.parent = byText[l.answered(text, texts[0])]
		posts[i] = p
		byText[text] = p
	}
	for _, text := range texts {
		dropPostFurniture(text)
	}
	unquote(texts)
	forgetDoubtfulAuthors(posts)
	return withoutPreviews(posts)
}

// forgetDoubtfulAuthors drops a name that was only the nearest short text, on a page that
// marks the names of its other authors.
func forgetDoubtfulAuthors(posts []*post) {
	marked := 0
	for _, p := range posts {
		if p.author.rank > byPosition {
			marked++
		}
	}
	for _, p := range posts {
		if marked*2 > len(posts) && p.author.rank == byPosition {
			p.author = guess{}
		}
	}
}

// unquote undoes the habit of some forums of putting every post in a blockquote.
func unquote(texts []*dom.Node) {
	var wrappers []*dom.Node
	for _, text := range texts {
		for n := text; n != nil; n = n.Sole() {
			if n.Tag == atom.Blockquote {
				wrappers = append(wrappers, n)
				break
			}
		}
	}
	if len(wrappers)*2 > len(texts) {
		for _, n := range wrappers {
			n.Tag = atom.Div
			n.Hints &^= dom.HintQuote
		}
	}
}

// withoutPreviews drops the copy of a reply that a page shows near the top, such as the best answer.
func withoutPreviews(posts []*post) []*post {
	last := map[[2]string]*post{}
	var kept []*post
	for _, p := range slices.Backward(posts) {
		key := [2]string{p.author.text, p.text.PlainText()}
		if original := last[key]; original != nil && p != posts[0] && p.text.Size > dom.MinParagraph {
			original.accepted = original.accepted || p.accepted
			continue
		}
		last[key] = p
		kept = append(kept, p)
	}
	slices.Reverse(kept)
	return kept
}

// readSurroundings finds the byline and the ids of a post. all is the element with every post.
func (p *post) readSurroundings(l layout, all *dom.Node) {
	var r bylineReader
	for n := range l.beside(p.text) {
		r.read(n)
		if n.Size == 0 {
			p.anchors = append(p.anchors, n.Attr(atom.Id), n.Attr(atom.Name))
		}
	}
	// The elements around a post may hold its replies too, but not the posts after them.
	for n := p.text; n != all && l[n].first == p.text; n = n.Parent {
		r.readContainer(n)
		p.anchors = append(p.anchors, n.Attr(atom.Id))
	}
	p.byline = r.byline
}

// dropPostFurniture drops what a forum adds inside the text of a post.
func dropPostFurniture(text *dom.Node) {
	text.Walk(func(n *dom.Node) bool {
		isButton := n.Tag == atom.A && !n.LeadsSomewhere() && n.Size < 25 && (n.IsLink() || n.Attr(dom.RoleKey) == "button")
		if n.Size < text.Size && n.Listings == 0 && (isButton || n.Has(dom.HintSignature)) {
			n.Dropped = dom.Surrounding
		}
		if link := previewedLink(n); link != nil {
			n.Become(atom.P)
			n.Append(link)
		}
		return n.Dropped == 0 && !n.Code
	})
	dom.Measure(text)
}

// previewedLink returns the link that n shows as a card, with a summary of the linked page.
// The author of the post wrote only the link.
func previewedLink(n *dom.Node) *dom.Node {
	if !n.Has(dom.HintPreview) || !n.Block || n.Listings > 0 || n.Size > 600 {
		return nil
	}
	link := n.Find(func(c *dom.Node) bool {
		isHeadline := c.Parent.Level() > 0 || c.Parent.Has(dom.HintHeader) && c.Parent.Tag != atom.Header
		return isHeadline && c.Size > 0 && c.LeadsSomewhere()
	})
	if link == nil {
		return nil
	}
	return link.AsInline()
}
