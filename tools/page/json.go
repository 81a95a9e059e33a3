package page

import (
	"bytes"
	"encoding/json"
	"strings"

	"pairhelm/tools/fetch"
)

// JSON whose lines are longer than this on average was not laid out for people.
const maxMeanLineBytes = 1000

// isJSON goes by the bytes, since servers send JSON under every content type.
func isJSON(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && json.Valid(text)
}

func (p *Page) setJSON(text []byte) {
	if cells, ok := notebookMarkdown(text); ok {
		p.Content.Text = cells
		p.IsMarkdown = true
		p.Origin = "a Jupyter notebook's cells and text outputs"
		return
	}
	lines := 1 + bytes.Count(bytes.TrimSpace(text), []byte("\n"))
	if len(text)/lines <= maxMeanLineBytes {
		p.Content.Text = string(text)
		return
	}
	indent := "  "
	// Indentation grows with the square of the depth.
	if indentSteps(text) > 2*fetch.MaxBytes {
		indent = ""
	}
	var out bytes.Buffer
	_ = json.Indent(&out, text, "", indent) // It is valid.
	p.Content.Text = strings.TrimSpace(out.String()) + "\n"
	p.Origin = "JSON, laid out in lines"
}

// indentSteps adds up the depths of the lines that JSON would be laid out in.
func indentSteps(text []byte) (steps int) {
	depth := 0
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{', c == '[':
			depth++
			steps += 2 * depth
		case c == '}', c == ']':
			depth--
		case c == ',':
			steps += depth
		}
	}
	return steps
}
