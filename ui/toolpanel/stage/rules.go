package stage

import (
	"slices"
	"strings"

	"pairhelm/session/selection"
)

// Rule is a rule on arguments, with what is staged for it.
type Rule struct {
	Text string // Such as "bash(git push *)".
	// Now is empty for a rule that apply adds, and After for one that it removes.
	Now, After  selection.Choice
	FromDefault bool
	Fired       int
}

// With gives the rule with a choice.
func (r Rule) With(choice selection.Choice) selection.Rule {
	return selection.Rule{Call: r.Text, Choice: choice}
}

// Tool names the tool that the rule is listed under.
func (r Rule) Tool() string { return r.With(r.After).OnCalls().Tool() }

// Rules gives the rules on arguments that hold now or will after apply, in a steady order.
func (s *Stage) Rules() []Rule { return s.rules }

func (s *Stage) listRules(drafted selection.Choices) []Rule {
	var rules []Rule
	rowOf := func(text string) *Rule {
		at := slices.IndexFunc(rules, func(rule Rule) bool { return rule.Text == text })
		if at < 0 {
			at = len(rules)
			rules = append(rules, Rule{Text: text, Fired: s.fired[text]})
		}
		return &rules[at]
	}
	// A session and its default can have the same subject, and then the stricter rule wins.
	for _, rule := range s.current.AllRules() {
		if rule.Call != "" {
			row := rowOf(rule.Call)
			row.Now = selection.Stricter(row.Now, rule.Choice)
			row.FromDefault = !slices.Contains(s.current.Rules, row.With(row.Now))
		}
	}
	for _, rule := range drafted.AllRules() {
		if rule.Call != "" {
			row := rowOf(rule.Call)
			row.After = selection.Stricter(row.After, rule.Choice)
		}
	}
	slices.SortFunc(rules, func(a, b Rule) int { return strings.Compare(a.Text, b.Text) })
	return rules
}

func (s *Stage) changingRules() (count int) {
	for _, rule := range s.rules {
		if rule.Now != rule.After {
			count++
		}
	}
	return count
}
