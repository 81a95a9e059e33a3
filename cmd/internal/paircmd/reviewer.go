package paircmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/ui/kit"
)

// ReviewerFlags lets a command name the reviewer, and the folders to point it to.
func ReviewerFlags(cmd *cobra.Command, terms *consent.Terms) {
	modelFlags(cmd, terms)
	cmd.Flags().StringSliceVar(&terms.Includes, "include", nil, "a `DIR` of the project to point the reviewer to; may be repeated")
	_ = cmd.MarkFlagDirname("include")
}

func modelFlags(cmd *cobra.Command, terms *consent.Terms) {
	cmd.Flags().StringVar(&terms.Model, "model", "", "the reviewer's exact model `ID`")
	cmd.Flags().StringVar(&terms.Effort, "effort", "", "its reasoning effort: "+strings.Join(codex.Efforts(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("effort", cobra.FixedCompletions(codex.Efforts(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("model", func(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, model := range knownModels(cmd.Context()) {
			ids = append(ids, cobra.CompletionWithDesc(kit.Line(model.ID), kit.Line(model.About)))
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	})
}

// knownModels is empty if Codex cannot list them.
func knownModels(ctx context.Context) []codex.Model {
	settings, _ := config.Load()
	models, _ := settings.Runner().Models(ctx)
	return models
}

// CheckedTerms completes typed terms. Further words are more include directories: --include a b.
func (e Env) CheckedTerms(ctx context.Context, terms consent.Terms, words []string) (consent.Terms, error) {
	if len(words) > 0 && len(terms.Includes) == 0 {
		return terms, usagef("unexpected argument %q", words[0])
	}
	terms.Host = e.Host
	terms.Includes = append(terms.Includes, words...)
	if e.ChooseReviewer != nil && e.canAsk() {
		chosen, err := e.ChooseReviewer(ctx, terms)
		if err != nil {
			return terms, err
		}
		terms = chosen
	}
	terms, err := terms.Checked()
	if err != nil {
		return terms, UsageError{err}
	}
	return terms, nil
}

// checkSameReviewer refuses a typed model or effort that is not the pairing's.
func checkSameReviewer(typed consent.Terms, pairing *journal.Pairing, cure string) error {
	otherModel := typed.Model != "" && typed.Model != pairing.Model
	otherEffort := typed.Effort != "" && !strings.EqualFold(typed.Effort, pairing.Effort)
	if otherModel || otherEffort {
		return usagef("this pairing's reviewer is %s %s, and %s", pairing.Model, pairing.Effort, cure)
	}
	return nil
}

// watchRetirement looks a model up while other work goes on. The function that it returns
// ends the look-up, and gives a notice if the model was found to be on its way out.
func watchRetirement(ctx context.Context, id string) (notice func() string) {
	ctx, cancel := context.WithCancel(ctx)
	found := make(chan string, 1)
	go func() {
		defer close(found)
		for _, model := range knownModels(ctx) {
			if model.ID == id {
				found <- model.Notice()
				return
			}
		}
	}()
	return func() string {
		cancel()
		return <-found
	}
}
