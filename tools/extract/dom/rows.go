package dom

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// Row is a table row. Once its cells are aligned, a nil cell is a place covered by another cell's span.
type Row struct {
	*Node
	Cells []*Node
}

// TableRows returns the rows of a table, without those of the tables inside it.
func TableRows(table *Node) (rows []Row) {
	table.Walk(func(n *Node) bool {
		if n.Tag != atom.Tr {
			return n.Tag != atom.Table && n.Tag != atom.Caption
		}
		r := Row{Node: n}
		n.Walk(func(c *Node) bool {
			if c.IsCell() {
				r.Cells = append(r.Cells, c)
			}
			return !c.IsCell() && c.Tag != atom.Table
		})
		rows = append(rows, r)
		return false
	})
	return rows
}

// Filled counts the cells that have text.
func (r Row) Filled() (count int) {
	for _, cell := range r.Cells {
		if cell != nil && cell.Size > 0 {
			count++
		}
	}
	return count
}

// HasBlocks reports whether a row holds something that does not fit on one line.
func (r Row) HasBlocks() bool { return r.Listings+r.Headings+r.Tables > 0 }

// IsHeader reports whether a row names the columns.
func (r Row) IsHeader() bool {
	return r.Parent.Tag == atom.Thead ||
		!slices.ContainsFunc(r.Cells, func(c *Node) bool { return c != nil && c.Tag == atom.Td && c.Size > 0 })
}

// IsLayout reports whether a table only places things on the page.
func IsLayout(table *Node, rows []Row) bool {
	if len(rows) == 0 {
		return true
	}
	first := rows[0]
	hasColumns := slices.ContainsFunc(rows, func(r Row) bool { return r.Filled() > 1 })
	if !hasColumns {
		// Only a header shows that the other columns are merely empty.
		return len(first.Cells) < 2 || first.HasBlocks() || !first.IsHeader() || first.Size == 0
	}
	if len(rows) > 1 && first.IsHeader() && first.Filled() > 1 {
		return false
	}
	holdsPage := table.Size > 4000 && table.Linked > 0 || table.Size > 1000 && table.Headings > 0
	saysSo := table.Has(HintLayout) && table.Headings > 0
	return table.Tables > 1 || len(rows) <= 3 && holdsPage || saysSo
}
