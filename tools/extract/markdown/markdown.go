// Package markdown writes a page's tree as Markdown or as plain text.
package markdown

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/listing"
	"pairhelm/tools/extract/textutil"
)

// renderer writes a tree as Markdown or as plain text.
type renderer struct {
	writer
	doc       *dom.Document
	links     *dom.Links
	inHeading bool
	spanned   int // empty cells added for spans so far
}

// Render returns root as Markdown, and the line, from 1, at which each id or anchor name stands.
func Render(doc *dom.Document, root *dom.Node) (text Marked, anchors map[string]int) {
	r := renderer{doc: doc, links: doc.Links}
	r.anchors = map[string]int{}
	r.page(root)
	return Marked{Text: r.String(), Links: r.written}, r.anchors
}

// RenderText returns root as plain text.
func RenderText(doc *dom.Document, root *dom.Node) string {
	r := renderer{doc: doc}
	r.plain = true
	r.page(root)
	return r.String()
}

func (r *renderer) page(root *dom.Node) {
	r.out = make([]byte, 0, min(int(root.Size)*3/2, maxOutput))
	for n := root; n != nil; n = n.Parent {
		r.anchorsOf(n)
	}
	r.children(root)
	if r.full() {
		r.doc.Warn("The result is over %d MB, so the rest was cut.", maxOutput>>20)
	}
}

func (r *renderer) children(n *dom.Node) {
	for c := n.First; c != nil && !r.full(); c = c.Next {
		r.node(c)
	}
}

func (r *renderer) node(n *dom.Node) {
	switch {
	case n.Dropped != 0:
		// A permalink often carries the id of its heading.
		if n.Dropped == dom.Control || n.Size == 0 {
			r.anchorsOf(n)
		}
		if n.Block && n.Dropped != dom.Invisible {
			r.gap(spaceGap)
		}
	case n.IsText():
		r.text(n.Text)
	case n.Code:
		r.listing(n)
	case n.Block:
		r.block(n)
	default:
		r.anchorsOf(n)
		r.inline(n)
	}
}

func (r *renderer) anchorsOf(n *dom.Node) {
	r.anchor(n.Attr(atom.Id))
	r.anchor(n.Attr(atom.Name))
}

// anchorsIn records the anchors of an element that is written in one piece.
func (r *renderer) anchorsIn(n *dom.Node) {
	if !r.plain {
		r.anchorsOf(n)
		n.Walk(func(c *dom.Node) bool { r.anchorsOf(c); return true })
	}
}

func (r *renderer) block(n *dom.Node) {
	around := paragraphGap
	// A nested list follows its item directly, and a term follows its synonym.
	if n.Tag == atom.Li || dom.IsList(n.Tag) && n.Parent.Tag == atom.Li || n.Tag == atom.Dt && r.pendingGap == lineGap {
		around = lineGap
	}
	// The first block of a list item belongs on the marker's line.
	if last := len(r.indents) - 1; last < 0 || r.indents[last].started || r.pendingGap < lineGap {
		r.gap(around)
	}
	r.anchorsOf(n)
	switch {
	case n.Level() > 0:
		r.heading(n)
	case n.Tag == atom.Table:
		r.table(n)
	case dom.IsList(n.Tag) && !isListOfSections(n):
		r.list(n)
	case n.Tag == atom.Blockquote:
		r.indented(n, "> ", "> ")
	case n.Tag == atom.Dt:
		r.term(n)
		around = lineGap
	case n.Tag == atom.Hr && !r.plain && r.oneLine == "" && len(r.out) > 0 && len(r.indents) == 0 && precedesParagraph(n):
		r.syntax("---")
	default:
		r.children(n)
	}
	r.gap(around)
}

// precedesParagraph tells a rule that divides the text from one that decorates a heading.
func precedesParagraph(rule *dom.Node) bool {
	for n := rule.Next; n != nil && n.Tag != atom.Hr; n = n.Next {
		if n.Size > 0 && n.Dropped == 0 {
			return n.Tag == atom.P
		}
	}
	return false
}

func (r *renderer) heading(n *dom.Node) {
	if r.oneLine != "" || r.plain || n.Size == 0 || n.Listings+n.Tables > 0 || n.Headings > 1 {
		r.children(n)
		return
	}
	r.syntax("######"[:n.Level()] + " ")
	r.atLineStart = true
	r.inHeading = true
	r.oneLine = " "
	r.children(n)
	r.suspendMarks()
	r.atLineStart = false
	r.inHeading = false
	r.oneLine = ""
}

// term writes the term of a definition. A signature is code, where stars need no escapes.
func (r *renderer) term(n *dom.Node) {
	if !slices.Contains(strings.Fields(n.Attr(atom.Class)), "sig") || n.Listings > 0 {
		r.emphasis(n, "**")
		return
	}
	r.anchorsIn(n)
	r.codeLines(textutil.Printable(n.PlainText()), false)
}

// isListOfSections reports whether a list only lays out sections, whose headings should
// start their lines.
func isListOfSections(list *dom.Node) bool {
	for item := range list.Children() {
		if item.Size > 0 && item.Headings == 0 {
			return false
		}
	}
	return list.Tag != atom.Ol
}

func (r *renderer) list(n *dom.Node) {
	number, err := strconv.Atoi(n.Attr(atom.Start))
	if err != nil || number < 0 || number > 1e8 {
		number = 1
	}
	for item := n.First; item != nil && !r.full(); item = item.Next {
		switch {
		case item.Dropped == 0 && dom.IsList(item.Tag):
			r.gap(lineGap)
			r.anchorsOf(item)
			r.indents = append(r.indents, indent{first: "  ", rest: "  "})
			r.list(item)
			r.indents = r.indents[:len(r.indents)-1]
		case item.Dropped != 0 || item.Tag != atom.Li:
			r.node(item)
		default:
			marker := "- "
			if n.Tag == atom.Ol {
				marker = strconv.Itoa(number) + ". "
				number++
			}
			r.item(item, marker)
		}
	}
}

func (r *renderer) item(n *dom.Node, marker string) {
	r.gap(lineGap)
	r.anchorsOf(n)
	if r.inCell && n.Size > 0 && !r.plain {
		r.syntax(marker)
		r.atLineStart = true
	}
	start := len(r.out)
	r.indented(n, marker, strings.Repeat(" ", len(marker)))
	// An item of one paragraph needs no blank line after it.
	if len(r.out) > start && n.Sole() != nil && n.Listings+n.Tables == 0 {
		r.pendingGap = lineGap
	}
	r.gap(lineGap)
}

func (r *renderer) indented(n *dom.Node, first, rest string) {
	if r.plain || r.oneLine != "" {
		r.children(n)
		return
	}
	r.indents = append(r.indents, indent{first: first, rest: rest})
	r.children(n)
	r.indents = r.indents[:len(r.indents)-1]
}

func (r *renderer) listing(n *dom.Node) {
	code := listing.Text(n)
	switch {
	case code == "":
		r.anchorsIn(n)
	case r.oneLine != "":
		r.anchorsIn(n)
		r.gap(lineGap)
		r.codeLines(code, true)
		r.gap(lineGap)
	default:
		r.gap(paragraphGap)
		r.anchorsIn(n)
		r.codeBlock(code, listing.Language(n))
	}
}
