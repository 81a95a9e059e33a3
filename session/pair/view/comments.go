package view

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
)

const maxCommentBytes = 20_000

// Comment is what the user has to say about a line.
type Comment struct {
	File    string // From the project's root.
	Line    int
	OldSide bool // Line is one of the file before the change.
	Text    string
}

// AddComment keeps a comment on the code that a pairing covers.
func (v Viewer) AddComment(ctx context.Context, pairing *journal.Pairing, c Comment) (finding.Finding, error) {
	pairing = journal.OrNone(pairing)
	f := finding.Finding{
		File:      path.Clean(c.File),
		LineStart: c.Line,
		LineEnd:   c.Line,
		Label:     finding.Label{Decision: finding.Undecided},
		Evidence:  finding.Verified,
		Comment:   true,
	}
	if err := setText(&f, c.Text); err != nil {
		return f, err
	}
	if err := v.quote(ctx, pairing, &f, c.OldSide); err != nil {
		return f, err
	}
	branch := v.branch(ctx)
	err := v.Journal.Update(func(h *journal.History) ([]journal.Record, error) {
		f.ID = finding.NewID(fmt.Sprint(f.Key(), time.Now()), h.HasID)
		return []journal.Record{{Comment: &journal.Comment{Finding: f, PR: pairing.Scope.PR, Branch: branch}}}, nil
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

// quote gives a comment the text of its line, by which it follows the code.
func (v Viewer) quote(ctx context.Context, pairing *journal.Pairing, f *finding.Finding, oldSide bool) error {
	files, err := v.read(ctx, pairing, []string{f.File})
	if err != nil {
		return err
	}
	text, exists := files[f.File]
	if oldSide {
		text, err = v.readOldSide(ctx, pairing, f.File)
		exists = text != ""
	}
	if err != nil {
		return err
	}
	if !exists {
		return fmt.Errorf("there is no text file %s in the %s; name one from the project's root", f.File, pairing.Scope)
	}
	lines := slices.Collect(strings.Lines(text))
	if f.LineStart < 1 || f.LineStart > len(lines) {
		return fmt.Errorf("%s has %d lines, so there is no line %d to comment on", f.File, len(lines), f.LineStart)
	}
	f.Quote = strings.ToValidUTF8(strings.TrimSpace(lines[f.LineStart-1]), "\ufffd")
	if oldSide {
		f.MarkRemoved(files[f.File])
	}
	return nil
}

func (v Viewer) readOldSide(ctx context.Context, pairing *journal.Pairing, file string) (string, error) {
	g, err := v.glanceAt(ctx, pairing)
	if err != nil {
		return "", err
	}
	defer g.done()
	changes, err := g.repo.Trees.Diff(ctx, g.origin, g.target)
	if err != nil {
		return "", err
	}
	for _, change := range changes {
		if change.Path == file && change.OldPath != "" {
			file = change.OldPath
			break
		}
	}
	files, err := g.repo.Trees.Read(ctx, g.origin, finding.InProject([]string{file}))
	return files[file], err
}

// EditComment gives a comment another text, which counts as written on this branch.
func (v Viewer) EditComment(id, text string) error {
	branch := v.branch(context.Background())
	return v.changeComment(id, func(comment journal.Comment) (journal.Record, error) {
		comment.Branch = branch
		err := setText(&comment.Finding, text)
		return journal.Record{Comment: &comment}, err
	})
}

// DeleteComment removes a comment.
func (v Viewer) DeleteComment(id string) error {
	return v.changeComment(id, func(journal.Comment) (journal.Record, error) { return journal.Record{Deleted: id}, nil })
}

func (v Viewer) changeComment(id string, change func(journal.Comment) (journal.Record, error)) error {
	return v.Journal.Update(func(h *journal.History) ([]journal.Record, error) {
		comment := h.Comment(id)
		if comment == nil {
			return nil, fmt.Errorf("there is no comment %q in this project; `pairhelm pair show` lists the ids", id)
		}
		record, err := change(*comment)
		return []journal.Record{record}, err
	})
}

// recordedComments leaves out those that were written on another pull request.
func (v Viewer) recordedComments(pairing *journal.Pairing) ([]finding.Finding, error) {
	comments := []finding.Finding{}
	err := v.Journal.View(func(h *journal.History) {
		for _, comment := range h.Comments {
			if comment.PR == 0 || comment.PR == pairing.Scope.PR {
				comments = append(comments, comment.Finding)
			}
		}
	})
	return comments, err
}

// Comments gives those that belong with a pairing, followed to where their code is now.
func (v Viewer) Comments(ctx context.Context, pairing *journal.Pairing) ([]finding.Finding, error) {
	pairing = journal.OrNone(pairing)
	comments, err := v.recordedComments(pairing)
	v.Follow(ctx, pairing, comments)
	if err != nil || !pairing.Scope.IsForeign() {
		return comments, err
	}
	// A comment on the checkout belongs with a pull request only if that has its code.
	err = v.Journal.View(func(h *journal.History) {
		comments = slices.DeleteFunc(comments, func(f finding.Finding) bool {
			recorded := h.Comment(f.ID)
			return recorded == nil || recorded.PR == 0 && f.Evidence == finding.Changed
		})
	})
	return comments, err
}

// branch is the one that is checked out, if any.
func (v Viewer) branch(ctx context.Context) string {
	repo, err := v.Checkout.Repo(ctx)
	if err != nil {
		return ""
	}
	head, _ := repo.History.Head(ctx)
	return head.Branch
}

// WrittenElsewhere gives the ids of the comments that were written on other work than a
// pairing's pull request, or than the branch that is checked out.
func (v Viewer) WrittenElsewhere(ctx context.Context, pairing *journal.Pairing) (map[string]bool, error) {
	branch := v.branch(ctx)
	ids := map[string]bool{}
	err := v.Journal.View(func(h *journal.History) {
		for _, comment := range h.Comments {
			ids[comment.ID] = comment.PR == 0 && (pairing.Scope.PR != 0 || comment.Branch != branch)
		}
	})
	return ids, err
}
