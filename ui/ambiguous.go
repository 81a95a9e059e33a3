package ui

import (
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
	"golang.org/x/text/width"

	"pairhelm/ui/kit"
)

// Unicode lets a terminal give some characters one cell or two, our borders and marks
// among them. We always measure them as one. For a terminal that gives them two, the
// finished frame is redrawn here.

const answerTime = 500 * time.Millisecond

// drawsAmbiguousWide prints such a character and asks where the cursor is. The variable
// RUNEWIDTH_EASTASIAN cannot settle it: it is often inherited by a terminal, or a tmux,
// that does otherwise. A terminal that does not answer is taken at the variable's word.
func drawsAmbiguousWide(input, output *os.File) bool {
	fd := int(input.Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return true
	}
	defer term.Restore(fd, state) //nolint:errcheck // Bubble Tea reports a terminal that has gone.
	_, _ = output.WriteString("\r─" + ansi.RequestCursorPositionReport + "\r" + ansi.EraseEntireLine)

	// A terminal cannot be polled on macOS, so this selects.
	var readable unix.FdSet
	readable.Set(fd)
	timeout := unix.NsecToTimeval(answerTime.Nanoseconds())
	if ready, _ := unix.Select(fd+1, &readable, nil, nil, &timeout); ready <= 0 {
		return true
	}
	answer := make([]byte, 64)
	n, _ := input.Read(answer)
	return !strings.Contains(string(answer[:n]), ";2R")
}

// wideTerminal is a model on a terminal that gives ambiguous characters two cells.
type wideTerminal struct{ *App }

func (w wideTerminal) Update(msg tea.Msg) (tea.Model, tea.Cmd) { return w, w.route(msg) }

func (w wideTerminal) View() string {
	lines := strings.Split(w.App.View(), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "│")
		for j, cell := range cells {
			cells[j] = refit(strings.Map(standIn, cell))
		}
		lines[i] = strings.Join(cells, "|")
	}
	return strings.Join(lines, "\n")
}

// standIn gives each of our glyphs a look-alike that has one cell on every terminal.
func standIn(r rune) rune {
	const glyphs, standIns = "─╭╮╰╯├┤┬┴●○◐△▌█·•…←→↑↓×–", "-++++++++*o%^|#.*~<>^vx-"
	if r < utf8.RuneSelf {
		return r
	}
	if at := strings.IndexRune(glyphs, r); at >= 0 {
		return rune(standIns[utf8.RuneCountInString(glyphs[:at])])
	}
	return r
}

// refit shortens the text between two borders by what its ambiguous characters add.
func refit(text string) string {
	room := kit.Width(text)
	for keep := room; ; {
		kept := ansi.Truncate(text, keep, "")
		over := kit.Width(kept) + countAmbiguous(kept) - room
		if over <= 0 {
			return kept + strings.Repeat(" ", -over)
		}
		keep -= (over + 1) / 2
	}
}

func countAmbiguous(text string) (count int) {
	for _, r := range text {
		if width.LookupRune(r).Kind() == width.EastAsianAmbiguous && !unicode.IsMark(r) {
			count++
		}
	}
	return count
}
