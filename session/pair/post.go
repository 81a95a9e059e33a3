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
	request, err := p.postRequest(ctx, repo, pairing, options)
	if err != nil {
		return nil, err
	}
	request.Ledger = post.Ledger{Path: filepath.Join(p.state, "posted.json")}
	return post.Prepare(ctx, repo, p.Root, request)
}

func (p *Project) postRequest(ctx context.Context, repo *worktree.Repo, pairing *Pairing, options PostOptions) (post.Request, error) {
	marker, markerErr := p.Marker()
	comments, err := p.Comments(ctx, pairing)
	elsewhere, elsewhereErr := p.viewer.WrittenElsewhere(ctx, pairing.recorded())
	if err := cmp.Or(markerErr, err, elsewhereErr); err != nil {
		return post.Request{}, err
	}
	request := post.Request{Number: options.PR}
	for _, comment := range comments {
		item := p.postItem(comment, comment.Decision == Undecided)
		item.WrittenElsewhere = elsewhere[comment.ID]
		request.Items = append(request.Items, item)
	}
	if pairing == nil {
		return request, nil
	}
	var findings []post.Item
	for _, f := range pairing.Findings {
		findings = append(findings, p.postItem(f, options.Open && f.Decision == Undecided && f.Counts(marker.Threshold)))
	}

	// Only --pr can say that the findings of another branch belong on this pull request.
	branch := otherBranch(ctx, repo, pairing)
	if branch != "" && (options.PR == 0 || !post.AnySelected(findings)) {
		if options.PR == 0 && !post.AnySelected(request.Items) {
			return request, fmt.Errorf("this pairing reviewed the branch %s, which is not checked out; switch to it, run a checkpoint here, or name its pull request with --pr N", branch)
		}
		request.Remarks = []string{"only your comments are posted, since the pairing reviewed the branch " + branch}
		return request, nil
	}

	request.Items = slices.Concat(findings, request.Items)
	request.Number = cmp.Or(options.PR, pairing.Scope.PR)
	request.Reviewed = reviewedCommit(ctx, repo, pairing)
	request.Reviewer = cmp.Or(pairing.ActualModel, pairing.Model) + ", effort " + pairing.Effort
	if pairing.Report().Outcome == OutcomeNotReviewed {
		request.Caveat = "Its review of this change is not complete."
	}
	return request, nil
}

// otherBranch is the branch that a pairing reviewed, if another is checked out. Reviewed work
// that was committed on a new branch is that branch's.
func otherBranch(ctx context.Context, repo *worktree.Repo, pairing *Pairing) string {
	head, _ := repo.Head(ctx)
	if pairing.Scope.PR != 0 || head.Branch == pairing.Head.Branch || sameFiles(ctx, repo, head.Commit, pairing.Target) {
		return ""
	}
	return pairing.Head.Branch
}

func sameFiles(ctx context.Context, repo *worktree.Repo, commit, tree string) bool {
	changes, err := repo.Diff(ctx, commit, tree)
	return err == nil && len(changes) == 0
}

// reviewedCommit is empty if what was reviewed is no commit's tree.
func reviewedCommit(ctx context.Context, repo *worktree.Repo, pairing *Pairing) string {
	reviewed := pairing.Target
	if pairing.Status != Completed && pairing.Baseline != pairing.Origin {
		// The latest round did not end well, so the findings are those of the one before.
		reviewed = pairing.Baseline
	}
	if commit, err := repo.Resolve(ctx, reviewed); err == nil {
		return commit
	}
	if sameFiles(ctx, repo, pairing.Head.Commit, reviewed) {
		return pairing.Head.Commit
	}
	return ""
}

// postItem selects a finding that is accepted, or that is wanted for another reason.
func (p *Project) postItem(f Finding, wanted bool) post.Item {
	return post.Item{
		ID:             f.ID,
		Selected:       !f.Resolved && (f.Decision == Accepted || wanted),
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
