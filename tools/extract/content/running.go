package content

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// markRunningText finds what belongs to a text by its place, whatever it is named: the notes in
// it, and the prose between its paragraphs. No later rule reads the names of those.
func markRunningText(parent *dom.Node) {
	var first, last *dom.Node
	for n := range parent.Children() {
		if isParagraph(unwrapped(n)) {
			if first == nil {
				first = n
			}
			last = n
		}
	}
	isBetween := false
	for n := range parent.Children() {
		isBetween = isBetween && n != last
		if n.Block && n.Size > 0 && (isBetween && isProse(n) || first != nil && isNote(unwrapped(n))) {
			markAsText(n)
		}
		isBetween = isBetween || n == first && n != last
		if n.Nested && !n.Code {
			markRunningText(n)
		}
	}
}

// isParagraph reports whether n is a sentence or more, under no name that casts doubt on it.
func isParagraph(n *dom.Node) bool {
	return n.Tag == atom.P && n.Prose() >= dom.MinParagraph/2 && !n.Has(doubtful)
}

const doubtful = dom.HintComments | dom.HintPromo | dom.HintCaption | dom.HintByline | dom.HintFooter

func isNote(n *dom.Node) bool {
	isLabelled := n.Tag == atom.Aside && n.Attr(dom.LabelKey) != "" && !n.Has(doubtful|dom.HintSidebar)
	return (n.Has(dom.HintNote) && !n.Has(doubtful) || isLabelled) && n.LinkShare() < 0.5
}

// isProse reports whether n is only sentences. A caption has an image beside it, and a promotion
// has something to click.
func isProse(n *dom.Node) bool {
	if n.Has(dom.HintFurniture) || n.Tag != atom.P && n.Tag != atom.Div && n.Tag != atom.Aside {
		return false
	}
	// Not every script marks the end of a sentence, and a footnote's number may follow the mark.
	if !endsSentence(n) && (n.Tag != atom.P || n.Prose() < 2*dom.MinParagraph) {
		return false
	}
	if n.Has(doubtful) && n.Linked > 0 || n.LinkShare() > 0.5 {
		return false
	}
	return n.Tag == atom.P && !n.Has(dom.HintCaption) || !holdsWidget(n) && !followsImage(n)
}

func endsSentence(n *dom.Node) bool {
	for n.Last != nil {
		for n = n.Last; n.Previous != nil && (n.Size == 0 || n.Dropped != 0); {
			n = n.Previous
		}
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(n.Text, " \t\r\n\u00a0\"'”’»)」"))
	return strings.ContainsRune(".!?:…。！？؟।", last)
}

// holdsWidget also looks at what was dropped, such as a button.
func holdsWidget(n *dom.Node) bool {
	for c := n.First; c != nil; c = c.Next {
		switch c.Tag {
		case atom.Img, atom.Picture, atom.Figure, atom.Video, atom.Form, atom.Input, atom.Button, atom.Blockquote:
			return true
		}
		if holdsWidget(c) {
			return true
		}
	}
	return false
}

func followsImage(n *dom.Node) bool {
	for n = n.Previous; n != nil && n.Size == 0; n = n.Previous {
		if n.Tag == atom.Img || holdsWidget(n) {
			return true
		}
	}
	return false
}

// markAsText also gives a note its label, which only its attribute may have.
func markAsText(n *dom.Node) {
	n.Hints = n.Hints&(dom.HintContent|dom.HintArticleBody) | dom.HintText
	for inner := n.Sole(); inner != nil; inner = inner.Sole() {
		inner.Hints &^= doubtful
	}
	n = unwrapped(n)
	n.Hints |= dom.HintText
	label := n.Attr(dom.LabelKey)
	if label != "" && !strings.HasPrefix(textutil.Letters(n.PlainText()), textutil.Letters(label)) {
		n.Prepend(dom.NewElement(atom.P, dom.NewElement(atom.B, dom.NewText(label))))
	}
}
