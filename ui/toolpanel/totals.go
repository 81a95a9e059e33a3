package toolpanel

import (
	"pairhelm/session/selection"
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
