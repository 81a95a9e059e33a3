// Package plan works out exactly what a round would send. It takes the trees from scope,
// asks withhold about each file, and has brief write the requests. It sends nothing.
package plan

import (
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/follow"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// ErrNothingNew means that no call was made, because there was no change to send.
var ErrNothingNew = errors.New("nothing to review")

// ErrReset comes with ErrNothingNew when commits may have been skipped for that reason.
var ErrReset = errors.New("the baseline was reset")

// Role says why a file is sent.
type Role string

// The roles. Only a change is reviewed; the rest is background.
const (
	RoleChange       Role = "change"
	roleContext      Role = "context"
	roleInstructions Role = "instructions"
)

// File is a part of a prompt.
type File struct {
	Path   string `json:"path"`
	Role   Role   `json:"role"`
	Bytes  int    `json:"bytes"`
	Masked int    `json:"masked"` // How many secrets were masked in it.
}

// About words a file's role and size.
func (f File) About() string {
	about := fmt.Sprintf("%s, %d bytes", f.Role, f.Bytes)
	if f.Masked > 0 {
		about += fmt.Sprintf(", %d masked", f.Masked)
	}
	return about
}

// Next is what the user adds to a checkpoint.
type Next struct {
	Note  string // For the reviewer.
	Widen bool   // Take in the later commits and uncommitted work that the scope leaves out.
}

// Plan is exactly what a round would send.
type Plan struct {
	consent.Terms
	Marker   marker.Marker
	Files    []File
	Withheld []withhold.Withheld
	Remarks  []string
	Requests []brief.Request
	Coverage coverage.Coverage // Before any request is answered.
	// Outside are the files with changes that Widen would add.
	Outside []string
	// NewThread says that the pairing's thread is full, so this round starts another.
	NewThread bool
	// Round is for package pair, which runs the plan.
	Round Round

	purpose  consent.Facts
	overflow bool
}

// Round is what it takes to run a plan and to record it.
type Round struct {
	Pairing        *journal.Pairing // As it was when the plan was made.
	Next           Next
	Span           scope.Span
	Copy           reviewer.Contents
	Change         reviewer.Change
	Lines          []coverage.File
	Told           journal.Told
	RenamedPrivate []string // Files that stay withheld from now on.
	// Follower follows findings into the code under review.
	Follower *follow.Follower
	// Concerns are the open findings that the pairing takes up, and Back those of its findings
	// that were resolved and whose code has come back.
	Concerns, Back []string
	// Posted are the ids of the findings on the pull request that the reviewer is told of.
	Posted []string
}

// Bytes is the size of all requests.
func (plan *Plan) Bytes() int {
	total := 0
	for _, request := range plan.Requests {
		total += len(request.Prompt)
	}
	return total
}

// CoverageIfAnswered is the coverage that the round will have if every request is answered.
func (plan *Plan) CoverageIfAnswered() coverage.Coverage {
	return coverage.Count(plan.Round.Lines, len(plan.Requests))
}

// Nothing says why a plan makes no call, or is nil when it makes one.
func (plan *Plan) Nothing() error {
	if len(plan.Requests) > 0 {
		return nil
	}
	span := plan.Round.Span
	if incomplete := coverage.Incomplete(plan.Withheld); incomplete != nil {
		if plan.overflow || !span.Continues {
			return incomplete
		}
		return fmt.Errorf("%w that can be sent; %w", ErrNothingNew, incomplete)
	}
	why := "no change in " + plan.Work()
	if span.Continues {
		why += " since the last checkpoint"
	}
	if n := len(plan.Withheld); n > 0 {
		why += fmt.Sprintf(" that may be sent (%d withheld, such as %s: %s)", n, plan.Withheld[0].Path, plan.Withheld[0].Reason)
	}
	if span.Reset == "" {
		return fmt.Errorf("%w: %s", ErrNothingNew, why)
	}
	if skipped := span.NotCovered(); len(skipped) > 0 {
		return fmt.Errorf("%w: %s; %w %s. %s", ErrNothingNew, why, ErrReset, span.Reset, strings.TrimSuffix(strings.Join(skipped, " "), "."))
	}
	return fmt.Errorf("%w: %s; %w %s", ErrNothingNew, why, ErrReset, span.Reset)
}

// Facts are what the user must know before anything is sent, besides the files.
func (plan *Plan) Facts() consent.Facts {
	facts := consent.ReviewerFacts(plan.Terms)
	facts = append(facts, consent.Factf("Scope", "%s", plan.Work()))
	facts = append(facts, plan.purpose...)
	if len(plan.Requests) > 1 {
		facts = append(facts, consent.Detailf("Requests", "%d, on one thread, since one holds at most 20 KB of a file and 100 KB in all", len(plan.Requests)))
	}
	covers := "later reviews of this work too, when you ask or watch, and your questions; with commit messages and the names of changed files"
	if plan.AgentRequests {
		covers += ", and your own requests to Pi that lead to the edits"
	}
	facts = append(facts, consent.Factf("Covers", "%s", covers))
	return append(facts, consent.MarkerFacts(plan.Marker, plan.Remarks)...)
}

// Size words how much is sent.
func (plan *Plan) Size() string {
	requests := "requests"
	if len(plan.Requests) == 1 {
		requests = "request"
	}
	return fmt.Sprintf("%.1f KB in %d %s", float64(plan.Bytes())/1000, len(plan.Requests), requests)
}

// Sheet is the consent sheet as plain text. It starts with the files.
func (plan *Plan) Sheet() string {
	var facts consent.Facts
	for _, file := range plan.Files {
		facts = append(facts, consent.Factf("Send", "%s (%s)", file.Path, file.About()))
	}
	exempt, missed := withhold.Split(plan.Withheld)
	for _, w := range exempt {
		facts = append(facts, consent.Factf("Withhold", "%s (%s)", w.Path, w.Reason))
	}
	for _, w := range missed {
		facts = append(facts, consent.Factf("Missed", "%s (%s)", w.Path, w.Reason))
	}
	facts = append(facts, consent.Factf("Size", "%s", plan.Size()))
	return append(facts, plan.Facts()...).String()
}

// Lacking gives a copy of a pairing that also lists the files that the plan withholds. It is
// for reporting on a plan that was never run, of which the journal knows nothing.
func (plan *Plan) Lacking(pairing *journal.Pairing) *journal.Pairing {
	lacking := journal.OrNone(pairing).Clone()
	lacking.Withheld = journal.Union(lacking.Withheld, plan.Withheld)
	if lacking.ID == "" {
		lacking.Coverage = plan.Coverage
		lacking.Remarks = plan.Remarks
	}
	return lacking
}
