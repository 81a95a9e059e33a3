package pair

import (
	"cmp"
	"context"
	"fmt"

	"pairhelm/codex"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/scope"
	"pairhelm/session/pair/view"
)

// AskAbout puts a question about some lines of a pairing's work, or with none of the
// uncommitted work, to a reviewer of its own. The caller has the user's consent to the terms.
// The answer is kept on the lines.
func (p *Project) AskAbout(ctx context.Context, terms consent.Terms, subject *journal.Pairing, question view.Comment, progress func(text string)) error {
	terms, err := terms.Checked()
	if err != nil {
		return err
	}
	draft, err := p.Viewer.DraftComment(ctx, subject, question)
	if err != nil {
		return err
	}
	trigger := Trigger{Progress: progress}
	return p.inTurn(ctx, trigger, func() error {
		m, markerErr := p.Markers.Nearest()
		work, err := p.placed(ctx, subject)
		if err := cmp.Or(markerErr, err); err != nil {
			return err
		}
		work.Includes = terms.Includes
		contents, err := p.planner().Contents(ctx, work, work.Target)
		if err != nil {
			return err
		}
		if contents.Withheld(draft.File) {
			return fmt.Errorf("%s is kept from Codex, so nothing was sent; ask about another file", draft.File)
		}
		rev, err := p.Workspace.Prepare(ctx, contents)
		if err != nil {
			return err
		}
		defer rev.CleanUp()
		// Only the whole file shows some lines to be part of a secret.
		masked := rev.MaskFile(draft.File, draft.Source)
		result, err := rev.Run(ctx, codex.Request{
			Prompt:  rev.Mask(brief.QuestionOnLines(draft.Finding, masked)),
			Model:   terms.Model,
			Effort:  terms.Effort,
			Timeout: m.Timeout,
			OnEvent: func(event codex.Event) { trigger.tell(event.String()) },
		})
		if err != nil {
			return err
		}
		draft.Question = true
		draft.Replies = []finding.Reply{rev.Reply(draft.Body, result)}
		_, err = p.Viewer.SaveComment(draft.Finding)
		return err
	})
}

// placed gives a copy of a pairing whose origin and target are those of its work as it is now.
func (p *Project) placed(ctx context.Context, pairing *journal.Pairing) (*journal.Pairing, error) {
	work := journal.OrNone(pairing).Clone()
	repo, err := p.Checkout.Repo(ctx)
	if err != nil {
		return nil, err
	}
	span, err := work.Scope.Resolve(ctx, repo, scope.ResolveInput{Position: work.Position})
	work.Placed = true
	work.Origin = span.Origin
	work.Target = span.Target
	return work, err
}
