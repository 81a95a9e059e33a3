package post

import (
	"context"
	"crypto/sha256"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/github"
)

const receiptStart = "<!-- pairhelm "

// receipt is a hidden line in each posted item. The pull request thereby remembers what it
// has been told, also for a fresh checkout that has no journal.
type receipt struct {
	id      string // These three are digests.
	code    string // Of the file and the quote.
	wording string // Of a finding's title, or a comment's text.
	rank    int
}

func receiptOf(item Item) receipt {
	if item.Comment {
		// Its quote is never posted, not even as a digest: it may be of a withheld file.
		return receipt{id: digest("comment", item.ID), code: digest("comment", item.File, item.Body), wording: digest(item.Body)}
	}
	return receipt{id: digest(item.ID), code: digest(item.File, item.Quote), wording: digest(item.Title), rank: item.Rank}
}

func (r receipt) String() string {
	return fmt.Sprintf("%s%s %s %s %d -->", receiptStart, r.id, r.code, r.wording, r.rank)
}

// name is the id under which a reviewer is told of a posted finding, and which its repeat then
// takes. The finding's own would not do: a fresh checkout gives that to any fault on its code.
func (r receipt) name() string { return digest(r.id, r.wording)[:6] }

// digest ignores spacing, and the tags of masks, which differ from one machine to the next.
func digest(parts ...string) string {
	text := strings.Join(strings.Fields(strings.Join(parts, "\x00")), " ")
	if strings.Contains(text, "[masked:") {
		text = regexp.MustCompile(`\[masked:\w+\]`).ReplaceAllString(text, "[masked]")
	}
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(text)))
}

// A reply that quotes a comment has its receipt after a >, which does not count again.
var receiptLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^` + receiptStart + `(\w+) (\w+) (\w+) (\d) -->`)
})

// IsMark reports a line that is only the hidden mark of a posted item.
func IsMark(line string) bool { return line != "" && receiptLine().FindString(line) == line }

// signed is a posted item: its receipt, and the text before that.
type signed struct {
	receipt
	text string
	in   github.Posted
}

func signedIn(posted []github.Posted) (items []signed) {
	for _, entry := range posted {
		start := 0
		for _, at := range receiptLine().FindAllStringSubmatchIndex(entry.Body, -1) {
			field := func(n int) string { return entry.Body[at[2*n]:at[2*n+1]] }
			rank, _ := strconv.Atoi(field(4))
			items = append(items, signed{
				receipt: receipt{id: field(1), code: field(2), wording: field(3), rank: rank},
				text:    entry.Body[start:at[0]],
				in:      entry,
			})
			start = at[1]
		}
	}
	return items
}

// postedAmong tells for each item whether an earlier review has it, at no milder a severity.
func postedAmong(items []Item, posted []github.Posted) []bool {
	earlier := signedIn(posted)
	isPosted := make([]bool, len(items))
	for i, item := range items {
		isPosted[i] = mayBeReworded(item, earlier)
	}
	for _, isSame := range []func(item Item, ours, theirs receipt) bool{hasSameWords, hasSameID} {
		for i, item := range items {
			if isPosted[i] {
				continue
			}
			ours := receiptOf(item)
			at := slices.IndexFunc(earlier, func(theirs signed) bool { return ours.rank <= theirs.rank && isSame(item, ours, theirs.receipt) })
			if at >= 0 {
				isPosted[i] = true
				// Each receipt answers for one item only, so the same words on a second line are not lost.
				earlier = slices.Delete(earlier, at, at+1)
			}
		}
	}
	return isPosted
}

func hasSameWords(_ Item, ours, theirs receipt) bool {
	return ours.code == theirs.code && ours.wording == theirs.wording
}

// hasSameID knows a finding that was reworded or has moved, and one that the reviewer has named
// as a repeat.
func hasSameID(item Item, ours, theirs receipt) bool {
	wasWordedSo := func(title string) bool { return digest(title) == theirs.wording }
	isItsWording := ours.wording == theirs.wording || slices.ContainsFunc(item.FormerTitles, wasWordedSo)
	return item.ID == theirs.name() || ours.id == theirs.id && isItsWording
}

// mayBeReworded stands in for the word of a reviewer that could not name a repeat. The user
// overrules it by accepting the finding.
func mayBeReworded(item Item, earlier []signed) bool {
	if !item.EarlierRelease || item.Comment || item.Accepted {
		return false
	}
	ours := receiptOf(item)
	return slices.ContainsFunc(earlier, func(theirs signed) bool { return ours.code == theirs.code && ours.rank <= theirs.rank })
}

var findingText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)(?:^`(.+):(\\d+)(?:-\\d+)?`.*\\s+)?^\\*\\*Codex · (HIGH|MEDIUM|LOW)\\*\\* · (.*)\\s+((?s).*)_A finding by Codex")
})

// FindingsOn gives the findings of Codex's that gh's account has posted on a pull request, as
// they read there. It leaves out the user's own comments.
func FindingsOn(ctx context.Context, pr github.PullRequest) ([]finding.Finding, error) {
	account, err := pr.Account(ctx)
	if err != nil {
		return nil, err
	}
	posted, err := pr.PostedBy(ctx, account)
	return findingsIn(posted), err
}

func findingsIn(posted []github.Posted) (findings []finding.Finding) {
	readable := func(text string) string {
		return strings.TrimSpace(html.UnescapeString(strings.NewReplacer(zeroWidthSpace, "", `\\`, `\`, `\`, "").Replace(text)))
	}
	for _, item := range signedIn(posted) {
		match := findingText().FindStringSubmatch(item.text)
		if match == nil {
			continue
		}
		earlier := finding.Finding{
			ID:        item.name(),
			Severity:  finding.Severity(strings.ToLower(match[3])),
			File:      item.in.Path,
			LineStart: item.in.Line,
			Title:     readable(match[4]),
			Body:      readable(match[5]),
		}
		if match[1] != "" {
			earlier.File = match[1]
			earlier.LineStart, _ = strconv.Atoi(match[2])
		}
		findings = append(findings, earlier)
	}
	return findings
}
