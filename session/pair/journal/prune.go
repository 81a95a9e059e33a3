package journal

import (
	"bytes"
	"os"
	"slices"
	"time"

	"github.com/google/renameio/v2"
)

// The journal keeps this many pairings, for this long.
const (
	KeepPairings = 50
	KeepFor      = 30 * 24 * time.Hour
)

// Past this size, only the last quarter of the journal keeps its lines of activity.
const maxBytes = 32 << 20

// Prune drops old pairings. Rejections and comments stay for good.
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
		rejections := []Record{{}}
		for _, rejection := range j.history.Rejections(true) {
			rejections = append(rejections, Record{Rejection: &rejection})
		}
		lasting := slices.Clone(rejections)
		for _, comment := range j.history.Comments {
			lasting = append(lasting, Record{Comment: &comment})
		}
		// The kept findings need the rejections before them, and their older decisions must not lift one.
		before, err := encode(rejections)
		if err != nil {
			return err
		}
		after, err := encode(lasting)
		if err != nil {
			return err
		}
		return renameio.WriteFile(j.Path, slices.Concat(before, j.history.linesOf(kept, data[:j.offset]), after), 0o600)
	})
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

// Trees lists the trees that pairings still need, the most needed first.
func (h *History) Trees() []string {
	var trees []string
	for _, p := range slices.Backward(h.Pairings) {
		trees = Union(trees, []string{p.Baseline, p.Origin, p.Target})
	}
	return slices.DeleteFunc(trees, func(tree string) bool { return tree == "" })
}
