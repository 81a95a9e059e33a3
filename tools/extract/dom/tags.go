package dom

import "golang.org/x/net/html/atom"

// isBlock reports whether an element starts a new line.
func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Center,
		atom.Dd, atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset,
		atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4,
		atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Listing,
		atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Plaintext, atom.Pre, atom.Search,
		atom.Section, atom.Summary, atom.Ul, atom.Xmp:
		return true
	}
	return IsTablePart(tag)
}

// IsTablePart reports whether an element is a table, or one of the elements that make one.
func IsTablePart(tag atom.Atom) bool {
	switch tag {
	case atom.Table, atom.Caption, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th:
		return true
	}
	return false
}

// isVoid reports whether an element has no end tag.
func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Basefont, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr,
		atom.Img, atom.Input, atom.Keygen, atom.Link, atom.Meta, atom.Param, atom.Source,
		atom.Track, atom.Wbr:
		return true
	}
	return false
}

// isBoundary reports whether tags inside an element cannot close what is outside it.
func isBoundary(tag atom.Atom) bool {
	switch tag {
	case atom.Table, atom.Td, atom.Th, atom.Caption, atom.Template, atom.Object:
		return true
	}
	return false
}

// IsMonospace reports whether an inline element holds code.
func IsMonospace(tag atom.Atom) bool {
	return tag == atom.Code || tag == atom.Tt || tag == atom.Kbd || tag == atom.Samp
}

// IsList reports whether an element holds li items.
func IsList(tag atom.Atom) bool {
	return tag == atom.Ul || tag == atom.Ol || tag == atom.Menu || tag == atom.Dir
}

// isNeverText reports whether what an element holds is of no use as text.
func isNeverText(tag atom.Atom) bool {
	switch tag {
	case atom.Svg, atom.Template, atom.Select, atom.Datalist, atom.Audio, atom.Video, atom.Canvas, atom.Rp:
		return true
	}
	return false
}

func headingLevel(tag atom.Atom) int {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(tag.String()[1] - '0')
	}
	return 0
}
