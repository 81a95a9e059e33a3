package paircmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
)

func (e Env) allowCommand() *cobra.Command {
	var (
		typed consent.Terms
		yes   bool
	)
	cmd := &cobra.Command{
		Use:   "allow --model ID --effort EFFORT",
		Short: "Give standing consent for automatic reviews of this project",
		Long: `Let Pi have its edits reviewed without asking, let agents call codex_pair, and let
git hooks run 'pairhelm review --hook'.
Consent is kept outside the repository, and is for this model and effort only.`,
		Example: "  pairhelm pair allow --model gpt-6.2-sol --effort high",
		RunE: func(cmd *cobra.Command, args []string) error {
			terms, err := e.ChosenTerms(cmd.Context(), typed, args)
			if err != nil {
				return err
			}
			project := e.Project()
			facts, err := project.StandingFacts(terms)
			if err != nil {
				return err
			}
			if err := e.askConsent(cmd, yes, facts.String(), fmt.Sprintf("Let %s review this project automatically?", terms.Model)); err != nil {
				return err
			}
			if err := project.Allow(terms, e.User.Actor()); err != nil {
				return err
			}
			return say(cmd, e.hint("Automatic reviews are allowed; 'pairhelm pair revoke' takes that back."))
		},
	}
	ReviewerFlags(cmd, &typed)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "agree without being asked")
	return cmd
}

func (e Env) revokeCommand() *cobra.Command {
	return e.standingCommand("revoke", "Take back standing consent, and close open pairings",
		(*pair.Project).Revoke, "Consent is revoked, and open pairings are closed.")
}

func (e Env) pauseCommand() *cobra.Command {
	return e.standingCommand("pause", "Pause automatic reviews",
		(*pair.Project).Pause, "Automatic reviews are paused until 'pairhelm pair resume'.")
}

func (e Env) resumeCommand() *cobra.Command {
	resume := func(project *pair.Project) error { return project.Consent.Resume() }
	return e.standingCommand("resume", "Lift a pause of automatic reviews", resume, "The pause is lifted.")
}

func (e Env) standingCommand(name, short string, change func(*pair.Project) error, done string) *cobra.Command {
	return &cobra.Command{
		Use:     name,
		Short:   short,
		Example: "  pairhelm pair " + name,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := change(e.Project()); err != nil {
				return err
			}
			return say(cmd, e.hint(done))
		},
	}
}

func (e Env) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show consent, pauses and the latest findings",
		Example: `  pairhelm pair status
  pairhelm pair status --json | jq .latest.findings`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			overview, err := e.Project().Overview(cmd.Context())
			overview.Hinder(e.Hindrance)
			if asJSON {
				return errors.Join(err, e.PrintJSON(cmd, overview))
			}
			return errors.Join(err, say(cmd, overview.String()))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the status as JSON")
	return cmd
}
