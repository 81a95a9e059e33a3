package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// markTables turns tables that are built from other elements into table elements.
func markTables(root *node) {
	root.walk(func(n *node) bool {
		switch n.attr(roleKey) {
		case "table", "grid":
			n.tag, n.block = atom.Table, true
		case "row":
			n.tag, n.block = atom.Tr, true
		case "cell", "gridcell":
			n.tag, n.block = atom.Td, true
		case "columnheader", "rowheader":
			n.tag, n.block = atom.Th, true
		}
		if n.tag == atom.Div && strings.Contains(n.attr(atom.Class), "table") {
			groupIntoRows(n)
		}
		return n.tag != atom.Pre
	})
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
	grid.tag, grid.first, grid.last = atom.Table, nil, nil
	for i, cell := range cells {
		if i%columns == 0 {
			grid.append(&node{tag: atom.Tr, block: true})
		}
		if cell.tag, cell.next = atom.Td, nil; i < columns {
			cell.tag = atom.Th
		}
		grid.last.append(cell)
	}
}
