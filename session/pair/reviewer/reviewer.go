// Package reviewer runs Codex in the reviewer's copy, where it can read nothing else of
// the project, and checks what it answers against the source.
package reviewer

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"pairhelm/codex"
	"pairhelm/session/git"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/session/sandbox"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// Contents says what the copy must hold.
type Contents struct {
	Tree, BeforeTree string
	Includes         []string // Folders to copy even if git ignores them.
	Withheld         func(path string) bool
	Masker           *withhold.Masker // The plan's, if there is a plan.
	Look             *sandbox.Look    // At the copy, if one was begun ahead.

	changed, before []string
}

// Add notes a change under review, whose earlier version the reviewer may read too.
func (c *Contents) Add(change git.Change) {
	c.changed = append(c.changed, change.Path)
	c.before = append(c.before, cmp.Or(change.OldPath, change.Path))
}

// Focus is what a partial copy is made around.
func (c Contents) Focus() []string {
	focus := slices.Clone(c.changed)
	for _, folder := range c.Includes {
		focus = append(focus, folder+"/")
	}
	return focus
}

// Workspace is where a project's reviewer works. Its user must hold the project's review lock.
type Workspace struct {
	Checkout *scope.Checkout
	State    string // The project's state folder.
}

// Copy is the reviewer's copy.
func (w Workspace) Copy() *sandbox.Copy { return sandbox.ReviewCopy(w.Checkout.Root) }

// Reviewer is Codex in a copy that is up to date.
type Reviewer struct {
	sandbox *sandbox.Sandbox
	copy    *sandbox.Copy
	root    string
	repo    *snapshot.Repo
}

// Prepare brings the copy up to date.
func (w Workspace) Prepare(ctx context.Context, contents Contents) (*Reviewer, error) {
	repo, err := w.Checkout.Repo(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := repo.WithFolders(ctx, contents.Tree, contents.Includes)
	if err != nil {
		return nil, err
	}
	box, err := sandbox.ForReview(ctx, w.Checkout.Root, repo, sandbox.Want{
		Tree:        tree,
		BeforeTree:  contents.BeforeTree,
		Changed:     contents.Focus(),
		BeforePaths: contents.before,
		Withheld:    contents.Withheld,
		Masker:      contents.Masker,
		Look:        contents.Look,
	})
	if err != nil {
		return nil, err
	}
	return &Reviewer{sandbox: box, copy: w.Copy(), root: w.Checkout.Root, repo: repo}, nil
}

// Run takes one turn in the copy. A reviewer whose every command was refused still answers,
// and finds nothing, so such an answer is a failure.
func (r *Reviewer) Run(ctx context.Context, req codex.Request) (codex.Result, error) {
	req.Timeout = cmp.Or(req.Timeout, codex.TimeLimit(req.Effort))
	result, err := r.sandbox.Run(ctx, req)
	if err == nil && result.Blind() && findsNothing(result.Answer) {
		err = codex.Errorf(codex.KindIncomplete, "every command of the reviewer's was refused, so it could not read the code, and its finding nothing means nothing; "+
			"run `pairhelm doctor`, and ask your administrator whether Codex's rules forbid commands such as cat and rg")
	}
	return result.Result, err
}

// findsNothing reports a review with an empty list of findings. A fix or a reply has no such list.
func findsNothing(answer string) bool {
	var review struct{ Findings []json.RawMessage }
	return json.Unmarshal([]byte(answer), &review) == nil && review.Findings != nil && len(review.Findings) == 0
}

// Mask masks what a person or a model wrote.
func (r *Reviewer) Mask(text string) string { return r.sandbox.Masker().Prose(text) }

// MaskFile masks a file's text as the copy does.
func (r *Reviewer) MaskFile(path, text string) string {
	masked, _ := r.sandbox.Masker().File(path, text)
	return masked
}

// Reply keeps an answer with its question, and says if Codex was not sent all of that.
func (r *Reviewer) Reply(question string, result codex.Result) finding.Reply {
	answer := r.Mask(result.Answer)
	if r.Mask(question) != question {
		answer += "\n\n(Part of your question looks like a secret, so Codex was sent a mask in its place.)"
	}
	return finding.Reply{Question: question, Answer: answer}
}

// CleanUp removes what the reviewer wrote.
func (r *Reviewer) CleanUp() { r.sandbox.Close() }
