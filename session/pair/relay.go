package pair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/session/config"
)

const (
	gateWait      = 120 * time.Second
	maxGateRounds = 2
)

// gate is the state of blockOn for one prompt.
type gate struct {
	holding bool
	rounds  int
	raised  map[string]bool // Findings that have already kept the agent going.
}

// relay hands each finding that is owed to this session, or to one that has ended, to
// the model.
func (a *Auto) relay() {
	a.mu.Lock()
	holding := a.gate.holding
	a.mu.Unlock()
	if holding {
		return
	}
	err := a.deliver(nil, func(findings []Finding) error { return a.host.Relay(Advice(findings)) })
	if err = cmp.Or(err, a.retract()); err != nil && a.ctx.Err() == nil {
		a.host.Warn("Findings were not passed on: " + err.Error())
	}
}

// retract tells the model of the findings that it was given and that have since been rejected.
func (a *Auto) retract() error {
	pairing, err := a.project.Automatic()
	if pairing == nil {
		return err
	}
	for _, f := range pairing.Findings {
		if f.Decision == Rejected && f.By != Agent && a.relayed.CompareAndDelete(f.ID, true) {
			err = cmp.Or(err, a.host.Relay(fmt.Sprintf("Do not act on Codex's finding %s. It was %s", f.ID, f.Label)))
		}
	}
	return err
}

// deliver gives send the findings that are owed, and those that also wants. Sessions take
// turns, so that two cannot both take a finding. The journal's lock would not do, since
// send waits for as long as the host is suspended.
func (a *Auto) deliver(also func(*Finding) bool, send func([]Finding) error) error {
	if _, findings, err := a.due(also); len(findings) == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(a.ctx, journalWait)
	defer cancel()
	unlock, err := config.Lock(ctx, filepath.Join(a.project.state, "relay.lock"), func() {})
	if err != nil {
		return fmt.Errorf("%w; another Pi here may be suspended, and the next prompt tries again", err)
	}
	defer unlock()
	id, findings, err := a.due(also)
	if len(findings) == 0 {
		return err
	}
	if err := send(findings); err != nil {
		return err
	}
	delivered := record{Pairing: id}
	for _, f := range findings {
		delivered.Delivered = append(delivered.Delivered, f.ID)
		a.relayed.Store(f.ID, true)
	}
	return a.project.journal.append(delivered)
}

// due gives the standing pairing's id, and what deliver would send now.
func (a *Auto) due(also func(*Finding) bool) (id string, _ []Finding, err error) {
	marker, _ := a.project.Marker()
	pairing, err := a.project.Automatic()
	if pairing == nil || pairing.Status == Active {
		return "", nil, err
	}
	pairing.Findings = slices.DeleteFunc(pairing.Findings, func(f Finding) bool {
		if !f.Counts(marker.Threshold) {
			return true
		}
		owed := f.owedTo == a.session || f.owedTo != "" && !a.host.Running(f.owedTo)
		return !owed && (also == nil || !also(&f))
	})
	a.project.follow(a.ctx, pairing)
	return pairing.ID, slices.DeleteFunc(pairing.Findings, func(f Finding) bool { return f.Evidence == Changed }), err
}

// Prompted starts the count of gate rounds afresh. A session's first prompt also takes
// up the review that an earlier session left undone.
func (a *Auto) Prompted() {
	a.mu.Lock()
	first := !a.prompted
	a.gate.rounds, a.prompted = 0, true
	a.mu.Unlock()
	if marker, ok := a.enabled(); ok && first {
		var editor string
		_ = a.project.journal.view(func(h *history) { editor = h.unreviewed })
		if editor == a.session || editor != "" && !a.host.Running(editor) {
			a.schedule(marker)
		}
	}
}

// Gated reports whether the marker asks for the gate, so that others need not wait.
func (a *Auto) Gated() bool {
	marker, enabled := a.enabled()
	return enabled && marker.BlockOnHigh
}

// Gate holds the agent, if the marker asks for that, until the pending review is in. It
// gives what the agent must then look at, or nothing if it may stop.
func (a *Auto) Gate(ctx context.Context) (advice string) {
	gated := a.Gated()
	a.mu.Lock()
	a.gate.holding = gated && a.gate.rounds < maxGateRounds
	holding := a.gate.holding
	a.mu.Unlock()
	if !holding {
		return ""
	}
	defer func() {
		a.mu.Lock()
		a.gate.holding = false
		a.mu.Unlock()
		a.Refresh()
	}()
	if why := a.awaitReview(ctx); why != "" {
		a.host.Warn("Pi is not waiting for the review: " + why + ".")
		return ""
	}
	errNoneHigh := errors.New("no new high finding")
	_ = a.deliver(a.blocks, func(findings []Finding) error {
		if !slices.ContainsFunc(findings, func(f Finding) bool { return a.blocks(&f) }) {
			return errNoneHigh
		}
		advice = Advice(findings)
		a.raise(findings)
		return nil
	})
	return advice
}

func (a *Auto) awaitReview(ctx context.Context) (whyNot string) {
	deadline := time.After(gateWait)
	a.RunEnded()
	for round := a.flush(); round != nil; round = a.flush() {
		a.Refresh()
		select {
		case <-round.done:
			if round.err != nil {
				return "it did not run to its end"
			}
		case <-deadline:
			return "it has taken 120 s, and goes on in the background"
		case <-ctx.Done():
			return "you pressed Escape, and it goes on in the background"
		}
	}
	return ""
}

func (a *Auto) blocks(f *Finding) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return f.Severity == High && f.Decision == Undecided && f.editor == a.session && !a.gate.raised[f.ID]
}

func (a *Auto) raise(findings []Finding) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.gate.rounds++; a.gate.raised == nil {
		a.gate.raised = map[string]bool{}
	}
	for _, f := range findings {
		a.gate.raised[f.ID] = true
	}
}
