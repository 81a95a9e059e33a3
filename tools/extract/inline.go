package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

func (r *renderer) inline(n *node) {
	switch n.tag {
	case atom.Br:
		if r.owed == lineGap {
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

func (r *renderer) emphasis(n *node, sign string) {
	if r.plain || r.marked(sign) || r.inHeading && sign == "**" || n.listings+n.tables+n.headings > 0 {
		r.children(n)
		return
	}
	r.pushMark(sign, sign)
	r.children(n)
	r.popMark()
}

// script keeps a superscript or subscript apart, so that 2 to the 31st does not read as 231.
func (r *renderer) script(n *node) {
	switch name := n.tag.String(); {
	case n.linked > 0 || n.nested, r.plain && n.tag == atom.Sub:
		r.children(n)
		return
	case !r.plain:
		r.pushMark("<"+name+">", "</"+name+">")
	case n.size < 8 && strings.ContainsAny(n.plainText(), "0123456789"):
		r.pushMark("^", "")
	default:
		r.pushMark("", "")
	}
	r.children(n)
	r.popMark()
}

// link writes n with content, as a link to where the element a leads.
func (r *renderer) link(n, a *node, content func(*node)) {
	href := a.attr(atom.Href)
	target := ""
	if !r.plain && !r.marked("[") && !(r.inHeading && strings.HasPrefix(href, "#")) {
		target = r.links.target(href)
	}
	if target == "" {
		content(n)
		return
	}
	r.pushMark("[", "]("+target+")")
	content(n)
	r.popMark()
}

func (r *renderer) image(n *node) {
	alt, described := n.lookup(atom.Alt)
	// An empty description is how a page marks decoration.
	if r.plain || n.has(hintPixel) || described && alt == "" && n.parent.tag != atom.Figure {
		return
	}
	if target := r.links.target(n.attr(atom.Src)); target != "" && !r.inHeading {
		r.begin()
		r.out = append(r.out, "!["...)
		alt = oneLine(printable(alt))
		if alt != "" {
			r.out = appendEscaped(r.out, alt, false, r.inCell, true)
		}
		r.out = append(r.out, "]("+target+")"...)
		r.fresh = false
	}
}

func (r *renderer) monospace(n *node) {
	if n.nested {
		r.children(n)
		return
	}
	write := func(n *node) {
		r.codeLines(codeText(n), n.find(func(c *node) bool { return c.tag == atom.Br }) != nil)
	}
	r.anchorsIn(n)
	if a := n.sole(); a != nil && a.isLink() {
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
		line = oneLine(line)
		if line != "" {
			r.codeSpan(line)
		}
	}
	if strings.TrimRight(code, " \n\t") != code {
		r.gap(spaceGap)
	}
}

// formula writes MathML as the TeX it was made from, when the page has that.
func (r *renderer) formula(n *node) {
	tex := n.attr(atom.Alt)
	if source := n.find(func(c *node) bool { return c.tag == atom.Annotation }); source != nil {
		tex = source.plainText()
	}
	tex = oneLine(printable(tex))
	if tex == "" {
		r.children(n)
		return
	}
	if r.inCell && !r.plain {
		tex = strings.ReplaceAll(tex, "|", `\|`)
	}
	fence := "$"
	around := noGap
	if n.has(hintDisplay) {
		fence = "$$"
		around = paragraphGap
	}
	r.gap(around)
	r.begin()
	r.out = append(r.out, fence+tex+fence...)
	r.fresh = false
	r.gap(around)
}

func (r *renderer) checkbox(n *node) {
	if n.attr(atom.Type) != "checkbox" || n.parent.tag != atom.Li && n.parent.tag != atom.P && !n.parent.isCell() {
		return
	}
	if _, checked := n.lookup(atom.Checked); checked {
		r.text("[x] ")
	} else {
		r.text("[ ] ")
	}
}
