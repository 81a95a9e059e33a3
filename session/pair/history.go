package pair

import (
	"cmp"
	"slices"
	"time"

	"pairhelm/codex"
	"pairhelm/session/worktree"
)

// record is one line of the journal. One of the fields after Pairing is set.
type record struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	Pairing string    `json:"pairing,omitempty"`

	Begun     *Terms       `json:"begun,omitempty"`
	Based     *base        `json:"based,omitempty"`
	Started   *started     `json:"started,omitempty"`
	Event     *codex.Event `json:"event,omitempty"`
	Answered  *answered    `json:"answered,omitempty"`
	Ended     *ended       `json:"ended,omitempty"`
	Decided   *decided     `json:"decided,omitempty"`
	Replied   *replied     `json:"replied,omitempty"`
	Edited    *edited      `json:"edited,omitempty"`
	Delivered []string     `json:"delivered,omitempty"`
	Closed    bool         `json:"closed,omitempty"`
}

// base is where the change under review starts, at first and after a reset. It is saved
// apart from a round's result, so that a commit hides nothing that is still unreviewed.
type base struct {
	Tree string        `json:"tree"`
	Head worktree.Head `json:"head,omitzero"`
}

type started struct {
	Automatic bool              `json:"automatic,omitempty"`
	Session   string            `json:"session,omitempty"`
	Renamed   map[string]string `json:"renamed,omitempty"`
	Withheld  []Withheld        `json:"withheld,omitempty"`
	Denied    []string          `json:"denied,omitempty"`
	Remarks   []string          `json:"remarks,omitempty"`
}

// call is what every answered call leaves.
type call struct {
	Thread string      `json:"thread"`
	Model  string      `json:"model"`
	Usage  codex.Usage `json:"usage"`
	Log    string      `json:"log,omitempty"`
}

type answered struct {
	call
	Files    []string         `json:"files"`
	Told     map[string]Label `json:"told,omitempty"`
	Summary  string           `json:"summary"`
	Resolved []string         `json:"resolved,omitempty"`
	Findings []Finding        `json:"findings,omitempty"`
}

type ended struct {
	Error *codex.Error  `json:"error,omitempty"`
	Log   string        `json:"log,omitempty"`
	Files []string      `json:"files,omitempty"` // Sent in the request that failed.
	Tree  string        `json:"tree,omitempty"`
	Head  worktree.Head `json:"head,omitzero"`
}

// decided carries the key, so that a rejection outlives its pairing.
type decided struct {
	Finding string `json:"finding"`
	Key     string `json:"key"`
	Label
}

type replied struct {
	call
	Finding string `json:"finding"`
	Reply
}

type edited struct {
	Session string   `json:"session"`
	Paths   []string `json:"paths"`
}

// history is what the records add up to.
type history struct {
	pairings   []*Pairing // The most recently active is last.
	rejections map[string]Label
	editors    map[string]string // The Pi session that last edited each file.
	automatic  []time.Time       // When each automatic round started.
	failures   []time.Time       // The automatic rounds that have failed in a row.
	inAuto     bool
	unreviewed string // The Pi session whose edits wait for a round, or had theirs cancelled.
}

func newHistory() *history {
	return &history{rejections: map[string]Label{}, editors: map[string]string{}}
}

// find gives the pairing with an id, or the most recently active for "".
func (h *history) find(id string) *Pairing {
	for _, p := range slices.Backward(h.pairings) {
		if p.ID == id || id == "" {
			return p
		}
	}
	return nil
}

func (h *history) apply(r *record) {
	switch {
	case r.Begun != nil:
		h.pairings = append(h.pairings, &Pairing{ID: r.Pairing, Terms: *r.Begun, Status: Consented, active: r.At, index: map[string]int{}})
	case r.Edited != nil:
		h.unreviewed = r.Edited.Session
		for _, path := range r.Edited.Paths {
			h.editors[path] = r.Edited.Session
		}
	case r.Decided != nil && r.Decided.Decision == Rejected && !h.rejections[r.Decided.Key].By.outranks(r.Decided.By):
		h.rejections[r.Decided.Key] = r.Decided.Label
	}
	if p := h.find(r.Pairing); p != nil && r.Pairing != "" {
		h.applyTo(p, r)
	}
}

func (h *history) applyTo(p *Pairing, r *record) {
	switch {
	case r.Based != nil:
		p.startFrom(*r.Based)
	case r.Started != nil:
		h.start(p, r.At, r.Started)
	case r.Event != nil:
		p.Activity = append(p.Activity, Activity{r.At, *r.Event})
	case r.Answered != nil:
		h.answer(p, r.Answered)
	case r.Ended != nil:
		h.end(p, r.At, r.Ended)
	case r.Decided != nil:
		if f := p.finding(r.Decided.Finding); f != nil {
			// Another finding with the same quote does not lift a rejection.
			if f.Decision == Rejected && r.Decided.Decision != Rejected {
				delete(h.rejections, r.Decided.Key)
			}
			f.Label, f.untold = r.Decided.Label, true
		}
	case r.Replied != nil:
		p.count(r.Replied.call)
		if f := p.finding(r.Replied.Finding); f != nil {
			f.Replies = append(f.Replies, r.Replied.Reply)
		}
	case r.Closed:
		p.Closed = true
	}
	for _, id := range r.Delivered {
		if f := p.finding(id); f != nil {
			f.owedTo = ""
		}
	}
}

func (h *history) start(p *Pairing, at time.Time, s *started) {
	// One review runs at a time, so any other that is still open died.
	for _, other := range h.pairings {
		if other.Status == Active {
			other.interrupt()
		}
	}
	h.pairings = append(slices.DeleteFunc(h.pairings, func(other *Pairing) bool { return other == p }), p)
	if h.inAuto = s.Automatic; s.Automatic {
		h.automatic, h.unreviewed = append(h.automatic, at), ""
	}
	p.Checkpoint++
	p.Status, p.Error, p.Started, p.active, p.Remarks, p.session = Active, nil, at, at, s.Remarks, s.Session
	p.denied = union(p.denied, s.Denied, itself)
	p.Withheld = union(p.Withheld, s.Withheld, Withheld.key)
	for i := range p.Findings {
		if f := &p.Findings[i]; s.Renamed[f.File] != "" {
			if f.File = s.Renamed[f.File]; f.Decision == Rejected {
				h.rejections[f.key()] = f.Label
			}
		}
	}
}

func (p *Pairing) count(c call) {
	p.Calls++
	p.Thread, p.ActualModel, p.Usage, p.LogPath = c.Thread, c.Model, c.Usage, c.Log
}

func (h *history) answer(p *Pairing, a *answered) {
	p.count(a.call)
	p.Summary, p.Files = a.Summary, union(p.Files, a.Files, itself)
	for id, label := range a.Told {
		if f := p.finding(id); f != nil && f.Label == label {
			f.untold = false
		}
	}
	for _, id := range a.Resolved {
		if f := p.finding(id); f != nil {
			f.Resolved = true
		}
	}
	p.Findings = slices.Grow(p.Findings, len(a.Findings))
	for _, f := range a.Findings {
		if p.session != "" {
			f.editor = cmp.Or(h.editors[f.File], p.session)
			f.owedTo = f.editor
		}
		known := p.finding(f.ID)
		if known == nil {
			p.index[f.ID] = len(p.Findings)
			p.Findings = append(p.Findings, Finding{Label: Label{Decision: Undecided}, Resolved: true})
			known = &p.Findings[len(p.Findings)-1]
		}
		// A model hears of a finding once, unless it was resolved and has come back.
		if f.Label, f.Replies, f.untold = known.Label, known.Replies, known.untold; !known.Resolved {
			f.owedTo = known.owedTo
		}
		// An agent cannot wave its own work through a review that the user asked for.
		if label, rejected := h.rejections[f.key()]; rejected && f.Decision == Undecided && (label.By != Agent || p.Standing) {
			f.Label, f.untold = label, true
		}
		*known = f
	}
}

func (h *history) end(p *Pairing, at time.Time, e *ended) {
	p.Error, p.LogPath, p.Files = e.Error, cmp.Or(e.Log, p.LogPath), union(p.Files, e.Files, itself)
	switch {
	case e.Error == nil:
		p.Status, h.failures = Completed, nil
		p.based, p.baseline, p.head = true, e.Tree, e.Head
	case e.Error.Kind == codex.KindCancelled:
		p.Status, h.unreviewed = Cancelled, cmp.Or(h.unreviewed, p.session)
	default:
		if p.Status = Failed; h.inAuto {
			h.failures = append(h.failures, at)
		}
	}
}

// itself is the key of a path.
func itself(path string) string { return path }

// union adds the items whose keys are new.
func union[T any](have, more []T, key func(T) string) []T {
	if len(more) == 0 {
		return have
	}
	seen := make(map[string]bool, len(have))
	for _, item := range have {
		seen[key(item)] = true
	}
	for _, item := range more {
		if !seen[key(item)] {
			seen[key(item)], have = true, append(have, item)
		}
	}
	return have
}
