package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// ForgetTopicIDs takes back what the id of a section suggested, where the id names its topic:
// "cookies" is then no consent banner, and "related-work" no row of teasers.
func ForgetTopicIDs(root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		if id := dom.IDHints(n); id != 0 && n.Headings > 0 && isTopic(n) {
			n.Hints = withoutIDHints(n) | dom.HintTopic
		}
		return n.Headings > 0
	})
}

// withoutIDHints is what n suggests apart from its id, which may still name a table of contents.
func withoutIDHints(n *dom.Node) dom.Hint {
	return n.Hints&^(dom.IDHints(n)&^dom.HintContents) | dom.ClassHints(n.Attr(atom.Class))
}

// isTopic reports whether n's id was made from its heading, and n is text rather than teasers
// or readers' comments.
func isTopic(n *dom.Node) bool {
	heading := n.Find(func(c *dom.Node) bool { return c.Level() > 0 && c.Size > 0 })
	if heading == nil || heading.Size > 200 {
		return false
	}
	// An id may shorten its heading, or add a prefix such as "sec-".
	title := textutil.Letters(heading.PlainText())
	id := textutil.Letters(n.Attr(atom.Id))
	if title == "" || !strings.Contains(title, id) && !strings.HasSuffix(id, title) {
		return false
	}
	if n.Has(dom.HintComments) {
		isCounted := strings.ContainsAny(heading.PlainText(), "0123456789")
		if isCounted || n.Holds(isCommentPart) {
			return false
		}
	}
	// Beside code the page is a manual, whose sections may well be lists of links.
	if n.Parent.Listings > 0 {
		return true
	}
	return n.LinkShare() < 0.5 && teasersIn(n).count < 2 && !n.Holds(isForm)
}

func isForm(n *dom.Node) bool { return n.Tag == atom.Form }

func isCommentPart(n *dom.Node) bool {
	switch n.Tag {
	case atom.Form, atom.Time, atom.Article:
		return true
	}
	return n.Has(dom.HintByline|dom.HintUser) || strings.HasPrefix(n.Attr(atom.Class), "comment")
}
