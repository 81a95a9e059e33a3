package trytool

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"pairhelm/tools"
	"pairhelm/tools/search"
	"pairhelm/ui/kit"
)

const (
	readableTab = iota
	modelTab
	detailsTab
	tabCount
)

// result is a finished call, and the reader's place in it.
type result struct {
	tools.Result
	name    string
	hits    []search.Result
	summary string

	tab, top, cursor int
	lines            []string
	hitLines         []int // Where each search result starts.
}

func newResult(name string, outcome tools.Result) *result {
	r := &result{Result: outcome, name: name}
	switch details := outcome.Details.(type) {
	case tools.SearchDetails:
		r.hits = details.Results
	case tools.SearchCodexDetails:
		r.hits = details.Results
		r.summary = strings.Join(details.Warnings, "\n")
		if details.Summary != nil {
			r.summary = *details.Summary + "\n" + r.summary
		}
	}
	return r
}

func (r *result) browsing() bool { return r.tab == readableTab && len(r.hits) > 0 }

func (r *result) tabs() kit.Tabs {
	return kit.Tabs{Labels: []string{"Readable", "As the model gets it", "Details"}, Current: r.tab}
}

func (r *result) setTab(tab int) {
	r.tab = (tab + tabCount) % tabCount
	r.top = 0
	r.cursor = 0
}

func (r *result) headline(th *kit.Theme) string {
	if r.IsError {
		return th.Bad.Render("✗ " + kit.Line(r.Headline))
	}
	return th.Good.Render("✓ " + kit.Line(r.Headline))
}

// move goes from hit to hit while there is one to go to, and otherwise scrolls.
func (r *result) move(rows, page int) {
	if next := max(min(r.cursor+rows, len(r.hits)-1), 0); r.browsing() && next != r.cursor {
		r.cursor = next
		r.top = kit.Reveal(kit.Reveal(r.top, r.hitLines[next]+3, page, len(r.lines)), r.hitLines[next], page, len(r.lines))
		return
	}
	r.top = kit.ClampTop(r.top+rows, page, len(r.lines))
}

// hitAt gives the search result that a line of the view belongs to, or -1.
func (r *result) hitAt(line int) int {
	next, _ := slices.BinarySearch(r.hitLines, r.top+line+1)
	return next - 1
}

func (r *result) reflow(th *kit.Theme, width int) {
	r.lines, r.hitLines = nil, nil
	switch {
	case r.tab == detailsTab:
		data, _ := json.MarshalIndent(r.Details, "", "  ")
		r.lines = kit.Wrap(string(data), width)
	case r.tab == modelTab:
		r.lines = kit.Wrap(r.Text, width)
	case r.browsing():
		for _, hit := range r.hits {
			r.hitLines = append(r.hitLines, len(r.lines))
			r.lines = append(r.lines, "  "+th.Title.Render(kit.Line(hit.Title)), "  "+th.Muted.Render(kit.Line(hit.URL+"  "+hit.Date)))
			r.lines = append(append(r.lines, kit.Field(th, "", hit.Snippet, 2, width)...), "")
		}
		r.lines = append(r.lines, kit.Wrap(r.summary, width)...)
	default:
		r.lines = readable(th, r.Text, width)
	}
}

func (r *result) window(th *kit.Theme, width, rows int) []string {
	lines := slices.Clone(kit.Window(r.lines, r.top, rows))
	for i := range lines {
		if r.browsing() && kit.ClampTop(r.top, rows, len(r.lines))+i == r.hitLines[r.cursor] {
			lines[i] = kit.Row(th, lines[i][2:], width, true)
		}
	}
	return lines
}

// readable drops the addresses of links, and the stars of bold text.
func readable(th *kit.Theme, text string, width int) []string {
	markup := regexp.MustCompile(`(^|[^\w\]])!?\[([^\]]*)\]\([^)]*\)|\*\*(\w[^*]*)\*\*`)
	return kit.Markdown(th, text, width, func(line string) string { return markup.ReplaceAllString(line, "$1$2$3") })
}
