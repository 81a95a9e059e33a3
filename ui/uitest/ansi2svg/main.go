// Command ansi2svg draws the terminal frame on its standard input as an SVG picture.
// Every character is put in its cell, and box lines are drawn rather than typeset, so
// that they join as they do in a terminal.
package main

import (
	"flag"
	"fmt"
	"html"
	"image/color"
	"io"
	"log"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/cellbuf"
)

const (
	cellWidth, cellHeight = 9, 19
	margin                = 14
)

// strokes are paths from the middle of a cell.
var strokes = map[rune]string{
	'─': "m-4.5 0h9", '│': "m0-9.5v19", '├': "h4.5m-4.5-9.5v19", '┤': "h-4.5m4.5-9.5v19", '┬': "v9.5m-4.5-9.5h9", '┴': "v-9.5m-4.5 9.5h9",
	'╭': "m0 9.5v-5q0-4.5 4.5-4.5", '╮': "m0 9.5v-5q0-4.5-4.5-4.5", '╰': "m0-9.5v5q0 4.5 4.5 4.5", '╯': "m0-9.5v5q0 4.5-4.5 4.5",
}

func main() {
	light := flag.Bool("light", false, "draw a terminal with a light background")
	flag.Parse()
	frame, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	p := picture{ink: "#d5d9e3", paper: "#16181f"}
	if *light {
		p = picture{ink: "#1f2328", paper: "#ffffff"}
	}
	fmt.Print(p.draw(strings.TrimRight(string(frame), "\n")))
}

type picture struct {
	ink, paper   string
	below, above strings.Builder
}

func (p *picture) draw(frame string) string {
	columns, rows := lipgloss.Size(frame)
	cells := cellbuf.NewBuffer(columns, rows)
	cellbuf.SetContent(cells, frame)
	for y := range rows {
		for x := range columns {
			if cell := cells.Cell(x, y); cell != nil && cell.Width > 0 {
				p.put(cell, margin+x*cellWidth, margin+y*cellHeight)
			}
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="DejaVu Sans Mono" font-size="15">`+
		`<rect width="100%%" height="100%%" rx="8" fill="%s"/><g shape-rendering="crispEdges">%s</g>%s</svg>`,
		columns*cellWidth+2*margin, rows*cellHeight+2*margin, p.paper, &p.below, &p.above)
}

func (p *picture) put(cell *cellbuf.Cell, x, y int) {
	style, width := cell.Style, cell.Width*cellWidth
	ink, paper := hex(style.Fg, p.ink), hex(style.Bg, p.paper)
	if style.Attrs&cellbuf.ReverseAttr != 0 {
		ink, paper = paper, ink
	}
	if paper != p.paper {
		fmt.Fprintf(&p.below, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, cellHeight, paper)
	}
	if style.UlStyle != cellbuf.NoUnderline {
		fmt.Fprintf(&p.below, `<rect x="%d" y="%d" width="%d" height="1" fill="%s"/>`, x, y+cellHeight-3, width, ink)
	}
	look := ""
	for _, trait := range []struct {
		attr cellbuf.AttrMask
		svg  string
	}{{cellbuf.BoldAttr, ` font-weight="bold"`}, {cellbuf.ItalicAttr, ` font-style="italic"`}, {cellbuf.FaintAttr, ` opacity="0.6"`}} {
		if style.Attrs&trait.attr != 0 {
			look += trait.svg
		}
	}
	if path, isLine := strokes[cell.Rune]; isLine {
		fmt.Fprintf(&p.above, `<path d="M%d.5 %d.5%s" fill="none" stroke="%s"%s/>`, x+cellWidth/2, y+cellHeight/2, path, ink, look)
	} else if cell.Rune != ' ' {
		fmt.Fprintf(&p.above, `<text x="%d" y="%d" fill="%s"%s>%s</text>`, x, y+cellHeight-5, ink, look, html.EscapeString(cell.String()))
	}
}

func hex(c color.Color, unset string) string {
	if c == nil {
		return unset
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
