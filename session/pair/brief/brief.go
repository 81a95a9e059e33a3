// Package brief turns a change, its purpose and earlier decisions into the requests of a
// round, and says which lines each one holds. It knows nothing of disk, git or Codex, and
// all text that it is given has been masked.
package brief

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/coverage"
	"pairhelm/session/pair/finding"
)

// The limits of a round.
const (
	MaxRequests     = 40
	MaxRequestBytes = 100_000
)

// Input is all that a round's requests are made from.
type Input struct {
	Work     string // The scope in words.
	Rules    bool   // The thread has not heard the rules.
	Sequel   bool   // The thread has seen an earlier state of the change.
	Reset    string // Why the changes are whole again, if they are.
	Inherits bool   // The thread is new, and takes over from one that was full.

	Purpose    []Statement
	Files      []File
	Skipped    []Skipped
	Background []Document // In order of importance.
	Tests      []string   // Unchanged tests of the changed files.
	Includes   []string
	// PartialCopy names the folders that the reviewer's copy holds, if it lacks others.
	PartialCopy []string

	Findings   []finding.Finding // The pairing's own, and the open ones in the files under review.
	Rejections []finding.Finding // What was rejected or deferred there in other pairings.
	Posted     []finding.Finding // What an earlier review put on the pull request, and this checkout lacks.
	Heard      map[string]finding.Label

	MaxFileBytes int
}

// Statement is something that says what the change is for.
type Statement struct{ Source, Text string }

// Skipped is a changed file that is not sent.
type Skipped struct {
	Path, Status   string
	Added, Removed int
	Reason         string
}

// Document is background on the project.
type Document struct{ Path, Role, Text string }

// Brief is a round's requests, and what became of each part of the input.
type Brief struct {
	Requests []Request
	Files    map[string]Placement
	// Background has the bytes sent of each document that found room.
	Background map[string]int
	// Told are the labels that the first request tells, by id.
	Told map[string]finding.Label
	// Overflow means that the change needs more than MaxRequests, and so gets none.
	Overflow bool
}

// Request is one call to the reviewer.
type Request struct {
	Prompt string
	Files  []string
}

// Placement is where a file's change went.
type Placement struct {
	Bytes    int
	Parts    []coverage.Part
	TooLong  int  // Changed lines that no request can hold.
	TooLarge bool // It alone needs more than MaxRequests, so none of it is sent.
}

// Write makes the brief. It always has a request, unless it overflows.
func Write(in Input) Brief {
	tag := tagFor(in)
	files := inReadingOrder(in.Files)
	ledger, told := in.ledger(tag)
	ledger += in.posted(tag)
	head := in.situation(tag) + in.purpose(tag)

	// The map names each file's requests, so room is kept for it before those are known.
	reserved := len(head) + len(ledger) + maxMapSize(files, in.Skipped, in.MaxFileBytes)
	best := arrange(files, in.documents(tag), tag, reserved, in.MaxFileBytes)
	b := Brief{Files: best.placements, Background: best.background, Told: told}
	if len(best.requests) > MaxRequests {
		b.Overflow = true
		return b
	}
	for i, request := range best.requests {
		opening := moreRules
		if i == 0 {
			opening = head + changeMap(tag, files, best.placements, in.Skipped) + ledger
		}
		prompt := opening + strings.Join(request.background, "") + strings.Join(request.changes, "")
		if len(best.requests) > 1 {
			prompt += fmt.Sprintf("\nThis is request %d of %d. Answer for what you have seen so far.\n", i+1, len(best.requests))
		}
		b.Requests = append(b.Requests, Request{Prompt: prompt, Files: request.files})
	}
	return b
}

// tagFor names the tag that marks data. It is a digest of all the data, which therefore
// cannot hold it, and so cannot close it.
func tagFor(in Input) string {
	digest := sha256.New()
	fmt.Fprint(digest, in.Purpose, in.Files, in.Skipped, in.Background)
	for _, f := range slices.Concat(in.Rejections, in.Findings) {
		fmt.Fprint(digest, f.File, f.Title, f.Quote, f.Reason)
	}
	return fmt.Sprintf("data-%.5x", digest.Sum(nil))
}

// tagged puts data between tags.
func tagged(tag, attributes, text string) string {
	return fmt.Sprintf("\n<%s %s>\n%s\n</%s>\n", tag, attributes, strings.TrimSuffix(text, "\n"), tag)
}

// plain makes text safe to send: valid UTF-8, with no NUL.
func plain(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "␀")
}

// Clip cuts text to about a number of bytes, and says that it did.
func Clip(text string, limit int) string {
	text = plain(text)
	if len(text) <= limit {
		return text
	}
	const notice = " [cut here]"
	return strings.ToValidUTF8(text[:limit-len(notice)], "") + notice
}
