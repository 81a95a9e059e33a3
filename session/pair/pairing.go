package pair

import (
	"slices"
	"strings"
	"time"

	"pairhelm/codex"
	"pairhelm/session/worktree"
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

func (s Status) words(partial bool) string {
	if partial {
		return string(s) + " (partial)"
	}
	return string(s)
}

// Terms are what the user agrees to on the consent sheet.
type Terms struct {
	Host     string   `json:"host"`
	Model    string   `json:"model"`
	Effort   string   `json:"effort"`
	Includes []string `json:"include_dirs"`
	Scope    Scope    `json:"scope,omitzero"`
	Note     string   `json:"note,omitempty"`     // What the change is for.
	LeftOut  []string `json:"left_out,omitempty"` // Neither sent nor readable.
	Standing bool     `json:"standing,omitempty"` // Begun under standing consent.
}

// Checked tidies the terms, and refuses those that no review could run on.
func (t Terms) Checked() (_ Terms, err error) {
	t.Model, t.Effort = strings.TrimSpace(t.Model), strings.ToLower(strings.TrimSpace(t.Effort))
	if t.Model == "" || t.Effort == "" {
		return t, codex.Errorf(codex.KindModel, "a review needs an exact model and an effort, such as --model gpt-5.5 --effort high; nothing was read or sent")
	}
	if err := codex.CheckChoice(t.Model, t.Effort); err != nil {
		return t, err
	}
	t.Includes, err = codex.CleanIncludeDirs(t.Includes)
	return t, err
}

// Withheld is a file that the reviewer was not sent, or not sent whole.
type Withheld struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (w Withheld) key() string { return w.Path }

// Activity is a line of a pairing's log.
type Activity struct {
	At time.Time
	codex.Event
}

// Pairing is one Codex thread and all that came of it.
type Pairing struct {
	ID string
	Terms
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
	Summary     string
	Remarks     []string // About the latest round.
	Files       []string
	Withheld    []Withheld
	Findings    []Finding
	Activity    []Activity

	active    time.Time
	origin    string // The tree before the change under review.
	based     bool   // Whether there is a baseline, which may be the empty tree.
	baseline  string // The tree that the reviewer has seen, or else the origin.
	head      worktree.Head
	agentFrom *worktree.Head // HEAD when an agent began, whose commits a fresh baseline must not hide.
	denied    []string
	index     map[string]int // Findings by id.
	session   string         // The Pi session that started the latest round.
}

func (p *Pairing) finding(id string) *Finding {
	if i, ok := p.index[id]; ok {
		return &p.Findings[i]
	}
	return nil
}

// clone copies what the journal changes in place. Its other lists only grow.
func (p *Pairing) clone() *Pairing {
	if p == nil {
		return nil
	}
	c := *p
	c.Findings, c.index = slices.Clone(p.Findings), nil
	return &c
}

func (p *Pairing) startFrom(b base) {
	p.based, p.origin, p.baseline, p.head = true, b.Tree, b.Tree, b.Head
}

func (p *Pairing) interrupt() {
	p.Status, p.Error = Failed, codex.Describe(codex.Errorf(codex.KindUnavailable, "the process that ran this review ended before it did; run the checkpoint again"))
}

// Lacking also lists what a plan withholds, which the journal does not if no call was made.
func (p *Pairing) Lacking(plan *Plan) *Pairing {
	c := p.clone()
	c.Withheld = union(slices.Clip(c.Withheld), plan.Withheld, Withheld.key)
	return c
}

// Partial reports a failure that came after a good answer.
func (p *Pairing) Partial() bool { return p.Status == Failed && p.Calls > 0 }

// State words the status.
func (p *Pairing) State() string { return p.Status.words(p.Partial()) }

// Count gives the number of unresolved findings that have a decision.
func (p *Pairing) Count(decision Decision) int { return countUnresolved(p.Findings, decision) }

func countUnresolved(findings []Finding, decision Decision) (n int) {
	for i := range findings {
		if f := &findings[i]; f.Decision == decision && !f.Resolved {
			n++
		}
	}
	return n
}
