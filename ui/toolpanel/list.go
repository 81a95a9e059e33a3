package toolpanel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

const allTab = "ALL"

func sources() []string {
	return []string{allTab, selection.BuiltIn, selection.MCP, selection.Extension, selection.SDK}
}

type order int

const (
	asRegistered order = iota
	byName
	byCost
	byUse
	orders
)

func (o order) String() string {
	return [...]string{"as registered", "by name", "by cost", "by use"}[o]
}

type group struct {
	name, source string
	tools        []*selection.Tool
	names        []string // As registered.
	descriptions []string // In lower case; made on the first search that needs them.
	matching     []*selection.Tool
	tokens       int // After apply.
}

// row is a tool, or a group's heading when tool is nil.
type row struct {
	group *group
	tool  *selection.Tool
}

// fold holds under one filter, so that a new filter never hides its matches.
type fold struct{ group, filter string }

// totals are the header's numbers, after apply but for tokensNow.
type totals struct {
	tools, active, inactive, onDemand, blocked int
	tokensNow, tokens                          int
}

// list is the tools as rows: grouped, sorted, filtered and folded.
type list struct {
	all    []selection.Tool
	stage  *selection.Stage
	groups []*group
	counts map[string]int // By tab.
	totals totals

	tab    int
	order  order
	filter string
	deep   bool // The filter also searches descriptions.
	folded map[fold]bool

	rows        []row
	cursor, top int
}

func newList() list { return list{folded: map[fold]bool{}} }

func (l *list) load(tools []selection.Tool, stage *selection.Stage) {
	l.all, l.stage, l.groups, l.counts = tools, stage, nil, map[string]int{allTab: len(tools)}
	byGroup := map[string]*group{}
	for i := range tools {
		tool := &tools[i]
		if byGroup[tool.Group] == nil {
			byGroup[tool.Group] = &group{name: tool.Group, source: tool.Source}
			l.groups = append(l.groups, byGroup[tool.Group])
		}
		byGroup[tool.Group].tools = append(byGroup[tool.Group].tools, tool)
		l.counts[tool.Source]++
	}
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
	for _, g := range l.groups {
		slices.SortStableFunc(g.tools, func(a, b *selection.Tool) int {
			// What is paid for now comes before what would only cost if it were on.
			cost := cmp.Or(cmp.Compare(paid(b), paid(a)), b.Tokens-a.Tokens)
			return [...]int{0, cmp.Compare(a.Label, b.Label), cost, cmp.Or(a.Calls-b.Calls, cost)}[l.order]
		})
		for _, tool := range g.tools {
			g.names = append(g.names, kit.Line(tool.Name))
		}
	}
}

func paid(tool *selection.Tool) int {
	if tool.State != selection.Active {
		return 0
	}
	return tool.Tokens
}

func (l *list) nextOrder() {
	l.order = (l.order + 1) % orders
	l.load(l.all, l.stage)
}

// recount follows any change to the stage.
func (l *list) recount() {
	l.totals = totals{tools: len(l.all)}
	for _, g := range l.groups {
		g.tokens = 0
		for _, tool := range g.tools {
			l.totals.tokensNow += paid(tool)
			switch l.stage.After(tool) {
			case selection.Active:
				l.totals.active++
				g.tokens += tool.Tokens
			case selection.Inactive:
				l.totals.inactive++
			case selection.OnDemand:
				l.totals.onDemand++
			case selection.Blocked:
				l.totals.blocked++
			}
		}
		l.totals.tokens += g.tokens
	}
}

// rebuild keeps the cursor on its row if that is still shown, else on the first tool.
func (l *list) rebuild() {
	was := l.selected()
	l.rows = l.rows[:0]
	for _, g := range l.groups {
		if g.matching = nil; l.tab == 0 || g.source == sources()[l.tab] {
			g.matching = l.match(g)
		}
		if len(g.matching) == 0 {
			continue
		}
		if l.rows = append(l.rows, row{g, nil}); !l.isFolded(g) {
			for _, tool := range g.matching {
				l.rows = append(l.rows, row{g, tool})
			}
		}
	}
	at := slices.IndexFunc(l.rows, was.same)
	if at < 0 {
		at = slices.IndexFunc(l.rows, func(r row) bool { return r.tool != nil })
	}
	l.moveTo(at)
}

func (r row) same(other row) bool {
	if r.tool != nil {
		return other.tool != nil && r.tool.Name == other.tool.Name
	}
	return r.group != nil && other.group != nil && other.tool == nil && r.group.name == other.group.name
}

func (l *list) match(g *group) (matching []*selection.Tool) {
	if l.filter == "" {
		return g.tools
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
	l.filter, l.deep = strings.TrimSpace(text), deep
	l.rebuild()
}

func (l *list) selected() row {
	if l.cursor >= len(l.rows) {
		return row{}
	}
	return l.rows[l.cursor]
}

// chosen is the selected tool, or the selected group's tools that the filter lets through.
func (l *list) chosen() []*selection.Tool {
	switch r := l.selected(); {
	case r.tool != nil:
		return []*selection.Tool{r.tool}
	case r.group != nil:
		return r.group.matching
	}
	return nil
}

func (l *list) moveTo(row int) { l.cursor = max(min(row, len(l.rows)-1), 0) }

// reveal leaves a row above the cursor, for the heading that sticks to the top.
func (l *list) reveal(page int) {
	if l.top = kit.Reveal(l.top, l.cursor, page, len(l.rows)); l.top == l.cursor && l.selected().tool != nil && page > 1 {
		l.top--
	}
}

// rowAt gives the index of the row drawn on a line. The first line has the heading of
// the group that the window starts in.
func (l *list) rowAt(line int) int {
	at := l.top + line
	for line == 0 && at != l.cursor && l.rows[at].tool != nil {
		at--
	}
	return at
}

func (l *list) isFolded(g *group) bool { return l.folded[fold{g.name, l.filter}] }

func (l *list) fold(folded bool) {
	l.folded[fold{l.selected().group.name, l.filter}] = folded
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
