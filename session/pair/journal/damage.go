package journal

import (
	"bytes"
	"fmt"
)

// Damage is a line of the journal that cannot be read. Whatever it held is lost.
type Damage struct {
	Path string
	Line int
}

func (d *Damage) String() string { return fmt.Sprintf("line %d of %s is damaged", d.Line, d.Path) }

// markDamaged marks each pairing that a damaged line may have belonged to. Its own word
// on that cannot be trusted, so those are all that were open, and any that it names.
func (h *History) markDamaged(damage *Damage, line []byte) {
	h.damagedLines[damage.Line] = true
	if h.Damage == nil {
		h.Damage = damage
	}
	for _, p := range h.Pairings {
		if p.Damage == nil && (!p.Closed || bytes.Contains(line, []byte(`"`+p.ID+`"`))) {
			p.Damage = damage
		}
	}
}
