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
	"pairhelm/session/pair/view"
)

// Pairings reads a project's pairings, each with its view of the findings.
type Pairings struct {
	journal *journal.Journal
	viewer  view.Viewer
}

// Current gives the most recently active pairing, with its findings followed to where
// their code is now. It is nil when there has been none.
func (p Pairings) Current(ctx context.Context) (*journal.Pairing, error) { return p.Get(ctx, "") }

// Get is Current for the pairing with the given id.
func (p Pairings) Get(ctx context.Context, id string) (*journal.Pairing, error) {
	pairing, err := p.journal.Pairing(id)
	return p.followed(ctx, pairing), err
}

// AsReviewed is Get with the findings as they stand in the code of a plan that has run.
func (p Pairings) AsReviewed(ctx context.Context, planned *plan.Plan) (*journal.Pairing, error) {
	pairing, err := p.journal.Pairing(planned.Round.Pairing.ID)
	if pairing == nil || err != nil {
		return pairing, err
	}
	return pairing, planned.Round.Follower.Follow(ctx, pairing.Findings)
}

// Resumable is Get for one that is still open.
func (p Pairings) Resumable(ctx context.Context, id string) (*journal.Pairing, error) {
	pairing, err := p.stillOpen(id)
	return p.followed(ctx, pairing), err
}

func (p Pairings) stillOpen(id string) (*journal.Pairing, error) {
	pairing, err := p.journal.Pairing(id)
	if err != nil || pairing != nil && !pairing.Closed {
		return pairing, err
	}
	const message = "there is no open pairing here to continue; start one with a model and an effort"
	if damage := p.Damage(); damage != nil {
		return pairing, codex.Errorf(codex.KindSession, "%s (%v)", message, damage)
	}
	return pairing, codex.Errorf(codex.KindSession, message)
}

func (p Pairings) followed(ctx context.Context, pairing *journal.Pairing) *journal.Pairing {
	if pairing != nil {
		p.viewer.Follow(ctx, pairing, pairing.Findings)
	}
	return pairing
}

// Damage names the first line of the journal that cannot be read, or is nil.
func (p Pairings) Damage() error {
	var damage error
	// A journal that cannot be opened is reported by whatever needs it.
	_ = p.journal.View(func(h *journal.History) {
		if h.Damage != nil {
			damage = errors.New(h.Damage.String())
		}
	})
	return damage
}

// List sums up the pairings that are kept, the newest first.
func (p Pairings) List(ctx context.Context) ([]report.Listing, error) {
	pairings, err := p.journal.Pairings(func(h *journal.History) []*journal.Pairing { return h.Pairings })
	// Only these can be open in the checkout and not on record, or the other way round.
	doubtful, findingsErr := p.journal.Findings(func(f *finding.Finding) bool {
		return !f.Comment && f.Origin.PR == 0 && !f.Decision.SetsAside() && (f.Resolved || f.Origin.Inherited)
	})
	p.viewer.Follow(ctx, nil, doubtful)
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
func (p Pairings) Find(ctx context.Context, id string) (*journal.Pairing, *finding.Finding, error) {
	pairing, err := p.Get(ctx, id)
	if pairing != nil || err != nil || id == "" {
		return pairing, nil, err
	}
	var found []finding.Finding
	holder := ""
	err = p.journal.View(func(h *journal.History) {
		found = h.Findings.Select(func(f *finding.Finding) bool { return f.ID == id })
		holder = h.LatestWith(id)
	})
	if err != nil {
		return nil, nil, err
	}
	if len(found) == 0 {
		return nil, nil, fmt.Errorf("there is no pairing or finding %q in this project; `pairhelm pair list` and `pairhelm pair show` give the ids", id)
	}
	pairing, err = p.Get(ctx, holder)
	// A comment's lines are those of the user's files, unless it is on a pull request.
	if holder == "" && (pairing == nil || found[0].Origin.PR == 0 || found[0].Origin.PR != pairing.Scope.PR) {
		p.viewer.Follow(ctx, nil, found)
	} else {
		p.viewer.Follow(ctx, pairing, found)
	}
	return pairing, &found[0], err
}

// Finish closes a pairing's thread.
func (p Pairings) Finish(id string) error {
	return p.journal.Append(journal.Record{Pairing: id, Closed: true})
}

// Report is a pairing's report with the user's comments, and a word on other open findings.
func (p Pairings) Report(ctx context.Context, pairing *journal.Pairing) (report.Report, error) {
	r := report.Of(journal.OrNone(pairing))
	others, othersErr := p.viewer.OthersInCheckout(ctx, pairing)
	r.Mention(others)
	comments, err := p.viewer.Comments(ctx, pairing)
	r.Comments = comments
	return r, cmp.Or(othersErr, err)
}
