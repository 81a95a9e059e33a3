package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/github"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/pair/scope"
	"pairhelm/session/rules"
	"pairhelm/session/sandbox"
	"pairhelm/session/withhold"
)

const maxNoteBytes = 4_000

// Planner plans the rounds of one project.
type Planner struct {
	Checkout *scope.Checkout
	Markers  *marker.Finder
	Journal  *journal.Journal
	State    string // The project's state folder.
	// Requests gives the user's requests to Pi that led to edits of some files. It is nil
	// outside Pi.
	Requests func(files []string) []string
	// SessionRules are those of the Pi session that asks for the review.
	SessionRules []rules.Rule
}

// draft is a plan in the making.
type draft struct {
	*Plan
	pairing *journal.Pairing
	pr      *github.PullRequest
	work    *work
	input   brief.Input
}

// Plan prepares a pairing's next round, which may be its first. Agent is HEAD when an agent
// began the edits that the round is for, if it is for any.
func (pl Planner) Plan(ctx context.Context, pairing *journal.Pairing, next Next, agent *scope.HeadPosition) (*Plan, error) {
	d, err := pl.begin(ctx, pairing.Clone(), next)
	if err != nil {
		return nil, err
	}
	look := sandbox.ReviewCopy(pl.Checkout.Root).Look(d.work.masker)
	if err := d.widen(ctx); err != nil {
		return nil, err
	}
	if err := d.fetchPullRequest(ctx); err != nil {
		return nil, err
	}
	if err := d.judge(ctx, agent); err != nil {
		return nil, err
	}
	if err := d.lookOutside(ctx); err != nil {
		return nil, err
	}
	if err := d.writeBrief(ctx); err != nil {
		return nil, err
	}
	d.listUnseen(d.work.span.Overlooked.Unseen)
	d.Round.Copy.Look = look
	d.Coverage = coverage.Count(d.Round.Lines, 0)
	return d.Plan, nil
}

// Unreviewed reports whether a checkpoint, widened if need be, would have an edit to send.
// It stores nothing, and does not ask after a pull request.
func (pl Planner) Unreviewed(ctx context.Context, pairing *journal.Pairing) (bool, error) {
	d, err := pl.begin(ctx, pairing.Clone(), Next{})
	if err != nil {
		return false, err
	}
	repo, done, err := d.work.repo.Temporary()
	if err != nil {
		return false, err
	}
	defer done()
	d.work.repo = repo
	if err := d.judge(ctx, nil); err != nil {
		return false, err
	}
	if slices.ContainsFunc(d.work.entries, entry.isNews) {
		return true, nil
	}
	err = d.lookOutside(ctx)
	return len(d.Outside) > 0, err
}

func (pl Planner) begin(ctx context.Context, pairing *journal.Pairing, next Next) (*draft, error) {
	if size := max(len(pairing.Note), len(next.Note)); size > maxNoteBytes {
		return nil, fmt.Errorf("the task note has %d bytes; keep it under %d, and put the rest in %s", size, maxNoteBytes, marker.File)
	}
	m, err := pl.Markers.Nearest()
	if err != nil {
		return nil, err
	}
	repo, err := pl.Checkout.Repo(ctx)
	if err != nil {
		return nil, err
	}
	masker, err := withhold.LoadMasker(pl.Checkout.Root)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Terms:     pairing.Terms,
		Marker:    m,
		Remarks:   slices.Clone(m.Remarks),
		NewThread: pairing.ThreadFull() && pairing.Thread != "",
		Round:     Round{Pairing: pairing, Next: next},
	}
	if plan.NewThread {
		pairing.Thread = ""
		pairing.Heard = journal.Told{}
		plan.Remarks = append(plan.Remarks, "The thread is full, so this checkpoint starts a new one and carries the findings over.")
	}
	w := &work{planner: pl, repo: repo, masker: masker, pairing: pairing, marker: m}
	return &draft{Plan: plan, pairing: pairing, work: w}, nil
}

// judge works out the change under review, and what of it may be sent.
func (d *draft) judge(ctx context.Context, agent *scope.HeadPosition) error {
	w := d.work
	w.terms = d.Terms
	if err := w.compare(ctx, agent, d.pr); err != nil {
		return err
	}
	d.Marker = w.marker
	d.Remarks = slices.Concat(d.Remarks, w.span.Remarks(d.Scope), w.settings.remarks())
	d.Round.Span = w.span
	d.Round.Change = reviewer.Change{Span: w.span, All: w.allChanges, New: w.newChanges}
	d.Round.RenamedPrivate = w.renamedPrivate
	if err := d.refuseForeignSettings(ctx); err != nil {
		return err
	}
	return w.judgeFiles(ctx)
}

// writeBrief makes the requests, and notes what became of each file.
func (d *draft) writeBrief(ctx context.Context) error {
	d.input = brief.Input{
		Work:         d.Work(),
		Rules:        d.pairing.Heard.Rules < brief.Edition,
		Sequel:       d.pairing.Thread != "",
		Reset:        d.work.span.Reset,
		Inherits:     d.pairing.Thread == "" && d.pairing.Calls > 0,
		Includes:     d.Includes,
		Heard:        d.pairing.Heard.Labels,
		MaxFileBytes: d.Marker.MaxFileBytes,
	}
	if garbled := d.work.addFiles(&d.input); len(garbled) > 0 {
		d.Remarks = append(d.Remarks, fmt.Sprintf("Some bytes of %s could not be shown to the reviewer, since they are not UTF-8; "+
			"convert them, or name their working-tree-encoding in .gitattributes.", strings.Join(garbled, ", ")))
	}
	if err := d.addFindings(ctx); err != nil {
		return err
	}
	isNamed := func(e entry) bool { return e.isNew && e.reason == withhold.Deleted }
	if len(d.input.Files) == 0 && !slices.ContainsFunc(d.work.entries, isNamed) && !d.hasFixToConfirm() {
		d.account(brief.Brief{})
		return nil
	}
	d.addPurpose(ctx)
	d.listFindingsOnSheet()
	d.addPosted(ctx)
	b := background{work: d.work, files: d.input.Files}
	if d.pairing.Thread == "" {
		if err := b.gather(ctx); err != nil {
			return err
		}
	}
	d.input.Background = b.documents
	d.input.Tests = b.tests
	d.Withheld = b.withheld
	if err := d.planCopy(ctx); err != nil {
		return err
	}
	written := brief.Write(d.input)
	d.account(written)
	isSent := func(f File) bool { return f.Role == RoleChange }
	if slices.ContainsFunc(d.Files, isSent) || len(d.input.Files) == 0 {
		d.Requests = written.Requests
		d.Round.Told.Labels = written.Told
		d.Round.Told.Rules = brief.Edition
		d.accountForBackground(b, written)
	}
	return nil
}
