package extract

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// readPosts gives each text its byline and the post that it answers.
func readPosts(texts []*node) []*post {
	l := newLayout(texts)
	posts := make([]*post, len(texts))
	byText := map[*node]*post{}
	var all *node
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
func unquote(texts []*node) {
	var wrappers []*node
	for _, text := range texts {
		for n := text; n != nil; n = n.sole() {
			if n.tag == atom.Blockquote {
				wrappers = append(wrappers, n)
				break
			}
		}
	}
	if len(wrappers)*2 > len(texts) {
		for _, n := range wrappers {
			n.tag = atom.Div
			n.hints &^= hintQuote
		}
	}
}

// withoutPreviews drops the copy of a reply that a page shows near the top, such as the best answer.
func withoutPreviews(posts []*post) []*post {
	last := map[[2]string]*post{}
	var kept []*post
	for _, p := range slices.Backward(posts) {
		key := [2]string{p.author.text, p.text.plainText()}
		if original := last[key]; original != nil && p != posts[0] && p.text.size > minParagraph {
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
func (p *post) readSurroundings(l layout, all *node) {
	var r bylineReader
	level := p.text.parent
	levelsSinceSigned := 0
	for n := range l.beside(p.text) {
		if n.parent != level && r.author.rank > byPosition && r.date.rank > 0 {
			levelsSinceSigned++
		}
		level = n.parent
		// Around the first post is the whole top of the page, which is not its byline.
		if levelsSinceSigned > 3 || levelsSinceSigned > 0 && level == all {
			break
		}
		r.read(n)
		if n.size == 0 {
			p.anchors = append(p.anchors, n.attr(atom.Id), n.attr(atom.Name))
		}
	}
	// The elements around a post may hold its replies too, but not the posts after them.
	for n := p.text; n != all && l[n].first == p.text; n = n.parent {
		r.readContainer(n)
		p.anchors = append(p.anchors, n.attr(atom.Id))
	}
	p.byline = r.byline
}

// dropPostFurniture drops what a forum adds inside the text of a post.
func dropPostFurniture(text *node) {
	text.walk(func(n *node) bool {
		isButton := n.tag == atom.A && !n.leadsSomewhere() && n.size < 25 && (n.isLink() || n.attr(roleKey) == "button")
		if n.size < text.size && n.listings == 0 && (isButton || n.has(hintSignature)) {
			n.dropped = surrounding
		}
		if link := previewedLink(n); link != nil {
			n.become(atom.P)
			n.append(link)
		}
		return n.dropped == 0 && !n.code
	})
	measure(text)
}

// previewedLink returns the link that n shows as a card, with a summary of the linked page.
// The author of the post wrote only the link.
func previewedLink(n *node) *node {
	if !n.has(hintPreview) || !n.block || n.code || n.listings > 0 || n.size > 600 {
		return nil
	}
	link := n.find(func(c *node) bool {
		isHeadline := c.parent.level() > 0 || c.parent.has(hintHeader) && c.parent.tag != atom.Header
		return isHeadline && c.size > 0 && c.leadsSomewhere()
	})
	if link == nil {
		return nil
	}
	return link.asInline()
}
