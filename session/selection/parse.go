package selection

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pairhelm/session/rules"
)

// Add puts a choice for a pattern, as the user typed it, into the edit. A pattern is a
// name, a glob, "server NAME", or a rule on arguments.
func (e *Edit) Add(choice Choice, pattern string) error {
	pattern = strings.TrimSpace(pattern)
	rule, isRule := RuleAbout(pattern)
	var err error
	switch {
	case rule.Call != "":
		rule, err = CallRule(pattern, choice)
	case choice == Allow:
		return fmt.Errorf("%q is no rule on arguments: %w", pattern, errAllow)
	case rule.Server != "":
		rule.Choice = choice
	case pattern == "" || strings.ContainsAny(pattern, ", \t\n"):
		return fmt.Errorf("%q is not a name or a glob; give each as an argument of its own", pattern)
	case IsSkillName(pattern) && choice != On && choice != Off:
		return fmt.Errorf("a skill is on or off, so %s cannot be set to %s", pattern, choice.Word())
	case isRule && !rule.ReadOnly:
		rule, err = GlobRule(pattern, choice)
	default:
		if e.Names == nil {
			e.Names = Changes{}
		}
		e.Names[pattern] = choice
		return nil
	}
	if err == nil && !slices.Contains(e.Rules, rule) {
		e.Rules = append(e.Rules, rule)
	}
	return err
}

// remarks point out what looks like a rule on arguments, but was stored as a name or a glob
// before there were such rules.
func (c Choices) remarks() (remarks []string) {
	stored := slices.Sorted(maps.Keys(c.Names))
	for _, rule := range c.Rules {
		stored = append(stored, rule.Glob)
	}
	for _, subject := range stored {
		if rules.IsRule(subject) {
			remarks = append(remarks, subject+" was saved as a tool's name, and guards nothing; set it again to make it a rule.")
		}
	}
	return remarks
}
