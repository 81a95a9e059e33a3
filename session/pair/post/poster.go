package post

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/follow"
	"pairhelm/session/pair/github"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/marker"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/scope"
	"pairhelm/session/snapshot"
	"pairhelm/session/storage"
	"pairhelm/session/withhold"
)

// Poster posts one project's findings and comments.
type Poster struct {
	Checkout *scope.Checkout
	Journal  *journal.Journal
	Markers  *marker.Finder
	State    string // The project's state folder.
}

// Options say where to post, and what besides accepted findings and the user's comments.
type Options struct {
	PR      int  // By default the pairing's pull request, or else that of the current branch.
	Open    bool // Also the open findings that reach the threshold.
	Verdict github.Verdict
	Body    string // The user's own text for the review.
}

// Plan prepares one GitHub review. It posts nothing. The pairing may be nil.
func (p Poster) Plan(ctx context.Context, pairing *journal.Pairing, options Options) (*Plan, error) {
	repo, repoErr := p.Checkout.Repo(ctx)
	m, markerErr := p.Markers.Nearest()
	masker, maskerErr := withhold.LoadMasker(p.Checkout.Root)
	if err := cmp.Or(repoErr, markerErr, maskerErr); err != nil {
		return nil, err
	}
	head, _ := repo.History.Head(ctx)
	s := &selection{poster: p, repo: repo, masker: masker, pairing: journal.OrNone(pairing), options: options, branch: head.Branch, threshold: m.Threshold}
	request, err := s.request(ctx, head.Commit)
	if err != nil {
		return nil, err
	}
	return prepare(ctx, repo, request)
}

// Send publishes a plan, and gives the review's address. Only a person's own action, or a
// command line, may call it: no tool of a model's does.
func (p Poster) Send(ctx context.Context, plan *Plan) (url string, err error) {
	// Two processes could each find that the other has not posted yet.
	unlock, err := storage.Lock(ctx, filepath.Join(p.State, "post.lock"), storage.Wait{Limit: time.Minute})
	if err != nil {
		return "", err
	}
	defer unlock()
	return plan.send(ctx)
}

// selection picks from the project's list what belongs on one pull request.
type selection struct {
	poster    Poster
	repo      *snapshot.Repo
	masker    withhold.Masker
	pairing   *journal.Pairing
	options   Options
	branch    string // The one that is checked out.
	threshold finding.Severity

	pr        github.PullRequest
	isItsWork bool // The pairing is about the pull request's work.
}

func (s *selection) request(ctx context.Context, head string) (request, error) {
	r := request{
		verdict: s.options.Verdict,
		body:    s.masker.Prose(printable(s.options.Body)),
		ledger:  ledger{path: filepath.Join(s.poster.State, "posted.json")},
	}
	other := s.otherBranch(ctx, head)
	if other != "" && s.options.PR == 0 {
		// Only --pr can say that the findings of another branch belong on this pull request.
		comments, err := s.poster.Journal.Findings(func(f *finding.Finding) bool { return f.Comment && s.isWanted(f) })
		if err != nil || len(comments) == 0 && r.body == "" && r.verdict == github.CommentOnly {
			return r, cmp.Or(err, fmt.Errorf("this pairing reviewed the branch %s, which is not checked out; "+
				"switch to it, run a checkpoint here, or name its pull request with --pr N", other))
		}
		r.remarks = []string{"only your comments are posted, since the pairing reviewed the branch " + other}
		s.pairing = journal.OrNone(nil)
	}
	if err := s.findPullRequest(ctx); err != nil {
		return r, err
	}
	chosen, err := s.poster.Journal.Findings(func(f *finding.Finding) bool { return s.mayBelong(f) && (f.Comment || len(r.remarks) == 0) })
	r.pr = s.pr
	r.itemsIn = func(commit string) ([]Item, error) { return s.itemsIn(ctx, chosen, commit) }
	if s.isItsWork {
		s.describePairing(ctx, &r, chosen)
	}
	return r, err
}

// otherBranch is the branch that the pairing reviewed, if another is checked out. Reviewed work
// that was committed on a new branch is that branch's.
func (s *selection) otherBranch(ctx context.Context, head string) string {
	reviewed := s.pairing.Head.Branch
	if s.pairing.Scope.PR != 0 || reviewed == "" || reviewed == s.branch || s.sameFiles(ctx, head, s.pairing.Target) {
		return ""
	}
	return reviewed
}

func (s *selection) sameFiles(ctx context.Context, commit, tree string) bool {
	changes, err := s.repo.Trees.Changes(ctx, commit, tree)
	return err == nil && len(changes) == 0
}

func (s *selection) findPullRequest(ctx context.Context) error {
	pr, err := github.View(ctx, s.poster.Checkout.Root, cmp.Or(s.options.PR, s.pairing.Scope.PR))
	if err != nil {
		return err
	}
	if pr.IsOver() && s.options.PR == 0 {
		return fmt.Errorf("%s is %s, so nothing was posted; open a new pull request, or name this one with --pr %d", pr.Name(), pr.StateWord(), pr.Number)
	}
	s.pr = pr
	switch {
	case !s.pairing.Placed:
	case s.pairing.Scope.PR != 0:
		s.isItsWork = s.pairing.Scope.PR == pr.Number
	default:
		s.isItsWork = s.options.PR == 0 || s.pairing.Head.Branch == pr.HeadRef || s.sameFiles(ctx, pr.HeadCommit, s.pairing.Target)
	}
	return nil
}

// describePairing has the review say whose findings it has, and go on the commit that was seen.
func (s *selection) describePairing(ctx context.Context, r *request, chosen []finding.Finding) {
	hasFindings := slices.ContainsFunc(chosen, func(f finding.Finding) bool { return s.pairing.Has(f.ID) && s.isWanted(&f) })
	isOnlyRead := s.pairing.ID == ""
	if hasFindings || isOnlyRead || r.verdict != github.CommentOnly {
		r.reviewed = s.reviewedCommit(ctx)
	}
	if isOnlyRead {
		return
	}
	r.reviewer = cmp.Or(s.pairing.ActualModel, s.pairing.Model) + ", effort " + s.pairing.Effort
	if report.Of(s.pairing).Outcome == report.NotReviewed {
		r.caveat = "Its review of this change is not complete."
	}
	if fixed := finding.Count(s.pairing.Findings, finding.Fixed); fixed > 0 {
		r.remarks = append(r.remarks, fmt.Sprintf("what is labelled fixed (%d) is left out, so commit and push the fix", fixed))
	}
	if hasFindings && r.reviewed == "" {
		r.remarks = append(r.remarks, "the reviewed work was not committed, so the findings go on the pull request's latest commit")
	}
}

// reviewedCommit is empty if what was reviewed is no commit's tree.
func (s *selection) reviewedCommit(ctx context.Context) string {
	pairing := s.pairing
	reviewed := pairing.Target
	if pairing.Status != journal.Completed && pairing.Baseline != pairing.Origin {
		// The latest round did not end well, so the findings are those of the one before.
		reviewed = pairing.Baseline
	}
	if commit, err := s.repo.History.Resolve(ctx, reviewed); err == nil {
		return commit
	}
	if s.sameFiles(ctx, pairing.Head.Commit, reviewed) {
		return pairing.Head.Commit
	}
	return ""
}

// mayBelong leaves out what is of another pull request. It keeps the pull request's findings that
// are not wanted, since those help to tell what has been posted.
func (s *selection) mayBelong(f *finding.Finding) bool {
	if f.Origin.PR != 0 && f.Origin.PR != s.pr.Number {
		return false
	}
	return s.isOwn(f) && !f.Comment || s.isWanted(f)
}

// isOwn reports what was written for this pull request's work.
func (s *selection) isOwn(f *finding.Finding) bool {
	if f.Origin.PR != 0 {
		return f.Origin.PR == s.pr.Number
	}
	if f.Comment {
		return f.Origin.Branch == s.pr.HeadRef || s.options.PR == 0 && s.pairing.Scope.PR == 0 && f.Origin.Branch == s.branch
	}
	return s.isItsWork && s.pairing.Has(f.ID)
}

func (s *selection) isWanted(f *finding.Finding) bool {
	switch {
	case f.Resolved, f.Question:
		return false
	case f.Decision != finding.Undecided:
		return f.Decision == finding.Accepted
	}
	return f.Comment || s.options.Open && f.Counts(s.threshold) && (s.isOwn(f) || s.pairing.Has(f.ID))
}

// itemsIn follows stored findings and comments into a commit. The findings come first.
func (s *selection) itemsIn(ctx context.Context, stored []finding.Finding, commit string) ([]Item, error) {
	followed, err := s.followed(ctx, stored, follow.Tree{Repo: s.repo, ID: commit})
	inLatest, latestErr := s.followed(ctx, stored, follow.Tree{Repo: s.repo, ID: s.pr.HeadCommit})
	onDisk, diskErr := s.followed(ctx, stored, follow.Disk{Checkout: s.poster.Checkout})
	var findings, comments []Item
	for i, f := range followed {
		item := s.item(f)
		item.Selected = s.isWanted(&stored[i])
		item.OldSide = f.Trail.Anchor.OldSide || stored[i].Evidence == finding.Removed
		item.Stale = inLatest[i].Evidence == finding.Changed && (f.Origin.PR != 0 || onDisk[i].Evidence == finding.Changed)
		if f.Comment {
			comments = append(comments, item)
		} else {
			findings = append(findings, item)
		}
	}
	return append(findings, comments...), cmp.Or(err, latestErr, diskErr)
}

func (s *selection) followed(ctx context.Context, stored []finding.Finding, code follow.Code) ([]finding.Finding, error) {
	findings := slices.Clone(stored)
	return findings, follow.Into(code, s.poster.Checkout, s.poster.Journal).Follow(ctx, findings)
}

func (s *selection) item(f finding.Finding) Item {
	quote, _ := s.masker.File(f.File, f.Quote)
	var formerTitles []string
	for _, title := range f.FormerTitles {
		formerTitles = append(formerTitles, s.masker.Prose(title))
	}
	return Item{
		ID:               f.ID,
		Comment:          f.Comment,
		WrittenElsewhere: !s.isOwn(&f),
		EarlierRelease:   f.Origin.EarlierRelease,
		File:             f.File,
		First:            f.LineStart,
		Last:             f.LineEnd,
		// A comment on the wrong line is worse than one in the review's text.
		Located:        (f.Evidence == finding.Verified || f.Evidence == finding.Moved) && f.Places <= 1,
		Severity:       string(f.Severity),
		Rank:           f.Severity.Rank(),
		Accepted:       f.Decision == finding.Accepted,
		Title:          s.masker.Prose(f.Title),
		FormerTitles:   formerTitles,
		Body:           s.masker.Prose(f.Body),
		Quote:          quote,
		Recommendation: s.masker.Prose(f.Recommendation),
	}
}
