package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// dropHidden leaves out what a browser would not show, unless that is most of the page.
func dropHidden(doc *document) {
	placeStreamed(doc.body)
	measure(doc.body)
	labelTabs(doc.body)
	all := doc.body.prose()
	var hidden []*node
	showBesidePlaceholders(doc.body)
	doc.body.walk(func(n *node) bool {
		showBesidePlaceholders(n)
		// A page for readers without scripts is the one for us.
		if isHidden(n) && (n.tag != atom.Noscript || n.prose() < 200 || n.prose()*2 < all) {
			n.dropped = invisible
			hidden = append(hidden, n)
		}
		return n.dropped == 0
	})
	measure(doc.body)
	shown := doc.body.prose()
	if all-shown < 150 || all < 5*shown && (shown > 200 || all < 2*shown) {
		return
	}
	for _, n := range hidden {
		n.dropped = 0
	}
	measure(doc.body)
	doc.warn(warnHidden)
}

func isHidden(n *node) bool {
	// The outer element is what the pointer rests on, and the inner one is what pops up.
	if n.has(hintTooltip) && n.parent.has(hintTooltip) && n.tag != atom.A {
		isFirst := n == n.parent.first || n.previous == n.parent.first && n.previous.size == 0
		return !isFirst && n.size < n.parent.size
	}
	if n.tag != atom.Noscript && !n.has(hintHidden|hintOffscreen) {
		return false
	}
	// Tabs, folded parts and examples are a click away, and the formula for screen readers is the legible one.
	return !n.has(hintTab) && n.tag != atom.Tr && !isFolded(n) &&
		!n.holds(func(c *node) bool { return c.tag == atom.Pre && !c.has(hintGutter) || c.tag == atom.Math })
}

// isFolded reports whether n is the text under the title of an accordion.
func isFolded(n *node) bool {
	return n.block && n.prose() > 40 && n.linkShare() < 0.5 && (n.has(hintFolded) || n.parent.has(hintFolded) || n.attr(roleKey) == "region")
}

// needsJavaScript reports whether the page is the empty shell of an application.
func needsJavaScript(doc *document) bool {
	body := doc.body
	if !doc.scripted || body.size > 600 {
		return false
	}
	text := strings.ToLower(body.plainText())
	if strings.Contains(text, "javascript") && containsAny(text, "enable", "require", "need", "turn on", "disabled") {
		return true
	}
	mount := body.find(func(n *node) bool {
		switch n.attr(atom.Id) {
		case "root", "app", "__next", "__nuxt", "___gatsby", "svelte", "swagger-ui":
			return n.size < 20
		}
		return false
	})
	return body.size == 0 || body.prose() < 200 && mount != nil || body.size < 40 && strings.Contains(text, "loading")
}

// dropControls leaves out what is there to be clicked, not read.
func dropControls(root *node) {
	root.walk(func(n *node) bool {
		if isControl(n) {
			n.dropped = control
		}
		return n.dropped == 0
	})
}

func isControl(n *node) bool {
	switch n.tag {
	case atom.Button:
		// The title of an accordion or a tab names the content that follows it.
		return n.parent.level() == 0 && n.parent.tag != atom.Dt && n.headings == 0 && !n.has(hintTab)
	case atom.Textarea:
		return n.size < 40
	case atom.A:
		if n.size > 0 && n.size <= 4 && strings.Contains(n.attr(atom.Href), "#") && isPermalinkSign(n.plainText()) {
			return true
		}
	}
	return n.has(hintPermalink) && !n.block && n.size < 20 && n.size < n.parent.size &&
		(n.tag != atom.A || !strings.ContainsFunc(n.plainText(), unicode.IsLetter))
}

func isPermalinkSign(text string) bool { return strings.Trim(text, "#¶§🔗⚓◆ ") == "" }
