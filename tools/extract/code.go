package extract

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// markCode finds the blocks of code, however they are built, and drops their line numbers.
func markCode(root *node) {
	root.walk(func(n *node) bool {
		if n.size == 0 || n.tag == 0 {
			return false
		}
		if n.tag == atom.Table {
			markNumberedTable(n)
		} else {
			n.code = isListing(n)
		}
		if n.code {
			dropGutters(n)
		} else if n.nested {
			dropGutterBeside(n)
		}
		return !n.code
	})
}

func isListing(n *node) bool {
	switch n.tag {
	case atom.Pre:
		// Some sites wrap a whole highlighted block, with its title, in another pre.
		return n.find(func(c *node) bool { return c.tag == atom.Pre }) == nil || !n.nested || n.sole() == nil
	case atom.Listing, atom.Xmp, atom.Plaintext:
		return true
	case atom.Textarea:
		return strings.Contains(strings.TrimSpace(n.first.text), "\n")
	case atom.Code, atom.Tt, atom.Samp:
		// Code of several lines with a block to itself is styled as a listing.
		alone := n.parent.block && n.parent.size == n.size && n.parent.level() == 0 && n.parent.tag != atom.Dt && !n.parent.isCell()
		return alone && n.tables+n.headings == 0 && !hasPre(n) && isMultiline(n)
	case atom.Div:
		if n.has(hintPreformatted) && !n.has(hintLine) || n.has(hintCode) && !n.nested {
			return n.headings+n.tables == 0 && !hasPre(n) && isMultiline(n) && (n.has(hintPreformatted) || isIndented(n))
		}
		if line := firstLine(n); line != nil {
			return n.has(hintCode) || n.parent.has(hintCode) || line.has(hintCode) && line.block
		}
		return strings.Contains(n.attr(atom.Class), "code") && n.has(hintCode) && isIndentedDivs(n)
	}
	return false
}

func hasPre(n *node) bool {
	return n.nested && n.find(func(c *node) bool { return c.tag == atom.Pre }) != nil
}

func isMultiline(n *node) bool {
	// In running text, a newline is only where the page's source was wrapped.
	wraps := n.parent.tag == atom.P || n.parent.tag == atom.Li || n.parent.tag == atom.Dd
	return n.nested || n.find(func(c *node) bool {
		text := c.text
		if c.size == n.size {
			text = strings.TrimSpace(text)
		}
		return c.tag == atom.Br || !wraps && strings.Contains(text, "\n")
	}) != nil
}

// isIndented tells code from the caption or the signature that shares its class: some line
// of it is shifted with no-break spaces, or starts at the margin of the page's source.
func isIndented(n *node) bool {
	return n.find(func(c *node) bool {
		_, rest, _ := strings.Cut(c.text, "\n")
		return strings.Contains(c.text, "\u00a0\u00a0") || rest != "" && rest[0] > ' ' && n.linked == 0
	}) != nil
}

// firstLine returns the first line element of n, or nil if n's text is not laid out in them.
func firstLine(n *node) (first *node) {
	for c := range n.children() {
		switch {
		case c.has(hintLine) && c.headings+c.tables == 0 && c.tag != atom.Hr:
			first = cmp.Or(first, c)
		case c.size > 0 && (first == nil || !c.block || c.tag == atom.P || c.tag == atom.Pre || c.headings > 0):
			return nil
		}
	}
	return first
}

// isIndentedDivs reports whether n is a stack of one-line div elements, some of them indented.
func isIndentedDivs(n *node) (indented bool) {
	for c := range n.children() {
		if c.size > 0 && (c.tag != atom.Div || c.nested) {
			return false
		}
		if text := c.find(func(t *node) bool { return t.text != "" }); text != nil && c.size > 0 {
			indented = indented || strings.HasPrefix(text.text, "  ") || text.text[0] == '\t' || strings.HasPrefix(text.text, "\u00a0")
		}
	}
	return indented
}

// markNumberedTable recognises code beside its line numbers: either one row with all the
// numbers in its first cell, or a row for each line.
func markNumberedTable(table *node) {
	rows := tableRows(table)
	if isColumnOfCode(table, rows) {
		table.code = true
		return
	}
	for _, row := range rows {
		if len(row.cells) != 2 || !isGutterCell(row.cells[0], row.cells[1], len(rows) == 1) {
			return
		}
	}
	for _, row := range rows {
		row.cells[0].dropped = control
	}
	table.code = len(rows) > 1 || len(rows) == 1 && !hasPre(table)
}

// isColumnOfCode recognises a table that has a row for each line and no numbers.
func isColumnOfCode(table *node, rows []row) bool {
	named := table.has(hintCode) || table.parent.has(hintCode) && table.parent.size == table.size
	return named && table.headings == 0 && !hasPre(table) &&
		!slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) != 1 })
}

func isGutterCell(cell, code *node, onlyRow bool) bool {
	if !isLineNumbers(cell) {
		return false
	}
	return cell.has(hintGutter|hintNumbered) && (cell.size > 0 || !onlyRow || code.has(hintCode|hintLine)) ||
		onlyRow && cell.size > 0 && (hasPre(code) || code.has(hintCode))
}

// isLineNumbers reports whether n holds nothing but numbers.
func isLineNumbers(n *node) bool {
	return n.find(func(c *node) bool { return strings.Trim(c.text, "0123456789 \t\n\u00a0.:|") != "" }) == nil
}

func dropGutters(listing *node) {
	listing.walk(func(n *node) bool {
		if n.has(hintGutter|hintUnselectable) && n.size < listing.size && isLineNumbers(n) {
			n.dropped = control
		}
		return n.dropped == 0
	})
}

// dropGutterBeside drops a column of line numbers that stands next to its code.
func dropGutterBeside(parent *node) {
	for n := range parent.children() {
		if n.has(hintGutter) && n.size > 0 && n.size < parent.size && !n.isCell() && isLineNumbers(n) {
			n.dropped = control
		}
	}
}

// listingText is the text of a block of code as a browser lays it out.
func listingText(n *node) string {
	if n.tag != atom.Div || firstLine(n) == nil {
		return codeText(n)
	}
	// What is between the lines is tooltips and the indentation of the page's source.
	var lines []string
	for line := range n.children() {
		if line.has(hintLine) {
			lines = append(lines, strings.TrimSuffix(codeText(line), "\n"))
		}
	}
	return strings.Join(lines, "\n")
}

func codeText(n *node) string {
	if c := n.first; c != nil && c == n.last && c.tag == 0 {
		return printable(c.text)
	}
	return printable(string(appendCode(nil, n)))
}

func appendCode(out []byte, n *node) []byte {
	endLine := func() {
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
	}
	afterBlock := false
	for c := range n.children() {
		switch {
		case c.tag == 0:
			// White space between line elements belongs to the markup.
			if between := afterBlock || c == n.first && c.next != nil && c.next.block; !between || c.size > 0 || !strings.Contains(c.text, "\n") {
				out = append(out, c.text...)
			}
		case c.tag == atom.Br:
			out = append(out, '\n')
		case c.isCell():
			out = appendCode(out, c)
		case c.block, c.has(hintLine) && c.next != nil && c.next.has(hintLine):
			if c.block {
				endLine()
			}
			if c.size == 0 && (c.has(hintLine) || c.tag == atom.Tr) {
				out = append(out, '\n') // whatever holds an empty line open
				break
			}
			out = appendCode(out, c)
			endLine()
		default:
			out = appendCode(out, c)
		}
		afterBlock = c.block
	}
	return out
}

func trimBlankLines(code string) string {
	code = strings.TrimRight(code, " \t\n")
	text := len(code) - len(strings.TrimLeft(code, " \t\n"))
	return code[strings.LastIndexByte(code[:text], '\n')+1:]
}
