package post

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pairhelm/session/pair/github"
	"pairhelm/session/snapshot"
)

// ErrNothing means that there is nothing, or nothing new, to post.
var ErrNothing = errors.New("nothing to post")

// Request is what the user asks to post.
type Request struct {
	Number   int    // Of the pull request; 0 is that of the current branch.
	Reviewed string // The commit that was reviewed; empty if that was uncommitted work.
	Reviewer string
	Caveat   string
	Items    []Item // Not yet located.
	Remarks  []string
	Ledger   Ledger
}

// Plan is exactly what would be posted.
type Plan struct {
	pr        github.PullRequest
	ledger    Ledger
	source    Source
	draft     Draft
	stale     []Item // Comments on code that is gone.
	elsewhere []Item // Comments that another pull request has.
	unrelated []Item // Comments from other work, on files that the pull request does not change.
	remarks   []string
}

// Prepare reads the pull request, and makes the review. It posts nothing.
func Prepare(ctx context.Context, repo *snapshot.Repo, root string, request Request) (*Plan, error) {
	pr, err := github.View(ctx, root, request.Number)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		pr:      pr,
		ledger:  request.Ledger,
		source:  Source{Reviewer: request.Reviewer, Caveat: request.Caveat, Items: request.Items},
		remarks: request.Remarks,
	}
	if err := plan.dropCommentsPostedElsewhere(); err != nil {
		return nil, err
	}
	if !AnySelected(plan.source.Items) {
		return plan, nil
	}
	if err := plan.place(ctx, repo, request.Reviewed); err != nil {
		return nil, err
	}
	plan.dropStaleComments()
	plan.dropUnrelatedComments()
	plan.draft, err = plan.compose(ctx)
	return plan, err
}

// AnySelected reports whether any of the items is to be posted.
func AnySelected(items []Item) bool {
	return slices.ContainsFunc(items, func(item Item) bool { return item.Selected })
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

func (p *Plan) dropCommentsPostedElsewhere() error {
	postedTo, err := p.ledger.postedTo()
	p.elsewhere = p.deselect(func(item Item) bool {
		name := postedTo[ledgerKey(item)]
		return name != "" && name != p.pr.Name()
	})
	return err
}

// dropStaleComments leaves out comments on code that is neither in the checkout nor in the
// pull request. They have been dealt with, or were written on another branch.
func (p *Plan) dropStaleComments() {
	p.stale = p.deselect(func(item Item) bool { return item.Comment && item.Stale && !item.Located })
}

func (p *Plan) dropUnrelatedComments() {
	changed := p.source.Diffs[0].files
	p.unrelated = p.deselect(func(item Item) bool { return item.WrittenElsewhere && !changed[item.File] })
}

// compose leaves out what the pull request has at this moment.
func (p *Plan) compose(ctx context.Context) (Draft, error) {
	posted, err := p.pr.Posted(ctx)
	if err != nil {
		return Draft{}, err
	}
	source := p.source
	source.Posted = posted
	return Compose(source), nil
}

// Nothing says why there is nothing to post, or is nil when there is something.
func (p *Plan) Nothing() error {
	switch {
	case len(p.draft.Included) > 0:
		return nil
	case len(p.draft.Repeated) > 0:
		return fmt.Errorf("%w: %s already has %s", ErrNothing, p.pr.Name(), idsOf(p.draft.Repeated))
	case len(p.stale) > 0:
		return fmt.Errorf("%w: the code of %s is gone", ErrNothing, idsOf(p.stale))
	case len(p.unrelated) > 0:
		return fmt.Errorf("%w: you wrote %s for other work, on files that %s does not change", ErrNothing, idsOf(p.unrelated), p.pr.Name())
	case len(p.elsewhere) > 0:
		return fmt.Errorf("%w: another pull request has %s; edit a comment to post it here too", ErrNothing, idsOf(p.elsewhere))
	}
	return fmt.Errorf("%w; accept a finding, or add a comment of your own", ErrNothing)
}

// Text is the review exactly as it will be posted, after where it goes and what is left out.
func (p *Plan) Text() string {
	lines := []string{
		fmt.Sprintf("To         %s, %q, under gh's login", p.pr.URL, p.pr.Title),
		fmt.Sprintf("On commit  %.12s", p.source.Commit),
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
	leftOut(p.unrelated, "your comments from other work, on files that it does not change")
	leftOut(p.elsewhere, "your comments that another pull request has")
	leftOut(p.draft.Overflow, "for which this review has no room; post again afterwards")
	return strings.Join(lines, "\n") + "\n\n" + p.draft.Text()
}

// Question asks for the user's consent.
func (p *Plan) Question() string {
	return fmt.Sprintf("Post %s to %s?", count(len(p.draft.Included), "comment"), p.pr.Name())
}

// Send posts the plan, and gives the review's address. It first looks again at what the
// pull request has, since the user may have taken long to agree.
func Send(ctx context.Context, plan *Plan) (url string, err error) {
	if err := plan.Nothing(); err != nil {
		return "", err
	}
	now := *plan
	now.draft, err = plan.compose(ctx)
	if err != nil {
		return "", err
	}
	if err := now.Nothing(); err != nil {
		return "", err
	}
	if !slices.Equal(now.draft.Included, plan.draft.Included) {
		return "", errors.New("some of this has been posted meanwhile, so nothing was sent; post again to see what is left")
	}
	url, err = plan.pr.Post(ctx, plan.draft.Review)
	if err == nil {
		// It is posted by now, so a full disk must not look like a failure.
		_ = plan.ledger.record(plan.draft.Included, plan.pr.Name())
	}
	return url, err
}

func idsOf(items []Item) string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return strings.Join(ids, ", ")
}
