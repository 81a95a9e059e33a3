package cli

import (
	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/paircmd"
	"pairhelm/session/pair"
)

// shell is where the pairing's commands run when they are typed at a command line.
func shell() paircmd.Env {
	return paircmd.Env{
		Host:      commandLine,
		Dir:       ".",
		Project:   func() *pair.Project { return pair.Open(".") },
		User:      newShellUser(),
		PrintJSON: printJSON,
	}
}

func reviewCommand() *cobra.Command { return shell().ReviewCommand() }

func pairCommand() *cobra.Command {
	env := shell()
	how := opening{screen: pairScreen}
	cmd := &cobra.Command{
		Use:   "pair",
		Short: "Open the Pair screen, or work on findings and consent",
		Long: `Have Codex review your work, read-only, and triage its findings by keyboard.
With a model and an effort it opens on the consent sheet.
With --pr it opens a pull request to read and comment on, with no Codex and no checkout.`,
		Example: `  pairhelm pair
  pairhelm pair --pr 41
  pairhelm pair --model gpt-6.2-sol --effort high --include docs`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if how.terms.Model+how.terms.Effort != "" || len(args) > 0 {
				if err := paircmd.CodexReady(cmd.Context()); err != nil {
					return err
				}
				terms, err := env.CheckedTerms(cmd.Context(), how.terms, args)
				if err != nil {
					return err
				}
				how.terms = terms
			}
			return runApp(cmd, how)
		},
	}
	paircmd.ReviewerFlags(cmd, &how.terms)
	paircmd.PullRequestFlag(cmd, &how.pullRequest, "open pull request `N`, with its description and threads")
	cmd.AddCommand(env.Subcommands()...)
	return cmd
}
