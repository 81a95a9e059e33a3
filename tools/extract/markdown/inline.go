package markdown

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/listing"
	"pairhelm/tools/extract/textutil"
)

func (r *renderer) inline(n *dom.Node) {
	switch n.Tag {
	case atom.Br:
		if r.pendingGap == lineGap {
			r.gap(paragraphGap)
		}
		r.gap(lineGap)
	case atom.A:
		r.link(n, n, r.children)
	case atom.Img:
		r.image(n)
	case atom.B, atom.Strong:
		r.emphasis(n, "**")
	case atom.I, atom.Em, atom.Var:
		r.emphasis(n, "*")
	case atom.Del, atom.S, atom.Strike:
		r.emphasis(n, "~~")
	case atom.Sup, atom.Sub:
		r.script(n)
	case atom.Code, atom.Tt, atom.Kbd, atom.Samp:
		r.monospace(n)
	case atom.Math:
		r.formula(n)
	case atom.Ruby:
		r.ruby(n)
	case atom.Input:
		r.checkbox(n)
	case atom.Q:
		r.text("“")
		r.children(n)
		r.text("”")
	case atom.Button, atom.Label, atom.Textarea:
		r.children(n)
		r.gap(spaceGap)
	default:
		r.children(n)
	}
}

func (r *renderer) emphasis(n *dom.Node, sign string) {
	if r.plain || r.marked(sign) || r.inHeading && sign == "**" || n.Listings+n.Tables+n.Headings > 0 {
		r.children(n)
		return
	}
	r.pushMark(sign, sign)
	r.children(n)
	r.popMark()
}

// script keeps a superscript or subscript apart, so that 2 to the 31st does not read as 231.
func (r *renderer) script(n *dom.Node) {
	switch name := n.Tag.String(); {
	case n.Linked > 0, r.plain && n.Tag == atom.Sub:
		r.children(n)
		return
	case !r.plain:
		r.pushMark("<"+name+">", "</"+name+">")
	case n.Size < 8 && strings.ContainsAny(n.PlainText(), "0123456789"):
		r.pushMark("^", "")
	default:
		r.pushMark("", "")
	}
	r.children(n)
	r.popMark()
}

// ruby writes a word in one piece, and then its reading.
func (r *renderer) ruby(n *dom.Node) {
	var reading strings.Builder
	for c := range n.Children() {
		if c.Tag == atom.Rt || c.Tag == atom.Rtc {
			reading.WriteString(c.PlainText())
		} else if !c.IsText() || c.Size > 0 {
			r.node(c)
		}
	}
	if reading.Len() > 0 {
		r.text("(" + reading.String() + ")")
	}
}

// link writes n with content, as a link to where the element a leads.
func (r *renderer) link(n, a *dom.Node, content func(*dom.Node)) {
	href := a.Attr(atom.Href)
	target := ""
	if !r.plain && !r.marked("[") && !(r.inHeading && strings.HasPrefix(href, "#")) {
		target = r.links.Target(href)
	}
	if target == "" {
		content(n)
		return
	}
	r.pushLink(target)
	content(n)
	r.popMark()
}

func (r *renderer) image(n *dom.Node) {
	alt, described := n.Lookup(atom.Alt)
	// An empty description is how a page marks decoration.
	if r.plain || n.Has(dom.HintPixel) || described && alt == "" && n.Parent.Tag != atom.Figure {
		return
	}
	if target := r.links.Target(n.Attr(atom.Src)); target != "" && !r.inHeading {
		r.begin()
		start := len(r.out)
		r.out = append(r.out, "!["...)
		alt = textutil.OneLine(textutil.Printable(alt))
		if alt != "" {
			r.out = appendEscaped(r.out, alt, false, r.inCell, true)
		}
		r.out = append(r.out, "]("+target+")"...)
		r.written = append(r.written, Link{Start: start, End: len(r.out), Target: target, IsImage: true})
		r.atLineStart = false
	}
}

func (r *renderer) monospace(n *dom.Node) {
	if n.Nested {
		r.children(n)
		return
	}
	write := func(n *dom.Node) {
		r.codeLines(listing.InlineText(n), n.Find(func(c *dom.Node) bool { return c.Tag == atom.Br }) != nil)
	}
	r.anchorsIn(n)
	if a := n.Sole(); a != nil && a.IsLink() {
		r.link(n, a, write)
	} else {
		write(n)
	}
}

// codeLines writes code within a line of text, as one span or one for each of its lines.
func (r *renderer) codeLines(code string, keepLines bool) {
	if strings.TrimLeft(code, " \n\t") != code {
		r.gap(spaceGap)
	}
	if !keepLines {
		code = strings.ReplaceAll(code, "\n", " ")
	}
	for i, line := range strings.Split(code, "\n") {
		if i > 0 {
			r.gap(lineGap)
		}
		line = textutil.OneLine(line)
		if line != "" {
			r.codeSpan(line)
		}
	}
	if strings.TrimRight(code, " \n\t") != code {
		r.gap(spaceGap)
	}
}

// formula writes MathML as TeX.
func (r *renderer) formula(n *dom.Node) {
	tex := textutil.OneLine(textutil.Printable(texOf(n)))
	if tex == "" {
		return
	}
	if r.inCell && !r.plain {
		tex = strings.ReplaceAll(tex, "|", `\|`)
	}
	fence := "$"
	around := noGap
	if n.Has(dom.HintDisplay) {
		fence = "$$"
		around = paragraphGap
	}
	r.gap(around)
	r.begin()
	r.out = append(r.out, fence+tex+fence...)
	r.atLineStart = false
	r.gap(around)
}

func (r *renderer) checkbox(n *dom.Node) {
	if n.Attr(atom.Type) != "checkbox" || n.Parent.Tag != atom.Li && n.Parent.Tag != atom.P && !n.Parent.IsCell() {
		return
	}
	if _, checked := n.Lookup(atom.Checked); checked {
		r.text("[x] ")
	} else {
		r.text("[ ] ")
	}
}
