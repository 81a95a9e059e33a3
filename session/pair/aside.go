package pair

import (
	"cmp"
	"context"

	"pairhelm/codex"
	"pairhelm/session/pair/brief"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/journal"
	"pairhelm/session/pair/reviewer"
	"pairhelm/session/withhold"
)

// Ask puts a question about a finding to the reviewer, and keeps the answer with it.
func (p *Project) Ask(ctx context.Context, id string, f finding.Finding, question string) error {
	return p.inTurn(ctx, Trigger{}, func() error {
		pairing, err := p.Pairings.stillOpen(id)
		m, markerErr := p.Markers.Nearest()
		if err := cmp.Or(err, markerErr); err != nil {
			return err
		}
		rev, err := p.reviewerAt(ctx, pairing, cmp.Or(pairing.Target, pairing.Baseline))
		if err != nil {
			return err
		}
		defer rev.CleanUp()
		request := codex.Request{Prompt: rev.Mask(brief.Question(f, question)), Timeout: m.Timeout}
		result, err := p.call(ctx, rev, pairing, Trigger{}, "a question about "+f.ID, request)
		if err != nil {
			return err
		}
		reply := rev.Reply(question, result)
		return p.Journal.Append(journal.Record{
			Pairing: pairing.ID,
			Replied: &journal.Replied{Call: journal.CallOf(result), Finding: f.ID, Reply: reply},
		})
	})
}

// Request is a read-only run of Codex apart from the reviewer's thread, such as for a fix.
type Request struct {
	Prompt, Schema string
	Thread         string // That of an earlier request, to go on with.
	Progress       func(text string)
}

// RunAside runs a request with a pairing's model, on a copy of the checkout's files as
// they are now. The caller has asked the user.
func (p *Project) RunAside(ctx context.Context, pairing *journal.Pairing, request Request) (result codex.Result, err error) {
	trigger := Trigger{Progress: request.Progress}
	err = p.inTurn(ctx, trigger, func() error {
		m, markerErr := p.Markers.Nearest()
		repo, repoErr := p.Checkout.Repo(ctx)
		if err := cmp.Or(markerErr, repoErr); err != nil {
			return err
		}
		tree, err := repo.Snapshot(ctx)
		if err != nil {
			return err
		}
		rev, err := p.reviewerAt(ctx, journal.OrNone(pairing), tree)
		if err != nil {
			return err
		}
		defer rev.CleanUp()
		result, err = rev.Run(ctx, codex.Request{
			Prompt:  request.Prompt,
			Schema:  request.Schema,
			Model:   pairing.Model,
			Effort:  pairing.Effort,
			Thread:  request.Thread,
			Keep:    true,
			Timeout: m.Timeout,
			OnEvent: func(event codex.Event) { trigger.tell(event.String()) },
		})
		return err
	})
	return result, err
}

func (p *Project) reviewerAt(ctx context.Context, pairing *journal.Pairing, tree string) (*reviewer.Reviewer, error) {
	contents, err := p.planner().Contents(ctx, pairing, tree)
	if err != nil {
		return nil, err
	}
	return p.Workspace.Prepare(ctx, contents)
}

// Withholds picks out the paths that a pairing's reviewer may not see.
func (p *Project) Withholds(ctx context.Context, pairing *journal.Pairing, paths []string) ([]withhold.Withheld, error) {
	return p.planner().Withholds(ctx, journal.OrNone(pairing), paths)
}
