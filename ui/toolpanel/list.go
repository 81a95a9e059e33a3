package toolpanel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

const allTab = "ALL"

func sources() []string {
	return []string{allTab, selection.BuiltIn, selection.MCP, selection.Extension, selection.SDK, selection.Skills}
}

type order int

const (
	asRegistered order = iota
	byName
	byCost
	byUse
	orderCount
)

func (o order) String() string {
	return [...]string{"as registered", "by name", "by cost", "by use"}[o]
}

type group struct {
	name, source string
	tools        []*stage.Tool
	names        []string // As registered; made on the first search.
	descriptions []string // In lower case; made on the first search that needs them.
	matching     []*stage.Tool
	tokens       int // After apply.
}

// row is a tool, a rule on arguments, or else a group's heading.
type row struct {
	group *group
	tool  *stage.Tool
	rule  *stage.Rule
}

func (r row) isHeading() bool { return r.group != nil && r.tool == nil && r.rule == nil }

// fold holds under one filter, so that a new filter never hides its matches.
type fold struct{ group, filter string }

// list is the tools as rows: grouped, sorted, filtered and folded. bubbles/list has no
// groups to fold or headings that stick, and turns whole pages instead of scrolling.
type list struct {
	stage  *stage.Stage
	groups []*group
	counts map[string]int // By tab.
	totals totals
	rules  []stage.Rule

	tab    int
	order  order
	filter string
	deep   bool // The filter also searches descriptions.
	folded map[fold]bool

	rows        []row
	cursor, top int
}

func newList(staged *stage.Stage) list { return list{stage: staged, folded: map[fold]bool{}} }

// load takes up the stage's tools.
func (l *list) load() {
	tools := l.stage.Tools()
	l.groups = nil
	l.counts = map[string]int{}
	byGroup := map[string]*group{}
	for _, tool := range tools {
		g := byGroup[tool.Group]
		if g == nil {
			g = &group{name: tool.Group, source: tool.Source}
			byGroup[tool.Group] = g
			l.groups = append(l.groups, g)
		}
		g.tools = append(g.tools, tool)
		l.counts[tool.Source]++
	}
	l.counts[allTab] = len(tools) - l.counts[selection.Skills]
	if l.counts[sources()[l.tab]] == 0 {
		l.tab = 0
	}
	l.recount()
	l.sort()
	l.rebuild()
}

func (l *list) sort() {
	slices.SortStableFunc(l.groups, func(a, b *group) int {
		if l.order == byCost {
			return b.tokens - a.tokens
		}
		return cmp.Or(slices.Index(sources(), a.source)-slices.Index(sources(), b.source), cmp.Compare(a.name, b.name))
	})
	if l.order == asRegistered {
		return
	}
	for _, g := range l.groups {
		slices.SortStableFunc(g.tools, func(a, b *stage.Tool) int {
			// What is paid for now comes before what would only cost if it were on.
			cost := cmp.Or(cmp.Compare(paid(b, b.State), paid(a, a.State)), b.Tokens-a.Tokens)
			switch l.order {
			case byName:
				return cmp.Compare(a.Label, b.Label)
			case byUse:
				return cmp.Or(a.Calls-b.Calls, cost)
			default:
				return cost
			}
		})
	}
}

func (l *list) nextOrder() {
	l.order = (l.order + 1) % orderCount
	l.load()
}

// recount follows any change to the stage.
func (l *list) recount() {
	l.totals = sumUp(l.stage, l.groups)
	if !slices.Equal(l.rules, l.stage.Rules()) {
		l.rules = l.stage.Rules()
		l.rebuild()
	}
}

// rebuild keeps the cursor on its row if that is still shown, else on the first tool.
func (l *list) rebuild() {
	was := l.selected()
	l.rows = l.rows[:0]
	rules := map[string][]stage.Rule{}
	for _, rule := range l.rules {
		rules[rule.Tool()] = append(rules[rule.Tool()], rule)
	}
	for _, g := range l.groups {
		g.matching = nil
		if l.tab == 0 && g.source != selection.Skills || g.source == sources()[l.tab] {
			g.matching = l.match(g)
		}
		if len(g.matching) == 0 {
			continue
		}
		l.rows = append(l.rows, row{group: g})
		if !l.isFolded(g) {
			for _, tool := range g.matching {
				l.rows = append(l.rows, row{group: g, tool: tool})
				l.addRules(g, rules[tool.Name])
			}
		}
	}
	l.addStrayRules()
	at := slices.IndexFunc(l.rows, was.same)
	if at < 0 && was.rule != nil {
		at = l.cursor - 1
	}
	if at < 0 {
		at = slices.IndexFunc(l.rows, func(r row) bool { return r.tool != nil })
	}
	l.moveTo(at)
}

func (l *list) addRules(g *group, rules []stage.Rule) {
	for i := range rules {
		l.rows = append(l.rows, row{group: g, rule: &rules[i]})
	}
}

// addStrayRules lists the rules whose tool is not in the catalog, as before Pi has run in a project.
func (l *list) addStrayRules() {
	stray := slices.DeleteFunc(slices.Clone(l.rules), func(rule stage.Rule) bool { return l.stage.Has(rule.Tool()) })
	if len(stray) == 0 || l.tab != 0 || l.filter != "" {
		return
	}
	g := &group{name: "Rules for tools that are not listed"}
	l.rows = append(l.rows, row{group: g})
	if !l.isFolded(g) {
		l.addRules(g, stray)
	}
}

func (r row) same(other row) bool {
	switch {
	case r.tool != nil:
		return other.tool != nil && r.tool.Name == other.tool.Name
	case r.rule != nil:
		return other.rule != nil && r.rule.Text == other.rule.Text
	}
	return r.isHeading() && other.isHeading() && r.group.name == other.group.name
}

func (l *list) match(g *group) (matching []*stage.Tool) {
	if l.filter == "" {
		return g.tools
	}
	for _, tool := range g.tools[len(g.names):] {
		g.names = append(g.names, kit.Line(tool.Name))
	}
	hit := make([]bool, len(g.tools))
	for _, match := range fuzzy.FindNoSort(l.filter, g.names) {
		hit[match.Index] = true
	}
	lower := strings.ToLower(l.filter)
	for i, tool := range g.tools {
		if l.deep && len(g.descriptions) == i {
			g.descriptions = append(g.descriptions, strings.ToLower(tool.Description))
		}
		// Almost any letters occur in order in a paragraph, so descriptions match as written.
		if hit[i] || !strings.Contains(tool.Name, tool.Label) && l.hits(kit.Line(tool.Label)) != nil || l.deep && strings.Contains(g.descriptions[i], lower) {
			matching = append(matching, tool)
		}
	}
	return matching
}

// hits gives the byte offsets in text that the filter matches.
func (l *list) hits(text string) []int {
	if matches := fuzzy.FindNoSort(l.filter, []string{text}); len(matches) > 0 {
		return matches[0].MatchedIndexes
	}
	return nil
}

func (l *list) setFilter(text string, deep bool) {
	l.filter = strings.TrimSpace(text)
	l.deep = deep
	l.rebuild()
}

func (l *list) selected() row {
	if l.cursor >= len(l.rows) {
		return row{}
	}
	return l.rows[l.cursor]
}

// chosen is the selected tool, or the selected group's tools that the filter lets through.
func (l *list) chosen() []*stage.Tool {
	switch r := l.selected(); {
	case r.tool != nil:
		return []*stage.Tool{r.tool}
	case r.isHeading():
		return r.group.matching
	}
	return nil
}

// chosenServer names the MCP server whose heading is selected, unless a filter shows only a part of it.
func (l *list) chosenServer() string {
	r := l.selected()
	if !r.isHeading() || len(r.group.matching) < max(len(r.group.tools), 1) {
		return ""
	}
	return r.group.tools[0].Server
}

func (l *list) onSkills() bool { return sources()[l.tab] == selection.Skills }

// selectRule moves to a rule, if it is shown.
func (l *list) selectRule(text string) {
	if at := slices.IndexFunc(l.rows, row{rule: &stage.Rule{Text: text}}.same); at >= 0 {
		l.moveTo(at)
	}
}

func (l *list) moveTo(row int) { l.cursor = max(min(row, len(l.rows)-1), 0) }

// reveal leaves a row above the cursor, for the heading that sticks to the top.
func (l *list) reveal(page int) {
	l.top = kit.Reveal(l.top, l.cursor, page, len(l.rows))
	if l.top == l.cursor && l.top > 0 && !l.selected().isHeading() && page > 1 {
		l.top--
	}
}

// rowAt gives the index of the row drawn on a line. The first line has the heading of
// the group that the window starts in.
func (l *list) rowAt(line int) int {
	at := l.top + line
	for line == 0 && at != l.cursor && !l.rows[at].isHeading() {
		at--
	}
	return at
}

func (l *list) isFolded(g *group) bool { return l.folded[fold{group: g.name, filter: l.filter}] }

func (l *list) fold(folded bool) {
	l.folded[fold{group: l.selected().group.name, filter: l.filter}] = folded
	l.rebuild()
}

func (l *list) setTab(tab int) {
	if l.counts[sources()[tab]] > 0 {
		l.tab = tab
		l.rebuild()
	}
}

// stepTab passes over empty tabs.
func (l *list) stepTab(step int) {
	n := len(sources())
	for tab := (l.tab + step + n) % n; tab != l.tab; tab = (tab + step + n) % n {
		l.setTab(tab)
		if l.tab == tab {
			return
		}
	}
}

func (l *list) tabs() kit.Tabs {
	tabs := kit.Tabs{Current: l.tab, Dimmed: func(i int) bool { return l.counts[sources()[i]] == 0 }}
	for _, source := range sources() {
		tabs.Labels = append(tabs.Labels, fmt.Sprint(source, " ", l.counts[source]))
	}
	return tabs
}

func (l *list) title(choices selection.Choices) string {
	title := "Tools"
	if l.onSkills() {
		title = "Skills"
	}
	if choices.Preset != "" {
		title += " · " + choices.Preset + kit.When(choices.Edited, " (edited)")
	}
	if l.order != asRegistered {
		title += " " + l.order.String()
	}
	if l.filter == "" {
		return title
	}
	matching := 0
	for _, g := range l.groups {
		matching += len(g.matching)
	}
	return fmt.Sprintf("%s /%s (%d/%d)", title, l.filter, matching, l.counts[sources()[l.tab]])
}

func (l *list) whyEmpty() string {
	switch {
	case l.filter == "":
		return "No tools are registered."
	case l.deep:
		return fmt.Sprintf("No name or description here matches %q. Escape clears the filter.", l.filter)
	}
	return fmt.Sprintf("No name here matches %q. Tab in the filter searches descriptions too, and Escape clears it.", l.filter)
}
