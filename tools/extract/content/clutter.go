package content

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// dropClutter removes what sits inside a story without being part of it.
func dropClutter(doc *dom.Document, root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		if n.Size > 0 && n.Size*3 < root.Size && isClutter(n) {
			n.Dropped = dom.NotArticle
		}
		return n.Dropped == 0 && n.Tag != atom.Table && n.Tag != atom.Blockquote
	})
	dom.Measure(root)
	trimEnds(doc, root)
	dom.Measure(root)
}

func isClutter(n *dom.Node) bool {
	standsAlone := n.Block || n.Size == n.Parent.Size
	if n.Has(dom.HintCaption) || n.Has(dom.HintPromo|dom.HintByline) && n.Size < 600 && standsAlone {
		return !hasQuote(n)
	}
	switch {
	case !n.Block, n.Tag == atom.Li, dom.IsTablePart(n.Tag), n.Tag == atom.Blockquote:
		return false
	case n.LinkShare() > 0.8:
		// An address written out is a citation, and a heading may link to its subject.
		headsText := n.Level() > 0 && n.Parent.LinkShare() < 0.3
		return !headsText && !strings.HasPrefix(n.PlainText(), "http")
	case n.Size < 20:
		switch textutil.Letters(n.PlainText()) {
		case "ad", "advert", "advertisement", "advertising", "sponsored", "anzeige", "publicidad", "publicidade", "publicité", "реклама":
			return true
		}
	}
	return false
}

// trimEnds drops the headline and date before a story, which the title stands for, and the
// headings left at its end with nothing under them.
func trimEnds(doc *dom.Document, root *dom.Node) {
	var blocks []*dom.Node
	root.Walk(func(n *dom.Node) bool {
		whole := !n.Nested || n.Level() > 0 || n.Tag == atom.Table
		if whole && n.Size > 0 {
			blocks = append(blocks, n)
		}
		return !whole
	})
	title := textutil.Letters(doc.Title)
	var read int32
	for _, n := range blocks {
		read += n.Size
		if read > 300 {
			break
		}
		if n.Block && !n.Nested && (isHeadline(n, title) || isDateLine(n.PlainText())) {
			n.Dropped = dom.NotArticle
		}
	}
	for _, n := range slices.Backward(blocks) {
		if n.Level() == 0 {
			break
		}
		n.Dropped = dom.NotArticle
	}
}

func isHeadline(n *dom.Node, title string) bool {
	return title != "" && n.Tag == atom.H1 || repeatsTitle(n, title)
}

// repeatsTitle takes the letters of the page's title.
func repeatsTitle(n *dom.Node, title string) bool {
	text := textutil.Letters(n.PlainText())
	return len(text) > 15 && strings.Contains(title, text)
}

// isDateLine reports whether text is a short line with a time of day and a year.
func isDateLine(text string) bool {
	firstDigit := strings.IndexFunc(text, unicode.IsDigit)
	if len(text) >= 90 || firstDigit < 0 {
		return false
	}
	hasTime := strings.Contains(text[firstDigit:], ":")
	hasYear := textutil.ContainsAny(text, " 20", "/20", ".20")
	isSentence := strings.HasSuffix(text, ".") || strings.HasSuffix(text, ":")
	return hasTime && hasYear && !isSentence
}
