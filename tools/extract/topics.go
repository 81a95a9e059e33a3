package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// forgetTopicIDs takes back what the id of a section suggested, where the id names its topic:
// "cookies" is then no consent banner, and "related-work" no row of teasers.
func forgetTopicIDs(root *node) {
	root.walk(func(n *node) bool {
		if id := idHints(n); id != 0 && n.headings > 0 && isTopic(n) {
			n.hints = withoutIDHints(n) | hintTopic
		}
		return n.headings > 0
	})
}

// withoutIDHints is what n suggests apart from its id, which may still name a table of contents.
func withoutIDHints(n *node) hint {
	return n.hints&^(idHints(n)&^hintContents) | classHints(n.attr(atom.Class))
}

// isTopic reports whether n's id was made from its heading, and n is text rather than teasers
// or readers' comments.
func isTopic(n *node) bool {
	heading := n.find(func(c *node) bool { return c.level() > 0 && c.size > 0 })
	if heading == nil || heading.size > 200 {
		return false
	}
	// An id may shorten its heading, or add a prefix such as "sec-".
	title := letters(heading.plainText())
	id := letters(n.attr(atom.Id))
	if title == "" || !strings.Contains(title, id) && !strings.HasSuffix(id, title) {
		return false
	}
	if n.has(hintComments) && (strings.ContainsAny(heading.plainText(), "0123456789") && !isNamedAfterHeading(n) || n.holds(isCommentPart)) {
		return false
	}
	return n.linkShare() < 0.5 && !isTeasers(n) && !n.holds(func(c *node) bool { return c.tag == atom.Form }) || n.parent.listings > 0
}

func isCommentPart(n *node) bool {
	return n.tag == atom.Form || n.tag == atom.Time || n.tag == atom.Article || n.has(hintByline|hintUser) || strings.HasPrefix(n.attr(atom.Class), "comment")
}
