package toolpanel

import (
	"fmt"
	"strings"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

// totals are the header's numbers. Those that do not say "now" are after apply.
type totals struct {
	tools, skills tally

	tokensNow, tokens int  // These include the loader and the skills.
	loaderTokens      int  // What the tools on demand cost.
	changesRequest    bool // Apply changes which tools are declared, or which skills are listed.
}

// tally counts rows by their states.
type tally struct {
	all, active, inactive, onDemand, askFirst, blocked int
}

// sumUp also sets each group's tokens.
func sumUp(staged *stage.Stage, groups []*group) totals {
	var t totals
	var loaderNow, loader selection.Loader
	var skillsNow, skills int
	for _, g := range groups {
		g.tokens = 0
		for _, tool := range g.tools {
			t.count(tool)
			g.tokens += paid(tool, tool.After())
			if tool.IsSkill() {
				skillsNow += paid(tool, tool.State)
				skills += paid(tool, tool.After())
			}
			if tool.State.IsOnDemand() && tool.NeedsLoader() {
				loaderNow.Add(tool.Tool, tool.Decision)
			}
			if tool.After().IsOnDemand() && tool.NeedsLoader() {
				loader.Add(tool.Tool, staged.Decision(tool))
			}
		}
		t.tokens += g.tokens
	}
	t.loaderTokens = loader.Tokens()
	t.tokens += loader.Tokens() + introduction(skills)
	t.tokensNow += loaderNow.Tokens() + introduction(skillsNow)
	t.changesRequest = t.changesRequest || loader != loaderNow
	return t
}

// introduction is what the prompt spends before it lists skills that cost so many tokens.
func introduction(skillTokens int) int {
	if skillTokens == 0 {
		return 0
	}
	return selection.SkillListTokens
}

func paid(tool *stage.Tool, state selection.State) int {
	if !state.Declared() {
		return 0
	}
	return tool.Tokens
}

func (t *totals) count(tool *stage.Tool) {
	t.tokensNow += paid(tool, tool.State)
	if tool.After().Declared() != tool.State.Declared() && !tool.ProxyOnly {
		t.changesRequest = true
	}
	if tool.IsSkill() {
		t.skills.count(tool.After())
	} else {
		t.tools.count(tool.After())
	}
}

func (t *tally) count(state selection.State) {
	t.all++
	switch state.Choice() {
	case selection.On:
		t.active++
	case selection.Demand:
		t.onDemand++
	case selection.Ask:
		t.askFirst++
	case selection.Block:
		t.blocked++
	default:
		t.inactive++
	}
}

// header counts the tools, or else the skills, by state. It gives the cost if there is room.
func (t totals) header(th *kit.Theme, ofSkills bool, staged, width int) string {
	parts := t.tools.parts(th, "Tools")
	if ofSkills {
		parts = t.skills.parts(th, "Skills")
	}
	pending := th.Muted
	cost := "~" + kit.Thousands(t.tokensNow)
	if staged > 0 {
		pending = th.Pending
		cost += " → " + kit.Thousands(t.tokens)
	}
	parts = append(parts, pending.Render(fmt.Sprint("△ ", staged)))
	var left string
	for _, form := range []struct{ between, unit string }{{"  ·  ", " tokens/request"}, {"  ·  ", " tokens"}, {" · ", " tokens"}, {"  ", ""}} {
		left = strings.Join(parts, th.Border.Render(form.between))
		if kit.Width(left+cost+form.unit)+2 <= width {
			return kit.Spread(left, pending.Render(cost+form.unit), width)
		}
	}
	return left
}

func (t tally) parts(th *kit.Theme, title string) []string {
	parts := []string{th.Bold.Render(fmt.Sprint(title, " ", t.all)), th.Good.Render(fmt.Sprint("● ", t.active)), th.Muted.Render(fmt.Sprint("○ ", t.inactive))}
	if t.onDemand > 0 {
		parts = append(parts, th.Accent.Render(fmt.Sprint("◌ ", t.onDemand)))
	}
	if t.askFirst > 0 {
		parts = append(parts, th.Warn.Render(fmt.Sprint("◐ ", t.askFirst)))
	}
	if t.blocked > 0 {
		parts = append(parts, th.Bad.Render(fmt.Sprint("⊘ ", t.blocked)))
	}
	return parts
}
