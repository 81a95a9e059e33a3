// Package paircmd holds the pairing's typed commands. The shell and Pi's /codex-pair run
// the same ones, and differ only in how they ask the user.
package paircmd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/codex"
	"pairhelm/session/pair"
	"pairhelm/session/pair/finding"
	"pairhelm/ui/kit"
)

// User is whoever typed the command.
type User interface {
	// Actor is pair.Script when nobody can be asked.
	Actor() finding.Actor
	// Confirm shows a text, and asks a question whose answer is yes or no.
	Confirm(ctx context.Context, text, question string) (bool, error)
	// Ask takes a line of text, which is empty if the user gives none.
	Ask(ctx context.Context, question string) (string, error)
	// Choose offers options, the likeliest first.
	Choose(ctx context.Context, question string, options []string) (string, error)
	// Progress says what is going on. An empty text ends that.
	Progress(text string)
}

// Env is where the commands run.
type Env struct {
	Host    string // As the consent sheet names it.
	Dir     string // Typed paths start here.
	Project func() *pair.Project
	User    User
	// Hindrance, if set, is why this host runs no automatic reviews.
	Hindrance string
	// Respell, if set, rewords the shell's commands in a hint as they are typed here.
	Respell func(hint string) string
	// AsTyped, if set, gives the last words of the command with the quotes that they had.
	AsTyped func(count int) string
	// PrintJSON writes results for programs.
	PrintJSON func(cmd *cobra.Command, value any) error
}

// These end a review that has already said all there is to say.
var (
	ErrBlocked     = errors.New("a finding reaches the threshold")
	ErrNotReviewed = errors.New("the work was not reviewed")
)

// UsageError is a mistake in a command's flags or arguments.
type UsageError struct{ error }

func usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Subcommands are those of `pairhelm pair`.
func (e Env) Subcommands() []*cobra.Command {
	return []*cobra.Command{
		e.statusCommand(), e.listCommand(), e.showCommand(),
		e.decideCommand(), e.commentCommand(), e.viewedCommand(), e.fixCommand(), e.postCommand(),
		e.allowCommand(), e.revokeCommand(), e.pauseCommand(), e.resumeCommand(),
		e.leaveOutCommand(), e.takeInCommand(),
	}
}

// askConsent shows the sheet, and succeeds only on --yes or a person's yes.
func (e Env) askConsent(cmd *cobra.Command, yes bool, sheet, question string) error {
	if yes {
		note(cmd, sheet)
		return nil
	}
	if !e.canAsk() {
		return codex.Errorf(codex.KindConsent, "there is no terminal on which to ask for consent, so nothing was sent; pass --yes to give it")
	}
	agreed, err := e.User.Confirm(cmd.Context(), sheet, question)
	if err == nil && !agreed {
		return codex.Errorf(codex.KindCancelled, "you did not agree, so nothing was sent")
	}
	return err
}

func (e Env) canAsk() bool { return e.User.Actor() == finding.User }

// pathFromRoot turns a typed path into one from the project's root.
func (e Env) pathFromRoot(project *pair.Project, typed string) (string, error) {
	if typed == "" {
		return "", usagef("a path is empty; name a file or a folder")
	}
	if !filepath.IsAbs(typed) {
		typed = filepath.Join(e.Dir, typed)
	}
	path, err := project.PathFromRoot(typed)
	if err != nil {
		return "", UsageError{err}
	}
	return path, nil
}

// freeText joins the last words of a command. Quotes around a whole text only hold it
// together, and quotes inside one are part of it.
func (e Env) freeText(words []string) string {
	if e.AsTyped == nil || len(words) < 2 {
		return strings.Join(words, " ")
	}
	return e.AsTyped(len(words))
}

// hint is a text of ours that names a command.
func (e Env) hint(text string) string {
	if e.Respell == nil {
		return text
	}
	return e.Respell(text)
}

// say prints a command's result.
func say(cmd *cobra.Command, text string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), kit.Source(text))
	return err
}

// note prints, to the error stream, what is not part of the result.
func note(cmd *cobra.Command, text string) { cmd.PrintErrln(kit.Text(text)) }
