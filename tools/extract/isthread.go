package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// isThread tells posts from the other signed things that repeat: the comments under an article,
// the reviews of a product and the teasers in a list.
func isThread(doc *document, g *group, texts []*node, top top) bool {
	var all counts
	for _, text := range texts {
		all.size += text.size
		all.linked += text.linked
	}
	// The rows of a forum's index have authors and dates too, but are mostly links.
	isIndex := len(texts) > 2 && (all.linkShare() > 0.6 || int(all.prose()) < 2*minParagraph*len(texts) && hasOwnLinks(texts))
	if isIndex || leadsElsewhere(texts) {
		return false
	}
	if doc.declares(typeThread) {
		return true
	}
	hasAuthors := g.authors*10 >= len(g.members)*6
	hasDates := g.dates*10 >= len(g.members)*6
	if !hasAuthors && !hasTimesOfDay(texts) || !hasDates && !g.isNamedAsText() {
		return false
	}
	prose := all.prose() + top.prose
	if doc.hasThreadAddress() {
		return prose*6 > doc.body.prose() && (top.prose < 1500 || !doc.declares(typeArticle))
	}
	if prose*3 < doc.body.prose() || hasOwnLinks(texts) || top.size > max(all.size, 1000) {
		return false
	}
	// A page that is not published for readers is no article, however long its opening.
	return top.prose < 200 || !doc.published && hasAuthors && hasDates && all.prose() > top.prose
}

// hasThreadAddress reports whether the page's address has a word for a discussion.
func (d *document) hasThreadAddress() bool {
	return containsAny(d.links.address+" "+d.canonical,
		"forum", "/thread", "/discussion", "/questions/", "/issues/", "/pull/", "/merge_requests/", "/comments/", "viewtopic", "showthread")
}

// hasOwnLinks reports whether most texts have beside them a link with a name of its own, as
// the items of a list have. The links beside posts are the same for each.
func hasOwnLinks(texts []*node) bool {
	seen := map[string]bool{}
	return mostHave(texts, func(n *node) bool {
		if !n.leadsSomewhere() || n.size < 15 || n.authors+n.dates > 0 || strings.Contains(n.attr(atom.Href), "#") {
			return false
		}
		label := n.plainText()
		repeated := seen[label]
		seen[label] = true
		return !repeated
	})
}

// hasTimesOfDay reports whether most texts have a time of day beside them, which the entries
// of a change log do not.
func hasTimesOfDay(texts []*node) bool {
	return mostHave(texts, func(n *node) bool { return n.has(hintDate) && strings.Contains(n.text, ":") })
}

// leadsElsewhere reports whether most texts are teasers, under a headline that links to another page.
func leadsElsewhere(texts []*node) bool {
	return len(texts) > 1 && mostHave(texts, func(n *node) bool {
		if n.level() == 0 && !n.has(hintTitle) || n.size < 15 || n.authors+n.dates > 0 {
			return false
		}
		link := n.find((*node).isLink)
		if n.isLink() {
			link = n
		} else if n.parent.isLink() {
			link = n.parent
		}
		return link != nil && !strings.Contains(link.attr(atom.Href), "#") && !strings.HasPrefix(n.plainText(), "Re:")
	})
}
