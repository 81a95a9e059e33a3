package dom

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// MinParagraph is the size below which text is a label rather than a sentence.
const MinParagraph = 60

// Counts describes what is left under a node, as of the last call to Measure.
type Counts struct {
	Size     int32 // bytes of text, without spaces
	Linked   int32 // the part of Size that is in links
	Listings int32 // blocks of code
	Headings int32
	Tables   int32
	Authors  int32 // names of people, once package thread has marked them
	Dates    int32
	Nested   bool // there is a block element below
}

// Prose is the size of the text outside links.
func (c Counts) Prose() int32 { return c.Size - c.Linked }

// LinkShare is the part of the text that is in links, from 0 to 1.
func (c Counts) LinkShare() float64 { return float64(c.Linked) / float64(max(c.Size, 1)) }

// Measure brings the counts of n and all below it up to date. Dropped nodes do not count.
func Measure(n *Node) {
	if n.IsText() {
		if n.Has(HintDate) {
			n.Dates = 1
		}
		return
	}
	var sum Counts
	for c := n.First; c != nil; c = c.Next {
		if c.Dropped != 0 {
			continue
		}
		Measure(c)
		sum.Size += c.Size
		sum.Linked += c.Linked
		sum.Listings += c.Listings
		sum.Headings += c.Headings
		sum.Tables += c.Tables
		sum.Authors += c.Authors
		sum.Dates += c.Dates
		sum.Nested = sum.Nested || c.Nested || c.Block
	}
	switch {
	case n.Code:
		sum.Listings = 1
		sum.Linked = 0
		sum.Tables = 0
	case n.IsLink():
		sum.Linked = sum.Size
	case n.Level() > 0 && sum.Size > 0:
		sum.Headings++
	case n.Tag == atom.Table:
		sum.Tables++
	}
	if n.Has(HintAuthor) {
		sum.Authors++
	}
	if n.Has(HintDate) {
		sum.Dates++
	}
	n.Counts = sum
}

// Restore brings back the nodes that were dropped for these reasons.
func Restore(root *Node, reasons Reason) {
	var visit func(*Node)
	visit = func(n *Node) {
		n.Dropped &^= reasons
		for c := n.First; c != nil; c = c.Next {
			visit(c)
		}
	}
	visit(root)
	Measure(root)
}

// textSize counts the bytes of text that are not white space.
func textSize(text []byte) (size int32) {
	for _, c := range text {
		if c > ' ' {
			size++
		}
	}
	if size <= 8 && len(bytes.Trim(text, " \t\n\u00a0\u200b\ufeff")) == 0 {
		return 0
	}
	return size
}
