package auto

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/storage"
)

const relayWait = 10 * time.Second

// relay passes new findings, and rejections of those passed on before, to the model.
func (a *Auto) relay() {
	a.mu.Lock()
	holding := a.gate.holding
	a.mu.Unlock()
	if holding {
		return
	}
	deliverErr := a.deliver(a.isUndelivered, func(batch batch) (bool, error) {
		return true, a.host.Relay(finding.Advice(batch.findings))
	})
	if err := cmp.Or(deliverErr, a.retract()); err != nil && a.ctx.Err() == nil {
		a.host.Warn("Findings were not passed on: " + err.Error())
	}
}

// isUndelivered reports a finding that this session's model should be sent, and has not been.
func (a *Auto) isUndelivered(_ finding.Finding, delivery journal.Delivery) bool {
	return delivery.Pending && a.speaksFor(delivery.Editor)
}

// retract tells the model of the findings that it was given and that have since been rejected.
func (a *Auto) retract() error {
	pairing, err := a.project.Pairing()
	if pairing == nil {
		return err
	}
	for _, f := range pairing.Findings {
		if f.Decision == finding.Rejected && f.By != finding.Agent && a.relayed.CompareAndDelete(f.ID, true) {
			err = cmp.Or(err, a.host.Relay(fmt.Sprintf("Do not act on Codex's finding %s. It was %s", f.ID, f.Label)))
		}
	}
	return err
}

// batch is some findings of the automatic pairing.
type batch struct {
	pairing  *journal.Pairing
	findings []finding.Finding
}

// picker chooses the findings of a batch.
type picker func(finding.Finding, journal.Delivery) bool

// deliver offers a batch to send, and records it as delivered if send takes it. Sessions
// take turns, so that two cannot both take a finding. The journal's lock would not do,
// since send waits for as long as the host is suspended.
func (a *Auto) deliver(pick picker, send func(batch) (taken bool, err error)) error {
	if b, err := a.batch(pick); len(b.findings) == 0 {
		return err
	}
	unlock, err := storage.Lock(a.ctx, filepath.Join(a.project.Viewer.State, "relay.lock"), storage.Wait{Limit: relayWait})
	if err != nil {
		return fmt.Errorf("%w; another Pi here may be suspended, and the next prompt tries again", err)
	}
	defer unlock()
	b, err := a.batch(pick)
	if len(b.findings) == 0 {
		return err
	}
	if taken, err := send(b); !taken || err != nil {
		return err
	}
	delivered := journal.Record{Pairing: b.pairing.ID}
	for _, f := range b.findings {
		delivered.Delivered = append(delivered.Delivered, f.ID)
		a.relayed.Store(f.ID, true)
	}
	return a.project.Journal.Append(delivered)
}

// batch picks among the findings that reach the threshold and whose code is still there.
func (a *Auto) batch(pick picker) (batch, error) {
	m, _ := a.project.Consent.Markers.Nearest()
	pairing, err := a.project.Pairing()
	if pairing == nil || pairing.Status == journal.Active {
		return batch{}, err
	}
	var findings []finding.Finding
	for _, f := range pairing.Findings {
		if f.Counts(m.Threshold) && f.Decision != finding.Fixed && pick(f, pairing.Deliveries[f.ID]) {
			findings = append(findings, f)
		}
	}
	a.project.Viewer.Follow(a.ctx, pairing, findings)
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Evidence == finding.Changed })
	return batch{pairing: pairing, findings: findings}, err
}
