package thread

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// isThread tells posts from the other signed things that repeat: the comments under an article,
// the reviews of a product and the teasers in a list.
func isThread(doc *dom.Document, g *group, texts []*dom.Node, top top) bool {
	var all dom.Counts
	for _, text := range texts {
		all.Size += text.Size
		all.Linked += text.Linked
	}
	// The rows of a forum's index have authors and dates too, but are mostly links.
	isIndex := len(texts) > 2 && (all.LinkShare() > 0.6 || int(all.Prose()) < 2*dom.MinParagraph*len(texts) && hasOwnLinks(texts))
	if isIndex || leadsElsewhere(texts) {
		return false
	}
	if doc.Declares(dom.TypeThread) {
		return true
	}
	hasAuthors := g.authors*10 >= len(g.members)*6
	hasDates := g.dates*10 >= len(g.members)*6
	if !hasAuthors && !hasTimesOfDay(texts) || !hasDates && !g.isNamedAsText() {
		return false
	}
	prose := all.Prose() + top.prose
	if hasThreadAddress(doc) {
		return prose*6 > doc.Body.Prose() && (top.prose < 1500 || !doc.Declares(dom.TypeArticle))
	}
	if prose*3 < doc.Body.Prose() || hasOwnLinks(texts) || top.size > max(all.Size, 1000) {
		return false
	}
	// A page that is not published for readers is no article, however long its opening.
	return top.prose < 200 || !doc.Published && hasAuthors && hasDates && all.Prose() > top.prose
}

// hasThreadAddress reports whether the page's address has a word for a discussion.
func hasThreadAddress(doc *dom.Document) bool {
	return textutil.ContainsAny(doc.Links.Address+" "+doc.Canonical,
		"forum", "/thread", "/discussion", "/questions/", "/issues/", "/pull/", "/merge_requests/", "/comments/", "viewtopic", "showthread")
}

// hasOwnLinks reports whether most texts have beside them a link with a name of its own, as
// the items of a list have. The links beside posts are the same for each.
func hasOwnLinks(texts []*dom.Node) bool {
	seen := map[string]bool{}
	return mostHave(texts, func(n *dom.Node) bool {
		if !n.LeadsSomewhere() || n.Size < 15 || n.Authors+n.Dates > 0 || strings.Contains(n.Attr(atom.Href), "#") {
			return false
		}
		label := n.PlainText()
		repeated := seen[label]
		seen[label] = true
		return !repeated
	})
}

// hasTimesOfDay reports whether most texts have a time of day beside them, which the entries
// of a change log do not.
func hasTimesOfDay(texts []*dom.Node) bool {
	return mostHave(texts, func(n *dom.Node) bool { return n.Has(dom.HintDate) && strings.Contains(n.Text, ":") })
}

// leadsElsewhere reports whether most texts are teasers, under a headline that links to another page.
func leadsElsewhere(texts []*dom.Node) bool {
	return len(texts) > 1 && mostHave(texts, func(n *dom.Node) bool {
		if n.Level() == 0 && !n.Has(dom.HintTitle) || n.Size < 15 || n.Authors+n.Dates > 0 {
			return false
		}
		isLinked := n.Parent.LeavesPage() || n.Holds((*dom.Node).LeavesPage)
		return isLinked && !strings.HasPrefix(n.PlainText(), "Re:")
	})
}
