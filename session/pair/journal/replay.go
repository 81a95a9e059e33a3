package journal

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
)

// apply adds a record to the history. It reports false for one that makes no sense there.
func (h *History) apply(r *Record) bool {
	if r.Pairing == "" {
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
		index:      map[string]int{},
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
	case r.Rejection != nil:
		h.reject(*r.Rejection)
	case r.Decided != nil && r.Decided.Decision == finding.Rejected:
		h.rejectKey(r.Decided.Key, r.Decided.Label)
	case r.Comment != nil && h.Comment(r.Comment.ID) != nil:
		*h.Comment(r.Comment.ID) = *r.Comment
	case r.Comment != nil:
		h.Comments = append(h.Comments, *r.Comment)
	case r.Deleted != "":
		h.Comments = slices.DeleteFunc(h.Comments, func(c Comment) bool { return c.ID == r.Deleted })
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
		h.answer(p, r.Answered)
	case r.Ended != nil:
		h.end(p, r.At, r.Ended)
	case r.Checked != nil:
		p.see(*r.Checked)
	case r.Decided != nil:
		h.decide(p, r.Decided)
	case r.Replied != nil:
		p.reply(r.Replied)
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
	h.rename(p, s.Renamed)
}

func (h *History) rename(p *Pairing, newNames map[string]string) {
	for i := range p.Findings {
		f := &p.Findings[i]
		if newNames[f.File] == "" {
			continue
		}
		f.File = newNames[f.File]
		if f.Decision == finding.Rejected {
			h.reject(*f)
		}
	}
	for i, comment := range h.Comments {
		// A rename in an old commit or another's pull request does not move the checkout's files.
		if comment.PR == p.Scope.PR && !p.Scope.NamesCommits() {
			h.Comments[i].File = cmp.Or(newNames[comment.File], comment.File)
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

func (h *History) answer(p *Pairing, a *Answered) {
	p.count(a.Call)
	p.Files = Union(p.Files, a.Files)
	p.summaries = Union(p.summaries, []string{a.Summary})
	p.Summary = strings.TrimSpace(strings.Join(p.summaries, "\n\n"))
	maps.Copy(p.Heard.Labels, a.Labels)
	p.Heard.Requests = Union(p.Heard.Requests, a.Requests)
	p.Heard.Rules = max(p.Heard.Rules, a.Rules)
	for _, id := range a.Resolved {
		if f := p.Finding(id); f != nil {
			f.Resolved = true
		}
	}
	p.Findings = slices.Grow(p.Findings, len(a.Findings))
	for _, f := range a.Findings {
		if f.Decision == "" {
			h.labelVersion1(p, &f)
		}
		h.put(p, f)
	}
}

// labelVersion1 gives a finding the label that version 1 showed: its own from before, or
// else any rejection of its quote.
func (h *History) labelVersion1(p *Pairing, f *finding.Finding) {
	f.Label = finding.Label{Decision: finding.Undecided}
	if known := p.Finding(f.ID); known != nil {
		f.Label = known.Label
		f.Replies = known.Replies
	}
	if f.Decision != finding.Undecided || len(h.rejections) == 0 {
		return
	}
	rejection, rejected := h.rejections[h.rejectedKey[f.Key()]]
	if rejected && (rejection.By != finding.Agent || p.Standing) {
		f.Label = rejection.Label
	}
}

func (h *History) put(p *Pairing, f finding.Finding) {
	known := p.Finding(f.ID)
	// A model hears of a finding once, unless it has come back or grown graver.
	isNews := known == nil || known.Resolved || known.Decision == finding.Fixed || f.Severity.Rank() > known.Severity.Rank()
	if p.session != "" {
		p.Deliveries[f.ID] = Delivery{
			Editor:  cmp.Or(h.editors[f.File], p.session),
			Pending: isNews || p.Deliveries[f.ID].Pending,
		}
	}
	if known != nil {
		*known = f
		return
	}
	p.index[f.ID] = len(p.Findings)
	p.Findings = append(p.Findings, f)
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

func (h *History) decide(p *Pairing, d *Decided) {
	f := p.Finding(d.Finding)
	if f == nil {
		return
	}
	if f.Decision == finding.Rejected && d.Decision != finding.Rejected {
		h.lift(f)
	}
	f.Label = d.Label
	if d.Decision == finding.Rejected {
		h.reject(*f)
	}
	if d.Reopens {
		f.Resolved = false
	}
}

func (p *Pairing) reply(r *Replied) {
	p.count(r.Call)
	if f := p.Finding(r.Finding); f != nil {
		f.Replies = append(f.Replies, r.Reply)
	}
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
