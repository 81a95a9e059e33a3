package pair

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pairhelm/session/internal/storage"
	"pairhelm/session/pair/internal/post"
	"pairhelm/session/pair/internal/sarif"
	"pairhelm/session/worktree"
)

// PostPlan is exactly what Post would publish.
type PostPlan = post.Plan

// ErrNothingToPost means that nothing is accepted, or that all of it is posted already.
var ErrNothingToPost = post.ErrNothing

// PostOptions say where to post, and what besides accepted findings and the user's comments.
type PostOptions struct {
	PR   int  // By default the pairing's pull request, or else that of the current branch.
	Open bool // Also the open findings that reach the threshold.
}

// PlanPost prepares one GitHub review. It posts nothing. With a nil pairing it has only comments.
func (p *Project) PlanPost(ctx context.Context, pairing *Pairing, options PostOptions) (*PostPlan, error) {
	repo, err := p.checkout.Repo(ctx)
	if err != nil {
		return nil, err
	}
	request := post.Request{Number: options.PR}
	request.Items, err = p.postItems(ctx, pairing, options.Open)
	if err != nil {
		return nil, err
	}
	if pairing == nil {
		return post.Prepare(ctx, repo, p.Root, request)
	}
	request.Number = cmp.Or(options.PR, pairing.Scope.PR)
	if head, _ := repo.Head(ctx); request.Number == 0 && pairing.Head.Branch != "" && head.Branch != pairing.Head.Branch {
		return nil, fmt.Errorf("this pairing reviewed the branch %s, which is not checked out; switch to it, or name its pull request with --pr N", pairing.Head.Branch)
	}
	request.Reviewed = reviewedCommit(ctx, repo, pairing)
	request.Reviewer = cmp.Or(pairing.ActualModel, pairing.Model) + ", effort " + pairing.Effort
	if pairing.Report().Outcome == OutcomeNotReviewed {
		request.Caveat = "Its review of this change is not complete."
	}
	return post.Prepare(ctx, repo, p.Root, request)
}

// reviewedCommit is empty if what was reviewed is no commit's tree.
func reviewedCommit(ctx context.Context, repo *worktree.Repo, pairing *Pairing) string {
	if commit, err := repo.Resolve(ctx, pairing.Target); err == nil {
		return commit
	}
	if uncommitted, err := repo.Diff(ctx, pairing.Head.Commit, pairing.Target); err == nil && len(uncommitted) == 0 {
		return pairing.Head.Commit
	}
	return ""
}

func (p *Project) postItems(ctx context.Context, pairing *Pairing, open bool) ([]post.Item, error) {
	marker, err := p.Marker()
	if err != nil {
		return nil, err
	}
	findings, err := p.Comments(ctx, pairing)
	if err != nil {
		return nil, err
	}
	if pairing != nil {
		findings = slices.Concat(pairing.Findings, findings)
	}
	items := make([]post.Item, len(findings))
	for i, f := range findings {
		openAndWanted := f.Decision == Undecided && (f.Comment || open && f.Counts(marker.Threshold))
		items[i] = post.Item{
			ID:             f.ID,
			Selected:       !f.Resolved && (f.Decision == Accepted || openAndWanted),
			Comment:        f.Comment,
			File:           f.File,
			First:          f.LineStart,
			Last:           f.LineEnd,
			OldSide:        f.Evidence == Removed,
			Stale:          f.Evidence == Changed,
			Severity:       string(f.Severity),
			Rank:           f.Severity.Rank(),
			Accepted:       f.Decision == Accepted,
			Title:          p.Mask(f.Title),
			Body:           p.Mask(f.Body),
			Quote:          p.MaskFile(f.File, f.Quote),
			Recommendation: p.Mask(f.Recommendation),
		}
	}
	return items, nil
}

// Post publishes a plan, and gives the review's address. Only a person's own action, or a
// command line, may call it: no tool of a model's does.
func (p *Project) Post(ctx context.Context, plan *PostPlan) (url string, err error) {
	// Two processes could each find that the other has not posted yet.
	unlock, err := storage.Lock(ctx, filepath.Join(p.state, "post.lock"), storage.Wait{Limit: time.Minute})
	if err != nil {
		return "", err
	}
	defer unlock()
	return post.Send(ctx, plan)
}

// Inert makes Markdown that holds a model's text safe to paste on GitHub: it mentions
// nobody, links nowhere and loads no image.
func Inert(markdown string) string { return post.Inert(markdown) }

// SARIF is a report for code scanning. It has the findings that are neither rejected nor resolved.
func SARIF(report Report) ([]byte, error) {
	var review sarif.Review
	if report.Outcome == OutcomeNotReviewed {
		review.Failure = report.Verdict()
	}
	for _, f := range report.Findings {
		if f.Resolved || f.Decision == Rejected {
			continue
		}
		paragraphs := []string{f.Title, f.Body}
		if f.Recommendation != "" {
			paragraphs = append(paragraphs, "Fix: "+f.Recommendation)
		}
		if f.Evidence == Removed {
			paragraphs = append(paragraphs, "The change removed this code, so the lines are those from before it:\n"+f.Quote)
		}
		if doubt := f.Doubt(); doubt != "" {
			paragraphs = append(paragraphs, "Note: "+doubt+".")
		}
		review.Alerts = append(review.Alerts, sarif.Alert{
			ID:       f.ID,
			Severity: string(f.Severity),
			Text:     strings.Join(append(paragraphs, "Finding "+f.ID+"."), "\n\n"),
			File:     f.File,
			First:    f.LineStart,
			Last:     f.LineEnd,
		})
	}
	return sarif.Encode(review)
}
