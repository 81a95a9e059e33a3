package brief

import (
	"fmt"
	"strings"

	"pairhelm/session/pair/finding"
)

// These keep the first request's opening from crowding out the change.
const (
	maxMapBytes    = 25_000
	maxLedgerBytes = 20_000
	maxListBytes   = 1_500
)

// situation gives the rules, and says what is under review.
func (in Input) situation(tag string) string {
	var b strings.Builder
	if in.Rules {
		b.WriteString(rules + "\n")
	}
	switch {
	case in.Sequel && in.Reset != "":
		fmt.Fprintf(&b, "This is the next checkpoint of the same review. The baseline was reset %s, so this time the changes below are whole.\n", in.Reset)
	case in.Sequel:
		b.WriteString(checkpointRules)
	case in.Inherits:
		b.WriteString("You take over a review from a thread that was full. Its findings are listed below, and the changes are those that it has not seen.\n")
	}
	fmt.Fprintf(&b, "Under review: %q.\n", Clip(in.Work, maxListBytes))
	if len(in.Includes) > 0 {
		fmt.Fprintf(&b, "The author points you to these folders, to read as needed: %s\n", quotedList(in.Includes))
	}
	if len(in.Tests) > 0 {
		fmt.Fprintf(&b, "Unchanged tests of these files, to read as needed: %s\n", quotedList(in.Tests))
	}
	if in.PartialCopy != nil {
		fmt.Fprintf(&b, "The project is too large to copy whole. You have the changed files and these folders, so say what you could not check: %s\n", quotedList(in.PartialCopy))
	}
	fmt.Fprintf(&b, dataRules, tag)
	return b.String()
}

func quotedList(names []string) string { return Clip(fmt.Sprintf("%q", names), maxListBytes) }

func (in Input) purpose(tag string) string {
	var b strings.Builder
	for _, statement := range in.Purpose {
		b.WriteString(tagged(tag, fmt.Sprintf("role=\"purpose\" source=%q", statement.Source), plain(statement.Text)))
	}
	return b.String()
}

// changeMap lists every changed file, and where the reviewer will find it.
func changeMap(tag string, files []File, placements map[string]Placement, skipped []Skipped) string {
	var lines []string
	for _, file := range files {
		lines = append(lines, file.mapLine(whereIs(placements[file.Path])))
	}
	for _, file := range skipped {
		lines = append(lines, file.mapLine())
	}
	if len(lines) == 0 {
		return ""
	}
	var b strings.Builder
	for i, line := range lines {
		if b.Len()+len(line) > maxMapBytes {
			fmt.Fprintf(&b, "and %d more files\n", len(lines)-i)
			break
		}
		b.WriteString(line)
	}
	return tagged(tag, `role="map"`, b.String())
}

// maxMapSize is at least the size of changeMap, however the files are placed.
func maxMapSize(files []File, skipped []Skipped, maxFileBytes int) int {
	const wrapping, perPiece = 100, len("40, ")
	size := 0
	for _, file := range files {
		// Each piece but the last fills half of its room together with the next.
		pieces := 2 + 4*(len(file.Before)+len(file.After))/maxFileBytes
		size += len(file.mapLine("not sent: too large")) + perPiece*min(pieces, MaxRequests)
	}
	for _, file := range skipped {
		size += len(file.mapLine())
	}
	return min(size, maxMapBytes) + wrapping
}

func (f File) mapLine(where string) string {
	added, removed := f.size()
	status := f.Status
	if f.OldPath != "" {
		status += fmt.Sprintf(" from %q", f.OldPath)
	}
	return fmt.Sprintf("%q: %s, +%d -%d, %s\n", f.Path, status, added, removed, where)
}

func (s Skipped) mapLine() string {
	return fmt.Sprintf("%q: %s, +%d -%d, not sent: %s\n", s.Path, s.Status, s.Added, s.Removed, s.Reason)
}

func whereIs(placement Placement) string {
	var numbers []string
	for _, part := range placement.Parts {
		numbers = append(numbers, fmt.Sprint(part.Request+1))
	}
	switch len(numbers) {
	case 0:
		return "not sent: too large"
	case 1:
		return "request " + numbers[0]
	}
	return "requests " + strings.Join(numbers, ", ")
}

// ledger gives the reviewer the ids of earlier findings and the decisions on them, with the
// labels that it tells. News comes first, and what finds no room waits for the next round.
func (in Input) ledger(tag string) (text string, told map[string]finding.Label) {
	var news, standing []finding.Finding
	for _, f := range in.Findings {
		switch {
		case f.Resolved:
		case f.Decision == finding.Fixed, in.isNews(f):
			news = append(news, f)
		case f.Decision != finding.Rejected:
			standing = append(standing, f)
		}
	}
	for _, rejection := range in.Rejections {
		if in.isNews(rejection) {
			news = append(news, rejection)
		}
	}

	told = map[string]finding.Label{}
	var b strings.Builder
	for i, f := range append(news, standing...) {
		line := ledgerLine(f)
		if b.Len()+len(line) > maxLedgerBytes {
			break
		}
		b.WriteString(line)
		if i < len(news) {
			told[f.ID] = f.Label
		}
	}
	if b.Len() == 0 {
		return "", told
	}
	return "\n" + ledgerRules + tagged(tag, `role="earlier findings"`, b.String()), told
}

// isNews reports a label that the thread has not heard. It takes a finding to be open
// until it hears otherwise.
func (in Input) isNews(f finding.Finding) bool {
	heard, known := in.Heard[f.ID]
	if !known {
		return f.Decision != finding.Undecided
	}
	return heard != f.Label
}

func ledgerLine(f finding.Finding) string {
	place := f.File
	if f.LineStart > 0 {
		place = f.Place()
	}
	label := strings.Join(strings.Fields(f.Label.String()), " ")
	return plain(fmt.Sprintf("- id %s, %s, %.200q, %.200q, at %.120q: %.1000s\n", f.ID, f.Severity, place, f.Title, f.Quote, label))
}
