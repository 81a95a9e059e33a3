// Package sheet is the consent sheet: it works out what would be sent, and draws that.
package sheet

import (
	"context"
	"slices"

	"pairhelm/session/pair"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/lists"
)

// Kind is what a sheet asks consent for.
type Kind int

// The kinds.
const (
	Review     Kind = iota // The first round of a new pairing.
	Standing               // Standing consent, which lists no files.
	Checkpoint             // A checkpoint that widens the scope, or starts a new thread.
)

// Sheet asks for consent. To change what it asks, change a copy and show that, so that a
// plan which comes late lands on a sheet that is no longer shown.
type Sheet struct {
	Kind  Kind
	Terms consent.Terms
	Next  plan.Next  // For a checkpoint.
	Plan  *plan.Plan // What would be sent. Standing consent has none.

	// onBranchIfClean lets a sheet that was given no scope choose one.
	onBranchIfClean bool
	pairing         *journal.Pairing // That of a checkpoint.
	outside         []string         // The files that widening adds.

	ready bool
	facts consent.Facts
	err   error

	theme       *kit.Theme // What the lines were laid out for. It is nil when they are out of date.
	layout      kit.Layout
	cursor      lists.Cursor // Its index counts items, and its top counts lines.
	lines, foot []string     // What scrolls, and what stays below that.
	items       []item
}

// item is a file's row.
type item struct {
	path     string
	line     int
	withheld string // Why the user cannot take it in, if they cannot.
}

// New is the sheet for a new pairing, or for standing consent if the terms say so.
func New(terms consent.Terms) *Sheet {
	if terms.Standing {
		return &Sheet{Kind: Standing, Terms: terms}
	}
	return &Sheet{Kind: Review, Terms: terms, onBranchIfClean: terms.Scope == scope.Scope{}}
}

// ForCheckpoint is the sheet for a planned checkpoint, or nil if the pairing's consent
// covers that. It offers to take in any work outside the scope.
func ForCheckpoint(pairing *journal.Pairing, plan *plan.Plan, next plan.Next) *Sheet {
	if len(plan.Outside) == 0 && !plan.NewThread {
		return nil
	}
	next.Widen = len(plan.Outside) > 0
	return &Sheet{Kind: Checkpoint, Terms: plan.Terms, Next: next, pairing: pairing, outside: plan.Outside}
}

// Prepare withdraws the sheet's plan, and gives the slow work that makes the next, for a
// command. That works on a copy; calling keep, in Update, shows the result.
func (s *Sheet) Prepare() func(context.Context, *pair.Project) (keep func()) {
	s.ready = false
	planned := *s
	return func(ctx context.Context, project *pair.Project) func() {
		planned.err = planned.makePlan(ctx, project)
		planned.ready = true
		return func() {
			planned.cursor = s.cursor
			planned.theme = nil
			*s = planned
		}
	}
}

func (s *Sheet) makePlan(ctx context.Context, project *pair.Project) error {
	s.Plan = nil
	s.facts = nil
	s.fillDefaults(ctx, project)
	terms, err := s.Terms.Checked()
	if err != nil {
		return err
	}
	var plan *plan.Plan
	switch s.Kind {
	case Standing:
		s.facts, err = project.StandingFacts(terms)
		return err
	case Checkpoint:
		plan, err = project.PlanCheckpoint(ctx, s.pairing, s.Next)
	case Review:
		plan, err = project.Plan(ctx, terms)
	}
	if err != nil {
		return err
	}
	s.Plan = plan
	s.facts = plan.Facts()
	return nil
}

func (s *Sheet) fillDefaults(ctx context.Context, project *pair.Project) {
	if s.onBranchIfClean && s.Terms.Scope == (scope.Scope{}) {
		s.Terms.Scope = project.DefaultScope(ctx)
	}
	s.onBranchIfClean = false
}

// WhyNotAgree is empty when there is something to agree to.
func (s *Sheet) WhyNotAgree() string {
	switch {
	case !s.ready:
		return "The sheet is not ready yet"
	case s.err != nil:
		return "Nothing can be sent until that is put right"
	case s.Plan != nil && s.Plan.Nothing() != nil:
		return "There is nothing to send; " + s.wayOut()
	}
	return ""
}

// wayOut is the key to press when there is nothing to send.
func (s *Sheet) wayOut() string {
	switch {
	case s.Kind != Checkpoint:
		return "s chooses another scope"
	case len(s.outside) > 0:
		return "w widens the scope"
	}
	return "n goes back"
}

// WhyNotLeaveOut is empty when the user may choose whether the selected file is sent.
func (s *Sheet) WhyNotLeaveOut() string {
	if len(s.items) == 0 || s.Kind != Review {
		return "There are no files to choose from"
	}
	selected := s.items[s.cursor.Index]
	return kit.When(selected.withheld != "", selected.path+" is never sent: "+selected.withheld)
}

// SelectedFile is the path under the cursor.
func (s *Sheet) SelectedFile() string { return s.items[s.cursor.Index].path }

// Outdated gives a copy that waits for a new plan.
func (s *Sheet) Outdated() *Sheet {
	waiting := *s
	waiting.ready = false
	return &waiting
}

// LeaveOutHint words what toggling the selected file would do.
func (s *Sheet) LeaveOutHint() string {
	if len(s.items) > 0 && s.Plan != nil && slices.Contains(s.Plan.Withheld, withhold.File(s.SelectedFile(), withhold.LeftOut)) {
		return "take in"
	}
	return "leave out"
}

// WidenHint words what toggling the widening would do.
func (s *Sheet) WidenHint() string {
	if s.Next.Widen {
		return "keep to the scope"
	}
	return "widen"
}

// WhyNotWiden is empty when work lies outside a checkpoint's scope.
func (s *Sheet) WhyNotWiden() string {
	return kit.When(len(s.outside) == 0, "Nothing lies outside the scope")
}
