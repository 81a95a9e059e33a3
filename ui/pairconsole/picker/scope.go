package picker

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
)

// Scope asks which work is meant.
type Scope struct {
	Dialogs    *kit.Dialogs
	BaseBranch string
	Picked     func(scope.Scope) tea.Cmd
}

// Menu offers every scope that needs no network.
func (p Scope) Menu(title string) *kit.Menu {
	base := cmp.Or(p.BaseBranch, "main")
	since := question{title: "Since it left which branch?", preset: base, parse: sinceScope}
	committed := question{title: "Base branch", preset: base, parse: baseScope}
	commit := question{title: "Commit", preset: "HEAD", parse: commitScope}
	commits := question{title: "Range of commits", example: "such as HEAD~3..HEAD", parse: rangeScope}

	menu := &kit.Menu{Title: title}
	menu.Add("Uncommitted work", "with new files", func() tea.Cmd { return p.Picked(scope.Scope{}) })
	menu.Add("Staged work", "", func() tea.Cmd { return p.Picked(scope.Scope{Kind: scope.Staged}) })
	menu.Add("This branch…", "since its base, with uncommitted work", p.ask(since))
	menu.Add("Its commits alone…", "against a base", p.ask(committed))
	menu.Add("One commit…", "", p.ask(commit))
	menu.Add("A range…", "A..B", p.ask(commits))
	return menu
}

// AddPullRequest offers a pull request too.
func (p Scope) AddPullRequest(menu *kit.Menu) {
	number := question{title: "Pull request", example: "its number", parse: pullRequestScope}
	menu.Add("A pull request…", "through gh, with no checkout", p.ask(number))
}

// question is a scope that needs a name typed.
type question struct {
	title, preset, example string
	parse                  func(answer string) (scope.Scope, error)
}

func (p Scope) ask(q question) func() tea.Cmd {
	return kit.Just(func() {
		p.Dialogs.Show(&kit.Prompt{
			Title: q.title,
			Input: kit.NewInput(q.preset, q.example),
			Check: func(answer string) error {
				_, err := q.parse(answer)
				return cmp.Or(NotEmpty(answer), err)
			},
			OnEnter: func(answer string) tea.Cmd {
				scope, _ := q.parse(answer)
				return p.Picked(scope)
			},
		})
	})
}

// NotEmpty is the check of a prompt that needs an answer.
func NotEmpty(answer string) error {
	if answer == "" {
		return errors.New("type something, or press Escape")
	}
	return nil
}

func sinceScope(branch string) (scope.Scope, error) {
	return scope.Scope{Kind: scope.Branch, Ref: branch}, nil
}

func baseScope(branch string) (scope.Scope, error) {
	return scope.Scope{Kind: scope.BranchCommits, Ref: branch}, nil
}

func commitScope(commit string) (scope.Scope, error) { return scope.OfCommits(commit), nil }

func rangeScope(answer string) (scope.Scope, error) {
	if !strings.Contains(answer, "..") {
		return scope.Scope{}, errors.New("a range is two commits with .. between them")
	}
	return scope.OfCommits(answer), nil
}

func pullRequestScope(answer string) (scope.Scope, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(answer, "#"))
	if err != nil || number < 1 {
		return scope.Scope{}, errors.New("type the pull request's number, such as 41")
	}
	return scope.Scope{Kind: scope.PullRequest, PR: number}, nil
}
