package toolpanel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

const (
	// markColumn is the indent and the state column, after which every name starts.
	markColumn = 7
	// A narrower list gives the room of hints, calls and costs to the names.
	figuresWidth = 42
)

// rowDrawer draws the list's rows.
type rowDrawer struct {
	theme *kit.Theme
	list  *list
}

// lines draws only the rows that are in view.
func (d rowDrawer) lines(width, page int) []string {
	lines := make([]string, min(page, len(d.list.rows)-d.list.top))
	for line := range lines {
		at := d.list.rowAt(line)
		lines[line] = kit.Row(d.theme, d.line(d.list.rows[at], width-2), width, at == d.list.cursor)
	}
	return lines
}

func (d rowDrawer) line(r row, width int) string {
	if r.isHeading() {
		return d.groupLine(r.group, width)
	}
	if r.rule != nil {
		return d.ruleLine(r.rule, width)
	}
	return d.toolLine(r.tool, width)
}

// ruleLine sets a rule in from its tool, with its count in the column of the tool's calls.
func (d rowDrawer) ruleLine(rule *stage.Rule, width int) string {
	const indent = "    "
	th := d.theme
	style, now := ruleLook(th, rule.Now)
	mark := style.Render(now) + "    "
	if rule.After != rule.Now {
		_, after := ruleLook(th, rule.After)
		mark = th.Pending.Render(now+"→"+after) + "  "
	}
	if width+2 < figuresWidth {
		return indent + mark + kit.Line(rule.Text)
	}
	fired := kit.When(rule.Fired > 0, fmt.Sprint("×", rule.Fired))
	right := th.Muted.Render(fmt.Sprintf(" %s %4s     ", cmp.Or(rule.After, rule.Now).Word(), fired))
	return indent + mark + kit.Fit(kit.Line(rule.Text), width-markColumn-2-kit.Width(right)) + right
}

func ruleLook(th *kit.Theme, choice selection.Choice) (kit.Style, string) {
	switch choice {
	case selection.Allow:
		return th.Good, "✓"
	case selection.Ask:
		return look(th, selection.AskFirst)
	case selection.Block:
		return look(th, selection.Blocked)
	default:
		return th.Muted, "·"
	}
}

func (d rowDrawer) groupLine(g *group, width int) string {
	arrow := "▾ "
	count := fmt.Sprintf(" (%d)", len(g.tools))
	if d.list.isFolded(g) {
		arrow = "▸ "
	}
	if d.list.filter != "" {
		count = fmt.Sprintf(" (%d/%d)", len(g.matching), len(g.tools))
	}
	if len(g.tools) == 0 {
		return d.theme.Bold.Render(arrow + g.name)
	}
	name := ansi.Truncate(kit.Line(g.name), max(width-len(count)-9, 8), "…")
	return kit.Spread(d.theme.Bold.Render(arrow+name)+d.theme.Muted.Render(count), d.theme.Bold.Render(kit.Thousands(g.tokens)), width)
}

func (d rowDrawer) toolLine(tool *stage.Tool, width int) string {
	th, after := d.theme, tool.After()
	mark := mark(th, tool.State) + "    "
	if after != tool.State {
		_, from := look(th, tool.State)
		_, to := look(th, after)
		mark = th.Pending.Render(from+"→"+to) + "  "
	}
	if width+2 < figuresWidth {
		return "  " + mark + d.label(tool)
	}
	cost := fmt.Sprintf("%5s", kit.Thousands(tool.Tokens))
	calls := ""
	if !after.Declared() {
		cost = th.Muted.Render(cost)
	}
	if tool.Calls > 0 {
		calls = fmt.Sprint("×", tool.Calls)
	}
	hint, short := hints(th, tool)
	right := " " + th.Muted.Render(fmt.Sprintf("%4s", calls)) + cost
	if room := width - markColumn - kit.Width(right); kit.Width(hint)+kit.Width(tool.Label)+1 > room {
		hint = short
	}
	right = " " + hint + right
	return "  " + mark + kit.Fit(d.label(tool), width-markColumn-kit.Width(right)) + right
}

// hints gives a tool's most telling trait, in full and for little room.
func hints(th *kit.Theme, tool *stage.Tool) (full, short string) {
	switch {
	case tool.Locked != "" && tool.IsSkill():
		return th.Muted.Render("by command"), th.Muted.Render("cmd")
	case tool.Locked != "":
		return th.Muted.Render("unavailable"), th.Muted.Render("n/a")
	case tool.After() == selection.AskOnDemand:
		return th.Muted.Render("on demand"), th.Muted.Render("◌")
	case tool.After() == selection.NoWrites, tool.RefusesToWrite && tool.State.Declared():
		return th.Muted.Render("no writes"), th.Muted.Render("r/o")
	case tool.Destructive:
		return th.Warn.Render("destructive"), th.Warn.Render("destr.")
	case tool.ReadOnly:
		return th.Muted.Render("read-only"), th.Muted.Render("r/o")
	}
	return "", ""
}

func (d rowDrawer) label(tool *stage.Tool) string {
	label := kit.Line(tool.Label)
	if d.list.filter == "" {
		return label
	}
	// An MCP tool's name ends in its label, and the filter may start in the part before.
	hits, skipped := d.list.hits(label), 0
	if name := kit.Line(tool.Name); hits == nil && strings.HasSuffix(name, label) {
		hits, skipped = d.list.hits(name), len(name)-len(label)
	}
	var b strings.Builder
	for i, r := range label {
		if slices.Contains(hits, skipped+i) {
			b.WriteString(d.theme.Match.Render(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func mark(th *kit.Theme, state selection.State) string {
	style, glyph := look(th, state)
	return style.Render(glyph)
}

func look(th *kit.Theme, state selection.State) (kit.Style, string) {
	switch state {
	case selection.Active:
		return th.Good, "●"
	case selection.OnDemand:
		return th.Accent, "◌"
	case selection.AskFirst, selection.AskOnDemand:
		return th.Warn, "◐"
	case selection.Blocked, selection.NoWrites:
		return th.Bad, "⊘"
	default:
		return th.Muted, "○"
	}
}
