package flow

import (
	"cmp"
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/pair/consent"
	"pairhelm/session/pair/scope"
	"pairhelm/session/withhold"
	"pairhelm/ui/kit"
	"pairhelm/ui/pairconsole/picker"
	"pairhelm/ui/pairconsole/sheet"
	"pairhelm/ui/pairconsole/tasks"
)

// Consent shows a sheet, and lets the user change its terms until they agree or cancel.
type Consent struct {
	Env   *Env
	Sheet *sheet.Sheet // Set while consent is asked.

	agreed func(*sheet.Sheet) tea.Cmd
}

// Ask shows a sheet. Agreed gets it as it was when the user agreed.
func (c *Consent) Ask(s *sheet.Sheet, agreed func(*sheet.Sheet) tea.Cmd) tea.Cmd {
	c.agreed = agreed
	return c.show(s)
}

// show works out in the background what a sheet would send.
func (c *Consent) show(s *sheet.Sheet) tea.Cmd {
	c.Sheet = s
	project := c.Env.Project
	prepare := s.Prepare()
	return tasks.Do(c.Env.Work, func(ctx context.Context) tasks.Then {
		return kit.Just(prepare(ctx, project))
	})
}

// change shows a changed copy of the sheet.
func (c *Consent) change(edit func(*sheet.Sheet)) tea.Cmd {
	if c.Sheet == nil {
		// It was cancelled while the models were being listed.
		return nil
	}
	changed := *c.Sheet
	edit(&changed)
	return c.show(&changed)
}

func (c *Consent) setTerms(terms consent.Terms) tea.Cmd {
	return c.change(func(s *sheet.Sheet) { s.Terms = terms })
}

// Keys are those of the sheet that is shown.
func (c *Consent) Keys() kit.Keymap {
	s := c.Sheet
	move := kit.Binding{Keys: kit.Keys("up down k j")}
	agree := kit.Binding{Keys: kit.Keys("y"), Help: "Agree, and start",
		Hint: "agree", Pinned: true, Do: c.agree, Blocked: c.whyNotAgree}
	cancel := kit.Binding{Keys: kit.Keys("n esc"), Help: "Cancel; nothing is sent",
		Hint: "cancel", Pinned: true, Do: c.cancel}
	leaveOut := kit.Binding{Keys: kit.Keys("space"), Help: "Leave the file out, or take it back in",
		Hint: s.LeaveOutHint(), Do: c.LeaveOut, Blocked: s.WhyNotLeaveOut}
	widen := kit.Binding{Keys: kit.Keys("w"), Help: "Widen the scope, or keep to it",
		Hint: s.WidenHint(), Do: c.toggleWiden, Blocked: s.WhyNotWiden}
	details := kit.Binding{Keys: kit.Keys("d"), Help: "Show all of the terms", Hint: "details", Pinned: true,
		Do: kit.Just(func() { c.Env.Dialogs.Show(&kit.Pager{Title: "The terms in full", Lines: s.Details}) })}
	prompt := kit.Binding{Keys: kit.Keys("v"), Help: "View the exact prompt",
		Hint: "prompt", Do: kit.Just(c.viewPrompt), Blocked: c.whyNotAgree}
	scope := kit.Binding{Keys: kit.Keys("s"), Help: "Choose the scope, a pull request or paths",
		Hint: "scope", Do: kit.Just(c.pickScope)}
	note := kit.Binding{Keys: kit.Keys("t"), Help: "Type a note on the task", Hint: "note", Do: kit.Just(c.amendNote)}
	model := kit.Binding{Keys: kit.Keys("m"), Help: "Choose another model or effort",
		Hint: "model", Do: func() tea.Cmd { return chooseModel(c.Env, whichReviewer, s.Terms, c.setTerms) }}
	include := kit.Binding{Keys: kit.Keys("i"), Help: "Name include directories",
		Hint: "include", Do: kit.Just(c.amendIncludes)}
	help := kit.Binding{Keys: kit.Keys("?"), Hint: "help", Pinned: true, Do: kit.Just(c.showGuide)}

	switch s.Kind {
	case sheet.Standing:
		return kit.Keymap{move, agree, cancel, details, model, include, help}
	case sheet.Checkpoint:
		return kit.Keymap{move, agree, cancel, details, widen, prompt, note, help}
	default:
		return kit.Keymap{move, agree, cancel, details, leaveOut, prompt, scope, note, model, include, help}
	}
}

func (c *Consent) showGuide() { c.Env.Dialogs.Show(&kit.Pager{Title: "Guide", Lines: c.Keys().Guide}) }

func (c *Consent) pickScope() {
	picked := func(scope scope.Scope) tea.Cmd {
		return c.change(func(s *sheet.Sheet) { s.Terms.Scope = scope })
	}
	scopes := picker.Scope{Dialogs: c.Env.Dialogs, BaseBranch: c.Env.State.BaseBranch, Picked: picked}
	menu := scopes.Menu("What is to be reviewed?")
	scopes.AddPullRequest(menu)
	menu.Add("Only some paths…", cmp.Or(strings.Join(c.Sheet.Terms.Paths, ", "), "within the scope"), kit.Just(c.amendPaths))
	c.Env.Dialogs.Show(menu)
}

func (c *Consent) amendNote() {
	if c.Sheet.Kind == sheet.Checkpoint {
		c.amend(checkpointNote, c.Sheet.Next.Note, func(s *sheet.Sheet, text string) { s.Next.Note = text })
		return
	}
	c.amend("What is this change for?", c.Sheet.Terms.Note, func(s *sheet.Sheet, text string) { s.Terms.Note = text })
}

func (c *Consent) amendPaths() {
	c.amend("Files or folders from the root, with commas between", strings.Join(c.Sheet.Terms.Paths, ", "),
		func(s *sheet.Sheet, text string) { s.Terms.Paths = commaList(text) })
}

func (c *Consent) amendIncludes() {
	c.amend("Folders to point the reviewer to, with commas between", strings.Join(c.Sheet.Terms.Includes, ", "),
		func(s *sheet.Sheet, text string) { s.Terms.Includes = commaList(text) })
}

// amend asks for a text, and sets it on the sheet.
func (c *Consent) amend(title, value string, set func(*sheet.Sheet, string)) {
	c.Env.Dialogs.Show(&kit.Prompt{
		Title: title,
		Input: kit.NewInput(value, "optional"),
		OnEnter: func(text string) tea.Cmd {
			return c.change(func(s *sheet.Sheet) { set(s, text) })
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

func (c *Consent) toggleWiden() tea.Cmd {
	return c.change(func(s *sheet.Sheet) { s.Next.Widen = !s.Next.Widen })
}

func (c *Consent) cancel() tea.Cmd {
	c.Sheet = nil
	return c.Env.Status.Say(kit.Info, "Cancelled; nothing was sent")
}

func (c *Consent) whyNotAgree() string {
	if c.Sheet.Kind == sheet.Standing {
		return c.Sheet.WhyNotAgree()
	}
	saving := kit.When(c.Env.Saves.Pending() > 0, "The sheet is not ready yet")
	return cmp.Or(c.Sheet.WhyNotAgree(), saving, c.Env.NeedTurn())
}

func (c *Consent) agree() tea.Cmd {
	agreed := c.Sheet
	c.Sheet = nil
	return c.agreed(agreed)
}

// LeaveOut leaves the selected file out, or takes it back in.
func (c *Consent) LeaveOut() tea.Cmd {
	if c.Sheet.WhyNotLeaveOut() != "" {
		return nil
	}
	c.Sheet.Reveal()
	path := c.Sheet.SelectedFile()
	list := withhold.LeftOutOf(c.Env.Project.Root)
	// Nothing can be agreed to until a plan has been made with the new list.
	c.Sheet = c.Sheet.Outdated()
	replan := func() tea.Cmd { return c.change(func(*sheet.Sheet) {}) }
	return c.Env.Saves.Add(tasks.Save{
		Write:  func(context.Context) error { return list.Toggle(path) },
		Saved:  replan,
		Failed: replan,
	})
}

func (c *Consent) viewPrompt() {
	var prompts []string
	for _, request := range c.Sheet.Plan.Requests {
		prompts = append(prompts, request.Prompt)
	}
	c.Env.Dialogs.Show(&kit.Pager{
		Title: "The exact prompt",
		Lines: func(th *kit.Theme, width int) []string {
			return ruledText(th, strings.Join(prompts, "\n──── next request ────\n\n"), width)
		},
	})
}
