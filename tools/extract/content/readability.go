package content

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"pairhelm/tools/extract/dom"

	readability "github.com/go-shiori/go-readability"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Readability's work grows with the size of a page times its depth. Past this product the
// page is no article, and the structured path takes it.
const maxReadabilityCost = 6_000_000

// run is a stretch of text and inline elements between blocks: the siblings first to last.
type run struct{ first, last *dom.Node }

// skeleton is the page as Readability needs it. Readability judges text only by its length,
// its commas and its share of links, so each run is replaced by a numbered stand-in with the
// same three. That is several times faster than the page itself, and leaves the markup to be
// rendered untouched.
type skeleton struct {
	runs []run
	cost int
}

// readableRuns returns the runs that Readability takes for the article.
func readableRuns(body *dom.Node) []run {
	var s skeleton
	page := element(atom.Html)
	page.AppendChild(s.block(body, 1))
	if s.cost > maxReadabilityCost {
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
		if number, _, ok := strings.Cut(n.Data, ":"); ok {
			if i, err := strconv.Atoi(number); err == nil {
				kept = append(kept, s.runs[i])
			}
		}
	}
	return kept
}

func element(tag atom.Atom) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
}

func (s *skeleton) block(n *dom.Node, depth int) *html.Node {
	out := element(n.Tag)
	if depth == 1 {
		out = element(atom.Body)
	} else if !n.Block || n.Tag == atom.Form {
		out = element(atom.Div)
	}
	name := n.Attr(atom.Class)
	if !n.Has(dom.HintTopic) && !isNamedAfterHeading(n) && n.Level() == 0 {
		name = strings.TrimSpace(name + " " + n.Attr(atom.Id))
	}
	if name != "" && !n.Has(dom.HintText) && n.Tag != atom.P {
		out.Attr = []html.Attribute{{Key: "class", Val: name}}
	}
	s.cost += 50 * depth
	if s.cost > maxReadabilityCost {
		return out
	}
	// A block of links is never the article, so what is in it does not matter.
	if n.Prose() == 0 {
		s.standIn(out, run{first: n.First, last: n.Last}, depth, true)
		return out
	}
	var r run
	for c := range n.Children() {
		switch {
		case c.Block || c.Nested:
			s.standIn(out, r, depth, false)
			r = run{}
			if c.Size > 0 {
				out.AppendChild(s.block(c, depth+1))
			}
		case c.Tag == atom.Br && r.last != nil && r.last.Tag == atom.Br && n.Tag != atom.P:
			paragraph := element(atom.P)
			out.AppendChild(paragraph)
			s.standIn(paragraph, r, depth, false)
			r = run{}
		case r.first == nil:
			r = run{first: c, last: c}
		case !c.IsText() || c.Size > 0:
			r.last = c
		}
	}
	s.standIn(out, r, depth, false)
	return out
}

func (s *skeleton) standIn(parent *html.Node, r run, depth int, allLinks bool) {
	var size, linked, length, commas int
	count := func(n *dom.Node) bool {
		if n.IsText() && n.Size > 0 {
			text := strings.TrimSpace(n.Text)
			length += min(utf8.RuneCountInString(text)+1, int(n.Size)*5/4+1)
			commas += strings.Count(text, ",") + strings.Count(text, "，") + strings.Count(text, "、") + strings.Count(text, "،")
		}
		return true
	}
	for n := range r.nodes {
		size += int(n.Size)
		linked += int(n.Linked)
		count(n)
		n.Walk(count)
	}
	if size == 0 {
		return
	}
	s.cost += length * depth
	text := strconv.Itoa(len(s.runs)) + ":" + strings.Repeat(",", commas)
	text += strings.Repeat("x", max(0, length-len(text)))
	s.runs = append(s.runs, r)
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
func (r run) nodes(yield func(*dom.Node) bool) {
	for n := r.first; n != nil; n = n.Next {
		if n.Dropped == 0 && !yield(n) || n == r.last {
			return
		}
	}
}
