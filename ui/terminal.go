package ui

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"pairhelm/ui/kit"
)

// Terminal is the kit.Host of an app that has the terminal to itself.
type Terminal struct{}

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
	argv := EditorCommand(path, line)
	return tea.ExecProcess(exec.Command(argv[0], argv[1:]...), func(err error) tea.Msg {
		// Bubble Tea does not take the mouse back by itself.
		return tea.BatchMsg{tea.EnableMouseCellMotion, func() tea.Msg { return EditorNotice(err) }}
	})
}

// EditorCommand is the program and arguments that open the user's editor at a line.
// As in git, the shell reads the editor's setting; it never reads the path.
func EditorCommand(path string, line int) []string {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	if !filepath.IsAbs(path) {
		path = "./" + path
	}
	argv := []string{"sh", "-c", editor + ` "$@"`, "editor"}
	number := strconv.Itoa(max(line, 1))
	switch filepath.Base(strings.Fields(editor)[0]) {
	case "code", "code-insiders", "codium", "cursor":
		return append(argv, "--goto", path+":"+number)
	case "hx", "subl", "zed":
		return append(argv, path+":"+number)
	}
	return append(argv, "+"+number, path)
}

// EditorNotice words how the editor ended.
func EditorNotice(err error) kit.Notice {
	if err != nil {
		return kit.Failed(fmt.Errorf("the editor failed (%w); set VISUAL or EDITOR to your editor's command", err))
	}
	return kit.Notice{}
}
