package prepare

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

const warnHidden = "Most of the text is hidden until scripts run, so hidden text is included."

// DropHidden leaves out what a browser would not show, unless that is most of the page.
func DropHidden(doc *dom.Document) {
	placeStreamed(doc.Body)
	dom.Measure(doc.Body)
	labelTabs(doc.Body)
	all := doc.Body.Prose()
	var hidden []*dom.Node
	showBesidePlaceholders(doc.Body)
	doc.Body.Walk(func(n *dom.Node) bool {
		showBesidePlaceholders(n)
		// A page for readers without scripts is the one for us.
		if isHidden(n) && (n.Tag != atom.Noscript || n.Prose() < 200 || n.Prose()*2 < all) {
			n.Dropped = dom.Invisible
			hidden = append(hidden, n)
		}
		return n.Dropped == 0
	})
	dom.Measure(doc.Body)
	shown := doc.Body.Prose()
	if !isMostlyHidden(all, shown) {
		return
	}
	for _, n := range hidden {
		n.Dropped = 0
	}
	dom.Measure(doc.Body)
	doc.Warn(warnHidden)
}

// isMostlyHidden compares all of a page's prose with what is shown. Less need be hidden where
// what is shown is only a few lines.
func isMostlyHidden(all, shown int32) bool {
	if all-shown < 150 {
		return false
	}
	return all >= 5*shown || shown <= 200 && all >= 2*shown
}

func isHidden(n *dom.Node) bool {
	// The outer element is what the pointer rests on, and the inner one is what pops up.
	if n.Has(dom.HintTooltip) && n.Parent.Has(dom.HintTooltip) && n.Tag != atom.A {
		isFirst := n == n.Parent.First || n.Previous == n.Parent.First && n.Previous.Size == 0
		return !isFirst && n.Size < n.Parent.Size
	}
	if n.Tag != atom.Noscript && !n.Has(dom.HintHidden|dom.HintOffscreen) {
		return false
	}
	// Tabs, folded parts and examples are a click away, and the formula for screen readers is the legible one.
	return !n.Has(dom.HintTab) && n.Tag != atom.Tr && !isFolded(n) &&
		!n.Holds(func(c *dom.Node) bool { return c.Tag == atom.Pre && !c.Has(dom.HintGutter) || c.Tag == atom.Math })
}

// isFolded reports whether n is the text under the title of an accordion.
func isFolded(n *dom.Node) bool {
	inAccordion := n.Has(dom.HintFolded) || n.Parent.Has(dom.HintFolded) || n.Attr(dom.RoleKey) == "region"
	return inAccordion && n.Block && n.Prose() > 40 && n.LinkShare() < 0.5
}

// NeedsJavaScript reports whether the page is the empty shell of an application.
func NeedsJavaScript(doc *dom.Document) bool {
	body := doc.Body
	if !doc.Scripted || body.Size > 600 {
		return false
	}
	text := strings.ToLower(body.PlainText())
	if strings.Contains(text, "javascript") && textutil.ContainsAny(text, "enable", "require", "need", "turn on", "disabled") {
		return true
	}
	mount := body.Find(func(n *dom.Node) bool {
		switch n.Attr(atom.Id) {
		case "root", "app", "__next", "__nuxt", "___gatsby", "svelte", "swagger-ui":
			return n.Size < 20
		}
		return false
	})
	return body.Size == 0 || body.Prose() < 200 && mount != nil || body.Size < 40 && strings.Contains(text, "loading")
}
