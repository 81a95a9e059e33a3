package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pairhelm/tools/extract"
	"pairhelm/tools/extract/markdown"
)

var colours = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// notebook is a Jupyter notebook, in version 4 of the format.
type notebook struct {
	Format   int    `json:"nbformat"`
	Cells    []cell `json:"cells"`
	Metadata struct {
		Kernel struct {
			Language string `json:"language"`
		} `json:"kernelspec"`
		Language struct {
			Name string `json:"name"`
		} `json:"language_info"`
	} `json:"metadata"`
}

type cell struct {
	Type    string    `json:"cell_type"`
	Source  multiline `json:"source"`
	Outputs []output  `json:"outputs"`
}

type output struct {
	Text      multiline            `json:"text"`
	Data      map[string]multiline `json:"data"` // By media type.
	Error     string               `json:"ename"`
	Message   string               `json:"evalue"`
	Traceback []string             `json:"traceback"`
}

// multiline is a text that is saved whole, or as a list of lines. Other JSON stands for itself.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var whole string
	var lines []string
	switch {
	case json.Unmarshal(data, &whole) == nil:
		*m = multiline(whole)
	case json.Unmarshal(data, &lines) == nil:
		*m = multiline(strings.Join(lines, ""))
	default:
		*m = multiline(data)
	}
	return nil
}

// notebookMarkdown reports false for JSON that is no notebook.
func notebookMarkdown(data []byte) (string, bool) {
	var book notebook
	if !bytes.Contains(data, []byte(`"nbformat"`)) || json.Unmarshal(data, &book) != nil || book.Format < 4 || len(book.Cells) == 0 {
		return "", false
	}
	language := regexp.MustCompile(`^[\w+#-]*`).FindString(cmp.Or(book.Metadata.Language.Name, book.Metadata.Kernel.Language))
	embedded := regexp.MustCompile(`data:image/[\w.+-]+;base64,[\w+/=]+`)
	var blocks []string
	for _, c := range book.Cells {
		switch c.Type {
		case "markdown":
			blocks = append(blocks, strings.TrimSpace(embedded.ReplaceAllString(string(c.Source), "embedded")))
		case "code":
			blocks = append(blocks, fenced(string(c.Source), language))
		default:
			blocks = append(blocks, fenced(string(c.Source), ""))
		}
		for _, o := range c.Outputs {
			if text := o.markdown(); text != "" {
				blocks = append(blocks, "Output:", embedded.ReplaceAllString(text, "embedded"))
			}
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	return strings.Join(blocks, "\n\n") + "\n", true
}

// markdown gives the one form of an output that says most in words.
func (o output) markdown() string {
	plain := cmp.Or(string(o.Text), string(o.Data["text/plain"]))
	// Beside a richer form, the plain one may only name an object: <IPython.core.display.HTML object>.
	isStandIn := plain == "" || strings.HasPrefix(plain, "<") && strings.HasSuffix(plain, ">") && !strings.Contains(plain, "\n")
	isImage := slices.ContainsFunc(slices.Collect(maps.Keys(o.Data)), func(media string) bool { return strings.HasPrefix(media, "image/") })
	switch {
	case o.Error != "":
		return fenced(asShown(o.failure()), "")
	case o.Data["text/markdown"] != "":
		return strings.TrimSpace(string(o.Data["text/markdown"]))
	case isImage && isStandIn:
		return strings.TrimSpace("(image) " + plain)
	case isStandIn && o.Data["text/html"] != "":
		return strings.TrimSpace(extract.HTML([]byte(o.Data["text/html"]), nil).Markdown)
	case isStandIn && len(o.Data) > 0:
		plain = cmp.Or(string(o.Data["text/latex"]), string(o.Data["application/json"]), plain)
	}
	return fenced(asShown(plain), "")
}

// failure gives a traceback, which most kernels but not all end with the error.
func (o output) failure() string {
	traceback := strings.Join(o.Traceback, "\n")
	summary := fmt.Sprintf("%s: %s", o.Error, o.Message)
	if strings.Contains(asShown(traceback), summary) {
		return traceback
	}
	return traceback + "\n" + summary
}

// asShown gives a program's output without its colours, and a progress bar in its last state.
func asShown(output string) string {
	lines := strings.Split(colours.ReplaceAllString(output, ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return strings.Join(lines, "\n")
}

func fenced(code, language string) string {
	if strings.TrimSpace(code) == "" {
		return ""
	}
	fence := markdown.Fence(code)
	return fence + language + "\n" + strings.Trim(code, "\n") + "\n" + fence
}
