package markdown

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

const (
	maxIconLabel = 15        // bytes; a longer description is that of a picture
	maxSpan      = 100       // columns that one table cell may cover
	maxSpanned   = 1_000_000 // empty cells that a page's spans may add
)

func (r *renderer) table(table *dom.Node) {
	rows := dom.TableRows(table)
	if r.oneLine != "" || dom.IsLayout(table, rows) {
		r.children(table)
		return
	}
	r.outsideCells(table)
	// A heading or a listing with a row to itself divides the table.
	for len(rows) > 0 {
		end := slices.IndexFunc(rows, func(r dom.Row) bool { return r.Filled() == 1 && r.HasBlocks() })
		if end < 0 {
			end = len(rows)
		}
		r.grid(rows[:end])
		rows = rows[end:]
		if len(rows) > 0 {
			r.node(rows[0].Node)
			rows = rows[1:]
		}
	}
}

// outsideCells writes the caption, and the stray content that a browser shows above a table.
func (r *renderer) outsideCells(parent *dom.Node) {
	for n := range parent.Children() {
		switch {
		case n.IsCell():
		case n.Tag != atom.Table && n.Tag != atom.Caption && (dom.IsTablePart(n.Tag) || n.Find((*dom.Node).IsCell) != nil):
			if n.Tag != atom.Tr {
				r.anchorsOf(n)
			}
			r.outsideCells(n)
		default:
			r.node(n)
		}
	}
}

func (r *renderer) grid(rows []dom.Row) {
	r.gap(paragraphGap)
	switch {
	case r.plain:
		r.textRows(rows)
	case slices.ContainsFunc(rows, dom.Row.HasBlocks):
		r.htmlRows(rows)
	default:
		r.pipeRows(r.align(rows))
	}
	r.gap(paragraphGap)
}

// align puts each cell in its column, by leaving empty the places that spans cover.
func (r *renderer) align(rows []dom.Row) []dom.Row {
	var until []int // for each column, the first row that is not covered from above
	for y := range rows {
		var cells []*dom.Node
		for _, cell := range rows[y].Cells {
			for len(cells) < len(until) && until[len(cells)] > y && r.takeSpannedCell() {
				cells = append(cells, nil)
			}
			width := span(cell, atom.Colspan)
			height := span(cell, atom.Rowspan)
			if width > maxSpan {
				width = 1 // such a number means "the whole row"
			}
			for ; width > 0 && (cell != nil || r.takeSpannedCell()); width-- {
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
		rows[y].Cells = cells
	}
	return rows
}

// takeSpannedCell takes one empty cell from the page's allowance, and reports whether there was one.
func (r *renderer) takeSpannedCell() bool {
	r.spanned++
	if r.spanned == maxSpanned+1 {
		r.doc.Warn("Table spans cover over %d cells, so later columns may not line up.", maxSpanned)
	}
	return r.spanned <= maxSpanned
}

func span(cell *dom.Node, key atom.Atom) int {
	value, ok := cell.Lookup(key)
	if !ok {
		return 1
	}
	n, _ := strconv.Atoi(strings.TrimSpace(value))
	return min(max(n, 1), maxSpanned)
}

func (r *renderer) pipeRows(rows []dom.Row) {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row.Cells))
	}
	started := false
	for _, row := range rows {
		r.gap(lineGap)
		if row.Size == 0 && row.Find(func(n *dom.Node) bool { return n.Tag == atom.Img }) == nil || r.full() {
			r.anchorsIn(row.Node)
			continue
		}
		if started {
			// Short rows are valid, so one very wide row does not widen the others.
			r.pipeRow(row, min(columns, len(row.Cells)+16))
			continue
		}
		// Markdown has no table without a header, so a missing one is left empty.
		started = true
		if row.IsHeader() {
			r.pipeRow(row, columns)
		} else {
			r.syntax("|" + strings.Repeat(" |", columns))
		}
		r.gap(lineGap)
		r.syntax("|" + strings.Repeat("---|", columns))
		r.gap(lineGap)
		if !row.IsHeader() {
			r.pipeRow(row, columns)
		}
	}
}

func (r *renderer) pipeRow(row dom.Row, columns int) {
	r.anchorsOf(row.Node)
	r.syntax("|")
	r.oneLine = "<br>"
	r.inCell = true
	for _, cell := range row.Cells {
		if cell != nil {
			r.out = append(r.out, ' ')
			r.cell(cell)
		}
		r.out = append(r.out, " |"...)
	}
	r.oneLine = ""
	r.inCell = false
	r.out = append(r.out, strings.Repeat(" |", columns-len(row.Cells))...)
}

func (r *renderer) cell(cell *dom.Node) {
	r.atLineStart = true
	r.anchorsOf(cell)
	r.children(cell)
	// Plain text has no images, but an icon that is all of a cell is its value.
	if r.plain && cell.Size == 0 {
		if image := cell.Find(func(n *dom.Node) bool { return n.Tag == atom.Img }); image != nil && len(image.Attr(atom.Alt)) <= maxIconLabel {
			r.text(image.Attr(atom.Alt))
		}
	}
	r.suspendMarks()
	r.atLineStart = false
	r.pendingGap = noGap
}

// htmlRows writes a table whose cells hold blocks, which only HTML can express in Markdown.
func (r *renderer) htmlRows(rows []dom.Row) {
	r.syntax("<table>")
	for _, row := range rows {
		r.gap(lineGap)
		r.anchorsOf(row.Node)
		r.syntax("<tr>")
		for _, cell := range row.Cells {
			r.htmlCell(cell)
		}
		r.syntax("</tr>")
	}
	r.gap(lineGap)
	r.syntax("</table>")
}

func (r *renderer) htmlCell(cell *dom.Node) {
	tag := "<" + cell.Tag.String()
	for _, key := range [...]atom.Atom{atom.Colspan, atom.Rowspan} {
		if n := span(cell, key); n > 1 {
			tag += " " + key.String() + `="` + strconv.Itoa(min(n, maxSpan)) + `"`
		}
	}
	r.syntax(tag + ">")
	if cell.Listings+cell.Headings+cell.Tables > 0 {
		r.block(cell)
	} else {
		r.oneLine = "<br>"
		r.cell(cell)
		r.oneLine = ""
	}
	r.syntax("</" + cell.Tag.String() + ">")
}

func (r *renderer) textRows(rows []dom.Row) {
	for _, row := range rows {
		r.gap(lineGap)
		if row.Size == 0 {
			continue
		}
		if row.HasBlocks() {
			r.children(row.Node)
			continue
		}
		r.writePending()
		r.oneLine = " "
		for i, cell := range row.Cells {
			if i > 0 {
				r.out = append(r.out, '\t')
			}
			r.cell(cell)
		}
		r.oneLine = ""
	}
}
