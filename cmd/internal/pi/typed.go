package pi

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"pairhelm/cmd/internal/paircmd"
	"pairhelm/session/pair"
	"pairhelm/session/pair/finding"
)

// runTyped runs one of the shell's pairing commands, typed as /codex-pair WORDS. What it
// prints is for the user; Pi's model sees none of it.
func (c pairCommands) runTyped(ctx context.Context, line string) error {
	s := c.session
	name := strings.ToLower(splitWords(line)[0])
	if name != "review" && name != "fix" {
		return s.execute(ctx, c.typedCommands(line), line)
	}
	ctx, finish, err := s.typed.begin(s.ctx)
	if err != nil {
		return err
	}
	if !s.hasTUI() {
		defer finish()
		return s.execute(ctx, c.typedCommands(line), line)
	}
	// These wait for Codex, and Pi's editor takes no other input until a command returns.
	s.workers.Go(func() {
		defer s.pairing.refresh()
		defer finish()
		if err := s.execute(ctx, c.typedCommands(line), line); err != nil && s.ctx.Err() == nil {
			s.say("error", err.Error())
		}
	})
	return nil
}

// execute says all of a command's output at once, since in Pi's TUI a notice replaces the last.
func (s *session) execute(ctx context.Context, root *cobra.Command, line string) error {
	var output strings.Builder
	words := splitWords(line)
	words[0] = strings.ToLower(words[0])
	root.SilenceUsage = true
	root.SilenceErrors = true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetArgs(words)
	root.SetOut(&output)
	root.SetErr(&output)
	_, err := root.ExecuteContextC(ctx)
	level := "info"
	if errors.Is(err, paircmd.ErrBlocked) || errors.Is(err, paircmd.ErrNotReviewed) {
		level = "warning"
		err = nil
	}
	if text := strings.TrimSpace(output.String()); text != "" {
		s.say(level, text)
	}
	if err != nil {
		return errors.New(asSlashCommands(err.Error()))
	}
	return nil
}

// asSlashCommands rewords the shell's commands in a text of ours.
func asSlashCommands(text string) string {
	return strings.NewReplacer("pairhelm pair ", "/codex-pair ", "pairhelm review", "/codex-pair review", "pairhelm undo", "/pairhelm undo").Replace(text)
}

func (s *session) commandEnv() paircmd.Env {
	return paircmd.Env{
		Host:      hostName,
		Dir:       s.Dir,
		Project:   func() *pair.Project { return s.project },
		User:      piUser{s},
		Hindrance: s.pairing.hindrance(),
		Respell:   asSlashCommands,
		PrintJSON: func(cmd *cobra.Command, value any) error { return json.NewEncoder(cmd.OutOrStdout()).Encode(value) },
	}
}

func (c pairCommands) typedCommands(line string) *cobra.Command {
	env := c.session.commandEnv()
	env.AsTyped = func(count int) string { return lastWords(line, count) }
	root := &cobra.Command{
		Use:  "/codex-pair",
		Long: "Alone, /codex-pair opens the console. `/codex-pair cancel` stops a review or a fix that was typed.",
	}
	for _, cmd := range append(env.Subcommands(), env.ReviewCommand()) {
		cmd.Long = asSlashCommands(cmd.Long)
		cmd.Example = asSlashCommands(cmd.Example)
		// Free text is typed without quotes here, and may hold a word such as -1.
		cmd.Flags().SetInterspersed(cmd.Name() != "comment" && cmd.Name() != "decide")
		root.AddCommand(cmd)
	}
	return root
}

// splitWords parts a line at spaces. Quotes hold words together only where they enclose a
// whole word, a flag's value or the FILE of FILE:LINE, so that an apostrophe is just a letter.
func splitWords(line string) (words []string) {
	for _, parts := range wordPattern().FindAllStringSubmatch(line, -1) {
		words = append(words, strings.Join(parts[1:], ""))
	}
	return words
}

// lastWords gives the end of a line with its own quotes and spacing.
func lastWords(line string, count int) string {
	places := wordPattern().FindAllStringIndex(line, -1)
	return line[places[len(places)-count][0]:]
}

func wordPattern() *regexp.Regexp {
	return regexp.MustCompile(`(--[\w-]+=)?(?:"([^"]*)"|'([^']*)')(:\d+(?:-\d+)?)?(?:\s|$)|(\S+)`)
}

// typedRun is the one typed command that may be waiting for Codex.
type typedRun struct {
	mu   sync.Mutex
	stop context.CancelFunc
}

func (r *typedRun) begin(parent context.Context) (ctx context.Context, finish func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stop != nil {
		return nil, nil, errors.New("a review or a fix is still running; wait for it, or type /codex-pair cancel")
	}
	ctx, stop := context.WithCancel(parent)
	r.stop = stop
	return ctx, func() {
		stop()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.stop = nil
	}, nil
}

func (r *typedRun) cancel() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stop == nil {
		return errors.New("no typed review or fix is running")
	}
	r.stop()
	return nil
}

// piUser asks through Pi's dialogs, and shows progress on its status line.
type piUser struct{ session *session }

func (u piUser) Actor() finding.Actor {
	if u.session.hasDialogs() {
		return finding.User
	}
	return finding.Script
}

func (u piUser) Confirm(ctx context.Context, text, question string) (bool, error) {
	err := u.session.confirm(ctx, question, text)
	if errors.Is(err, errDeclined) {
		return false, nil
	}
	return err == nil, err
}

func (u piUser) Ask(ctx context.Context, question string) (string, error) {
	answer, err := u.session.ask(ctx, question)
	if errors.Is(err, errDeclined) {
		return "", nil
	}
	return answer, err
}

func (u piUser) Progress(text string) {
	text, _, _ = strings.Cut(text, "\n")
	if text != "" {
		text = "codex: " + text
	}
	u.session.pairing.Status(text)
}

func (u piUser) Choose(ctx context.Context, question string, options []string) (string, error) {
	return u.session.ask(ctx, question, options...)
}
