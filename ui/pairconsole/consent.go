package pairconsole

import (
	"cmp"
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/codex"
	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/scope"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/sheet"
)

// askConsent opens the sheet for a new pairing or standing consent, or changes its terms.
func (c *Console) askConsent(terms consent.Terms) tea.Cmd {
	if c.sheet == nil {
		return c.openSheet(sheet.New(terms))
	}
	changed := *c.sheet
	changed.Terms = terms
	return c.openSheet(&changed)
}

// openSheet shows a sheet, and works out in the background what it would send.
func (c *Console) openSheet(s *sheet.Sheet) tea.Cmd {
	c.sheet = s
	project := c.Project
	prepare := s.Prepare()
	return c.do(func(ctx context.Context) then {
		keep := prepare(ctx, project)
		return func(c *Console) tea.Cmd {
			keep()
			c.redraw()
			return nil
		}
	})
}

func (c *Console) sheetKeys() kit.Keymap {
	s := c.sheet
	move := kit.Binding{Keys: kit.Keys("up down k j")}
	agree := kit.Binding{Keys: kit.Keys("y"), Help: "Agree, and start",
		Hint: "agree", Pinned: true, Do: c.agree, Blocked: c.whyNotAgree}
	cancel := kit.Binding{Keys: kit.Keys("n esc"), Help: "Cancel; nothing is sent",
		Hint: "cancel", Pinned: true, Do: c.cancelSheet}
	leaveOut := kit.Binding{Keys: kit.Keys("space"), Help: "Leave the file out, or take it back in",
		Hint: s.LeaveOutHint(), Do: c.leaveOut, Blocked: s.WhyNotLeaveOut}
	widen := kit.Binding{Keys: kit.Keys("w"), Help: "Widen the scope, or keep to it",
		Hint: s.WidenHint(), Do: c.toggleWiden, Blocked: s.WhyNotWiden}
	prompt := kit.Binding{Keys: kit.Keys("v"), Help: "View the exact prompt",
		Hint: "prompt", Do: kit.Just(c.viewPrompt), Blocked: c.whyNotAgree}
	scope := kit.Binding{Keys: kit.Keys("s"), Help: "Choose the scope, a pull request or paths",
		Hint: "scope", Do: kit.Just(c.pickScope)}
	note := kit.Binding{Keys: kit.Keys("t"), Help: "Type a note on the task", Hint: "note", Do: kit.Just(c.amendNote)}
	model := kit.Binding{Keys: kit.Keys("m"), Help: "Choose another model or effort",
		Hint: "model", Do: func() tea.Cmd { return c.chooseReviewer(s.Terms) }}
	include := kit.Binding{Keys: kit.Keys("i"), Help: "Name include directories",
		Hint: "include", Do: kit.Just(c.amendIncludes)}
	help := kit.Binding{Keys: kit.Keys("?"),
		Hint: "help", Pinned: true, Do: kit.Just(func() { c.showGuide(c.sheetKeys().Guide) })}

	switch s.Kind {
	case sheet.Standing:
		return kit.Keymap{move, agree, cancel, model, include, help}
	case sheet.Checkpoint:
		note.Do = kit.Just(c.amendCheckpointNote)
		return kit.Keymap{move, agree, cancel, widen, prompt, note, help}
	default:
		return kit.Keymap{move, agree, cancel, leaveOut, prompt, scope, note, model, include, help}
	}
}

// chooseReviewer leads to the consent sheet.
func (c *Console) chooseReviewer(terms consent.Terms) tea.Cmd {
	return c.chooseModel("Which model reviews?", terms, c.askConsent)
}

// chooseModel has the user pick from the account's models, and remembers the choice.
func (c *Console) chooseModel(question string, terms consent.Terms, next func(consent.Terms) tea.Cmd) tea.Cmd {
	if c.sheet == nil {
		terms.Model, terms.Effort = c.state.LastReviewer()
	}
	picked := func(terms consent.Terms) tea.Cmd {
		remember := c.save(save{write: func(context.Context) error { return terms.Remember() }})
		return tea.Batch(remember, next(terms))
	}
	runner := c.Runner
	marker := c.state.Marker
	c.say(kit.Info, "Asking Codex for its models…")
	return c.do(func(ctx context.Context) then {
		models, err := runner.Models(ctx)
		model, effort := marker.Suggest()
		return func(c *Console) tea.Cmd {
			// Without a catalogue an id can still be typed, but not without Codex.
			if err != nil && codex.Describe(err).Kind == codex.KindMissing {
				return c.fail(err)
			}
			c.notice = kit.Notice{}
			if c.dialogs.Open() {
				// The user has turned to something else, and may be typing.
				return nil
			}
			terms.Model = cmp.Or(terms.Model, model)
			terms.Effort = cmp.Or(terms.Effort, effort)
			picker.Reviewer{Dialogs: &c.dialogs, Terms: terms, Picked: picked}.Ask(question, models, err)
			return nil
		}
	})
}

// pickScope changes what the sheet would send.
func (c *Console) pickScope() {
	terms := c.sheet.Terms
	scopes := picker.Scope{Dialogs: &c.dialogs, BaseBranch: c.state.BaseBranch, Picked: func(scope scope.Scope) tea.Cmd {
		terms.Scope = scope
		return c.askConsent(terms)
	}}
	menu := scopes.Menu("What is to be reviewed?")
	scopes.AddPullRequest(menu)
	menu.Add("Only some paths…", cmp.Or(strings.Join(terms.Paths, ", "), "within the scope"), kit.Just(c.amendPaths))
	c.dialogs.Show(menu)
}

func (c *Console) amendNote() {
	c.amend("What is this change for?", c.sheet.Terms.Note, func(t *consent.Terms, text string) { t.Note = text })
}

func (c *Console) amendPaths() {
	c.amend("Files or folders from the root, with commas between", strings.Join(c.sheet.Terms.Paths, ", "),
		func(t *consent.Terms, text string) { t.Paths = commaList(text) })
}

func (c *Console) amendIncludes() {
	c.amend("Folders to point the reviewer to, with commas between", strings.Join(c.sheet.Terms.Includes, ", "),
		func(t *consent.Terms, text string) { t.Includes = commaList(text) })
}

// amend asks for a text, and sets it in the sheet's terms.
func (c *Console) amend(title, value string, set func(*consent.Terms, string)) {
	c.dialogs.Show(&kit.Prompt{
		Title: title,
		Input: kit.NewInput(value, "optional"),
		OnEnter: func(text string) tea.Cmd {
			terms := c.sheet.Terms
			set(&terms, text)
			return c.askConsent(terms)
		},
	})
}

func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item := strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (c *Console) cancelSheet() tea.Cmd {
	c.sheet = nil
	return c.say(kit.Info, "Cancelled; nothing was sent")
}

func (c *Console) whyNotAgree() string {
	if c.sheet.Kind == sheet.Standing {
		return c.sheet.WhyNotAgree()
	}
	return cmp.Or(c.sheet.WhyNotAgree(), c.whyNotReview())
}

func (c *Console) agree() tea.Cmd {
	project := c.Project
	agreed := c.sheet
	c.sheet = nil
	switch agreed.Kind {
	case sheet.Standing:
		return c.saveAndSay("Automatic reviews are allowed; A revokes that", func() error { return project.Allow(agreed.Terms, finding.User) })
	case sheet.Checkpoint:
		return c.startCheckpoint(agreed.Plan)
	default:
		return c.start(agreed.Plan)
	}
}

func (c *Console) leaveOut() tea.Cmd {
	if c.sheet.WhyNotLeaveOut() != "" {
		return nil
	}
	c.sheet.Reveal(c.layout.BodyRows)
	return c.askConsent(c.sheet.WithFileToggled())
}

func (c *Console) viewPrompt() {
	var prompts []string
	for _, request := range c.sheet.Plan.Requests {
		prompts = append(prompts, request.Prompt)
	}
	c.dialogs.Show(&kit.Pager{
		Title: "The exact prompt",
		Lines: func(th *kit.Theme, width int) []string {
			return ruledText(th, strings.Join(prompts, "\n──── next request ────\n\n"), width)
		},
	})
}
