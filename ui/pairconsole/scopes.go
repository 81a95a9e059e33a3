package pairconsole

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair"
	"pairhelm/ui/kit"
)

// scopeQuestion is a scope that needs a name typed.
type scopeQuestion struct {
	title, preset, example string
	scope                  func(answer string) (pair.Scope, error)
}

func (c *Console) askScope(q scopeQuestion, choose func(pair.Scope) tea.Cmd) func() tea.Cmd {
	return kit.Just(func() {
		c.dialogs.Show(&kit.Prompt{Title: q.title, Input: kit.NewInput(q.preset, q.example),
			Check: func(answer string) error {
				_, err := q.scope(answer)
				return cmp.Or(notEmpty(answer), err)
			},
			OnEnter: func(answer string) tea.Cmd {
				scope, _ := q.scope(answer)
				return choose(scope)
			}})
	})
}

// addLocalScopes offers every scope that needs no network.
func (c *Console) addLocalScopes(menu *kit.Menu, choose func(pair.Scope) tea.Cmd) {
	base := cmp.Or(c.baseBranch, "main")
	since := scopeQuestion{title: "Since it left which branch?", preset: base, scope: func(name string) (pair.Scope, error) { return pair.Scope{Since: name}, nil }}
	committed := scopeQuestion{title: "Base branch", preset: base, scope: func(name string) (pair.Scope, error) { return pair.Scope{Base: name}, nil }}
	commit := scopeQuestion{title: "Commit", preset: "HEAD", scope: func(name string) (pair.Scope, error) { return pair.Scope{Commit: name}, nil }}
	span := scopeQuestion{title: "Range of commits", example: "such as HEAD~3..HEAD", scope: rangeScope}

	menu.Add("Uncommitted work", "with new files", func() tea.Cmd { return choose(pair.Scope{}) })
	menu.Add("Staged work", "", func() tea.Cmd { return choose(pair.Scope{Staged: true}) })
	menu.Add("This branch…", "since its base, with uncommitted work", c.askScope(since, choose))
	menu.Add("Its commits alone…", "against a base", c.askScope(committed, choose))
	menu.Add("One commit…", "", c.askScope(commit, choose))
	menu.Add("A range…", "A..B", c.askScope(span, choose))
}

func rangeScope(answer string) (pair.Scope, error) {
	if !strings.Contains(answer, "..") {
		return pair.Scope{}, errors.New("a range is two commits with .. between them")
	}
	return pair.Scope{Commit: answer}, nil
}

func pullRequestScope(answer string) (pair.Scope, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(answer, "#"))
	if err != nil || number < 1 {
		return pair.Scope{}, errors.New("type the pull request's number, such as 41")
	}
	return pair.Scope{PR: number}, nil
}

// pickScope changes what the sheet would send.
func (c *Console) pickScope() {
	terms := c.sheet.terms
	choose := func(scope pair.Scope) tea.Cmd {
		terms.Scope = scope
		return c.askConsent(terms)
	}
	menu := &kit.Menu{Title: "What is to be reviewed?"}
	c.addLocalScopes(menu, choose)
	menu.Add("A pull request…", "through gh, with no checkout", c.askScope(scopeQuestion{title: "Pull request", example: "its number", scope: pullRequestScope}, choose))
	paths := strings.Join(terms.Paths, ", ")
	menu.Add("Only some paths…", cmp.Or(paths, "within the scope"),
		c.amend("Files or folders from the root, with commas between", paths, func(t *pair.Terms, text string) { t.Paths = commaList(text) }))
	c.dialogs.Show(menu)
}

func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item := strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// pickWhatToBrowse shows any work on the Changes tab, with no pairing. Nothing is sent.
func (c *Console) pickWhatToBrowse() {
	show := func(chosen choice) tea.Cmd {
		c.choose(chosen)
		return c.reloadAfterChange()
	}
	menu := &kit.Menu{Title: "Which changes do you want to read?"}
	c.addLocalScopes(menu, func(scope pair.Scope) tea.Cmd { return show(choice{browsing: true, scope: scope}) })
	if len(c.history) > 0 {
		menu.Add("The latest pairing's", c.history[0].Scope, func() tea.Cmd { return show(choice{}) })
	}
	c.dialogs.Show(menu)
}

// scopeContext words the branch and the scope briefly, for the title line.
func scopeContext(branch string, scope pair.Scope) string {
	switch {
	case scope.PR != 0:
		return "PR #" + strconv.Itoa(scope.PR)
	case scope.Commit != "":
		return scope.Commit
	case scope.Staged:
		return strings.TrimSpace(branch + " staged")
	case scope.Since != "" || scope.Base != "":
		return cmp.Or(branch, "HEAD") + " since " + cmp.Or(scope.Since, scope.Base)
	}
	return branch
}
