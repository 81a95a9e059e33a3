package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
)

// shellUser is whoever is at the command line. Questions and progress go to stderr.
type shellUser struct {
	progress   progressLine
	input      *bufio.Reader
	inputEnded bool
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

// Choose takes a number or a name, and Enter alone for the first option.
func (u *shellUser) Choose(ctx context.Context, question string, options []string) (string, error) {
	for i, option := range options {
		fmt.Fprintf(os.Stderr, "%3d  %s\n", i+1, kit.Line(option))
	}
	for {
		answer, err := u.Ask(ctx, question+" [1]")
		if u.inputEnded {
			return "", codex.Errorf(codex.KindCancelled, "you chose none, so nothing was sent")
		}
		number, notNumber := strconv.Atoi(cmp.Or(answer, "1"))
		switch {
		case err != nil || notNumber != nil:
			return answer, err
		case number >= 1 && number <= len(options):
			return options[number-1], nil
		}
	}
}

// Ask abandons the read when the user presses Ctrl+C. The end of the input is an empty answer.
func (u *shellUser) Ask(ctx context.Context, question string) (string, error) {
	fmt.Fprintf(os.Stderr, "%s ", kit.Line(question))
	answered := make(chan string, 1)
	go func() {
		line, _ := u.input.ReadString('\n')
		answered <- line
	}()
	select {
	case line := <-answered:
		u.inputEnded = line == ""
		return strings.TrimSpace(line), nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
