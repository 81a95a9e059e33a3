package flow

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/post"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/tasks"
)

// Post puts accepted findings and comments on the pull request.
type Post struct{ Env *Env }

// WhyNot is empty when Start can run.
func (p *Post) WhyNot() string {
	if len(p.Env.State.Findings()) == 0 {
		return "Nothing to post; a accepts a finding, and c adds a comment"
	}
	return p.Env.Jobs.NeedIdle()
}

// Start reads the pull request, and shows exactly what would be posted on it.
func (p *Post) Start() tea.Cmd { return p.Env.Saves.After(p.plan) }

func (p *Post) plan() tea.Cmd {
	env := p.Env
	pairing := env.State.Pairing
	var plan *post.Plan
	read := func(ctx context.Context) (err error) {
		plan, err = env.Project.Poster.Plan(ctx, pairing, post.Options{})
		return err
	}
	return env.Jobs.Try(tasks.Preparing, read, func() tea.Cmd {
		if why := plan.Nothing(); why != nil {
			return env.Status.Say(kit.Warning, kit.Sentence(why.Error()))
		}
		env.Dialogs.Show(&kit.Pager{
			Title: plan.Question(),
			Yes:   "post",
			Lines: func(th *kit.Theme, width int) []string { return ruledText(th, plan.Text(), width) },
			OnYes: func() tea.Cmd { return p.post(plan) },
		})
		return nil
	})
}

func (p *Post) post(plan *post.Plan) tea.Cmd {
	env := p.Env
	var url string
	send := func(ctx context.Context) (err error) {
		url, err = env.Project.Poster.Send(ctx, plan)
		return err
	}
	return env.Jobs.Try(tasks.Posting, send, func() tea.Cmd { return env.Status.Say(kit.Success, "Posted: "+url) })
}
