package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/fix"
	"pairhelm/session/pair/journal"
	"pairhelm/session/storage"
)

// ErrNoFix means that there is no fix to take back.
var ErrNoFix = fix.ErrNone

// FixRequest is what would be sent for a fix. Fixes are for people: no tool offers them to a model.
type FixRequest struct {
	Facts  consent.Facts // The consent sheet.
	Prompt string

	project  *pair.Project
	pairing  *journal.Pairing
	findings []finding.Finding
}

// PrepareFix checks that findings or comments can be fixed in the checkout. It sends nothing.
// For a comment with no pairing, pairing needs only Terms.
func PrepareFix(ctx context.Context, project *pair.Project, pairing *journal.Pairing, findings []finding.Finding) (*FixRequest, error) {
	if len(findings) == 0 {
		return nil, errors.New("there is nothing to fix; accept a finding first")
	}
	if err := project.Viewer.CheckoutHolds(ctx, pairing, findings); err != nil {
		return nil, err
	}
	r := &FixRequest{project: project, pairing: pairing, findings: findings, Facts: project.ErrandFacts(pairing)}
	masked := slices.Clone(findings)
	for i, f := range findings {
		if f.Resolved {
			return nil, fmt.Errorf("the reviewer says that %s is resolved; reopen it if it is not", f.ID)
		}
		if err := r.allow(ctx, f.File); err != nil {
			return nil, fmt.Errorf("%s must be fixed by hand: %w", f.ID, err)
		}
		if f.Comment {
			// Its quote is from the real file, and alone it may lack what marks it as a secret.
			masked[i].Quote = "(read the line in the file)"
		}
		r.Facts = append(r.Facts, consent.Fact{Name: "Fix", Text: f.Line()})
	}
	r.Facts = append(r.Facts, consent.Fact{Name: "Covers", Text: "this fix, on a thread of its own, one more try if its patch does not fit, and any other that you ask for"})
	r.Prompt = fix.Prompt(project.Mask(finding.Instruction(masked)))
	return r, nil
}

// Question asks for the user's consent.
func (r *FixRequest) Question() string { return fmt.Sprintf("Ask %s for a fix?", r.pairing.Model) }

// Propose runs Codex, and tries its patch in memory. It changes no file. progress may be nil.
func (r *FixRequest) Propose(ctx context.Context, progress func(string)) (*Fix, error) {
	return r.propose(ctx, "", r.Prompt, progress)
}

func (r *FixRequest) propose(ctx context.Context, thread, prompt string, progress func(string)) (*Fix, error) {
	checkout := fix.Checkout{
		Root:   r.project.Root,
		Masked: r.project.MaskFile,
		Allow:  func(paths ...string) error { return r.allow(ctx, paths...) },
	}
	ask := func(ctx context.Context, prompt string) (string, error) {
		result, err := r.project.RunErrand(ctx, r.pairing, pair.Errand{Prompt: prompt, Schema: fix.Schema, Thread: thread, Progress: progress})
		thread = result.Thread
		return result.Answer, err
	}
	proposal, err := checkout.Propose(ctx, ask, prompt)
	if err != nil {
		return nil, err
	}
	return &Fix{
		Findings: r.findings,
		Summary:  proposal.Summary,
		Changes:  proposal.Changes(),
		Sources:  proposal.Sources(),
		Diff:     proposal.Plan.Diff(),
		request:  r,
		thread:   thread,
		proposal: proposal,
	}, nil
}

// allow refuses the files that Codex may not see.
func (r *FixRequest) allow(ctx context.Context, paths ...string) error {
	withheld, err := r.project.Withholds(ctx, r.pairing, paths)
	if len(withheld) > 0 {
		return fmt.Errorf("%s is withheld from Codex (%s), so a fix may not touch it", withheld[0].Path, withheld[0].Reason)
	}
	return err
}

// Fix is a patch that fits, and is not yet applied.
type Fix struct {
	Findings []finding.Finding
	Summary  string // The model's text.
	Changes  []git.Change
	Sources  map[string]string // The changed files as they would be.
	Diff     string

	request  *FixRequest
	thread   string
	proposal fix.Proposal
}

// Size is as in "1 file, +2 -2".
func (f *Fix) Size() string {
	var added, removed int
	for _, change := range f.Changes {
		added += change.Added
		removed += change.Removed
	}
	files := "files"
	if len(f.Changes) == 1 {
		files = "file"
	}
	return fmt.Sprintf("%d %s, +%d -%d", len(f.Changes), files, added, removed)
}

// Another asks for a different fix, with the user's remark. f stays as it is.
func (f *Fix) Another(ctx context.Context, remark string, progress func(string)) (*Fix, error) {
	return f.request.propose(ctx, f.thread, fix.PromptForAnother(f.request.project.Mask(remark)), progress)
}

// Apply writes the fix, all or nothing, and labels its findings fixed.
func (f *Fix) Apply(ctx context.Context, by finding.Actor) error {
	project := f.request.project
	history, unlock, err := fixHistory(ctx, project)
	if err != nil {
		return err
	}
	defer unlock()
	labels := map[string]finding.Label{}
	for _, proposed := range f.Findings {
		_, now, err := project.Find(ctx, proposed.ID)
		if err != nil {
			return err
		}
		if now.Decision.SetsAside() && now.By.Outranks(by) {
			return fmt.Errorf("finding %s was %s, and that stands, so nothing was changed; reopen it first", now.ID, now.Label)
		}
		labels[now.ID] = now.Label
	}
	if err := history.Apply(f.proposal, labels); err != nil {
		return err
	}
	for id, earlier := range labels {
		if _, err := project.Journal.Decide(id, finding.Label{Decision: finding.Fixed, By: higher(by, earlier.By)}); err != nil {
			return fmt.Errorf("the fix is applied, but %s could not be labelled: %w", id, err)
		}
	}
	return nil
}

// higher lets a script carry out what the user has accepted, and keeps the label the user's.
func higher(a, b finding.Actor) finding.Actor {
	if b.Outranks(a) {
		return b
	}
	return a
}

// AppliedFix is a fix that was written.
type AppliedFix struct {
	Summary  string
	Files    []string
	Findings []string // Their ids.
}

// UndoFix takes the last fix back, and gives its findings their earlier labels. It refuses
// if the lines that the fix changed have changed since.
func UndoFix(ctx context.Context, project *pair.Project, by finding.Actor) (AppliedFix, error) {
	history, unlock, err := fixHistory(ctx, project)
	if err != nil {
		return AppliedFix{}, err
	}
	defer unlock()
	applied, err := history.Undo(ctx)
	if err != nil {
		return AppliedFix{}, err
	}
	undone := AppliedFix{Summary: applied.Summary, Files: applied.Files(), Findings: slices.Sorted(maps.Keys(applied.Labels))}
	for id, earlier := range applied.Labels {
		if err := restoreLabel(ctx, project, id, earlier, by); err != nil {
			return undone, fmt.Errorf("the fix is taken back, but %s is still labelled fixed: %w", id, err)
		}
	}
	return undone, nil
}

// restoreLabel leaves alone a finding that is gone, or has been labelled anew since the fix.
func restoreLabel(ctx context.Context, project *pair.Project, id string, earlier finding.Label, by finding.Actor) error {
	_, now, _ := project.Find(ctx, id)
	if now == nil || now.Decision != finding.Fixed {
		return nil
	}
	// Reopening comes first, since the earlier label may be of a lower rank than this one.
	_, err := project.Journal.Decide(id, finding.Label{Decision: finding.Undecided, By: higher(by, now.By)})
	if err == nil && earlier.Decision != finding.Undecided && earlier.Decision != finding.Fixed {
		_, err = project.Journal.Decide(id, earlier)
	}
	return err
}

// fixHistory takes the turn that the project's tasks and patches take.
func fixHistory(ctx context.Context, project *pair.Project) (history fix.History, unlock func(), err error) {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	state := config.ProjectDir(project.Root)
	unlock, err = storage.Lock(ctx, filepath.Join(state, "write.lock"), storage.Wait{})
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("a task or a patch is at work in this project, so nothing was changed; try again when it has ended")
	}
	return fix.History{Root: project.Root, Path: filepath.Join(state, "fixes.json")}, unlock, err
}
