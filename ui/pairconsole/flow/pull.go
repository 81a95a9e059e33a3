package flow

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/github"
	"pairhelm/session/pair/pull"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/card"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/state"
	"pairhelm/ui/pairconsole/tasks"
)

// Pull reads a pull request's description and threads, and answers those.
type Pull struct {
	Env  *Env
	Send *Send
	// OnChange runs when the threads must be drawn again, and OnOpen once a pull request's
	// changes have been read.
	OnChange, OnOpen func()

	request *pull.Request   // The one that was read last.
	toggled map[string]bool // The threads that the user has folded or unfolded.
}

// Shown is the pull request whose changes are on the screen, if it has been read.
func (p *Pull) Shown() *pull.Request {
	if p.request == nil || p.request.Number != p.Env.State.Scope.PR {
		return nil
	}
	return p.request
}

// Threads gives those of the pull request that is shown.
func (p *Pull) Threads() []github.Thread {
	if p.Shown() == nil {
		return nil
	}
	threads := slices.Clone(p.request.Threads)
	if p.Env.State.Subject().Target != p.request.HeadCommit {
		// Their lines are those of a later commit than the one that is shown.
		for i := range threads {
			threads[i].Outdated = true
		}
	}
	return threads
}

// Folded reports a thread that takes one row.
func (p *Pull) Folded(thread github.Thread) bool {
	return (thread.Resolved || thread.Outdated) != p.toggled[thread.ID]
}

// ToggleFold folds or unfolds a thread.
func (p *Pull) ToggleFold(thread github.Thread) {
	p.toggled[thread.ID] = !p.toggled[thread.ID]
	p.OnChange()
}

// WhyNot is empty when the work on the screen is a pull request's.
func (p *Pull) WhyNot() string {
	return kit.When(p.Env.State.Scope.PR == 0, "This is no pull request; s opens one")
}

// Open fetches a pull request, and turns the screen to it.
func (p *Pull) Open(number int) tea.Cmd { return p.read(number, p.Show) }

// Show turns the screen to a pull request that has been fetched.
func (p *Pull) Show(request *pull.Request) tea.Cmd {
	p.keep(request)
	p.Env.Feed.Choose(state.Choice{Browsing: true, Scope: request.Work.Scope, PullRequest: request.Work})
	return p.Env.Feed.OnceRead(kit.Just(p.OnOpen))
}

// Refresh reads the pull request again. A pairing stays on the commit that it reviewed.
func (p *Pull) Refresh() tea.Cmd {
	return p.read(p.Env.State.Scope.PR, func(request *pull.Request) tea.Cmd {
		p.keep(request)
		said := p.Env.Status.Say(kit.Success, "The pull request is read again")
		if p.Env.State.Pairing != nil {
			return said
		}
		p.Env.Feed.Choose(state.Choice{Browsing: true, Scope: request.Work.Scope, PullRequest: request.Work})
		return tea.Batch(said, p.Env.Feed.ReloadAfterChange())
	})
}

// OnceRead runs an action when the pull request of the pairing on the screen has been read.
func (p *Pull) OnceRead(action func() tea.Cmd) tea.Cmd {
	if p.Shown() != nil {
		return action()
	}
	return p.read(p.Env.State.Scope.PR, func(request *pull.Request) tea.Cmd {
		p.keep(request)
		return action()
	})
}

func (p *Pull) read(number int, then func(*pull.Request) tea.Cmd) tea.Cmd {
	var request *pull.Request
	fetch := func(ctx context.Context) (err error) {
		request, err = pull.Open(ctx, p.Env.Project.Checkout, number)
		return err
	}
	return p.Env.Jobs.Try(tasks.Fetching, fetch, func() tea.Cmd { return then(request) })
}

func (p *Pull) keep(request *pull.Request) {
	if p.toggled == nil {
		p.toggled = map[string]bool{}
	}
	p.request = request
	p.OnChange()
}

// Describe shows the whole description, and the threads on files that are no longer changed.
func (p *Pull) Describe() tea.Cmd {
	request := p.request
	isChanged := func(thread github.Thread) bool {
		return slices.ContainsFunc(p.Env.State.Files, func(file state.File) bool { return file.Path == thread.Path })
	}
	elsewhere := slices.DeleteFunc(p.Threads(), isChanged)
	p.Env.Dialogs.Show(&kit.Pager{Title: card.Byline(request), Lines: func(th *kit.Theme, width int) []string {
		lines := slices.Concat(kit.Inline(th, th.Bold, request.Title, width), kit.Styled(th.Muted, request.URL+"\n", width), card.Prose(th, request.Body, width))
		for _, thread := range elsewhere {
			place := kit.Styled(th.Muted, "\nOn "+pull.Place(thread)+", which is not among the changes:", width)
			lines = slices.Concat(lines, place, card.DrawThread(th, thread, width))
		}
		return lines
	}})
	return nil
}

// Reply asks for a reply, and posts it.
func (p *Pull) Reply(thread github.Thread) {
	request := p.request
	prompt := &kit.Prompt{
		Title:    "Reply on GitHub, on " + pull.Place(thread),
		Lines:    kit.NewTextArea("", "your reply"),
		Precious: true,
		Verb:     "post",
		Check:    picker.NotEmpty,
	}
	prompt.OnEnter = func(text string) tea.Cmd {
		again := func() { p.Env.Dialogs.Show(prompt) }
		if why := p.Env.Jobs.NeedNone(); why != "" {
			again()
			return p.Env.Status.Say(kit.Warning, why)
		}
		return p.change("Your reply is posted", func(ctx context.Context) error { return request.Answer(ctx, thread, text) }, again)
	}
	p.Env.Dialogs.Show(prompt)
}

// WhyNotResolve is empty when ToggleResolved can run.
func (p *Pull) WhyNotResolve(thread github.Thread) string {
	if !thread.CanToggle {
		return "GitHub does not let your account resolve or reopen this thread"
	}
	return p.Env.Jobs.NeedNone()
}

// ToggleResolved resolves a thread on GitHub, or opens it again.
func (p *Pull) ToggleResolved(thread github.Thread) tea.Cmd {
	request := p.request
	done := "The thread is resolved; H opens it again"
	if thread.Resolved {
		done = "The thread is open again"
	}
	delete(p.toggled, thread.ID)
	return p.change(done, func(ctx context.Context) error { return request.SetResolved(ctx, thread, !thread.Resolved) }, func() {})
}

// change writes to GitHub, and then reads the threads again.
func (p *Pull) change(done string, write func(context.Context) error, failed func()) tea.Cmd {
	request := p.request
	var readErr error
	call := func(ctx context.Context) error {
		err := write(ctx)
		if err == nil {
			request, readErr = request.WithNewThreads(ctx)
		}
		return err
	}
	return p.Env.Jobs.Begin(tasks.Posting, call, func(err error) tea.Cmd {
		p.keep(request)
		switch {
		case err != nil:
			failed()
		case readErr != nil:
			return p.Env.Status.Say(kit.Warning, done+", but the threads could not be read again: "+readErr.Error())
		}
		return p.Env.Status.Show(tasks.Outcome(done, err))
	})
}

// ShowPosted reads the threads again after a review was posted, and says so.
func (p *Pull) ShowPosted(done string) tea.Cmd {
	if p.Shown() == nil {
		return p.Env.Status.Say(kit.Success, done)
	}
	return p.change(done, func(context.Context) error { return nil }, func() {})
}

// Pick shows a thread as Pi would get it, and sends it if the user agrees. Other people's text
// reaches an agent in no other way.
func (p *Pull) Pick(thread github.Thread) {
	text := kit.Source(p.request.ForAgent(thread))
	p.Env.Dialogs.Show(&kit.Pager{
		Title: "Send this thread to Pi?",
		Yes:   "send",
		Lines: func(_ *kit.Theme, width int) []string { return kit.Wrap(text, width) },
		OnYes: func() tea.Cmd { return p.Send.Text(text, "the thread") },
	})
}
