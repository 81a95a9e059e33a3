// Package prepare makes a page's tree what a reader would see: hidden text and controls go,
// streamed content and the labels of tabs move to their places, and tables and code are marked.
package prepare

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/listing"
)

// MarkStructure drops controls, and finds the tables and the code however they are built.
func MarkStructure(root *dom.Node) {
	dropControls(root)
	markTables(root)
	dom.Measure(root)
	listing.Mark(root)
	dom.Measure(root)
}

// dropControls leaves out what is there to be clicked, not read.
func dropControls(root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		if isControl(n) {
			n.Dropped = dom.Control
		}
		return n.Dropped == 0
	})
}

func isControl(n *dom.Node) bool {
	switch n.Tag {
	case atom.Button:
		// The title of an accordion or a tab names the content that follows it.
		return n.Parent.Level() == 0 && n.Parent.Tag != atom.Dt && n.Headings == 0 && !n.Has(dom.HintTab)
	case atom.Textarea:
		return n.Size < 40
	case atom.A:
		if n.Size > 0 && n.Size <= 4 && strings.Contains(n.Attr(atom.Href), "#") && isPermalinkSign(n.PlainText()) {
			return true
		}
	}
	return n.Has(dom.HintPermalink) && !n.Block && n.Size < 20 && n.Size < n.Parent.Size &&
		(n.Tag != atom.A || !strings.ContainsFunc(n.PlainText(), unicode.IsLetter))
}

func isPermalinkSign(text string) bool { return strings.Trim(text, "#¶§🔗⚓◆ ") == "" }
