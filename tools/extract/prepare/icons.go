package prepare

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// In a table or a list of features, an icon is the value: without its label, yes and no look alike.

// An element with more icons than this is a picture.
const maxIcons = 12

// labelIcons puts words in place of the icons in cells and items.
func labelIcons(root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		isCell := n.IsCell() || tableRole(n) == atom.Td || tableRole(n) == atom.Th
		if isCell && n.Tables == 0 && !showsText(n) {
			labelEmptyCell(n)
			return false
		}
		if isCell || n.Tag == atom.Li || n.Tag == atom.Dd {
			labelIconsBesideText(n, 3)
		}
		return n.Tag != atom.Pre
	})
}

const unread = concealed | dom.HintOutOfSight

// isUndisplayed reports whether neither the eye nor a screen reader gets n.
func isUndisplayed(n *dom.Node) bool {
	return n.Has(dom.HintHidden|dom.HintOutOfSight) || n.Has(dom.HintOffscreen) && !n.Has(dom.HintSpoken)
}

func showsText(n *dom.Node) bool {
	for c := range n.Children() {
		if c.Size > 0 && !c.Has(unread) && (c.IsText() || showsText(c)) {
			return true
		}
	}
	return false
}

// labelEmptyCell takes any words that a cell has for what it shows.
func labelEmptyCell(cell *dom.Node) {
	var labels []string
	sign := ""
	var visit func(*dom.Node)
	visit = func(n *dom.Node) {
		if isUndisplayed(n) {
			return
		}
		label := labelOf(n)
		if label != "" && len(labels) < maxIcons && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
		sign = cmp.Or(sign, signOf(n))
		for c := n.First; c != nil && label == ""; c = c.Next {
			visit(c)
		}
	}
	for c := cell.First; c != nil; c = c.Next {
		visit(c)
	}
	if text := cmp.Or(strings.Join(labels, ", "), labelOf(cell), sign); text != "" {
		cell.Append(dom.NewText(text))
	}
}

// labelIconsBesideText labels the icons a few levels into n. Those in links and buttons only
// decorate them.
func labelIconsBesideText(n *dom.Node, levels int) {
	afterIcon := false
	labels := 0
	for c := n.First; c != nil && labels < maxIcons; c = c.Next {
		if c.IsText() || c.IsLink() || c.Tag == atom.Button || c.Level() > 0 || dom.IsList(c.Tag) || c.Tag == atom.Table {
			afterIcon = afterIcon && c.Size == 0
			continue
		}
		isIcon := c.Tag == atom.Svg || c.Size == 0 && c.Tag != atom.Input && !c.Block
		label := labelOf(c)
		if label != "" {
			labels++
		}
		switch {
		case isUndisplayed(c):
		case label != "" && (isIcon || afterIcon) && !isNeedless(label, n):
			c.Become(atom.Span)
			c.Append(dom.NewText(" " + label + " "))
		case levels > 1 && c.Dropped == 0:
			labelIconsBesideText(c, levels-1)
		}
		afterIcon = isIcon
	}
}

// isNeedless reports whether a label describes a picture, or repeats the text beside it.
func isNeedless(label string, parent *dom.Node) bool {
	const maxValueBytes = 24
	if len(label) > maxValueBytes || strings.HasSuffix(strings.ToLower(label), "icon") {
		return true
	}
	for c := range parent.Children() {
		if !c.Has(unread) && c.Size <= 2*maxLabelBytes && strings.EqualFold(c.PlainText(), label) {
			return true
		}
	}
	return false
}

// labelOf gives the words that stand for an element which shows none, or "".
func labelOf(n *dom.Node) string {
	label := ""
	switch {
	case n.Has(dom.HintSpoken):
		label = n.PlainText()
	case n.Tag == atom.Img && n.Attr(atom.Src) != "":
		// An image with an address is written with its description anyway.
	case n.Tag == atom.Svg || !showsText(n):
		label = cmp.Or(n.Attr(dom.LabelKey), n.Attr(atom.Alt), n.Attr(dom.TooltipKey))
	}
	if len(label) > maxLabelBytes {
		return ""
	}
	return strings.TrimSpace(label)
}

// signOf gives the mark that an icon with no label shows, if its text or its name tells.
func signOf(n *dom.Node) string {
	if n.Has(dom.HintUnspoken) && n.Size > 0 && n.Size <= maxLabelBytes {
		return n.PlainText()
	}
	if n.Tag != atom.Svg && n.Tag != atom.I && n.Tag != atom.Span {
		return ""
	}
	// The use element of an SVG names its picture by an address.
	name := n.Attr(atom.Class) + " " + n.Attr(atom.Href)
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "check", "checkmark", "tick":
			return "✓"
		case "times", "xmark", "cross":
			return "✗"
		}
	}
	return ""
}
