package journal

import (
	"fmt"
	"slices"

	"pairhelm/session/pair/finding"
)

// Decide labels a finding in one pairing, or for "" in the latest that has it, and in any
// other that is open. A label stands against anyone of lower rank.
func (j *Journal) Decide(pairingID, id string, label finding.Label) (decided finding.Finding, err error) {
	err = j.Update(func(h *History) ([]Record, error) {
		var records []Record
		decided, records, err = h.decision(pairingID, id, label)
		return records, err
	})
	return decided, err
}

func (h *History) decision(pairingID, id string, label finding.Label) (finding.Finding, []Record, error) {
	by := label.By
	if label.Decision == finding.Undecided {
		label = finding.Label{Decision: finding.Undecided}
	}
	target, holder := h.Locate(pairingID, id)
	if target == nil {
		return finding.Finding{}, nil, fmt.Errorf("there is no finding %q in this project; `pairhelm pair status` lists the ids", id)
	}
	if target.By.Outranks(by) {
		return finding.Finding{}, nil, fmt.Errorf("the %s has %s finding %s, and that stands; only they can change it, in `pairhelm pair`", target.By, target.Decision, id)
	}
	decided := *target
	decided.Label = label
	decided.Resolved = decided.Resolved && label.Decision != finding.Undecided
	if decided.Comment {
		return decided, []Record{{Comment: &Comment{Finding: decided, PR: h.Comment(id).PR}}}, nil
	}

	record := func(p *Pairing) Record {
		reopens := p == holder && label.Decision == finding.Undecided
		return Record{Pairing: p.ID, Decided: &Decided{Finding: id, Key: target.Key(), Label: label, Reopens: reopens}}
	}
	records := []Record{record(holder)}
	for _, other := range h.Pairings {
		if other != holder && other.follows(target, label, by) {
			records = append(records, record(other))
		}
	}
	return decided, records, nil
}

// follows reports whether a decision in another pairing holds in this one too.
func (p *Pairing) follows(target *finding.Finding, label finding.Label, by finding.Actor) bool {
	own := p.Finding(target.ID)
	switch {
	case own == nil, p.Closed, own.By.Outranks(by):
		return false
	case by == finding.Agent && !p.Standing:
		return false
	case label.Decision.SetsAside():
		return own.Severity.Rank() <= target.Severity.Rank()
	}
	return true
}

// Locate finds a finding in one pairing. For "" it looks among the comments too, and
// through all pairings from the latest.
func (h *History) Locate(pairingID, id string) (*finding.Finding, *Pairing) {
	for _, p := range slices.Backward(h.Pairings) {
		if f := p.Finding(id); f != nil && (pairingID == "" || pairingID == p.ID) {
			return f, p
		}
	}
	if comment := h.Comment(id); comment != nil && pairingID == "" {
		return &comment.Finding, nil
	}
	return nil, nil
}
