// Package post words findings and comments as one GitHub review. It anchors each where the
// diff allows, keeps a model's text from notifying anyone, and leaves out what an earlier
// review has said. Start with Poster.
package post

import (
	"cmp"
	"fmt"
	"strings"

	"pairhelm/session/pair/github"
)

// GitHub refuses a text of more than 65,536 characters. These count bytes, and leave room
// for what is added around a text.
const (
	maxTextBytes = 20_000
	maxBodyBytes = 60_000
)

// Item is a finding of Codex's, or a comment of the user's. Its texts are already masked.
type Item struct {
	ID       string
	Selected bool // It is to be posted. The others only help to tell what has been.
	Comment  bool // The user wrote it. It has only a Body.
	// WrittenElsewhere marks one from other work, which is posted only on a changed file.
	WrittenElsewhere bool
	// EarlierRelease marks a finding whose reviewer was not told what had been posted.
	EarlierRelease bool

	File        string
	First, Last int // They are 0 for a comment on a whole file.
	OldSide     bool
	Stale       bool // Its code is neither in the checkout nor in the pull request.
	Located     bool // Its code is on those lines in the commit that the review is on.

	Severity       string
	Rank           int // Of the severity, from 0 for the mildest.
	Accepted       bool
	Title          string
	FormerTitles   []string
	Body           string
	Quote          string
	Recommendation string
}

func (item Item) isOnFile() bool { return item.Comment && item.First == 0 }

// Source is all that a review is made from.
type Source struct {
	Commit   string
	Verdict  github.Verdict
	Body     string // The user's own text for the review, masked.
	Reviewer string // The model and its effort.
	Caveat   string // What the review did not cover, if anything.
	Items    []Item
	Diffs    []Diff          // An anchor must hold in each of them.
	Posted   []github.Posted // Our account's reviews of the pull request, and its comments.
}

// Draft is a review, and what became of the selected items.
type Draft struct {
	Review  github.Review
	OnFiles []github.FileComment
	// HasReview is false if the review would have nothing to say, beside any comments on files.
	HasReview bool
	Included  []Item
	Repeated  []Item // An earlier review has them.
	Overflow  []Item // The review's text has no room for them.
}

// Compose makes the review. What cannot be anchored goes in its text.
func Compose(source Source) Draft {
	draft := Draft{Review: github.Review{Commit: source.Commit, Verdict: source.Verdict}}
	repeated := postedAmong(source.Items, source.Posted)
	var findingTexts, commentTexts string
	for i, item := range source.Items {
		if !item.Selected {
			continue
		}
		if repeated[i] {
			draft.Repeated = append(draft.Repeated, item)
			continue
		}
		comment, anchored := anchor(item, source.Diffs)
		section := "\n\n---\n\n" + item.withPlace()
		switch {
		case anchored:
			comment.Body = item.text("")
			draft.Review.Comments = append(draft.Review.Comments, comment)
		case isOnChangedFile(item, source.Diffs):
			draft.OnFiles = append(draft.OnFiles, github.FileComment{Commit: source.Commit, Path: item.File, Body: item.text("")})
		case len(source.Body)+len(findingTexts)+len(commentTexts)+len(section) > maxBodyBytes:
			draft.Overflow = append(draft.Overflow, item)
			continue
		case item.Comment:
			commentTexts += section
		default:
			findingTexts += section
		}
		draft.Included = append(draft.Included, item)
	}
	own := withFenceClosed(source.Body)
	draft.Review.Body = own
	hasItems := len(draft.Included) > len(draft.OnFiles)
	if hasItems || len(draft.Included) > 0 && own == "" && source.Verdict == github.RequestChanges {
		draft.Review.Body = strings.TrimLeft(own+"\n\n", "\n") + introduction(source, draft) + findingTexts + commentTexts
	}
	draft.HasReview = hasItems || source.saysMore()
	return draft
}

// saysMore reports a verdict or a text of the user's that the pull request does not have yet.
func (source Source) saysMore() bool {
	hasVerdict := source.Verdict == github.CommentOnly
	hasBody := source.Body == ""
	for _, entry := range source.Posted {
		if entry.Commit != source.Commit || entry.Path != "" {
			continue
		}
		if verdict, given := entry.Verdict(); given && source.Verdict != github.CommentOnly {
			hasVerdict = verdict == source.Verdict
		}
		own, _, _ := strings.Cut(entry.Body, "\n\n"+introductionStart)
		hasBody = hasBody || own == withFenceClosed(source.Body)
	}
	return !hasVerdict || !hasBody
}

const introductionStart = "Posted with pairhelm: "

func introduction(source Source, draft Draft) string {
	findings := 0
	for _, item := range draft.Included {
		if !item.Comment {
			findings++
		}
	}
	var parts []string
	if findings > 0 {
		reviewer := "Codex"
		if source.Reviewer != "" {
			reviewer += " (" + inertLine(source.Reviewer) + ")"
		}
		parts = append(parts, fmt.Sprintf("%s by %s, an AI reviewer", count(findings, "finding"), reviewer))
	}
	if comments := len(draft.Included) - findings; comments > 0 {
		parts = append(parts, count(comments, "comment")+" of my own")
	}
	text := introductionStart + strings.Join(parts, ", and ") + "."
	if source.Caveat != "" && findings > 0 {
		text += " " + inertLine(source.Caveat)
	}
	if len(draft.Included) > len(draft.Review.Comments)+len(draft.OnFiles) {
		text += " What could not be placed on a line of the diff follows here."
	}
	return text
}

// withPlace is an item's text for where no line of the diff shows what it is about.
func (item Item) withPlace() string {
	if item.isOnFile() {
		return codeSpan(item.File) + "\n\n" + item.text("")
	}
	place := fmt.Sprintf("%s:%d", item.File, item.First)
	if item.Last > item.First {
		place += fmt.Sprint("-", item.Last)
	}
	place = codeSpan(place)
	switch {
	case !item.Located:
		place += " (the quoted code was not found in this commit)"
	case item.OldSide:
		place += " (removed)"
	}
	return place + "\n\n" + item.text(item.Quote)
}

func (item Item) text(quote string) string {
	if item.Comment {
		return withFenceClosed(shortened(item.Body, maxTextBytes)) + "\n\n" + receiptOf(item).String()
	}
	origin := "not checked by a person"
	if item.Accepted {
		origin = "accepted"
	}
	paragraphs := []string{fmt.Sprintf("**Codex · %s** · %s", strings.ToUpper(item.Severity), inertLine(item.Title))}
	if quote != "" {
		paragraphs = append(paragraphs, fenced("", shortened(quote, maxTextBytes/10)))
	}
	paragraphs = append(paragraphs, inertWithin(item.Body, maxTextBytes))
	if item.Recommendation != "" {
		paragraphs = append(paragraphs, inertWithin("Fix: "+item.Recommendation, maxTextBytes))
	}
	return strings.Join(append(paragraphs, fmt.Sprintf("_A finding by Codex, %s._", origin), receiptOf(item).String()), "\n\n")
}

// Text shows the review exactly as it will be posted, with where each part goes.
func (d Draft) Text() string {
	text := ""
	if d.HasReview {
		text = "──── the review's text ────\n" + cmp.Or(d.Review.Body, "(none)")
	}
	for _, comment := range d.Review.Comments {
		lines := fmt.Sprint(comment.Line)
		if comment.StartLine > 0 {
			lines = fmt.Sprint(comment.StartLine, "-", comment.Line)
		}
		if comment.Side == github.OldSide {
			lines += ", old side"
		}
		text += fmt.Sprintf("\n\n──── on %s:%s ────\n%s", comment.Path, lines, comment.Body)
	}
	for _, comment := range d.OnFiles {
		text += fmt.Sprintf("\n\n──── on the file %s ────\n%s", comment.Path, comment.Body)
	}
	return strings.TrimLeft(text, "\n")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
