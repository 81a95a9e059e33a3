package toolpanel

import (
	"cmp"
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/rules"
	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

const ruleHelp = "Write allow, ask or block, and then bash(git push *), read(**/.env), edit(migrations/**) or web_fetch(*.example.com)."

// rulePrompts add and edit rules on arguments.
type rulePrompts struct {
	stage  *stage.Stage
	list   *list
	staged func(kit.Notice) // Called after each change to the stage.
}

// add starts the rule for the selected tool, if it takes any.
func (p rulePrompts) add() *kit.Prompt {
	tool := rules.Bash
	switch selected := p.list.selected(); {
	case selected.rule != nil:
		tool = selected.rule.Tool()
	case selected.tool != nil && rules.Kinds(selected.tool.Name) != nil:
		tool = rules.Kinds(selected.tool.Name)[0]
	}
	return p.prompt("Add a rule", "ask "+tool+"(", nil)
}

func (p rulePrompts) edit() *kit.Prompt {
	selected := p.list.selected().rule
	rule := selected.With(cmp.Or(selected.After, selected.Now))
	return p.prompt("Edit the rule", rule.String(), []selection.Rule{rule})
}

func (p rulePrompts) prompt(title, start string, replaced []selection.Rule) *kit.Prompt {
	return &kit.Prompt{
		Title: title, Text: ruleHelp, Input: kit.NewInput(start, ""), Verb: "stage",
		Check: func(answer string) error {
			_, err := parseRule(answer)
			return err
		},
		OnEnter: func(answer string) tea.Cmd {
			rule, _ := parseRule(answer)
			p.stage.Replace(replaced, []selection.Rule{rule})
			p.staged(kit.Notice{})
			p.list.selectRule(rule.Call)
			return nil
		},
	}
}

// parseRule reads a rule as `pairhelm tools set` takes it, with or without the shell's quotes.
func parseRule(typed string) (selection.Rule, error) {
	word, text, _ := strings.Cut(strings.TrimSpace(typed), " ")
	var choice selection.Choice
	if choice.UnmarshalText([]byte(word)) != nil {
		return selection.Rule{}, errors.New("start with allow, ask or block")
	}
	return selection.CallRule(strings.Trim(text, ` '"`), choice)
}
