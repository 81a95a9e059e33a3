package main

import (
	"bufio"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// reviewerFlags lets a command name the reviewer.
func reviewerFlags(cmd *cobra.Command, terms *pair.Terms) {
	cmd.Flags().StringVar(&terms.Model, "model", "", "the reviewer's exact model `ID`")
	cmd.Flags().StringVar(&terms.Effort, "effort", "", "its reasoning effort: "+strings.Join(codex.Efforts(), ", "))
	cmd.Flags().StringSliceVar(&terms.Includes, "include", nil, "a `DIR` of the project to point the reviewer to; may be repeated")
	_ = cmd.MarkFlagDirname("include")
	_ = cmd.RegisterFlagCompletionFunc("effort", cobra.FixedCompletions(codex.Efforts(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("model", func(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		settings, _ := config.Load()
		models, _ := settings.Runner().Models(cmd.Context())
		for _, model := range models {
			ids = append(ids, cobra.CompletionWithDesc(kit.Line(model.ID), kit.Line(model.About)))
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	})
}

// checkedTerms takes further words as more include directories: --include a b.
func checkedTerms(terms pair.Terms, words []string) (pair.Terms, error) {
	if len(words) > 0 && len(terms.Includes) == 0 {
		return terms, usagef("unexpected argument %q", words[0])
	}
	terms.Host, terms.Includes = commandLine, append(terms.Includes, words...)
	terms, err := terms.Checked()
	if err != nil {
		return terms, usageError{err}
	}
	return terms, nil
}

// askConsent shows the sheet, and succeeds only on --yes or a person's yes.
func askConsent(cmd *cobra.Command, yes bool, sheet, question string) error {
	if !yes && !isTerminal(os.Stdin) {
		return codex.Errorf(codex.KindConsent, "there is no terminal on which to ask for consent, so nothing was sent; pass --yes to give it")
	}
	cmd.PrintErrln(kit.Text(sheet))
	if yes {
		return nil
	}
	cmd.PrintErrf("\n%s [y/N] ", kit.Line(question))
	answer, _ := untilInterrupt(cmd, func() ([]byte, error) { return bufio.NewReader(os.Stdin).ReadBytes('\n') })
	if word := strings.ToLower(strings.TrimSpace(string(answer))); word != "y" && word != "yes" {
		return codex.Errorf(codex.KindCancelled, "you did not agree, so nothing was sent")
	}
	return nil
}

// actor is who is at the command line.
func actor() pair.Actor {
	if isTerminal(os.Stdin) {
		return pair.User
	}
	return pair.Script
}
