package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/patch"
	"pairhelm/session/withhold"
)

// Request is what would be sent for a fix. Fixes are for people: no tool offers them to a model.
type Request struct {
	Facts  consent.Facts // The consent sheet.
	Prompt string

	project  *pair.Project
	pairing  *journal.Pairing
	findings []finding.Finding
	masker   withhold.Masker
}

// Prepare checks that findings or comments can be fixed in the checkout. It sends nothing.
// For a comment with no pairing, pairing needs only Terms.
func Prepare(ctx context.Context, project *pair.Project, pairing *journal.Pairing, findings []finding.Finding) (*Request, error) {
	if len(findings) == 0 {
		return nil, errors.New("there is nothing to fix; accept a finding first")
	}
	if err := project.Viewer.CheckoutHolds(ctx, pairing, findings); err != nil {
		return nil, err
	}
	masker, err := withhold.LoadMasker(project.Root)
	if err != nil {
		return nil, err
	}
	r := &Request{project: project, pairing: pairing, findings: findings, masker: masker, Facts: consent.ReviewerFacts(pairing.Terms)}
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
	r.Prompt = rules + masker.Prose(finding.Instruction(masked))
	return r, nil
}

// Question asks for the user's consent.
func (r *Request) Question() string { return fmt.Sprintf("Ask %s for a fix?", r.pairing.Model) }

// Propose runs Codex, and tries its patch in memory. It changes no file. progress may be nil.
func (r *Request) Propose(ctx context.Context, progress func(string)) (*Fix, error) {
	return r.propose(ctx, "", r.Prompt, progress)
}

func (r *Request) propose(ctx context.Context, thread, prompt string, progress func(string)) (*Fix, error) {
	files := checkout{
		root:   r.project.Root,
		masked: r.maskFile,
		allow:  func(paths ...string) error { return r.allow(ctx, paths...) },
	}
	ask := func(ctx context.Context, prompt string) (string, error) {
		result, err := r.project.RunAside(ctx, r.pairing, pair.Request{Prompt: prompt, Schema: schema, Thread: thread, Progress: progress})
		thread = result.Thread
		return result.Answer, err
	}
	proposed, err := files.propose(ctx, ask, prompt)
	if err != nil {
		return nil, err
	}
	return &Fix{
		Findings: r.findings,
		Summary:  proposed.summary,
		Changes:  proposed.changes(),
		Sources:  proposed.sources(),
		Diff:     proposed.plan.Diff(),
		request:  r,
		thread:   thread,
		plan:     proposed.plan,
	}, nil
}

func (r *Request) maskFile(path, text string) string {
	masked, _ := r.masker.File(path, text)
	return masked
}

// allow refuses the files that Codex may not see.
func (r *Request) allow(ctx context.Context, paths ...string) error {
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

	request *Request
	thread  string
	plan    *patch.Plan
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
	return f.request.propose(ctx, f.thread, promptForAnother(f.request.masker.Prose(remark)), progress)
}
