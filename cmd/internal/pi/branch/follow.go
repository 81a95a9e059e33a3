package branch

import (
	"context"
	"fmt"
	"strings"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

// Follow keeps Pi's footer up to date, has a catalog ready for /tools, and saves one for
// a panel that opens while Pi is not running.
func (b *Branch) Follow(ctx context.Context) {
	var version, arrivals, remembered int
	var footer string
	for b.Wait(ctx, version) == nil {
		version, arrivals, _ = b.state()
		now, err := b.Snapshot(ctx)
		if err != nil {
			continue
		}
		catalog := now.Catalog()
		b.ready.Store(&View{Catalog: catalog, Version: version})
		if text := footerText(catalog); text != footer {
			footer = text
			b.Pi.Notify("toolStatus", footer)
		}
		// The panel shows the age of what it finds, so a failure here misleads nobody.
		if arrivals != remembered && !b.Latest().SubAgent && now.Remember(b.Root) == nil {
			remembered = arrivals
		}
	}
}

// Ready gives the catalog that Follow last saw, unless Pi has reported a change since.
func (b *Branch) Ready() (selection.Catalog, bool) {
	ready := b.ready.Load()
	version, _, _ := b.state()
	if ready == nil || ready.Version != version {
		return selection.Catalog{}, false
	}
	return ready.Catalog, true
}

// footerText names the preset, and counts the blocks, the asks and the rules on arguments.
func footerText(catalog selection.Catalog) string {
	counts := map[selection.Choice]int{}
	overruled := false
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		// A follower would only count its leader's choice again.
		if tool.Decision.Follows == "" {
			counts[tool.State.Choice()]++
		}
		if tool.Decision.Rule.ReadOnly && !tool.ReadOnly && tool.State.Declared() {
			overruled = true
		}
	}
	var parts []string
	if preset := catalog.Choices.Preset; preset != "" {
		parts = append(parts, kit.Line(preset)+kit.When(catalog.Choices.Edited, " (edited)"))
	}
	if overruled {
		parts = append(parts, "--tools keeps writers on")
	}
	for _, state := range []selection.State{selection.Blocked, selection.AskFirst} {
		if count := counts[state.Choice()]; count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", state))
		}
	}
	if count := len(catalog.Choices.CallRules()); count > 0 {
		parts = append(parts, kit.Count(count, "rule"))
	}
	return kit.When(len(parts) > 0, "tools: "+strings.Join(parts, " · "))
}
