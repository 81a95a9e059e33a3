// Package listing finds blocks of code, however a highlighter built them, and reads their text
// and language.
package listing

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// Mark finds the blocks of code, however they are built, and drops their line numbers.
func Mark(root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		if n.Size == 0 {
			return false
		}
		if n.Tag == atom.Table {
			markNumberedTable(n)
		} else {
			n.Code = isListing(n)
		}
		if n.Code {
			dropGutters(n)
		} else if n.Nested {
			dropGutterBeside(n)
		}
		return !n.Code
	})
}

func isListing(n *dom.Node) bool {
	switch n.Tag {
	case atom.Pre:
		// Some sites wrap a whole highlighted block, with its title, in another pre.
		return n.Find(func(c *dom.Node) bool { return c.Tag == atom.Pre }) == nil || n.Sole() == nil
	case atom.Listing, atom.Xmp, atom.Plaintext:
		return true
	case atom.Textarea:
		return strings.Contains(strings.TrimSpace(n.First.Text), "\n")
	case atom.Code, atom.Tt, atom.Samp:
		// Code of several lines with a block to itself is styled as a listing.
		alone := n.Parent.Block && n.Parent.Size == n.Size && n.Parent.Level() == 0 && n.Parent.Tag != atom.Dt && !n.Parent.IsCell()
		return alone && n.Tables+n.Headings == 0 && !n.HasPre() && isMultiline(n)
	case atom.Div:
		if n.Has(dom.HintPreformatted) && !n.Has(dom.HintLine) || n.Has(dom.HintCode) && !n.Nested {
			return n.Headings+n.Tables == 0 && !n.HasPre() && isMultiline(n) && (n.Has(dom.HintPreformatted) || isIndented(n))
		}
		if line := firstLine(n); line != nil {
			return n.Has(dom.HintCode) || n.Parent.Has(dom.HintCode) || line.Has(dom.HintCode)
		}
		return strings.Contains(n.Attr(atom.Class), "code") && n.Has(dom.HintCode) && isIndentedDivs(n)
	}
	return false
}

func isMultiline(n *dom.Node) bool {
	// In running text, a newline is only where the page's source was wrapped.
	wraps := n.Parent.Tag == atom.P || n.Parent.Tag == atom.Li || n.Parent.Tag == atom.Dd
	return n.Nested || n.Find(func(c *dom.Node) bool {
		text := c.Text
		if c.Size == n.Size {
			text = strings.TrimSpace(text)
		}
		return c.Tag == atom.Br || !wraps && strings.Contains(text, "\n")
	}) != nil
}

// isIndented tells code from the caption or the signature that shares its class: some line
// of it is shifted with no-break spaces, or starts at the margin of the page's source.
func isIndented(n *dom.Node) bool {
	return n.Find(func(c *dom.Node) bool {
		_, rest, _ := strings.Cut(c.Text, "\n")
		return strings.Contains(c.Text, "\u00a0\u00a0") || rest != "" && rest[0] > ' ' && n.Linked == 0
	}) != nil
}

// firstLine returns the first line element of n, or nil if n's text is not laid out in them.
func firstLine(n *dom.Node) (first *dom.Node) {
	for c := range n.Children() {
		switch {
		case c.Has(dom.HintLine) && c.Headings+c.Tables == 0:
			first = cmp.Or(first, c)
		case c.Size > 0 && (first == nil || !c.Block || c.Tag == atom.P || c.Tag == atom.Pre || c.Headings > 0):
			return nil
		}
	}
	return first
}

// isIndentedDivs reports whether n is a stack of one-line div elements, some of them indented.
func isIndentedDivs(n *dom.Node) (indented bool) {
	for c := range n.Children() {
		if c.Size > 0 && (c.Tag != atom.Div || c.Nested) {
			return false
		}
		if text := c.Find(func(t *dom.Node) bool { return t.Text != "" }); text != nil && c.Size > 0 {
			indented = indented || strings.HasPrefix(text.Text, "  ") || text.Text[0] == '\t' || strings.HasPrefix(text.Text, "\u00a0")
		}
	}
	return indented
}

// markNumberedTable recognises code beside its line numbers: either one row with all the
// numbers in its first cell, or a row for each line.
func markNumberedTable(table *dom.Node) {
	rows := dom.TableRows(table)
	if isColumnOfCode(table, rows) {
		table.Code = true
		return
	}
	for _, row := range rows {
		if len(row.Cells) != 2 || !isGutterCell(row.Cells[0], row.Cells[1], len(rows) == 1) {
			return
		}
	}
	for _, row := range rows {
		row.Cells[0].Dropped = dom.Control
	}
	table.Code = len(rows) > 1 || len(rows) == 1 && !table.HasPre()
}

// isColumnOfCode recognises a table that has a row for each line and no numbers.
func isColumnOfCode(table *dom.Node, rows []dom.Row) bool {
	named := table.Has(dom.HintCode) || table.Parent.Has(dom.HintCode) && table.Parent.Size == table.Size
	return named && table.Headings == 0 && !table.HasPre() &&
		!slices.ContainsFunc(rows, func(r dom.Row) bool { return len(r.Cells) != 1 })
}

func isGutterCell(cell, code *dom.Node, onlyRow bool) bool {
	if !isLineNumbers(cell) {
		return false
	}
	return cell.Has(dom.HintGutter|dom.HintNumbered) && (cell.Size > 0 || !onlyRow || code.Has(dom.HintCode|dom.HintLine)) ||
		onlyRow && cell.Size > 0 && (code.HasPre() || code.Has(dom.HintCode))
}

// isLineNumbers reports whether n holds nothing but numbers.
func isLineNumbers(n *dom.Node) bool {
	return n.Find(func(c *dom.Node) bool { return strings.Trim(c.Text, "0123456789 \t\n\u00a0.:|") != "" }) == nil
}

func dropGutters(listing *dom.Node) {
	listing.Walk(func(n *dom.Node) bool {
		if n.Has(dom.HintGutter|dom.HintUnselectable) && n.Size < listing.Size && isLineNumbers(n) {
			n.Dropped = dom.Control
		}
		return n.Dropped == 0
	})
}

// dropGutterBeside drops a column of line numbers that stands next to its code.
func dropGutterBeside(parent *dom.Node) {
	for n := range parent.Children() {
		if n.Has(dom.HintGutter) && n.Size > 0 && n.Size < parent.Size && !n.IsCell() && isLineNumbers(n) {
			n.Dropped = dom.Control
		}
	}
}
