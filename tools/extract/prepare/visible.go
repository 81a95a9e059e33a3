package prepare

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

const warnHidden = "Most of the text is hidden until scripts run, so hidden text is included."

// concealed are the ways in which a page says that an element is not to be read for now.
const concealed = dom.HintHidden | dom.HintUnspoken | dom.HintOffscreen

// DropHidden leaves out what a browser would not show, unless that is most of the page.
func DropHidden(doc *dom.Document) {
	placeStreamed(doc.Body)
	dom.Measure(doc.Body)
	labelIcons(doc.Body)
	unfoldDisclosures(doc.Body)
	labelTabs(doc.Body)
	unseen := outOfSight(doc, doc.Body, false, nil)
	withUnseen := doc.Body.Prose()
	drop(doc.Body, unseen, dom.Invisible)
	all := doc.Body.Prose()
	hidden := dropUndisplayed(doc.Body)
	shown := doc.Body.Prose()
	switch {
	case isMostlyHidden(all, shown) && !showsStory(doc.Body):
		drop(doc.Body, hidden, 0)
		doc.Warn(warnHidden)
	// Text is put out of sight to mislead, so it counts only where there is next to no other.
	case all < dom.MinParagraph && isMostlyHidden(withUnseen, all):
		drop(doc.Body, unseen, 0)
		doc.Warn(warnHidden)
	}
}

// drop gives nodes a reason to be left out, or with 0 takes it back.
func drop(body *dom.Node, nodes []*dom.Node, reason dom.Reason) {
	for _, n := range nodes {
		n.Dropped = reason
	}
	if len(nodes) > 0 {
		dom.Measure(body)
	}
}

// outOfSight adds to found what is displayed, but where or how nobody can read it.
func outOfSight(doc *dom.Document, parent *dom.Node, hasNoFont bool, found []*dom.Node) []*dom.Node {
	for n := range parent.Children() {
		switch {
		case n.Size == 0:
		case n.IsText() && hasNoFont, n.Has(dom.HintOutOfSight) && !n.Has(dom.HintTab) && !n.Holds(isFormula):
			found = append(found, n)
		default:
			// A row has no font to close the gaps between its items, which a style sheet gives one.
			hasFont := n.Has(dom.HintOwnFont) || hasNoFont && doc.Styled && n.Attr(atom.Class) != ""
			found = outOfSight(doc, n, n.Has(dom.HintNoFont) || hasNoFont && !hasFont, found)
		}
	}
	return found
}

func isFormula(n *dom.Node) bool { return n.Tag == atom.Math }

// dropUndisplayed drops what is not displayed at all, and returns it.
func dropUndisplayed(body *dom.Node) (hidden []*dom.Node) {
	all := body.Prose()
	showBesidePlaceholders(body)
	body.Walk(func(n *dom.Node) bool {
		showBesidePlaceholders(n)
		// A page for readers without scripts is the one for us.
		if isHidden(n) && (n.Tag != atom.Noscript || n.Prose() < 200 || n.Prose()*2 < all) {
			n.Dropped = dom.Invisible
			hidden = append(hidden, n)
		}
		return n.Dropped == 0
	})
	dom.Measure(body)
	return hidden
}

// isMostlyHidden compares all of a page's prose with what is shown. Less need be hidden where
// what is shown is only a few lines.
func isMostlyHidden(all, shown int32) bool {
	if all-shown < 150 {
		return false
	}
	return all >= 5*shown || shown <= 200 && all >= 2*shown
}

// showsStory reports whether a page shows a headline and some text. What it hides is then
// dialogs and copies, however long.
func showsStory(body *dom.Node) bool {
	return body.Prose() > 400 && body.Holds(func(n *dom.Node) bool { return n.Tag == atom.H1 && n.Prose() > 0 })
}

func isHidden(n *dom.Node) bool {
	// The outer element is what the pointer rests on, and the inner one is what pops up.
	if n.Has(dom.HintTooltip) && n.Parent.Has(dom.HintTooltip) && n.Tag != atom.A {
		isFirst := n == n.Parent.First || n.Previous == n.Parent.First && n.Previous.Size == 0
		return !isFirst && n.Size < n.Parent.Size
	}
	if n.Tag != atom.Noscript && !n.Has(concealed) {
		return false
	}
	// Tabs, folded parts and examples are a click away, and the formula for screen readers is the legible one.
	return !n.Has(dom.HintTab) && n.Tag != atom.Tr && !isFolded(n) &&
		!n.Holds(func(c *dom.Node) bool { return c.Tag == atom.Pre && !c.Has(dom.HintGutter) || isFormula(c) })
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
