package extract

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"
)

const (
	warnNextPage    = "The thread continues on another page: %s"
	warnOtherPages  = "The thread has more posts on other pages."
	warnMoreReplies = "Some replies are not in this page: a script or a link loads them."
)

// warnOfMoreReplies says so when the page shows only a part of its thread.
func warnOfMoreReplies(doc *document, t thread) {
	texts := map[*node]bool{}
	for _, p := range t.posts {
		texts[p.text] = true
	}
	next := doc.next
	var paged bool
	var visit func(n *node, inPager bool)
	visit = func(n *node, inPager bool) {
		inPager = inPager || n.has(hintPages)
		if (n.tag == atom.A || n.tag == atom.Button || n.tag == atom.Summary) && n.size < 60 {
			label := strings.ToLower(n.plainText())
			switch {
			case offersMoreReplies(label):
				doc.moreReplies = true
			case n.leadsSomewhere() && (n.attr(atom.Rel) == "next" && !containsAny(label, "topic", "thread") || isNextLabel(label, inPager)):
				next = cmp.Or(next, n.attr(atom.Href))
			case n.leadsSomewhere() && inPager && isNumber(label):
				paged = true
			}
			return
		}
		// Buttons were dropped as controls, and are wanted here.
		for c := n.first; c != nil; c = c.next {
			if c.dropped != invisible && !texts[c] {
				visit(c, inPager)
			}
		}
	}
	visit(doc.body, false)
	if target := doc.links.target(next); target != "" {
		doc.warn(warnNextPage, printable(target))
	} else if paged {
		doc.warn(warnOtherPages)
	} else if doc.replyCount >= len(t.posts) {
		doc.moreReplies = true
	}
	if doc.moreReplies {
		doc.warn(warnMoreReplies)
	}
}

func isNextLabel(label string, inPager bool) bool {
	return letters(label) == "nextpage" || inPager && (letters(label) == "next" || label == "›" || label == ">")
}

// offersMoreReplies recognises labels such as "Show 3 more comments" and "Continue this thread".
func offersMoreReplies(label string) bool {
	if containsAny(label, "more", "hidden", "remaining", "previous", "older", "earlier") && containsAny(label, "comment", "replies", "reply", "answers", "items") {
		return !containsAny(label, "learn", "read more")
	}
	return strings.HasPrefix(label, "load more") || strings.HasPrefix(label, "continue this thread")
}

// noteReplyCount records how many replies the page says that it has.
func (d *document) noteReplyCount(text string) {
	if count, err := strconv.Atoi(text); err == nil {
		d.replyCount = max(d.replyCount, count)
	}
}
