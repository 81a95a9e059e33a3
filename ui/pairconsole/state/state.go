// Package state is what the console knows of a project at one moment, and how that is read.
package state

import (
	"slices"

	"pairhelm/codex"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
)

// Choice is what the user has chosen to look at. The zero value is the latest pairing.
type Choice struct {
	Pairing  string
	Browsing bool // The changes of Scope, with no pairing.
	// Scope, when not Browsing, is a recent one that is shown beside the pairing's findings.
	Scope scope.Scope
	// OrLastRun opens on the scope LastRun, if there is one and nothing waits for a decision.
	OrLastRun bool
	// PullRequest stands for the work, when Scope is a pull request that has been fetched.
	PullRequest *journal.Pairing
}

// Project is one reading of a project, which other processes change too. Commands may hold
// its pairing and its lists, so those are replaced and never changed.
type Project struct {
	Loaded    bool
	ReadFor   Choice
	Glimpsed  bool // Only the first changed file has been read so far.
	Pairing   *journal.Pairing
	Shortfall *codex.Error // Why a round that completed is not a whole review.
	History   []report.Listing
	Others    []finding.Finding // The rest of the project's list, beside the pairing's findings.
	Comments  []finding.Finding
	Questions []finding.Finding // What the user has asked about some lines, with the answers.

	Scope      scope.Scope // Of the changes.
	BaseBranch string
	HasLastRun bool
	Changes    view.Work
	Files      []File
	Tally      Tally
	Unreviewed bool // A checkpoint would have something to send.

	Standing consent.Standing
	Offered  bool // The user has been offered automatic reviews.
	Lapsed   bool // There is standing consent, but not for what the marker now names.
	Marker   marker.Marker
	NoCodex  error // Why Codex cannot be run. Reading and commenting do without it.
	Trouble  error // What could not be read.
}

// Open reports whether the pairing can have another checkpoint.
func (p *Project) Open() bool { return p.Pairing != nil && !p.Pairing.Closed }

// Allowed reports whether standing consent holds.
func (p *Project) Allowed() bool { return p.Standing.Consent != nil && !p.Lapsed }

// Shows reports whether an id is that of the pairing.
func (p *Project) Shows(id string) bool { return p.Pairing != nil && p.Pairing.ID == id }

// OtherBranch is the branch that the pairing reviewed, if another is checked out now.
func (p *Project) OtherBranch() string {
	followsCheckout := p.Scope.PR == 0 && !p.Scope.NamesCommits()
	if p.Pairing == nil || !followsCheckout || p.Changes.Branch == "" || p.Changes.Branch == p.Pairing.Head.Branch {
		return ""
	}
	return p.Pairing.Head.Branch
}

// Subject stands for the work that is shown, also when that has no pairing.
func (p *Project) Subject() *journal.Pairing {
	if p.ReadFor.PullRequest != nil {
		return p.ReadFor.PullRequest
	}
	if p.Pairing == nil && p.Scope != (scope.Scope{}) {
		return &journal.Pairing{Terms: consent.Terms{Scope: p.Scope}}
	}
	if p.Pairing != nil && p.Scope.IsRecent() {
		recent := p.Pairing.Clone()
		recent.Scope = p.Scope
		recent.Paths = nil
		return recent
	}
	return p.Pairing
}

// Findings gives the reviewer's findings and the user's comments.
func (p *Project) Findings() (all []*finding.Finding) {
	if p.Pairing != nil {
		for i := range p.Pairing.Findings {
			all = append(all, &p.Pairing.Findings[i])
		}
	}
	for i := range p.Others {
		all = append(all, &p.Others[i])
	}
	for i := range p.Comments {
		all = append(all, &p.Comments[i])
	}
	for i := range p.Questions {
		all = append(all, &p.Questions[i])
	}
	return all
}

// Finding gives the finding or comment with an id, or nil.
func (p *Project) Finding(id string) *finding.Finding {
	for _, f := range p.Findings() {
		if f.ID == id {
			return f
		}
	}
	return nil
}

// Reported gives the findings of all reviews, without the comments.
func (p *Project) Reported() []finding.Finding {
	return slices.Concat(journal.OrNone(p.Pairing).Findings, p.Others)
}

// Change shows a change to some findings that has been saved, without the wait for the next read.
func (p *Project) Change(ids []string, change func(*finding.Finding)) {
	if p.Pairing != nil {
		changed := *p.Pairing
		changed.Findings = slices.Clone(changed.Findings)
		p.Pairing = &changed
	}
	p.Others = slices.Clone(p.Others)
	p.Comments = slices.Clone(p.Comments)
	p.Questions = slices.Clone(p.Questions)
	for _, f := range p.Findings() {
		if slices.Contains(ids, f.ID) {
			change(f)
		}
	}
}

// CountSent counts what has been sent to Pi, and is not settled yet.
func (p *Project) CountSent() (count int) {
	for _, f := range p.Findings() {
		if f.Sent && !f.Resolved && (f.Decision == finding.Undecided || f.Decision == finding.Accepted) {
			count++
		}
	}
	return count
}

// LastReviewer is the model and effort in use here. Both are empty if the marker names its own.
func (p *Project) LastReviewer() (model, effort string) {
	switch {
	case p.Marker.Model != "":
		return "", ""
	case p.Pairing != nil:
		return p.Pairing.Model, p.Pairing.Effort
	case p.Standing.Consent != nil:
		return p.Standing.Consent.Model, p.Standing.Consent.Effort
	}
	return "", ""
}

// Round tells one round from every other. The zero value is none.
type Round struct {
	pairing    string
	checkpoint int
}

// LatestRound is that of the pairing.
func (p *Project) LatestRound() Round {
	if p.Pairing == nil {
		return Round{}
	}
	return Round{pairing: p.Pairing.ID, checkpoint: p.Pairing.Checkpoint}
}

// completedRound is the latest round, if that completed.
func (p *Project) completedRound() Round {
	if p.Pairing == nil || p.Pairing.Status != journal.Completed {
		return Round{}
	}
	return p.LatestRound()
}
