package paircmd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/pair/choice"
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

// CodexReady says that Codex is missing or signed out, so that nobody chooses a model and
// agrees to a sheet in vain.
func CodexReady(ctx context.Context) error {
	// Bad settings leave the defaults, and are reported by whatever needs them.
	settings, _ := config.Load()
	return settings.Runner().Ready(ctx)
}

// CheckedTerms completes typed terms with the reviewer that was chosen last, and remembers
// the outcome. Further words are more include directories: --include a b.
func (e Env) CheckedTerms(ctx context.Context, terms consent.Terms, words []string) (consent.Terms, error) {
	last := choice.Last()
	terms.Model = cmp.Or(terms.Model, last.Model)
	terms.Effort = cmp.Or(terms.Effort, last.Effort)
	terms, err := e.ChosenTerms(ctx, terms, words)
	if err == nil && last != (choice.Reviewer{Model: terms.Model, Effort: terms.Effort}) {
		// If this is not saved, the user only chooses again.
		_ = terms.Remember()
	}
	return terms, err
}

// ChosenTerms is CheckedTerms for a lasting consent, which names its reviewer itself.
func (e Env) ChosenTerms(ctx context.Context, terms consent.Terms, words []string) (consent.Terms, error) {
	if len(words) > 0 && len(terms.Includes) == 0 {
		return terms, usagef("unexpected argument %q", words[0])
	}
	terms.Host = e.Host
	terms.Includes = append(terms.Includes, words...)
	if terms.Model == "" || terms.Effort == "" {
		if err := e.chooseReviewer(ctx, &terms); err != nil {
			return terms, err
		}
	}
	terms, err := terms.Checked()
	if err != nil {
		return terms, UsageError{err}
	}
	return terms, nil
}

// chooseReviewer asks for what terms lack. The marker's wish is only offered first, since a
// repository must not choose what a review costs.
func (e Env) chooseReviewer(ctx context.Context, terms *consent.Terms) (err error) {
	models := knownModels(ctx)
	var ids []string
	for _, model := range models {
		ids = append(ids, model.ID)
	}
	if !e.canAsk() {
		return noReviewer(ids)
	}
	marker, _ := e.Project().Markers.Nearest()
	if terms.Model == "" {
		terms.Model, err = e.chooseModel(ctx, withFirst(marker.Model, ids))
	}
	if err != nil || terms.Effort != "" {
		return err
	}
	var model codex.Model
	if i := slices.Index(ids, terms.Model); i >= 0 {
		model = models[i]
	}
	efforts := model.Efforts
	if len(efforts) == 0 {
		efforts = codex.Efforts()
	}
	question := "How much effort from " + terms.Model + "?"
	if notice := model.Notice(); notice != "" {
		question = notice + ". " + question
	}
	terms.Effort, err = e.User.Choose(ctx, question, withFirst(marker.Effort, efforts))
	return err
}

func (e Env) chooseModel(ctx context.Context, ids []string) (string, error) {
	const another = "Another…"
	id, err := e.User.Choose(ctx, "Which model reviews?", append(ids, another))
	if id == another {
		return e.User.Ask(ctx, "Exact model id")
	}
	return id, err
}

func withFirst(first string, options []string) []string {
	if first == "" {
		return options
	}
	return journal.Union([]string{first}, options)
}

func noReviewer(models []string) error {
	message := "a review needs an exact model and an effort, and none was chosen before; pass --model ID --effort " + strings.Join(codex.Efforts(), "|")
	if len(models) > 0 {
		message += ". Your account's models are " + strings.Join(models, ", ")
	}
	return UsageError{codex.Errorf(codex.KindModel, "%s", message)}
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
