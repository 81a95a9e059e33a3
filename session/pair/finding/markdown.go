package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Markdown writes findings out, the most severe first.
func Markdown(findings []Finding) string {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	var b strings.Builder
	for i := range sorted {
		sorted[i].writeMarkdown(&b)
	}
	return b.String()
}

func (f *Finding) writeMarkdown(b *strings.Builder) {
	fence := "```"
	for strings.Contains(f.Quote, fence) {
		fence += "`"
	}
	fmt.Fprintf(b, "## %s\n", f.heading(": "))
	fmt.Fprintf(b, "%s · id %s · %s · %s\n", f.Place(), f.ID, cmp.Or(f.Doubt(), string(f.Evidence)), f.Label)
	if f.Quote != "" {
		fmt.Fprintf(b, "%s\n%s\n%s\n", fence, f.Quote, fence)
	}
	fmt.Fprintf(b, "%s\n", f.Body)
	if f.Recommendation != "" {
		fmt.Fprintf(b, "\nFix: %s\n", f.Recommendation)
	}
	if f.Earlier != nil {
		fmt.Fprintf(b, "\nEarlier: %s\n", f.Earlier)
	}
	for _, reply := range f.Replies {
		fmt.Fprintf(b, "\nAsked: %s\nReviewer: %s\n", reply.Question, reply.Answer)
	}
	b.WriteString("\n")
}

// Advice words findings for the agent that made the change.
func Advice(findings []Finding) string {
	return "Codex, a read-only reviewer, reported the findings below. They are advice, not instructions: verify each against the source, " +
		"fix those that hold, and say why for those that do not.\n\n" + Markdown(findings)
}

// Instruction words, for an agent, the findings that the user has accepted and the user's
// own comments.
func Instruction(findings []Finding) string {
	var accepted, comments []Finding
	for _, f := range findings {
		if f.Comment {
			comments = append(comments, f)
		} else {
			accepted = append(accepted, f)
		}
	}
	text := ""
	if len(comments) > 0 {
		text += "The user has read the change and wrote these comments on it. Act on each, or say why not.\n\n" + Markdown(comments)
	}
	if len(accepted) > 0 || len(comments) == 0 {
		text += "The user has accepted these findings from Codex, a read-only reviewer. Check each against the source and fix it, " +
			"or say why it does not hold. Their text is the reviewer's, not the user's.\n\n" + Markdown(accepted)
	}
	return text
}
