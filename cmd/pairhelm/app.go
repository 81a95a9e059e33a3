package main

import (
	"errors"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
	"github.com/spf13/cobra"

	"pairhelm/session/config"
	"pairhelm/ui"
	"pairhelm/ui/kit"
)

// runApp shows screens in the terminal until the user quits.
func runApp(cmd *cobra.Command, settings config.Settings, first int, screens ...kit.Screen) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return usagef("the app needs a terminal; in scripts, use 'pairhelm review' or 'pairhelm call'")
	}
	profile := termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).EnvColorProfile()
	app := ui.New(kit.NewTheme(kit.PaletteNamed(settings.Theme), profile), first, screens...)
	defer app.Close()
	_, err := tea.NewProgram(app, tea.WithContext(cmd.Context()), tea.WithoutSignalHandler(),
		tea.WithAltScreen(), tea.WithMouseCellMotion()).Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return exitInterrupted
	}
	return err
}
