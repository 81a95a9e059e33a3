package journal

import (
	"fmt"

	"pairhelm/session/pair/finding"
)

// Decide labels a finding or a comment. A label stands against anyone of lower rank.
func (j *Journal) Decide(id string, label finding.Label) (decided finding.Finding, err error) {
	err = j.Update(func(h *History) ([]Record, error) {
		target := h.Findings.Find(id)
		if err := mayDecide(label.By, target, id); err != nil {
			return nil, err
		}
		reopens := label.Decision == finding.Undecided
		decided = *target
		decided.Label = label
		if reopens {
			decided.Label = finding.Label{Decision: finding.Undecided}
			decided.Reopen()
		}
		return []Record{{Decided: &Decided{Finding: id, Label: decided.Label, Reopens: reopens}}}, nil
	})
	return decided, err
}

func mayDecide(by finding.Actor, f *finding.Finding, id string) error {
	switch {
	case f == nil:
		return fmt.Errorf("there is no finding %q in this project; `pairhelm pair status` lists the ids", id)
	case f.By.Outranks(by):
		return fmt.Errorf("the %s has %s finding %s, and that stands; only they can change it, in `pairhelm pair`", f.By, f.Decision, id)
	case by == finding.Agent && (f.Origin.UserReview || f.Comment):
		return fmt.Errorf("%s comes from the user's own review, so only they can label it; fix it, or tell them why it does not hold", id)
	}
	return nil
}

// MarkSent notes that the user has sent findings or comments to Pi.
func (j *Journal) MarkSent(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return j.Append(Record{Sent: ids})
}

// Findings gives copies of the findings and comments that are wanted, as they were stored.
func (j *Journal) Findings(wanted func(*finding.Finding) bool) (findings []finding.Finding, err error) {
	err = j.View(func(h *History) { findings = h.Findings.Select(wanted) })
	return findings, err
}
