package extract

import (
	"strconv"
	"strings"
	"unicode/utf8"

	readability "github.com/go-shiori/go-readability"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Readability's work grows with the size of a page times its depth. Past this product the
// page is no article, and the structured path takes it.
const maxReadabilityCost = 6_000_000

// run is a stretch of text and inline elements between blocks: the siblings first to last.
type run struct{ first, last *node }

// outline is the page as Readability needs it. Readability judges text only by its length,
// its commas and its share of links, so each run is replaced by a numbered stand-in with the
// same three. That is several times faster than the page itself, and leaves the markup to be
// rendered untouched.
type outline struct {
	runs []run
	cost int
}

// readableRuns returns the runs that Readability takes for the article.
func readableRuns(body *node) []run {
	var o outline
	page := element(atom.Html)
	page.AppendChild(o.block(body, 1))
	if o.cost > maxReadabilityCost {
		return nil
	}
	document := &html.Node{Type: html.DocumentNode}
	document.AppendChild(page)
	parser := readability.NewParser()
	parser.DisableJSONLD = true
	parser.KeepClasses = true
	parser.CharThresholds = 300
	article, err := parser.ParseDocument(document, nil)
	if err != nil || article.Node == nil {
		return nil
	}
	var kept []run
	for n := range article.Node.Descendants() {
		if number, _, ok := strings.Cut(n.Data, ":"); ok && n.Type == html.TextNode {
			if i, err := strconv.Atoi(number); err == nil {
				kept = append(kept, o.runs[i])
			}
		}
	}
	return kept
}

func element(tag atom.Atom) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
}

func (o *outline) block(n *node, depth int) *html.Node {
	out := element(n.tag)
	if depth == 1 {
		out = element(atom.Body)
	} else if !n.block || n.tag == atom.Form {
		out = element(atom.Div)
	}
	name := n.attr(atom.Class)
	if !n.has(hintTopic) && !isNamedAfterHeading(n) && n.level() == 0 {
		name = strings.TrimSpace(name + " " + n.attr(atom.Id))
	}
	if name != "" {
		out.Attr = []html.Attribute{{Key: "class", Val: name}}
	}
	o.cost += 50 * depth
	if o.cost > maxReadabilityCost {
		return out
	}
	// A block of links is never the article, so what is in it does not matter.
	if n.prose() == 0 && n.first != nil {
		o.standIn(out, run{first: n.first, last: n.last}, depth, true)
		return out
	}
	var r run
	for c := range n.children() {
		switch {
		case c.block || c.nested:
			o.standIn(out, r, depth, false)
			r = run{}
			if c.size > 0 {
				out.AppendChild(o.block(c, depth+1))
			}
		case c.tag == atom.Br && r.last != nil && r.last.tag == atom.Br && n.tag != atom.P:
			paragraph := element(atom.P)
			out.AppendChild(paragraph)
			o.standIn(paragraph, r, depth, false)
			r = run{}
		case r.first == nil:
			r = run{first: c, last: c}
		case c.tag != 0 || c.size > 0:
			r.last = c
		}
	}
	o.standIn(out, r, depth, false)
	return out
}

func (o *outline) standIn(parent *html.Node, r run, depth int, allLinks bool) {
	var size, linked, length, commas int
	ending := ""
	count := func(n *node) bool {
		if n.tag == 0 && n.size > 0 {
			text := strings.TrimSpace(n.text)
			length += min(utf8.RuneCountInString(text)+1, int(n.size)*5/4+1)
			commas += strings.Count(text, ",") + strings.Count(text, "，") + strings.Count(text, "、") + strings.Count(text, "،")
			if strings.HasSuffix(text, ".") {
				ending = "."
			}
		}
		return true
	}
	for n := range r.nodes {
		size += int(n.size)
		linked += int(n.linked)
		count(n)
		n.walk(count)
	}
	if size == 0 {
		return
	}
	o.cost += length * depth
	text := strconv.Itoa(len(o.runs)) + ":" + strings.Repeat(",", commas)
	text += strings.Repeat("x", max(0, length-len(text))) + ending
	o.runs = append(o.runs, r)
	split := len(text) * (size - linked) / size
	if allLinks || split <= strings.IndexByte(text, ':') {
		split = 0
	}
	if split > 0 {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: text[:split]})
	}
	if split < len(text) {
		link := element(atom.A)
		link.AppendChild(&html.Node{Type: html.TextNode, Data: text[split:]})
		parent.AppendChild(link)
	}
}

// nodes yields the siblings of the run that are not dropped.
func (r run) nodes(yield func(*node) bool) {
	for n := r.first; n != nil; n = n.next {
		if n.dropped == 0 && !yield(n) || n == r.last {
			return
		}
	}
}
