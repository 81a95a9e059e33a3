package paircmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/fix"
	"pairhelm/session/pair/journal"
	"pairhelm/session/undo"
)

// fixRun is one run of the fix command.
type fixRun struct {
	Env
	cmd     *cobra.Command
	project *pair.Project

	terms  consent.Terms
	apply  bool
	undo   bool
	yes    bool
	dryRun bool
}

func (e Env) fixCommand() *cobra.Command {
	f := &fixRun{Env: e}
	f.cmd = &cobra.Command{
		Use:   "fix [ID...]",
		Short: "Have Codex propose a patch for findings, or undo the last one",
		Long: `Have a separate, read-only Codex run propose a patch for findings or comments, by default
all the accepted findings. You see it as a diff, and can apply it or ask for another.
With --yes and no --apply it is only printed.

An applied fix labels the findings that it dealt with as fixed; 'pairhelm review --continue'
has the reviewer confirm that. The fix runs on the pairing's model; a comment with no pairing
needs --model and --effort.`,
		Example: `  pairhelm pair fix 3f9a1c
  pairhelm pair fix 3f9a1c 7c01d2 --apply --yes
  pairhelm pair fix --undo`,
		ValidArgsFunction: e.completeFindings,
		RunE:              func(_ *cobra.Command, ids []string) error { return f.run(ids) },
	}
	modelFlags(f.cmd, &f.terms)
	flags := f.cmd.Flags()
	flags.BoolVar(&f.apply, "apply", false, "apply the patch without asking, all or nothing")
	flags.BoolVar(&f.undo, "undo", false, "take the last fix back, keeping later edits")
	flags.BoolVarP(&f.yes, "yes", "y", false, "agree to send, or to undo only part of a fix, without being asked")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be sent, and send nothing")
	f.cmd.MarkFlagsMutuallyExclusive("apply", "undo", "dry-run")
	return f.cmd
}

func (f *fixRun) run(ids []string) error {
	ctx := f.cmd.Context()
	f.project = f.Project()
	if f.undo {
		return f.undoLast(ctx, ids)
	}
	if !f.dryRun {
		if err := CodexReady(ctx); err != nil {
			return err
		}
	}
	pairing, findings, err := f.choose(ctx, ids)
	if err != nil {
		return err
	}
	request, err := fix.Prepare(ctx, f.project, pairing, findings)
	if err != nil {
		return err
	}
	if f.dryRun {
		return say(f.cmd, fmt.Sprintf("%s\n\n%s\n\nThis was a dry run; nothing was sent.", request.Facts, request.Prompt))
	}
	if err := f.askConsent(f.cmd, f.yes, request.Facts.String(), request.Question()); err != nil {
		return err
	}
	proposed, err := request.Propose(ctx, f.User.Progress)
	f.User.Progress("")
	if err != nil {
		return err
	}
	if !f.apply && !f.yes {
		return f.discuss(ctx, proposed)
	}
	note(f.cmd, aboutFix(proposed))
	if err := say(f.cmd, strings.TrimRight(proposed.Diff, "\r\n")); err != nil {
		return err
	}
	if !f.apply {
		note(f.cmd, "It is not applied. --apply asks for a patch and applies it.")
		return nil
	}
	return f.applyFix(ctx, proposed)
}

// choose gives what is to be fixed, and the pairing whose reviewer and rules the fix goes by.
func (f *fixRun) choose(ctx context.Context, ids []string) (*journal.Pairing, []finding.Finding, error) {
	pairing, findings, err := f.lookUp(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	onlyComments := !slices.ContainsFunc(findings, func(finding finding.Finding) bool { return !finding.Comment })
	if pairing == nil || onlyComments && f.terms.Model != "" {
		terms, err := f.CheckedTerms(ctx, f.terms, nil)
		return &journal.Pairing{Terms: terms}, findings, err
	}
	return pairing, findings, checkSameReviewer(f.terms, pairing, "its fixes keep that; leave out --model and --effort")
}

func (f *fixRun) lookUp(ctx context.Context, ids []string) (*journal.Pairing, []finding.Finding, error) {
	if len(ids) == 0 {
		return f.accepted(ctx)
	}
	var (
		ofFindings, ofComments *journal.Pairing
		findings               []finding.Finding
	)
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			continue
		}
		pairing, finding, err := f.project.Pairings.Find(ctx, id)
		switch {
		case err != nil:
			return nil, nil, err
		case finding == nil:
			return nil, nil, usagef("%q is not a finding or a comment; `pairhelm pair show` lists their ids", id)
		case finding.Comment:
			ofComments = pairing
		case ofFindings == nil:
			ofFindings = pairing
		}
		findings = append(findings, *finding)
	}
	if ofFindings == nil {
		return ofComments, findings, nil
	}
	return ofFindings, findings, nil
}

func (f *fixRun) accepted(ctx context.Context) (*journal.Pairing, []finding.Finding, error) {
	pairing, err := f.project.Pairings.Current(ctx)
	if err != nil {
		return nil, nil, err
	}
	findings, err := f.project.Viewer.Open(ctx, pairing)
	if err != nil {
		return nil, nil, err
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Decision != finding.Accepted })
	if len(findings) == 0 {
		return nil, nil, UsageError{errors.New("no finding is accepted; name the ones to fix, whose ids `pairhelm pair show` lists")}
	}
	return pairing, findings, nil
}

// discuss shows each proposal, until the user applies one or has no more to say.
func (f *fixRun) discuss(ctx context.Context, proposed *fix.Fix) error {
	for {
		agreed, err := f.User.Confirm(ctx, aboutFix(proposed)+"\n\n"+proposed.Diff, "Apply this fix?")
		if err != nil {
			return err
		}
		if agreed {
			return f.applyFix(ctx, proposed)
		}
		remark, err := f.User.Ask(ctx, "What should another fix do differently? (empty for none)")
		if err != nil {
			return err
		}
		if remark == "" {
			return say(f.cmd, "Nothing was changed.")
		}
		proposed, err = proposed.Another(ctx, remark, f.User.Progress)
		f.User.Progress("")
		if err != nil {
			return err
		}
	}
}

func aboutFix(proposed *fix.Fix) string {
	return fmt.Sprintf("%s (%s)", proposed.Summary, proposed.Size())
}

func (f *fixRun) applyFix(ctx context.Context, proposed *fix.Fix) error {
	applied, err := proposed.Apply(ctx, f.User.Actor())
	if err != nil {
		return err
	}
	text := "Applied, and labelled fixed."
	if len(applied.Untouched) > 0 {
		text = "Applied. " + applied.String() + "."
	}
	note(f.cmd, text+f.hint(" `pairhelm pair fix --undo` takes it back."))
	return nil
}

// undoLast asks only if some of the fix must stay, since the user has seen its diff.
func (f *fixRun) undoLast(ctx context.Context, ids []string) error {
	if len(ids) > 0 {
		return usagef("--undo takes back the last fix, so it takes no id")
	}
	reversal, err := undo.Open(f.project.Root).Plan(ctx, undo.Request{Only: undo.Fix})
	if errors.Is(err, undo.ErrNone) {
		return errors.New("there is no fix to take back")
	}
	if err != nil {
		return err
	}
	if len(reversal.Conflicts) > 0 {
		agreed, err := f.confirmReversal(f.cmd, reversal, f.yes)
		if !agreed {
			return err
		}
	}
	return f.reverse(f.cmd, reversal)
}
