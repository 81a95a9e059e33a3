package e2e

import (
	"fmt"
	"testing"
	"time"

	"pairhelm/session/selection"
)

// BenchmarkOverlay times /tools to its first frame with tools in it, and a key to the screen.
// Each turn starts a new Pi, since the first /tools of a session costs the most.
func BenchmarkOverlay(b *testing.B) {
	for _, size := range []struct{ tools, rules int }{{tools: 50}, {tools: 500}, {tools: 5000}, {tools: 5000, rules: 100}} {
		b.Run(fmt.Sprintf("%d-tools-%d-rules", size.tools, size.rules), func(b *testing.B) {
			d := newDesk(b).withTracker("codemode", size.tools)
			var edit selection.Edit
			for i := range size.rules {
				glob := []string{"mcp__tracker__report_4%d", "*_report_%d?"}[i%2]
				edit.Rules = append(edit.Rules, selection.Rule{Glob: fmt.Sprintf(glob, i), Choice: selection.Block})
			}
			d.check(selection.ProjectDefault(d.Root).Change(edit))

			var firstOpens, opens, keys []time.Duration
			for b.Loop() {
				term := d.tty("pi")
				term.until("model")
				d.live(listIssues)
				time.Sleep(time.Second)
				for _, times := range []*[]time.Duration{&firstOpens, &opens} {
					term.time("/tools ", "/tools")
					*times = append(*times, term.time("\r", "powershell"))
					keys = append(keys, term.time("j", "builtin:bash"), term.time("k", "builtin:read"))
					term.time("q", "\x1b")
				}
				term.close()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(firstOpens), "first-open-ms")
			b.ReportMetric(median(opens), "open-ms")
			b.ReportMetric(median(keys), "key-ms")
		})
	}
}
