package prepare

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// markTables turns tables that are built from other elements into table elements.
func markTables(root *dom.Node) {
	root.Walk(func(n *dom.Node) bool {
		if tag := tableRole(n); tag != 0 {
			n.Tag = tag
			n.Block = true
		}
		if n.Tag == atom.Div && strings.Contains(n.Attr(atom.Class), "table") {
			groupIntoRows(n)
		}
		return n.Tag != atom.Pre
	})
}

// tableRole returns the part of a table that a plain element says it is, or zero.
func tableRole(n *dom.Node) atom.Atom {
	if n.Tag != atom.Div && n.Tag != atom.Span {
		return 0
	}
	switch n.Attr(dom.RoleKey) {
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
func groupIntoRows(grid *dom.Node) {
	var cells []*dom.Node
	for c := range grid.Children() {
		if c.Tag == atom.Div {
			cells = append(cells, c)
		} else if c.Size > 0 {
			return
		}
	}
	columns := slices.IndexFunc(cells, func(c *dom.Node) bool { return !c.Has(dom.HintHeader) })
	if columns < 2 || len(cells)%columns != 0 {
		return
	}
	grid.Tag = atom.Table
	grid.RemoveChildren()
	for i, cell := range cells {
		if i%columns == 0 {
			grid.Append(&dom.Node{Tag: atom.Tr, Block: true})
		}
		cell.Next = nil
		cell.Tag = atom.Td
		if i < columns {
			cell.Tag = atom.Th
		}
		grid.Last.Append(cell)
	}
}
