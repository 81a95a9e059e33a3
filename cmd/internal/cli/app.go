package cli

import (
	"context"
	"errors"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/install"
	"pairhelm/cmd/internal/pi"
	"pairhelm/cmd/internal/toolscmd"
	"pairhelm/session/config"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/pull"
	"pairhelm/tools"
	"pairhelm/ui"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole"
	"pairhelm/ui/pairconsole/flow"
	"pairhelm/ui/toolpanel"
)

// The screens, in the order of their keys.
const (
	toolsScreen = iota
	pairScreen
)

// opening is how the app starts.
type opening struct {
	screen      int
	defaultOnly bool // Leave running Pi sessions alone.
	terms       consent.Terms
	pullRequest int
}

func toolsCommand() *cobra.Command {
	var how opening
	cmd := &cobra.Command{
		Use:   "tools",
		Short: "Open the Tools screen",
		Long: `Choose what the model may use. The panel drives the Pi session that runs in this
project. With none, or with --default, it edits the project default, which decides
what new Pi sessions start with and what 'pairhelm mcp' offers.`,
		Example: `  pairhelm tools
  pairhelm tools --default`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runApp(cmd, how) },
	}
	cmd.Flags().BoolVar(&how.defaultOnly, "default", false, "edit the project default, even if Pi is running")
	cmd.AddCommand(toolscmd.Subcommands()...)
	return cmd
}

// runApp shows the screens in the terminal until the user quits.
func runApp(cmd *cobra.Command, how opening) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return usagef("the app needs a terminal; in scripts, use 'pairhelm review' or 'pairhelm call'")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	settings, settingsErr := config.Load()
	_, codexErr := settings.Runner().Locate()
	project, registry := pair.Open(dir), tools.New()
	how.terms.Host = "pairhelm"
	var request *pull.Request
	if how.pullRequest != 0 {
		cmd.PrintErrf("Fetching pull request #%d…\n", how.pullRequest)
		request, err = pull.Open(cmd.Context(), project.Checkout, how.pullRequest)
		if err != nil {
			return err
		}
		how.terms.Scope = request.Work.Scope
	}
	panel := toolpanel.New(toolpanel.Options{
		Dir: dir, Root: project.Root, Registry: registry, ApplyKey: settings.ApplyKey,
		Remarks: messages(settingsErr, install.Missing(dir), codexErr),
		Targets: func(ctx context.Context) (targets []toolpanel.Target) {
			if !how.defaultOnly {
				for _, session := range pi.Sessions(ctx, project.Root) {
					targets = append(targets, session)
				}
			}
			return append(targets, toolpanel.ProjectDefault{Root: project.Root, Registry: registry})
		},
	})
	console := pairconsole.New(pairconsole.Options{
		Project: project, Runner: settings.Runner(), Host: ui.Terminal{}, Terms: how.terms, ApplyKey: settings.ApplyKey,
		PullRequest: request,
		Agents: func(ctx context.Context) (agents []flow.Agent) {
			for _, session := range pi.Sessions(ctx, project.Root) {
				agents = append(agents, session)
			}
			return agents
		},
	})
	profile := termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).EnvColorProfile()
	app := ui.New(kit.NewTheme(kit.PaletteNamed(settings.Theme), profile), how.screen, panel, console)
	defer app.Close()
	var terminal ui.Terminal
	hasTints := profile == termenv.TrueColor || profile == termenv.ANSI256
	if hasTints && settings.Theme != "dark" && settings.Theme != "light" {
		terminal.ThemeOn = func(background string) *kit.Theme { return kit.NewTheme(kit.PaletteOn(background), profile) }
	}
	err = terminal.Run(cmd.Context(), app)
	if errors.Is(err, tea.ErrInterrupted) {
		return exitInterrupted
	}
	return err
}

func messages(errs ...error) (texts []string) {
	for _, err := range errs {
		if err != nil {
			texts = append(texts, err.Error())
		}
	}
	return texts
}
