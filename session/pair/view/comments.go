package view

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"pairhelm/session/pair/anchor"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/follow"
	"pairhelm/session/pair/journal"
)

const maxCommentBytes = 20_000

// Comment is what the user has to say about some lines, or about a whole file.
type Comment struct {
	File     string // From the project's root.
	Line     int    // The first, or 0 for the whole file.
	LastLine int    // It may be left 0 for one line.
	OldSide  bool   // The lines are those of the file before the change.
	Text     string
}

// AddComment keeps a comment on the code that a pairing covers.
func (v Viewer) AddComment(ctx context.Context, pairing *journal.Pairing, c Comment) (finding.Finding, error) {
	draft, err := v.DraftComment(ctx, pairing, c)
	if err != nil {
		return finding.Finding{}, err
	}
	return v.SaveComment(draft.Finding)
}

// Draft is a comment with no id yet.
type Draft struct {
	finding.Finding
	Source string // The side of the file that it is on.
}

// DraftComment gives a comment its quote and its anchor.
func (v Viewer) DraftComment(ctx context.Context, pairing *journal.Pairing, c Comment) (Draft, error) {
	pairing = journal.OrNone(pairing)
	head := follow.Disk{Checkout: v.Checkout}.Head(ctx)
	f := finding.Finding{
		File:      path.Clean(c.File),
		LineStart: c.Line,
		LineEnd:   max(c.Line, c.LastLine),
		Label:     finding.Label{Decision: finding.Undecided},
		Evidence:  finding.Verified,
		Comment:   true,
		Origin:    finding.Origin{PR: pairing.Scope.PR, Branch: head.Branch},
	}
	f.Trail.Anchor.Tree = head.Commit
	if err := setText(&f, c.Text); err != nil {
		return Draft{}, err
	}
	text, err := v.textUnder(ctx, pairing, &f, c.OldSide)
	if err != nil {
		return Draft{}, err
	}
	lines := slices.Collect(strings.Lines(text))
	if f.LineStart < 0 || f.LineEnd > len(lines) {
		return Draft{}, fmt.Errorf("%s has %d lines, so there is no line %d to comment on", f.File, len(lines), f.LineEnd)
	}
	if f.LineStart > 0 {
		f.Quote = quoteOf(lines[f.LineStart-1 : f.LineEnd])
	}
	f.Now.Code = anchor.Range{First: f.LineStart, Last: f.LineEnd}
	version := anchor.NewVersion(text)
	f.AnchorIn(version, version)
	return Draft{Finding: f, Source: text}, v.Journal.Versions.Save(version)
}

// SaveComment gives a drafted comment its id, and keeps it.
func (v Viewer) SaveComment(f finding.Finding) (finding.Finding, error) {
	err := v.Journal.Update(func(h *journal.History) ([]journal.Record, error) {
		f.ID = finding.NewID(fmt.Sprint(f.Place(), time.Now()), h.Findings.Has)
		return []journal.Record{{Entry: journal.EntryOf(f)}}, nil
	})
	return f, err
}

func setText(f *finding.Finding, text string) error {
	text = strings.TrimSpace(text)
	if text == "" {
		return errors.New("the comment is empty; say what you think of the line")
	}
	if len(text) > maxCommentBytes {
		return fmt.Errorf("the comment has %d bytes; keep it under %d", len(text), maxCommentBytes)
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	f.Title = fmt.Sprintf("%.100s", strings.TrimSpace(firstLine))
	f.Body = text
	return nil
}

// quoteOf keeps the indents of a range, and no more of it than a comment may be long.
func quoteOf(lines []string) string {
	quote := strings.TrimRight(strings.ReplaceAll(strings.Join(lines, ""), "\r\n", "\n"), " \t\n")
	if len(lines) == 1 {
		quote = strings.TrimSpace(quote)
	}
	if len(quote) > maxCommentBytes {
		quote = strings.ToValidUTF8(quote[:maxCommentBytes], "") + "…"
	}
	return strings.ToValidUTF8(quote, "\ufffd")
}

// textUnder reads the side of its file that a comment is on. A deleted file has only one.
func (v Viewer) textUnder(ctx context.Context, pairing *journal.Pairing, f *finding.Finding, oldSide bool) (string, error) {
	code, done, err := v.codeOf(ctx, pairing)
	if err != nil {
		return "", err
	}
	defer done()
	files, err := code.Read(ctx, []string{f.File})
	text, exists := files[f.File]
	if err == nil && (oldSide && f.LineStart > 0 || !exists && f.LineStart == 0) {
		f.Evidence = finding.Removed
		text, exists, err = v.readOldSide(ctx, pairing, f.File)
	}
	if err == nil && !exists {
		return "", fmt.Errorf("there is no text file %s in the %s; name one from the project's root", f.File, pairing.Scope)
	}
	return text, err
}

func (v Viewer) readOldSide(ctx context.Context, pairing *journal.Pairing, file string) (text string, exists bool, err error) {
	g, err := v.glanceAt(ctx, pairing)
	if err != nil {
		return "", false, err
	}
	defer g.done()
	changes, err := g.repo.Trees.Diff(ctx, g.origin, g.target)
	if err != nil {
		return "", false, err
	}
	for _, change := range changes {
		if change.Path == file && change.OldPath != "" {
			file = change.OldPath
			break
		}
	}
	files, err := g.repo.Trees.Read(ctx, g.origin, finding.InProject([]string{file}))
	text, exists = files[file]
	return text, exists, err
}

// EditComment gives a comment another text, which counts as written on this branch and not sent.
func (v Viewer) EditComment(id, text string) error {
	branch := follow.Disk{Checkout: v.Checkout}.Branch(context.Background())
	return v.changeComment(id, func(comment finding.Finding) (journal.Record, error) {
		comment.Origin.Branch = branch
		comment.Sent = false
		err := setText(&comment, text)
		return journal.Record{Entry: journal.EntryOf(comment)}, err
	})
}

// DeleteComment removes a comment.
func (v Viewer) DeleteComment(id string) error {
	return v.changeComment(id, func(finding.Finding) (journal.Record, error) { return journal.Record{Deleted: id}, nil })
}

func (v Viewer) changeComment(id string, change func(finding.Finding) (journal.Record, error)) error {
	return v.Journal.Update(func(h *journal.History) ([]journal.Record, error) {
		comment := h.Findings.Find(id)
		if comment == nil || !comment.Comment {
			return nil, fmt.Errorf("there is no comment %q in this project; `pairhelm pair show` lists the ids", id)
		}
		record, err := change(*comment)
		return []journal.Record{record}, err
	})
}

// Comments gives those that belong with a pairing, followed to where their code is now.
func (v Viewer) Comments(ctx context.Context, pairing *journal.Pairing) ([]finding.Finding, error) {
	return v.comments(ctx, journal.OrNone(pairing), false)
}

// Questions is Comments for what the user has asked the reviewer about some lines.
func (v Viewer) Questions(ctx context.Context, pairing *journal.Pairing) ([]finding.Finding, error) {
	return v.comments(ctx, journal.OrNone(pairing), true)
}

func (v Viewer) comments(ctx context.Context, pairing *journal.Pairing, questions bool) ([]finding.Finding, error) {
	comments, err := v.Journal.Findings(func(f *finding.Finding) bool {
		return f.Comment && f.Question == questions && (f.Origin.PR == 0 || f.Origin.PR == pairing.Scope.PR)
	})
	v.Follow(ctx, pairing, comments)
	// A comment on the checkout belongs with a pull request only if that has its code.
	isElsewhere := func(f finding.Finding) bool { return f.Origin.PR != pairing.Scope.PR && f.Evidence == finding.Changed }
	return slices.DeleteFunc(comments, isElsewhere), err
}
