package journal

import (
	"slices"
	"time"

	"pairhelm/session/pair/finding"
)

// History is what the records add up to. Readers must not change it.
type History struct {
	Pairings []*Pairing // The most recently active is last.
	Findings List
	// Damage is the first line that could not be read, if there is one.
	Damage *Damage

	AutomaticRounds []time.Time // When each one started.
	FailuresInARow  []time.Time // Of automatic rounds.
	// Unreviewed is the Pi session whose edits wait for a round, or had theirs cancelled.
	Unreviewed string

	editors      map[string]string // The Pi session that last edited each file.
	damagedLines map[int]bool
	inAutomatic  bool // The latest round is an automatic one.
}

func newHistory() *History {
	return &History{
		Findings:     List{byID: map[string]*finding.Finding{}},
		editors:      map[string]string{},
		damagedLines: map[int]bool{},
	}
}

// Find gives the pairing with an id, or the latest for "".
func (h *History) Find(id string) *Pairing {
	if id == "" {
		return h.latest()
	}
	for _, p := range slices.Backward(h.Pairings) {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// latest is the most recently active pairing. Every commit starts one for its hook, so one
// of those that found nothing does not take the place of the user's.
func (h *History) latest() *Pairing {
	for _, p := range slices.Backward(h.Pairings) {
		if !p.IsHook() || len(p.hasID) > 0 {
			return p
		}
	}
	if len(h.Pairings) == 0 {
		return nil
	}
	return h.Pairings[len(h.Pairings)-1]
}

// copyOf gives a pairing that may be changed, with its findings.
func (h *History) copyOf(p *Pairing) *Pairing {
	c := p.Clone()
	c.Findings = make([]finding.Finding, 0, len(p.hasID))
	for _, id := range Union(nil, slices.Concat(p.raised, p.takenUp)) {
		if f := h.Findings.Find(id); f != nil {
			c.Findings = append(c.Findings, *f)
		}
	}
	return c
}

// LatestWith gives the id of the latest pairing that has a finding, or nothing.
func (h *History) LatestWith(id string) string {
	for _, p := range slices.Backward(h.Pairings) {
		if p.Has(id) {
			return p.ID
		}
	}
	return ""
}
