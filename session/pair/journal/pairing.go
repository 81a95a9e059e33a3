package journal

import (
	"maps"
	"slices"
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// Status is that of a pairing's latest round.
type Status string

// The statuses.
const (
	Idle      Status = "idle"
	Consented Status = "consented"
	Active    Status = "active"
	Completed Status = "completed"
	Cancelled Status = "cancelled"
	Failed    Status = "failed"
)

// Activity is a line of a pairing's log.
type Activity struct {
	At time.Time
	codex.Event
}

// Pairing is one conversation with the reviewer: a thread, its terms and a baseline.
type Pairing struct {
	ID string
	consent.Terms
	Status      Status
	Error       *codex.Error
	Closed      bool
	Checkpoint  int       // How many rounds have started.
	Started     time.Time // The latest round's start.
	Thread      string
	ActualModel string
	Calls       int // Those that were answered.
	Usage       codex.Usage
	LogPath     string
	Summary     string   // Those of all requests of the latest round that had an answer.
	Remarks     []string // About the latest round.
	Files       []string
	Withheld    []withhold.Withheld
	Coverage    coverage.Coverage
	Activity    []Activity
	// Findings is its view of the project's list: those that it raised or took up. Only a
	// copy has them.
	Findings []finding.Finding

	scope.Position
	// Unsent are files that the baseline has in a state which the reviewer was not sent.
	Unsent []string
	// RenamedPrivate are the new names of credential and left-out files.
	RenamedPrivate []string
	// Heard is what the thread has been told.
	Heard Told
	// Deliveries say, by a finding's id, which Pi session it concerns.
	Deliveries map[string]Delivery
	// Damage is set when a line of the journal that may have been this pairing's is damaged.
	Damage *Damage

	lastActive time.Time
	raised     []string // The ids of the findings that its reviewer reported.
	takenUp    []string // Those of the open findings that it came upon.
	hasID      map[string]bool
	session    string   // The Pi session that started the latest round.
	summaries  []string // Those of the latest round.
}

// Delivery is a finding's way to Pi's model.
type Delivery struct {
	Editor  string // The session whose edits the finding is about.
	Pending bool   // No model has been sent it yet.
}

// Partial reports a failure that came after a good answer.
func (p *Pairing) Partial() bool { return p.Status == Failed && p.Calls > 0 }

// ThreadFull reports that the next round needs a new thread.
func (p *Pairing) ThreadFull() bool { return p.Error != nil && p.Error.ThreadFull }

// LastActive is when the pairing began, or when its latest round did.
func (p *Pairing) LastActive() time.Time { return p.lastActive }

// Has reports whether the pairing has raised a finding, or taken it up.
func (p *Pairing) Has(id string) bool { return p.hasID[id] }

// MayMeet reports a finding that a review of the pairing's work may come upon. One on a pull
// request stays with that, but a decision holds wherever its code is.
func (p *Pairing) MayMeet(f *finding.Finding) bool {
	return !f.Comment && (p.Has(f.ID) || f.Origin.PR == p.Scope.PR || f.Decision.SetsAside())
}

// Clone copies what the journal changes in place. Its other lists only grow, or are replaced.
func (p *Pairing) Clone() *Pairing {
	if p == nil {
		return nil
	}
	c := *p
	c.Findings = slices.Clone(p.Findings)
	c.Deliveries = maps.Clone(p.Deliveries)
	c.Heard.Labels = maps.Clone(p.Heard.Labels)
	c.hasID = maps.Clone(p.hasID)
	return &c
}

func (p *Pairing) interrupt() {
	p.Status = Failed
	p.Error = &codex.Error{Kind: codex.KindUnavailable, Message: "the process that ran this review ended before it did; run the checkpoint again"}
}

// OrNone stands an empty pairing, whose scope is the uncommitted work, in for a nil one.
func OrNone(pairing *Pairing) *Pairing {
	if pairing == nil {
		return &Pairing{}
	}
	return pairing
}
