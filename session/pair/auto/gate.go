package auto

import (
	"context"
	"errors"
	"slices"
	"time"

	"pairhelm/codex"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
)

const (
	gateWait      = 120 * time.Second
	maxGateRounds = 2
)

// gate is the state of blockOn for one prompt.
type gate struct {
	holding bool
	rounds  int
	raised  []string // The high findings that have already kept the agent going.
}

// Gated reports whether the marker asks for the gate, so that others need not wait.
func (a *Auto) Gated() bool {
	a.holdSettings(nil)
	m, enabled := a.enabled()
	return enabled && m.BlockOnHigh
}

// Gate holds the agent, if the marker asks for that, until the pending review is in. It
// gives what the agent must then look at, or nothing if it may stop.
func (a *Auto) Gate(ctx context.Context) (advice string) {
	if !a.Gated() || !a.closeGate() {
		return ""
	}
	defer a.openGate()
	if err := a.awaitReview(ctx); err != nil {
		a.host.Warn("Pi is not waiting for the review: " + err.Error() + ".")
		return ""
	}
	pick := func(f finding.Finding, delivery journal.Delivery) bool {
		return a.isUndelivered(f, delivery) || a.blocks(f, delivery)
	}
	// If this fails, the relay after it says so.
	_ = a.deliver(pick, func(b batch) (bool, error) {
		if !a.raise(b) {
			return false, nil
		}
		advice = finding.Advice(b.findings)
		return true, nil
	})
	if incomplete := a.incomplete(); incomplete != nil && advice != "" {
		advice += "The review is also incomplete: " + incomplete.Error() + ".\n"
	}
	return advice
}

// closeGate reports false once the gate has held for one prompt as often as it may.
func (a *Auto) closeGate() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.gate.holding = a.gate.rounds < maxGateRounds
	return a.gate.holding
}

func (a *Auto) openGate() {
	a.mu.Lock()
	a.gate.holding = false
	a.mu.Unlock()
	a.Refresh()
}

// awaitReview waits until no edit is unreviewed, or says why it stopped waiting.
func (a *Auto) awaitReview(ctx context.Context) error {
	deadline := time.After(gateWait)
	a.RunEnded()
	for r := a.startReview(); r != nil; r = a.startReview() {
		a.Refresh()
		select {
		case <-r.done:
		case <-deadline:
			return errors.New("it has taken 120 s, and goes on in the background")
		case <-ctx.Done():
			return errors.New("you pressed Escape, and it goes on in the background")
		}
		if r.failure != nil && codex.Describe(r.failure).Kind == codex.KindIncomplete {
			return errors.New("it is incomplete")
		}
		if r.failure != nil {
			return errors.New("it did not run to its end")
		}
	}
	return nil
}

// blocks reports an open high finding in this session's edits that has not held it yet.
func (a *Auto) blocks(f finding.Finding, delivery journal.Delivery) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	isOpenHigh := f.Severity == finding.High && f.Decision == finding.Undecided
	return isOpenHigh && delivery.Editor == a.session && !slices.Contains(a.gate.raised, f.ID)
}

// raise counts a round of the gate if a batch has a finding that blocks, and reports whether it has.
func (a *Auto) raise(b batch) bool {
	var blocking []string
	for _, f := range b.findings {
		if a.blocks(f, b.pairing.Deliveries[f.ID]) {
			blocking = append(blocking, f.ID)
		}
	}
	if len(blocking) == 0 {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.gate.rounds++
	a.gate.raised = append(a.gate.raised, blocking...)
	return true
}
