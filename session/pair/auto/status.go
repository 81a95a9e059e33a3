package auto

import (
	"fmt"

	"pairhelm/codex"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/report"
)

// Refresh passes on the findings that the model has not been sent, and brings the status
// line up to date.
func (a *Auto) Refresh() {
	_, enabled := a.enabled()
	if enabled && a.ctx.Err() == nil {
		a.relay()
	}
	a.showing.Lock()
	defer a.showing.Unlock()
	status := a.status()
	a.mu.Lock()
	if a.running != nil && !enabled {
		a.running.cancel()
	}
	changed := status != a.shownStatus
	a.shownStatus = status
	a.mu.Unlock()
	if changed {
		a.host.Status(status)
	}
}

func (a *Auto) status() string {
	m, markerErr := a.project.Consent.Markers.Nearest()
	standing, _ := a.project.Consent.Read()
	_, refusal := a.project.Consent.Allowed()
	a.mu.Lock()
	running := a.running != nil
	editsWait := !a.waitingSince.IsZero()
	holding := a.gate.holding
	latest := a.latest
	a.mu.Unlock()
	switch {
	case m.Path == "" || consent.Disabled():
		return ""
	case markerErr != nil:
		return "pair: the marker has an error (/codex-pair)"
	case refusal != nil:
		return "pair: needs consent (/codex-pair)"
	case holding:
		return "pair: waiting for the review (esc lets go)"
	case running:
		return "pair: reviewing"
	case standing.Pause != nil:
		return "pair: paused, " + standing.Pause.String()
	case editsWait:
		return "pair: edits wait for review"
	}
	pairing, _ := a.project.Pairing()
	a.project.Viewer.Follow(a.ctx, pairing, journal.OrNone(pairing).Findings)
	return "pair: " + verdict(journal.OrNone(pairing), latest)
}

func verdict(pairing *journal.Pairing, latest *round) string {
	failure := report.Failure(pairing)
	// A round that fails before it starts leaves nothing in the journal.
	if latest != nil && latest.failure != nil && latest.began.After(pairing.Started) {
		failure = codex.Describe(latest.failure)
	}
	counts := finding.Tally(pairing.Findings)
	switch {
	case failure != nil && failure.Kind == codex.KindIncomplete && len(pairing.Findings) > 0:
		return "not reviewed (incomplete), " + counts
	case failure != nil:
		return fmt.Sprintf("not reviewed (%s)", failure.Kind)
	case pairing.ID == "":
		return "ready"
	case pairing.Status == journal.Active:
		return "reviewing"
	}
	return counts
}
