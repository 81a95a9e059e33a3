package plan

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/git"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/consent"
)

// The purpose of a change is bounded, so that it cannot crowd out the change itself.
const (
	maxCommits          = 50
	maxMessageBytes     = 2_000
	maxMessagesBytes    = 6_000
	maxPullRequestBytes = 6_000
	maxRequests         = 5
	maxRequestBytes     = 1_500
)

// addPurpose tells the reviewer what the change is for, and lists that for the sheet.
func (d *draft) addPurpose(ctx context.Context) {
	isFirst := d.pairing.Thread == ""
	if isFirst {
		d.addNote(d.Note)
	}
	d.addNote(d.Round.Next.Note)
	if d.pr != nil && (isFirst || d.work.span.Reset != "") {
		d.addStatement("pull request", d.work.masker.Prose(d.pr.Title+"\n\n"+d.pr.Body), maxPullRequestBytes)
		d.listOnSheet("PR", "its title and text: %s", d.work.masker.Prose(d.pr.Title))
	}
	d.addCommits(d.commits(ctx))
	d.addRequests()
}

// addStatement takes masked text, since a secret that is cut first may not be known for one.
func (d *draft) addStatement(source, masked string, limit int) {
	d.input.Purpose = append(d.input.Purpose, brief.Statement{Source: source, Text: brief.Clip(masked, limit)})
}

func (d *draft) listOnSheet(name, format string, args ...any) {
	d.purpose = append(d.purpose, consent.Factf(name, format, args...))
}

func (d *draft) addNote(note string) {
	if strings.TrimSpace(note) == "" {
		return
	}
	masked := d.work.masker.Prose(note)
	d.addStatement("the author's note", masked, 2*maxNoteBytes)
	d.listOnSheet("Note", "%s", masked)
}

// commits lists those in the scope that the thread has not been told of, the newest first.
func (d *draft) commits(ctx context.Context) []git.LogEntry {
	tip := d.work.span.Head.Commit
	if d.Scope.EndsInCommit() {
		tip = d.work.span.Target
	}
	told := d.work.span.Origin
	if d.work.span.Continues && d.pairing.Thread != "" {
		told = d.pairing.Head.Commit
		// The pairing's scope is that of the last round, before any widening by this one.
		if d.pairing.Scope.EndsInCommit() {
			told = d.pairing.Baseline
		}
	}
	if tip == told {
		return nil
	}
	// Without a commit to stop at, the log would run to the start of the project.
	if _, err := d.work.repo.History.Resolve(ctx, told); told != "" && err != nil {
		return nil
	}
	return d.work.repo.History.Log(ctx, []string{tip}, []string{told}, maxCommits)
}

func (d *draft) addCommits(commits []git.LogEntry) {
	if len(commits) == 0 {
		return
	}
	// Many commits share the room, down to about a subject each.
	share := min(maxMessagesBytes/len(commits), maxMessageBytes)
	var messages, subjects []string
	for _, commit := range slices.Backward(commits) {
		commit.Message = d.work.masker.Prose(commit.Message)
		messages = append(messages, brief.Clip(fmt.Sprintf("%.7s %s", commit.ID, commit.Message), share))
		subjects = append(subjects, commit.String())
	}
	d.addStatement("commit messages", strings.Join(messages, "\n\n"), 2*maxMessagesBytes)
	d.listOnSheet("Commits", "the messages of %s", some(subjects))
}

func (d *draft) addRequests() {
	if !d.AgentRequests || d.work.planner.Requests == nil {
		return
	}
	var files []string
	for _, file := range d.input.Files {
		files = append(files, file.Path)
	}
	requests := d.work.planner.Requests(files)
	for _, request := range requests[max(len(requests)-maxRequests, 0):] {
		masked := brief.Clip(d.work.masker.Prose(request), maxRequestBytes)
		digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(masked)))
		if slices.Contains(d.pairing.Heard.Requests, digest) {
			continue
		}
		d.Round.Told.Requests = append(d.Round.Told.Requests, digest)
		d.addStatement("the user's request to the agent", masked, maxRequestBytes)
		d.listOnSheet("Asked", "your request to Pi: %s", brief.Clip(masked, 200))
	}
}
