package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"
)

// renderer writes a tree as Markdown or as plain text.
type renderer struct {
	writer
	doc       *document
	links     *links
	inHeading bool
	spanned   int // empty cells added for spans so far
}

func render(doc *document, root *node) *writer {
	r := renderer{doc: doc, links: doc.links}
	r.anchors = map[string]int{}
	r.page(root)
	return &r.writer
}

func renderText(doc *document, root *node) string {
	r := renderer{doc: doc}
	r.plain = true
	r.page(root)
	return r.String()
}

func (r *renderer) page(root *node) {
	r.out = make([]byte, 0, min(int(root.size)*3/2, maxOutput))
	for n := root; n != nil; n = n.parent {
		r.anchorsOf(n)
	}
	r.children(root)
	if r.full() {
		r.doc.warn("The result is over %d MB, so the rest was cut.", maxOutput>>20)
	}
}

func (r *renderer) children(n *node) {
	for c := n.first; c != nil && !r.full(); c = c.next {
		r.node(c)
	}
}

func (r *renderer) node(n *node) {
	switch {
	case n.dropped != 0:
		// A permalink often carries the id of its heading.
		if n.dropped == control || n.size == 0 {
			r.anchorsOf(n)
		}
		if n.block && n.dropped != invisible {
			r.gap(spaceGap)
		}
	case n.tag == 0:
		r.text(n.text)
	case n.code:
		r.listing(n)
	case n.block:
		r.block(n)
	default:
		r.anchorsOf(n)
		r.inline(n)
	}
}

func (r *renderer) anchorsOf(n *node) {
	r.anchor(n.attr(atom.Id))
	r.anchor(n.attr(atom.Name))
}

// anchorsIn records the anchors of an element that is written in one piece.
func (r *renderer) anchorsIn(n *node) {
	if !r.plain {
		r.anchorsOf(n)
		n.walk(func(c *node) bool { r.anchorsOf(c); return true })
	}
}

func (r *renderer) block(n *node) {
	around := paragraphGap
	// A nested list follows its item directly, and a term follows its synonym.
	if n.tag == atom.Li || isList(n.tag) && n.parent.tag == atom.Li || n.tag == atom.Dt && r.owed == lineGap {
		around = lineGap
	}
	// The first block of a list item belongs on the marker's line.
	if last := len(r.indents) - 1; last < 0 || r.indents[last].started || r.owed < lineGap {
		r.gap(around)
	}
	r.anchorsOf(n)
	switch {
	case n.level() > 0:
		r.heading(n)
	case n.tag == atom.Table:
		r.table(n)
	case isList(n.tag) && !isListOfSections(n):
		r.list(n)
	case n.tag == atom.Blockquote:
		r.indented(n, "> ", "> ")
	case n.tag == atom.Dt:
		r.term(n)
		around = lineGap
	case n.tag == atom.Hr && !r.plain && r.oneLine == "" && len(r.out) > 0 && len(r.indents) == 0 && precedesParagraph(n):
		r.syntax("---")
	default:
		r.children(n)
	}
	r.gap(around)
}

// precedesParagraph tells a rule that divides the text from one that decorates a heading.
func precedesParagraph(rule *node) bool {
	for n := rule.next; n != nil && n.tag != atom.Hr; n = n.next {
		if n.size > 0 && n.dropped == 0 {
			return n.tag == atom.P
		}
	}
	return false
}

func (r *renderer) heading(n *node) {
	if r.oneLine != "" || r.plain || n.size == 0 || n.listings+n.tables > 0 || n.headings > 1 {
		r.children(n)
		return
	}
	r.syntax("######"[:n.level()] + " ")
	r.fresh = true
	r.inHeading = true
	r.oneLine = " "
	r.children(n)
	r.suspendMarks()
	r.fresh = false
	r.inHeading = false
	r.oneLine = ""
}

// term writes the term of a definition. A signature is code, where stars need no escapes.
func (r *renderer) term(n *node) {
	if !slices.Contains(strings.Fields(n.attr(atom.Class)), "sig") || n.listings > 0 {
		r.emphasis(n, "**")
		return
	}
	r.anchorsIn(n)
	r.codeLines(printable(n.plainText()), false)
}

// isListOfSections reports whether a list only lays out sections, whose headings should
// start their lines.
func isListOfSections(list *node) bool {
	for item := range list.children() {
		if item.size > 0 && item.headings == 0 {
			return false
		}
	}
	return list.tag != atom.Ol
}

func (r *renderer) list(n *node) {
	number, err := strconv.Atoi(n.attr(atom.Start))
	if err != nil || number < 0 || number > 1e8 {
		number = 1
	}
	for item := n.first; item != nil && !r.full(); item = item.next {
		switch {
		case item.dropped == 0 && isList(item.tag):
			r.gap(lineGap)
			r.anchorsOf(item)
			r.indents = append(r.indents, indent{first: "  ", rest: "  "})
			r.list(item)
			r.indents = r.indents[:len(r.indents)-1]
		case item.dropped != 0 || item.tag != atom.Li:
			r.node(item)
		default:
			marker := "- "
			if n.tag == atom.Ol {
				marker = strconv.Itoa(number) + ". "
				number++
			}
			r.item(item, marker)
		}
	}
}

func (r *renderer) item(n *node, marker string) {
	r.gap(lineGap)
	r.anchorsOf(n)
	if r.inCell && n.size > 0 && !r.plain {
		r.syntax(marker)
		r.fresh = true
	}
	start := len(r.out)
	r.indented(n, marker, strings.Repeat(" ", len(marker)))
	// An item of one paragraph needs no blank line after it.
	if len(r.out) > start && n.sole() != nil && n.listings+n.tables == 0 {
		r.owed = lineGap
	}
	r.gap(lineGap)
}

func (r *renderer) indented(n *node, first, rest string) {
	if r.plain || r.oneLine != "" {
		r.children(n)
		return
	}
	r.indents = append(r.indents, indent{first: first, rest: rest})
	r.children(n)
	r.indents = r.indents[:len(r.indents)-1]
}

func (r *renderer) listing(n *node) {
	code := trimBlankLines(listingText(n))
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
		r.codeBlock(code, language(n))
	}
}
