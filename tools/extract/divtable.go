package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// markTables turns tables that are built from other elements into table elements.
func markTables(root *node) {
	root.walk(func(n *node) bool {
		if tag := tableRole(n); tag != 0 {
			n.tag = tag
			n.block = true
		}
		if n.tag == atom.Div && strings.Contains(n.attr(atom.Class), "table") {
			groupIntoRows(n)
		}
		return n.tag != atom.Pre
	})
}

// tableRole returns the part of a table that a plain element says it is, or zero.
func tableRole(n *node) atom.Atom {
	if n.tag != atom.Div && n.tag != atom.Span {
		return 0
	}
	switch n.attr(roleKey) {
	case "table", "grid":
		return atom.Table
	case "row":
		return atom.Tr
	case "cell", "gridcell":
		return atom.Td
	case "columnheader", "rowheader":
		return atom.Th
	}
	return 0
}

// groupIntoRows rebuilds a CSS grid, a flat run of cells whose headers tell how many make a row.
func groupIntoRows(grid *node) {
	var cells []*node
	for c := range grid.children() {
		if c.tag == atom.Div {
			cells = append(cells, c)
		} else if c.size > 0 {
			return
		}
	}
	columns := slices.IndexFunc(cells, func(c *node) bool { return !c.has(hintHeader) })
	if columns < 2 || len(cells)%columns != 0 {
		return
	}
	grid.tag = atom.Table
	grid.removeChildren()
	for i, cell := range cells {
		if i%columns == 0 {
			grid.append(&node{tag: atom.Tr, block: true})
		}
		cell.next = nil
		cell.tag = atom.Td
		if i < columns {
			cell.tag = atom.Th
		}
		grid.last.append(cell)
	}
}
