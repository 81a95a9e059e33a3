package paircmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
	"pairhelm/ui/kit"
)

// review is one run of the review command.
type review struct {
	Env
	cmd     *cobra.Command
	project *pair.Project

	// threshold is the plan's, which a commit that edits the marker has not changed.
	threshold finding.Severity

	terms     consent.Terms
	scope     scopeFlags
	paths     []string // As typed.
	pairingID string
	output    output
	resume    bool
	widen     bool
	hook      bool
	yes       bool
	dryRun    bool
}

// ReviewCommand is `pairhelm review`.
func (e Env) ReviewCommand() *cobra.Command {
	r := &review{Env: e}
	r.cmd = &cobra.Command{
		Use:   "review --model ID --effort EFFORT",
		Short: "Have Codex review your work once, with no UI",
		Long: `Start a pairing and review once: uncommitted work, unless a flag names another scope.
--continue sends what has changed since, with your decisions, on the same thread.

Exits 1 when a finding that is open, accepted or not yet confirmed as fixed reaches the
surface threshold, 3 when any of the work was not reviewed, and otherwise 0.

--hook reviews the staged work under your standing consent ('pairhelm pair allow'). It
exits 0 unreviewed, and says so, only for no consent, a pause, nothing to send or an
outage that will pass.`,
		Example: `  pairhelm review --model gpt-6.2-sol --effort high
  pairhelm review --model gpt-6.2-sol --effort high --since main --path api --dry-run
  pairhelm review --model gpt-6.2-sol --effort high --pr 41 --yes --format sarif
  pairhelm review --continue --widen --note "now handles an empty cart"
  pairhelm review --hook`,
		RunE: func(_ *cobra.Command, args []string) error { return r.run(args) },
	}
	ReviewerFlags(r.cmd, &r.terms)
	r.output.addFlags(r.cmd)
	flags := r.cmd.Flags()
	r.scope.add(r.cmd)
	flags.StringArrayVar(&r.paths, "path", nil, "review only the file or folder `P`; may be repeated")
	flags.StringVar(&r.terms.Note, "note", "", "tell the reviewer what the change is for")
	flags.BoolVar(&r.resume, "continue", false, "run the next checkpoint of the latest pairing")
	flags.StringVar(&r.pairingID, "pairing", "", "continue the earlier pairing `ID`")
	flags.BoolVar(&r.widen, "widen", false, "with --continue, take in the later commits and uncommitted fixes that its scope leaves out")
	flags.BoolVar(&r.hook, "hook", false, "review the staged work for a git hook, under standing consent")
	flags.BoolVarP(&r.yes, "yes", "y", false, "agree to send without being asked")
	flags.BoolVar(&r.dryRun, "dry-run", false, "show what would be sent, and send nothing")
	_ = r.cmd.RegisterFlagCompletionFunc("pairing", e.completePairings)
	for _, continues := range []string{"continue", "pairing"} {
		r.cmd.MarkFlagsMutuallyExclusive("staged", "base", "since", "commit", "pr", "hook", continues)
	}
	return r.cmd
}

func (r *review) run(args []string) error {
	// A review is short and starts with an empty heap, which would be collected again and again
	// as it grows. This is never touched, so it takes no memory of its own.
	ballast := make([]byte, 24<<20)
	defer runtime.KeepAlive(ballast)

	r.resume = r.resume || r.pairingID != ""
	if err := r.checkFlags(args); err != nil {
		return err
	}
	r.terms.Scope = r.scope.chosen()
	r.project = r.Project()
	pairing, plan, err := r.plan(r.cmd.Context(), args)
	if _, ok := errors.AsType[UsageError](err); ok {
		return err
	}
	if err != nil {
		marker, _ := r.project.Markers.Nearest()
		r.threshold = marker.Threshold
		return r.report(pairing, err)
	}
	r.threshold = plan.Marker.Threshold
	if r.dryRun {
		return r.preview(plan)
	}
	return r.report(r.send(r.cmd.Context(), pairing, plan))
}

func (r *review) checkFlags(args []string) error {
	// An unset variable in a script must not turn into the default scope.
	for _, name := range []string{"base", "since", "commit"} {
		if flag := r.cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty; name a branch or a commit", name)
		}
	}
	namesFolders := len(r.terms.Includes)+len(args) > 0
	switch {
	case r.cmd.Flag("pairing").Changed && r.pairingID == "":
		return usagef("--pairing is empty; `pairhelm pair list` shows the ids")
	case r.widen && !r.resume:
		return usagef("--widen extends a pairing, so it needs --continue")
	case r.resume && namesFolders:
		return usagef("include directories are given on the first call only; start a new review to change them")
	case r.resume && len(r.paths) > 0:
		return usagef("--path is given on the first call only; start a new review to change it")
	case r.hook && (r.yes || namesFolders || r.terms.Model+r.terms.Effort != ""):
		return usagef("--hook takes no --yes, --model, --effort or --include, since a committed file must not consent for you; " +
			"it goes by what you gave to `pairhelm pair allow`")
	}
	return nil
}

// plan gives a pairing to report on, also when it fails.
func (r *review) plan(ctx context.Context, args []string) (*journal.Pairing, *plan.Plan, error) {
	if r.resume {
		return r.planCheckpoint(ctx)
	}
	terms, err := r.firstTerms(ctx, args)
	terms.Host = cmp.Or(terms.Host, r.Host)
	unstarted := &journal.Pairing{Terms: terms}
	if err != nil {
		return unstarted, nil, err
	}
	plan, err := r.project.Plan(ctx, terms)
	return unstarted, plan, err
}

func (r *review) firstTerms(ctx context.Context, args []string) (consent.Terms, error) {
	for _, typed := range r.paths {
		path, err := r.pathFromRoot(r.project, typed)
		if err != nil {
			return r.terms, err
		}
		r.terms.Paths = append(r.terms.Paths, path)
	}
	if r.hook {
		terms, err := r.project.Consent.ForHook()
		terms.Scope = scope.Scope{Kind: scope.Staged}
		terms.Paths = r.terms.Paths
		terms.Note = r.terms.Note
		return terms, err
	}
	if !r.dryRun {
		if err := CodexReady(ctx); err != nil {
			return r.terms, err
		}
	}
	terms, err := r.CheckedTerms(ctx, r.terms, args)
	// With --yes nobody reads the sheet, so a clean tree must not widen into the whole branch.
	if err == nil && terms.Scope == (scope.Scope{}) && !r.yes {
		terms.Scope = r.project.DefaultScope(ctx)
	}
	return terms, err
}

func (r *review) planCheckpoint(ctx context.Context) (*journal.Pairing, *plan.Plan, error) {
	pairing, err := r.project.Pairings.Resumable(ctx, r.pairingID)
	if err != nil {
		return &journal.Pairing{Terms: consent.Terms{Host: r.Host}}, nil, err
	}
	if err := checkSameReviewer(r.terms, pairing, "a checkpoint keeps that; leave out --continue to start another"); err != nil {
		return nil, nil, err
	}
	plan, err := r.project.PlanCheckpoint(ctx, pairing, plan.Next{Note: r.terms.Note, Widen: r.widen})
	if err == nil && plan.Nothing() == nil && !r.yes && !r.dryRun {
		err = CodexReady(ctx)
	}
	return pairing, plan, err
}

// send asks, runs the round, and gives the pairing as it then is.
func (r *review) send(ctx context.Context, pairing *journal.Pairing, planned *plan.Plan) (*journal.Pairing, error) {
	nothing := planned.Nothing()
	if nothing != nil && !r.resume {
		return planned.Lacking(pairing), r.withBranchHint(ctx, nothing, planned)
	}
	if nothing == nil {
		if err := r.consent(planned); err != nil {
			return pairing, err
		}
		retirement := watchRetirement(ctx, planned.Model)
		defer func() {
			if notice := retirement(); notice != "" {
				note(r.cmd, notice+".")
			}
		}()
	}
	id, err := r.project.Start(ctx, planned, pair.Trigger{Progress: r.User.Progress})
	r.User.Progress("")
	if errors.Is(err, plan.ErrNothingNew) {
		note(r.cmd, fmt.Sprintf("No call was made: %v.", err))
		err = nil
	}
	id = cmp.Or(id, pairing.ID)
	if id == "" {
		return pairing, err
	}
	// An interrupted round is still reported.
	saved, readErr := r.outcome(context.WithoutCancel(ctx), id, planned)
	return planned.Lacking(cmp.Or(saved, pairing)), cmp.Or(err, readErr)
}

// outcome reads the pairing back. A commit is judged by what is in it, whatever else is on disk.
func (r *review) outcome(ctx context.Context, id string, planned *plan.Plan) (*journal.Pairing, error) {
	if r.hook {
		return r.project.Pairings.AsReviewed(ctx, planned)
	}
	return r.project.Pairings.Get(ctx, id)
}

func (r *review) consent(plan *plan.Plan) error {
	files := kit.Count(len(plan.Files), "file")
	onlyNames := len(plan.Files) == 0 && slices.ContainsFunc(plan.Withheld, func(w withhold.Withheld) bool { return w.Reason == withhold.Deleted })
	if onlyNames {
		files = "the names of deleted files"
	}
	if r.hook {
		note(r.cmd, fmt.Sprintf("Sending %s to %s %s, under your standing consent.", files, plan.Model, plan.Effort))
		return nil
	}
	question := fmt.Sprintf("Send %s to %s for review?", files, plan.Model)
	if len(plan.Files) == 0 && !onlyNames {
		question = fmt.Sprintf("Have %s look again, with no new change?", plan.Model)
	}
	return r.askConsent(r.cmd, r.yes, plan.Sheet(), question)
}

// withBranchHint says how to review the branch, where there is no uncommitted work.
func (r *review) withBranchHint(ctx context.Context, nothing error, planned *plan.Plan) error {
	if planned.Scope != (scope.Scope{}) || !errors.Is(nothing, plan.ErrNothingNew) {
		return nothing
	}
	if base := r.project.DefaultScope(ctx).Ref; base != "" {
		return fmt.Errorf("%w; --since %s reviews this branch", nothing, base)
	}
	return nothing
}

// preview is the dry run.
func (r *review) preview(plan *plan.Plan) error {
	prompts := []string{}
	for _, request := range plan.Requests {
		prompts = append(prompts, request.Prompt)
	}
	// It has the report's shape, so that one script can read both.
	summary := report.Of((&journal.Pairing{Terms: plan.Terms, Withheld: plan.Withheld, Remarks: plan.Remarks}))
	summary.Coverage = plan.Coverage
	for _, file := range plan.Files {
		summary.Files = append(summary.Files, file.Path)
	}
	switch r.output.format() {
	case formatJSON:
		return r.PrintJSON(r.cmd, struct {
			report.Printed
			DryRun  bool     `json:"dry_run"`
			Prompts []string `json:"prompts"`
		}{Printed: summary.Printed(), DryRun: true, Prompts: prompts})
	case formatSARIF:
		return r.printReport(r.cmd, formatSARIF, summary)
	}
	text := plan.Sheet()
	for i, prompt := range prompts {
		text += fmt.Sprintf("\n\n──── request %d of %d ────\n%s", i+1, len(prompts), prompt)
	}
	if err := plan.Nothing(); err != nil {
		text += fmt.Sprintf("\n\nNo call would be made: %v.", err)
	}
	coverage := plan.CoverageIfAnswered()
	text += fmt.Sprintf("\n\nOf %s, %d would be reviewed, %d exempt and %d missed.",
		kit.Count(coverage.Changed, "changed line"), coverage.Reviewed, coverage.Exempt, coverage.Missed())
	return say(r.cmd, text+"\nThis was a dry run; nothing was sent.")
}

// report prints the outcome, and gives the error that stands for its exit code.
func (r *review) report(pairing *journal.Pairing, failure error) error {
	summary, commentsErr := r.project.Pairings.Report(context.WithoutCancel(r.cmd.Context()), pairing)
	if commentsErr != nil {
		summary = report.Of(pairing)
		note(r.cmd, "pairhelm: your comments are not shown: "+commentsErr.Error())
	}
	if r.hook {
		// They would be printed again at every commit.
		summary.Comments = []finding.Finding{}
	}
	if failure != nil {
		summary.Fail(failure)
	}
	if summary.Error != nil {
		note(r.cmd, "pairhelm: not reviewed: "+summary.Error.Message)
	}
	var printErr error
	if format := r.output.format(); format != formatText || pairing.ID != "" {
		printErr = r.printReport(r.cmd, format, summary)
	} else {
		for _, remark := range pairing.Remarks {
			note(r.cmd, remark)
		}
	}
	switch {
	case r.hook:
		return cmp.Or(hookVerdict(r.cmd, summary, failure, r.threshold), printErr)
	case summary.Blocks(r.threshold):
		return ErrBlocked
	case summary.Outcome == report.NotReviewed:
		return ErrNotReviewed
	}
	return printErr
}
