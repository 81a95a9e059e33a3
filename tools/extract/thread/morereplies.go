package thread

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

const (
	warnNextPage    = "The thread continues on another page: %s"
	warnOtherPages  = "The thread has more posts on other pages."
	warnMoreReplies = "Some replies are not in this page: a script or a link loads them."
)

// warnOfMoreReplies says so when the page shows only a part of its thread.
func warnOfMoreReplies(doc *dom.Document, t thread) {
	texts := map[*dom.Node]bool{}
	for _, p := range t.posts {
		texts[p.text] = true
	}
	next := doc.Next
	var paged bool
	var visit func(n *dom.Node, inPager bool)
	visit = func(n *dom.Node, inPager bool) {
		inPager = inPager || n.Has(dom.HintPages)
		if (n.Tag == atom.A || n.Tag == atom.Button || n.Tag == atom.Summary) && n.Size < 60 {
			label := strings.ToLower(n.PlainText())
			switch {
			case offersMoreReplies(label):
				doc.MoreReplies = true
			case n.LeadsSomewhere() && leadsToNextPage(n, label, inPager):
				next = cmp.Or(next, n.Attr(atom.Href))
			case n.LeadsSomewhere() && inPager && isNumber(label):
				paged = true
			}
			return
		}
		// Buttons were dropped as controls, and are wanted here.
		for c := n.First; c != nil; c = c.Next {
			if c.Dropped != dom.Invisible && !texts[c] {
				visit(c, inPager)
			}
		}
	}
	visit(doc.Body, false)
	switch target := doc.Links.Target(next); {
	case target != "":
		doc.Warn(warnNextPage, textutil.Printable(target))
	case paged:
		doc.Warn(warnOtherPages)
	case doc.ReplyCount >= len(t.posts):
		doc.MoreReplies = true
	}
	if doc.MoreReplies {
		doc.Warn(warnMoreReplies)
	}
}

func leadsToNextPage(link *dom.Node, label string, inPager bool) bool {
	// A forum may also mark its link to the next topic.
	if link.Attr(atom.Rel) == "next" && !textutil.ContainsAny(label, "topic", "thread") {
		return true
	}
	words := textutil.Letters(label)
	return words == "nextpage" || inPager && (words == "next" || label == "›" || label == ">")
}

// offersMoreReplies recognises labels such as "Show 3 more comments" and "Continue this thread".
func offersMoreReplies(label string) bool {
	offersMore := textutil.ContainsAny(label, "more", "hidden", "remaining", "previous", "older", "earlier")
	if offersMore && textutil.ContainsAny(label, "comment", "replies", "reply", "answers", "items") {
		return !textutil.ContainsAny(label, "learn", "read more")
	}
	return strings.HasPrefix(label, "load more") || strings.HasPrefix(label, "continue this thread")
}
