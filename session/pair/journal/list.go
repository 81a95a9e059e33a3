package journal

import (
	"slices"
	"strings"
	"time"

	"pairhelm/session/pair/finding"
)

// List is the project's findings and comments, the oldest first.
type List struct {
	order []*finding.Finding
	byID  map[string]*finding.Finding
}

// Find gives the finding or comment with an id, or nil.
func (l *List) Find(id string) *finding.Finding { return l.byID[id] }

// Has reports whether an id is taken.
func (l *List) Has(id string) bool { return l.byID[id] != nil }

// Select gives copies of those that are wanted.
func (l *List) Select(wanted func(*finding.Finding) bool) []finding.Finding {
	selected := []finding.Finding{}
	for _, f := range l.order {
		if wanted(f) {
			selected = append(selected, *f)
		}
	}
	return selected
}

func (l *List) put(f finding.Finding) {
	if known := l.byID[f.ID]; known != nil {
		*known = f
		return
	}
	l.byID[f.ID] = &f
	l.order = append(l.order, &f)
}

func (l *List) remove(id string) {
	delete(l.byID, id)
	l.order = slices.DeleteFunc(l.order, func(f *finding.Finding) bool { return f.ID == id })
}

// change edits the findings that exist among some ids.
func (l *List) change(edit func(*finding.Finding), ids ...string) {
	for _, id := range ids {
		if f := l.byID[id]; f != nil {
			edit(f)
		}
	}
}

// report takes in a finding that a reviewer has raised, or raised again. A decision holds,
// unless it was that the fault is fixed, or the agent's on what the user's review has found.
func (l *List) report(f finding.Finding) {
	if known := l.byID[f.ID]; known != nil {
		f.Label = known.Label
		f.Replies = known.Replies
		f.FormerTitles = known.FormerTitles
		if f.Title != known.Title {
			f.FormerTitles = Union(f.FormerTitles, []string{known.Title})
		}
		f.Sent = known.Sent && !known.Resolved
		f.Origin.UserReview = f.Origin.UserReview || known.Origin.UserReview
		f.Origin.EarlierRelease = known.Origin.EarlierRelease
		if known.Origin.PR == 0 {
			f.Origin.PR = 0
		}
	}
	f.Reopen()
	if f.By == finding.Agent && f.Origin.UserReview {
		f.Label = finding.Label{Decision: finding.Undecided}
	}
	l.put(f)
}

func (l *List) decide(d *Decided, at time.Time) {
	if d.Finding == "" {
		file, quote, _ := strings.Cut(d.Key, "\x00")
		id := finding.NewID(d.Key, func(string) bool { return false })
		l.reject(finding.Finding{ID: id, File: file, Quote: quote, Label: d.Label})
		return
	}
	f := l.byID[d.Finding]
	if f == nil || d.By == finding.Agent && f.Origin.UserReview {
		return
	}
	f.Label = d.Label
	f.Trail.ChangedAt = at
	// A finding that is accepted anew is sent anew.
	f.Sent = f.Sent && f.Comment
	if d.Reopens {
		f.Reopen()
	}
}

// reject takes a rejection that was stored with little else of its finding.
func (l *List) reject(f finding.Finding) {
	if l.Has(f.ID) {
		l.decide(&Decided{Finding: f.ID, Label: f.Label}, l.byID[f.ID].Trail.ChangedAt)
		return
	}
	f.Evidence = finding.Verified
	f.Origin.Inherited = true
	l.put(f)
}

func (l *List) anchor(a Anchored) {
	if f := l.byID[a.Finding]; f != nil && f.Trail.Anchor.Version == a.Was {
		f.Trail.Anchor = a.Anchor
	}
}

// rename moves the findings of a pairing that have no anchor, with the comments on its work.
func (l *List) rename(p *Pairing, newNames map[string]string) {
	for _, f := range l.order {
		// A rename in an old commit or another's pull request does not move the checkout's files.
		isOnItsWork := f.Origin.PR == p.Scope.PR && (p.Scope.PR != 0 || p.Scope.FollowsHead())
		if newNames[f.File] != "" && (p.Has(f.ID) || f.Comment && isOnItsWork) {
			f.File = newNames[f.File]
		}
	}
}
