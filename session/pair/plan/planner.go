package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/github"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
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
}

// draft is a plan in the making.
type draft struct {
	*Plan
	planner Planner
	repo    *snapshot.Repo
	masker  withhold.Masker
	pairing *journal.Pairing
	span    scope.Span
	pr      *github.PullRequest

	allChanges []git.Change // Since the origin.
	newChanges []git.Change // Since the baseline.
	settings   earlierSettings
	rules      withhold.Rules
	entries    []entry
	input      brief.Input
	masks      map[string]int // How many secrets each document had.
}

// Plan prepares a pairing's next round, which may be its first. Agent is HEAD when an agent
// began the edits that the round is for, if it is for any.
func (pl Planner) Plan(ctx context.Context, pairing *journal.Pairing, next Next, agent *scope.HeadPosition) (*Plan, error) {
	d, err := pl.begin(ctx, pairing.Clone(), next)
	if err != nil {
		return nil, err
	}
	if err := d.widen(ctx); err != nil {
		return nil, err
	}
	if err := d.fetchPullRequest(ctx); err != nil {
		return nil, err
	}
	if err := d.compare(ctx, agent); err != nil {
		return nil, err
	}
	if err := d.refuseForeignSettings(ctx); err != nil {
		return nil, err
	}
	if err := d.judgeFiles(ctx); err != nil {
		return nil, err
	}
	if err := d.lookOutside(ctx); err != nil {
		return nil, err
	}
	if err := d.writeBrief(ctx); err != nil {
		return nil, err
	}
	d.listUnseen(d.span.Overlooked.Unseen)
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
	repo, done, err := d.repo.Temporary()
	if err != nil {
		return false, err
	}
	defer done()
	d.repo = repo
	if err := d.compare(ctx, nil); err != nil {
		return false, err
	}
	if err := d.judgeFiles(ctx); err != nil {
		return false, err
	}
	if slices.ContainsFunc(d.entries, entry.isNews) {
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
	return &draft{Plan: plan, planner: pl, repo: repo, masker: masker, pairing: pairing, masks: map[string]int{}}, nil
}

// writeBrief makes the requests, and notes what became of each file.
func (d *draft) writeBrief(ctx context.Context) error {
	d.input = brief.Input{
		Work:         d.Work(),
		Rules:        d.pairing.Heard.Rules < brief.Edition,
		Sequel:       d.pairing.Thread != "",
		Reset:        d.span.Reset,
		Inherits:     d.pairing.Thread == "" && d.pairing.Calls > 0,
		Includes:     d.Includes,
		Heard:        d.pairing.Heard.Labels,
		MaxFileBytes: d.Marker.MaxFileBytes,
	}
	d.addFiles()
	if err := d.addFindings(ctx); err != nil {
		return err
	}
	isNamed := func(e entry) bool { return e.isNew && e.reason == withhold.Deleted }
	if len(d.input.Files) == 0 && !slices.ContainsFunc(d.entries, isNamed) && !d.hasFixToConfirm() {
		d.account(brief.Brief{})
		return nil
	}
	d.addPurpose(ctx)
	d.listFindingsOnSheet()
	d.addPosted(ctx)
	if err := errors.Join(d.addBackground(ctx), d.planCopy(ctx)); err != nil {
		return err
	}
	written := brief.Write(d.input)
	d.account(written)
	isSent := func(f File) bool { return f.Role == RoleChange }
	if slices.ContainsFunc(d.Files, isSent) || len(d.input.Files) == 0 {
		d.Requests = written.Requests
		d.Round.Told.Labels = written.Told
		d.Round.Told.Rules = brief.Edition
		d.accountForBackground(written)
	}
	return nil
}
