package pairconsole

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair"
)

// state is what the console has read of the project. Other processes change it too.
// Commands may hold its pairing, so that is replaced and never changed.
type state struct {
	loaded    bool
	readFor   choice
	pairing   *pair.Pairing
	shortfall *codex.Error  // Why a round that completed is not a whole review.
	automatic *pair.Pairing // That of automatic reviews, when another is shown.
	history   []pair.Listing
	comments  []pair.Finding

	scope      pair.Scope // Of the changes.
	baseBranch string
	changes    pair.Work
	files      []changedFile
	tally      tally
	unreviewed bool // A checkpoint would have something to send.

	standing pair.Standing
	lapsed   bool // There is standing consent, but not for what the marker now names.
	marker   pair.Marker
	trouble  error
}

func (s *state) open() bool { return s.pairing != nil && !s.pairing.Closed }

func (s *state) allowed() bool { return s.standing.Consent != nil && !s.lapsed }

// subject stands for the work that is shown, also when that has no pairing.
func (s *state) subject() *pair.Pairing {
	if s.pairing == nil && s.scope != (pair.Scope{}) {
		return &pair.Pairing{Terms: pair.Terms{Scope: s.scope}}
	}
	return s.pairing
}

// allFindings gives the reviewer's findings and the user's comments.
func (s *state) allFindings() (all []*pair.Finding) {
	if s.pairing != nil {
		for i := range s.pairing.Findings {
			all = append(all, &s.pairing.Findings[i])
		}
	}
	for i := range s.comments {
		all = append(all, &s.comments[i])
	}
	return all
}

// setLabel shows a decision that has been saved, without the wait for the next read.
func (s *state) setLabel(id string, label pair.Label) {
	if s.pairing != nil {
		changed := *s.pairing
		changed.Findings = slices.Clone(changed.Findings)
		s.pairing = &changed
	}
	s.comments = slices.Clone(s.comments)
	for _, f := range s.allFindings() {
		if f.ID == id {
			f.Label = label
		}
	}
}

// choice is what the user has chosen to look at. The zero value is the latest pairing.
type choice struct {
	pairing  string
	browsing bool // The changes of a scope, with no pairing.
	scope    pair.Scope
}

// choose turns to other work. What was going on with the last ends.
func (c *Console) choose(chosen choice) {
	c.stopWatching()
	c.chosen = chosen
	c.undo = nil
	c.unstarted = nil
	c.note = ""
}

func (c *Console) whyNotSwitch() string {
	if c.automatic == nil && c.chosen == (choice{}) {
		return "There is no other pairing to show"
	}
	return c.needNoJob()
}

func (c *Console) switchPairing() tea.Cmd {
	var other choice
	if c.chosen == other {
		other.pairing = c.automatic.ID
	}
	c.choose(other)
	return c.reloadAfterChange()
}

// failure is why the latest round gave no review, or not a whole one.
func (c *Console) failure() error {
	switch {
	case c.running():
	case c.unstarted != nil:
		return c.unstarted
	case c.pairing != nil && c.pairing.Error != nil:
		return c.pairing.Error
	case c.shortfall != nil:
		return c.shortfall
	}
	return nil
}
