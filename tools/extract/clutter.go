package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
)

// dropClutter removes what sits inside a story without being part of it.
func dropClutter(doc *document, root *node) {
	root.walk(func(n *node) bool {
		if n.tag != 0 && n.size > 0 && n.size*3 < root.size && isClutter(n) {
			n.dropped = notArticle
		}
		return n.dropped == 0 && (n.tag != atom.Table || n.tables > 1) && (n.tag != atom.Blockquote)
	})
	measure(root)
	trimEnds(doc, root)
	measure(root)
}

func isClutter(n *node) bool {
	if n.has(hintCaption) || n.has(hintPromo|hintByline) && n.size < 600 && (n.block || n.size == n.parent.size) {
		return !hasQuote(n)
	}
	switch {
	case !n.block, n.tag == atom.Li, isTablePart(n.tag), n.tag == atom.Blockquote:
		return false
	case n.linkShare() > 0.8:
		// An address written out is a citation, and a heading may link to its subject.
		return !(n.level() > 0 && n.next != nil && n.parent.linkShare() < 0.3) && !strings.HasPrefix(n.plainText(), "http")
	case n.size < 20:
		switch letters(n.plainText()) {
		case "ad", "advert", "advertisement", "advertising", "sponsored", "anzeige", "publicidad", "publicidade", "publicité", "реклама":
			return true
		}
	}
	return false
}

// isTeasers reports whether n is a set of cards that each lead to another story.
func isTeasers(n *node) bool {
	if n.headings < 2 || n.linkShare() < 0.25 {
		return false
	}
	var linked int32
	n.walk(func(c *node) bool {
		if c.level() > 0 && c.size > 0 && (c.linked == c.size && !linksWithinPage(c) || c.parent.isLink()) {
			linked++
		}
		return c.nested
	})
	return linked >= 2
}

// trimEnds drops the headline and date before a story, which the title stands for, and the
// headings left at its end with nothing under them.
func trimEnds(doc *document, root *node) {
	var blocks []*node
	root.walk(func(n *node) bool {
		whole := !n.nested || n.level() > 0 || isList(n.tag) || n.tag == atom.Blockquote || n.tag == atom.Table && n.tables == 1
		if whole && n.size > 0 {
			blocks = append(blocks, n)
		}
		return !whole
	})
	title := letters(doc.title)
	var read int32
	for _, n := range blocks {
		read += n.size
		if read > 300 || read*3 > root.size {
			break
		}
		if n.block && !n.nested && (isHeadline(n, title) || isDateLine(n.plainText())) {
			n.dropped = notArticle
		}
	}
	for _, n := range slices.Backward(blocks) {
		if n.level() == 0 || n.size*3 > root.size {
			break
		}
		n.dropped = notArticle
	}
}

func isHeadline(n *node, title string) bool {
	text := letters(n.plainText())
	return title != "" && n.tag == atom.H1 || len(text) > 15 && strings.Contains(title, text)
}

// isDateLine reports whether text is a short line with a time of day and a year.
func isDateLine(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	colon := strings.IndexFunc(text, unicode.IsDigit)
	return len(text) < 90 && colon >= 0 && strings.Contains(text[colon:], ":") && containsAny(text, " 20", "/20", ".20") && last != '.' && last != ':'
}
