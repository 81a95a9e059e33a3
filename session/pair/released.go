package pair

import (
	"pairhelm/session/pair/internal/auto"
	"pairhelm/session/pair/internal/brief"
	"pairhelm/session/pair/internal/consent"
	"pairhelm/session/pair/internal/coverage"
	"pairhelm/session/pair/internal/finding"
	"pairhelm/session/pair/internal/journal"
	"pairhelm/session/pair/internal/marker"
	"pairhelm/session/pair/internal/plan"
	"pairhelm/session/pair/internal/report"
	"pairhelm/session/pair/internal/scope"
	"pairhelm/session/pair/internal/view"
	"pairhelm/session/pair/internal/withhold"
)

// These types are described where they are defined. Other packages know them by these names.
//
//nolint:revive // An alias needs no second description.
type (
	Scope  = scope.Scope
	Marker = marker.Marker

	Terms    = consent.Terms
	Standing = consent.Standing
	Pause    = consent.Pause
	Fact     = consent.Fact
	Facts    = consent.Facts

	Plan     = plan.Plan
	Next     = plan.Next
	File     = plan.File
	Role     = plan.Role
	Request  = brief.Request
	Withheld = withhold.Withheld
	Coverage = coverage.Coverage

	Finding  = finding.Finding
	Severity = finding.Severity
	Decision = finding.Decision
	Actor    = finding.Actor
	Label    = finding.Label
	Evidence = finding.Evidence
	Earlier  = finding.Earlier
	Reply    = finding.Reply

	Status   = journal.Status
	Activity = journal.Activity
	Report   = report.Report
	Overview = report.Overview
	Listing  = report.Listing

	Work    = view.Work
	Comment = view.Comment
	Auto    = auto.Auto
	Host    = auto.Host
)

// The constants of those types.
const (
	High   = finding.High
	Medium = finding.Medium
	Low    = finding.Low

	Undecided = finding.Undecided
	Accepted  = finding.Accepted
	Rejected  = finding.Rejected
	Deferred  = finding.Deferred
	Fixed     = finding.Fixed

	User   = finding.User
	Script = finding.Script
	Agent  = finding.Agent

	Verified = finding.Verified
	Moved    = finding.Moved
	Removed  = finding.Removed
	Changed  = finding.Changed
	NotFound = finding.NotFound

	Idle      = journal.Idle
	Consented = journal.Consented
	Active    = journal.Active
	Completed = journal.Completed
	Cancelled = journal.Cancelled
	Failed    = journal.Failed

	RoleChange         = plan.RoleChange
	OutcomeNotReviewed = report.NotReviewed
)

var (
	// ErrNothingNew means that no call was made, because there was no change to send.
	ErrNothingNew = plan.ErrNothingNew
	// ErrPaused marks an automatic review that was not run.
	ErrPaused = consent.ErrPaused
)

// ParseDecision takes accept, reject, defer, fixed or reopen, in any letter case and tense.
func ParseDecision(word string) (Decision, error) { return finding.ParseDecision(word) }

// Markdown writes findings out, the most severe first.
func Markdown(findings []Finding) string { return finding.Markdown(findings) }

// Advice words findings for the agent that made the change.
func Advice(findings []Finding) string { return finding.Advice(findings) }

// Instruction words, for an agent, the findings that the user has accepted and the user's
// own comments.
func Instruction(findings []Finding) string { return finding.Instruction(findings) }

// Pairing is one Codex thread and all that came of it. It is no alias, since its methods
// need packages that the journal does not know.
type Pairing journal.Pairing

// recorded gives the journal's form. No pairing stands for the uncommitted work.
func (p *Pairing) recorded() *journal.Pairing {
	if p == nil {
		return &journal.Pairing{}
	}
	return (*journal.Pairing)(p)
}

// Report sums a pairing up. Only a round that completed and missed nothing can be clean.
func (p *Pairing) Report() Report { return report.Of(p.recorded()) }

// Partial reports a failure that came after a good answer.
func (p *Pairing) Partial() bool { return p.recorded().Partial() }

// ThreadFull reports that the next checkpoint starts a new thread.
func (p *Pairing) ThreadFull() bool { return p.recorded().ThreadFull() }

// State words the status.
func (p *Pairing) State() string { return report.State(p.Status, p.Partial()) }

// Count gives the number of unresolved findings that have a decision.
func (p *Pairing) Count(decision Decision) int { return finding.Count(p.Findings, decision) }

// Lacking gives a copy that also lists the files that a plan withholds. It is for reporting
// on a plan that was never run, of which the journal knows nothing.
func (p *Pairing) Lacking(plan *Plan) *Pairing {
	c := (*Pairing)(p.recorded().Clone())
	c.Withheld = journal.Union(c.Withheld, plan.Withheld)
	if c.ID == "" {
		c.Coverage = plan.Coverage
		c.Remarks = plan.Remarks
	}
	return c
}
