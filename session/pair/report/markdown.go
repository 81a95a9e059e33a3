package report

import (
	"cmp"
	"fmt"
	"strings"

	"pairhelm/session/pair/finding"
	"pairhelm/session/withhold"
)

// Exempt files are routine, so only the first few are named. The JSON has them all.
const maxExemptNamed = 20

// Markdown is the final report.
func (r Report) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Codex review: %s\n\n%s.\n\n", State(r.Status, r.Partial), r.Verdict())
	for _, paragraph := range append([]string{r.Summary}, r.Notes...) {
		if paragraph != "" {
			b.WriteString(paragraph + "\n\n")
		}
	}
	r.writeFacts(&b)
	r.writeWithheld(&b)
	b.WriteString("\n")
	b.WriteString(finding.Markdown(r.Findings))
	b.WriteString(finding.Markdown(r.Comments))
	return strings.TrimSuffix(b.String(), "\n")
}

func (r Report) writeFacts(b *strings.Builder) {
	model := r.RequestedModel
	if r.ActualModel != "" {
		model = fmt.Sprintf("%s requested, %s answered", r.RequestedModel, r.ActualModel)
	}
	fmt.Fprintf(b, "- Host: %s; provider: %s, read-only\n", r.Host, r.Provider)
	fmt.Fprintf(b, "- Model: %s; effort: %s\n", model, r.Effort)
	fmt.Fprintf(b, "- Scope: %s\n", r.Scope)
	if r.Coverage.Changed > 0 {
		fmt.Fprintf(b, "- Coverage: %s\n", r.Coverage)
	}
	fmt.Fprintf(b, "- Files sent: %s\n", list(r.Files))
	fmt.Fprintf(b, "- Include directories: %s\n", list(r.IncludeDirs))
	if r.ThreadID != "" {
		fmt.Fprintf(b, "- Thread: %s; reuses: %d; tokens: %d in, %d out\n", r.ThreadID, r.SessionReuseCount, r.Usage.Input, r.Usage.Output)
		fmt.Fprintf(b, "- Decisions: %s\n", r.decisions())
	}
	if r.Error != nil && r.DebugLog != "" {
		fmt.Fprintf(b, "- Debug log: %s\n", r.DebugLog)
	}
}

func (r Report) decisions() string {
	var counts []string
	for _, decision := range []finding.Decision{finding.Accepted, finding.Rejected, finding.Deferred, finding.Fixed} {
		if n := finding.Count(r.Findings, decision); n > 0 || decision != finding.Fixed {
			counts = append(counts, fmt.Sprint(n, " ", decision))
		}
	}
	return fmt.Sprintf("%s, %d open", list(counts), finding.CountOpen(r.Findings))
}

func (r Report) writeWithheld(b *strings.Builder) {
	exempt, missed := withhold.Split(r.Withheld)
	var names []string
	for _, w := range exempt[:min(len(exempt), maxExemptNamed)] {
		names = append(names, w.String())
	}
	if len(exempt) > maxExemptNamed {
		names = append(names, fmt.Sprintf("and %d more", len(exempt)-maxExemptNamed))
	}
	if len(names) > 0 {
		fmt.Fprintf(b, "- Exempt: %s\n", list(names))
	}
	for _, w := range missed {
		fmt.Fprintf(b, "- Not covered: %s\n", w)
	}
}

func list(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }
