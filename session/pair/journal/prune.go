package journal

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"time"

	"pairhelm/session/pair/finding"

	"github.com/google/renameio/v2"
)

// The journal keeps this many pairings, for this long.
const (
	KeepPairings = 50
	KeepFor      = 30 * 24 * time.Hour
)

// Past this size, only the last quarter of the journal keeps its lines of activity.
const maxBytes = 32 << 20

// Prune drops old pairings, and findings that were resolved long ago. All other findings, and
// comments, stay for good.
func (j *Journal) Prune() error {
	return j.exclusively(func() error {
		kept := j.history.worthKeeping()
		if len(kept) == len(j.history.Pairings) && j.offset <= maxBytes {
			return nil
		}
		data, err := os.ReadFile(j.Path)
		if err != nil {
			return err
		}
		if j.history.Damage != nil {
			if err := renameio.WriteFile(j.Path+".damaged", data, 0o600); err != nil {
				return err
			}
		}
		// The empty record makes the first line new, by which readers notice the change.
		first, err := encode([]Record{{}})
		if err != nil {
			return err
		}
		// The findings come last, so that what the kept pairings once said of them is overruled.
		findings := j.history.lastingFindings(kept)
		var records []Record
		versions := map[string]bool{}
		for _, f := range findings {
			records = append(records, Record{Entry: EntryOf(f)})
			markVersions(versions, f.Trail)
		}
		last, err := encode(records)
		if err != nil {
			return err
		}
		if err := renameio.WriteFile(j.Path, slices.Concat(first, j.history.linesOf(kept, data[:j.offset]), last), 0o600); err != nil {
			return err
		}
		j.Versions.Retain(versions)
		return nil
	})
}

func (h *History) lastingFindings(kept map[string]*Pairing) []finding.Finding {
	inKeptPairing := map[string]bool{}
	for _, p := range kept {
		maps.Copy(inKeptPairing, p.hasID)
	}
	return h.Findings.Select(func(f *finding.Finding) bool {
		// A resolved finding is kept for a while, since its code may come back.
		return !f.Resolved || f.Decision.SetsAside() || inKeptPairing[f.ID] || time.Since(f.Trail.ChangedAt) < KeepFor
	})
}

func markVersions(versions map[string]bool, trail finding.Trail) {
	for _, a := range trail.Anchors() {
		versions[a.Version] = true
		versions[a.Other] = true
	}
	for _, id := range trail.FixedIn {
		versions[id] = true
	}
}

func (h *History) worthKeeping() map[string]*Pairing {
	kept := map[string]*Pairing{}
	for i, p := range h.Pairings {
		isRecent := len(h.Pairings)-i < KeepPairings
		// A hook starts a pairing at each commit, and those must not crowd out Pi's.
		isAutomatic := p.Standing && !p.Closed
		if (isRecent || isAutomatic) && time.Since(p.lastActive) < KeepFor {
			kept[p.ID] = p
		}
	}
	return kept
}

// linesOf picks the lines of the kept pairings. A damaged line stays for as long as it
// keeps one of them from being clean.
func (h *History) linesOf(kept map[string]*Pairing, data []byte) []byte {
	keepDamage := false
	for _, p := range kept {
		keepDamage = keepDamage || p.Damage != nil
	}
	activityFrom := 0
	if len(data) > maxBytes {
		activityFrom = len(data) - maxBytes/4
	}
	var lines []byte
	offset := 0
	number := 0
	for line := range bytes.Lines(data) {
		number++
		record, _ := decode(line)
		isOldActivity := record.Event != nil && offset < activityFrom
		isDamaged := h.damagedLines[number]
		if isDamaged && keepDamage || !isDamaged && kept[record.Pairing] != nil && !isOldActivity {
			lines = append(lines, line...)
		}
		offset += len(line)
	}
	return lines
}

// Trees lists the trees that pairings and open findings still need, the most needed first.
func (h *History) Trees() []string {
	var trees []string
	for _, p := range slices.Backward(h.Pairings) {
		trees = Union(trees, []string{p.Baseline, p.Origin, p.Target})
	}
	var anchored []string
	for _, f := range slices.Backward(h.Findings.Select((*finding.Finding).Open)) {
		anchored = append(anchored, f.Trail.Anchor.Tree)
	}
	trees = Union(trees, anchored)
	return slices.DeleteFunc(trees, func(tree string) bool { return tree == "" })
}
