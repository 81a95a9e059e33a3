package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"pairhelm/session/pair/github"
	"pairhelm/session/snapshot"
)

// ErrNothing means that there is nothing, or nothing new, to post.
var ErrNothing = errors.New("nothing to post")

// ErrNeedsBody is a request for changes that does not say which.
var ErrNeedsBody = errors.New("GitHub wants a request for changes to say which, and there is nothing new to post with it; give it a text with --body")

// request is what the user asks to post.
type request struct {
	pr      github.PullRequest
	verdict github.Verdict
	body    string // Masked.
	// reviewed is the commit that was reviewed or read. If it is empty, the latest is taken.
	reviewed string
	reviewer string
	caveat   string
	// itemsIn gives the items, followed into a commit that has been fetched.
	itemsIn func(commit string) ([]Item, error)
	remarks []string
	ledger  ledger
}

// Plan is exactly what would be posted.
type Plan struct {
	pr        github.PullRequest
	account   github.Account
	ledger    ledger
	source    Source
	draft     Draft
	stale     []Item // Comments on code that is gone.
	elsewhere []Item // Comments that another pull request has.
	unrelated []Item // From other work, on code that the pull request does not change.
	remarks   []string
}

// prepare reads the pull request, and makes the review. It posts nothing.
func prepare(ctx context.Context, repo *snapshot.Repo, r request) (*Plan, error) {
	if len(r.body) > maxTextBytes {
		return nil, fmt.Errorf("the review's text has %d bytes; keep it under %d", len(r.body), maxTextBytes)
	}
	account, err := r.pr.Account(ctx)
	if err != nil {
		return nil, err
	}
	if account.IsAuthor && r.verdict != github.CommentOnly {
		return nil, fmt.Errorf("%s is your own pull request, and GitHub lets nobody approve or request changes to their own; post a plain comment", r.pr.Name())
	}
	plan := &Plan{
		pr:      r.pr,
		account: account,
		ledger:  r.ledger,
		source:  Source{Verdict: r.verdict, Body: strings.TrimSpace(r.body), Reviewer: r.reviewer, Caveat: r.caveat},
		remarks: r.remarks,
	}
	if err := plan.place(ctx, repo, r); err != nil {
		return nil, err
	}
	if err := plan.consultLedger(); err != nil {
		return nil, err
	}
	plan.dropStaleComments()
	plan.dropUnrelated()
	plan.draft, err = plan.compose(ctx)
	if err == nil && r.verdict == github.RequestChanges && plan.draft.HasReview && plan.draft.Review.Body == "" {
		return nil, ErrNeedsBody
	}
	return plan, err
}

// deselect takes the selected items that match out of the review, and gives them.
func (p *Plan) deselect(matches func(Item) bool) (dropped []Item) {
	for i, item := range p.source.Items {
		if item.Selected && matches(item) {
			p.source.Items[i].Selected = false
			dropped = append(dropped, item)
		}
	}
	return dropped
}

func (p *Plan) consultLedger() error {
	postedTo, err := p.ledger.postedTo()
	p.elsewhere = p.deselect(func(item Item) bool {
		pullRequest := postedTo[ledgerKey(item)]
		return item.Comment && pullRequest != "" && pullRequest != p.pr.Name()
	})
	return err
}

// dropStaleComments leaves out comments on code that is neither in the checkout nor in the
// pull request. They have been dealt with, or were written on another branch.
func (p *Plan) dropStaleComments() {
	p.stale = p.deselect(func(item Item) bool { return item.Comment && item.Stale && !item.Located })
}

func (p *Plan) dropUnrelated() {
	changed := p.source.Diffs[0].files
	p.unrelated = p.deselect(func(item Item) bool {
		return item.WrittenElsewhere && (!changed[item.File] || !item.Comment && !item.Located)
	})
}

// compose leaves out what the pull request has at this moment.
func (p *Plan) compose(ctx context.Context) (Draft, error) {
	posted, err := p.pr.PostedBy(ctx, p.account)
	if err != nil {
		return Draft{}, err
	}
	source := p.source
	source.Posted = posted
	return Compose(source), nil
}

// IsOwn reports a pull request that gh's account opened, on which it can give no verdict.
func (p *Plan) IsOwn() bool { return p.account.IsAuthor }

// Nothing says why there is nothing to post, or is nil when there is something.
func (p *Plan) Nothing() error {
	switch {
	case p.draft.HasReview, len(p.draft.OnFiles) > 0:
		return nil
	case p.source.Verdict != github.CommentOnly, p.source.Body != "":
		return fmt.Errorf("%w: %s already has this review of yours", ErrNothing, p.pr.Name())
	case len(p.draft.Repeated) > 0:
		return fmt.Errorf("%w: %s already has %s", ErrNothing, p.pr.Name(), idsOf(p.draft.Repeated))
	case len(p.stale) > 0:
		return fmt.Errorf("%w: the code of %s is gone", ErrNothing, idsOf(p.stale))
	case len(p.unrelated) > 0:
		return fmt.Errorf("%w: %s came from other work, and is on code that %s does not change", ErrNothing, idsOf(p.unrelated), p.pr.Name())
	case len(p.elsewhere) > 0:
		return fmt.Errorf("%w: another pull request has %s; edit a comment to post it here too", ErrNothing, idsOf(p.elsewhere))
	}
	return fmt.Errorf("%w; accept a finding, or add a comment of your own", ErrNothing)
}

// Text is the review exactly as it will be posted, after where it goes and what is left out.
func (p *Plan) Text() string {
	lines := []string{
		fmt.Sprintf("To         %s, %q", p.pr.URL, p.pr.Title),
		"By         " + p.account.Login + ", gh's login",
		fmt.Sprintf("On commit  %.12s", p.source.Commit),
		"As         " + verdictWords(p.source.Verdict),
	}
	for _, remark := range p.remarks {
		lines = append(lines, "Notice     "+remark)
	}
	leftOut := func(items []Item, why string) {
		if len(items) > 0 {
			lines = append(lines, "Left out   "+idsOf(items)+", "+why)
		}
	}
	leftOut(p.draft.Repeated, "which the pull request already has")
	leftOut(p.stale, "your comments on code that is gone")
	leftOut(p.unrelated, "from other work, on code that it does not change")
	leftOut(p.elsewhere, "your comments that another pull request has")
	leftOut(p.draft.Overflow, "for which this review has no room; post again afterwards")
	return strings.Join(lines, "\n") + "\n\n" + p.draft.Text()
}

func verdictWords(verdict github.Verdict) string {
	switch verdict {
	case github.Approve:
		return "your approval"
	case github.RequestChanges:
		return "your request for changes"
	}
	return "a comment, which neither approves nor requests changes"
}

// Question asks for the user's consent.
func (p *Plan) Question() string {
	comments := count(len(p.draft.Included), "comment")
	with := ""
	if len(p.draft.Included) > 0 {
		with = ", with " + comments
	}
	switch {
	case p.source.Verdict == github.Approve:
		return fmt.Sprintf("Approve %s%s?", p.pr.Name(), with)
	case p.source.Verdict == github.RequestChanges:
		return fmt.Sprintf("Request changes to %s%s?", p.pr.Name(), with)
	case len(p.draft.Included) == 0:
		return fmt.Sprintf("Post your text to %s?", p.pr.Name())
	}
	return fmt.Sprintf("Post %s to %s?", comments, p.pr.Name())
}

// send posts the plan, and gives the review's address. It first looks again at what the
// pull request has, since the user may have taken long to agree.
func (p *Plan) send(ctx context.Context) (url string, err error) {
	if err := p.Nothing(); err != nil {
		return "", err
	}
	now := *p
	now.draft, err = p.compose(ctx)
	if err != nil {
		return "", err
	}
	if err := now.Nothing(); err != nil {
		return "", err
	}
	if idsOf(now.draft.Included) != idsOf(p.draft.Included) {
		return "", errors.New("some of this has been posted meanwhile, so nothing was sent; post again to see what is left")
	}
	url, err = p.publish(ctx)
	if url != "" {
		// It is posted by now, so a full disk must not look like a failure.
		_ = p.ledger.record(p.draft.Included, p.pr.Name())
	}
	return url, err
}

// publish gives an address if anything was posted, also when the rest then failed.
func (p *Plan) publish(ctx context.Context) (url string, err error) {
	if p.draft.HasReview {
		url, err = p.pr.Post(ctx, p.draft.Review)
		if err != nil {
			return "", err
		}
	}
	for _, comment := range p.draft.OnFiles {
		address, err := p.pr.PostOnFile(ctx, comment)
		if err != nil && url != "" {
			return url, fmt.Errorf("%s is posted, but not your comment on the file %s, so post again. For that comment, %w", url, comment.Path, err)
		}
		if err != nil {
			return "", err
		}
		url = cmp.Or(url, address)
	}
	return url, nil
}

func idsOf(items []Item) string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return strings.Join(ids, ", ")
}
