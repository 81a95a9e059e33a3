package journal

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// apply adds a record to the history. It reports false for one that makes no sense there.
func (h *History) apply(r *Record) bool {
	if r.Pairing == "" || r.Decided != nil {
		h.applyToProject(r)
		return true
	}
	if r.Begun != nil {
		h.begin(r).Terms = *r.Begun
		return true
	}
	if p := h.Find(r.Pairing); p != nil {
		return h.applyTo(p, r)
	}
	if r.Closed || r.Event != nil {
		// It may have been pruned just before, and nothing hangs on these.
		return true
	}
	// The line that began it is lost, and with it the terms that it could go on under.
	p := h.begin(r)
	h.applyTo(p, r)
	p.Closed = true
	return false
}

func (h *History) begin(r *Record) *Pairing {
	p := &Pairing{
		ID:         r.Pairing,
		Status:     Consented,
		Heard:      Told{Labels: map[string]finding.Label{}},
		Deliveries: map[string]Delivery{},
		lastActive: r.At,
		hasID:      map[string]bool{},
	}
	h.Pairings = append(h.Pairings, p)
	return p
}

func (h *History) applyToProject(r *Record) {
	switch {
	case r.Edited != nil:
		h.Unreviewed = r.Edited.Session
		for _, path := range r.Edited.Paths {
			h.editors[path] = r.Edited.Session
		}
	case r.Entry != nil, r.Comment != nil:
		h.Findings.put(cmp.Or(r.Entry, r.Comment).finding())
	case r.Rejection != nil:
		h.Findings.reject(r.Rejection.finding())
	case r.Decided != nil:
		h.Findings.decide(r.Decided, r.At)
	case r.Anchored != nil:
		for _, anchored := range r.Anchored {
			h.Findings.anchor(anchored)
		}
	case r.Sent != nil:
		h.Findings.change(func(f *finding.Finding) { f.Sent = true }, r.Sent...)
	case r.Deleted != "":
		h.Findings.remove(r.Deleted)
	}
}

func (h *History) applyTo(p *Pairing, r *Record) bool {
	switch {
	case r.Amended != nil:
		p.Terms = *r.Amended
	case r.BaselineSet != nil:
		p.startFrom(r.BaselineSet)
	case r.Started != nil:
		h.start(p, r.At, r.Started)
	case r.Event != nil:
		p.Activity = append(p.Activity, Activity{At: r.At, Event: *r.Event})
	case r.Answered != nil:
		h.answer(p, r.At, r.Answered)
	case r.Ended != nil:
		h.end(p, r.At, r.Ended)
	case r.Checked != nil:
		p.see(*r.Checked)
		h.takeUp(p, *r.Checked)
	case r.Replied != nil:
		p.count(r.Replied.Call)
		h.Findings.change(func(f *finding.Finding) { f.Replies = append(slices.Clip(f.Replies), r.Replied.Reply) }, r.Replied.Finding)
	case r.Delivered != nil:
		for _, id := range r.Delivered {
			p.Deliveries[id] = Delivery{Editor: p.Deliveries[id].Editor}
		}
	case r.Closed:
		p.Closed = true
	default:
		return false
	}
	return true
}

func (p *Pairing) startFrom(b *BaselineSet) {
	p.Position = scope.Position{
		Placed:         true,
		Origin:         b.Tree,
		Baseline:       b.Tree,
		Target:         p.Target,
		HeadPosition:   b.HeadPosition,
		PendingCommits: b.PendingCommits,
		Gaps:           p.Gaps,
	}
	p.Unsent = nil
}

func (p *Pairing) see(o PlanSummary) {
	p.Target = cmp.Or(o.Target, p.Target)
	p.Remarks = o.Remarks
	// Version 1 listed the left-out files here too, but those can be taken back in.
	renamed := slices.DeleteFunc(o.RenamedPrivate, func(path string) bool { return slices.Contains(p.LeftOut, path) })
	p.RenamedPrivate = Union(p.RenamedPrivate, renamed)
	if o.Coverage == nil {
		p.Withheld = Union(p.Withheld, o.Withheld)
		return
	}
	p.Withheld = o.Withheld
	p.Coverage = *o.Coverage
}

func (h *History) start(p *Pairing, at time.Time, s *Started) {
	// One review runs at a time, so any other that is still open died.
	for _, other := range h.Pairings {
		if other.Status == Active {
			other.interrupt()
		}
	}
	h.Pairings = slices.DeleteFunc(h.Pairings, func(other *Pairing) bool { return other == p })
	h.Pairings = append(h.Pairings, p)
	h.inAutomatic = s.Automatic
	if s.Automatic {
		h.AutomaticRounds = append(h.AutomaticRounds, at)
		h.Unreviewed = ""
	}

	p.Checkpoint++
	p.Status = Active
	p.Error = nil
	p.Started = at
	p.lastActive = at
	p.session = s.Session
	p.summaries = nil
	p.see(s.PlanSummary)
	if s.NewThread {
		p.Thread = ""
		p.Heard = Told{Labels: map[string]finding.Label{}}
	}
	h.takeUp(p, s.PlanSummary)
	if len(s.Renamed) > 0 {
		h.Findings.rename(p, s.Renamed)
	}
}

// takeUp has a pairing answer for the findings that it has come upon.
func (h *History) takeUp(p *Pairing, summary PlanSummary) {
	for _, id := range summary.Concerns {
		p.hasID[id] = true
		p.takenUp = append(p.takenUp, id)
	}
	h.Findings.change(func(f *finding.Finding) { f.Origin.Inherited = false }, summary.Concerns...)
	h.Findings.change((*finding.Finding).Reopen, summary.Back...)
	for _, id := range summary.Back {
		if delivery, known := p.Deliveries[id]; known {
			p.Deliveries[id] = Delivery{Editor: delivery.Editor, Pending: true}
		}
	}
}

func (p *Pairing) count(c Call) {
	p.Calls++
	p.Thread = c.Thread
	p.ActualModel = c.Model
	p.Usage = c.Usage
	p.LogPath = c.Log
}

func (h *History) answer(p *Pairing, at time.Time, a *Answered) {
	p.count(a.Call)
	p.Files = Union(p.Files, a.Files)
	p.summaries = Union(p.summaries, []string{a.Summary})
	p.Summary = strings.TrimSpace(strings.Join(p.summaries, "\n\n"))
	maps.Copy(p.Heard.Labels, a.Labels)
	p.Heard.Requests = Union(p.Heard.Requests, a.Requests)
	p.Heard.Rules = max(p.Heard.Rules, a.Rules)
	if a.Coverage != nil {
		p.Coverage = *a.Coverage
	}
	h.Findings.change(func(f *finding.Finding) {
		f.Resolved = true
		f.Trail.FixedIn = a.FixedIn[f.ID]
		f.Trail.ChangedAt = at
	}, a.Resolved...)
	for _, entry := range a.Findings {
		if entry != nil {
			h.report(p, at, entry.finding())
		}
	}
}

func (h *History) report(p *Pairing, at time.Time, f finding.Finding) {
	f.Trail.ChangedAt = at
	f.Origin = finding.Origin{PR: p.Scope.PR, Branch: p.Head.Branch, UserReview: !p.Standing}
	if f.Trail.Anchor.Path == "" {
		// It was stored with no anchor. The tree that it was about may still give it one.
		f.Origin.Inherited = true
		f.Origin.EarlierRelease = true
		f.Trail.Anchor = anchor.Anchor{Tree: p.Target, Path: f.File}
		if f.Evidence == finding.Removed {
			f.Trail.Anchor.Tree = p.Origin
		}
		h.freeID(p, f)
	}
	if p.session != "" {
		// A model hears of a finding once, unless it has come back or grown graver.
		known := h.Findings.Find(f.ID)
		delivery, heard := p.Deliveries[f.ID]
		isNews := !heard || known == nil || known.Resolved || known.Decision == finding.Fixed || f.Severity.Rank() > known.Severity.Rank()
		p.Deliveries[f.ID] = Delivery{Editor: cmp.Or(h.editors[f.File], p.session), Pending: isNews || delivery.Pending}
	}
	p.hasID[f.ID] = true
	p.raised = append(p.raised, f.ID)
	h.Findings.report(f)
}

// freeID keeps a finding from taking the place of another pairing's. Version 1 gave each
// pairing's first finding on some code the same id, so the earlier one gets a new id.
func (h *History) freeID(p *Pairing, f finding.Finding) {
	known := h.Findings.Find(f.ID)
	if known == nil || p.Has(f.ID) || known.Title == "" || known.HasTitleOf(&f) {
		return
	}
	if known.Decision.SetsAside() && f.Severity.Rank() <= known.Severity.Rank() {
		// The reviewer may have reworded a finding that the user had settled.
		return
	}
	earlier := *known
	earlier.ID = finding.NewID(known.ID+known.Title, h.Findings.Has)
	h.Findings.remove(f.ID)
	h.Findings.put(earlier)
	for _, other := range h.Pairings {
		other.changeID(f.ID, earlier.ID)
	}
}

func (p *Pairing) changeID(was, now string) {
	if !p.Has(was) {
		return
	}
	delete(p.hasID, was)
	p.hasID[now] = true
	p.raised = slices.Clone(p.raised)
	for i, id := range p.raised {
		if id == was {
			p.raised[i] = now
		}
	}
	if delivery, known := p.Deliveries[was]; known {
		delete(p.Deliveries, was)
		p.Deliveries[now] = delivery
	}
}

func (h *History) end(p *Pairing, at time.Time, e *Ended) {
	p.Error = e.Error
	p.LogPath = cmp.Or(e.Log, p.LogPath)
	p.Files = Union(p.Files, e.Files)
	p.Target = cmp.Or(e.Tree, p.Target)
	if e.Coverage != nil {
		p.Coverage = *e.Coverage
	}
	switch {
	case e.Error == nil:
		p.advance(e)
		h.FailuresInARow = nil
	case e.Error.Kind == codex.KindCancelled:
		p.Status = Cancelled
		h.Unreviewed = cmp.Or(h.Unreviewed, p.session)
	default:
		p.Status = Failed
		if h.inAutomatic {
			h.FailuresInARow = append(h.FailuresInARow, at)
		}
	}
}

// advance moves the baseline up to a good round.
func (p *Pairing) advance(e *Ended) {
	_, missed := withhold.Split(p.Withheld)
	p.Status = Completed
	p.Placed = true
	p.Baseline = e.Tree
	p.HeadPosition = e.HeadPosition
	p.PendingCommits = e.PendingCommits
	p.Unsent = withhold.Paths(p.Withheld)
	p.Gaps = withhold.Paths(missed)
}

// Union adds to a list the items that it lacks.
func Union[T comparable](have, more []T) []T {
	if len(more) == 0 {
		return have
	}
	seen := make(map[T]bool, len(have))
	for _, item := range have {
		seen[item] = true
	}
	have = slices.Clip(have)
	for _, item := range more {
		if !seen[item] {
			seen[item] = true
			have = append(have, item)
		}
	}
	return have
}
