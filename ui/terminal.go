package ui

import (
	"context"
	"os"
	"os/exec"
	"strconv"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
	"golang.org/x/sys/unix"

	"pairhelm/ui/kit"
)

// Terminal is the kit.Host of an app that has the terminal to itself.
type Terminal struct {
	// ThemeOn, if set, gives the theme for the terminal's background, which Run then asks for.
	ThemeOn func(background string) *kit.Theme
}

// Copy tells both the terminal, which works over SSH, and the desktop, which works in
// terminals that ignore the request.
func (Terminal) Copy(text string) tea.Cmd {
	return func() tea.Msg {
		termenv.Copy(text)
		if clipboard.WriteAll(text) != nil {
			return kit.Notice{Text: "Copied through the terminal, if it allows that (OSC 52)", Tone: kit.Success}
		}
		return kit.Notice{Text: "Copied", Tone: kit.Success}
	}
}

// Edit hands the terminal to the user's editor.
func (Terminal) Edit(path string, line int) tea.Cmd {
	return func() tea.Msg {
		argv := EditorCommand(path, line)
		editor := exec.Command(argv[0], argv[1:]...)
		// Bubble Tea would give it our keyboard, through a pipe.
		editor.Stdin = os.Stdin
		return tea.ExecProcess(editor, func(err error) tea.Msg {
			// Bubble Tea does not take the mouse back by itself.
			return tea.BatchMsg{tea.EnableMouseCellMotion, func() tea.Msg { return EditorNotice(err) }}
		})()
	}
}

// Run shows the app on the process's terminal until it quits or ctx ends.
func (t Terminal) Run(ctx context.Context, app *App) error {
	var model tea.Model = app
	if declared, _ := strconv.ParseBool(os.Getenv("RUNEWIDTH_EASTASIAN")); declared && drawsAmbiguousWide(os.Stdin, os.Stdout) {
		model = wideTerminal{App: app}
	}
	app.suspend = suspend
	var program *tea.Program
	told := func(string) {}
	if t.ThemeOn != nil {
		app.start = askForBackground
		told = func(background string) { program.Send(kit.ThemeMsg{Theme: t.ThemeOn(background)}) }
	}
	program = tea.NewProgram(model, tea.WithContext(ctx), tea.WithInput(newKeyboard(os.Stdin, told)), tea.WithoutSignalHandler(),
		tea.WithAltScreen(), tea.WithMouseCellMotion())
	_, err := program.Run()
	return err
}

// suspend stops the app as Ctrl+Z stops any job. With no shell above the app the system
// ignores that, and Bubble Tea would wait for ever to be continued.
func suspend() tea.Msg {
	if session, err := unix.Getsid(0); err != nil || session == unix.Getpgrp() {
		return kit.Notice{Text: "There is no shell here to suspend to", Tone: kit.Warning}
	}
	return tea.Suspend()
}
