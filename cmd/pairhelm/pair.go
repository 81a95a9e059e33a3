package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

func pairCommand() *cobra.Command {
	how := opening{screen: pairScreen}
	cmd := &cobra.Command{
		Use:   "pair",
		Short: "Open the Pair screen, or manage automatic reviews",
		Long: `Have Codex review your work, read-only, and triage its findings by keyboard.
With a model and an effort it opens on the consent sheet.`,
		Example: `  pairhelm pair
  pairhelm pair --model gpt-5.5 --effort high --include docs`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if how.terms.Model+how.terms.Effort != "" || len(args) > 0 {
				if how.terms, err = checkedTerms(how.terms, args); err != nil {
					return err
				}
			}
			return runApp(cmd, how)
		},
	}
	reviewerFlags(cmd, &how.terms)
	cmd.AddCommand(allowCommand(), statusCommand(), decideCommand(),
		standingCommand("revoke", "Take back standing consent, and close open pairings", "Consent is revoked, and open pairings are closed.", (*pair.Project).Revoke),
		standingCommand("pause", "Pause automatic reviews", "Automatic reviews are paused until 'pairhelm pair resume'.", (*pair.Project).Pause),
		standingCommand("resume", "Lift a pause of automatic reviews", "The pause is lifted.", (*pair.Project).Resume))
	return cmd
}

func allowCommand() *cobra.Command {
	var (
		terms pair.Terms
		yes   bool
	)
	cmd := &cobra.Command{
		Use:   "allow --model ID --effort EFFORT",
		Short: "Give standing consent for automatic reviews of this project",
		Long: `Let Pi have its edits reviewed without asking, and let agents call codex_pair.
Consent is kept outside the repository, and is for this model and effort only.`,
		Example: "  pairhelm pair allow --model gpt-5.5 --effort high",
		RunE: func(cmd *cobra.Command, args []string) error {
			terms, err := checkedTerms(terms, args)
			if err != nil {
				return err
			}
			project := pair.Open(".")
			facts, err := project.StandingFacts(terms)
			if err != nil {
				return err
			}
			if err := askConsent(cmd, yes, facts.String(), fmt.Sprintf("Let %s review this project automatically?", terms.Model)); err != nil {
				return err
			}
			return confirm(cmd, "Automatic reviews are allowed; 'pairhelm pair revoke' takes that back.", project.Allow(terms, actor()))
		},
	}
	reviewerFlags(cmd, &terms)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "agree without being asked")
	return cmd
}

func standingCommand(name, short, done string, change func(*pair.Project) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Example: "  pairhelm pair " + name, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return confirm(cmd, done, change(pair.Open("."))) },
	}
}

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show consent, pauses and the latest findings",
		Example: `  pairhelm pair status
  pairhelm pair status --json | jq .latest.findings`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			overview, err := pair.Open(".").Overview(cmd.Context())
			if asJSON {
				return errors.Join(err, printJSON(cmd, overview))
			}
			return errors.Join(err, confirm(cmd, overview.String(), nil))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the status as JSON")
	return cmd
}

func decideCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "decide ID accept|reject|defer [REASON]",
		Short: "Label a finding",
		Long: `Label a finding. The reviewer hears of it at the next checkpoint, and a rejected
finding stays rejected. With no terminal the label is recorded as a script's, which
cannot overrule yours.`,
		Example: `  pairhelm pair decide 3f9a1c accept
  pairhelm pair decide 3f9a1c reject "callers never pass an empty cart"`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completeDecision,
		RunE: func(cmd *cobra.Command, args []string) error {
			decision, err := pair.ParseDecision(args[1])
			if err != nil {
				return usageError{err}
			}
			finding, err := pair.Open(".").Decide(args[0], pair.Label{Decision: decision, Reason: strings.Join(args[2:], " "), By: actor()})
			return confirm(cmd, finding.Line(), err)
		},
	}
}

func completeDecision(cmd *cobra.Command, args []string, _ string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 1 {
		words = []cobra.Completion{"accept", "reject", "defer"}
	} else if pairing, _ := pair.Open(".").Current(cmd.Context()); pairing != nil && len(args) == 0 {
		for _, finding := range pairing.Findings {
			words = append(words, cobra.CompletionWithDesc(finding.ID, kit.Line(finding.Title)))
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// confirm prints what a command did, unless that failed.
func confirm(cmd *cobra.Command, text string, err error) error {
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), kit.Source(text))
	}
	return err
}
