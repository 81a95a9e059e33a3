package post

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// receipt is a hidden line in each posted item. The pull request thereby remembers what it
// has been told, also for a fresh checkout that has no journal.
type receipt struct {
	id       string // These three are digests.
	code     string // Of the file and the quote.
	wording  string // Of a finding's title, or a comment's text.
	rank     int
	accepted bool // Known only of ours; it is not written down.
}

func receiptOf(item Item) receipt {
	if item.Comment {
		// Its quote is never posted, not even as a digest: it may be of a withheld file.
		return receipt{id: digest("comment", item.ID), code: digest("comment", item.File, item.Body), wording: digest(item.Body)}
	}
	return receipt{id: digest(item.ID), code: digest(item.File, item.Quote), wording: digest(item.Title), rank: item.Rank, accepted: item.Accepted}
}

func (r receipt) String() string {
	return fmt.Sprintf("<!-- pairhelm %s %s %s %d -->", r.id, r.code, r.wording, r.rank)
}

// digest ignores spacing, and the tags of masks, which differ from one machine to the next.
func digest(parts ...string) string {
	text := strings.Join(strings.Fields(strings.Join(parts, "\x00")), " ")
	if strings.Contains(text, "[masked:") {
		text = regexp.MustCompile(`\[masked:\w+\]`).ReplaceAllString(text, "[masked]")
	}
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(text)))
}

func receiptsIn(texts []string) []receipt {
	// A reply that quotes a comment has its receipt after a >, which does not count again.
	pattern := regexp.MustCompile(`(?m)^<!-- pairhelm (\w+) (\w+) (\w+) (\d) -->`)
	var receipts []receipt
	for _, match := range pattern.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		rank, _ := strconv.Atoi(match[4])
		receipts = append(receipts, receipt{id: match[1], code: match[2], wording: match[3], rank: rank})
	}
	return receipts
}

// postedAmong tells for each item whether an earlier review has it. A second run words the
// same fault differently, so the same code at no graver a severity counts as posted, unless a
// person has accepted it. Each receipt answers for one item only, so a second fault on a
// line is not lost.
func postedAmong(items []Item, texts []string) []bool {
	receipts := receiptsIn(texts)
	posted := make([]bool, len(items))
	for _, same := range []func(ours, theirs receipt) bool{
		func(ours, theirs receipt) bool { return ours.code == theirs.code && ours.wording == theirs.wording },
		func(ours, theirs receipt) bool { return ours.id == theirs.id && ours.rank <= theirs.rank },
		func(ours, theirs receipt) bool {
			return ours.code == theirs.code && ours.rank <= theirs.rank && !ours.accepted
		},
	} {
		for i, item := range items {
			if posted[i] {
				continue
			}
			ours := receiptOf(item)
			if at := slices.IndexFunc(receipts, func(theirs receipt) bool { return same(ours, theirs) }); at >= 0 {
				posted[i] = true
				receipts = slices.Delete(receipts, at, at+1)
			}
		}
	}
	return posted
}
