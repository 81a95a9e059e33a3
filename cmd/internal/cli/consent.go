package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
)

// shellUser is whoever is at the command line. Questions and progress go to stderr.
type shellUser struct {
	progress progressLine
	input    *bufio.Reader
}

func newShellUser() *shellUser {
	return &shellUser{progress: progressLine{out: os.Stderr}, input: bufio.NewReader(os.Stdin)}
}

func (u *shellUser) Actor() finding.Actor {
	if isTerminal(os.Stdin) {
		return finding.User
	}
	return finding.Script
}

func (u *shellUser) Progress(text string) { u.progress.show(text) }

func (u *shellUser) Confirm(ctx context.Context, text, question string) (bool, error) {
	fmt.Fprintf(os.Stderr, "%s\n\n", kit.Text(strings.TrimRight(text, "\n")))
	answer, err := u.Ask(ctx, question+" [y/N]")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), err
}

// Ask abandons the read when the user presses Ctrl+C. The end of the input is an empty answer.
func (u *shellUser) Ask(ctx context.Context, question string) (string, error) {
	fmt.Fprintf(os.Stderr, "%s ", kit.Line(question))
	answered := make(chan string, 1)
	go func() {
		line, _ := u.input.ReadString('\n')
		answered <- strings.TrimSpace(line)
	}()
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
