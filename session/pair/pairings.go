package pair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/plan"
	"pairhelm/session/pair/report"
)

// Current gives the most recently active pairing, with its findings followed to where
// their code is now. It is nil when there has been none.
func (p *Project) Current(ctx context.Context) (*journal.Pairing, error) { return p.Pairing(ctx, "") }

// Pairing is Current for the pairing with the given id.
func (p *Project) Pairing(ctx context.Context, id string) (*journal.Pairing, error) {
	pairing, err := p.Journal.Pairing(id)
	return p.followed(ctx, pairing), err
}

// AsReviewed is Pairing with the findings as they stand in the code of a plan that has run.
func (p *Project) AsReviewed(ctx context.Context, planned *plan.Plan) (*journal.Pairing, error) {
	pairing, err := p.Journal.Pairing(planned.Round.Pairing.ID)
	if pairing == nil || err != nil {
		return pairing, err
	}
	return pairing, planned.Round.Follower.Follow(ctx, pairing.Findings)
}

// Resumable is Pairing for one that is still open.
func (p *Project) Resumable(ctx context.Context, id string) (*journal.Pairing, error) {
	pairing, err := p.stillOpen(id)
	return p.followed(ctx, pairing), err
}

func (p *Project) stillOpen(id string) (*journal.Pairing, error) {
	pairing, err := p.Journal.Pairing(id)
	if err != nil || pairing != nil && !pairing.Closed {
		return pairing, err
	}
	const message = "there is no open pairing here to continue; start one with a model and an effort"
	if damage := p.JournalDamage(); damage != nil {
		return pairing, codex.Errorf(codex.KindSession, "%s (%v)", message, damage)
	}
	return pairing, codex.Errorf(codex.KindSession, message)
}

func (p *Project) followed(ctx context.Context, pairing *journal.Pairing) *journal.Pairing {
	if pairing != nil {
		p.Viewer.Follow(ctx, pairing, pairing.Findings)
	}
	return pairing
}

// JournalDamage names the first line of the journal that cannot be read, or is nil.
func (p *Project) JournalDamage() error {
	var damage error
	// A journal that cannot be opened is reported by whatever needs it.
	_ = p.Journal.View(func(h *journal.History) {
		if h.Damage != nil {
			damage = errors.New(h.Damage.String())
		}
	})
	return damage
}

// List sums up the pairings that are kept, the newest first.
func (p *Project) List(ctx context.Context) ([]report.Listing, error) {
	pairings, err := p.Journal.Pairings(func(h *journal.History) []*journal.Pairing { return h.Pairings })
	// Only these can be open in the checkout and not on record, or the other way round.
	doubtful, findingsErr := p.Journal.Findings(func(f *finding.Finding) bool {
		return !f.Comment && f.Origin.PR == 0 && !f.Decision.SetsAside() && (f.Resolved || f.Origin.Inherited)
	})
	p.Viewer.Follow(ctx, nil, doubtful)
	followed := map[string]finding.Finding{}
	for _, f := range doubtful {
		followed[f.ID] = f
	}
	listings := []report.Listing{}
	for _, pairing := range slices.Backward(pairings) {
		for i, f := range pairing.Findings {
			if now, found := followed[f.ID]; found {
				pairing.Findings[i] = now
			}
		}
		listings = append(listings, report.ListingOf(pairing))
	}
	return listings, cmp.Or(err, findingsErr)
}

// Find takes the id of a pairing, or that of a finding or a comment, which it gives with
// its latest pairing, if any. The empty id is the latest pairing, which is nil if there is none.
func (p *Project) Find(ctx context.Context, id string) (*journal.Pairing, *finding.Finding, error) {
	pairing, err := p.Pairing(ctx, id)
	if pairing != nil || err != nil || id == "" {
		return pairing, nil, err
	}
	var found []finding.Finding
	holder := ""
	err = p.Journal.View(func(h *journal.History) {
		found = h.Findings.Select(func(f *finding.Finding) bool { return f.ID == id })
		holder = h.LatestWith(id)
	})
	if err != nil {
		return nil, nil, err
	}
	if len(found) == 0 {
		return nil, nil, fmt.Errorf("there is no pairing or finding %q in this project; `pairhelm pair list` and `pairhelm pair show` give the ids", id)
	}
	pairing, err = p.Pairing(ctx, holder)
	// A comment's lines are those of the user's files, unless it is on a pull request.
	if holder == "" && (pairing == nil || found[0].Origin.PR == 0 || found[0].Origin.PR != pairing.Scope.PR) {
		p.Viewer.Follow(ctx, nil, found)
	} else {
		p.Viewer.Follow(ctx, pairing, found)
	}
	return pairing, &found[0], err
}

// Finish closes a pairing's thread.
func (p *Project) Finish(id string) error {
	return p.Journal.Append(journal.Record{Pairing: id, Closed: true})
}

// Report is a pairing's report with the user's comments, and a word on other open findings.
func (p *Project) Report(ctx context.Context, pairing *journal.Pairing) (report.Report, error) {
	r := report.Of(journal.OrNone(pairing))
	others, othersErr := p.Viewer.OthersInCheckout(ctx, pairing)
	r.Mention(others)
	comments, err := p.Viewer.Comments(ctx, pairing)
	r.Comments = comments
	return r, cmp.Or(othersErr, err)
}

// Overview reads the marker, the consent and the latest pairing.
func (p *Project) Overview(ctx context.Context) (report.Overview, error) {
	m, markerErr := p.Markers.Nearest()
	standing, standingErr := p.Consent.Read()
	_, refusal := p.Consent.Allowed()
	o := report.NewOverview(p.Root, m, standing, refusal)
	latest, err := p.Current(ctx)
	others, othersErr := p.Viewer.OthersInCheckout(ctx, latest)
	comments, commentsErr := p.Viewer.Comments(ctx, latest)
	err = cmp.Or(err, othersErr, commentsErr)
	o.Others = slices.DeleteFunc(others, func(f finding.Finding) bool { return !f.Open() })
	if latest == nil {
		o.Others = append(o.Others, comments...)
		return o, errors.Join(markerErr, standingErr, err)
	}
	o.Latest = new(report.Of(latest))
	o.Latest.Comments = comments
	if automatic, _ := p.Limiter.Pairing(); automatic != nil && automatic.ID != latest.ID {
		o.Automatic = new(report.Of(p.followed(ctx, automatic)))
	}
	return o, errors.Join(markerErr, standingErr, err)
}
