package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"
)

// row is a table row. After align, a nil cell is a place covered by another cell's span.
type row struct {
	*node
	cells []*node
}

func tableRows(table *node) (rows []row) {
	table.walk(func(n *node) bool {
		if n.tag != atom.Tr {
			return n.tag != atom.Table && n.tag != atom.Caption
		}
		r := row{node: n}
		n.walk(func(c *node) bool {
			if c.isCell() {
				r.cells = append(r.cells, c)
			}
			return !c.isCell() && c.tag != atom.Table
		})
		rows = append(rows, r)
		return false
	})
	return rows
}

// filled counts the cells that have text.
func (r row) filled() (count int) {
	for _, cell := range r.cells {
		if cell != nil && cell.size > 0 {
			count++
		}
	}
	return count
}

// hasBlocks reports whether a row holds something that does not fit on one line.
func (r row) hasBlocks() bool { return r.listings+r.headings+r.tables > 0 }

func (r row) isHeader() bool {
	return r.parent.tag == atom.Thead ||
		!slices.ContainsFunc(r.cells, func(c *node) bool { return c != nil && c.tag == atom.Td && c.size > 0 })
}

// isLayout reports whether a table only places things on the page.
func isLayout(table *node, rows []row) bool {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.filled() > 1 }) {
		return len(rows) == 0 || len(rows[0].cells) < 2 || rows[0].hasBlocks() || !rows[0].isHeader() || rows[0].size == 0
	}
	if len(rows) > 1 && rows[0].isHeader() && rows[0].filled() > 1 {
		return false
	}
	return table.tables > 1 || len(rows) <= 3 && (table.size > 4000 && table.linked > 0 || table.size > 1000 && table.headings > 0) ||
		table.has(hintLayout) && table.headings > 0
}

func (r *renderer) table(table *node) {
	rows := tableRows(table)
	if r.oneLine != "" || isLayout(table, rows) {
		r.children(table)
		return
	}
	r.outsideCells(table)
	// A heading or a listing with a row to itself divides the table.
	for len(rows) > 0 {
		end := slices.IndexFunc(rows, func(r row) bool { return r.filled() == 1 && r.hasBlocks() })
		if end < 0 {
			end = len(rows)
		}
		r.grid(rows[:end])
		rows = rows[end:]
		if len(rows) > 0 {
			r.node(rows[0].node)
			rows = rows[1:]
		}
	}
}

// outsideCells writes the caption, and the stray content that a browser shows above a table.
func (r *renderer) outsideCells(parent *node) {
	for n := range parent.children() {
		switch {
		case n.isCell():
		case n.tag != atom.Table && n.tag != atom.Caption && (isTablePart(n.tag) || n.find((*node).isCell) != nil):
			if n.tag != atom.Tr {
				r.anchorsOf(n)
			}
			r.outsideCells(n)
		default:
			r.node(n)
		}
	}
}

func (r *renderer) grid(rows []row) {
	r.gap(paragraphGap)
	switch {
	case r.plain:
		r.textRows(rows)
	case slices.ContainsFunc(rows, row.hasBlocks):
		r.htmlRows(rows)
	default:
		r.pipeRows(r.align(rows))
	}
	r.gap(paragraphGap)
}

// align puts each cell in its column, by leaving empty the places that spans cover.
func (r *renderer) align(rows []row) []row {
	var until []int // for each column, the first row that is not covered from above
	for y := range rows {
		var cells []*node
		for _, cell := range rows[y].cells {
			for len(cells) < len(until) && until[len(cells)] > y && r.spend() {
				cells = append(cells, nil)
			}
			width := span(cell, atom.Colspan)
			height := span(cell, atom.Rowspan)
			if width > maxSpan {
				width = 1 // such a number means "the whole row"
			}
			for ; width > 0 && (cell != nil || r.spend()); width-- {
				for len(until) <= len(cells) {
					until = append(until, 0)
				}
				until[len(cells)] = y + height
				cells = append(cells, cell)
				cell = nil
			}
		}
		for len(cells) > 0 && cells[len(cells)-1] == nil {
			cells = cells[:len(cells)-1]
		}
		rows[y].cells = cells
	}
	return rows
}

// spend takes one empty cell from the page's allowance, and reports whether there was one.
func (r *renderer) spend() bool {
	r.spanned++
	if r.spanned == maxSpanned+1 {
		r.doc.warn("Table spans cover over %d cells, so later columns may not line up.", maxSpanned)
	}
	return r.spanned <= maxSpanned
}

func span(cell *node, key atom.Atom) int {
	value, ok := cell.lookup(key)
	if !ok {
		return 1
	}
	n, _ := strconv.Atoi(strings.TrimSpace(value))
	return min(max(n, 1), maxNodes)
}

func (r *renderer) pipeRows(rows []row) {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row.cells))
	}
	started := false
	for _, row := range rows {
		r.gap(lineGap)
		if row.size == 0 && row.find(func(n *node) bool { return n.tag == atom.Img }) == nil || r.full() {
			r.anchorsIn(row.node)
			continue
		}
		if started {
			// Short rows are valid, so one very wide row does not widen the others.
			r.pipeRow(row, min(columns, len(row.cells)+16))
			continue
		}
		// Markdown has no table without a header, so a missing one is left empty.
		started = true
		if row.isHeader() {
			r.pipeRow(row, columns)
		} else {
			r.syntax("|" + strings.Repeat(" |", columns))
		}
		r.gap(lineGap)
		r.syntax("|" + strings.Repeat("---|", columns))
		r.gap(lineGap)
		if !row.isHeader() {
			r.pipeRow(row, columns)
		}
	}
}

func (r *renderer) pipeRow(row row, columns int) {
	r.anchorsOf(row.node)
	r.syntax("|")
	r.oneLine = "<br>"
	r.inCell = true
	for _, cell := range row.cells {
		if cell != nil {
			r.out = append(r.out, ' ')
			r.cell(cell)
		}
		r.out = append(r.out, " |"...)
	}
	r.oneLine = ""
	r.inCell = false
	r.out = append(r.out, strings.Repeat(" |", columns-len(row.cells))...)
}

func (r *renderer) cell(cell *node) {
	r.fresh = true
	r.anchorsOf(cell)
	r.children(cell)
	r.suspendMarks()
	r.fresh = false
	r.owed = noGap
}

// htmlRows writes a table whose cells hold blocks, which only HTML can express in Markdown.
func (r *renderer) htmlRows(rows []row) {
	r.syntax("<table>")
	for _, row := range rows {
		r.gap(lineGap)
		r.anchorsOf(row.node)
		r.syntax("<tr>")
		for _, cell := range row.cells {
			r.htmlCell(cell)
		}
		r.syntax("</tr>")
	}
	r.gap(lineGap)
	r.syntax("</table>")
}

func (r *renderer) htmlCell(cell *node) {
	tag := "<" + cell.tag.String()
	for _, key := range [...]atom.Atom{atom.Colspan, atom.Rowspan} {
		if n := span(cell, key); n > 1 {
			tag += " " + key.String() + `="` + strconv.Itoa(min(n, maxSpan)) + `"`
		}
	}
	r.syntax(tag + ">")
	if cell.listings+cell.headings+cell.tables > 0 {
		r.block(cell)
	} else {
		r.oneLine = "<br>"
		r.cell(cell)
		r.oneLine = ""
	}
	r.syntax("</" + cell.tag.String() + ">")
}

func (r *renderer) textRows(rows []row) {
	for _, row := range rows {
		r.gap(lineGap)
		if row.size == 0 {
			continue
		}
		if row.hasBlocks() {
			r.children(row.node)
			continue
		}
		r.settle()
		r.oneLine = " "
		for i, cell := range row.cells {
			if i > 0 {
				r.out = append(r.out, '\t')
			}
			r.cell(cell)
		}
		r.oneLine = ""
	}
}
