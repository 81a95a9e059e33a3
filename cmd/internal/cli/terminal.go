package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pairhelm/ui/kit"
)

// isTerminal reports whether one of a command's streams is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// printJSON writes a result for programs.
func printJSON(cmd *cobra.Command, v any) error {
	enc := json.NewEncoder(cmd.OutOrStdout())
	if isTerminal(cmd.OutOrStdout()) {
		enc.SetIndent("", "  ")
	}
	return enc.Encode(v)
}

// progressLine shows what a command is doing, on stderr: one line that is redrawn on a
// terminal, and plain lines in a pipe.
type progressLine struct {
	mu   sync.Mutex
	out  io.Writer
	last string
}

func newProgressLine(cmd *cobra.Command) *progressLine {
	return &progressLine{out: cmd.ErrOrStderr()}
}

// show draws the first line of text.
func (p *progressLine) show(text string) {
	text, _, _ = strings.Cut(text, "\n")
	text = kit.Line(text)
	p.mu.Lock()
	defer p.mu.Unlock()
	if text == p.last {
		return
	}
	p.last = text
	if f, ok := p.out.(*os.File); ok && isTerminal(f) {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 1 {
			text = ansi.Truncate(text, width-1, "…")
		}
		fmt.Fprint(f, "\r", ansi.EraseEntireLine, text)
	} else if text != "" {
		fmt.Fprintln(p.out, text)
	}
}

// clear makes way for the result.
func (p *progressLine) clear() { p.show("") }
