package pair

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/post"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/sarif"
	"pairhelm/session/snapshot"
	"pairhelm/session/storage"
)

// PostOptions say where to post, and what besides accepted findings and the user's comments.
type PostOptions struct {
	PR   int  // By default the pairing's pull request, or else that of the current branch.
	Open bool // Also the open findings that reach the threshold.
}

// PlanPost prepares one GitHub review. It posts nothing. With a nil pairing it has only comments.
func (p *Project) PlanPost(ctx context.Context, pairing *journal.Pairing, options PostOptions) (*post.Plan, error) {
	repo, err := p.Checkout.Repo(ctx)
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

func (p *Project) postRequest(ctx context.Context, repo *snapshot.Repo, pairing *journal.Pairing, options PostOptions) (post.Request, error) {
	marker, markerErr := p.Markers.Nearest()
	comments, err := p.Viewer.Comments(ctx, pairing)
	elsewhere, elsewhereErr := p.Viewer.WrittenElsewhere(ctx, journal.OrNone(pairing))
	if err := cmp.Or(markerErr, err, elsewhereErr); err != nil {
		return post.Request{}, err
	}
	request := post.Request{Number: options.PR}
	for _, comment := range comments {
		item := p.postItem(comment, comment.Decision == finding.Undecided)
		item.WrittenElsewhere = elsewhere[comment.ID]
		request.Items = append(request.Items, item)
	}
	if pairing == nil {
		return request, nil
	}
	var findings []post.Item
	for _, f := range pairing.Findings {
		findings = append(findings, p.postItem(f, options.Open && f.Decision == finding.Undecided && f.Counts(marker.Threshold)))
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
	if report.Of(pairing).Outcome == report.NotReviewed {
		request.Caveat = "Its review of this change is not complete."
	}
	return request, nil
}

// otherBranch is the branch that a pairing reviewed, if another is checked out. Reviewed work
// that was committed on a new branch is that branch's.
func otherBranch(ctx context.Context, repo *snapshot.Repo, pairing *journal.Pairing) string {
	head, _ := repo.History.Head(ctx)
	if pairing.Scope.PR != 0 || head.Branch == pairing.Head.Branch || sameFiles(ctx, repo, head.Commit, pairing.Target) {
		return ""
	}
	return pairing.Head.Branch
}

func sameFiles(ctx context.Context, repo *snapshot.Repo, commit, tree string) bool {
	changes, err := repo.Trees.Diff(ctx, commit, tree)
	return err == nil && len(changes) == 0
}

// reviewedCommit is empty if what was reviewed is no commit's tree.
func reviewedCommit(ctx context.Context, repo *snapshot.Repo, pairing *journal.Pairing) string {
	reviewed := pairing.Target
	if pairing.Status != journal.Completed && pairing.Baseline != pairing.Origin {
		// The latest round did not end well, so the findings are those of the one before.
		reviewed = pairing.Baseline
	}
	if commit, err := repo.History.Resolve(ctx, reviewed); err == nil {
		return commit
	}
	if sameFiles(ctx, repo, pairing.Head.Commit, reviewed) {
		return pairing.Head.Commit
	}
	return ""
}

// postItem selects a finding that is accepted, or that is wanted for another reason.
func (p *Project) postItem(f finding.Finding, wanted bool) post.Item {
	return post.Item{
		ID:             f.ID,
		Selected:       !f.Resolved && (f.Decision == finding.Accepted || wanted),
		Comment:        f.Comment,
		File:           f.File,
		First:          f.LineStart,
		Last:           f.LineEnd,
		OldSide:        f.Evidence == finding.Removed,
		Stale:          f.Evidence == finding.Changed,
		Severity:       string(f.Severity),
		Rank:           f.Severity.Rank(),
		Accepted:       f.Decision == finding.Accepted,
		Title:          p.Mask(f.Title),
		Body:           p.Mask(f.Body),
		Quote:          p.MaskFile(f.File, f.Quote),
		Recommendation: p.Mask(f.Recommendation),
	}
}

// Post publishes a plan, and gives the review's address. Only a person's own action, or a
// command line, may call it: no tool of a model's does.
func (p *Project) Post(ctx context.Context, plan *post.Plan) (url string, err error) {
	// Two processes could each find that the other has not posted yet.
	unlock, err := storage.Lock(ctx, filepath.Join(p.state, "post.lock"), storage.Wait{Limit: time.Minute})
	if err != nil {
		return "", err
	}
	defer unlock()
	return post.Send(ctx, plan)
}

// SARIF is a report for code scanning. It has the findings that are neither rejected nor resolved.
func SARIF(summary report.Report) ([]byte, error) {
	var review sarif.Review
	if summary.Outcome == report.NotReviewed {
		review.Failure = summary.Verdict()
	}
	for _, f := range summary.Findings {
		if f.Resolved || f.Decision == finding.Rejected {
			continue
		}
		paragraphs := []string{f.Title, f.Body}
		if f.Recommendation != "" {
			paragraphs = append(paragraphs, "Fix: "+f.Recommendation)
		}
		if f.Evidence == finding.Removed {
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
