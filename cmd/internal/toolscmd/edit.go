package toolscmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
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
	if len(changes) == 0 {
		changes = []string{"No tool changes now."}
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Saved for %s.\n%s\n", editor.Title(), kit.Text(strings.Join(changes, "\n")))
	printNotes(cmd, slices.Concat(surprises(edit, after), stillChosen(edit, after), remarks(after)))
	return err
}

// remarks say where the catalog is not the whole story.
func remarks(catalog selection.Catalog) []string {
	isDefault := catalog.Branch == ""
	if isDefault && catalog.Seen.IsZero() {
		return []string{"Pi has not run in this project yet, so only pairhelm's own tools are known."}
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
	chosen := slices.Concat(slices.Sorted(maps.Keys(choices.Names)), choices.WereOn)
	for _, rule := range choices.Rules {
		chosen = append(chosen, rule.Subject())
	}
	return chosen
}

// removals gives the names and the rules' subjects whose choices an edit takes back.
func removals(edit selection.Edit) []string {
	removed := slices.Clone(edit.Forget)
	for _, rule := range edit.Drop {
		removed = append(removed, rule.Subject())
	}
	return removed
}

// checkRemovals refuses to take back what was never chosen, which is most likely a typo.
func checkRemovals(choices selection.Choices, edit selection.Edit) error {
	chosen := subjects(choices)
	for _, subject := range removals(edit) {
		if !slices.Contains(chosen, subject) {
			return fmt.Errorf("nothing is chosen for %q; there are choices for: %s", subject, cmp.Or(selection.ListNames(chosen), "nothing"))
		}
	}
	return nil
}

// stillChosen names what an edit could not take back, since it is in a default below the project's.
func stillChosen(edit selection.Edit, after selection.Catalog) (notes []string) {
	chosen := subjects(after.Choices)
	for _, subject := range removals(edit) {
		if slices.Contains(chosen, subject) {
			notes = append(notes, fmt.Sprintf("the default everywhere has a choice for %q, which still holds; overrule it with 'pairhelm tools set --default', or clear it with p on the Tools screen.", subject))
		}
	}
	return notes
}

// surprises names the tools that an edit did not bring to the state that it asked for.
func surprises(edit selection.Edit, after selection.Catalog) (notes []string) {
	unknown := maps.Clone(edit.Names)
	unmatched := slices.Clone(edit.Rules)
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
		notes = append(notes, fmt.Sprintf("no tool is called %q now; the choice holds if one appears.", name))
	}
	for _, rule := range unmatched {
		notes = append(notes, fmt.Sprintf("no tool matches %q now; the rule holds for any that appears.", rule.Subject()))
	}
	return notes
}

func whyNotAsAsked(tool *selection.Tool, asked selection.Choice) string {
	switch {
	case tool.Decision.Choice != asked:
		return "a choice by name wins over a rule; 'pairhelm tools unset NAME' takes it back."
	case tool.Locked != "":
		return tool.Locked + "."
	case tool.State == selection.OnDemand && asked == selection.Off:
		return "off leaves it on demand, where the model can still run it; block stops it."
	case tool.ProxyOnly:
		return "only pi-mcp-adapter's proxy reaches it, so it stays on demand."
	}
	return fmt.Sprintf("Pi's flags, its settings or another extension keep it %s.", tool.State)
}
