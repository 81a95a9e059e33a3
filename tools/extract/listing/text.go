package listing

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// Text is the text of a block of code as a browser lays it out.
func Text(n *dom.Node) string {
	if n.Tag != atom.Div || firstLine(n) == nil {
		return trimBlankLines(InlineText(n))
	}
	// What is between the lines is tooltips and the indentation of the page's source.
	var lines []string
	for line := range n.Children() {
		if line.Has(dom.HintLine) {
			lines = append(lines, strings.TrimSuffix(InlineText(line), "\n"))
		}
	}
	return trimBlankLines(strings.Join(lines, "\n"))
}

// InlineText is the text of a code element, with its white space kept.
func InlineText(n *dom.Node) string {
	if c := n.First; c != nil && c == n.Last && c.IsText() {
		return textutil.Printable(c.Text)
	}
	return textutil.Printable(string(appendCode(nil, n)))
}

func appendCode(out []byte, n *dom.Node) []byte {
	endLine := func() {
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
	}
	afterBlock := false
	for c := range n.Children() {
		switch {
		case c.IsText():
			// White space between line elements belongs to the markup.
			between := afterBlock || c == n.First && c.Next != nil && c.Next.Block
			if !between || c.Size > 0 || !strings.Contains(c.Text, "\n") {
				out = append(out, c.Text...)
			}
		case c.Tag == atom.Br:
			out = append(out, '\n')
		case c.IsCell():
			out = appendCode(out, c)
		case c.Block, c.Has(dom.HintLine) && c.Next != nil && c.Next.Has(dom.HintLine):
			if c.Block {
				endLine()
			}
			if c.Size == 0 && (c.Has(dom.HintLine) || c.Tag == atom.Tr) {
				out = append(out, '\n') // whatever holds an empty line open
				break
			}
			out = appendCode(out, c)
			endLine()
		default:
			out = appendCode(out, c)
		}
		afterBlock = c.Block
	}
	return out
}

func trimBlankLines(code string) string {
	code = strings.TrimRight(code, " \t\n")
	text := len(code) - len(strings.TrimLeft(code, " \t\n"))
	return code[strings.LastIndexByte(code[:text], '\n')+1:]
}
