package toolscmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/rules"
	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel"
)

// edit applies an edit, and prints what became of the tools.
func (t *target) edit(cmd *cobra.Command, edit selection.Edit) error {
	editor, err := t.find(cmd.Context())
	if err != nil {
		return err
	}
	before, err := editor.Load(cmd.Context())
	if err != nil {
		return err
	}
	if err := checkRemovals(before.Choices, edit); err != nil {
		return err
	}
	after, err := editor.Edit(cmd.Context(), before.Branch, edit)
	if err != nil {
		return err
	}
	changes := selection.Differences(before, after)
	changes = append(changes, ruleChanges(before.Choices, after.Choices)...)
	if len(changes) == 0 {
		changes = []string{"No tool changes now."}
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Saved for %s.\n%s\n", editor.Title(), kit.Text(strings.Join(changes, "\n")))
	printNotes(cmd, slices.Concat(surprises(edit, after), stillChosen(edit, after), overruled(edit, editor), remarks(after)))
	return err
}

// ruleChanges words what became of the rules on arguments, which change the state of no tool.
func ruleChanges(before, after selection.Choices) (lines []string) {
	was, now := before.CallRules(), after.CallRules()
	for _, rule := range was {
		if !slices.ContainsFunc(now, func(other rules.Rule) bool { return other.Text == rule.Text }) {
			lines = append(lines, "no rule: "+rule.Text)
		}
	}
	for _, rule := range now {
		if !slices.Contains(was, rule) {
			lines = append(lines, fmt.Sprintf("%s: %s", rule.Action, rule.Text))
		}
	}
	return lines
}

// overruled names what this project's default decides otherwise than the default everywhere now does.
func overruled(edit selection.Edit, edited toolpanel.Target) (notes []string) {
	everywhere, ok := edited.(toolpanel.UserDefault)
	if !ok {
		return nil
	}
	// A damaged project default is reported wherever it is used.
	here, _ := selection.DefaultChoices(everywhere.Root)
	for _, name := range slices.Sorted(maps.Keys(edit.Names)) {
		if choice := here.Names[name]; choice != edit.Names[name] {
			notes = append(notes, fmt.Sprintf("this project's default has its own choice for %s, which wins here.", name))
		}
	}
	return notes
}

// remarks say where the catalog is not the whole story.
func remarks(catalog selection.Catalog) []string {
	isDefault := catalog.Branch == ""
	if isDefault && catalog.Seen.IsZero() {
		return append(catalog.Remarks, "Pi has not run in this project yet, so only pairhelm's own tools are known.")
	}
	return catalog.Remarks
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		cmd.PrintErrln("Note:", kit.Line(note))
	}
}

// subjects gives the names and the rules' subjects that have a choice.
func subjects(choices selection.Choices) []string {
	chosen := slices.Concat(slices.Sorted(maps.Keys(choices.AllNames())), choices.WereOn)
	for _, rule := range choices.AllRules() {
		chosen = append(chosen, rule.Subject())
	}
	return chosen
}

// checkRemovals refuses to take back what was never chosen, which is most likely a typo.
func checkRemovals(choices selection.Choices, edit selection.Edit) error {
	chosen := subjects(choices)
	for _, subject := range edit.Removed() {
		if !slices.Contains(chosen, subject) {
			return fmt.Errorf("nothing is chosen for %q; there are choices for: %s", subject, cmp.Or(selection.ListNames(chosen), "nothing"))
		}
	}
	return nil
}

// stillChosen names what an edit could not take back, since a default has it.
func stillChosen(edit selection.Edit, after selection.Catalog) (notes []string) {
	note := "the default everywhere has a choice for %q, which still holds; overrule it with 'pairhelm tools set --default', or take it back with --everywhere."
	if after.Branch != "" {
		note = "a default has a choice for %q, which holds again; unset it once more to lift it in this session."
	}
	chosen := subjects(after.Choices)
	for _, subject := range edit.Removed() {
		if slices.Contains(chosen, subject) {
			notes = append(notes, fmt.Sprintf(note, subject))
		}
	}
	return notes
}

// surprises names the tools that an edit did not bring to the state that it asked for.
func surprises(edit selection.Edit, after selection.Catalog) (notes []string) {
	unknown := maps.Clone(edit.Names)
	unmatched := slices.DeleteFunc(slices.Clone(edit.Rules), func(rule selection.Rule) bool { return rule.Call != "" })
	byReason := map[string][]string{}
	for i := range after.Tools {
		tool := &after.Tools[i]
		asked := edit.Names[tool.Name]
		delete(unknown, tool.Name)
		for _, rule := range edit.Rules {
			if rule.Fits(tool) {
				asked = rule.Choice
				unmatched = slices.DeleteFunc(unmatched, func(other selection.Rule) bool { return other == rule })
			}
		}
		if asked != "" && tool.State.Choice() != asked {
			reason := whyNotAsAsked(tool, asked)
			byReason[reason] = append(byReason[reason], tool.Name)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		notes = append(notes, selection.ListNames(byReason[reason])+": "+reason)
	}
	for _, name := range slices.Sorted(maps.Keys(unknown)) {
		notes = append(notes, fmt.Sprintf("no %s is called %q now; the choice holds if one appears.", kindOf(name), name))
	}
	for _, rule := range unmatched {
		notes = append(notes, fmt.Sprintf("no %s matches %q now; the rule holds for any that appears.", kindOf(rule.Glob), rule.Subject()))
	}
	return notes
}

func kindOf(pattern string) string {
	if selection.IsSkillName(pattern) {
		return "skill"
	}
	return "tool"
}

func whyNotAsAsked(tool *selection.Tool, asked selection.Choice) string {
	switch decision := tool.Decision; {
	case asked == selection.Ask && tool.State == selection.Inactive && decision.Asks() && tool.Locked == "":
		return "what is off stays off, unless the ask names it."
	case decision.FromDefault, decision.Follows != "", decision.Rule.ReadOnly:
		return fmt.Sprintf("decided by %s; only a choice by name overrules that.", decision)
	case decision.Choice != asked:
		return "a choice by name wins over a rule; 'pairhelm tools unset NAME' takes it back."
	case tool.Locked != "":
		return tool.Locked + "."
	case tool.ProxyOnly:
		return "only pi-mcp-adapter's proxy reaches it, so it stays on demand."
	}
	return fmt.Sprintf("Pi's flags, its settings or another extension keep it %s.", tool.State)
}
