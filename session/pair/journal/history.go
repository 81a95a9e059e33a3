package journal

import (
	"maps"
	"slices"
	"strings"
	"time"

	"pairhelm/session/pair/finding"
)

// History is what the records add up to. Readers must not change it.
type History struct {
	Pairings []*Pairing // The most recently active is last.
	Comments []Comment
	// Damage is the first line that could not be read, if there is one.
	Damage *Damage

	AutomaticRounds []time.Time // When each one started.
	FailuresInARow  []time.Time // Of automatic rounds.
	// Unreviewed is the Pi session whose edits wait for a round, or had theirs cancelled.
	Unreviewed string

	rejections   map[string]finding.Finding // By id.
	rejectedKey  map[string]string          // The id of the latest rejection of each key.
	editors      map[string]string          // The Pi session that last edited each file.
	damagedLines map[int]bool
	inAutomatic  bool // The latest round is an automatic one.
}

func newHistory() *History {
	return &History{
		rejections:   map[string]finding.Finding{},
		rejectedKey:  map[string]string{},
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
		if !p.IsHook() || len(p.Findings) > 0 {
			return p
		}
	}
	if len(h.Pairings) == 0 {
		return nil
	}
	return h.Pairings[len(h.Pairings)-1]
}

// Comment gives the comment with an id, or nil.
func (h *History) Comment(id string) *Comment {
	for i := range h.Comments {
		if h.Comments[i].ID == id {
			return &h.Comments[i]
		}
	}
	return nil
}

// Rejections gives those that bind a pairing. An agent cannot wave its own work through a
// review that the user asked for, so its rejections bind only automatic pairings.
func (h *History) Rejections(automatic bool) []finding.Finding {
	var binding []finding.Finding
	for _, id := range slices.Sorted(maps.Keys(h.rejections)) {
		if rejection := h.rejections[id]; automatic || rejection.By != finding.Agent {
			binding = append(binding, rejection)
		}
	}
	return binding
}

// Known gives what a pairing's new findings are compared with.
func (h *History) Known(p *Pairing) finding.Known {
	known := finding.Known{Own: p.Findings, Rejections: h.Rejections(p.Standing)}
	for _, other := range slices.Backward(h.Pairings) {
		if other.ID != p.ID {
			known.Others = append(known.Others, other.Findings...)
		}
	}
	for _, comment := range h.Comments {
		known.Others = append(known.Others, finding.Finding{ID: comment.ID})
	}
	return known
}

// HasID reports whether a finding, a rejection or a comment has an id.
func (h *History) HasID(id string) bool {
	_, rejected := h.rejections[id]
	inPairing := slices.ContainsFunc(h.Pairings, func(p *Pairing) bool { return p.Finding(id) != nil })
	return rejected || inPairing || h.Comment(id) != nil
}

// reject keeps a rejected finding for good, unless someone of higher rank has done so.
func (h *History) reject(f finding.Finding) {
	known := h.rejections[f.ID]
	if known.By.Outranks(f.By) {
		return
	}
	if f.Title == "" && known.Title != "" {
		known.Label = f.Label
		f = known
	}
	h.rejections[f.ID] = finding.Finding{ID: f.ID, Severity: f.Severity, Title: f.Title, File: f.File, Quote: f.Quote, Label: f.Label}
	h.rejectedKey[f.Key()] = f.ID
}

// rejectKey takes a rejection that version 1 kept by file and quote alone.
func (h *History) rejectKey(key string, label finding.Label) {
	file, quote, _ := strings.Cut(key, "\x00")
	id, known := h.rejectedKey[key]
	if !known {
		id = finding.NewID(key, func(string) bool { return false })
	}
	h.reject(finding.Finding{ID: id, File: file, Quote: quote, Label: label})
}

// lift takes back the rejection that a finding is under.
func (h *History) lift(f *finding.Finding) {
	if _, own := h.rejections[f.ID]; own {
		delete(h.rejections, f.ID)
		return
	}
	// In version 1 a finding took on any rejection of its quote.
	delete(h.rejections, h.rejectedKey[f.Key()])
}
