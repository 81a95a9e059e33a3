package report

import (
	"testing"

	"pairhelm/codex"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/withhold"
)

func TestTheOutcomeAndWhetherItBlocks(t *testing.T) {
	type pairing = journal.Pairing
	high := func(decision finding.Decision) func(*pairing) {
		return func(p *pairing) {
			p.Findings = []finding.Finding{{Severity: finding.High, Label: finding.Label{Decision: decision}}}
		}
	}
	withheld := func(reason withhold.Reason) func(*pairing) {
		return func(p *pairing) { p.Withheld = []withhold.Withheld{withhold.File("a", reason)} }
	}
	failed := func(p *pairing) { p.Status, p.Error = journal.Failed, &codex.Error{Kind: codex.KindQuota} }
	running := func(p *pairing) { p.Status = journal.Active }
	damaged := func(p *pairing) { p.Damage = &journal.Damage{} }
	uncounted := func(p *pairing) { p.Coverage.Changed = 1 }

	for _, c := range []struct {
		name    string
		states  []func(*pairing)
		outcome string
		blocks  bool
	}{
		{"an exempt file", []func(*pairing){withheld(withhold.LockFile)}, Clean, false},
		{"a rejected finding", []func(*pairing){high(finding.Rejected)}, Clean, false},
		{"a deferred finding", []func(*pairing){high(finding.Deferred)}, Clean, false},
		{"a fix not yet confirmed", []func(*pairing){high(finding.Fixed)}, HasFindings, true},
		{"a missed file", []func(*pairing){withheld(withhold.LongLines)}, NotReviewed, false},
		{"a missed line in no named file", []func(*pairing){uncounted}, NotReviewed, false},
		{"a missed file and a finding", []func(*pairing){withheld(withhold.Unreadable), high(finding.Undecided)}, NotReviewed, true},
		{"a failure after a finding", []func(*pairing){failed, high(finding.Undecided)}, NotReviewed, false},
		{"a running round", []func(*pairing){running}, NotReviewed, false},
		{"a damaged journal", []func(*pairing){damaged}, NotReviewed, false},
	} {
		p := &pairing{Status: journal.Completed}
		for _, state := range c.states {
			state(p)
		}
		if r := Of(p); r.Outcome != c.outcome || r.Blocks(finding.Medium) != c.blocks {
			t.Errorf("%s: %s, blocks %t", c.name, r.Outcome, r.Blocks(finding.Medium))
		}
	}
}
