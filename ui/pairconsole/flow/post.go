package flow

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/github"
	"pairhelm/session/pair/post"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/tasks"
)

// Post puts accepted findings and comments on the pull request, with the user's verdict.
type Post struct {
	Env *Env
	// OnPosted says that it is done.
	OnPosted func(done string) tea.Cmd

	body    string // The user's text for the review, which is kept until it is posted.
	bodyFor int    // The number of the pull request that was shown when it was written.
}

// Start reads the pull request, and shows exactly what would be posted on it.
func (p *Post) Start() tea.Cmd {
	return p.Env.Saves.After(func() tea.Cmd { return p.plan(github.CommentOnly) })
}

func (p *Post) plan(verdict github.Verdict) tea.Cmd {
	env := p.Env
	if p.bodyFor != env.State.Scope.PR {
		p.body = ""
		p.bodyFor = env.State.Scope.PR
	}
	subject := env.State.Subject()
	options := post.Options{Verdict: verdict, Body: p.body}
	if env.State.ReadFor.PullRequest != nil {
		options.PR = env.State.Scope.PR
	}
	var plan *post.Plan
	read := func(ctx context.Context) (err error) {
		plan, err = env.Project.Poster.Plan(ctx, subject, options)
		return err
	}
	return env.Jobs.Begin(tasks.Preparing, read, func(err error) tea.Cmd {
		switch {
		case errors.Is(err, post.ErrNeedsBody):
			p.askForBody("Say what must change", verdict)
		case err != nil:
			return env.Status.Show(tasks.Outcome("", err))
		case plan.Nothing() != nil && env.State.Scope.PR == 0 && p.body == "" && verdict == github.CommentOnly && plan.IsOwn():
			return env.Status.Say(kit.Warning, kit.Sentence(plan.Nothing().Error()))
		default:
			p.preview(plan, verdict)
		}
		return nil
	})
}

func (p *Post) preview(plan *post.Plan, verdict github.Verdict) {
	pager := &kit.Pager{
		Title: plan.Question(),
		Yes:   "post",
		Lines: func(th *kit.Theme, width int) []string { return ruledText(th, plan.Text(), width) },
		OnYes: func() tea.Cmd { return p.post(plan) },
		More:  p.choices(plan, verdict),
	}
	if why := plan.Nothing(); why != nil {
		pager.Title = "Your review"
		pager.Lines = func(_ *kit.Theme, width int) []string { return kit.Wrap(kit.Sentence(why.Error())+".", width) }
		pager.OnYes = nil
	}
	p.Env.Dialogs.Show(pager)
}

// choices are the verdicts other than the present one, and the review's text. Each shows the
// review again, and posts nothing.
func (p *Post) choices(plan *post.Plan, present github.Verdict) (keys kit.Keymap) {
	offer := func(key, hint string, verdict github.Verdict) {
		if verdict != present && !plan.IsOwn() {
			keys = append(keys, kit.Binding{Keys: kit.Keys(key), Hint: hint, Do: func() tea.Cmd { return p.plan(verdict) }})
		}
	}
	offer("a", "approve", github.Approve)
	offer("r", "request changes", github.RequestChanges)
	offer("c", "only comment", github.CommentOnly)
	write := func() { p.askForBody("Your text for the review", present) }
	return append(keys, kit.Binding{Keys: kit.Keys("t"), Hint: "text", Do: kit.Just(write)})
}

func (p *Post) askForBody(title string, verdict github.Verdict) {
	p.Env.Dialogs.Show(&kit.Prompt{
		Title:    title,
		Lines:    kit.NewTextArea(p.body, "it stands at the top of the review"),
		Precious: true,
		Verb:     "preview",
		OnEnter: func(text string) tea.Cmd {
			p.body = text
			return p.plan(verdict)
		},
	})
}

func (p *Post) post(plan *post.Plan) tea.Cmd {
	var url string
	send := func(ctx context.Context) (err error) {
		url, err = p.Env.Project.Poster.Send(ctx, plan)
		return err
	}
	return p.Env.Jobs.Try(tasks.Posting, send, func() tea.Cmd {
		p.body = ""
		return p.OnPosted("Posted: " + url)
	})
}
